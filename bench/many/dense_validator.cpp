#include "bench/many/dense_validator.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

#include "bench/validation/validator.hpp"

namespace bitspmv::bench {
namespace {

using generators::in_parallel;
using generators::RandomSequence;
using validation::Wide;
using validation::WideReal;

constexpr RandomSequence random_x(1, RandomSequence::Purpose::vectors);
constexpr RandomSequence random_y(2, RandomSequence::Purpose::vectors);

/// The references go to the device in pieces of that many elements, so the host needs little room.
constexpr std::int64_t piece_elements = std::int64_t{1} << 21;

template <class T>
Wide<T> random_element(const RandomSequence& random, std::int64_t row, std::int64_t col) {
  return narrowed<T>({random_part(random, row, col, 0), random_part(random, row, col, 1)});
}

template <class R>
void run(const FillTask<R>& task, [[maybe_unused]] const Testbed& testbed) {
#ifdef BITSPMV_BENCH_HAS_CUDA
  if (testbed.device() == Device::cuda) return queue_fill(task, testbed.stream());
#endif
  in_parallel(task.shape.size(), [&](std::int64_t place) { task.fill(place); });
}

/// The matrix's size if no place is outside.
template <class R>
std::int64_t first_outside(const JudgeTask<R>& task, [[maybe_unused]] const Testbed& testbed) {
  const std::int64_t size = task.shape.size();
#ifdef BITSPMV_BENCH_HAS_CUDA
  if (testbed.device() == Device::cuda) {
    const std::vector<unsigned long long> none(1, size);
    const Array<unsigned long long> first(none, testbed);
    queue_judge(task, first.span().data(), testbed.stream());
    return static_cast<std::int64_t>(first.get().front());
  }
#endif
  return validation::first_where(size, [&](std::int64_t place) { return task.is_outside(place); });
}

/// Writes element (row, col) of each trial's reference, at `start` in its piece.
template <class T>
void write_references(const Csr<T>& a, std::int64_t row, std::int64_t col, std::int64_t start,
                      std::array<std::vector<Real<T>>, 2>& pieces) {
  Wide<T> sum = 0;
  WideReal<T> magnitude = 0;
  for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    const Wide<T> product = Wide<T>{a.values[k]} * random_element<T>(random_x, a.columns[k], col);
    sum += product;
    magnitude += std::abs(product);
  }
  for (std::size_t t = 0; t < trials.size(); ++t) {
    const T alpha = narrowed<T>(trials[t].alpha);
    const Wide<T> scaled_y =
        Wide<T>{narrowed<T>(trials[t].beta)} * random_element<T>(random_y, row, col);
    const Wide<T> value = Wide<T>{alpha} * sum + scaled_y;
    const T rounded = static_cast<T>(value);
    if (!io::is_finite(rounded)) refuse_row(row);
    // The judge has only the rounded value, so that rounding is allowed too.
    const double allowed =
        validation::row_bound(a.offsets[row + 1] - a.offsets[row], alpha,
                              std::abs(Wide<T>{alpha}) * magnitude + std::abs(scaled_y)) +
        static_cast<double>(std::abs(Wide<T>{rounded} - value));
    Real<T>* const out = pieces[t].data() + start;
    out[0] = std::real(rounded);
    if constexpr (is_complex<T>) out[1] = rounded.imag();
    out[parts<T>] =
        static_cast<Real<T>>(std::min<double>(allowed, std::numeric_limits<Real<T>>::max()));
  }
}

}  // namespace

template <class T>
DenseValidator<T>::DenseValidator(const Csr<T>& a, int most_vectors, const Testbed& testbed)
    : testbed_(testbed),
      rows_(a.rows),
      cols_(a.cols),
      most_vectors_(most_vectors),
      x_(cols_ * most_vectors, testbed),
      y_(rows_ * most_vectors, testbed),
      references_{Array<Real<T>>(rows_ * most_vectors * (parts<T> + 1), testbed),
                  Array<Real<T>>(rows_ * most_vectors * (parts<T> + 1), testbed)} {
  compute_references(a);
}

template <class T>
void DenseValidator<T>::compute_references(const Csr<T>& a) {
  constexpr int record = parts<T> + 1;
  const std::int64_t elements = rows_ * most_vectors_;
  std::array<std::vector<Real<T>>, 2> pieces;
  for (std::int64_t first = 0; first < elements; first += piece_elements) {
    const std::int64_t count = std::min(piece_elements, elements - first);
    for (auto& piece : pieces) piece.resize(count * record);
    in_parallel(count, [&](std::int64_t i) {
      write_references(a, (first + i) / most_vectors_, (first + i) % most_vectors_, i * record,
                       pieces);
    });
    for (std::size_t t = 0; t < trials.size(); ++t) references_[t].set(pieces[t], first * record);
  }
}

template <class T>
DenseOperands<T> DenseValidator<T>::operands(int vectors, Order order) const {
  return {{cols_, vectors, x_.span().first(cols_ * vectors), order},
          {rows_, vectors, y_.span().first(rows_ * vectors), order}};
}

template <class T>
Fault DenseValidator<T>::fault_in(const Multiply& multiply,
                                  const DenseOperands<T>& operands) const {
  return run_trials(multiply, operands, /*is_peer=*/false);
}

template <class T>
Fault DenseValidator<T>::fault_in_peer(const Multiply& multiply,
                                       const DenseOperands<T>& operands) const {
  return run_trials(multiply, operands, /*is_peer=*/true);
}

template <class T>
Fault DenseValidator<T>::run_trials(const Multiply& multiply, const DenseOperands<T>& operands,
                                    bool is_peer) const {
  const auto& [x, y] = operands;
  run(FillTask<Real<T>>{parts_of(x), shape_of(x), random_x, 0}, testbed_);
  for (std::size_t t = 0; t < trials.size(); ++t) {
    const bool is_poisoned = trials[t].beta == 0.0 && !is_peer;
    const double offset = is_poisoned ? std::numeric_limits<double>::quiet_NaN() : 0;
    run(FillTask<Real<T>>{parts_of(y), shape_of(y), random_y, offset}, testbed_);
    multiply(trials[t].alpha, trials[t].beta);
    if (Fault fault = judge(y, t, is_peer ? 2 : 1)) return fault;
  }
  return std::nullopt;
}

template <class T>
Fault DenseValidator<T>::judge(const DenseView<T>& y, std::size_t trial, double multiple) const {
  const DenseShape shape = shape_of(y);
  const Array<Real<T>>& reference = references_[trial];
  const JudgeTask<Real<T>> task{parts_of(y), shape, reference.span().data(), most_vectors_,
                                multiple};
  const std::int64_t place = first_outside(task, testbed_);
  if (place == shape.size()) return std::nullopt;
  const std::vector<Real<T>> expected = reference.get(task.start_in_reference(place), parts<T> + 1);
  const validation::Mismatch mismatch{shape.row_at(place), Number(y_.get(place, 1).front()),
                                      Number(expected[0], is_complex<T> ? expected[1] : 0),
                                      multiple * expected.back()};
  std::ostringstream text;
  text << "in column " << shape.col_at(place) << " of " << trials[trial].name << ", " << mismatch;
  return text.str();
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define BITSPMV_INSTANTIATE(T) template class DenseValidator<T>;
BITSPMV_FOR_EACH_FILE_TYPE(BITSPMV_INSTANTIATE)
#undef BITSPMV_INSTANTIATE

}  // namespace bitspmv::bench
