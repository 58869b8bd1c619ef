#include "io/numpy/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <system_error>
#include <utility>
#include <variant>

#include "io/binary/byte_order.hpp"
#include "io/messages.hpp"

namespace bitspmv::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// Only the headers of structured arrays, which are refused anyway, are longer.
constexpr std::uint64_t longest_header_bytes = 0xFFFF;
// Far beyond any memory, and small enough that its bytes can be counted.
constexpr std::int64_t most_elements = std::int64_t{1} << 56;
constexpr std::size_t data_alignment = 64;

[[noreturn]] void refuse_header(const std::string& cause) {
  throw Error("the NumPy header is corrupt: " + cause);
}

std::string_view after_any_of(std::string_view text, std::string_view skipped) {
  return text.substr(std::min(text.size(), text.find_first_not_of(skipped)));
}

/// The dictionary's text from that key's value on.
std::string_view value_of(std::string_view dictionary, const std::string& key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == npos) refuse_header("it has no " + key);
  return after_any_of(dictionary.substr(colon + 1), " ");
}

std::string parse_dtype(std::string_view text) {
  if (text.starts_with('[')) throw Error("the array holds records, not numbers");
  const std::size_t end = text.find_first_of("'\"", 1);
  if (text.find_first_of("'\"") != 0 || end == npos) refuse_header("its descr is not a string");
  return std::string(text.substr(1, end - 1));
}

bool parse_order(std::string_view text) {
  if (!text.starts_with("True") && !text.starts_with("False")) {
    refuse_header("its fortran_order is neither True nor False");
  }
  return text.starts_with("True");
}

void parse_shape(std::string_view text, NpyHeader& header) {
  if (!text.starts_with('(')) refuse_header("its shape is not a tuple");
  std::int64_t span = 1;  // an empty array has strides too
  // Python 2 wrote 3L for 3.
  for (text = after_any_of(text, "( "); !text.starts_with(')'); text = after_any_of(text, "L, ")) {
    std::int64_t length = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), length);
    if (status != std::errc() || length < 0) refuse_header("its shape is not a tuple of lengths");
    if (length > most_elements / span) refuse_header("its shape is too large");
    span *= std::max<std::int64_t>(length, 1);
    header.shape.push_back(length);
    header.count *= length;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  }
}

template <class T>
void turn_into_rows(std::vector<T>& cells, std::int64_t rows, std::int64_t cols) {
  std::vector<T> by_rows = zero_columns<T>(rows, cols);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t col = 0; col < cols; ++col)
      by_rows[row * cols + col] = cells[col * rows + row];
  }
  cells = std::move(by_rows);
}

}  // namespace

NumberType NpyHeader::number_type() const {
  constexpr std::string_view letters = "biufc";  // in the order of NumberKind
  const std::string_view code = after_any_of(dtype, "<>|=");
  const std::size_t kind = code.empty() ? npos : letters.find(code.front());
  if (kind != npos) {
    NumberType type{
        .kind = static_cast<NumberKind>(kind),
        .bytes = 0,
        .is_big_endian = dtype.starts_with('>') ||
                         (!dtype.starts_with('<') && std::endian::native == std::endian::big)};
    const char* const end = code.data() + code.size();
    if (std::from_chars(code.data() + 1, end, type.bytes).ptr == end && is_supported(type)) {
      return type;
    }
  }
  if (code.starts_with('O')) throw Error("the array holds pickled Python objects, not numbers");
  throw Error("the dtype " + quote(dtype) + " is not a type of number that can be read");
}

NpyHeader read_npy_header(Source& bytes) {
  constexpr std::string_view what = "a NumPy header";
  if (bytes.read_exactly(npy_mark.size(), what) != npy_mark) throw Error("not a NumPy array");
  const int version = static_cast<unsigned char>(bytes.read_exactly(2, what).front());
  if (version < 1 || version > 3) {
    throw Error("version " + std::to_string(version) + " of NumPy's format is not known");
  }
  const std::uint64_t length = from_little_endian(bytes.read_exactly(version == 1 ? 2 : 4, what));
  if (length > longest_header_bytes) refuse_header("it is longer than the limit of 64 KiB");
  const std::string dictionary = bytes.read_exactly(length, what);
  NpyHeader header{.dtype = parse_dtype(value_of(dictionary, "descr")),
                   .is_fortran_order = parse_order(value_of(dictionary, "fortran_order"))};
  parse_shape(value_of(dictionary, "shape"), header);
  return header;
}

std::string npy_header_bytes(std::string_view dtype, const std::vector<std::int64_t>& shape) {
  std::string dictionary = std::string("{'descr': '").append(dtype) +
                           "', 'fortran_order': False, 'shape': " + as_tuple(shape) + ", }";
  const std::string mark_and_version = std::string(npy_mark) + to_little_endian(1, 2);
  const std::size_t used = mark_and_version.size() + 2 + dictionary.size();
  dictionary.append(data_alignment - 1 - used % data_alignment, ' ') += '\n';
  return mark_and_version + to_little_endian(dictionary.size(), 2) + dictionary;
}

std::string as_tuple(std::span<const std::int64_t> numbers) {
  std::string text = "(";
  for (const std::int64_t number : numbers) {
    text.append(text.size() > 1 ? ", " : "").append(std::to_string(number));
  }
  return text + (numbers.size() == 1 ? ",)" : ")");
}

template <class Real>
Columns<Real> read_npy_columns(Source& bytes, ColumnLength length) {
  const NpyHeader header = read_npy_header(bytes);
  const NumberType type = header.number_type();
  const std::vector<std::int64_t>& sides = header.shape;
  const bool has_several = sides.size() == 2 && are_columns(sides[0], sides[1], length);
  if (!has_several && std::ranges::count(sides, 1) + 1 < std::ssize(sides)) {
    throw Error("a vector has one column or one row, but this array's shape is " + as_tuple(sides));
  }
  Columns<Real> columns{read_values<Real>(bytes, type, header.count), has_several ? sides[1] : 1};
  if (std::array<char, 1> next{}; bytes.read(next) > 0) {
    throw Error(count_of(header.count, "value", "values") + " declared, more found");
  }
  if (has_several && header.is_fortran_order) {
    std::visit([&](auto& cells) { turn_into_rows(cells, sides[0], sides[1]); }, columns.values);
  }
  return columns;
}

template Columns<float> read_npy_columns(Source&, ColumnLength);
template Columns<double> read_npy_columns(Source&, ColumnLength);

}  // namespace bitspmv::io
