#include "cli/escape.hpp"

#include <array>
#include <bit>

#include "io/messages.hpp"

namespace bitspmv::cli {
namespace {

/// The length of the UTF-8 character at the front, or 0 if it is not one that XML allows.
std::size_t character_length(std::string_view bytes) {
  constexpr std::array<char32_t, 5> smallest_of_length = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(bytes.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const unsigned char byte : bytes.substr(1, length - 1)) {
    if (std::countl_one(byte) != 1) return 0;
    code = (code << 6) | (byte & 0x3FU);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool is_reserved = code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < smallest_of_length.at(length) || is_surrogate || is_reserved ? 0 : length;
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = character_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\uFFFD";
    bytes.remove_prefix(length > 0 ? length : 1);
  }
  return text;
}

}  // namespace

std::string json_string(std::string_view bytes) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string json = "\"";
  for (const char c : as_utf8(bytes)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ') {
      json += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    } else {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
  }
  return json + '"';
}

std::string xml_text(std::string_view bytes) {
  std::string xml;
  for (const char c : as_utf8(io::printable(bytes))) {
    switch (c) {
      case '&':
        xml += "&amp;";
        break;
      case '<':
        xml += "&lt;";
        break;
      case '>':
        xml += "&gt;";
        break;
      default:
        xml += c;
    }
  }
  return xml;
}

}  // namespace bitspmv::cli
