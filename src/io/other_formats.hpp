// Names what people pass in place of a Matrix Market file.
#pragma once

#include <string_view>

namespace bitspmv::io {

/// Throws if a file that begins with `start` is empty, binary or of another known format.
void refuse_other_formats(std::string_view start);

}  // namespace bitspmv::io
