// `Validator`'s two trials, for several vectors. X and Y can take gigabytes, so they are filled and
// judged in the device's memory, against one reference for all widths and both orders.
#pragma once

#include <array>
#include <cstdint>

#include "bench/baselines/baseline.hpp"
#include "bench/heat.hpp"
#include "bench/many/dense_tasks.hpp"
#include "bench/testbeds/array.hpp"

namespace bitspmv::bench {

template <class T>
inline constexpr int parts = is_complex<T> ? 2 : 1;

template <class T>
DenseShape shape_of(const DenseView<T>& view) {
  return {view.rows, view.cols, view.order == Order::row_major, parts<T>};
}

template <class T>
Real<T>* parts_of(const DenseView<T>& view) {
  return reinterpret_cast<Real<T>*>(view.values.data());
}

/// The X and Y that a `Multiply` is made for.
template <class T>
struct DenseOperands {
  DenseView<T> x;
  DenseView<T> y;
};

template <class T>
class DenseValidator {
 public:
  /// Throws `Error` where the bound does not apply: to Inf, NaN and overflow.
  DenseValidator(const Csr<T>& a, int most_vectors, const Testbed& testbed);

  /// Without gaps. All widths and orders share their memory.
  [[nodiscard]] DenseOperands<T> operands(int vectors, Order order) const;

  /// Runs both trials, and describes the first element outside the error bound. X stays filled.
  [[nodiscard]] Fault fault_in(const Multiply& multiply, const DenseOperands<T>& operands) const;
  /// The same for another library, with twice the bound. Its Y is never NaN at the start: what it
  /// makes of 0·NaN is its own affair.
  [[nodiscard]] Fault fault_in_peer(const Multiply& multiply,
                                    const DenseOperands<T>& operands) const;

 private:
  void compute_references(const Csr<T>& a);
  [[nodiscard]] Fault run_trials(const Multiply& multiply, const DenseOperands<T>& operands,
                                 bool is_peer) const;
  [[nodiscard]] Fault judge(const DenseView<T>& y, std::size_t trial, double multiple) const;

  const Testbed& testbed_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t most_vectors_;
  Array<T> x_;
  Array<T> y_;
  std::array<Array<Real<T>>, 2> references_;  ///< of each trial, as `JudgeTask` reads them
};

}  // namespace bitspmv::bench
