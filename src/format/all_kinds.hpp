// Defines each kind's `Costs` and `Builder`.
//
// `Costs` has:
//
//   model            a `KindCosts`, for the planner
//   spare_codes      how many codes its kernels may load, and ignore, past the last one
//   cpu_round_factor the CPU's time for 8 vectors by rows, over its time for one with segments
//   bytes_moved(layout, block, code_bytes, element_bytes)   CPU memory traffic, to balance threads
//
// `Builder` has:
//
//   Detail           a record that `count` keeps for `build`, in a `Counts<Detail>`
//   suits(pattern, model, recipe)   if false, the planner never considers the kind
//   suits_every_panel   if false, the planner samples each panel, and counts only promising ones
//   count(executor, pattern, panels, counting, device)
//   build(context, counts)   returns the layout
//   needs_row_offsets, for_each_source(executor, layout, rows, copy)   for updates without a map:
//                    calls the task `copy(position, entry)` for each entry. `rows` has no columns
//   mirror(executor, matrix, layout, mirroring)   only if `model.mirrored_unit_bytes` is not 0
#pragma once

#include "format/nodes/node_builder.hpp"
#include "format/segments/segment_builder.hpp"
#include "format/strips/band_builder.hpp"
#include "format/strips/tile_builder.hpp"
#include "kernels/kinds.hpp"
