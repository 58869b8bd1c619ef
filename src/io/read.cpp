#include "io/read.hpp"

#include <complex>
#include <optional>
#include <utility>

#include "bitspmv/matrix_market.hpp"
#include "io/assemble.hpp"
#include "io/body.hpp"
#include "io/messages.hpp"
#include "io/plain_numbers.hpp"
#include "io/unpack.hpp"
#include "io/value_types.hpp"

namespace bitspmv {
namespace io {

template <class T>
Csr<T> read_matrix(const Input& input, const std::function<void(const Header&)>& check) {
  Csr<T> matrix;
  read_text(input, [&](TextReader& text) {
    matrix = {};  // frees an earlier member of the archive
    const Header header = read_header(text);
    Body<T> body = parse_body<T>(text, header);
    if (check) check(header);
    matrix = assemble_matrix(header, std::move(body));
  });
  return matrix;
}

template <class T>
std::vector<T> read_dense_vector(const Input& input,
                                 const std::function<void(std::int64_t)>& check) {
  std::vector<T> vector;
  read_text(input, [&](TextReader& text) {
    const std::optional<Header> header = read_header_if_any(text);
    if (!header) {
      const std::vector<RealOf<T>> numbers = read_plain_numbers<RealOf<T>>(text);
      if (check) check(std::ssize(numbers));
      vector.assign(numbers.begin(), numbers.end());
      return;
    }
    if (header->rows != 1 && header->cols != 1) {
      throw LineError(header->size_line, "a vector has one column or one row, but this is " +
                                             shape(header->rows, header->cols));
    }
    const Body<T> body = parse_body<T>(text, *header);
    if (check) check(header->rows * header->cols);
    vector = assemble_vector(*header, body);
  });
  return vector;
}

}  // namespace io

template <class T>
Csr<T> read_matrix_market(const std::filesystem::path& path) {
  return io::read_matrix<T>(io::open_file(path));
}

template <class T>
Csr<T> read_matrix_market(std::istream& stream) {
  return io::read_matrix<T>(io::open_stream(stream));
}

template <class T>
std::vector<T> read_vector(const std::filesystem::path& path) {
  return io::read_dense_vector<T>(io::open_file(path));
}

template <class T>
std::vector<T> read_vector(std::istream& stream) {
  return io::read_dense_vector<T>(io::open_stream(stream));
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                                                             \
  template Csr<T> io::read_matrix(const io::Input&,                                        \
                                  const std::function<void(const io::Header&)>&);          \
  template std::vector<T> io::read_dense_vector(const io::Input&,                          \
                                                const std::function<void(std::int64_t)>&); \
  template Csr<T> read_matrix_market(const std::filesystem::path&);                        \
  template Csr<T> read_matrix_market(std::istream&);                                       \
  template std::vector<T> read_vector(const std::filesystem::path&);                       \
  template std::vector<T> read_vector(std::istream&);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv
