// A Matrix Market file's banner and size line.
#pragma once

#include <cstdint>
#include <optional>

#include "io/text_reader.hpp"

namespace bitspmv::io {

enum class Object { matrix, vector };
enum class Format { coordinate, array };
enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

struct Header {
  Object object = Object::matrix;
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 1;     ///< a vector is one column
  std::int64_t entries = 0;  ///< how many the body is said to list: a claim, until it is read
  std::int64_t banner_line = 0;
  std::int64_t size_line = 0;
};

/// Leaves `text` at the line after the size line. If the first content comes with no banner before
/// it, gives nothing and leaves `text` there.
[[nodiscard]] std::optional<Header> read_header_if_any(TextReader& text);

/// The same, but a missing banner is an error.
[[nodiscard]] Header read_header(TextReader& text);

/// As the banner spells it.
[[nodiscard]] std::string name_of(Symmetry symmetry);

}  // namespace bitspmv::io
