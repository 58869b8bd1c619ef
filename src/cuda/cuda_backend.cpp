#include <complex>
#include <cstdint>
#include <optional>
#include <string>

#include "backend.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"
#include "cuda/context.hpp"
#include "cuda/entry_points.hpp"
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
        scratch_shape_{matrix.scratch, TermPlaces(matrix).count(), sizeof(T), sizeof(Term<T>)},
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

  [[nodiscard]] std::unique_ptr<Scratch> make_scratch() const override {
    return std::make_unique<CudaScratch>(scratch_shape_, 1, ordinal_, cudaStreamPerThread);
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

  void check_memory(const Request<T>& request) const {
    const FusedProduct<T>& product = request.product;
    const auto check_one = [&](const void* data, std::size_t bytes, const char* name) {
      if (data != nullptr) check_reachable(data, bytes, name, ordinal_, request.stream);
    };
    check_one(product.x, product.cols * sizeof(T), "x");
    check_one(product.y, product.rows * sizeof(T), product.epilogue.subtracts ? "r" : "y");
    check_one(product.epilogue.b, product.rows * sizeof(T), "b");
    check_one(product.epilogue.d, product.rows * sizeof(T), "d");
    check_one(product.epilogue.alpha.in_memory, sizeof(T), "alpha");
    check_one(product.epilogue.beta.in_memory, sizeof(T), "beta");
    if (!request.result_is_returned) {
      check_one(request.result, result_bytes(request), result_name(request));
    }
  }

  void queue(const Request<T>& request, void* result) const {
    const auto launch_with = [&](const ScratchArrays& scratch) {
      try {
        launcher_.launch_product(request, scratch, result);
      } catch (const Error&) {
        clear_after_failure(scratch, request.stream);
        throw;
      }
    };
    const bool needs_scratch = request.product.reduction != Reduction::none ||
                               (!scratch_shape_.size.is_empty() && !skips_matrix(request.product));
    if (!needs_scratch) {
      launcher_.launch_product(request, {}, result);
    } else if (request.scratch != nullptr) {
      launch_with(arrays_of(*request.scratch));
    } else {
      own_scratch_.take_turn(request.stream, launch_with);
    }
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
