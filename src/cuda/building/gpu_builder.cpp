// Decides where a GPU matrix is built, and moves arrays there.
#include <algorithm>
#include <string>
#include <vector>

#include "bitspmv/error.hpp"
#include "cuda/building/device_steps.hpp"
#include "cuda/entry_points.hpp"
#include "executor/device_work.hpp"
#include "format/input/view_checks.hpp"
#include "format/update.hpp"

namespace bitspmv::detail {
namespace {

/// From this many entries on, it is quicker to upload the caller's arrays and build on the GPU. The
/// blocks are the same either way.
constexpr std::size_t min_uploaded_entries = 1 << 22;

/// Values from the host go through a buffer in this many windows, each of which goes through all
/// the blocks. That still costs far less than the copies.
constexpr std::int64_t staging_windows = 32;
constexpr std::int64_t min_staged_values = 1 << 16;

/// Throws for memory of another GPU.
bool is_on_gpu(const DeviceWork& work, const void* data, std::size_t bytes, const char* name) {
  if (bytes == 0) return false;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "inspect a pointer");
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
    return false;
  check_reachable(data, bytes, name, work.ordinal(), work.stream());
  return true;
}

/// Before anything that would spoil the caller's capture.
void refuse_capture(const DeviceWork& work, const std::string& what) {
  if (is_capturing(work.stream()))
    throw Error(what + " waits for the stream, so it cannot be captured");
}

/// Moves a matrix that was built on the host.
void upload(const DeviceWork& work, BlockedMatrix& matrix) {
  std::vector<Memory> copies;
  for (const Memory& array : matrix.arrays) {
    copies.push_back(work.allocate(1, bytes_of(array)));
    work.copy(copies.back().get(), array.get(), bytes_of(array));
  }
  const auto follow = [&]<class Element>(Element*& pointer) {
    for (std::size_t i = 0; i < copies.size(); ++i) {
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(pointer) -
                                    reinterpret_cast<std::uintptr_t>(matrix.arrays[i].get());
      if (offset >= bytes_of(copies[i])) continue;
      pointer = reinterpret_cast<Element*>(static_cast<std::byte*>(copies[i].get()) + offset);
      return;
    }
  };
  matrix.for_each_pointer([&](auto&... pointers) { (follow(pointers), ...); });
  matrix.arrays = std::move(copies);
}

BuiltPlans build_on_host(const DeviceWork& work, const AnyView& view, const Recipe& recipe) {
  work.wait();  // The stream may still be filling pinned arrays.
  BuiltPlans plans = host_builder().build(view, recipe);
  upload(work, plans.forward);
  if (plans.transposed) upload(work, *plans.transposed);
  return plans;
}

BuiltPlans build_on_gpu(const DeviceWork& work, AnyView view, const Recipe& recipe) {
  std::vector<Memory> copies;
  for (const ViewArray& array : arrays_of(view)) {
    if (is_on_gpu(work, *array.data, array.bytes(), array.name)) continue;
    copies.push_back(work.allocate(1, array.bytes()));
    work.copy(copies.back().get(), *array.data, array.bytes());
    *array.data = copies.back().get();
  }
  BuiltPlans plans{gpu::build_from_view(view, recipe), std::nullopt};
  work.wait();
  copies.clear();
  if (recipe.options.transpose) plans.transposed = gpu::build_transposed(plans.forward, recipe);
  return plans;
}

BuiltPlans build_where_best(const DeviceWork& work, AnyView view, const Recipe& recipe) {
  const bool has_gpu_array = std::ranges::any_of(arrays_of(view), [&](const ViewArray& array) {
    return is_on_gpu(work, *array.data, array.bytes(), array.name);
  });
  if (has_gpu_array || view.values.size >= min_uploaded_entries) {
    try {
      return build_on_gpu(work, view, recipe);
    } catch (const Error& error) {
      // The finished matrix may still fit.
      if (has_gpu_array || error.kind() != ErrorKind::out_of_memory) throw;
    }
  }
  return build_on_host(work, view, recipe);
}

/// CUDA loads a kernel at its first launch, which may allocate. An empty window changes nothing.
void load_update_kernel(const BlockedMatrix& matrix, const BuildOptions& options) {
  if (options.updatable) gpu::update_codes(matrix, {nullptr, matrix.updates.type, 0, 0}, options);
}

void update_from_host(const DeviceWork& work, const BlockedMatrix& matrix, const void* values,
                      const BuildOptions& options) {
  const Updates& updates = matrix.updates;
  const std::int64_t size = value_bytes(updates.type);
  for (std::int64_t first = 0; first < updates.given; first += updates.staging_size) {
    const std::int64_t last = std::min(first + updates.staging_size, updates.given);
    work.copy(updates.staging, static_cast<const std::byte*>(values) + first * size,
              (last - first) * size);
    gpu::update_codes(matrix, {updates.staging, updates.type, first, last}, options);
  }
}

class GpuBuilder final : public Builder {
 public:
  [[nodiscard]] BuiltPlans build(const AnyView& view, const Recipe& recipe) const override {
    const DeviceWork work(recipe.options);
    refuse_capture(work, "building a matrix");
    BuiltPlans plans = build_where_best(work, view, recipe);
    Updates& updates = plans.forward.updates;
    updates.staging_size = std::max(divide_up(updates.given, staging_windows),
                                    std::min(updates.given, min_staged_values));
    updates.staging =
        plans.forward.keep(work.allocate(updates.staging_size, value_bytes(updates.type)));
    load_update_kernel(plans.forward, recipe.options);
    if (plans.transposed) load_update_kernel(*plans.transposed, recipe.options);
    work.wait();
    return plans;
  }

  [[nodiscard]] BlockedMatrix transpose(const BlockedMatrix& matrix,
                                        const Recipe& recipe) const override {
    const DeviceWork work(recipe.options);
    refuse_capture(work, "prepare_transpose");
    BlockedMatrix transposed = gpu::build_transposed(matrix, recipe);
    load_update_kernel(transposed, recipe.options);
    work.wait();
    return transposed;
  }

  void update(const BlockedMatrix& matrix, const BlockedMatrix* transposed, const void* values,
              const BuildOptions& options) const override {
    const DeviceWork work(options);
    const Updates& updates = matrix.updates;
    const std::size_t bytes = updates.given * value_bytes(updates.type);
    bool is_queued = is_on_gpu(work, values, bytes, "values");
    if (!is_queued && is_capturing(work.stream())) {
      // Pinned memory and a graph's own can still be read in place.
      check_reachable(values, bytes, "values", work.ordinal(), work.stream());
      is_queued = true;
    }
    if (is_queued) {
      gpu::update_codes(matrix, {values, updates.type, 0, updates.given}, options);
    } else {
      update_from_host(work, matrix, values, options);
    }
    if (transposed != nullptr)
      gpu::update_codes(*transposed, forward_codes(matrix, *transposed), options);
    if (!is_queued) work.wait();
  }

  void to_csr(const BlockedMatrix& matrix, const CsrArrays& out,
              const BuildOptions& options) const override {
    const DeviceWork work(options);
    refuse_capture(work, "to_csr");
    gpu::export_csr(matrix, out, options);
  }

  void diagonal(const BlockedMatrix& matrix, void* values,
                const BuildOptions& options) const override {
    const DeviceWork work(options);
    check_reachable(
        values,
        std::size_t{1} * std::min(matrix.rows, matrix.cols) * value_bytes(matrix.codes.type),
        "the diagonal", work.ordinal(), work.stream());
    gpu::export_diagonal(matrix, values, options);
  }

  void diagonal_to_host(const BlockedMatrix& matrix, void* values,
                        const BuildOptions& options) const override {
    const DeviceWork work(options);
    refuse_capture(work, "returning the diagonal");
    const Memory on_gpu =
        work.allocate(std::min(matrix.rows, matrix.cols), value_bytes(matrix.codes.type));
    gpu::export_diagonal(matrix, on_gpu.get(), options);
    work.copy(values, on_gpu.get(), bytes_of(on_gpu));
  }
};

}  // namespace

const Builder& gpu_builder() {
  static const GpuBuilder builder;
  return builder;
}

}  // namespace bitspmv::detail
