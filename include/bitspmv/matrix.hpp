// A sparse matrix in bitmap-blocked form, and its products with vectors.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bitspmv/csr.hpp"
#include "bitspmv/dense.hpp"
#include "bitspmv/detail/any_view.hpp"
#include "bitspmv/options.hpp"
#include "bitspmv/plan.hpp"
#include "bitspmv/scalar.hpp"
#include "bitspmv/views.hpp"

namespace bitspmv {
namespace detail {
struct Imposed;
}  // namespace detail

/// The values of a `Matrix<T>` are given as T, or as floats where the vectors and sums are doubles.
template <class Value, class T>
concept ValueTypeFor = std::same_as<Value, T> ||
    (std::same_as<Value, float>&& std::same_as<T, double>);

/// Scratch memory for one product at a time, on the matrix that made it.
class Workspace {
 public:
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

 private:
  template <class T>
  friend class Matrix;
  friend struct detail::MatrixAccess;
  struct State;
  explicit Workspace(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// Owns a copy of a matrix, on the CPU or on one GPU. T is the vectors' type.
template <class T>
class Matrix {
  static_assert(ElementType<T>, "bitspmv::Matrix takes float, double, or std::complex of either");

 public:
  // The arrays are in host memory; for a GPU matrix, each may be in that GPU's memory instead.
  // All set-up is finished when a constructor returns.
  template <ValueTypeFor<T> Value, IndexType Index, IndexType Offset>
  explicit Matrix(const CsrView<Value, Index, Offset>& csr, const BuildOptions& options = {})
      : Matrix(detail::erase_types(csr), options) {}
  template <ValueTypeFor<T> Value, IndexType Index, IndexType Offset>
  explicit Matrix(const CscView<Value, Index, Offset>& csc, const BuildOptions& options = {})
      : Matrix(detail::erase_types(csc), options) {}
  template <ValueTypeFor<T> Value, IndexType Index>
  explicit Matrix(const CooView<Value, Index>& coo, const BuildOptions& options = {})
      : Matrix(detail::erase_types(coo), options) {}
  /// For the library's own bindings, which learn the types at run time.
  Matrix(const detail::AnyView& view, const BuildOptions& options);

  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  Matrix(Matrix&&) noexcept;
  Matrix& operator=(Matrix&&) noexcept;
  ~Matrix();

  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t cols() const;
  /// Stored entries, with duplicates merged, and both triangles and stored zeros counted.
  [[nodiscard]] std::int64_t entries() const;
  [[nodiscard]] Device device() const;
  /// The number of the matrix's GPU; 0 on the CPU.
  [[nodiscard]] int ordinal() const;
  [[nodiscard]] const Plan& plan() const;

  /// y ← α·op(A)·x + β·y, with x and y in the memory of the matrix's device. On a GPU the product
  /// is queued in `options.stream`, and the call returns without waiting for it.
  void multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options = {}) const;

  /// The same for a square matrix, with `dot` ← xᴴ·y of the new y in the same pass.
  void multiply_dot(std::span<const T> x, std::span<T> y, OnDevice<T> dot,
                    const MultiplyOptions<T>& options = {}) const;
  /// This one waits for the stream, and returns xᴴ·y.
  [[nodiscard]] T multiply_dot(std::span<const T> x, std::span<T> y,
                               const MultiplyOptions<T>& options = {}) const;

  /// r ← b − op(A)·x, with `norm` ← ‖r‖₂ in the same pass. r may be b itself.
  void residual(std::span<const T> x, std::span<const T> b, std::span<T> r, OnDevice<Real<T>> norm,
                const ResidualOptions& options = {}) const;
  /// This one waits for the stream, and returns ‖r‖₂.
  Real<T> residual(std::span<const T> x, std::span<const T> b, std::span<T> r,
                   const ResidualOptions& options = {}) const;

  /// y ← α·d∘(b − A·x) + β·y + γ·x in one pass, for a square matrix: a sweep of Jacobi's or
  /// Chebyshev's method, or a step of a three-term recurrence. b may be y or x, and d may be x.
  void relax(std::span<const T> x, std::span<T> y, const RelaxOptions<T>& options = {}) const;

  /// Y ← α·op(A)·X + β·Y, for any number of columns. The two orders may differ.
  void multiply_many(DenseView<const T> x, DenseView<T> y,
                     const MultiplyOptions<T>& options = {}) const;

  /// Makes scratch for that many vectors, as `BuildOptions::vectors` does, unless there is enough.
  /// Workspaces and graphs made before it stay valid, and keep their width. No other thread may use
  /// the matrix during the call.
  void prepare_vectors(int vectors, Stream stream = nullptr);

  /// Products that have distinct workspaces may overlap.
  [[nodiscard]] Workspace workspace() const;

  /// Builds the transposed plan, as `BuildOptions::transpose` does, unless it is there already
  /// or not needed. Workspaces made before it serve `Op::none` only. No other thread may use the
  /// matrix during the call.
  void prepare_transpose(Stream stream = nullptr);

  /// Gives an updatable matrix new values, of the type and in the order that it was built from.
  /// From GPU memory the work is queued in `stream`; from host memory it is done on return. A
  /// capture refuses ordinary host memory, and its graph reads pinned memory at every replay.
  /// The caller must order the update against products in other streams and threads.
  void update_values(std::span<const T> values, Stream stream = nullptr) {
    update(detail::erase_type(values), stream);
  }
  void update_values(std::span<const float> values,
                     Stream stream = nullptr) requires std::same_as<T, double> {
    update(detail::erase_type(values), stream);
  }

  /// The stored entries, each row sorted, after the work already in `stream`.
  [[nodiscard]] Csr<T> to_csr(Stream stream = nullptr) const;
  /// The same into `rows() + 1` offsets and `entries()` columns and values, which may be wherever a
  /// constructor's may. It waits for the stream.
  void to_csr(std::span<std::int64_t> offsets, std::span<std::int32_t> columns, std::span<T> values,
              Stream stream = nullptr) const;

  /// A[i][i] for i < min(rows, cols), zero where nothing is stored, after the work in `stream`.
  [[nodiscard]] std::vector<T> diagonal(Stream stream = nullptr) const;
  /// The same into the memory of the matrix's device. On a GPU it is queued without waiting,
  /// but the first call may load a kernel.
  void diagonal(std::span<T> into, Stream stream = nullptr) const;

 private:
  friend struct detail::MatrixAccess;
  struct State;

  Matrix(const detail::AnyView& view, const BuildOptions& options, const detail::Imposed& imposed);
  [[nodiscard]] const State& state() const;
  void update(const detail::ValueArray& values, Stream stream);

  std::unique_ptr<State> state_;
};

template <class T, class Index, class Offset>
Matrix(const CsrView<T, Index, Offset>&, const BuildOptions& = {}) -> Matrix<T>;
template <class T, class Index, class Offset>
Matrix(const CscView<T, Index, Offset>&, const BuildOptions& = {}) -> Matrix<T>;
template <class T, class Index>
Matrix(const CooView<T, Index>&, const BuildOptions& = {}) -> Matrix<T>;

extern template class Matrix<float>;
extern template class Matrix<double>;
extern template class Matrix<std::complex<float>>;
extern template class Matrix<std::complex<double>>;

}  // namespace bitspmv
