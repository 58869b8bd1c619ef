#include "bench/results.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "bench/testbeds/timing.hpp"

namespace bitspmv::bench {
namespace {

CaseResult timed(const char* name, double seconds, std::int64_t bytes) {
  CaseResult result{{.name = name, .entries = 10}};
  result.csr_bytes = 120;
  result.vector_bytes = 20;
  result.plan = PlanSummary{.bytes = bytes};
  result.build_seconds = 40;
  result.timing = Timing{"bitspmv", seconds, 9};
  result.baselines = {{"fast", 4, 8}, {"slow", 5, 7}};
  return result;
}

TEST(Figures, CompareWithTheBestBaselineOfEachKindOfTiming) {
  const Figures figures = figures_of(timed("a", 2, 80));
  EXPECT_EQ(figures.speedup, 2);
  EXPECT_EQ(figures.baseline_launch_seconds, 7);
  EXPECT_EQ(figures.bytes_per_entry, 8);
  EXPECT_EQ(figures.bytes_per_second, 50);
  EXPECT_EQ(figures.build_in_multiplies, 20);
}

TEST(Summary, GivesTheGeometricMeanAndTheWorstCase) {
  Table table{"suite", {}, 2, {timed("win", 0.5, 80), timed("loss", 8, 100)}};
  const Summary summary = summarize(table);
  EXPECT_NEAR(summary.speedup.geometric().value_or(0), 2, 1e-12);
  EXPECT_EQ(summary.worst.figure, 0.5);
  EXPECT_EQ(summary.worst.name, "loss");
  EXPECT_EQ(summary.bytes_per_entry.arithmetic(), 9);
  EXPECT_TRUE(summary.is_complete);

  table.results[1].baselines.clear();
  EXPECT_FALSE(summarize(table).is_complete);
  table.results.pop_back();
  EXPECT_FALSE(summarize(table).is_complete);
}

TEST(Summary, CountsEveryVectorAndComparesWithOneProductForEach) {
  const Variant variant{.vectors = 8};
  Table table{"suite", variant, 2, {timed("win", 0.5, 80), timed("loss", 8, 80)}};
  for (CaseResult& result : table.results) {
    result.rows = 2;
    result.cols = 3;
    result.single = Timing{.seconds = 4};
    set_sizes(variant, result);
  }
  const Figures figures = figures_of(table.results[0]);
  EXPECT_EQ(figures.single_speedup, 8);
  EXPECT_EQ(figures.bytes_per_second, (80 + 5 * 8 * 8) / 0.5);
  EXPECT_DOUBLE_EQ(gflops(table.results[0], 1e-9).value_or(0), 160);
  const Summary summary = summarize(table);
  EXPECT_NEAR(summary.single_speedup.geometric().value_or(0), 2, 1e-12);
  EXPECT_EQ(summary.single_worst.figure, 0.5);
  EXPECT_EQ(summary.single_worst.name, "loss");
}

TEST(Timing, GivesEachSamplersMedianFromInterleavedSamples) {
  std::vector<int> order;
  const auto squares = [&](int id, double unit) -> Sampler {
    return [&order, id, unit, n = 0]() mutable {
      order.push_back(id);
      ++n;
      return unit * n * n;
    };
  };
  const std::vector<Median> medians = median_seconds({squares(0, 1e-6), squares(1, 1e-3)}, 41);
  EXPECT_NEAR(medians[0].seconds, 441e-6, 1e-12);
  EXPECT_NEAR(medians[0].spread, (31.0 * 31 - 11 * 11) / 441, 1e-9);
  EXPECT_NEAR(medians[1].seconds, 441e-3, 1e-9);
  EXPECT_EQ(order.size(), 82U);
  EXPECT_FALSE(std::is_sorted(order.begin(), order.end()));
}

TEST(Timing, PassesOnASamplersFailureAndStaysUsable) {
  const Sampler failing = []() -> double { throw std::range_error("no clock"); };
  EXPECT_THROW(static_cast<void>(median_seconds({failing}, 3)), std::range_error);
  EXPECT_NEAR(median_seconds({[] { return 2.0; }}, 3).at(0).seconds, 2, 1e-9);
}

}  // namespace
}  // namespace bitspmv::bench
