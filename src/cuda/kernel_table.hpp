// The compiled kernels. Only the files in instances/ need nvcc.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/arrangement.hpp"
#include "kernels/codecs.hpp"
#include "kernels/cuda/many/tuning.hpp"
#include "kernels/kinds.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail {

/// What a kernel reads before its `grid_dependency_sync`. That decides whether it may have a
/// programmatic dependent launch, and so overlap the kernel before it.
enum class EarlyReads {
  anything,  ///< it has no such call, and never overlaps
  values,    ///< it overlaps unless the kernel before it may be an update of the values
  indices,   ///< it always overlaps
};

template <class... Parameters>
struct Kernel {
  void (*function)(Parameters...);
  int cta_threads;
  int cta_items;  ///< blocks, slots or rows that one CTA takes
  int shared_bytes;
  EarlyReads early_reads;
  bool is_dependent_launch = false;  ///< set by `load`
};

template <class Kind, class AnyProduct>
struct Launch {
  Kernel<LayoutOf<Kind>, ValueTable<typename AnyProduct::Value>, AnyProduct> kernel;
  std::int64_t items;
};

/// What one product launches for one kind, in order.
template <class Kind, class AnyProduct>
using Launches = std::vector<Launch<Kind, AnyProduct>>;

template <class AnyProduct>
using MatrixLaunches = PerKind<Launches, AnyProduct>;

/// y ← epilogue(A·x)
template <class AnyProduct>
[[nodiscard]] MatrixLaunches<AnyProduct> forward_launches(const Layouts& layouts, CodecId codec);

/// y += α·Aᵀ·x
template <class T>
[[nodiscard]] MatrixLaunches<FusedProduct<T>> scatter_launches(const Layouts& layouts,
                                                               CodecId codec);

/// One kind's kernels for several vectors. They serve every codec.
template <class Kind, class T>
struct ManyKernels {
  std::array<Kernel<LayoutOf<Kind>, ManyProduct<T>, gpu::Grouping>, 3> by_packs;
  int min_two_pack_bytes;
};

template <class T>
[[nodiscard]] PerKind<ManyKernels, T> many_kernels();

template <class T>
struct VectorKernels {
  Kernel<FusedProduct<T>> scale;
  Kernel<ManyProduct<T>> scale_many;
  Kernel<Summation<T>> sum;
  Kernel<Reordering, T*, FusedProduct<T>> reorder;
  Kernel<Reordering, const T*, FusedProduct<T>> restore;
};

template <class T>
[[nodiscard]] VectorKernels<T> vector_kernels();

}  // namespace bitspmv::detail
