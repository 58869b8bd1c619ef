// Launches the kernels of one matrix's products with several vectors.
#pragma once

#include <cstdint>
#include <vector>

#include "backend.hpp"
#include "cuda/kernel_table.hpp"
#include "cuda/launch.hpp"
#include "cuda/scratch.hpp"

namespace bitspmv::detail {

/// Whether a matrix's kernels for one vector are faster on vectors that are stored by columns.
inline bool favours_single_columns(const BlockedMatrix& matrix) {
  const Slab& slab = matrix.slabs.front();
  const PanelCounts& segments = slab.counts[id_of(Segments{})];
  // Strips with small codes leave little to save by reading them once.
  if (2 * segments.entries <= matrix.entries && matrix.codes.form.code_bytes < min_large_code_bytes)
    return true;
  // Where reads of x are scattered, the vectors would only push each other from the cache.
  const std::int64_t wide_blocks = segments.units - matrix.plan.windowed_blocks;
  return matrix.order.places != nullptr || matrix.slabs.size() > 1 ||
         slab.layouts[Segments{}].cache.columns != nullptr ||
         2 * wide_blocks * segment_entries > matrix.entries;
}

template <class T>
class ManyLauncher {
 public:
  /// Loads every kernel that the matrix can need. `ordinal` must be the current GPU.
  ManyLauncher(const BlockedMatrix& matrix, const BuildOptions& options, int ordinal)
      : order_(matrix.order),
        codes_(matrix.codes),
        kernels_(many_kernels<T>()),
        scale_(vector_kernels<T>().scale_many),
        has_slots_(matrix.scratch.slots > 0),
        favours_single_columns_(favours_single_columns(matrix)),
        imposed_(matrix.imposed_for_vectors) {
    for (const Slab& slab : matrix.slabs) slabs_.push_back(slab.layouts);
    matrix.for_each_layout([&](auto kind, const auto& /*layout*/, std::int64_t /*first_code*/) {
      for (auto& kernel : kernels_[kind].by_packs) load(kernel, options.updatable, ordinal);
    });
    load(scale_, options.updatable, ordinal);
  }

  [[nodiscard]] bool needs_scratch(const ManyProduct<T>& product) const {
    return has_slots_ && !product.skips_matrix();
  }

  /// How many of the first vectors its kernels should take. Those for one vector take the rest.
  [[nodiscard]] int vectors_to_take(const ManyProduct<T>& product, int scratch_width) const {
    if (!product.has_contiguous_vectors()) return product.vectors;
    if (imposed_.by_rows) return *imposed_.by_rows ? product.vectors : 0;
    // A part-filled round takes as long as a full one.
    constexpr int round = gpu::lane_vectors<T>(gpu::Loads::strided);
    if (product.scatters || favours_single_columns_ || (has_slots_ && scratch_width < round))
      return 0;
    return product.vectors / round * round;
  }

  void launch_product(const ManyRequest<T>& request, const ScratchArrays& scratch) const {
    ManyProduct<T> product = request.product_with(codes_, order_);
    product.partials = static_cast<T*>(scratch.partials);
    product.arrivals = scratch.arrivals;
    const int width = needs_scratch(product) ? scratch.width : max_slice_vectors;
    for (std::int64_t first = 0; first < product.vectors; first += width) {
      launch_slice(product.slice(first, width), request.stream);
    }
  }

 private:
  void launch_slice(const ManyProduct<T>& slice, Stream stream) const {
    if ((slice.skips_matrix() || slice.atomic) && !slice.beta.is(T{1})) {
      launch(scale_, std::int64_t{slice.rows} * slice.vectors, stream, slice);
    }
    if (slice.skips_matrix()) return;
    for (std::size_t i = 0; i < slabs_.size(); ++i) {
      const ManyProduct<T> part = slice.for_slab(i);
      Kinds::for_each([&](auto kind) {
        const auto& layout = slabs_[i][kind];
        if (layout.block_count == 0) return;
        gpu::Grouping grouping = gpu::grouping_for(part, kernels_[kind].min_two_pack_bytes);
        if (imposed_.shared_blocks.value_or(layout.block_count <= gpu::max_shared_blocks)) {
          grouping.sharing_bits = gpu::cta_warp_bits;
        }
        launch(kernels_[kind].by_packs[gpu::packs_of(grouping.loads)],
               std::int64_t{layout.block_count} << grouping.sharing_bits, stream, layout, part,
               grouping);
      });
    }
  }

  std::vector<Layouts> slabs_;
  Reordering order_;
  Codes codes_;
  PerKind<ManyKernels, T> kernels_;
  Kernel<ManyProduct<T>> scale_;
  bool has_slots_;
  bool favours_single_columns_;
  ImposedForVectors imposed_;
};

}  // namespace bitspmv::detail
