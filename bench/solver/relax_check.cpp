#include "bench/solver/relax_check.hpp"

#include <cmath>
#include <sstream>

#include "bench/validation/error_bound.hpp"

namespace bitspmv::bench {

Fault fault_in_relax(const Csr<double>& a, std::span<const double> x, std::span<const double> old_y,
                     const RelaxParts& parts, std::span<const double> y) {
  using Wide = validation::Wide<double>;
  // Beyond a product's: subtracting from b, scaling by d, and adding γ·x.
  constexpr int more_roundings = 3;
  const auto mismatch_in = [&](std::int64_t row) -> std::optional<validation::Mismatch> {
    Wide residual = parts.b[row];
    Wide magnitude = std::abs(residual);
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const Wide product = Wide{a.values[k]} * x[a.columns[k]];
      residual -= product;
      magnitude += std::abs(product);
    }
    const Wide factor = Wide{parts.alpha} * parts.scale[row];
    const Wide scaled_y = Wide{parts.beta} * old_y[row];
    const Wide scaled_x = Wide{parts.gamma} * x[row];
    const Wide expected = factor * residual + scaled_y + scaled_x;
    const double allowed = validation::row_bound(
        a.offsets[row + 1] - a.offsets[row] + more_roundings, static_cast<double>(factor),
        std::abs(factor) * magnitude + std::abs(scaled_y) + std::abs(scaled_x));
    if (std::abs(y[row] - expected) <= allowed) return std::nullopt;
    return validation::Mismatch{row, y[row], static_cast<double>(expected), allowed};
  };
  const std::int64_t row =
      validation::first_where(a.rows, [&](std::int64_t i) { return mismatch_in(i).has_value(); });
  if (row == a.rows) return std::nullopt;
  return (std::ostringstream() << *mismatch_in(row)).str();
}

}  // namespace bitspmv::bench
