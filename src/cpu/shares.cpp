#include "cpu/shares.hpp"

#include "format/all_kinds.hpp"

namespace bitspmv::detail {
namespace {

/// Enough for even shares on many threads.
constexpr std::int64_t min_pieces = 1024;

template <class Kind>
std::int64_t bytes_of_block(const Layouts& layouts, const Codes& codes, Kind kind,
                            std::int64_t block) {
  return Kind::Costs::bytes_moved(layouts[kind], block, codes.form.code_bytes,
                                  value_bytes(codes.type));
}

/// A block larger than a piece leaves empty pieces after it, so that counting pieces counts bytes.
template <class Kind>
std::vector<std::int64_t> piece_starts(const Layouts& layouts, const Codes& codes, Kind kind,
                                       std::int64_t piece_bytes) {
  std::vector<std::int64_t> starts;
  std::int64_t bytes = 0;
  for (std::int64_t i = 0; i < layouts[kind].block_count; ++i) {
    while (std::ssize(starts) * piece_bytes <= bytes) starts.push_back(i);
    bytes += bytes_of_block(layouts, codes, kind, i);
  }
  starts.push_back(layouts[kind].block_count);
  return starts;
}

}  // namespace

Shares::Shares(const Layouts& layouts, const Codes& codes) {
  Kinds::for_each([&](auto kind) {
    for (std::int64_t i = 0; i < layouts[kind].block_count; ++i) {
      bytes_ += bytes_of_block(layouts, codes, kind, i);
    }
  });
  constexpr std::int64_t smallest_piece = 1 << 10;
  const std::int64_t piece_bytes = std::clamp(bytes_ / min_pieces, smallest_piece, claim_bytes);
  claim_pieces_ = claim_bytes / piece_bytes;
  Kinds::for_each(
      [&](auto kind) { starts_[id_of(kind)] = piece_starts(layouts, codes, kind, piece_bytes); });
}

}  // namespace bitspmv::detail
