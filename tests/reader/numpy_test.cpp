// .npz and .npy files. The Python tests have those that SciPy itself writes.
#include <random>
#include <sstream>

#include "bitspmv/bitspmv.h"
#include "io/numpy/write.hpp"
#include "io/sources/crc32.hpp"
#include "tests/reader/binary_files.hpp"
#include "tests/reader/folder.hpp"
#include "tests/reader/helpers.hpp"

namespace bitspmv::tests {
namespace {

std::string csr_npz(const std::string& indptr, const std::string& indices,
                    const std::string& data) {
  return npz("csr", {2, 3}, {{"indptr", indptr}, {"indices", indices}, {"data", data}});
}

std::string npz_with_data(const std::string& data) {
  return csr_npz(npy_integers({0, 1, 3}), npy_integers({1, 0, 2}), data);
}

TEST(Npz, ReadsEachFormat) {
  for (const std::string& bytes : {
           sample_npz(),
           csr_npz(npy_integers({0, 1, 4}), npy_integers({1, 2, 0, 2, 9}),
                   npy_doubles({7, 10, -0.25, 20, 99})),
           npz("csc", {2, 3},
               {{"indptr", npy_integers({0, 1, 2, 3})},
                {"indices", npy(">i8", "3,", big_endian<std::int64_t>({1, 0, 1}))},
                {"data", npy(">f4", "3,", big_endian<float>({-0.25, 7, 30}))}}),
           npz("coo", {2, 3},
               {{"row", npy_integers({1, 0, 1, 1})},
                {"col", npy_integers({2, 1, 0, 2})},
                {"data", npy_doubles({10, 7, -0.25, 20})}}),
           npz("coo", {2, 3},
               {{"coords", npy("<i4", "2, 3", bytes_of<std::int32_t>({1, 0, 1, 2, 1, 0}))},
                {"data", npy_doubles({30, 7, -0.25})}}),
           npz("bsr", {2, 3},
               {{"indptr", npy_integers({0, 1})},
                {"indices", npy_integers({0})},
                {"data",
                 npy("<f8", "1, 2, 3", bytes_of<double>({0, -0.25, 7, 0, 0, 30}), "True")}}),
           npz("dia", {2, 3},
               {{"offsets", npy_integers({1, -1})},
                {"data", npy("<f8", "2, 4", bytes_of<double>({9, 7, 30, 9, -0.25, 9, 9, 9}))}}),
       }) {
    EXPECT_EQ(read_any(bytes), sample());
  }
}

// Columns that several chunks share, a long run of empty ones, unsorted rows and duplicates.
TEST(Npz, LargeCscEqualsItsCoordinates) {
  constexpr std::int32_t cols = 140'000;
  for (const std::int32_t rows : {1, 512, 70'001}) {
    std::mt19937 random(rows);
    std::vector<std::int32_t> offsets{0};
    std::vector<std::int32_t> row_indices;
    std::vector<std::int32_t> columns;
    std::vector<double> values;
    for (std::int32_t column = 0; column < cols; ++column) {
      const bool is_in_gap = column > 9 && column < 66'000;
      for (auto left = column == 5 ? 70'000 : (is_in_gap ? 0 : random() % 2); left > 0; --left) {
        row_indices.push_back(static_cast<std::int32_t>(random() % rows));
        columns.push_back(column);
        values.push_back(static_cast<double>(random()) / 7);
      }
      offsets.push_back(static_cast<std::int32_t>(values.size()));
    }
    const auto read_as = [&](const std::string& format, NamedArrays arrays) {
      arrays.emplace_back("data", npy_doubles(values));
      std::istringstream stream(npz(format, {rows, cols}, std::move(arrays)));
      return read_matrix<double>(stream);
    };
    const Csr<double> expected =
        read_as("coo", {{"row", npy_integers(row_indices)}, {"col", npy_integers(columns)}});
    const Csr<double> actual =
        read_as("csc", {{"indices", npy_integers(row_indices)}, {"indptr", npy_integers(offsets)}});
    EXPECT_TRUE(actual.offsets == expected.offsets && actual.columns == expected.columns &&
                actual.values == expected.values)
        << rows << " rows";
  }
}

TEST(Npz, IsReadFromCToo) {
  Folder folder;
  bitspmv_matrix* matrix = nullptr;
  ASSERT_EQ(bitspmv_create_from_file(folder.write("a", sample_npz()).c_str(), BITSPMV_F64, nullptr,
                                     &matrix),
            BITSPMV_OK);
  const std::vector<double> x = {4, 2, 1};
  std::vector<double> y(2);
  EXPECT_EQ(bitspmv_multiply(matrix, x.data(), x.size(), y.data(), y.size(), nullptr), BITSPMV_OK);
  EXPECT_THAT(y, ElementsAre(14, 29));
  bitspmv_destroy(matrix);
}

TEST(Npz, ConvertsEachTypeOfNumber) {
  EXPECT_EQ(read_any(npz_with_data(npy("|b1", "3,", "\1\1\1"))), (Dense<>{{0, 1, 0}, {1, 0, 1}}));
  EXPECT_EQ(read_any(npz_with_data(npy("|u1", "3,", "\xFF\2\3"))),
            (Dense<>{{0, 255, 0}, {2, 0, 3}}));
  EXPECT_EQ(read_any(npz_with_data(npy("|i1", "3,", "\xFF\2\3"))),
            (Dense<>{{0, -1, 0}, {2, 0, 3}}));
  EXPECT_EQ(
      read_any(npz_with_data(npy("<f2", "3,", bytes_of<std::uint16_t>({0x4700, 0xB400, 0x4F80})))),
      sample());
  const std::string complex =
      npz_with_data(npy(">c8", "3,", big_endian<float>({1, 2, 3, 4, 5, 6})));
  EXPECT_EQ(read_any<Complex>(complex), (Dense<Complex>{{0, {1, 2}, 0}, {{3, 4}, 0, {5, 6}}}));
  EXPECT_THAT(any_refusal(complex), HasSubstr("the values are complex"));
  EXPECT_THAT(any_refusal<float>(npz_with_data(npy_doubles({1, 1e39, 1}))),
              HasSubstr("data.npy: one of the values overflows single precision"));
}

TEST(Npz, RefusesArraysThatDoNotFitTogether) {
  const std::string three = npy_doubles({1, 2, 3});
  const std::string offsets = npy_integers({0, 1, 3});
  expect_any_refused({
      {csr_npz(npy_integers({0, 3}), npy_integers({0, 1, 2}), three), "needs 3 offsets"},
      {csr_npz(npy_integers({0, 4, 3}), npy_integers({0, 1, 2}), three), "do not rise"},
      {csr_npz(offsets, npy_integers({0, 1, 3}), three), "input stream: the column index 3 is out"},
      {csr_npz(offsets, npy_integers({0, -1, 2}), three), "the column index -1 is out of range"},
      {csr_npz(offsets, npy("<i8", "3,", bytes_of<std::int64_t>({0, 1LL << 32, 2})), three),
       "out of range"},
      {npz("csc", {3, 2},
           {{"indptr", offsets}, {"indices", npy_integers({0, 3, 2})}, {"data", three}}),
       "the row index 3 is out of range"},
      {csr_npz(offsets, three, three), "the indices are not integers"},
      {npz_with_data(npy_doubles({1, 2})), "does not go with indices"},
      {npz_with_data(npy("|O", "3,", "")), "pickled"},
      {npz_with_data(npy("<f8", "9000000000000000,", "12345678")),
       "9000000000000000 values declared, 1 found"},
      {npz("csr", {2, 3}, {{"data", three}}), "not a sparse matrix from SciPy's save_npz"},
      {npz("lil", {2, 3}, {{"data", three}}), "unknown format 'lil'"},
      {npz("coo", {2, 3, 4}, {{"data", three}}), "this array has 3"},
      {npz("coo", {2, -3}, {{"data", three}}), "columns -3 is negative"},
      {three, "a NumPy array, not a sparse matrix"},
  });
  EXPECT_THAT(refusal(sample_npz()), HasSubstr("SciPy's .npz, which read_matrix reads"));
}

TEST(Npz, IsNeverMisreadWhenCutOrDamaged) {
  const std::string bytes = sample_npz();
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    EXPECT_THROW(read_any(bytes.substr(0, place)), Error) << "cut to " << place;
    std::string damaged = bytes;
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << place % 8));
    Dense<> result = sample();
    error_of([&] { result = read_any(damaged); });
    EXPECT_EQ(result, sample()) << "damaged at " << place;
  }
}

TEST(Npz, ReadsBackWhatIsWrittenInManyPieces) {
  constexpr std::int32_t entries = 200'000;
  Csr<float> matrix{.rows = 1, .cols = entries, .offsets = {0, entries}};
  for (std::int32_t i = 0; i < entries; ++i) {
    matrix.columns.push_back(i);
    matrix.values.push_back(static_cast<float>(i));
  }
  std::stringstream stream;
  io::npz_bytes(matrix)([&](std::string_view piece) { stream << piece; });
  const Csr<double> again = read_matrix<double>(stream);
  EXPECT_TRUE(again.columns == matrix.columns && std::ranges::equal(again.values, matrix.values));
}

TEST(Npz, SumsShuffledCoordinatesInFileOrder) {
  constexpr std::int32_t rows = 5000;
  std::mt19937 random(4);
  std::vector<std::int32_t> row;
  std::vector<std::int32_t> col;
  std::vector<double> data;
  Dense<> expected(rows, std::vector<double>(3));
  while (data.size() < 140'000) {
    row.push_back(static_cast<std::int32_t>(random() % (rows / 3) * 3));
    col.push_back(static_cast<std::int32_t>(random() % 3));
    data.push_back(1.0 / static_cast<double>(random()));
    expected[row.back()][col.back()] += data.back();
  }
  const NamedArrays arrays = {
      {"row", npy_integers(row)}, {"col", npy_integers(col)}, {"data", npy_doubles(data)}};
  EXPECT_TRUE(read_any(npz("coo", {rows, 3}, arrays)) == expected);
}

TEST(Npz, HasZipsChecksumAtEveryLength) {
  EXPECT_EQ(io::crc32_of("123456789"), 0xCBF43926);
  std::mt19937 random(3);
  std::string bytes;
  std::uint32_t byte_by_byte = 0;
  while (bytes.size() < 40'000) {
    bytes += static_cast<char>(random());
    byte_by_byte = io::crc32_of({&bytes.back(), 1}, byte_by_byte);
    if (bytes.size() % 301 != 0) continue;
    const std::string_view all = bytes;
    ASSERT_EQ(io::crc32_of(all.substr(5), io::crc32_of(all.substr(0, 5))), byte_by_byte);
  }
}

TEST(Npy, IsAVectorIfItHasOneLongDimension) {
  const std::string data = bytes_of<double>({1.5, 0, -2});
  for (const char* shape : {"3,", "3, 1", "1, 3", "3L,"}) {
    EXPECT_THAT(vector_in(npy("<f8", shape, data)), ElementsAre(1.5, 0, -2)) << shape;
  }
  EXPECT_THAT(vector_in<Complex>(npy("<c16", "1,", data.substr(8))), ElementsAre(Complex(0, -2)));
  expect_vectors_refused({
      {npy("<f8", "2, 2", data), "this array's shape is (2, 2)"},
      {npy("<f8", "4,", data), "4 values declared, 3 found"},
      {npy("<f8", "2,", data), "2 values declared, more found"},
      {npy("<c8", "3,", data), "the values are complex"},
      {npy("<U2", "3,", data), "the dtype '<U2'"},
      {npy("<f8", "three", data), "the NumPy header is corrupt"},
      {sample_npz(), "not a vector"},
  });
}

}  // namespace
}  // namespace bitspmv::tests
