// The CPU back end's threads, in a process that has plans of its own.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <filesystem>
#include <set>
#include <string>
#include <utility>

#include "bitspmv/matrix.hpp"
#include "support/parallel.hpp"
#include "tests/support/patterns.hpp"

namespace bitspmv::test {
namespace {

constexpr int team = 4;

class Threads : public testing::Test {
 protected:
  void SetUp() override {
    if (detail::thread_count(team) == 1) GTEST_SKIP() << "built without OpenMP";
  }

  static Matrix<double> tridiagonal(std::int64_t rows, int threads) {
    const Csr<double> a = banded(rows, rows, {-1, 0, 1});
    return Matrix(with_values(a, reals(a.entries(), 1)).view(), {.threads = threads});
  }

  static Vector product(const Matrix<double>& a) {
    const Vector x = reals(a.cols(), 2);
    Vector y(a.rows());
    a.multiply(x, y);
    return y;
  }

  static std::set<std::string> living_threads() {
    std::set<std::string> names;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      names.insert(task.path().filename());
    }
    return names;
  }
};

TEST_F(Threads, TakeTheCallersRoundingMode) {
  const auto threaded = tridiagonal(200'000, team);
  const auto serial = tridiagonal(200'000, 1);
  const Vector x = reals(serial.cols(), 2);
  const Vector nearest = product(threaded);
  Vector expected(x.size());
  Vector y(x.size());
  std::fesetround(FE_UPWARD);
  serial.multiply(x, expected);
  int differing_products = 0;
  for (int i = 0; i < 20; ++i) {
    threaded.multiply(x, y);
    differing_products += y == expected ? 0 : 1;
  }
  std::fesetround(FE_TONEAREST);
  EXPECT_NE(expected, nearest);
  EXPECT_EQ(differing_products, 0);
  EXPECT_EQ(product(threaded), nearest);
}

TEST_F(Threads, AreKeptBetweenMatricesOfDifferentSizes) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "under ThreadSanitizer each team has new threads";
#endif
  if (!std::filesystem::exists("/proc/self/task")) GTEST_SKIP() << "threads cannot be listed here";
  const auto large = tridiagonal(100'000, team);
  const auto small = tridiagonal(9000, team);
  product(large);
  const auto before = living_threads();
  product(small);
  product(large);
  EXPECT_EQ(living_threads(), before);
}

TEST_F(Threads, ComeFromAnotherRunnerWhileOneIsInPlace) {
  const auto a = tridiagonal(100'000, team);
  const Vector expected = product(a);
  static int teams = 0;
  {
    const detail::OtherTeamRunner in_turn([](int size, detail::TeamTask task, const void* context) {
      ++teams;
      for (int member = size - 1; member >= 0; --member) task(context, member, size);
    });
    EXPECT_EQ(product(a), expected);
    EXPECT_EQ(product(tridiagonal(100'000, team)), expected);
  }
  EXPECT_GT(std::exchange(teams, 0), 1);
  product(a);
  EXPECT_EQ(teams, 0);
}

TEST_F(Threads, AreNotAwaitedInAForkedChild) {
  const auto a = tridiagonal(100'000, team);
  const Vector expected = product(a);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(60);
    _exit(product(a) == expected ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace bitspmv::test
