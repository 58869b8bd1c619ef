#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <memory>
#include <mutex>

#include "backend.hpp"
#include "cpu/many_costs.hpp"
#include "cpu/many_products.hpp"
#include "cpu/plan.hpp"
#include "cpu/scratch.hpp"
#include "kernels/cpu/accumulate.hpp"
#include "support/parallel.hpp"
#include "term_places.hpp"

namespace bitspmv::detail {
namespace {

/// Σ term_of(i) for i < count, in an order that does not depend on the threads.
template <class TermOf>
auto sum_in_order(std::int64_t count, int threads, const TermOf& term_of) {
  constexpr std::int64_t max_pieces = 256;
  std::array<decltype(term_of(0)), max_pieces> sums;
  const std::int64_t grain = std::max(min_threaded_elements, divide_up(count, max_pieces));
  for_each_range(count, grain, threads, [&](std::int64_t first, std::int64_t last) {
    sums[first / grain] = cpu::sum_terms(first, last, term_of);
  });
  return cpu::sum_terms(0, divide_up(count, grain), [&](std::int64_t i) { return sums[i]; });
}

/// Gives y the part of the epilogue that does not depend on A.
template <class T>
void write_without_matrix(const FusedProduct<T>& product, int threads) {
  if (!product.epilogue.changes_y_without_matrix(product.y)) return;
  for_each_range(product.rows, min_threaded_elements, threads,
                 [&](std::int64_t first, std::int64_t last) {
                   // A copy that no store to y can change, so that its branches are taken out of
                   // the loop.
                   const FusedProduct<T> own = product;
                   for (std::int64_t row = first; row < last; ++row) {
                     own.y[row] = own.epilogue.without_matrix(own.x, own.y, row);
                   }
                 });
}

/// to[i − first] ← from[indices[i]] for i in [first, last). There are `count` indices.
template <class T>
void pick_range(T* to, const T* from, const std::int32_t* indices, std::int64_t first,
                std::int64_t last, std::int64_t count) {
  constexpr std::int64_t ahead = 48;  // the misses that a core can have in flight, about
  for (std::int64_t i = first; i < last; ++i) {
    __builtin_prefetch(from + indices[std::min(i + ahead, count - 1)]);
    to[i - first] = from[indices[i]];
  }
}

template <class T>
void pick_elements(T* to, const T* from, const std::int32_t* indices, std::int64_t count,
                   int threads) {
  for_each_range(count, min_threaded_elements, threads, [=](std::int64_t first, std::int64_t last) {
    pick_range(to + first, from, indices, first, last, count);
  });
}

/// y ← epilogue(Pᵀ·sums)
template <class T>
void restore_order(const FusedProduct<T>& product, const T* sums, const std::int32_t* places,
                   int threads) {
  for_each_index(divide_up<std::int64_t>(product.rows, restored_rows),
                 min_threaded_elements / restored_rows, threads, [&](std::int64_t piece) {
                   const std::int64_t first = piece * restored_rows;
                   const auto count = static_cast<int>(
                       std::min<std::int64_t>(restored_rows, product.rows - first));
                   T picked[restored_rows];
                   for (int i = 0; i < count; i += cpu::line_elements<T>)
                     __builtin_prefetch(product.y + first + i, 1);
                   pick_range(picked, sums, places, first, first + count, product.rows);
                   cpu::write_rows(product, first, picked, count, piece);
                 });
}

template <class T>
Term<T> sum_from_vectors(const FusedProduct<T>& product, int threads, double norm_scale = 1) {
  if (product.reduction == Reduction::norm) {
    return sum_in_order(product.rows, threads,
                        [&](std::int64_t row) { return norm_term(product.y[row], norm_scale); });
  }
  return sum_in_order(product.rows, threads,
                      [&](std::int64_t row) { return dot_term(product.x[row], product.y[row]); });
}

template <class T>
void finish_reduction(const FusedProduct<T>& product, Term<T> sum, void* result, int threads) {
  const double norm_scale =
      product.reduction == Reduction::norm ? scale_for_norm(real_part_of(sum)) : 1;
  if (norm_scale != 1) sum = sum_from_vectors(product, threads, norm_scale);
  store_result<T>(result, product.reduction, sum, norm_scale);
}

template <class Element>
class CpuBackend final : public Backend<Element> {
  using T = Number<Element>;

 public:
  CpuBackend(const BlockedMatrix& matrix, const BuildOptions& options)
      : plan_(matrix, options.threads),
        many_costs_(matrix, plan_.half_kernels.has_value()),
        imposed_by_rows_(matrix.imposed_for_vectors.by_rows),
        term_places_(matrix),
        scratch_shape_(matrix),
        own_scratch_(std::make_unique<CpuScratch<T>>(scratch_shape_, options.vectors)) {}

  void multiply(const Request<T>& request) const override {
    const int threads = plan_.useful_threads();
    FusedProduct<T> product = request.product;
    Epilogue<T>& epilogue = product.epilogue;
    epilogue.alpha = {epilogue.alpha.get()};
    epilogue.beta = {epilogue.beta.get()};
    epilogue.gamma = {epilogue.gamma.get()};
    const ValueTable<T> table = plan_.codes.template value_table<T>(request.conjugates);
    const bool reduces = product.reduction != Reduction::none;
    const bool skips_matrix = epilogue.alpha.is(T{0});

    if (skips_matrix || product.atomic) {
      write_without_matrix(product, threads);
      if (!skips_matrix) add_blocks(matrix_part_of(product), table, request.scatters, threads);
      if (reduces) {
        finish_reduction(product, sum_from_vectors(product, threads), request.result, threads);
      }
      return;
    }

    CpuScratch<T>& scratch = scratch_or_own(request.scratch);
    std::unique_lock turn(scratch.mutex, std::defer_lock);
    if (needs_scratch() || reduces) turn.lock();
    product.terms = scratch.terms.data();
    if (plan_.order.places == nullptr) {
      run(plan_.kernels, product, table, scratch, threads);
    } else {
      const FusedProduct<T> reordered = reordered_part_of(product, scratch.vectors.data());
      pick_elements(scratch.vectors.data(), product.x, plan_.order.originals, product.cols,
                    threads);
      run(plan_.kernels, reordered, table, scratch, threads);
      restore_order(product, reordered.y, plan_.order.places, threads);
    }
    if (!reduces) return;
    const Term<T> sum = sum_in_order(term_places_.count(), threads,
                                     [&](std::int64_t i) { return product.terms[i]; });
    finish_reduction(product, sum, request.result, threads);
  }

  void multiply_many(const ManyRequest<T>& request) const override {
    ManyProduct<T> product = request.product_with(plan_.codes, plan_.order);
    product.alpha = {product.alpha.get()};
    product.beta = {product.beta.get()};
    CpuScratch<T>& scratch = scratch_or_own(request.scratch);
    const int by_rows = vectors_by_rows(product, scratch);
    if (by_rows > 0) multiply_by_rows(plan_, product.slice(0, by_rows), scratch);
    if (by_rows == product.vectors) return;
    with_contiguous_vectors(
        plan_, product.slice(by_rows, product.vectors), scratch, [&](const ManyProduct<T>& slice) {
          if (takes_turns(slice, slice.vectors)) return multiply_in_turns(plan_, slice);
          const ManyRequest<T> part{slice, request.conjugates, request.stream, request.scratch};
          for (int vector = 0; vector < slice.vectors; ++vector) multiply(part.single(vector));
        });
  }

  [[nodiscard]] std::unique_ptr<Scratch> make_scratch() const override {
    return std::make_unique<CpuScratch<T>>(scratch_shape_, own_scratch_->width);
  }

  void prepare_vectors(int vectors, Stream /*stream*/) override {
    if (scratch_width(vectors) <= own_scratch_->width) return;
    own_scratch_ = std::make_unique<CpuScratch<T>>(scratch_shape_, vectors);
  }

 private:
  [[nodiscard]] CpuScratch<T>& scratch_or_own(Scratch* given) const {
    return given != nullptr ? static_cast<CpuScratch<T>&>(*given) : *own_scratch_;
  }

  /// For a product with one vector, and without a reduction.
  [[nodiscard]] bool needs_scratch() const {
    return !scratch_shape_.size.is_empty() || scratch_shape_.packed_x > 0;
  }

  [[nodiscard]] bool takes_turns(const ManyProduct<T>& product, int vectors) const {
    return !product.atomic && !needs_scratch() && plan_.slabs.size() == 1 &&
           many_costs_.gains_by_turns(vectors);
  }

  /// How many of the first vectors should go by rows: all, none, or those that fill their packs.
  [[nodiscard]] int vectors_by_rows(const ManyProduct<T>& product,
                                    const CpuScratch<T>& scratch) const {
    const int all = product.vectors;
    const bool is_contiguous = product.has_contiguous_vectors();
    if (product.skips_matrix() || (!is_contiguous && scratch.staged == nullptr)) return all;
    if (imposed_by_rows_) return *imposed_by_rows_ ? all : 0;
    if (product.scatters || all == 1) return is_contiguous ? 0 : all;
    const auto time_with = [&](int by_rows) {
      const int rest = all - by_rows;
      int passes = rest;
      if (rest > 0 && takes_turns(product, rest))
        passes = is_contiguous ? 1 : 1 + (rest - 1) / scratch.staged_width();
      return many_costs_.by_rows(by_rows, width_by_rows(product, scratch), needs_x_in_rows(product),
                                 product.y.vector_step != 1) +
             many_costs_.by_vectors(rest, passes) +
             many_costs_.copying_some(rest, all, product.x.row_step != 1, product.y.row_step != 1);
    };
    const int in_rounds = all - all % cpu::pack_lanes;
    if (!is_contiguous) return std::ranges::min({0, in_rounds, all}, {}, time_with);
    // On vectors that are stored by columns, a part-filled round is slower than a full one. It pays
    // only if it is over half full, and saves passes through memory.
    const int in_halves = plan_.half_kernels ? all - all % cpu::half_lanes : in_rounds;
    const bool is_over_half = all - in_rounds > cpu::half_lanes ||
                              (plan_.half_kernels && all - in_halves > cpu::half_lanes / 2);
    const bool may_round_up = is_over_half && !many_costs_.is_cached();
    return std::ranges::min({0, in_rounds, in_halves, may_round_up ? all : 0}, {}, time_with);
  }

  /// For a product whose epilogue is only the part that depends on A.
  void add_blocks(FusedProduct<T> product, const ValueTable<T>& table, bool scatters,
                  int threads) const {
    if (scatters) product.atomic = threads > 1;
    run(scatters ? plan_.scatter_kernels : plan_.kernels, product, table, *own_scratch_, threads);
  }

  void run(const cpu::KernelTable<T>& kernels, const FusedProduct<T>& whole,
           const ValueTable<T>& table, CpuScratch<T>& scratch, int threads) const {
    for (std::size_t i = 0; i < plan_.slabs.size(); ++i) {
      const Layouts& layouts = plan_.slabs[i].layouts;
      const FusedProduct<T> product =
          slab_part_of(whole, i, plan_.slabs.size(), scratch.vectors.data());
      const ColumnCache& cache = layouts[Segments{}].cache;
      if (cache.size > 0)
        pick_elements(scratch.packed_x.data(), product.x, cache.columns, cache.size, threads);
      plan_.slabs[i].shares.share_out(
          threads, [&](KindId id, std::int64_t first, std::int64_t last) {
            Kinds::with(id, [&](auto kind) {
              cpu::Operands<T> own{term_places_.for_kind(kind, product), scratch.packed_x.data()};
              own.partials = scratch.slots[id].partials.data();
              own.arrivals = scratch.slots[id].arrivals.data();
              kernels.single[kind](layouts[kind], first, last, table, own);
            });
          });
    }
  }

  CpuPlan<T> plan_;
  ManyCosts many_costs_;
  std::optional<bool> imposed_by_rows_;
  TermPlaces term_places_;
  CpuScratchShape scratch_shape_;
  std::unique_ptr<CpuScratch<T>> own_scratch_;
};

}  // namespace

template <class T>
std::unique_ptr<Backend<T>> make_cpu_backend(const BlockedMatrix& matrix,
                                             const BuildOptions& options) {
  return std::make_unique<CpuBackend<T>>(matrix, options);
}

template BackendMaker<float> make_cpu_backend<float>;
template BackendMaker<double> make_cpu_backend<double>;
template BackendMaker<std::complex<float>> make_cpu_backend<std::complex<float>>;
template BackendMaker<std::complex<double>> make_cpu_backend<std::complex<double>>;

}  // namespace bitspmv::detail
