// Lets the blocks of a mirrored band layout share their lists of diagonals. In a stencil most lists
// are equal, and beside half the values they would be a tenth of the bytes.
#pragma once

#include <cstdint>

#include "format/blocked_matrix.hpp"

namespace bitspmv::detail {

inline constexpr int list_bucket_bits = 14;

BITSPMV_TASK inline std::int64_t bucket_of_list(const BandLayout& layout, const BandBlock& block) {
  std::uint64_t hash = 0;
  for (int i = 0; i < block.diagonals(); ++i) {
    const std::int64_t unit = block.first_diagonal() + i;
    hash = hash_of(static_cast<std::int64_t>(hash + layout.diagonals[unit].bitmap));
    hash = hash_of(static_cast<std::int64_t>(hash) ^ layout.places[unit].low);
  }
  return static_cast<std::int64_t>(hash >> (64 - list_bucket_bits));
}

BITSPMV_TASK inline bool have_equal_lists(const BandLayout& layout, const BandBlock& first,
                                          const BandBlock& second) {
  bool are_equal = first.diagonals() == second.diagonals();
  for (int i = 0; are_equal && i < first.diagonals(); ++i) {
    const std::int64_t a = first.first_diagonal() + i;
    const std::int64_t b = second.first_diagonal() + i;
    are_equal = layout.diagonals[a].offset == layout.diagonals[b].offset &&
                layout.diagonals[a].bitmap == layout.diagonals[b].bitmap &&
                layout.places[a].low == layout.places[b].low &&
                layout.places[a].high == layout.places[b].high;
  }
  return are_equal;
}

/// A block takes the list of the first block in its hash bucket, if the two are equal.
template <class Executor>
void share_diagonal_lists(Executor& executor, BlockedMatrix& matrix, BandLayout& shared) {
  const BandLayout layout = shared;
  const std::int64_t count = layout.block_count;
  const auto buckets = tabulate<std::int64_t>(executor, 1 << list_bucket_bits,
                                              [=] BITSPMV_TASK(std::int64_t) { return count; });
  std::int64_t* const firsts = buckets.data();
  const auto all_owners = tabulate<std::int64_t>(executor, count, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t bucket = bucket_of_list(layout, layout.blocks[i]);
    Executor::lower(firsts + bucket, i);
    return bucket;
  });
  std::int64_t* const owners = all_owners.data();
  const PrefixSums kept = prefix_sums(executor, count, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t first = firsts[owners[i]];
    owners[i] = have_equal_lists(layout, layout.blocks[i], layout.blocks[first]) ? first : i;
    return owners[i] == i ? layout.blocks[i].diagonals() : 0;
  });

  auto* const blocks = matrix.keep(allocate<BandBlock>(executor, count));
  auto* const diagonals = matrix.keep(allocate<Diagonal>(executor, kept.total));
  auto* const places = matrix.keep(allocate<DiagonalPlace>(executor, kept.total));
  const std::int64_t* const kept_before = kept.before.data();
  executor.for_each(count, [=] BITSPMV_TASK(std::int64_t i) {
    const BandBlock block = layout.blocks[i];
    const std::int64_t first = kept_before[owners[i]];
    blocks[i] = {BandBlock::make_range(first, block.diagonals()), block.first_row, block.slot};
    for (int k = 0; owners[i] == i && k < block.diagonals(); ++k) {
      diagonals[first + k] = layout.diagonals[block.first_diagonal() + k];
      places[first + k] = layout.places[block.first_diagonal() + k];
    }
  });
  matrix.release(layout.blocks);
  matrix.release(layout.diagonals);
  matrix.release(layout.places);
  shared.blocks = blocks;
  shared.diagonals = diagonals;
  shared.places = places;
  shared.diagonal_count = kept.total;
}

}  // namespace bitspmv::detail
