#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <mutex>
#include <vector>

#include "backend.hpp"
#include "cpu/shares.hpp"
#include "kernels/cpu/accumulate.hpp"
#include "kernels/cpu/kernel_table.hpp"
#include "support/host_memory.hpp"
#include "support/instruction_set.hpp"
#include "support/parallel.hpp"
#include "term_places.hpp"

namespace bitspmv::detail {
namespace {

/// A pass over fewer elements than this does not pay for a thread.
constexpr std::int64_t min_threaded_elements = 1 << 15;

/// A product with fewer bytes than these does not pay for starting a team.
constexpr std::int64_t min_team_bytes = 256 << 10;
constexpr std::int64_t min_bytes_per_thread = 8 << 10;

/// The slots of one kind. Each has its own, so that no thread waits for another to finish a kind.
template <class T>
struct Slots {
  std::vector<T> partials;
  std::vector<std::uint32_t> arrivals;
};

struct SharedSlab {
  Layouts layouts;
  Shares shares;
};

template <class T>
struct CpuScratch final : Scratch {
  CpuScratch(const std::vector<SharedSlab>& slabs, ScratchSize size, const TermPlaces& places)
      : terms(places.count()) {
    vectors.reserve(size.vector_elements);
    prefer_huge_pages(vectors.data(), size.vector_elements * sizeof(T));
    vectors.resize(size.vector_elements);
    for (const SharedSlab& slab : slabs) {
      packed_x.resize(std::max<std::size_t>(packed_x.size(), slab.layouts[Segments{}].cache.size));
      Kinds::for_each([&](auto kind) {
        if (slab.layouts[kind].joins == nullptr) return;
        Slots<T>& own = slots[id_of(kind)];
        own.partials.resize(size.partials, T(std::numeric_limits<float>::quiet_NaN()));
        own.arrivals.resize(size.slots);
      });
    }
  }

  std::mutex mutex;
  std::array<Slots<T>, Kinds::size> slots;
  std::vector<Term<T>> terms;
  std::vector<T> vectors;
  std::vector<T> packed_x;
};

template <class T>
cpu::KernelTable<T> kernels_for(CodecId codec) {
#ifdef __x86_64__
  if constexpr (!is_complex_number<T>) {
    if (instruction_set() == InstructionSet::avx512) return cpu::avx512_kernels<T>(codec);
  }
  if (instruction_set() != InstructionSet::plain) return cpu::avx2_kernels<T>(codec);
#endif
  return cpu::plain_kernels<T>(codec);
}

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

/// to[i] ← from[indices[i]]
template <class T>
void pick_elements(T* to, const T* from, const std::int32_t* indices, std::int64_t count,
                   int threads) {
  for_each_range(count, min_threaded_elements, threads, [=](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) to[i] = from[indices[i]];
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
                   for (int i = 0; i < count; ++i) picked[i] = sums[places[first + i]];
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
  CpuBackend(const BlockedMatrix& matrix, int threads)
      : slabs_(share_slabs(matrix)),
        order_(matrix.order),
        codes_(matrix.codes),
        kernels_(kernels_for<T>(codes_.form.codec)),
        scatter_kernels_(cpu::scatter_kernels<T>(codes_.form.codec)),
        scratch_size_(matrix.scratch),
        term_places_(matrix),
        requested_threads_(threads),
        own_scratch_(slabs_, scratch_size_, term_places_) {}

  void multiply(const Request<T>& request) const override {
    const int threads = useful_threads();
    FusedProduct<T> product = request.product;
    Epilogue<T>& epilogue = product.epilogue;
    epilogue.alpha = {epilogue.alpha.get()};
    epilogue.beta = {epilogue.beta.get()};
    const ValueTable<T> table = codes_.value_table<T>(request.conjugates);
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

    auto& scratch =
        request.scratch != nullptr ? static_cast<CpuScratch<T>&>(*request.scratch) : own_scratch_;
    std::unique_lock turn(scratch.mutex, std::defer_lock);
    if (!scratch_size_.is_empty() || reduces || !scratch.packed_x.empty()) turn.lock();
    product.terms = scratch.terms.data();
    if (order_.places == nullptr) {
      run(kernels_, product, table, scratch, threads);
    } else {
      const FusedProduct<T> reordered = reordered_part_of(product, scratch.vectors.data());
      pick_elements(scratch.vectors.data(), product.x, order_.originals, product.cols, threads);
      run(kernels_, reordered, table, scratch, threads);
      restore_order(product, reordered.y, order_.places, threads);
    }
    if (!reduces) return;
    const Term<T> sum = sum_in_order(term_places_.count(), threads,
                                     [&](std::int64_t i) { return product.terms[i]; });
    finish_reduction(product, sum, request.result, threads);
  }

  [[nodiscard]] std::unique_ptr<Scratch> make_scratch() const override {
    return std::make_unique<CpuScratch<T>>(slabs_, scratch_size_, term_places_);
  }

 private:
  static std::vector<SharedSlab> share_slabs(const BlockedMatrix& matrix) {
    std::vector<SharedSlab> slabs;
    slabs.reserve(matrix.slabs.size());
    for (const Slab& slab : matrix.slabs)
      slabs.push_back({slab.layouts, Shares(slab.layouts, matrix.codes)});
    return slabs;
  }

  [[nodiscard]] int useful_threads() const {
    const int threads = thread_count(requested_threads_);
    std::int64_t bytes = 0;
    for (const SharedSlab& slab : slabs_) bytes += slab.shares.bytes();
    return bytes < min_team_bytes + threads * min_bytes_per_thread ? 1 : threads;
  }

  /// For a product whose epilogue is only the part that depends on A.
  void add_blocks(FusedProduct<T> product, const ValueTable<T>& table, bool scatters,
                  int threads) const {
    if (scatters) product.atomic = threads > 1;
    run(scatters ? scatter_kernels_ : kernels_, product, table, own_scratch_, threads);
  }

  void run(const cpu::KernelTable<T>& kernels, const FusedProduct<T>& whole,
           const ValueTable<T>& table, CpuScratch<T>& scratch, int threads) const {
    for (std::size_t i = 0; i < slabs_.size(); ++i) {
      const Layouts& layouts = slabs_[i].layouts;
      const FusedProduct<T> product = slab_part_of(whole, i, slabs_.size());
      const ColumnCache& cache = layouts[Segments{}].cache;
      if (cache.size > 0)
        pick_elements(scratch.packed_x.data(), product.x, cache.columns, cache.size, threads);
      slabs_[i].shares.share_out(threads, [&](KindId id, std::int64_t first, std::int64_t last) {
        Kinds::with(id, [&](auto kind) {
          cpu::Operands<T> own{term_places_.for_kind(kind, product), scratch.packed_x.data()};
          own.partials = scratch.slots[id].partials.data();
          own.arrivals = scratch.slots[id].arrivals.data();
          kernels[kind](layouts[kind], first, last, table, own);
        });
      });
    }
  }

  std::vector<SharedSlab> slabs_;
  Reordering order_;
  Codes codes_;
  cpu::KernelTable<T> kernels_;
  cpu::KernelTable<T> scatter_kernels_;
  ScratchSize scratch_size_;
  TermPlaces term_places_;
  int requested_threads_;
  mutable CpuScratch<T> own_scratch_;
};

}  // namespace

template <class T>
std::unique_ptr<Backend<T>> make_cpu_backend(const BlockedMatrix& matrix,
                                             const BuildOptions& options) {
  return std::make_unique<CpuBackend<T>>(matrix, options.threads);
}

template BackendMaker<float> make_cpu_backend<float>;
template BackendMaker<double> make_cpu_backend<double>;
template BackendMaker<std::complex<float>> make_cpu_backend<std::complex<float>>;
template BackendMaker<std::complex<double>> make_cpu_backend<std::complex<double>>;

}  // namespace bitspmv::detail
