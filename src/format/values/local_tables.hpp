// Turns a matrix's real values into one-byte codes into local tables. It works on the array of
// codes, whatever kinds of block they belong to.
#pragma once

#include <cstdint>
#include <limits>

#include "format/blocked_matrix.hpp"
#include "format/values/value_set.hpp"

namespace bitspmv::detail {

/// The groups that one task goes through, and so the most that share a table.
inline constexpr int stretch_groups = 16;
inline constexpr int stretch_codes = stretch_groups * group_codes;

struct GroupTable {
  std::int16_t inherited;  ///< values that earlier groups put in its table
  std::int16_t added;      ///< `unfit` if it has a value that no table may hold

  static constexpr std::int16_t unfit = -1;
};

/// Numbers the distinct values of one stretch, in the order in which they come.
class StretchCoder {
 public:
  static constexpr int bucket_bits = 9;
  static constexpr int buckets = 1 << bucket_bits;

  /// `firsts` is room for the hash set, which holds where each value first came.
  BITSPMV_TASK StretchCoder(Indices words, std::int64_t first_word, std::int16_t* firsts,
                            std::uint8_t* codes)
      : words_(words), first_word_(first_word), firsts_(firsts), codes_(codes) {
    start_table();
  }

  /// Codes the values from `begin` up to `end`, with a new table if the present one gets too full.
  BITSPMV_TASK GroupTable code_group(int begin, int end) {
    int inherited = size_;
    for (int i = begin; i < end; ++i) {
      const std::int64_t bits = words_[first_word_ + i];
      auto bucket = static_cast<int>(hash_of(bits) >> (64 - bucket_bits));
      while (firsts_[bucket] != vacant && words_[first_word_ + firsts_[bucket]] != bits) {
        bucket = (bucket + 1) % buckets;
      }
      if (firsts_[bucket] != vacant) {
        codes_[i] = codes_[firsts_[bucket]];
      } else if (!suits_a_table(bits, words_.is_wide ? 8 : 4)) {
        return {0, GroupTable::unfit};
      } else if (size_ < max_table_values) {
        firsts_[bucket] = static_cast<std::int16_t>(i);
        codes_[i] = static_cast<std::uint8_t>(size_++);
      } else {
        start_table();
        inherited = 0;
        i = begin - 1;
      }
    }
    return {static_cast<std::int16_t>(inherited), static_cast<std::int16_t>(size_ - inherited)};
  }

 private:
  static constexpr std::int16_t vacant = -1;

  BITSPMV_TASK void start_table() {
    for (int bucket = 0; bucket < buckets; ++bucket) firsts_[bucket] = vacant;
    size_ = 0;
  }

  Indices words_;
  std::int64_t first_word_;
  std::int16_t* firsts_;
  std::uint8_t* codes_;
  int size_ = 0;
};

/// Fills `bytes` with the codes of `count` values.
template <class Executor>
Array<GroupTable> code_stretches(Executor& executor, const Codes& full, std::int64_t count,
                                 std::uint8_t* bytes) {
  const auto stretches = divide_up<std::int64_t>(count, stretch_codes);
  auto tables = allocate<GroupTable>(executor, divide_up<std::int64_t>(count, group_codes));
  const auto sets = allocate<std::int16_t>(executor, stretches * StretchCoder::buckets);
  GroupTable* const of_groups = tables.data();
  std::int16_t* const firsts = sets.data();
  const Indices words{full.data, full.form.code_bytes == 8};
  executor.for_each_long(stretches, [=] BITSPMV_TASK(std::int64_t i) {
    const std::int64_t first = i * stretch_codes;
    const auto size =
        static_cast<int>(count - first < stretch_codes ? count - first : stretch_codes);
    StretchCoder coder(words, first, firsts + i * StretchCoder::buckets, bytes + first);
    for (int begin = 0; begin < size; begin += group_codes) {
      of_groups[(first + begin) / group_codes] =
          coder.code_group(begin, begin + group_codes < size ? begin + group_codes : size);
    }
  });
  return tables;
}

/// Changes nothing if a value suits no table, or if the tables would hold over `most_share` of
/// them.
template <class Executor>
void make_local_tables(Executor& executor, BlockedMatrix& matrix, double most_share) {
  const Codes full = matrix.codes;
  const std::int64_t count = full.count + matrix.spare_codes;
  auto bytes = allocate<std::uint8_t>(executor, count);
  const std::uint8_t* const codes = bytes.data();
  const Array<GroupTable> tables = code_stretches(executor, full, count, bytes.data());
  const GroupTable* const of_groups = tables.data();
  const std::int64_t groups = tables.size();
  const auto is_unfit = [=] BITSPMV_TASK(std::int64_t i) {
    return of_groups[i].added == GroupTable::unfit;
  };
  if (executor.sum(groups, is_unfit) > 0) return;
  const PrefixSums added = prefix_sums(
      executor, groups, [=] BITSPMV_TASK(std::int64_t i) { return of_groups[i].added; });
  if (static_cast<double>(added.total) > most_share * static_cast<double>(count) ||
      added.total > std::numeric_limits<std::uint32_t>::max())
    return;

  Memory table = executor.allocate(added.total, value_bytes(full.type));
  void* const values = table.get();
  const std::int64_t* const added_before = added.before.data();
  // Kernels may look one group past the last.
  auto starts = allocate_zeros<std::uint32_t>(executor, groups + 1);
  std::uint32_t* const group_starts = starts.data();
  executor.for_each_long(groups, [=] BITSPMV_TASK(std::int64_t i) {
    const GroupTable own = of_groups[i];
    const std::int64_t start = added_before[i] - own.inherited;
    group_starts[i] = static_cast<std::uint32_t>(start);
    std::int64_t position = i * group_codes;
    for (int code = own.inherited; code < own.inherited + own.added; ++position) {
      if (codes[position] == code) full.decode(position, values, start + code++);
    }
  });
  matrix.codes.form = local_table_form;
  matrix.codes.table = matrix.keep(std::move(table));
  matrix.codes.group_starts = matrix.keep(std::move(starts));
  matrix.replace_codes(std::move(bytes.memory));
  matrix.plan.has_local_tables = true;
}

}  // namespace bitspmv::detail
