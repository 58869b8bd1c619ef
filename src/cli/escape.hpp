// A file's name may hold any bytes. These keep it text, and keep the document around it valid:
// bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace bitspmv::cli {

/// With its quotation marks.
[[nodiscard]] std::string json_string(std::string_view bytes);

/// For the content of an element. XML cannot hold control characters, so they become '?'.
[[nodiscard]] std::string xml_text(std::string_view bytes);

}  // namespace bitspmv::cli
