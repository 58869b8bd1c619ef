// Filling, judging and transposing a dense matrix, alike on the host and on a GPU.
// R is float or double. A complex element is two of them.
#pragma once

#include <cmath>
#include <cstdint>

#include "bitspmv/options.hpp"
#include "kernels/common.hpp"
#include "matrices/random.hpp"

namespace bitspmv::bench {

/// Of a dense matrix without gaps. A place is an element's index in its array.
struct DenseShape {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_by_rows = true;
  int parts = 1;  ///< of an element

  BITSPMV_HOST_DEVICE std::int64_t size() const { return rows * cols; }
  BITSPMV_HOST_DEVICE std::int64_t row_at(std::int64_t place) const {
    return is_by_rows ? place / cols : place % rows;
  }
  BITSPMV_HOST_DEVICE std::int64_t col_at(std::int64_t place) const {
    return is_by_rows ? place % cols : place / rows;
  }
};

/// Uniform in (−1, 1), and the same in a matrix of any shape and order.
BITSPMV_HOST_DEVICE inline double random_part(const generators::RandomSequence& random,
                                              std::int64_t row, std::int64_t col, int part) {
  return random.symmetric_unit((col << 32) + 2 * row + part);
}

/// Each part of each element ← `random_part` + `offset`.
template <class R>
struct FillTask {
  R* values;
  DenseShape shape;
  generators::RandomSequence random;
  double offset;  ///< 0, or NaN to poison the matrix

  BITSPMV_HOST_DEVICE void fill(std::int64_t place) const {
    for (int part = 0; part < shape.parts; ++part) {
      values[place * shape.parts + part] = static_cast<R>(
          random_part(random, shape.row_at(place), shape.col_at(place), part) + offset);
    }
  }
};

/// Compares a matrix with the first columns of a reference, which is stored by rows. For each
/// element the reference has its parts, and then the finite distance that is allowed.
template <class R>
struct JudgeTask {
  const R* values;
  DenseShape shape;
  const R* reference;
  std::int64_t reference_cols;
  double multiple;  ///< of that distance

  BITSPMV_HOST_DEVICE std::int64_t start_in_reference(std::int64_t place) const {
    return (shape.row_at(place) * reference_cols + shape.col_at(place)) * (shape.parts + 1);
  }

  /// NaN and Inf are always outside.
  BITSPMV_HOST_DEVICE bool is_outside(std::int64_t place) const {
    const R* const actual = values + place * shape.parts;
    const R* const expected = reference + start_in_reference(place);
    double error = fabs(static_cast<double>(actual[0]) - expected[0]);
    if (shape.parts == 2) error = hypot(error, static_cast<double>(actual[1]) - expected[1]);
    return !(error / multiple <= expected[shape.parts]);
  }
};

/// Copies a matrix into the other order.
template <class R>
struct TransposeTask {
  const R* from;
  R* to;
  DenseShape shape;  ///< of `from`

  BITSPMV_HOST_DEVICE void copy_row(std::int64_t row) const {
    for (std::int64_t col = 0; col < shape.cols; ++col) {
      const std::int64_t in_rows = (row * shape.cols + col) * shape.parts;
      const std::int64_t in_columns = (col * shape.rows + row) * shape.parts;
      const R* const source = from + (shape.is_by_rows ? in_rows : in_columns);
      R* const target = to + (shape.is_by_rows ? in_columns : in_rows);
      target[0] = source[0];
      if (shape.parts == 2) target[1] = source[1];
    }
  }
};

// Only a build with CUDA defines these.

/// Queues `task.copy_row` for every row.
template <class R>
void queue_transpose(const TransposeTask<R>& task, Stream stream);

/// Queues `task.fill` for every place.
template <class R>
void queue_fill(const FillTask<R>& task, Stream stream);

/// Queues `*first` ← min(`*first`, the first place that is outside), in the GPU's memory.
template <class R>
void queue_judge(const JudgeTask<R>& task, unsigned long long* first, Stream stream);

}  // namespace bitspmv::bench
