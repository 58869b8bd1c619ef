// The parts of --solver; run_test.cpp runs the whole.
#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>
#include <string_view>

#include "bench/heat.hpp"
#include "bench/solver/checks.hpp"
#include "bench/solver/measure.hpp"
#include "bench/solver/relax_check.hpp"
#include "bench/solver/textbook_cg.hpp"
#include "bitspmv/device_buffer.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::bench {
namespace {

using Vector = std::vector<double>;

Figure figure(std::string_view key, const SolverResult& result) {
  for (const Topic& topic : topics_of(result)) {
    for (const SolverFigure& candidate : topic.figures) {
      if (candidate.key == key) return candidate.value;
    }
  }
  throw std::out_of_range(std::string(key));
}

TEST(SolverFigures, FollowFromTheMeasurements) {
  SolverResult result;
  result.multiply = Timing{.seconds = 2};
  result.baselines = {{"fast", 5}, {"slow", 9}};
  result.build = Timing{.seconds = 60};
  result.build_memory = MemoryUse{.held = 80, .peak = 100};
  result.update = Timing{.seconds = 7};
  result.multiply_dot = Timing{.seconds = 2.5};
  result.residual = Timing{.seconds = 3};
  result.rows = 10;
  result.relax = Timing{.seconds = 5};
  allow_for_relax(120, result);
  result.transposed_plan = Timing{.seconds = 4};
  result.transposed_atomic = Timing{.seconds = 6};
  result.explicit_transpose = Timing{.seconds = 8};
  result.transposed_baselines = {{"only", 12}};
  result.explicit_baselines = {{"only", 5}};
  result.cg_with_cublas = Timing{.seconds = 10};
  result.cg_fused = Timing{.seconds = 5};
  result.cg_baselines = {{"only", 20}};
  for (const auto& [key, value] : {std::pair("build_in_multiplies", 30.0),
                                   {"products_to_pay_off", 20},
                                   {"peak_extra_over_held", 0.25},
                                   {"update_in_multiplies", 3.5},
                                   {"dot_in_multiplies", 1.25},
                                   {"residual_in_multiplies", 1.5},
                                   {"relax_in_multiplies", 2.5},
                                   {"relax_allowance_seconds", 4},
                                   {"relax_over_allowance", 1.25},
                                   {"transposed_speedup", 3},
                                   {"explicit_speedup", 1.25},
                                   {"transposed_atomic_speedup", 2},
                                   {"transposed_over_explicit", 0.5},
                                   {"cg_cublas_speedup", 2},
                                   {"cg_fused_speedup", 4}}) {
    EXPECT_EQ(figure(key, result), value) << key;
  }
}

TEST(SolverFigures, AMeanCountsOnlyTheCasesThatHaveTheFigure) {
  const auto built = [](double baseline, double build) {
    SolverResult result;
    result.multiply = Timing{.seconds = 2};
    result.baselines = {{"b", baseline}};
    result.build = Timing{.seconds = build};
    return result;
  };
  const SolverTable table{"suite", {}, 4, {built(3, 2), built(4, 16), built(1, 5), {}}};
  const Mean mean = mean_of("products_to_pay_off", table);
  EXPECT_NEAR(mean.geometric().value_or(0), 4, 1e-12);
  EXPECT_EQ(mean.cases(), 2);
}

TEST(SolverHeat, TimesOnlyWhatIsRight) {
  const auto taking = [](double seconds, const Fault& fault = {}) {
    return [=](Sampler& sampler) {
      sampler = [=] { return seconds; };
      return fault;
    };
  };
  const auto failing = [](Sampler&) -> Fault { throw std::range_error("refused"); };
  const Options options;
  const auto testbed = make_cpu_testbed(1);
  SolverResult result;
  Heat heat(options, *testbed, result);
  heat.enter_baseline("absent", result.baselines, failing);
  EXPECT_EQ(result.outcome, Outcome::valid);
  EXPECT_FALSE(heat.enter("residual", result.residual, failing));
  EXPECT_EQ(result.outcome, Outcome::failed);
  heat.enter_baseline("stray", result.baselines, taking(1, "off"));
  EXPECT_EQ(result.outcome, Outcome::disputed);
  EXPECT_FALSE(heat.enter("update", result.update, taking(1, "off")));
  EXPECT_TRUE(heat.enter("multiply", result.multiply, taking(2)));
  heat.enter_baseline("slow", result.baselines, taking(4));
  heat.enter_baseline("fast", result.baselines, taking(3));
  heat.time_all();

  EXPECT_EQ(result.outcome, Outcome::wrong);
  EXPECT_NEAR(time_of(result.multiply).value_or(0), 2, 1e-9);
  EXPECT_FALSE(result.update || result.residual);
  ASSERT_EQ(result.baselines.size(), 2U);
  EXPECT_EQ(result.baselines.front().name, "fast");
  EXPECT_EQ(result.notes,
            (std::vector<std::string>{"absent was left out: refused", "residual failed: refused",
                                      "stray disagrees: off", "update is wrong: off"}));
}

TEST(SolverChecks, RefuseSmallErrorsAndNan) {
  const Vector v{3, 4};
  EXPECT_FALSE(fault_in_dot(-5, v, Vector{1, -2}));
  EXPECT_FALSE(fault_in_norm(5, v));
  EXPECT_FALSE(fault_in_vector("v", Vector{3, 4 + 1e-14}, v, 1e-14));
  for (const double error : {1e-13, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_TRUE(fault_in_dot(-5 + error, v, Vector{1, -2}));
    EXPECT_TRUE(fault_in_norm(5 + error, v));
    EXPECT_TRUE(fault_in_vector("v", Vector{3, 4 + error}, v, 1e-14));
  }
}

TEST(SolverChecks, HoldRelaxToEveryPart) {
  const Csr<double> a{2, 2, {0, 2, 3}, {0, 1, 1}, {4, 1, 3}};
  const Vector x{1, 2};
  const Vector old_y{5, -1};
  const Vector b{7, 3};
  const Vector scale{0.5, 2};
  const auto fault_in = [&](const Vector& y) {
    return fault_in_relax(a, x, old_y, {b, scale, 2, -1, 3}, y).value_or("");
  };
  EXPECT_EQ(fault_in({-1, -5}), "");
  for (const double error : {1e-13, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_TRUE(fault_in({-1, -5 + error}).starts_with("y[1] is"));
  }
}

TEST(TextbookCg, SolvesAsManyUnknownsAsItTakesSteps) {
  const Csr<double> a{3, 3, {0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2}, {4, 1, 1, 3, 1, 1, 2}};
  const Vector b{6, 10, 8};
  EXPECT_TRUE(fault_in_vector("x", textbook_cg(a, b, 2).x, Vector{1, 2, 3}, 1e-3));
  EXPECT_FALSE(fault_in_vector("x", textbook_cg(a, b, 3).x, Vector{1, 2, 3}, 1e-13));
}

#ifdef BITSPMV_BENCH_HAS_CUDA
TEST(Bench, OnAGpuEveryFormOfCgIsRightAndTimed) {
  if (gpu_count() == 0) GTEST_SKIP() << "no usable GPU";
  Options options;
  options.variants.emplace_back();
  const Case grid{
      .name = "grid", .is_for_cg = true, .load = [] { return generators::generate("grid5:51"); }};
  const SolverResult result = measure_solver(grid, options, *make_gpu_testbed(0));
  EXPECT_EQ(result.notes, std::vector<std::string>{});
  EXPECT_TRUE(result.cg_with_cublas && result.cg_fused);
  EXPECT_FALSE(result.cg_baselines.empty());
}
#endif

}  // namespace
}  // namespace bitspmv::bench
