// Every value storage, through every kind. All of them are lossless.
#include <cstdint>
#include <limits>

#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

class Storage : public VariantTest {
 protected:
  /// The assorted pattern, going through `palette` again and again.
  static Csr<double> painted(const Vector& palette) {
    Csr<double> a = assorted();
    for (std::size_t k = 0; k < a.values.size(); ++k) a.values[k] = palette[k % palette.size()];
    return a;
  }

  static Vector integers(std::int64_t count) { return converted<double>(run(-count, count)); }

  static void expect_stored_as(ValueStorage storage, const Csr<double>& a,
                               const Variant& variant = GetParam()) {
    const auto subject = Subject::build(a, variant);
    EXPECT_EQ(subject->plan().values, storage);
    EXPECT_TRUE(subject->is_exact(integer_operands(a, 1, 2)));
  }

  const bool is_f32 = GetParam().precision == Precision::f32;
  const ValueStorage as_floats = is_f32 ? ValueStorage::full : ValueStorage::fp32;
};

TEST_P(Storage, EqualValuesAreUniform) {
  for (const double value : {-3.0, 0.0}) expect_stored_as(ValueStorage::uniform, painted({value}));
}

TEST_P(Storage, EqualValuesThatAreNotFiniteStayOutOfThePadding) {
  for (const double value : {inf, nan}) {
    const Csr<double> a = painted({value});
    const Operands ones{Vector(a.cols, 1), Vector(a.rows, 0)};
    EXPECT_TRUE(Subject::build(a, GetParam())->is_exact(ones)) << value;
  }
}

TEST_P(Storage, FewValuesGoIntoATable) {
  for (const std::int64_t count : {2, 17, 256}) {
    SCOPED_TRACE(count);
    expect_stored_as(ValueStorage::table, painted(integers(count)));
  }
}

TEST_P(Storage, OneValueTooManyForATable) { expect_stored_as(as_floats, painted(integers(257))); }

TEST_P(Storage, OneValueThatIsNoFloatKeepsAllInFull) {
  Csr<double> a = painted(integers(300));
  a.values.back() = is_f32 ? 1 : 0x1p24 + 1;
  expect_stored_as(ValueStorage::full, a);
}

TEST_P(Storage, CompressionCanBeTurnedOff) {
  for (const std::int64_t count : {1, 2, 257}) {
    SCOPED_TRACE(count);
    expect_stored_as(ValueStorage::full, painted(integers(count)), GetParam().uncompressed());
  }
}

TEST_P(Storage, ZerosOfBothSignsAreTwoValues) {
  expect_stored_as(ValueStorage::table, painted({0.0, -0.0}));
}

TEST_P(Storage, InfAndNanEntriesStayInTheirRows) {
  for (const double special : {inf, nan}) {
    // The values are few, but a table could give padding the code of one that is not finite.
    Csr<double> a = painted({-2});
    a.values.front() = a.values[a.offsets[21]] = special;
    SCOPED_TRACE(special);
    expect_stored_as(special == inf ? as_floats : ValueStorage::full, a);
  }
}

TEST_P(Storage, EveryBitOfEveryValueComesBack) {
  using Float = std::numeric_limits<float>;
  using Double = std::numeric_limits<double>;
  Csr<double> a = banded(300, 300, {0});
  for (const std::int64_t count : {1, 5, 300}) {
    Vector palette = reals(count, 7);
    if (count > 1) {
      palette[1] = is_f32 ? Float::max() : Double::max();
      palette[2] = is_f32 ? -Float::min() : -Double::min();
    }
    for (std::int64_t row = 0; row < a.rows; ++row) a.values[row] = palette[row % count];
    const Vector y = Subject::build(a, GetParam())->multiply({Vector(300, 1), Vector(300, nan)});
    EXPECT_TRUE(equal_rows(y, is_f32 ? converted<double>(converted<float>(a.values)) : a.values));
  }
}

TEST_P(Storage, SmallerStorageTakesFewerBytes) {
  const Csr<double> a = dense(64, 640);
  const auto bytes = [&](const Vector& values) {
    return Subject::build(with_values(a, values), GetParam())->plan().bytes;
  };
  EXPECT_LT(bytes(Vector(a.entries(), 1)), bytes(a.values));
  EXPECT_LT(bytes(a.values), bytes(reals(a.entries(), 8)));
}

BITSPMV_RUN_IN_VARIANTS(Storage);

}  // namespace
}  // namespace bitspmv::test
