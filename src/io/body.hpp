// What a file lists after its header, in the file's order.
#pragma once

#include <cstdint>
#include <vector>

#include "io/header.hpp"
#include "io/text_reader.hpp"

namespace bitspmv::io {

/// Which line each entry of a chunk was on, in no memory for the usual chunk without gaps.
class LineMap {
 public:
  /// Entries are noted in order, with lines counted from the chunk's start.
  void note(std::size_t entry, std::int64_t line) {
    const auto skipped = static_cast<std::uint32_t>(line) - static_cast<std::uint32_t>(entry);
    if (skipped != (gaps_.empty() ? 0 : gaps_.back().lines_skipped)) {
      gaps_.push_back({static_cast<std::uint32_t>(entry), skipped});
    }
  }

  void set_first_line(std::int64_t line) { first_line_ = line; }

  [[nodiscard]] std::int64_t line_of(std::size_t entry) const {
    std::int64_t skipped = 0;
    for (const Gap& gap : gaps_) {
      if (gap.entry <= entry) skipped = gap.lines_skipped;
    }
    return first_line_ + static_cast<std::int64_t>(entry) + skipped;
  }

 private:
  struct Gap {
    std::uint32_t entry;
    std::uint32_t lines_skipped;  // in the whole chunk, before that entry
  };

  std::int64_t first_line_ = 0;
  std::vector<Gap> gaps_;
};

/// The entries of one chunk of text, 0-based. An array has no indices, and a pattern no values.
template <class T>
struct Batch {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> columns;
  std::vector<T> values;
  LineMap lines;

  [[nodiscard]] std::size_t size() const { return rows.empty() ? values.size() : rows.size(); }
  [[nodiscard]] T value(std::size_t entry) const { return values.empty() ? T{1} : values[entry]; }
};

/// It stays in batches: joining them would hold every entry twice.
template <class T>
using Body = std::vector<Batch<T>>;

/// Parses the rest of `text` on all threads, and checks it against the header. Of several faults
/// it reports the first in the file.
template <class T>
[[nodiscard]] Body<T> parse_body(TextReader& text, const Header& header);

}  // namespace bitspmv::io
