// Checks the caller's matrix, and brings it into sorted CSR.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "bitspmv/detail/any_view.hpp"
#include "format/input/index_checks.hpp"
#include "format/input/sorted_csr.hpp"
#include "format/input/sources.hpp"
#include "format/recipe.hpp"

namespace bitspmv::detail {

inline SourceRule source_rule(const AnyView& view) {
  return {.is_mirrored = view.symmetry != Symmetry::general,
          .conjugates = view.symmetry == Symmetry::hermitian && parts_of(view.values.type) == 2};
}

/// Calls the task `visit(index, row, column)` for each given entry.
template <class Executor, class Visitor>
void for_each_given(Executor& executor, const AnyView& view, Visitor visit) {
  const Indices rows = indices_of(view.row_indices, view.base);
  const Indices columns = indices_of(view.columns, view.base);
  const auto count = static_cast<std::int64_t>(view.values.size);
  if (view.form == Form::coo) {
    executor.for_each(count, [=] BITSPMV_TASK(std::int64_t i) { visit(i, rows[i], columns[i]); });
    return;
  }
  const bool is_csr = view.form == Form::csr;
  for_each_in_lines(executor, indices_of(view.offsets, view.base), is_csr ? view.rows : view.cols,
                    count, [=] BITSPMV_TASK(std::int64_t i, std::int64_t line) {
                      visit(i, is_csr ? line : rows[i], is_csr ? columns[i] : line);
                    });
}

/// Throws if entries are given on both sides of the diagonal, since mirroring would count them
/// twice. keys[2i] is given entry i, and keys[2i + 1] its mirror image.
template <class Executor>
void check_one_triangle(Executor& executor, const LooseEntries& entries) {
  const std::uint64_t* const keys = entries.keys.data();
  const EntryKeys shape = entries.shape;
  const std::int64_t given = entries.keys.size() / 2;
  std::int64_t first[2] = {};
  for (const int side : {0, 1}) {
    first[side] = first_where(executor, given, [=] BITSPMV_TASK(std::int64_t i) {
      const std::int64_t diagonal = shape.column(keys[2 * i]) - shape.row(keys[2 * i]);
      return side == 0 ? diagonal < 0 : diagonal > 0;
    });
    if (first[side] == given) return;
  }
  throw Error("symmetry says that one triangle is given, but values[" + std::to_string(first[0]) +
              "] lies below the diagonal and values[" + std::to_string(first[1]) + "] above it");
}

template <class Executor>
LooseEntries loose_entries(Executor& executor, const AnyView& view, const Recipe& recipe) {
  const bool is_mirrored = source_rule(view).is_mirrored;
  const auto given = static_cast<std::int64_t>(view.values.size);
  const std::int64_t count = is_mirrored ? 2 * given : given;
  const EntryKeys shape(static_cast<std::int32_t>(view.rows), static_cast<std::int32_t>(view.cols));
  LooseEntries entries = allocate_entries(executor, shape, count, recipe.is_wide(count));
  entries.is_in_column_order = view.form == Form::csc && !is_mirrored;
  std::uint64_t* const keys = entries.keys.data();
  const IndexWriter sources = entries.sources.writer();
  for_each_given(executor, view,
                 [=] BITSPMV_TASK(std::int64_t i, std::int64_t row, std::int64_t column) {
                   const std::int64_t source = is_mirrored ? 2 * i : i;
                   keys[source] = shape.of(row, column);
                   sources.set(source, source);
                   if (!is_mirrored) return;
                   keys[source + 1] = row == column ? shape.no_entry() : shape.of(column, row);
                   sources.set(source + 1, source + 1);
                 });
  if (is_mirrored) {
    check_one_triangle(executor, entries);
    entries.count -= executor.sum(
        given, [=] BITSPMV_TASK(std::int64_t i) { return keys[2 * i + 1] == shape.no_entry(); });
  }
  return entries;
}

/// The view is complex, and has been assembled without a fault.
template <class Executor>
bool has_real_diagonal(Executor& executor, const AnyView& view) {
  const void* const parts = view.values.data;
  const bool is_single = part_bytes(view.values.type) == 4;
  const auto given = static_cast<std::int64_t>(view.values.size);
  const Array<std::int64_t> found = upload(executor, std::vector{given});
  std::int64_t* const first_complex = found.data();
  for_each_given(
      executor, view, [=] BITSPMV_TASK(std::int64_t i, std::int64_t row, std::int64_t column) {
        if (row != column) return;
        const bool is_real = is_single ? static_cast<const float*>(parts)[2 * i + 1] == 0
                                       : static_cast<const double*>(parts)[2 * i + 1] == 0;
        if (!is_real) Executor::lower(first_complex, i);
      });
  return read(executor, first_complex) == given;
}

/// The view has passed `check_view`, and its arrays are in the executor's memory. CSR with sorted
/// rows and no duplicates is used in place.
template <class Executor>
SortedCsr assemble(Executor& executor, const AnyView& view, const Recipe& recipe) {
  if (view.form != Form::coo) check_offsets(executor, view);
  if (view.form == Form::csr && view.symmetry == Symmetry::general && view.offsets.size > 0 &&
      is_tidy_csr(executor, view)) {
    return {.pattern = {static_cast<std::int32_t>(view.rows), static_cast<std::int32_t>(view.cols),
                        static_cast<std::int64_t>(view.values.size),
                        indices_of(view.offsets, view.base), indices_of(view.columns, view.base)}};
  }
  if (view.form != Form::csr) check_indices(executor, view, false);
  if (view.form != Form::csc) check_indices(executor, view, true);
  return sort_entries(executor, loose_entries(executor, view, recipe));
}

}  // namespace bitspmv::detail
