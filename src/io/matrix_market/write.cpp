#include "io/matrix_market/write.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <complex>
#include <limits>
#include <string>

#include "bitspmv/error.hpp"
#include "bitspmv/matrix_market.hpp"
#include "io/value_types.hpp"

namespace bitspmv {
namespace io {
namespace {

/// Collects lines of numbers, and hands them to a sink in large pieces.
class LineWriter {
 public:
  LineWriter(const Sink& sink, std::string banner) : sink_(sink), text_(std::move(banner)) {}

  template <class... Numbers>
  void line(Numbers... numbers) {
    (append(numbers), ...);
    text_.back() = '\n';
    if (text_.size() >= piece_bytes) flush();
  }

  void flush() {
    sink_(text_);
    text_.clear();
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 18;

  /// `to_chars` gives the shortest text that reads back as the same number.
  template <class Number>
  void append(Number number) {
    std::array<char, 32> digits{};
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr) += ' ';
  }

  /// As a double, so that it reads back exactly in either precision.
  void append(float number) { append(static_cast<double>(number)); }

  template <class Real>
  void append(std::complex<Real> number) {
    append(number.real());
    append(number.imag());
  }

  const Sink& sink_;
  std::string text_;
};

template <class T>
std::string banner(const std::string& format) {
  return "%%MatrixMarket matrix " + format + (is_complex<T> ? " complex" : " real") + " general\n";
}

template <class T>
void check_arrays(const Csr<T>& matrix) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw Error(std::string("cannot write the matrix: ") + rule);
  };
  require(std::min(matrix.rows, matrix.cols) >= 0 &&
              std::max(matrix.rows, matrix.cols) <= std::numeric_limits<std::int32_t>::max(),
          "rows and cols must be from 0 to 2147483647");
  require(std::ssize(matrix.offsets) == matrix.rows + 1, "it must have rows + 1 offsets");
  require(matrix.columns.size() == matrix.values.size(), "it must have a column for each value");
  require(matrix.offsets.front() == 0 && matrix.offsets.back() == matrix.entries() &&
              std::ranges::is_sorted(matrix.offsets),
          "its offsets must rise from 0 to the number of values");
  const auto in_range = [&](std::int32_t column) { return column >= 0 && column < matrix.cols; };
  require(std::ranges::all_of(matrix.columns, in_range), "a column is out of range");
}

}  // namespace

template <class T>
Producer matrix_text(const Csr<T>& matrix) {
  check_arrays(matrix);
  return [&matrix](const Sink& sink) {
    LineWriter writer(sink, banner<T>("coordinate"));
    writer.line(matrix.rows, matrix.cols, matrix.entries());
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
      for (std::int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
        writer.line(row + 1, matrix.columns[entry] + 1, matrix.values[entry]);
      }
    }
    writer.flush();
  };
}

template <class T>
Producer vector_text(std::span<const T> values, std::int64_t cols) {
  return [values, cols](const Sink& sink) {
    LineWriter writer(sink, banner<T>("array"));
    const std::int64_t rows = std::ssize(values) / cols;
    writer.line(rows, cols);
    for (std::int64_t col = 0; col < cols; ++col) {
      for (std::int64_t row = 0; row < rows; ++row) writer.line(values[row * cols + col]);
    }
    writer.flush();
  };
}

}  // namespace io

template <class T>
void write_matrix_market(const std::filesystem::path& path, const Csr<T>& matrix) {
  io::write_file(path, io::matrix_text(matrix));
}

template <class T>
void write_matrix_market(std::ostream& stream, const Csr<T>& matrix) {
  io::write_stream(stream, io::matrix_text(matrix));
}

template <class T>
void write_vector(const std::filesystem::path& path, std::span<const T> vector) {
  io::write_file(path, io::vector_text(vector));
}

template <class T>
void write_vector(std::ostream& stream, std::span<const T> vector) {
  io::write_stream(stream, io::vector_text(vector));
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                                                    \
  template io::Producer io::matrix_text(const Csr<T>&);                           \
  template io::Producer io::vector_text(std::span<const T>, std::int64_t);        \
  template void write_matrix_market(const std::filesystem::path&, const Csr<T>&); \
  template void write_matrix_market(std::ostream&, const Csr<T>&);                \
  template void write_vector(const std::filesystem::path&, std::span<const T>);   \
  template void write_vector(std::ostream&, std::span<const T>);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv
