// Chooses and launches the kernels of one matrix's products.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "backend.hpp"
#include "cuda/kernel_table.hpp"
#include "cuda/launch.hpp"
#include "cuda/scratch.hpp"
#include "term_places.hpp"

namespace bitspmv::detail {

/// Whether A takes no part. Kernels count on x having a first element, which their padding reads.
template <class T>
bool skips_matrix(const FusedProduct<T>& product) {
  return product.epilogue.alpha.is(T{0}) || product.cols == 0;
}

template <class T>
class ProductLauncher {
 public:
  /// Loads every kernel that the matrix can need. `ordinal` must be the current GPU.
  ProductLauncher(const BlockedMatrix& matrix, const BuildOptions& options, int ordinal)
      : order_(matrix.order),
        codes_(matrix.codes),
        term_places_(matrix),
        vector_(vector_kernels<T>()) {
    const auto loaded = [&](auto launches) {
      Kinds::for_each([&](auto kind) {
        for (auto& each : launches[kind]) load(each.kernel, options.updatable, ordinal);
      });
      return launches;
    };
    const CodecId codec = codes_.form.codec;
    for (const Slab& stored : matrix.slabs) {
      const Layouts& layouts = stored.layouts;
      SlabLaunches& slab = slabs_.emplace_back();
      slab.layouts = layouts;
      slab.fused = loaded(forward_launches<FusedProduct<T>>(layouts, codec));
      if constexpr (has_plain_kernels) {
        slab.plain = loaded(forward_launches<PlainProduct<T>>(layouts, codec));
      }
      if (options.accumulate == Accumulate::atomic) {
        slab.scatter = loaded(scatter_launches<T>(layouts, codec));
      }
    }
    load(vector_.scale, options.updatable, ordinal);
    load(vector_.sum, options.updatable, ordinal);
    if (order_.places == nullptr) return;
    load(vector_.reorder, options.updatable, ordinal);
    load(vector_.restore, options.updatable, ordinal);
  }

  /// `result` is in GPU memory, and stands for the request's.
  void launch_product(const Request<T>& request, const ScratchArrays& scratch, void* result) const {
    FusedProduct<T> product = request.product;
    product.partials = static_cast<T*>(scratch.partials);
    product.arrivals = scratch.arrivals;
    if (skips_matrix(product) || product.atomic) {
      if (product.epilogue.changes_y_without_matrix(product.y)) {
        launch(vector_.scale, product.rows, request.stream, product);
      }
      product = matrix_part_of(product);
    }
    if (product.reduction != Reduction::none) product.terms = static_cast<Term<T>*>(scratch.terms);
    if (!skips_matrix(product)) launch_matrix(request, product, static_cast<T*>(scratch.vectors));
    if (request.product.reduction != Reduction::none) {
      launch_sum(request, product.terms, scratch, result);
    }
  }

 private:
  /// The fused kernels' extra work is small beside that of complex numbers.
  static constexpr bool has_plain_kernels = !is_complex_number<T>;

  struct SlabLaunches {
    Layouts layouts;
    MatrixLaunches<PlainProduct<T>> plain;
    MatrixLaunches<FusedProduct<T>> fused;
    MatrixLaunches<FusedProduct<T>> scatter;
  };

  void launch_matrix(const Request<T>& request, const FusedProduct<T>& product, T* vectors) const {
    if (order_.places == nullptr) return launch_slabs(request, product, vectors);
    const FusedProduct<T> reordered = reordered_part_of(product, vectors);
    launch(vector_.reorder, product.cols, request.stream, order_, vectors, product);
    launch_slabs(request, reordered, nullptr);
    launch(vector_.restore, product.rows, request.stream, order_, reordered.y, product);
  }

  void launch_slabs(const Request<T>& request, const FusedProduct<T>& whole, T* running) const {
    for (std::size_t i = 0; i < slabs_.size(); ++i) {
      const SlabLaunches& slab = slabs_[i];
      const FusedProduct<T> product = slab_part_of(whole, i, slabs_.size(), running);
      const Epilogue<T>& epilogue = product.epilogue;
      if (request.scatters) {
        launch_kinds(slab.scatter, slab.layouts, request, product);
      } else if (has_plain_kernels && product.is_plain()) {
        launch_kinds(slab.plain, slab.layouts, request,
                     PlainProduct<T>{product, epilogue.signed_alpha(), epilogue.beta.value});
      } else {
        launch_kinds(slab.fused, slab.layouts, request, product);
      }
    }
  }

  template <class AnyProduct>
  void launch_kinds(const MatrixLaunches<AnyProduct>& launches, const Layouts& layouts,
                    const Request<T>& request, const AnyProduct& product) const {
    Kinds::for_each([&](auto kind) {
      for (const auto& each : launches[kind]) {
        launch(each.kernel, each.items, request.stream, layouts[kind],
               codes_.value_table<T>(request.conjugates), term_places_.for_kind(kind, product));
      }
    });
  }

  void launch_sum(const Request<T>& request, const Term<T>* terms, const ScratchArrays& scratch,
                  void* result) const {
    const FusedProduct<T>& product = request.product;
    const Summation<T> job{.reduction = product.reduction,
                           .terms = terms,
                           .count = terms != nullptr ? term_places_.count() : product.rows,
                           .x = product.x,
                           .y = product.y,
                           .rows = product.rows,
                           .cta_sums = static_cast<Term<T>*>(scratch.cta_sums),
                           .arrivals = scratch.cta_arrivals,
                           .result = result};
    // An empty sum still has a result, and in a long one each CTA goes round several times.
    const std::int64_t most = std::int64_t{max_summing_ctas} * vector_.sum.cta_items;
    launch(vector_.sum, std::clamp<std::int64_t>(job.count, 1, most), request.stream, job);
  }

  std::vector<SlabLaunches> slabs_;
  Reordering order_;
  Codes codes_;
  TermPlaces term_places_;
  VectorKernels<T> vector_;
};

}  // namespace bitspmv::detail
