// Every way in which cuSPARSE can multiply a matrix well.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "bench/baselines/baseline.hpp"
#include "bitspmv/options.hpp"

struct cusparseContext;

namespace bitspmv::bench {

class Cusparse {
 public:
  /// All products are queued in `stream`.
  explicit Cusparse(Stream stream);

  /// Both CSR algorithms, preprocessed; Sliced-ELL where it pads little; BSR, in both orders,
  /// where `a` has exact blocks. `a` is in host memory and is copied; x and y are on the GPU.
  /// Each baseline has run once, so y is overwritten.
  template <class T>
  [[nodiscard]] Baselines<T> baselines(const NarrowCsr<T>& a, std::span<const T> x,
                                       std::span<T> y) const;

  [[nodiscard]] static std::string version();

 private:
  std::shared_ptr<cusparseContext> handle_;
  Stream stream_;
};

}  // namespace bitspmv::bench
