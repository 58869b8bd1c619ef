#include "tests/conformance/properties/random_case.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "tests/support/geometry.hpp"

namespace bitspmv::test {
namespace {

/// Fills one stretch of rows after another, each with a structure of its own.
class Painter {
 public:
  Painter(Dice& dice, Entries& a, std::int64_t budget) : dice_(dice), a_(a), budget_(budget) {}

  void paint(std::int64_t first, std::int64_t last) {
    switch (dice_.below(8)) {
      case 0:
        return;
      case 1:
        return diagonals(first, last);
      case 2:
        return clusters(first, last);
      case 3:
        return giant_rows(first, last);
      case 4:
        return gaps(first, last);
      case 5:
        return hypersparse(first, last);
      default:
        return scattered(first, last);
    }
  }

 private:
  void add(std::int64_t row, std::int64_t column) {
    if (column < 0 || column >= a_.cols || budget_-- <= 0) return;
    a_.list.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), 0});
  }

  void diagonals(std::int64_t first, std::int64_t last) {
    std::vector<std::int64_t> offsets(1 + dice_.size(70));
    const std::int64_t reach = 1 + dice_.size(a_.cols);
    for (std::int64_t& offset : offsets) offset = dice_.below(2 * reach) - reach;
    const bool has_holes = dice_.one_in(2);
    for (std::int64_t row = first; row < last && budget_ > 0; ++row) {
      for (const std::int64_t offset : offsets) {
        if (!has_holes || !dice_.one_in(9)) add(row, row + offset);
      }
    }
  }

  void clusters(std::int64_t first, std::int64_t last) {
    const std::int64_t side = 1 + dice_.size(12);
    for (std::int64_t top = first; top < last && budget_ > 0; top += side) {
      for (std::int64_t count = dice_.size(6); count > 0; --count) {
        const std::int64_t left = dice_.one_in(4) ? a_.cols - side : dice_.below(a_.cols);
        for (std::int64_t cell = 0; cell < side * std::min(side, last - top); ++cell) {
          add(top + cell / side, left + cell % side);
        }
      }
    }
  }

  void giant_rows(std::int64_t first, std::int64_t last) {
    const std::int64_t top = first + dice_.below(last - first);
    for (std::int64_t row = top; row < last && (row == top || dice_.one_in(2)); ++row) {
      const std::int64_t step = 1 + dice_.size(20);
      const std::int64_t length = dice_.one_in(2) ? a_.cols / step : dice_.size(a_.cols / step);
      const std::int64_t left = dice_.below(a_.cols - length * step + 1);
      for (std::int64_t k = 0; k < length; ++k) add(row, left + k * step);
    }
  }

  /// Around the span that 16-bit columns cover.
  void gaps(std::int64_t first, std::int64_t last) {
    const std::int64_t left = dice_.below(a_.cols - detail::narrow_column_span);
    const std::int64_t gap = detail::narrow_column_span - 2 + dice_.below(4);
    for (std::int64_t row = first; row < last && budget_ > 0; row += 1 + dice_.size(40)) {
      add(row, left);
      add(row, left + gap);
    }
  }

  void hypersparse(std::int64_t first, std::int64_t last) {
    for (std::int64_t count = dice_.size(8); count > 0; --count) {
      const std::int64_t row = first + dice_.below(last - first);
      add(row, dice_.among<std::int64_t>({0, a_.cols - 1, dice_.below(a_.cols)}));
    }
  }

  void scattered(std::int64_t first, std::int64_t last) {
    const std::int64_t longest = 1 + dice_.size(300);
    for (std::int64_t row = first; row < last && budget_ > 0; ++row) {
      for (std::int64_t count = dice_.size(longest); count > 0; --count)
        add(row, dice_.below(a_.cols));
    }
  }

  Dice& dice_;
  Entries& a_;
  std::int64_t budget_;
};

Entries draw_pattern(Dice& dice) {
  Entries a;
  a.rows = dice.one_in(4) ? dice.below(scaled(4, 1) * panel_rows + 99) : dice.size(scaled(600, 80));
  a.cols = dice.one_in(3) ? a.rows : dice.size(scaled(9000, 700));
  if (dice.one_in(scaled(8, 16))) a.cols = detail::narrow_column_span + dice.below(3000);
  const std::int64_t stretches = 1 + dice.below(5);
  const std::int64_t budget = dice.one_in(20) ? scaled(20'000, 600) : scaled(1500, 150);
  for (std::int64_t i = 0, first = 0; i < stretches; ++i) {
    const std::int64_t last = i + 1 == stretches ? a.rows : first + dice.below(a.rows - first + 1);
    if (first < last) Painter(dice, a, budget).paint(first, last);
    first = last;
  }
  return a;
}

void tidy(Entries& a) {
  const auto place = [](const Entry& entry) { return std::pair(entry.row, entry.column); };
  std::ranges::sort(a.list, {}, place);
  const auto is_same = [&](const Entry& left, const Entry& right) {
    return place(left) == place(right);
  };
  a.list.erase(std::unique(a.list.begin(), a.list.end(), is_same), a.list.end());
}

double draw_part(Dice& dice, Numbers numbers) {
  if (numbers == Numbers::ones) return 1;
  if (numbers == Numbers::small_integers) return static_cast<double>(dice.below(9) - 4);
  const int bits = numbers == Numbers::floats ? 20 : 53;
  const std::int64_t whole = dice.below(std::int64_t{1} << bits) - (std::int64_t{1} << (bits - 1));
  return std::ldexp(static_cast<double>(whole), static_cast<int>(dice.below(9)) - 4 - bits);
}

}  // namespace

std::int64_t Dice::size(std::int64_t most) {
  const std::int64_t power = std::int64_t{1}
                             << below(std::bit_width(static_cast<std::uint64_t>(most)) + 1);
  return std::min(most, one_in(3) ? power - 1 + below(3) : below(power + 1));
}

Complex draw_number(Dice& dice, Numbers numbers) {
  using Limits = std::numeric_limits<double>;
  Complex number{draw_part(dice, numbers), draw_part(dice, numbers)};
  if (numbers == Numbers::odd && dice.one_in(25)) {
    number.real(
        dice.among<double>({Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 0.0, -0.0,
                            Limits::denorm_min(), -0x1p-1030, 0x1p-140, -0x1p-149}));
  }
  return number;
}

RandomCase draw_case(Dice& dice) {
  using enum Blocks;
  RandomCase drawn{.entries = draw_pattern(dice)};
  Entries& a = drawn.entries;
  if (dice.one_in(2)) {
    tidy(a);
  } else {
    for (std::int64_t k = std::ssize(a.list); k > 1; --k)
      std::swap(a.list[k - 1], a.list[dice.below(k)]);
  }
  if (a.rows == a.cols && dice.one_in(3)) {
    const Symmetry symmetry = dice.among({Symmetry::symmetric, Symmetry::hermitian});
    a = triangle_of(std::move(a), symmetry, dice.one_in(2));
  }
  drawn.numbers = dice.among({Numbers::ones, Numbers::small_integers, Numbers::small_integers,
                              Numbers::floats, Numbers::reals, Numbers::odd, Numbers::odd});
  for (Entry& entry : a.list) entry.value = draw_number(dice, drawn.numbers);
  drawn.manner = {dice.among({Form::csr, Form::csr, Form::csc, Form::coo}),
                  dice.among({places().front(), places().back()}), dice.among({0, 1})};
  a = ordered_for(std::move(a), drawn.manner.form);
  drawn.options = {.blocks = dice.among({automatic, automatic, tile, band, segment}),
                   .accumulate = dice.one_in(3) ? Accumulate::atomic : Accumulate::segmented,
                   .transpose = dice.one_in(4),
                   .updatable = dice.one_in(4),
                   .compress = !dice.one_in(4),
                   .threads = dice.among({1, 1, 2, 3})};
  for (std::int64_t count = dice.among({0, 4}); count > 0; --count) {
    const auto kind = static_cast<detail::KindId>(dice.below(detail::Kinds::size));
    if (drawn.options.blocks == automatic) drawn.imposed.panel_kinds.push_back(kind);
  }
  if (dice.one_in(scaled(5, 20))) {
    drawn.imposed.column_cache = {static_cast<int>(1 + dice.below(scaled(5, 2))),
                                  static_cast<int>(1 + dice.size(200))};
  }
  drawn.imposed.node_size = detail::min_node_size + static_cast<int>(dice.below(5));
  if (dice.one_in(2)) drawn.imposed.windows = true;
  if (!dice.one_in(4)) drawn.imposed.mirroring = true;
  if (dice.one_in(4)) drawn.imposed.local_tables = true;
  if (dice.one_in(3)) drawn.imposed.reordering = true;
  if (dice.one_in(6)) drawn.imposed.slabs = 2 + static_cast<int>(dice.below(4));
  if (!dice.one_in(3)) drawn.imposed.vectors.by_rows = !dice.one_in(4);
  drawn.imposed.vectors.shared_blocks = dice.one_in(3);
  return drawn;
}

}  // namespace bitspmv::test
