#include "tests/support/steps.hpp"

#include <algorithm>

namespace bitspmv::test {
namespace {

/// An entry and its mirror image get `value_of(lower index, higher index)`.
template <class ValueOf>
Csr<Number> with_symmetric_values(Csr<Number> a, const ValueOf& value_of) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const std::int64_t column = a.columns[k];
      a.values[k] = value_of(std::min(row, column), std::max(row, column));
    }
  }
  return a;
}

/// In order. The last 9 nodes are a component of their own.
Indices neighbours_of(std::int64_t node, std::int64_t nodes) {
  constexpr std::int64_t hub = 4;
  Indices near = node == hub ? run(0, nodes) : Indices{hub,  node - 32, node - 11, node - 1,
                                                       node, node + 1,  node + 11, node + 32};
  std::erase_if(near,
                [&](std::int64_t other) { return (other < nodes - 9) != (node < nodes - 9); });
  std::ranges::sort(near);
  near.erase(std::unique(near.begin(), near.end()), near.end());
  return near;
}

}  // namespace

std::vector<Variant> step_variants() {
  using detail::id_of;
  const std::vector nodes{id_of(detail::Nodes{})};
  const std::vector bands{id_of(detail::Bands{})};
  std::vector<Imposed> steps{
      {.panel_kinds = bands, .mirroring = true},
      {.reordering = true},
      {.panel_kinds = nodes, .node_size = 2, .mirroring = true, .reordering = true},
      {.slabs = 3},
      {.column_cache = CacheRoom{2, 9}, .slabs = 2},
      {.local_tables = true, .slabs = 4}};
  for (int size = detail::min_node_size; size <= detail::max_node_size; ++size) {
    steps.push_back({.panel_kinds = nodes, .node_size = size, .mirroring = true});
  }
  for (detail::KindId id = 0; id < detail::Kinds::size; ++id) {
    steps.push_back({.panel_kinds = {id}, .local_tables = true});
  }

  std::vector<Variant> all;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    all.push_back({.imposed = steps[i]});
    const bool is_complex = i % 3 != 2 && !steps[i].local_tables;
    all.push_back({.precision = is_complex && i % 3 == 1 ? Precision::f64 : Precision::f32,
                   .is_complex = is_complex,
                   .imposed = steps[i]});
  }
  all.push_back({.accumulate = Accumulate::atomic, .imposed = {.local_tables = true, .slabs = 3}});
  return all;
}

Csr<Number> small_mesh(const Variant& variant, std::int64_t rows) {
  const std::int64_t size = variant.imposed.node_size.value_or(3);
  // A reordering keeps nodes together only if they are all whole.
  rows = rows / size * size + (variant.imposed.reordering ? 0 : 1);
  const std::int64_t nodes = rows / size;
  const auto is_held = [](std::int64_t row) { return row % 101 == 50; };
  const auto is_empty = [](std::int64_t row) { return row >= 70 && row < 77; };
  const Csr<double> a = pattern(rows, rows, [&](std::int64_t row) -> Indices {
    if (is_empty(row)) return {};
    if (is_held(row)) return {row};
    Indices columns;
    for (const std::int64_t node : neighbours_of(row / size, nodes)) {
      for (const std::int64_t column : run(node * size, size)) {
        if (!is_held(column) && !is_empty(column)) columns.push_back(column);
      }
    }
    return columns;
  });
  const double too_long = variant.precision == Precision::f64 ? 0x1p25 + 1 : 1;
  return with_symmetric_values(
      with_imaginary_integers(a), [&](std::int64_t low, std::int64_t high) {
        if (low == high) return Number(low == 0 ? too_long : static_cast<double>(low % 400), 1);
        return Number(static_cast<double>((low * 7 + high * 3) % 8 + 1),
                      static_cast<double>(high % 5 - low % 3));
      });
}

Csr<Number> with_symmetric_reals(Csr<Number> a) {
  const Vector numbers = reals(1009, 3);
  return with_symmetric_values(std::move(a), [&](std::int64_t low, std::int64_t high) {
    return Number(numbers[(low * 31 + high) % 1009], numbers[(low + high * 17) % 1009]);
  });
}

Csr<double> real_parts(const Csr<Number>& a) {
  Csr<double> real{a.rows, a.cols, a.offsets, a.columns, {}};
  for (const Number value : a.values) real.values.push_back(value.real());
  return real;
}

testing::AssertionResult has_steps(const Plan& plan, const Variant& variant) {
  const Imposed& imposed = variant.imposed;
  if (imposed.node_size && plan.node_size != *imposed.node_size) {
    return testing::AssertionFailure() << "the nodes have the size " << plan.node_size;
  }
  return testing::AssertionResult((plan.mirrored_entries > 0) == imposed.mirroring.has_value() &&
                                  plan.has_local_tables == imposed.local_tables.has_value() &&
                                  plan.is_reordered == imposed.reordering.has_value() &&
                                  plan.slabs == imposed.slabs.value_or(1));
}

}  // namespace bitspmv::test
