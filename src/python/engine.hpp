// A matrix of any element type, for the Python package. Arrays come as addresses, and the package
// has checked their sizes and types. No member touches Python, so all may run without the GIL.
#pragma once

#include <atomic>
#include <complex>
#include <cstdint>
#include <shared_mutex>
#include <variant>

#include "bitspmv/matrix.hpp"
#include "python/fair_shared_mutex.hpp"

namespace bitspmv::python {

/// For a real matrix, α and β are real.
struct Product {
  const void* x = nullptr;
  void* y = nullptr;
  Op op = Op::none;
  std::complex<double> alpha;
  std::complex<double> beta;
  Stream stream = nullptr;
};

/// X or Y. Its rows follow from the matrix.
struct Columns {
  void* data = nullptr;
  Order order = Order::row_major;
  std::int64_t stride = 0;
};

struct ManyProduct {
  Columns x{};
  Columns y{};
  std::int64_t vectors = 0;
  Op op = Op::none;
  std::complex<double> alpha;
  std::complex<double> beta;
  Stream stream = nullptr;
};

/// b and the scale may be null.
struct Sweep {
  const void* x = nullptr;
  void* y = nullptr;
  const void* b = nullptr;
  const void* scale = nullptr;
  std::complex<double> alpha;
  std::complex<double> beta;
  std::complex<double> gamma;
  Stream stream = nullptr;
};

class Engine {
 public:
  Engine(const detail::AnyView& view, const BuildOptions& options);

  [[nodiscard]] detail::ValueType type() const { return type_; }
  [[nodiscard]] Device device() const;
  [[nodiscard]] int ordinal() const;
  [[nodiscard]] std::int64_t entries() const;
  [[nodiscard]] const Plan& plan() const;
  /// How often `update_values` has begun to write.
  [[nodiscard]] std::int64_t updates() const { return updates_; }
  /// The most that it has been asked to make scratch for.
  [[nodiscard]] std::int64_t vectors() const { return vectors_; }
  [[nodiscard]] std::int64_t x_size(Op op) const { return op == Op::none ? cols_ : rows_; }
  [[nodiscard]] std::int64_t y_size(Op op) const { return op == Op::none ? rows_ : cols_; }

  /// The first product that needs the transposed plan builds it.
  void multiply(const Product& product);
  /// Does nothing if X and Y overlap.
  [[nodiscard]] bool multiply_many_if_disjoint(const ManyProduct& product);
  /// `dot` and `norm` are in the memory of the matrix's device.
  void multiply_dot(const Product& product, void* dot);
  /// y ← b − op(A)·x. The product's α and β play no part.
  void residual(const Product& product, const void* b, void* norm);
  void relax(const Sweep& sweep) const;
  /// Unless there is enough scratch, it waits for the calls that have started.
  void prepare_vectors(std::int64_t vectors, Stream stream);
  void update_values(const void* values, std::size_t count, Stream stream);
  void to_csr(void* offsets, void* columns, void* values, Stream stream) const;
  void diagonal(void* into, bool is_on_host, Stream stream) const;

 private:
  using AnyMatrix = std::variant<Matrix<float>, Matrix<double>, Matrix<std::complex<float>>,
                                 Matrix<std::complex<double>>>;

  static AnyMatrix build(const detail::AnyView& view, const BuildOptions& options);
  void prepare_transpose(Stream stream);
  /// Readies the matrix for products with `op`, and keeps it so.
  [[nodiscard]] std::shared_lock<FairSharedMutex> lock_for(Op op, Stream stream);

  AnyMatrix matrix_;
  detail::ValueType type_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::atomic<bool> serves_every_op_;
  std::atomic<std::int64_t> vectors_;
  std::atomic<std::int64_t> updates_ = 0;
  /// Python's threads expect no crash, whatever they call at once.
  mutable FairSharedMutex mutex_;
};

}  // namespace bitspmv::python
