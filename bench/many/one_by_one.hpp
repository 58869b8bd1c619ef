// What a user would do without `multiply_many`: one product for each vector. Vectors that are
// stored by rows are first copied into columns, all in one pass, and their results copied back.
#pragma once

#include <memory>

#include "bench/engine.hpp"
#include "bench/many/dense_validator.hpp"

namespace bitspmv::bench {

template <class T>
void copy_to_other_order(const DenseView<T>& from, const DenseView<T>& to,
                         [[maybe_unused]] const Testbed& testbed) {
  const TransposeTask<Real<T>> task{parts_of(from), parts_of(to), shape_of(from)};
#ifdef BITSPMV_BENCH_HAS_CUDA
  if (testbed.device() == Device::cuda) return queue_transpose(task, testbed.stream());
#endif
  constexpr std::int64_t rows_for_a_thread = 8192;
  detail::for_each_index(from.rows, rows_for_a_thread, detail::thread_count(0),
                         [&](std::int64_t row) { task.copy_row(row); });
}

template <class T>
Multiply column_by_column(const std::shared_ptr<const Matrix<T>>& matrix,
                          const DenseOperands<T>& operands, Stream stream) {
  return [matrix, x = operands.x, y = operands.y, stream](Number alpha, Number beta) {
    for (std::int64_t j = 0; j < x.cols; ++j) {
      matrix->multiply(x.values.subspan(j * x.rows, x.rows), y.values.subspan(j * y.rows, y.rows),
                       {.alpha = narrowed<T>(alpha), .beta = narrowed<T>(beta), .stream = stream});
    }
  };
}

template <class T>
Multiply one_by_one(const std::shared_ptr<const Matrix<T>>& matrix, const DenseOperands<T>& given,
                    const Testbed& testbed) {
  if (given.x.order == Order::column_major || given.x.cols == 1) {
    return column_by_column(matrix, given, testbed.stream());
  }
  const auto x = std::make_shared<const Array<T>>(std::ssize(given.x.values), testbed);
  const auto y = std::make_shared<const Array<T>>(std::ssize(given.y.values), testbed);
  const DenseOperands<T> columns{{given.x.rows, given.x.cols, x->span(), Order::column_major},
                                 {given.y.rows, given.y.cols, y->span(), Order::column_major}};
  const Multiply multiply = column_by_column(matrix, columns, testbed.stream());
  return [x, y, given, columns, multiply, &testbed](Number alpha, Number beta) {
    copy_to_other_order(given.x, columns.x, testbed);
    if (beta != 0.0) copy_to_other_order(given.y, columns.y, testbed);
    multiply(alpha, beta);
    copy_to_other_order(columns.y, given.y, testbed);
  };
}

}  // namespace bitspmv::bench
