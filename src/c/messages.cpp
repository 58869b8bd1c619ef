#include "c/messages.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdio>

namespace bitspmv::c {
namespace {

struct Wording {
  std::string_view in_cpp;
  std::string_view in_c;
};

/// Each has words around the name, so that a file's name stays as it is.
constexpr Wording wordings[] = {
    {"multiply_dot needs a square", "bitspmv_multiply_dot needs a square"},
    {"relax needs a square", "bitspmv_relax needs a square"},
    {"update_values needs a matrix", "bitspmv_update_values needs a matrix"},
    {"prepare_transpose waits for", "bitspmv_prepare_transpose waits for"},
    {"prepare_vectors allocates,", "bitspmv_prepare_vectors allocates,"},
    {"to_csr waits for", "bitspmv_to_csr waits for"},
    {"call prepare_transpose()", "call bitspmv_prepare_transpose()"},
    {"before prepare_transpose()", "before bitspmv_prepare_transpose()"},
    {"with .transpose = true", "with options.transpose = 1"},
    {"with .updatable = true", "with options.updatable = 1"},
    {"pass on_device(pointer)", "set options.result_on_device"},
    {"use Accumulate::atomic", "use BITSPMV_ACCUMULATE_ATOMIC"},
    {"In read_matrix the option is triplets",
     "Those are flags of the program: 'bitspmv convert' gives a file for C"},
    {", or with read_matrix's option petsc_scalar",
     " to 'bitspmv convert', which gives a file for C"},
    {"serves Op::none", "serves BITSPMV_OP_NONE"},
    {"need Device::cuda", "need BITSPMV_DEVICE_CUDA"},
    {"values are float,", "values are BITSPMV_F32,"},
    {"values are double,", "values are BITSPMV_F64,"},
    {"values are complex float,", "values are BITSPMV_COMPLEX_F32,"},
    {"values are complex double,", "values are BITSPMV_COMPLEX_F64,"},
    {"with vectors of float", "with vectors of BITSPMV_F32"},
    {"with vectors of double", "with vectors of BITSPMV_F64"},
    {"with vectors of complex float", "with vectors of BITSPMV_COMPLEX_F32"},
    {"with vectors of complex double", "with vectors of BITSPMV_COMPLEX_F64"}};

/// The bytes of the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t character_bytes(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(first));
  if (bytes == 0) return 1;
  if (bytes == 1 || bytes > std::min<std::size_t>(4, text.size())) return 0;
  char32_t code = first & (0x7F >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if (std::countl_one(next) != 1) return 0;
    code = (code << 6) | (next & 0x3F);
  }
  constexpr std::array<char32_t, 3> least_of_length{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least_of_length[bytes - 2] && code <= 0x10FFFF && !is_surrogate ? bytes : 0;
}

/// Gives `take` the C message in pieces that must stay whole.
template <class Take>
void for_each_piece(std::string_view message, const Take& take) {
  while (!message.empty()) {
    const auto* const wording = std::ranges::find_if(
        wordings, [&](const Wording& known) { return message.starts_with(known.in_cpp); });
    if (wording != std::end(wordings)) {
      take(wording->in_c);
      message.remove_prefix(wording->in_cpp.size());
    } else if (const std::size_t bytes = character_bytes(message); bytes > 0) {
      take(message.substr(0, bytes));
      message.remove_prefix(bytes);
    } else {
      std::array<char, sizeof "\\xff"> escape{};
      std::snprintf(escape.data(), escape.size(), "\\x%02x",
                    static_cast<unsigned char>(message[0]));
      take(escape.data());
      message.remove_prefix(1);
    }
  }
}

}  // namespace

void write_message(std::string_view message, std::span<char> into) noexcept {
  constexpr std::string_view gap = "...";
  std::size_t length = 0;
  for_each_piece(message, [&](std::string_view piece) { length += piece.size(); });
  const std::size_t kept_at_each_end =
      length < into.size() ? length : (into.size() - gap.size() - 1) / 2;

  auto end = into.begin();
  std::size_t place = 0;
  for_each_piece(message, [&](std::string_view piece) {
    if (place + piece.size() <= kept_at_each_end || place >= length - kept_at_each_end) {
      end = std::ranges::copy(piece, end).out;
    } else if (place <= kept_at_each_end) {
      end = std::ranges::copy(gap, end).out;
    }
    place += piece.size();
  });
  *end = '\0';
}

}  // namespace bitspmv::c
