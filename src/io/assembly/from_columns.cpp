// Sent straight to its row, each entry of a scattered matrix would miss the cache. So the entries
// are moved twice, each time within the cache:
//
//   1. Each chunk of consecutive entries is sorted in place by bucket, a range of rows.
//   2. Each bucket collects its piece of every chunk, and puts the entries in their rows.
#include "io/assembly/from_columns.hpp"

#include <algorithm>
#include <bit>
#include <complex>
#include <numeric>
#include <span>
#include <utility>

#include "io/assembly/from_arrays.hpp"
#include "io/assembly/scattering.hpp"
#include "io/assembly/sort_rows.hpp"
#include "io/messages.hpp"
#include "io/value_types.hpp"

namespace bitspmv::io {
namespace {

// After step 1 an entry's index has two halves: its column in the chunk, and its row in the bucket.
constexpr int half_bits = 16;
constexpr std::uint32_t half_mask = (1U << half_bits) - 1;

constexpr std::int64_t chunk_entries = 1 << 16;
constexpr int usual_bucket_bits = 9;

struct Chunk {
  std::int64_t first_entry;
  std::int64_t first_column;
  std::vector<std::int32_t> starts{};  ///< of each bucket's piece, and then the chunk's length
};

/// Ends with an empty chunk.
std::vector<Chunk> cut_into_chunks(std::span<const std::int64_t> offsets) {
  const std::int64_t cols = std::ssize(offsets) - 1;
  std::vector<Chunk> chunks;
  for (std::int64_t entry = 0; entry < offsets.back();) {
    const std::int64_t column = std::ranges::upper_bound(offsets, entry) - offsets.begin() - 1;
    chunks.push_back({entry, column});
    entry = std::min(entry + chunk_entries, offsets[std::min(column + half_mask + 1, cols)]);
  }
  chunks.push_back({offsets.back(), cols});
  return chunks;
}

template <class T>
class Transposition {
 public:
  explicit Transposition(CompressedColumns<T> given)
      : given_(std::move(given)),
        chunks_(cut_into_chunks(given_.offsets)),
        shift_(std::clamp<int>(std::bit_width<std::uint64_t>(given_.rows) - usual_bucket_bits, 0,
                               half_bits)),
        buckets_((given_.rows >> shift_) + 1),
        threads_(assembly_threads(given_.offsets.back())) {}

  Csr<T> run() {
    constexpr std::int64_t chunks_at_once = 8;
    detail::for_each_range(
        std::ssize(chunks_) - 1, chunks_at_once, threads_,
        [&](std::int64_t first, std::int64_t last) { sort_chunks(first, last); });
    chunks_.pop_back();
    given_.offsets = std::vector<std::int64_t>();

    std::vector<std::int64_t> bucket_starts(buckets_);
    for (const Chunk& chunk : chunks_) {
      for (std::int64_t b = 0; b < buckets_; ++b) bucket_starts[b] += chunk.starts[b];
    }
    Csr<T> csr = allocate_csr<T>(given_.rows, given_.cols, std::ssize(given_.values));
    detail::for_each_index(buckets_, 1, threads_, [&](std::int64_t bucket) {
      collect_bucket(bucket, bucket_starts[bucket], csr);
    });
    return csr;
  }

 private:
  void sort_chunks(std::int64_t first, std::int64_t last) {
    std::vector<std::int32_t> rows;
    std::vector<T> values;
    for (std::int64_t i = first; i < last; ++i) {
      Chunk& chunk = chunks_[i];
      const std::int64_t size = chunks_[i + 1].first_entry - chunk.first_entry;
      std::int32_t* const own_indices = given_.row_indices.data() + chunk.first_entry;
      T* const own_values = given_.values.data() + chunk.first_entry;
      rows.assign(own_indices, own_indices + size);
      values.assign(own_values, own_values + size);

      const int shift = shift_;
      chunk.starts.resize(buckets_ + 1);
      for (const std::int32_t row : rows) ++chunk.starts[(row >> shift) + 1];
      std::partial_sum(chunk.starts.begin(), chunk.starts.end(), chunk.starts.begin());
      std::vector<std::int32_t> next = chunk.starts;
      const std::int64_t* const ends = given_.offsets.data() + chunk.first_column + 1;
      for (std::int64_t k = 0, column = 0; k < size; ++column) {
        for (const auto end = std::min(ends[column] - chunk.first_entry, size); k < end; ++k) {
          const std::int32_t place = next[rows[k] >> shift]++;
          own_indices[place] =
              static_cast<std::int32_t>(column << half_bits | (rows[k] & ((1 << shift) - 1)));
          own_values[place] = values[k];
        }
      }
    }
  }

  /// Calls `visit(row in the bucket, column, value)` for the bucket's entries, in column order.
  template <bool reads_values, class Visit>
  void for_each_entry(std::int64_t bucket, const Visit& visit) const {
    const auto piece = [&](const Chunk& chunk, const auto& array) {
      return std::span(array).subspan(chunk.first_entry + chunk.starts[bucket],
                                      chunk.starts[bucket + 1] - chunk.starts[bucket]);
    };
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      const Chunk& next = chunks_[std::min(i + 1, chunks_.size() - 1)];
      if (reads_values) {
        prefetch(std::as_bytes(piece(next, given_.values)));
      } else {
        prefetch(std::as_bytes(piece(next, given_.row_indices)));
      }
      const T* value = piece(chunks_[i], given_.values).data();
      const std::int64_t first_column = chunks_[i].first_column;
      for (const std::uint32_t index : piece(chunks_[i], given_.row_indices)) {
        visit(index & half_mask, first_column + (index >> half_bits), *value++);
      }
    }
  }

  /// Most pieces end before the processor's own prefetcher has started.
  static void prefetch(std::span<const std::byte> bytes) {
    constexpr std::size_t line_bytes = 64;
    constexpr std::size_t most = 32 * line_bytes;
    for (std::size_t at = 0; at < std::min(bytes.size(), most); at += line_bytes) {
      __builtin_prefetch(&bytes[at]);
    }
  }

  void collect_bucket(std::int64_t bucket, std::int64_t start, Csr<T>& csr) const {
    const std::int64_t first_row = bucket << shift_;
    // next[r] is first row r's length, then the place of its next entry, and so at last its end.
    const std::span next(csr.offsets.data() + first_row + 1,
                         std::min(csr.rows - first_row, std::int64_t{1} << shift_));
    for_each_entry<false>(bucket, [=](std::uint32_t row, std::int64_t, const T&) { ++next[row]; });
    for (std::int64_t& length : next) start += std::exchange(length, start);
    for_each_entry<true>(bucket, [next, columns = csr.columns.data(), values = csr.values.data()](
                                     std::uint32_t row, std::int64_t column, const T& value) {
      const std::int64_t place = next[row]++;
      columns[place] = static_cast<std::int32_t>(column);
      values[place] = value;
    });
  }

  CompressedColumns<T> given_;
  std::vector<Chunk> chunks_;
  int shift_;  ///< row >> shift_ is its bucket
  std::int64_t buckets_;
  int threads_;
};

}  // namespace

template <class T>
Csr<T> assemble_columns(CompressedColumns<T> given) {
  check_indices(given.row_indices, given.rows, "row");
  Csr<T> csr = Transposition<T>(std::move(given)).run();
  sort_rows(csr, assembly_threads(csr.entries()));
  return csr;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T) template Csr<T> assemble_columns(CompressedColumns<T>);
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::io
