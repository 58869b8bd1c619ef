// Vectors with no header, as NumPy, MATLAB, a spreadsheet or a shell loop writes them.
#pragma once

#include "io/columns.hpp"
#include "io/text/cell_errors.hpp"
#include "io/text/text_reader.hpp"

namespace bitspmv::io {

/// The rest of `text`: real numbers between spaces, line ends, commas or semicolons.
/// `comments` has seen those before it. Just `length` lines with the same count of numbers are
/// several columns; anything else is one vector.
template <class Real>
[[nodiscard]] Columns<Real> read_plain_numbers(TextReader& text, CommentCheck& comments,
                                               const LengthCheck& check, ColumnLength length);

}  // namespace bitspmv::io
