// The flag for `expected_products`, which both programs have.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include "bitspmv/error.hpp"
#include "io/messages.hpp"

namespace bitspmv::cli {

inline constexpr const char* products_help = "Build with only the steps that pay within N products";

inline std::int64_t parse_products(const std::string& text) {
  std::int64_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc{} || stop != end || count < 1) {
    throw Error(io::quote(text) + " is no whole number from 1 up to 2^63");
  }
  return count;
}

}  // namespace bitspmv::cli
