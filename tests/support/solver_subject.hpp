// A matrix under test in every kind of product. It takes and gives complex doubles whatever its
// type is, and a real matrix drops their imaginary parts.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <memory>
#include <ostream>
#include <vector>

#include "bitspmv/matrix.hpp"
#include "tests/support/patterns.hpp"
#include "tests/support/variant.hpp"

namespace bitspmv::test {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

enum class Step { multiply, dot, relax, residual, residual_in_place };
enum class Place { host, device };

struct Job {
  Step step = Step::multiply;
  Op op = Op::none;
  Number alpha = 1;  ///< a residual takes neither
  Number beta = 0;
  Place scalars = Place::host;
  Place result = Place::device;
  Numbers x{};
  Numbers y{};       ///< or a residual's b
  Number gamma = 1;  ///< this and the rest are for `relax`
  Numbers b{};
  Numbers scale{};
};

/// How the columns of a product with several vectors lie in memory.
struct Spread {
  int vectors;
  Order x_order = Order::row_major;
  Order y_order = x_order;
  int gap = 0;  ///< elements between the rows, or the columns
  bool is_aligned = true;
};

std::ostream& operator<<(std::ostream& out, const Spread& spread);
std::ostream& operator<<(std::ostream& out, const Job& job);

struct Outcome {
  Numbers y;
  Number result;
};

[[nodiscard]] bool same_bits(const Outcome& left, const Outcome& right);

/// With several vectors, an outcome's y holds one column after another.
[[nodiscard]] Outcome column_of(const Outcome& outcome, const std::vector<Job>& columns,
                                std::size_t i);

/// One job, with all its operands already in the back end's memory.
class PreparedJob {
 public:
  virtual ~PreparedJob() = default;

  /// Calls the matrix, and does nothing else.
  virtual void run(Stream stream, Workspace* workspace) = 0;
  void run() { run(nullptr, nullptr); }

  /// Changes α and β in the device's memory, after the work in `stream`.
  virtual void set_scalars(Number alpha, Number beta, Stream stream) = 0;

  /// After the work in `stream`. A change to an input or to a guard zone fails the test.
  [[nodiscard]] virtual Outcome outcome(Stream stream) const = 0;
};

/// How a matrix comes by its transposed products.
enum class Transposed {
  stored_blocks,  ///< which only an atomic matrix can use
  plan,
  symmetric,  ///< it is built from the lower triangle of a symmetric matrix
};

class SolverSubject {
 public:
  [[nodiscard]] static std::unique_ptr<SolverSubject> build(
      const Csr<Number>& a, const Variant& variant,
      Transposed transposed = Transposed::stored_blocks);
  virtual ~SolverSubject() = default;

  [[nodiscard]] virtual const Plan& plan() const = 0;
  [[nodiscard]] virtual Workspace workspace() const = 0;
  virtual void prepare_transpose() = 0;
  virtual void prepare_vectors(int vectors) = 0;
  [[nodiscard]] virtual std::unique_ptr<PreparedJob> prepare(const Job& job) const = 0;
  [[nodiscard]] Outcome run(const Job& job) const;

  /// `job` with small integers in its vectors, except that y is all NaN where it must not be read.
  [[nodiscard]] Job with_integers(Job job, unsigned seed = 0) const;
  [[nodiscard]] Job with_reals(Job job) const;

  /// Whether y and a dot product equal the reference, and a norm does but for its last rounding.
  /// Where the reference is not finite, they must not be either.
  [[nodiscard]] virtual testing::AssertionResult is_exact(const Job& job,
                                                          const Outcome& outcome) const = 0;
  /// Whether y is within the bound, and the result within that of a sum of y's terms in doubles.
  [[nodiscard]] virtual testing::AssertionResult is_within_bound(const Job& job,
                                                                 const Outcome& outcome) const = 0;
  [[nodiscard]] testing::AssertionResult is_within_bound(const Job& job) const;

  /// A job that has no vectors gets `with_integers`.
  [[nodiscard]] testing::AssertionResult is_exact(const Job& job) const;

  // The same for `multiply_many`. Each column is a job, and they differ only in their vectors.
  [[nodiscard]] std::vector<Job> columns_with_integers(const Job& job, int count) const;
  [[nodiscard]] std::vector<Job> columns_with_reals(const Job& job, int count) const;
  [[nodiscard]] virtual std::unique_ptr<PreparedJob> prepare(const std::vector<Job>& columns,
                                                             const Spread& spread) const = 0;
  [[nodiscard]] Outcome run(const std::vector<Job>& columns, const Spread& spread) const;
  [[nodiscard]] testing::AssertionResult is_exact(const std::vector<Job>& columns,
                                                  const Outcome& outcome) const;
  [[nodiscard]] testing::AssertionResult are_exact(const Job& job, const Spread& spread) const;

 protected:
  explicit SolverSubject(const Csr<Number>& a) : rows_(a.rows), cols_(a.cols) {}

 private:
  [[nodiscard]] Job with_vectors(Job job, Vector (*parts)(std::int64_t, unsigned),
                                 unsigned seed) const;

  std::int64_t rows_;
  std::int64_t cols_;
};

/// `a`'s values as real parts, with small integers as imaginary ones.
[[nodiscard]] Csr<Number> with_imaginary_integers(const Csr<double>& a);
/// `a`'s pattern, with full-precision parts.
[[nodiscard]] Csr<Number> with_complex_reals(const Csr<double>& a);

/// Like `assorted`, but square and small, with columns as well as rows that blocks share.
[[nodiscard]] Csr<double> assorted_square();

}  // namespace bitspmv::test
