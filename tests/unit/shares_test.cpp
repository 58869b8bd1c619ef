// How the CPU's blocks are divided among threads.
#include "cpu/shares.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "tests/support/built_on_host.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/imposed.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

class SharesTest : public testing::Test {
 protected:
  void SetUp() override {
    if (detail::thread_count(2) == 1) GTEST_SKIP() << "built without OpenMP";
  }

  /// For each thread, Σ weight_of(block) over the blocks that it is given.
  template <class WeightOf>
  static std::vector<std::int64_t> loads(const detail::BlockedMatrix& matrix, int threads,
                                         const WeightOf& weight_of) {
    std::mutex mutex;
    std::map<std::thread::id, std::int64_t> sums;
    detail::Shares(matrix.slabs.front().layouts, matrix.codes)
        .share_out(threads, [&](detail::KindId, std::int64_t first, std::int64_t last) {
          const std::scoped_lock lock(mutex);
          for (std::int64_t block = first; block < last; ++block)
            sums[std::this_thread::get_id()] += weight_of(block);
        });
    std::vector<std::int64_t> all;
    all.reserve(sums.size());
    for (const auto& [thread, sum] : sums) all.push_back(sum);
    return all;
  }
};

TEST_F(SharesTest, HaveEveryBlockOnceOnAnyNumberOfThreads) {
  // The larger one is claimed piece by piece on few threads.
  for (const std::int64_t rows : {std::int64_t{3 * panel_rows}, std::int64_t{200'000}}) {
    const auto matrix = built_on_host(banded(rows, rows, {0, 1, 9}), {},
                                      mixing({Blocks::tile, Blocks::band, Blocks::segment}));
    Indices firsts{0};
    detail::Kinds::for_each([&](auto kind) {
      firsts.push_back(firsts.back() + matrix.slabs.front().layouts[kind].block_count);
    });
    for (const int threads : {1, 2, 3, 7, 40}) {
      std::vector<std::atomic<int>> visits(matrix.plan.blocks);
      detail::Shares(matrix.slabs.front().layouts, matrix.codes)
          .share_out(threads, [&](detail::KindId kind, std::int64_t first, std::int64_t last) {
            for (std::int64_t block = first; block < last; ++block) ++visits[firsts[kind] + block];
          });
      EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }))
          << threads;
    }
  }
}

TEST_F(SharesTest, AreEvenInBytesNotInBlocks) {
  const auto a =
      pattern(4096, 5000, [](std::int64_t row) { return run(row, row < 1024 ? 60 : 4); });
  const auto matrix = built_on_host(a, {.blocks = Blocks::band, .compress = false});
  const auto diagonals = loads(matrix, 2, [&](std::int64_t block) {
    return matrix.slabs.front().layouts[detail::Bands{}].blocks[block].diagonals() + 1;
  });
  ASSERT_EQ(diagonals.size(), 2U);
  EXPECT_NEAR(diagonals[0], diagonals[1], 0.06 * static_cast<double>(diagonals[0]));
}

TEST_F(SharesTest, SplitOneGiantRow) {
  const auto matrix = built_on_host(dense(1, 400 * segment_entries), {.blocks = Blocks::segment});
  const auto blocks = loads(matrix, 4, [](std::int64_t) { return 1; });
  ASSERT_EQ(blocks.size(), 4U);
  for (const std::int64_t count : blocks) EXPECT_NEAR(count, 100, 1);
}

TEST_F(SharesTest, OfAThreadThatIsHeldUpGoToTheOthers) {
  const auto matrix = built_on_host(banded(400'000, 400'000, {0, 1, 9}), {.blocks = Blocks::band});
  std::atomic<std::int64_t> left = matrix.plan.blocks;
  std::atomic<bool> is_first = true;
  bool others_finished = false;
  detail::Shares(matrix.slabs.front().layouts, matrix.codes)
      .share_out(2, [&](detail::KindId, std::int64_t first, std::int64_t last) {
        left -= last - first;
        if (!is_first.exchange(false)) return;
        for (int waits = 0; left > 0 && waits < 10'000; ++waits)
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        others_finished = left == 0 && last - first < matrix.plan.blocks / 4;
      });
  EXPECT_TRUE(others_finished);
}

}  // namespace
}  // namespace bitspmv::test
