// The kernels that fill and judge several vectors, on host threads.
#include "bench/many/dense_tasks.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "bitspmv/device_buffer.hpp"

namespace bitspmv::bench {
namespace {

TEST(DenseTasks, FillAndJudgeOnTheDevice) {
  constexpr generators::RandomSequence random(1, generators::RandomSequence::Purpose::vectors);
  constexpr int rows = 101;
  constexpr int reference_cols = 4;
  std::vector<double> expected;
  for (int i = 0; i < rows * reference_cols; ++i) {
    const auto part = [&](int which) {
      return random_part(random, i / reference_cols, i % reference_cols, which);
    };
    expected.insert(expected.end(), {part(0), part(1), 0.25});
  }
  // The imaginary part of element (90, 2).
  expected[(90 * reference_cols + 2) * 3 + 1] += 0.375;
  const DeviceBuffer<double> reference(expected);

  for (const bool is_by_rows : {true, false}) {
    const DenseShape shape{rows, 3, is_by_rows, 2};
    DeviceBuffer<double> values(shape.size() * shape.parts);
    const auto first_outside = [&](double offset, double multiple) {
      DeviceBuffer<unsigned long long> first(std::vector<unsigned long long>(1, shape.size()));
      queue_fill<double>({values.data(), shape, random, offset}, nullptr);
      queue_judge<double>({values.data(), shape, reference.data(), reference_cols, multiple},
                          first.data(), nullptr);
      return static_cast<std::int64_t>(first.to_host().front());
    };
    EXPECT_EQ(first_outside(0, 1), is_by_rows ? 90 * 3 + 2 : 2 * rows + 90);
    EXPECT_EQ(first_outside(0, 2), shape.size());
    EXPECT_EQ(first_outside(std::nan(""), 2), 0);
  }
}

}  // namespace
}  // namespace bitspmv::bench
