// Random matrices through every kind, type and operation.
//
// BITSPMV_PROPERTY_CASES asks for a longer run, on several threads, and BITSPMV_PROPERTY_SEED names
// its first seed. A failure gives the seed that repeats it.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <string>

#include "bench/validation/apply_op.hpp"
#include "bench/validation/error_bound.hpp"
#include "tests/conformance/properties/random_case.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/threads.hpp"

namespace bitspmv::test {
namespace {

template <class T>
bool is_finite(T number) {
  return std::isfinite(std::real(number)) && std::isfinite(std::imag(number));
}

/// Arithmetic may change a NaN's payload and sign, so they are all made the same.
template <class T>
std::vector<T> with_plain_nans(std::vector<T> values) {
  const std::span parts(reinterpret_cast<Real<T>*>(values.data()),
                        values.size() * (std::is_floating_point_v<T> ? 1 : 2));
  for (Real<T>& part : parts) {
    if (std::isnan(part)) part = std::numeric_limits<Real<T>>::quiet_NaN();
  }
  return values;
}

/// Infinities and NaNs must spoil exactly the rows that meet them, and the rest must be right.
template <class T>
testing::AssertionResult is_right(Csr<T> a, std::vector<T> x, std::vector<T> old_y, T alpha, T beta,
                                  std::vector<T> y, bool is_exact) {
  std::vector<bool> is_spoilt(y.size());
  for (std::size_t row = 0; row < y.size(); ++row) {
    is_spoilt[row] = beta != T{0} && !is_finite(old_y[row]);
    for (std::int64_t k = a.offsets[row]; alpha != T{0} && k < a.offsets[row + 1]; ++k) {
      if (!is_finite(a.values[k]) || !is_finite(x[a.columns[k]])) is_spoilt[row] = true;
    }
  }
  for (std::vector<T>* numbers : {&a.values, &x, &old_y}) {
    std::ranges::replace_if(
        *numbers, [](T number) { return !is_finite(number); }, T{0});
  }
  const validation::Reference<T> reference(a.view(), x, old_y, alpha, beta);
  for (std::size_t row = 0; row < y.size(); ++row) {
    if (is_spoilt[row] && is_finite(y[row]))
      return testing::AssertionFailure() << "y[" << row << "] is finite";
    if (is_spoilt[row]) y[row] = reference.value(row);
  }
  const auto mismatch = reference.first_mismatch(y, is_exact ? 0 : 1);
  return mismatch ? testing::AssertionFailure() << *mismatch : testing::AssertionSuccess();
}

template <class T, class Value>
class Trial {
 public:
  Trial(Dice& dice, RandomCase drawn)
      : dice_(dice),
        case_(std::move(drawn)),
        matrix_(build<T, Value>(case_.entries, case_.manner, case_.options, case_.imposed)) {}

  void run() {
    check_contents();
    check_product(Op::none);
    const bool scatters = case_.options.accumulate == Accumulate::atomic && dice_.one_in(2);
    if (!scatters && dice_.one_in(2)) matrix_.prepare_transpose();
    if (case_.options.updatable) {
      for (Entry& entry : case_.entries.list) entry.value = draw_number(dice_, case_.numbers);
      const Placed values(values_of<Value>(case_.entries),
                          dice_.among({places().front(), places().back()}));
      matrix_.update_values(values.span());
      check_contents();
      check_product(Op::none);
    }
    if (!scatters) matrix_.prepare_transpose();
    check_product(dice_.among({Op::transpose, Op::adjoint}));
    if (dice_.one_in(4)) check_many(dice_.among({Op::none, Op::none, Op::adjoint}));
  }

 private:
  std::vector<T> draw_vector(std::int64_t size) {
    Entries numbers;
    // With ones in x, a wrong column would go unseen.
    const Numbers kind = case_.numbers == Numbers::ones ? Numbers::small_integers : case_.numbers;
    for (std::int64_t i = 0; i < size; ++i)
      numbers.list.push_back({0, 0, draw_number(dice_, kind)});
    return values_of<T>(numbers);
  }

  T draw_scalar() {
    const auto real = static_cast<Real<T>>(dice_.among({0, 0, 1, 1, -1, 2}));
    if constexpr (std::is_floating_point_v<T>) {
      return real;
    } else {
      return {real, static_cast<Real<T>>(dice_.among({0, 0, -1}))};
    }
  }

  void check_contents() {
    expected_ = expected_csr<T, Value>(case_.entries);
    expected_.values = with_plain_nans(expected_.values);
    Csr<T> exported = matrix_.to_csr();
    exported.values = with_plain_nans(exported.values);
    EXPECT_TRUE(same_matrix(exported, expected_));
    EXPECT_TRUE(same_bits(with_plain_nans(matrix_.diagonal()), diagonal_of(expected_)));
  }

  void check_product(Op op) {
    const Csr<T> a = validation::apply_op(expected_.view(), op);
    const Step step = dice_.among({Step::multiply, Step::multiply,
                                   a.rows == a.cols ? Step::dot : Step::multiply, Step::residual});
    const T alpha = step == Step::residual ? T{-1} : (dice_.one_in(2) ? T{1} : draw_scalar());
    const T beta = step == Step::residual ? T{1} : draw_scalar();
    const std::vector<T> given_x = draw_vector(a.cols);
    const std::vector<T> given_y =
        beta == T{0} ? std::vector<T>(a.rows, std::numeric_limits<Real<T>>::quiet_NaN())
                     : draw_vector(a.rows);
    GuardedVector<T> x(given_x, dice_.below(3));
    GuardedVector<T> y(given_y, dice_.below(3));
    const Placed scalars(std::vector{alpha, beta}, places().back());
    std::optional<Workspace> workspace;
    if (dice_.one_in(3)) workspace = matrix_.workspace();
    const MultiplyOptions<T> options{
        .op = op,
        .alpha = dice_.one_in(4) ? Scalar<T>(on_device(&scalars.span()[0])) : Scalar<T>(alpha),
        .beta = dice_.one_in(4) ? Scalar<T>(on_device(&scalars.span()[1])) : Scalar<T>(beta),
        .workspace = workspace ? &*workspace : nullptr};
    Complex reduced = 0;
    if (step == Step::multiply) matrix_.multiply(x.span(), y.span(), options);
    if (step == Step::dot) reduced = matrix_.multiply_dot(x.span(), y.span(), options);
    if (step == Step::residual) {
      reduced = matrix_.residual(x.span(), y.span(), y.span(),
                                 {.op = op, .workspace = options.workspace});
    }
    const std::vector<T> result = y.read();
    EXPECT_TRUE(is_right(a, given_x, given_y, alpha, beta, result,
                         case_.numbers <= Numbers::small_integers))
        << "op " << static_cast<int>(op) << ", step " << static_cast<int>(step) << ", α " << alpha
        << ", β " << beta;
    if (step == Step::dot) check_sum(reduced, given_x, result);
    if (step == Step::residual) check_sum(reduced * reduced, result, result);
  }

  /// Only one column, chosen at random, is judged. The others are there to get in its way.
  void check_many(Op op) {
    const Csr<T> a = validation::apply_op(expected_.view(), op);
    const int vectors = a.rows + a.cols > 20'000 ? 2 : dice_.among({2, 3, 4, 8, 11});
    const std::int64_t judged = dice_.below(vectors);
    const Order order = dice_.among({Order::row_major, Order::row_major, Order::column_major});
    const auto column_of = [&](const std::vector<T>& all) {
      std::vector<T> column(all.size() / vectors);
      for (std::int64_t i = 0; i < std::ssize(column); ++i) {
        column[i] =
            all[order == Order::row_major ? i * vectors + judged : judged * std::ssize(column) + i];
      }
      return column;
    };
    matrix_.prepare_vectors(dice_.among({1, vectors, vectors}));
    const T alpha = draw_scalar();
    const T beta = draw_scalar();
    const std::vector<T> given_x = draw_vector(a.cols * vectors);
    const std::vector<T> given_y = draw_vector(a.rows * vectors);
    GuardedVector<T> x(given_x, dice_.among({0, 0, 1}));
    GuardedVector<T> y(given_y, dice_.among({0, 0, 1}));
    matrix_.multiply_many({a.cols, vectors, x.span(), order}, {a.rows, vectors, y.span(), order},
                          {.op = op, .alpha = alpha, .beta = beta});
    EXPECT_TRUE(is_right(a, column_of(given_x), column_of(given_y), alpha, beta,
                         column_of(y.read()), case_.numbers <= Numbers::small_integers))
        << "column " << judged << " of " << vectors;
  }

  static void check_sum(Complex actual, const std::vector<T>& left, const std::vector<T>& right) {
    Complex sum = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
      const Complex term = std::conj(Complex(left[i])) * Complex(right[i]);
      sum += term;
      magnitude += std::abs(term);
    }
    const double roundings =
        4 * validation::gamma<T>(1) + 4 * validation::gamma<Complex>(std::ssize(left));
    if (std::isfinite(magnitude)) {
      EXPECT_LE(std::abs(actual - sum),
                roundings * magnitude + std::numeric_limits<Real<T>>::min());
    } else {
      EXPECT_FALSE(is_finite(actual));
    }
  }

  enum class Step { multiply, dot, residual };

  Dice& dice_;
  RandomCase case_;
  Matrix<T> matrix_;
  Csr<T> expected_;
};

template <class T, class Value = T>
void run_trial(Dice& dice, RandomCase drawn) {
  Trial<T, Value>(dice, std::move(drawn)).run();
}

void run_case(std::uint64_t seed) {
  SCOPED_TRACE("BITSPMV_PROPERTY_SEED=" + std::to_string(seed) + " BITSPMV_PROPERTY_CASES=1");
  Dice dice(seed);
  const RandomCase drawn = draw_case(dice);
  const auto run = dice.among<void (*)(Dice&, RandomCase)>(
      {run_trial<double>, run_trial<double>, run_trial<float>, run_trial<double, float>,
       run_trial<Complex>, run_trial<std::complex<float>>});
  EXPECT_NO_THROW(run(dice, drawn));
}

std::int64_t setting(const char* name, std::int64_t usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : usual;
}

TEST(Properties, HoldForRandomMatrices) {
  const std::int64_t usual_cases = backend() == Backend::cpu ? 1000 : scaled(150, 25);
  const std::int64_t cases = setting("BITSPMV_PROPERTY_CASES", usual_cases);
  const std::int64_t first_seed = setting("BITSPMV_PROPERTY_SEED", 0);
  std::atomic<std::int64_t> next = 0;
  std::atomic<std::int64_t> done = 0;
  on_threads(cases > usual_cases ? std::max(1U, std::thread::hardware_concurrency()) : 1,
             [&](unsigned) {
               for (std::int64_t i = next++; i < cases && !HasFailure(); i = next++, ++done)
                 run_case(first_seed + i);
             });
  if (cases != usual_cases) std::cout << done << " cases from seed " << first_seed << "\n";
  EXPECT_EQ(done, cases);
}

}  // namespace
}  // namespace bitspmv::test
