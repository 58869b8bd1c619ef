#include "tests/support/solver_subject.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "bench/validation/apply_op.hpp"
#include "bench/validation/error_bound.hpp"
#include "tests/support/many_job.hpp"

namespace bitspmv::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;
using Precise = std::complex<long double>;

constexpr Number poison{nan, nan};

bool is_residual(const Job& job) { return job.step >= Step::residual; }
bool has_no_result(const Job& job) { return job.step == Step::multiply || job.step == Step::relax; }
bool is_finite(Precise number) { return std::isfinite(number.real() + number.imag()); }

Numbers paired(const Vector& real, const Vector& imaginary) {
  Numbers numbers(real.size());
  for (std::size_t i = 0; i < real.size(); ++i) numbers[i] = {real[i], imaginary[i]};
  return numbers;
}

template <class T>
class TypedJob final : public PreparedJob {
 public:
  TypedJob(const Matrix<T>& matrix, const Job& job)
      : matrix_(matrix),
        job_(job),
        x_(job.x),
        y_(job.step == Step::residual ? Numbers(job.y.size(), poison) : job.y),
        b_(job.step == Step::relax ? job.b : job.y),
        scale_(job.scale),
        scalars_({job.alpha, job.beta, job.gamma}),
        dot_({poison}),
        norm_({poison}) {}

  void run(Stream stream, Workspace* workspace) override {
    if (is_residual(job_)) return run_residual({job_.op, stream, workspace});
    MultiplyOptions<T> options{job_.op, narrowed<T>(job_.alpha), narrowed<T>(job_.beta), stream,
                               workspace};
    if (job_.scalars == Place::device) {
      options.alpha = scalars_.place(0);
      options.beta = scalars_.place(1);
    }
    if (job_.step == Step::relax) {
      const Scalar<T> gamma =
          job_.scalars == Place::device ? Scalar<T>(scalars_.place(2)) : narrowed<T>(job_.gamma);
      matrix_.relax(
          x_.span(), y_.span(),
          {b_.span(), scale_.span(), options.alpha, options.beta, gamma, stream, workspace});
    } else if (job_.step == Step::multiply) {
      matrix_.multiply(x_.span(), y_.span(), options);
    } else if (job_.result == Place::device) {
      matrix_.multiply_dot(x_.span(), y_.span(), dot_.place(), options);
    } else {
      returned_ = matrix_.multiply_dot(x_.span(), y_.span(), options);
    }
  }

  void set_scalars(Number alpha, Number beta, Stream stream) override {
    scalars_.write({alpha, beta, job_.gamma}, stream);
  }

  [[nodiscard]] Outcome outcome(Stream stream) const override {
    EXPECT_TRUE(x_.holds(job_.x, stream)) << "x was written";
    EXPECT_TRUE(b_.holds(job_.step == Step::relax ? job_.b : job_.y, stream)) << "b was written";
    const Number stored = is_residual(job_) ? norm_.read(stream)[0] : dot_.read(stream)[0];
    return {y_.read(stream), job_.result == Place::device ? stored : returned_};
  }

 private:
  void run_residual(const ResidualOptions& options) {
    const std::span<T> b = job_.step == Step::residual ? b_.span() : y_.span();
    if (job_.result == Place::device) {
      matrix_.residual(x_.span(), b, y_.span(), norm_.place(), options);
    } else {
      returned_ = matrix_.residual(x_.span(), b, y_.span(), options);
    }
  }

  const Matrix<T>& matrix_;
  Job job_;
  Stored<T> x_;
  Stored<T> y_;
  Stored<T> b_;
  Stored<T> scale_;
  Stored<T> scalars_;
  Stored<T> dot_;
  Stored<Real<T>> norm_;
  Number returned_ = poison;
};

template <class T>
Csr<T> lower_triangle(const Csr<T>& a) {
  Csr<T> lower{.rows = a.rows, .cols = a.cols};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.columns[k] > row) continue;
      lower.columns.push_back(a.columns[k]);
      lower.values.push_back(a.values[k]);
    }
    lower.offsets.push_back(lower.entries());
  }
  return lower;
}

template <class T>
Matrix<T> build_matrix(const Csr<T>& a, const Variant& variant, Transposed transposed) {
  BuildOptions options = variant.options();
  options.transpose = transposed == Transposed::plan;
  if (transposed != Transposed::symmetric) return matrix_of<T>(a.view(), options, variant.imposed);
  const Csr<T> lower = lower_triangle(a);
  auto view = lower.view();
  view.symmetry = Symmetry::symmetric;
  return matrix_of<T>(view, options, variant.imposed);
}

/// The dot product or the norm that belongs to a y, and the size that its error is relative to.
struct Reduced {
  Precise value = 0;
  long double magnitude = 0;
};

Reduced reduce(const Job& job, const Numbers& x, const Numbers& y) {
  Reduced reduced;
  if (is_residual(job)) {
    for (const Number r : y)
      reduced.magnitude = std::hypot(reduced.magnitude, std::abs(Precise(r)));
    return {reduced.magnitude, reduced.magnitude};
  }
  for (std::size_t i = 0; i < y.size(); ++i) {
    const Precise term = std::conj(Precise(x[i])) * Precise(y[i]);
    reduced.value += term;
    reduced.magnitude += std::abs(term);
  }
  return reduced;
}

bool is_near(Precise actual, Precise expected, long double allowed) {
  return is_finite(expected) ? std::abs(actual - expected) <= allowed : !is_finite(actual);
}

template <class T>
class TypedSubject final : public SolverSubject {
 public:
  TypedSubject(const Csr<Number>& a, const Variant& variant, Transposed transposed)
      : SolverSubject(a),
        csr_{a.rows, a.cols, a.offsets, a.columns, narrowed<T>(a.values)},
        matrix_(build_matrix(csr_, variant, transposed)) {}

  [[nodiscard]] const Plan& plan() const override { return matrix_.plan(); }
  [[nodiscard]] Workspace workspace() const override { return matrix_.workspace(); }
  void prepare_transpose() override { matrix_.prepare_transpose(); }
  void prepare_vectors(int vectors) override { matrix_.prepare_vectors(vectors); }

  [[nodiscard]] std::unique_ptr<PreparedJob> prepare(const Job& job) const override {
    return std::make_unique<TypedJob<T>>(matrix_, job);
  }

  [[nodiscard]] std::unique_ptr<PreparedJob> prepare(const std::vector<Job>& columns,
                                                     const Spread& spread) const override {
    return std::make_unique<ManyJob<T>>(matrix_, columns, spread);
  }

  [[nodiscard]] AssertionResult is_exact(const Job& job, const Outcome& outcome) const override {
    const validation::Reference<T> exact = judge(job);
    for (std::size_t row = 0; row < job.y.size(); ++row) {
      if (is_near(outcome.y[row], Number(exact.value(row)), 0)) continue;
      return AssertionFailure() << "y[" << row << "] is " << outcome.y[row] << ", expected "
                                << exact.value(row) << " in " << job;
    }
    if (has_no_result(job)) return AssertionSuccess();
    const Precise result = reduce_as_given(job, outcome.y).value;
    if (is_residual(job)) return has_result(job, outcome, result, epsilon * result.real());
    return has_result(job, outcome, Number(narrowed<T>(Number(result))), 0);
  }

  [[nodiscard]] AssertionResult is_within_bound(const Job& job,
                                                const Outcome& outcome) const override {
    if (const auto mismatch = judge(job).first_mismatch(narrowed<T>(outcome.y))) {
      return AssertionFailure() << *mismatch << " in " << job;
    }
    if (has_no_result(job)) return AssertionSuccess();
    const auto [result, magnitude] = reduce_as_given(job, outcome.y);
    const double relative = validation::gamma<Number>(std::ssize(job.y) + 2);
    return has_result(job, outcome, result, relative * magnitude + epsilon * std::abs(result));
  }

 private:
  static constexpr long double epsilon = std::numeric_limits<Real<T>>::epsilon();

  [[nodiscard]] validation::Reference<T> judge(const Job& job) const {
    if (job.step == Step::relax) return judge_relaxation(job);
    const Csr<T> a = validation::apply_op(csr_.view(), job.op);
    return {a.view(), narrowed<T>(job.x), narrowed<T>(job.y),
            narrowed<T>(is_residual(job) ? -1 : job.alpha),
            narrowed<T>(is_residual(job) ? 1 : job.beta)};
  }

  /// As −α·(d∘A)·x plus all the rest, which is exact on small integers.
  [[nodiscard]] validation::Reference<T> judge_relaxation(const Job& job) const {
    Csr<T> scaled = csr_;
    const std::vector<T> x = narrowed<T>(job.x);
    const T alpha = narrowed<T>(job.alpha);
    std::vector<T> rest(x.size());
    for (std::size_t row = 0; row < x.size(); ++row) {
      const T d = narrowed<T>(job.scale.empty() ? 1 : job.scale[row]);
      for (auto k = scaled.offsets[row]; k < scaled.offsets[row + 1]; ++k) scaled.values[k] *= d;
      if (!job.b.empty()) rest[row] += alpha * d * narrowed<T>(job.b[row]);
      if (job.beta != 0.0) rest[row] += narrowed<T>(job.beta) * narrowed<T>(job.y[row]);
      if (job.gamma != 0.0) rest[row] += narrowed<T>(job.gamma) * x[row];
    }
    return {scaled.view(), x, rest, -alpha, T{1}};
  }

  static Reduced reduce_as_given(const Job& job, const Numbers& y) {
    return reduce(job, converted<Number>(narrowed<T>(job.x)), y);
  }

  static AssertionResult has_result(const Job& job, const Outcome& outcome, Precise expected,
                                    long double allowed) {
    if (is_near(outcome.result, expected, allowed)) return AssertionSuccess();
    return AssertionFailure() << "the result is " << outcome.result << ", expected " << expected
                              << " within " << allowed << " in " << job;
  }

  Csr<T> csr_;
  Matrix<T> matrix_;
};

template <class R>
std::unique_ptr<SolverSubject> build_with_parts(const Csr<Number>& a, const Variant& variant,
                                                Transposed transposed) {
  if (variant.is_complex) {
    return std::make_unique<TypedSubject<std::complex<R>>>(a, variant, transposed);
  }
  return std::make_unique<TypedSubject<R>>(a, variant, transposed);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Job& job) {
  constexpr std::array steps{"multiply", "multiply_dot", "relax", "residual", "residual in place"};
  constexpr std::array ops{"A", "the transpose", "the adjoint"};
  return out << steps.at(static_cast<std::size_t>(job.step)) << " with "
             << ops.at(static_cast<std::size_t>(job.op)) << ", alpha " << job.alpha << " and beta "
             << job.beta << (job.scalars == Place::device ? " on the device" : "")
             << (job.result == Place::host ? ", returned" : "");
}

std::ostream& operator<<(std::ostream& out, const Spread& spread) {
  const auto name = [](Order order) { return order == Order::row_major ? "rows" : "columns"; };
  return out << spread.vectors << " vectors, X by " << name(spread.x_order) << " and Y by "
             << name(spread.y_order) << ", with gaps of " << spread.gap
             << (spread.is_aligned ? "" : ", unaligned");
}

bool same_bits(const Outcome& left, const Outcome& right) {
  return same_bits(left.y, right.y) && same_bits(Numbers{left.result}, Numbers{right.result});
}

std::unique_ptr<SolverSubject> SolverSubject::build(const Csr<Number>& a, const Variant& variant,
                                                    Transposed transposed) {
  return variant.precision == Precision::f32 ? build_with_parts<float>(a, variant, transposed)
                                             : build_with_parts<double>(a, variant, transposed);
}

Outcome SolverSubject::run(const Job& job) const {
  const auto prepared = prepare(job);
  prepared->run();
  return prepared->outcome(nullptr);
}

Job SolverSubject::with_vectors(Job job, Vector (*parts)(std::int64_t, unsigned),
                                unsigned seed) const {
  const std::int64_t x_size = job.op == Op::none ? cols_ : rows_;
  const std::int64_t y_size = job.op == Op::none ? rows_ : cols_;
  job.x = paired(parts(x_size, 4 * seed + 3), parts(x_size, 4 * seed + 4));
  job.y = paired(parts(y_size, 4 * seed + 5), parts(y_size, 4 * seed + 6));
  if (job.step == Step::relax) {
    job.b = paired(parts(y_size, 4 * seed + 7), parts(y_size, 4 * seed + 8));
    job.scale = paired(parts(y_size, 4 * seed + 9), parts(y_size, 4 * seed + 10));
  }
  if (!is_residual(job) && job.beta == 0.0) job.y.assign(y_size, poison);
  return job;
}

Job SolverSubject::with_integers(Job job, unsigned seed) const {
  return with_vectors(std::move(job), small_integers, seed);
}

Job SolverSubject::with_reals(Job job) const { return with_vectors(std::move(job), reals, 0); }

AssertionResult SolverSubject::is_exact(const Job& job) const {
  const Job complete = job.x.empty() && job.y.empty() ? with_integers(job) : job;
  return is_exact(complete, run(complete));
}

AssertionResult SolverSubject::is_within_bound(const Job& job) const {
  return is_within_bound(job, run(job));
}

std::vector<Job> SolverSubject::columns_with_integers(const Job& job, int count) const {
  std::vector<Job> columns(count);
  for (int i = 0; i < count; ++i) columns[i] = with_integers(job, i);
  return columns;
}

std::vector<Job> SolverSubject::columns_with_reals(const Job& job, int count) const {
  std::vector<Job> columns(count);
  for (int i = 0; i < count; ++i) columns[i] = with_vectors(job, reals, i);
  return columns;
}

Outcome SolverSubject::run(const std::vector<Job>& columns, const Spread& spread) const {
  const auto prepared = prepare(columns, spread);
  prepared->run();
  return prepared->outcome(nullptr);
}

Outcome column_of(const Outcome& outcome, const std::vector<Job>& columns, std::size_t i) {
  const auto rows = std::ssize(columns[i].y);
  const auto first = outcome.y.begin() + static_cast<std::int64_t>(i) * rows;
  return {{first, first + rows}, 0};
}

AssertionResult SolverSubject::is_exact(const std::vector<Job>& columns,
                                        const Outcome& outcome) const {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    AssertionResult result = is_exact(columns[i], column_of(outcome, columns, i));
    if (!result) return result << ", in column " << i;
  }
  return AssertionSuccess();
}

AssertionResult SolverSubject::are_exact(const Job& job, const Spread& spread) const {
  const std::vector<Job> columns = columns_with_integers(job, spread.vectors);
  return is_exact(columns, run(columns, spread)) << " of " << spread;
}

Csr<Number> with_imaginary_integers(const Csr<double>& a) {
  return {a.rows, a.cols, a.offsets, a.columns, paired(a.values, small_integers(a.entries(), 7))};
}

Csr<Number> with_complex_reals(const Csr<double>& a) {
  return {a.rows, a.cols, a.offsets, a.columns,
          paired(reals(a.entries(), 1), reals(a.entries(), 2))};
}

Csr<double> assorted_square() {
  constexpr std::int64_t size = 275;
  return pattern(size, size, [](std::int64_t row) -> Indices {
    if (row < 10) return run(0, 20);
    if (row == 20) return run(3, size);
    if (row == 21) return run(1, 270);
    if (row == 45 || row == 46 || row == 70) return {};
    if (row < 40) return run(row - 2, row % 6 + 1);
    return row % 50 < 9 ? Indices{7, row - 1, row, row + 31} : Indices{7};
  });
}

}  // namespace bitspmv::test
