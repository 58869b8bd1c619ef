// What takes the emulator to see: the library's calls to CUDA, a second GPU, and an x of 8 GB.
#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <span>

#include "bitspmv/bitspmv.hpp"
#include "cuda/scratch.hpp"
#include "tests/conformance/cuda/handles.hpp"
#include "tests/emulator/device.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/solver_subject.hpp"
#include "tests/support/subject.hpp"

namespace bitspmv::test {
namespace {

using emulator::thread_state;

class OnEmulator : public VariantTest {
 protected:
  void TearDown() override { thread_state = {}; }

  const Csr<double> a = dense(1, block_width(GetParam().blocks) + 1);
};

TEST_P(OnEmulator, MultiplyNeitherAllocatesNorWaits) {
  const auto subject = Subject::build(a, GetParam());
  const auto product = subject->prepare(integer_operands(a, 1, 2));
  const auto stream = make_stream();
  Workspace workspace = subject->workspace();
  const std::int64_t before = thread_state.blocking_calls;
  product->multiply();
  product->multiply(stream.get(), nullptr);
  product->multiply(stream.get(), &workspace);
  EXPECT_EQ(thread_state.blocking_calls, before);
}

TEST_P(OnEmulator, QueuedFusedStepNeitherAllocatesNorWaits) {
  const auto subject = SolverSubject::build(with_imaginary_integers(a), GetParam());
  const auto prepared = subject->prepare(subject->with_integers({.step = Step::residual}));
  const std::int64_t before = thread_state.blocking_calls;
  prepared->run();
  EXPECT_EQ(thread_state.blocking_calls, before);
}

TEST_P(OnEmulator, OnlyProductsThatUseTheSharedScratchAreOrdered) {
  const auto subject = SolverSubject::build(with_imaginary_integers(dense(2, 2)), GetParam());
  Workspace workspace = subject->workspace();
  const auto calls_of = [&](Step step, Workspace* scratch) {
    const auto prepared = subject->prepare(subject->with_integers({.step = step}));
    const std::int64_t before = thread_state.calls;
    prepared->run(nullptr, scratch);
    return thread_state.calls - before;
  };
  EXPECT_EQ(calls_of(Step::multiply, nullptr), calls_of(Step::multiply, &workspace));
  EXPECT_GT(calls_of(Step::dot, nullptr), calls_of(Step::dot, &workspace));
}

BITSPMV_RUN_IN_VARIANTS(OnEmulator);

TEST(FailedLaunch, OfAJoinIsWaitedOutAndSpoilsNoLaterProduct) {
  const Imposed joins_in_a_second_launch{.column_cache = {{2, 16}}};
  const Vector ones(segment_entries + 1, 1);
  const auto a = matrix_of<double>(with_values(dense(1, segment_entries + 1), ones).view(),
                                   {.device = Device::cuda, .blocks = Blocks::segment},
                                   joins_in_a_second_launch);
  const DeviceBuffer<double> x(ones);
  DeviceBuffer<double> y(1);
  thread_state.launches_before_failure = 1;
  const std::int64_t waits = thread_state.blocking_calls;
  EXPECT_TRUE(throws("launch a kernel", [&] { a.multiply(x, y); }));
  EXPECT_EQ(thread_state.blocking_calls, waits + 1);
  a.multiply(x, y);
  EXPECT_EQ(y.to_host(), Vector{segment_entries + 1});
}

// Another kind's join would take a sum that was left behind for one that has just arrived.
TEST(FailedLaunch, LeavesEverySlotVacant) {
  const detail::CudaScratch scratch(
      {.size = {.slots = 40, .partials = 40}, .terms = 1, .element_bytes = 8, .term_bytes = 8}, 1,
      0, nullptr);
  const std::span bytes(static_cast<unsigned char*>(scratch.arrays().partials),
                        40 * sizeof(double));
  std::ranges::fill(bytes, 0);
  detail::clear_after_failure(scratch.arrays(), nullptr);
  EXPECT_EQ(std::ranges::count(bytes, detail::vacant_slot_byte), std::ssize(bytes));
}

class TwoGpus : public testing::Test {
 protected:
  const Csr<double> csr =
      with_values(dense(1, segment_entries + 1), Vector(segment_entries + 1, 1));
  const Vector ones = csr.values;
  const Vector sum{segment_entries + 1};
};

TEST_F(TwoGpus, CpuMatrixCallsNeither) {
  const std::int64_t before = thread_state.calls;
  Vector y(1);
  {
    const Matrix<double> a(csr.view());
    Workspace workspace = a.workspace();
    a.multiply(ones, y, {.workspace = &workspace});
  }
  EXPECT_EQ(thread_state.calls, before);
  EXPECT_EQ(y, sum);
}

TEST_F(TwoGpus, MatrixStaysOnItsOwnAndLeavesTheCallersCurrent) {
  const Matrix<double> a(csr.view(), {.device = Device::cuda, .ordinal = 1});
  const DeviceBuffer<double> x(ones, 1);
  DeviceBuffer<double> y(1, 1);
  Workspace workspace = a.workspace();
  a.multiply(x, y);
  a.multiply(x, y, {.alpha = 2.0, .beta = -1.0, .workspace = &workspace});
  EXPECT_EQ(y.to_host(), sum);
  EXPECT_EQ(thread_state.device, 0);
}

TEST_F(TwoGpus, VectorOnTheOtherIsRefused) {
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  const Matrix<double> a(csr.view(), {.device = Device::cuda});
  DeviceBuffer<double> y(Vector{7});
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  const DeviceBuffer<double> x(ones);
  EXPECT_TRUE(throws("x is in another GPU's memory", [&] { a.multiply(x, y); }));
  EXPECT_EQ(y.to_host(), Vector{7});
  EXPECT_EQ(thread_state.device, 0);
}

TEST_F(TwoGpus, StreamOfTheOtherIsRefused) {
  const Matrix<double> a(csr.view(), {.device = Device::cuda, .ordinal = 1});
  const DeviceBuffer<double> x(ones, 1);
  DeviceBuffer<double> y(Vector{7}, 1);
  const auto stream = make_stream();
  EXPECT_TRUE(
      throws("invalid resource handle", [&] { a.multiply(x, y, {.stream = stream.get()}); }));
  EXPECT_EQ(y.to_host(), Vector{7});
}

TEST_F(TwoGpus, VectorLongerThanItsAllocationIsRefused) {
  const Matrix<double> a(csr.view(), {.device = Device::cuda});
  const DeviceBuffer<double> x(ones.size() - 1);
  DeviceBuffer<double> y(1);
  EXPECT_TRUE(throws("x runs past the end", [&] { a.multiply({x.data(), ones.size()}, y); }));
}

// Only the pages of x that hold a stored column are ever touched.
TEST(WidestMatrix, ReachesItsFirstAndLastColumnOnBothBackEnds) {
  constexpr std::int32_t cols = std::numeric_limits<std::int32_t>::max();
  constexpr std::size_t bytes = cols * sizeof(float);
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  const std::span x(static_cast<float*>(pages), cols);
  x.front() = 1;
  x[cols - 8] = 10;
  x.back() = 100;
  const Csr<float> csr{
      3, cols, {0, 2, 3, 5}, {0, cols - 1, cols - 8, 0, cols - 1}, {1, 2, 3, 4, 5}};
  thread_state.host_memory_is_coherent = true;
  for (const Device device : {Device::cpu, Device::cuda}) {
    for (const Blocks blocks : {Blocks::automatic, Blocks::tile, Blocks::band, Blocks::segment}) {
      std::vector<float> y(3, -1);
      Matrix<float>(csr.view(), {.device = device, .blocks = blocks}).multiply(x, y);
      EXPECT_EQ(y, (std::vector<float>{201, 30, 504}));
    }
  }
  thread_state.host_memory_is_coherent = false;
  munmap(pages, bytes);
}

}  // namespace
}  // namespace bitspmv::test
