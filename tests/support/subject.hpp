// A matrix under test. It takes and gives doubles in either precision, which is exact on the way
// back, so that each test is written and compiled once.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "bitspmv/matrix.hpp"
#include "tests/support/patterns.hpp"
#include "tests/support/variant.hpp"

namespace bitspmv::test {

/// Wider than any strip, and a multiple of every vector load's width.
inline constexpr std::size_t default_guard = 64;

struct Operands {
  Vector x{};
  Vector y{};
  double alpha = 1;
  double beta = 0;
  std::size_t x_guard = default_guard;  ///< also the offset from the allocation's start
  std::size_t y_guard = default_guard;
};

/// Small integers, except that y is all NaN where β = 0.
[[nodiscard]] Operands integer_operands(const Csr<double>& a, double alpha = 1, double beta = 0,
                                        unsigned seed = 0);

/// Real x, y, α and β, in allocations of their exact size.
[[nodiscard]] Operands real_operands(const Csr<double>& a);

/// One product, with its vectors already in the back end's memory.
class Product {
 public:
  virtual ~Product() = default;

  /// Calls `Matrix::multiply`, and does nothing else.
  virtual void multiply(Stream stream, Workspace* workspace) = 0;
  void multiply() { multiply(nullptr, nullptr); }

  /// y after the work in `stream`. A change to x or to a guard zone fails the test.
  [[nodiscard]] virtual Vector result(Stream stream) const = 0;
  [[nodiscard]] Vector result() const { return result(nullptr); }
};

class Subject {
 public:
  [[nodiscard]] static std::unique_ptr<Subject> build(const Csr<double>& a, const Variant& variant);
  virtual ~Subject() = default;

  [[nodiscard]] virtual const Plan& plan() const = 0;
  [[nodiscard]] virtual std::int64_t entries() const = 0;
  [[nodiscard]] virtual Workspace workspace() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Product> prepare(const Operands& operands) const = 0;

  /// The reference's y after `repeats` products, each starting from the y of the last.
  [[nodiscard]] Vector expected(Operands operands, int repeats = 1) const;
  [[nodiscard]] Vector multiply(const Operands& operands) const;

  /// Whether the product equals the reference, NaN for NaN.
  [[nodiscard]] testing::AssertionResult is_exact(const Operands& operands) const;
  [[nodiscard]] virtual testing::AssertionResult is_within_bound(
      const Operands& operands) const = 0;

 private:
  [[nodiscard]] virtual Vector reference(const Operands& operands) const = 0;
};

/// Whether the vectors are equal, NaN for NaN. It names the first row that differs.
[[nodiscard]] testing::AssertionResult equal_rows(const Vector& actual, const Vector& expected);

/// The standard check of a pattern: exact on its own small integers, stored in full, into a
/// poisoned y; then within the bound on real values, with α and β.
[[nodiscard]] testing::AssertionResult multiplies_correctly(const Csr<double>& a,
                                                            const Variant& variant);

}  // namespace bitspmv::test
