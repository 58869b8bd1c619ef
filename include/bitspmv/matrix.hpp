// A sparse matrix in bitmap-blocked form, and its product with a vector.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "bitspmv/csr.hpp"
#include "bitspmv/options.hpp"
#include "bitspmv/plan.hpp"

namespace bitspmv {

namespace detail {

/// An array of any index type, so that one compiled constructor serves them all.
struct IndexArray {
  const void* data = nullptr;
  std::size_t size = 0;
  bool is_wide = false;
  bool is_signed = false;
};

template <IndexType I>
IndexArray erase_type(std::span<const I> indices) {
  return {indices.data(), indices.size(), sizeof(I) == 8, std::is_signed_v<I>};
}

template <class T>
struct AnyCsrView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  IndexArray offsets;
  IndexArray columns;
  std::span<const T> values;
  int base = 0;
};

template <class I, class Offset, class T>
AnyCsrView<T> erase_types(const CsrView<T, I, Offset>& csr) {
  return {csr.rows,   csr.cols, erase_type(csr.offsets), erase_type(csr.columns),
          csr.values, csr.base};
}

class Scratch;

}  // namespace detail

/// Scratch memory for one multiply at a time, on the matrix that made it.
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
  Workspace(std::uint64_t owner, std::unique_ptr<detail::Scratch> scratch);

  std::uint64_t owner_;
  std::unique_ptr<detail::Scratch> scratch_;
};

/// Owns a copy of a matrix, on the CPU or on one GPU. T is the vectors' type.
template <class T>
class Matrix {
  static_assert(std::same_as<T, float> || std::same_as<T, double>,
                "bitspmv::Matrix takes float or double");

 public:
  /// Builds from arrays in host memory. All set-up is finished when it returns.
  template <IndexType Index, IndexType Offset>
  explicit Matrix(const CsrView<T, Index, Offset>& csr, const BuildOptions& options = {})
      : Matrix(detail::erase_types(csr), options) {}

  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  Matrix(Matrix&&) noexcept;
  Matrix& operator=(Matrix&&) noexcept;
  ~Matrix();

  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t cols() const;
  /// Stored entries, with duplicates merged and stored zeros counted.
  [[nodiscard]] std::int64_t entries() const;
  [[nodiscard]] Device device() const;
  [[nodiscard]] const Plan& plan() const;

  /// y ← α·A·x + β·y, with x and y in the memory of the matrix's device. On a GPU the product is
  /// queued in `options.stream`, and the call returns without waiting for it.
  void multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options = {}) const;

  /// Multiplies that have distinct workspaces may overlap.
  [[nodiscard]] Workspace workspace() const;

 private:
  struct State;

  Matrix(const detail::AnyCsrView<T>& csr, const BuildOptions& options);
  [[nodiscard]] const State& state() const;

  std::unique_ptr<State> state_;
};

extern template class Matrix<float>;
extern template class Matrix<double>;

}  // namespace bitspmv
