#include "tests/support/patterns.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace bitspmv::test {
namespace {

// The standard fixes this engine's numbers, unlike those of its distributions.
using Random = std::mt19937_64;

Vector random_vector(std::int64_t count, unsigned seed, double (*magnitude)(std::uint64_t)) {
  Random random(seed);
  Vector values(count);
  for (double& value : values) {
    const std::uint64_t bits = random();
    value = bits % 2 == 0 ? magnitude(bits / 2) : -magnitude(bits / 2);
  }
  return values;
}

}  // namespace

Vector small_integers(std::int64_t count, unsigned seed) {
  return random_vector(count, seed,
                       [](std::uint64_t bits) { return static_cast<double>(bits % 8 + 1); });
}

Vector reals(std::int64_t count, unsigned seed) {
  return random_vector(count, seed,
                       [](std::uint64_t bits) { return static_cast<double>(bits) * 0x1p-63; });
}

Indices run(std::int64_t first, std::int64_t count, std::int64_t step) {
  Indices indices(count);
  for (std::int64_t i = 0; i < count; ++i) indices[i] = first + i * step;
  return indices;
}

Indices around(const Indices& boundaries) {
  Indices sizes;
  for (const std::int64_t size : boundaries) sizes.insert(sizes.end(), {size - 1, size, size + 1});
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

Csr<double> pattern(std::int64_t rows, std::int64_t cols,
                    const std::function<Indices(std::int64_t)>& columns_of) {
  Csr<double> a{.rows = rows, .cols = cols};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const std::int64_t column : columns_of(row)) {
      if (column >= 0 && column < cols) a.columns.push_back(static_cast<std::int32_t>(column));
    }
    a.offsets.push_back(std::ssize(a.columns));
  }
  a.values = small_integers(std::ssize(a.columns), 1);
  return a;
}

Csr<double> dense(std::int64_t rows, std::int64_t cols) {
  return pattern(rows, cols, [&](std::int64_t) { return run(0, cols); });
}

Csr<double> banded(std::int64_t rows, std::int64_t cols, const Indices& diagonals) {
  return pattern(rows, cols, [&](std::int64_t row) {
    Indices columns = diagonals;
    for (std::int64_t& column : columns) column += row;
    return columns;
  });
}

Csr<double> rows_of_lengths(const Indices& lengths) {
  constexpr std::int64_t stagger = 5;
  return pattern(std::ssize(lengths), std::ranges::max(lengths) + stagger,
                 [&](std::int64_t row) { return run(row % stagger, lengths[row]); });
}

Csr<double> scattered(std::int64_t rows, std::int64_t cols, std::int64_t longest_row,
                      unsigned seed) {
  Random random(seed);
  return pattern(rows, cols, [&](std::int64_t) {
    Indices columns(random() % (longest_row + 1));
    for (std::int64_t& column : columns) column = static_cast<std::int64_t>(random() % cols);
    std::ranges::sort(columns);
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
  });
}

Csr<double> assorted() {
  constexpr std::int64_t cols = 70'001;
  return pattern(75, cols, [](std::int64_t row) -> Indices {
    if (row < 16) return run(0, 24);
    if (row == 20) return run(3, 290);
    if (row == 21) return run(1, 270);
    if (row < 40) return run(row - 2, row % 6);
    if (row < 65) return {};
    return {row, 1000 + 9 * row, cols - 75 + row};
  });
}

Csr<double> with_values(Csr<double> a, Vector values) {
  a.values = std::move(values);
  return a;
}

Csr<double> with_real_values(Csr<double> a) {
  a.values = reals(a.entries(), 2);
  return a;
}

}  // namespace bitspmv::test
