// y ← α·d∘(b − A·x) + β·y + γ·x with each choice of parts. No public product has them all and a
// reduction too, so these cases go straight to the back end.
#include <cmath>

#include "tests/support/geometry.hpp"
#include "tests/support/guarded_vector.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

using detail::Reduction;

enum Part : unsigned { has_b = 1, has_d = 2, has_beta = 4, has_gamma = 8, all_parts = 15 };

/// On small integers, so that every order of summing gives the same numbers.
template <class T>
void expect_exact_epilogues(const Csr<double>& a, const Variant& variant) {
  const Matrix<T> matrix = variant.build<T>(converted<T>(a).view());
  const Vector x = small_integers(a.rows, 1);
  const Vector b = small_integers(a.rows, 2);
  const Vector d = small_integers(a.rows, 3);
  GuardedVector<T> placed_x(converted<T>(x), 1);
  GuardedVector<T> placed_b(converted<T>(b), 1);
  GuardedVector<T> placed_d(converted<T>(d), 1);
  for (unsigned parts = 0; parts <= all_parts; parts += scaled(1, 5)) {
    const auto if_has = [&](Part part, auto value) {
      return (parts & part) != 0 ? value : decltype(value){};
    };
    const Vector old_y = (parts & has_beta) != 0 ? small_integers(a.rows, 4) : Vector(a.rows, nan);
    Vector expected(a.rows);
    double expected_dot = 0;
    for (std::int64_t row = 0; row < a.rows; ++row) {
      double sum = if_has(has_b, b[row]);
      for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
        sum -= a.values[k] * x[a.columns[k]];
      expected[row] = 2 * sum * ((parts & has_d) != 0 ? d[row] : 1) +
                      if_has(has_beta, -3 * old_y[row]) + if_has(has_gamma, 5 * x[row]);
      expected_dot += x[row] * expected[row];
    }
    for (const Reduction reduction : {Reduction::none, Reduction::dot}) {
      GuardedVector<T> y(converted<T>(old_y), 1);
      const auto size = static_cast<std::int32_t>(a.rows);
      const detail::Epilogue<T> epilogue{.alpha = {2},
                                         .beta = {if_has(has_beta, T{-3})},
                                         .gamma = {if_has(has_gamma, T{5})},
                                         .subtracts = true,
                                         .b = if_has(has_b, placed_b.span().data()),
                                         .d = if_has(has_d, placed_d.span().data())};
      const bool is_atomic = variant.accumulate == Accumulate::atomic;
      const bool reduces = reduction == Reduction::dot;
      T dot = 0;
      detail::MatrixAccess::state(matrix).forward.backend->multiply(
          {.product = {{placed_x.span().data(), y.span().data(), size, size, is_atomic},
                       epilogue,
                       reduction},
           .scatters = false,
           .conjugates = false,
           .result = reduces ? &dot : nullptr,
           .result_is_returned = reduces,
           .stream = nullptr,
           .scratch = nullptr});
      EXPECT_TRUE(equal_rows(converted<double>(y.read()), expected)) << "parts " << parts;
      EXPECT_EQ(dot, reduces ? static_cast<T>(expected_dot) : 0) << "parts " << parts;
    }
  }
}

using Epilogue = VariantTest;

TEST_P(Epilogue, EachChoiceOfPartsWithAndWithoutAReduction) {
  // With empty rows, a short last strip, and one row that blocks share.
  const std::int64_t size = block_width(GetParam().blocks) + 13;
  const Csr<double> a = pattern(
      size, size, [&](std::int64_t row) { return row == 9 ? run(0, size) : run(row, row % 3); });
  if (GetParam().precision == Precision::f64) {
    expect_exact_epilogues<double>(a, GetParam());
  } else {
    expect_exact_epilogues<float>(a, GetParam());
  }
}

BITSPMV_RUN_IN_VARIANTS(Epilogue, {Blocks::tile, Blocks::band, Blocks::segment});

}  // namespace
}  // namespace bitspmv::test
