// A plan as a dictionary, with the names that `bitspmv info --json` gives its parts.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <cstdint>

#include "bitspmv/plan.hpp"
#include "cli/names.hpp"

namespace bitspmv::python {

inline nanobind::dict share_of(Blocks kind, const Plan& plan) {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  for (const RowRange& range : plan.ranges) {
    if (range.kind != kind) continue;
    rows += range.rows;
    entries += range.entries;
  }
  nanobind::dict share;
  share["rows"] = rows;
  share["entries"] = entries;
  return share;
}

inline nanobind::dict described(const Plan& plan) {
  nanobind::dict kinds;
  for (const Blocks kind : cli::block_kinds)
    kinds[cli::name_of(kind).c_str()] = share_of(kind, plan);
  nanobind::dict parts;
  parts["values"] = cli::name_of(plan.values);
  parts["blocks"] = plan.blocks;
  parts["bytes"] = plan.bytes;
  parts["kinds"] = kinds;
  parts["node_size"] = plan.node_size;
  parts["mirrored_entries"] = plan.mirrored_entries;
  parts["windowed_blocks"] = plan.windowed_blocks;
  parts["local_tables"] = plan.has_local_tables;
  parts["reordered"] = plan.is_reordered;
  parts["slabs"] = plan.slabs;
  return parts;
}

}  // namespace bitspmv::python
