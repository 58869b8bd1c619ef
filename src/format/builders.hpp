// One builder for each kind. Each counts, takes prefix sums and fills, in parallel.
#pragma once

#include "format/build_context.hpp"
#include "kernels/band_layout.hpp"
#include "kernels/segment_layout.hpp"
#include "kernels/tile_layout.hpp"

namespace bitspmv::detail {

[[nodiscard]] TileLayout build_tiles(const BuildContext& context, const PanelList& panels);
[[nodiscard]] BandLayout build_bands(const BuildContext& context, const PanelList& panels);
[[nodiscard]] SegmentLayout build_segments(const BuildContext& context, const PanelList& panels);

}  // namespace bitspmv::detail
