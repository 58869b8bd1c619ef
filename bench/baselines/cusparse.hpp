// Every way in which cuSPARSE can multiply a matrix well.
#pragma once

#include <memory>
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
  /// where A has exact blocks and is not transposed; SpMVOp's two algorithms, for a real A that is
  /// not transposed. A is copied as it is, whatever the operation.
  /// Each baseline has run once, so y is overwritten.
  [[nodiscard]] Baselines baselines(const AnyProduct& product) const;
  /// SpMM's three CSR algorithms, preprocessed. They read the caller's arrays, and have run once.
  [[nodiscard]] Baselines many_baselines(const AnyManyProduct& product) const;

  [[nodiscard]] bool has_spmv_op() const;
  [[nodiscard]] static std::string version();

 private:
  std::shared_ptr<cusparseContext> handle_;
  Stream stream_;
};

}  // namespace bitspmv::bench
