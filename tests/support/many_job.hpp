// One call of `multiply_many`, whose columns are the vectors of several jobs.
#pragma once

#include "tests/support/stored.hpp"

namespace bitspmv::test {

/// X or Y. The gaps hold `filler`.
template <class T>
class StoredColumns {
 public:
  StoredColumns(const std::vector<Job>& jobs, Numbers Job::*vector, Order order,
                const Spread& spread, Number filler)
      : rows_(std::ssize(jobs.front().*vector)),
        cols_(std::ssize(jobs)),
        order_(order),
        stride_((order == Order::row_major ? cols_ : rows_) + spread.gap),
        given_(laid_out(jobs, vector, filler)),
        stored_(given_, spread.is_aligned) {}

  [[nodiscard]] DenseView<T> view() { return {rows_, cols_, stored_.span(), order_, stride_}; }
  [[nodiscard]] bool is_unchanged(Stream stream) const { return stored_.holds(given_, stream); }

  /// Column after column. A change to a gap fails the test.
  [[nodiscard]] Numbers read(Stream stream) const {
    Numbers all = stored_.read(stream);
    Numbers columns;
    for (std::int64_t k = 0; k < rows_ * cols_; ++k) {
      const std::int64_t place = place_of(k % rows_, k / rows_);
      columns.push_back(std::exchange(all[place], given_[place]));
    }
    EXPECT_TRUE(same_bits(narrowed<T>(all), narrowed<T>(given_))) << "a gap was written";
    return columns;
  }

 private:
  [[nodiscard]] std::int64_t place_of(std::int64_t row, std::int64_t column) const {
    return order_ == Order::row_major ? row * stride_ + column : column * stride_ + row;
  }

  [[nodiscard]] Numbers laid_out(const std::vector<Job>& jobs, Numbers Job::*vector,
                                 Number filler) const {
    Numbers all(rows_ == 0 ? 0 : place_of(rows_ - 1, cols_ - 1) + 1, filler);
    for (std::int64_t k = 0; k < rows_ * cols_; ++k) {
      all[place_of(k % rows_, k / rows_)] = (jobs[k / rows_].*vector)[k % rows_];
    }
    return all;
  }

  std::int64_t rows_;
  std::int64_t cols_;
  Order order_;
  std::int64_t stride_;
  Numbers given_;
  Stored<T> stored_;
};

template <class T>
class ManyJob final : public PreparedJob {
 public:
  ManyJob(const Matrix<T>& matrix, const std::vector<Job>& columns, const Spread& spread)
      : matrix_(matrix),
        job_(columns.front()),
        x_(columns, &Job::x, spread.x_order, spread, {nan, nan}),
        y_(columns, &Job::y, spread.y_order, spread, 0.375),
        scalars_({job_.alpha, job_.beta}) {}

  void run(Stream stream, Workspace* workspace) override {
    MultiplyOptions<T> options{job_.op, narrowed<T>(job_.alpha), narrowed<T>(job_.beta), stream,
                               workspace};
    if (job_.scalars == Place::device) {
      options.alpha = scalars_.place(0);
      options.beta = scalars_.place(1);
    }
    matrix_.multiply_many(x_.view(), y_.view(), options);
  }

  void set_scalars(Number alpha, Number beta, Stream stream) override {
    scalars_.write({alpha, beta}, stream);
  }

  [[nodiscard]] Outcome outcome(Stream stream) const override {
    EXPECT_TRUE(x_.is_unchanged(stream)) << "X was written";
    return {y_.read(stream), 0};
  }

 private:
  const Matrix<T>& matrix_;
  Job job_;
  StoredColumns<T> x_;
  StoredColumns<T> y_;
  Stored<T> scalars_;
};

}  // namespace bitspmv::test
