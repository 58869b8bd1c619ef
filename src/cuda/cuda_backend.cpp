#include <complex>
#include <cstdint>
#include <optional>
#include <string>

#include "backend.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"
#include "cuda/context.hpp"
#include "cuda/entry_points.hpp"
#include "cuda/many_launcher.hpp"
#include "cuda/product_launcher.hpp"
#include "cuda/runtime.hpp"
#include "cuda/scratch.hpp"
#include "kernels/cuda/segment_tuning.hpp"

namespace bitspmv::detail {
namespace {

template <class Element>
class CudaBackend final : public Backend<Element> {
  using T = Number<Element>;

 public:
  /// The options' GPU must be the current one.
  CudaBackend(const BlockedMatrix& matrix, const BuildOptions& options)
      : ordinal_(options.ordinal),
        launcher_(matrix, options, ordinal_),
        many_launcher_(matrix, options, ordinal_),
        scratch_shape_{matrix.scratch, TermPlaces(matrix).count(), sizeof(T), sizeof(Term<T>),
                       scratch_width(options.vectors)},
        own_scratch_(scratch_shape_, ordinal_, options.stream) {}
  ~CudaBackend() override { while_destroying_.emplace(ordinal_, std::nothrow); }

  void multiply(const Request<T>& request) const override {
    const CurrentGpu gpu(ordinal_, request.stream);
    check_memory(request);
    if (!request.result_is_returned) {
      queue(request, request.result);
      return;
    }
    if (is_capturing(request.stream)) {
      throw Error(std::string("a stream that is being captured cannot return ") +
                  result_name(request) + ": pass on_device(pointer) for it");
    }
    if (request.scratch != nullptr) {
      queue_and_wait(request, arrays_of(*request.scratch).result);
    } else {
      const SharedScratch::ResultPlace place = own_scratch_.reserve_result();
      queue_and_wait(request, place.address);
    }
  }

  void multiply_many(const ManyRequest<T>& request) const override {
    const CurrentGpu gpu(ordinal_, request.stream);
    const ManyProduct<T>& product = request.product;
    check_array(product.x.data, product.x.extent(product.cols, product.vectors), "X",
                request.stream);
    check_array(product.y.data, product.y.extent(product.rows, product.vectors), "Y",
                request.stream);
    check_array(product.alpha.in_memory, 1, "alpha", request.stream);
    check_array(product.beta.in_memory, 1, "beta", request.stream);
    const int width =
        request.scratch != nullptr ? arrays_of(*request.scratch).width : scratch_shape_.width;
    ManyRequest<T> together = request;
    together.product.vectors = many_launcher_.vectors_to_take(product, width);
    if (together.product.vectors > 0) {
      with_scratch(
          many_launcher_.needs_scratch(product), request.scratch, request.stream,
          [&](const ScratchArrays& scratch) { many_launcher_.launch_product(together, scratch); });
    }
    for (int vector = together.product.vectors; vector < product.vectors; ++vector)
      queue(request.single(vector), nullptr);
  }

  [[nodiscard]] std::unique_ptr<Scratch> make_scratch() const override {
    return std::make_unique<CudaScratch>(scratch_shape_, 1, ordinal_, cudaStreamPerThread);
  }

  void prepare_vectors(int vectors, Stream stream) override {
    ScratchShape wider = scratch_shape_;
    wider.width = scratch_width(vectors);
    if (wider.size.slots == 0 || wider.width <= scratch_shape_.width) return;
    const CurrentGpu gpu(ordinal_, stream);
    if (is_capturing(stream)) {
      throw Error("prepare_vectors allocates, which a stream that is being captured cannot do");
    }
    own_scratch_.reshape(wider, ordinal_, stream);
    scratch_shape_ = wider;
  }

 private:
  static bool has_norm(const Request<T>& request) {
    return request.product.reduction == Reduction::norm;
  }
  static const char* result_name(const Request<T>& request) {
    return has_norm(request) ? "norm" : "dot";
  }
  static std::size_t result_bytes(const Request<T>& request) {
    return has_norm(request) ? sizeof(Real<Element>) : sizeof(T);
  }
  static ScratchArrays arrays_of(const Scratch& scratch) {
    return static_cast<const CudaScratch&>(scratch).arrays();
  }

  void check_array(const T* data, std::int64_t size, const char* name, Stream stream) const {
    if (data != nullptr) check_reachable(data, size * sizeof(T), name, ordinal_, stream);
  }

  void check_memory(const Request<T>& request) const {
    const FusedProduct<T>& product = request.product;
    const Epilogue<T>& epilogue = product.epilogue;
    Stream stream = request.stream;
    check_array(product.x, product.cols, "x", stream);
    check_array(product.y, product.rows, has_norm(request) ? "r" : "y", stream);
    check_array(epilogue.b, product.rows, "b", stream);
    check_array(epilogue.d, product.rows, "scale", stream);
    check_array(epilogue.alpha.in_memory, 1, "alpha", stream);
    check_array(epilogue.beta.in_memory, 1, "beta", stream);
    check_array(epilogue.gamma.in_memory, 1, "gamma", stream);
    if (!request.result_is_returned && request.result != nullptr) {
      check_reachable(request.result, result_bytes(request), result_name(request), ordinal_,
                      stream);
    }
  }

  /// Calls `launch(arrays)` with the workspace's scratch if there is one, or else with its own.
  template <class Launch>
  void with_scratch(bool is_needed, const Scratch* given, Stream stream,
                    const Launch& launch) const {
    const auto launch_with = [&](const ScratchArrays& scratch) {
      try {
        launch(scratch);
      } catch (const Error&) {
        clear_after_failure(scratch, stream);
        throw;
      }
    };
    if (!is_needed) {
      launch(ScratchArrays{});
    } else if (given != nullptr) {
      launch_with(arrays_of(*given));
    } else {
      own_scratch_.take_turn(stream, launch_with);
    }
  }

  void queue(const Request<T>& request, void* result) const {
    const bool needs_scratch = request.product.reduction != Reduction::none ||
                               (!scratch_shape_.size.is_empty() && !skips_matrix(request.product));
    with_scratch(needs_scratch, request.scratch, request.stream, [&](const ScratchArrays& scratch) {
      launcher_.launch_product(request, scratch, result);
    });
  }

  void queue_and_wait(const Request<T>& request, void* place) const {
    queue(request, place);
    const std::size_t bytes = result_bytes(request);
    copy_and_wait(ordinal_, {static_cast<std::byte*>(request.result), bytes},
                  {static_cast<const std::byte*>(place), bytes}, request.stream);
  }

  /// It ends last. Without a current context, destroying an event would set up one on GPU 0.
  std::optional<CurrentGpu> while_destroying_;
  int ordinal_;
  ProductLauncher<T> launcher_;
  ManyLauncher<T> many_launcher_;
  ScratchShape scratch_shape_;
  mutable SharedScratch own_scratch_;
};

}  // namespace

template <class T>
std::unique_ptr<Backend<T>> make_cuda_backend(const BlockedMatrix& matrix,
                                              const BuildOptions& options) {
  const CurrentGpu gpu(options.ordinal);
  return std::make_unique<CudaBackend<T>>(matrix, options);
}

DeviceRoom room_of_gpu(int ordinal, ValueType type) {
  const CurrentGpu gpu(ordinal);
  std::size_t unused = 0;
  std::size_t memory = 0;
  check(cudaMemGetInfo(&unused, &memory), "ask for the size of the GPU's memory");
  DeviceRoom room{
      .memory_bytes = static_cast<double>(memory),
      .cache_bytes = static_cast<double>(gpu_attribute(cudaDevAttrL2CacheSize, ordinal))};
  constexpr int min_useful_bytes = 8 << 10;
  int bytes = max_cta_shared_bytes(ordinal);
  with_number_type(type, [&]<class T>(T) { bytes -= gpu::CachedSegmentTuning<T>::buffer_bytes; });
  if (bytes >= min_useful_bytes) {
    room.column_cache = {gpu_attribute(cudaDevAttrMultiProcessorCount, ordinal),
                         bytes / value_bytes(type)};
  }
  return room;
}

template BackendMaker<float> make_cuda_backend<float>;
template BackendMaker<double> make_cuda_backend<double>;
template BackendMaker<std::complex<float>> make_cuda_backend<std::complex<float>>;
template BackendMaker<std::complex<double>> make_cuda_backend<std::complex<double>>;

}  // namespace bitspmv::detail
