// Launches the kernels of one matrix's products with several vectors.
#pragma once

#include <cstdint>
#include <vector>

#include "backend.hpp"
#include "cuda/kernel_table.hpp"
#include "cuda/launch.hpp"
#include "cuda/scratch.hpp"

namespace bitspmv::detail {

inline int trial_number(const char* name, int otherwise) {
  const char* v = getenv(name);
  return v ? atoi(v) : otherwise;
}  // TRIAL

template <class T>
class ManyLauncher {
 public:
  /// Loads every kernel that the matrix can need. `ordinal` must be the current GPU.
  ManyLauncher(const BlockedMatrix& matrix, const BuildOptions& options, int ordinal)
      : order_(matrix.order),
        codes_(matrix.codes),
        kernels_(many_kernels<T>()),
        scale_(vector_kernels<T>().scale_many),
        has_slots_(matrix.scratch.slots > 0) {
    for (const Slab& slab : matrix.slabs) slabs_.push_back(slab.layouts);
    matrix.for_each_layout([&](auto kind, const auto& /*layout*/, std::int64_t /*first_code*/) {
      for (auto& kernel : kernels_[kind]) load(kernel, options.updatable, ordinal);
    });
    load(scale_, options.updatable, ordinal);
  }

  [[nodiscard]] bool needs_scratch(const ManyProduct<T>& product) const {
    return has_slots_ && !product.skips_matrix();
  }

  void launch_product(const ManyRequest<T>& request, const ScratchArrays& scratch) const {
    ManyProduct<T> product = request.product;
    product.codec = codes_.form.codec;
    product.code_bytes = codes_.form.code_bytes;
    product.table = codes_.value_table<T>(request.conjugates);
    product.order = order_;
    product.partials = static_cast<T*>(scratch.partials);
    product.arrivals = scratch.arrivals;
    int width = needs_scratch(product) ? scratch.width : max_slice_vectors;
    width = std::min(width, trial_number("T_WIDTH", 64));
    for (std::int64_t first = 0; first < product.vectors; first += width) {
      launch_slice(product.slice(first, width), request.stream);
    }
  }

 private:
  void launch_slice(const ManyProduct<T>& slice, Stream stream) const {
    if ((slice.skips_matrix() || slice.atomic) && !slice.beta.is(T{1})) {
      launch(scale_, std::int64_t{slice.rows} * slice.vectors, stream, slice);
    }
    if (slice.skips_matrix()) return;
    for (std::size_t i = 0; i < slabs_.size(); ++i) {
 const ManyProduct<T> part = slice.for_slab(i);
    gpu::Grouping grouping = gpu::grouping_for(part, trial_number("T_TWO", 64));
    grouping.trial = trial_number("T_FLAGS", 7);
    grouping.lane_bits = std::min(grouping.lane_bits, trial_number("T_BITS", 5));
      Kinds::for_each([&](auto kind) {
        const auto& layout = slabs_[i][kind];
        auto k = kernels_[kind][gpu::packs_of(grouping.loads) + 3 * trial_number("T_VARIANT", 0)];
        if (const int warps = trial_number("T_WARPS", 4); warps != 8 && layout.block_count > 0) {
          k.shared_bytes = k.shared_bytes / 8 * warps;
          k.cta_items = warps;
          k.cta_threads = 32 * warps;
        }
        launch(k, layout.block_count, stream, layout, part, grouping);
      });
    }
  }

  std::vector<Layouts> slabs_;
  Reordering order_;
  Codes codes_;
  PerKind<ManyKernels, T> kernels_;
  Kernel<ManyProduct<T>> scale_;
  bool has_slots_;
};

}  // namespace bitspmv::detail
