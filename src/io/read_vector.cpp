// Recognises the format of one vector or several, and hands the file to that format's reader.
#include <complex>
#include <optional>
#include <variant>

#include "bitspmv/matrix_market.hpp"
#include "bitspmv/scalar.hpp"
#include "io/harwell_boeing/header.hpp"
#include "io/matrix_market/read.hpp"
#include "io/messages.hpp"
#include "io/numpy/npy.hpp"
#include "io/numpy/npz.hpp"
#include "io/other_formats.hpp"
#include "io/petsc/binary.hpp"
#include "io/read.hpp"
#include "io/text/plain_numbers.hpp"
#include "io/unpack.hpp"
#include "io/value_types.hpp"
#include "io/widen.hpp"

namespace bitspmv {
namespace io {
namespace {

[[noreturn]] void refuse_matrix_of(const std::string& format) {
  throw Error("this is a matrix in " + format + " format, not a vector");
}

template <class Real>
Columns<Real> columns_in_text(std::string_view start, TextReader& text, const ReadRequest& request,
                              const LengthCheck& check) {
  if (is_harwell_boeing(start)) refuse_matrix_of("Harwell-Boeing or Rutherford-Boeing");
  refuse_other_formats(start);
  CommentCheck comments(CommentCheck::Lines::numbers);
  const std::optional<Header> header = read_header_if_any(text, comments);
  if (!header) return read_plain_numbers<Real>(text, comments, check, request.column_length);
  if (!request.takes_complex) refuse_if_complex(*header);
  if (are_columns(header->rows, header->cols, request.column_length)) {
    return columns_of(read_matrix_market_body<Real>(text, *header));
  }
  return {read_matrix_market_vector<Real>(text, *header, check)};
}

/// Of either form: by default PETSc writes a dense matrix as it does a sparse one.
template <class Real>
Columns<Real> columns_in_petsc_matrix(Source& bytes, const ReadRequest& request) {
  if (request.column_length) {
    const FoundMatrix<Real> found = read_petsc_matrix<Real>(bytes, request.options.petsc_scalar);
    const bool is_one = found.cols == 1 && found.rows == request.column_length;
    if (is_one || are_columns(found.rows, found.cols, request.column_length)) {
      return columns_of(found);
    }
  }
  refuse_matrix_of("PETSc's binary");
}

template <class Real>
Columns<Real> columns_in(const Content& content, const ReadRequest& request,
                         const LengthCheck& check) {
  const std::string_view start = content.bytes.start();
  const std::optional<PetscObject> petsc_object = petsc_object_at(start);
  if (is_sparse_npz(start)) refuse_matrix_of("SciPy's .npz");
  Columns<Real> columns;
  if (petsc_object == PetscObject::matrix) {
    columns = columns_in_petsc_matrix<Real>(content.bytes, request);
  } else if (petsc_object) {
    columns.values = read_petsc_vector<Real>(content.bytes, request.options.petsc_scalar);
  } else if (start.starts_with(npy_mark)) {
    columns = read_npy_columns<Real>(content.bytes, request.column_length);
  } else {
    decode(content, [&](std::string_view characters, TextReader& text) {
      columns = columns_in_text<Real>(characters, text, request, check);
    });
  }
  if (columns.values.index() == 1 && !request.takes_complex) throw Error(complex_as_real);
  const auto size = std::visit([](const auto& typed) { return std::ssize(typed); }, columns.values);
  if (check) check(size / columns.count, Extent::whole);
  return columns;
}

template <class T>
std::vector<T> read_vector_as(const Input& input) {
  EitherVector<Real<T>> vector =
      read_either_vector<Real<T>>(input, {.takes_complex = is_complex<T>});
  return naming_errors(input.name, [&] { return take_as<T>(vector); });
}

}  // namespace

template <class Real>
Columns<Real> read_columns(const Input& input, const ReadRequest& request,
                           const LengthCheck& check) {
  Columns<Real> columns;
  unpack(input, [&](const Content& content) {
    columns = {};  // frees an earlier member of the archive
    columns = columns_in<Real>(content, request, check);
  });
  return columns;
}

template Columns<float> read_columns(const Input&, const ReadRequest&, const LengthCheck&);
template Columns<double> read_columns(const Input&, const ReadRequest&, const LengthCheck&);

}  // namespace io

template <class T>
std::vector<T> read_vector(const std::filesystem::path& path) {
  return io::read_vector_as<T>(io::open_file(path));
}

template <class T>
std::vector<T> read_vector(std::istream& stream) {
  return io::read_vector_as<T>(io::open_stream(stream));
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T)                                       \
  template std::vector<T> read_vector(const std::filesystem::path&); \
  template std::vector<T> read_vector(std::istream&);
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv
