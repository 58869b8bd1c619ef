#include "io/text/plain_numbers.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/numbers.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::io {
namespace {

// A shorter vector is read to its end, so that a message can give its length.
constexpr std::size_t numbers_before_checks = std::size_t{1} << 20;

/// Calls `visit` on the parts of `text` between separators. A separator may end the text, but an
/// empty part before one is a gap in a spreadsheet, and skipping it would shift every later number.
template <class Visit>
void for_each_part(std::string_view text, char separator, const Scanner& scanner,
                   const Visit& visit) {
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(separator), text.size());
    if (length == 0)
      scanner.fail(std::string("no number stands right before a '") + separator + "'");
    visit(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

/// Refuses the empty cells of a table with tabs. A tab at a line's end or start may also be mere
/// layout, so there it counts only beside lines that have tabs between their numbers.
class TabCheck {
 public:
  /// A line's words, without its comment, and the blanks before and after them.
  void see(std::string_view before, std::string_view words, std::string_view after,
           std::int64_t line) {
    if (open_end_ != 0 && first_open_end_ == 0) first_open_end_ = open_end_;
    const auto tabs_after = std::ranges::count(after, '\t');
    if (tabs_after > 0) open_end_ = line;
    if (first_indented_ == 0 && has_tab(before)) first_indented_ = line;
    if (first_gap_ == 0) first_gap_ = tabs_after > 1 ? line : row_of_tabs_;
    has_row_ |= tabs_after > 0 && !has_tab(before) && first_indented_ != 0;
    has_row_ |= has_flush_open_end_ && has_tab(before);
    has_flush_open_end_ |= tabs_after > 0 && !has_tab(before);
    if (has_tab(words)) {
      if (has_two_tabs_in_a_gap(words)) refuse(line, "between two tabs");
      has_row_ = true;
      has_closed_row_ |= tabs_after == 0;
    }
    if (has_row_ && first_gap_ != 0) refuse(first_gap_, "between two tabs");
    if (has_row_ && first_indented_ != 0) refuse(first_indented_, "before the first tab");
    if (has_closed_row_ && first_open_end_ != 0) refuse(first_open_end_, "after the last tab");
  }

  /// A line with no word and no comment.
  void see_blanks(std::string_view blanks, std::int64_t line) {
    if (row_of_tabs_ == 0 && has_tab(blanks)) row_of_tabs_ = line;
  }

 private:
  static bool has_tab(std::string_view text) { return text.find('\t') != std::string_view::npos; }

  static bool has_two_tabs_in_a_gap(std::string_view words) {
    bool is_after_tab = false;
    for (const char c : words) {
      if (c == '\t' && is_after_tab) return true;
      is_after_tab = c == '\t' || (is_after_tab && is_blank(c));
    }
    return false;
  }

  [[noreturn]] static void refuse(std::int64_t line, const std::string& where) {
    throw LineError(line, "there is an empty cell " + where + ": fill it, or remove the tab");
  }

  bool has_row_ = false;
  bool has_closed_row_ = false;      ///< one that ends with a number
  bool has_flush_open_end_ = false;  ///< a line that ends with a tab, but starts with none
  // Lines, or 0. An open end or a row of tabs counts once more numbers follow it.
  std::int64_t row_of_tabs_ = 0;
  std::int64_t first_gap_ = 0;
  std::int64_t first_indented_ = 0;
  std::int64_t open_end_ = 0;
  std::int64_t first_open_end_ = 0;
};

/// A comma or a semicolon may end a line of a list that goes on. But where every line has as many
/// of them, and only some end with one, those are rows whose last cell is empty.
class LastCellCheck {
 public:
  void see(std::string_view words, std::int64_t line) {
    const auto separators = std::ranges::count(words, ',') + std::ranges::count(words, ';');
    is_table_ &= separators_ < 0 || separators == separators_;
    separators_ = separators;
    if (first_open_end_ == 0) first_open_end_ = open_end_;
    const bool is_open = words.ends_with(',') || words.ends_with(';');
    if (is_open) open_end_ = line;
    has_closed_row_ |= !is_open;
  }

  void finish() const {
    if (!is_table_ || !has_closed_row_ || first_open_end_ == 0) return;
    throw LineError(first_open_end_, "the last cell is empty: fill it, or remove its separator");
  }

 private:
  bool is_table_ = true;
  bool has_closed_row_ = false;
  std::int64_t separators_ = -1;
  std::int64_t open_end_ = 0;
  std::int64_t first_open_end_ = 0;  ///< that more numbers follow
};

/// Finds whether the lines are the rows of a table of that length.
class TableShape {
 public:
  explicit TableShape(ColumnLength length) : length_(length.value_or(0)) {}

  void end_line(std::int64_t numbers_so_far) {
    if (++lines_ == 1) cols_ = numbers_so_far;
    is_even_ &= numbers_so_far == lines_ * cols_;
  }

  [[nodiscard]] bool lacks_rows() const { return is_even_ && lines_ < length_; }
  [[nodiscard]] std::int64_t cols() const { return is_even_ && lines_ == length_ ? cols_ : 1; }

 private:
  std::int64_t length_;
  std::int64_t lines_ = 0;
  std::int64_t cols_ = 1;
  bool is_even_ = true;
};

}  // namespace

template <class Real>
Columns<Real> read_plain_numbers(TextReader& text, CommentCheck& comments, const LengthCheck& check,
                                 ColumnLength length) {
  Scanner& scanner = text.scanner();
  std::vector<Real> numbers;
  TableShape table(length);
  const auto append = [&](std::string_view number) {
    if (numbers.size() == numbers.capacity() && numbers.size() >= numbers_before_checks) {
      if (check && !table.lacks_rows()) check(std::ssize(numbers), Extent::so_far);
      detail::require_memory(2.0 * sizeof(Real) * static_cast<double>(numbers.size()),
                             "the vector");
    }
    numbers.push_back(parse_real<Real>(unquoted(number), scanner.line()));
    text.count_entry();
  };
  const auto append_list = [&](std::string_view list) {
    // 2,5 may be one number or two, so it goes on whole, and is refused.
    const std::string_view whole = list.substr(0, list.find_last_not_of(',') + 1);
    if (has_comma_in_number(whole)) {
      append(whole);
    } else {
      for_each_part(list, ',', scanner, append);
    }
  };
  TabCheck tabs;
  LastCellCheck last_cells;
  for (; text.has_line(); scanner.next_line()) {
    const char* const start = scanner.rest().data();
    if (scanner.has_word()) {
      comments.end_comments();
      const char* const first = scanner.rest().data();
      while (scanner.has_word()) for_each_part(scanner.word(), ';', scanner, append_list);
      const std::string_view line(first, scanner.rest().data());
      const std::string_view words = trimmed(line);
      // Tabs before a comment only line it up.
      const bool has_comment = starts_comment(scanner.rest().front());
      tabs.see({start, first}, words, has_comment ? "" : line.substr(words.size()), scanner.line());
      last_cells.see(words, scanner.line());
      table.end_line(std::ssize(numbers));
    } else if (scanner.rest_of_line().empty()) {
      tabs.see_blanks({start, scanner.rest().data()}, scanner.line());
    }
    comments.see_comment(scanner);
  }
  comments.end_comments();
  last_cells.finish();
  if (numbers.empty()) throw Error("the file holds no numbers");
  return {std::move(numbers), table.cols()};
}

template Columns<float> read_plain_numbers(TextReader&, CommentCheck&, const LengthCheck&,
                                           ColumnLength);
template Columns<double> read_plain_numbers(TextReader&, CommentCheck&, const LengthCheck&,
                                            ColumnLength);

}  // namespace bitspmv::io
