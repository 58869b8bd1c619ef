// Promise 6 for host threads. Streams and graphs are in cuda/.
#include "tests/support/geometry.hpp"
#include "tests/support/subject.hpp"
#include "tests/support/threads.hpp"

namespace bitspmv::test {
namespace {

class HostThreads : public VariantTest {
 protected:
  static constexpr unsigned thread_count = 4;

  /// Adds A·x to y again and again, with an x of the thread's own, so no wrong sum goes unseen.
  void accumulate(const Subject& subject, unsigned thread, Workspace* workspace) const {
    const Operands operands = integer_operands(a, 1, 1, thread);
    const auto product = subject.prepare(operands);
    for (int i = 0; i < repeats; ++i) product->multiply(nullptr, workspace);
    EXPECT_TRUE(equal_rows(product->result(), subject.expected(operands, repeats)));
  }

  const int repeats = static_cast<int>(scaled(8, 2));
  const Csr<double> a = dense(2, scaled(40, 2) * block_width(GetParam().blocks) + 1);
};

TEST_P(HostThreads, ShareTheMatrixsOwnScratch) {
  const auto subject = Subject::build(a, GetParam());
  on_threads(thread_count, [&](unsigned thread) { accumulate(*subject, thread, nullptr); });
}

TEST_P(HostThreads, OverlapWithWorkspaces) {
  const auto subject = Subject::build(a, GetParam());
  on_threads(thread_count, [&](unsigned thread) {
    Workspace workspace = subject->workspace();
    accumulate(*subject, thread, thread == 0 ? nullptr : &workspace);
  });
}

TEST_P(HostThreads, BuildTheirOwnMatrices) {
  on_threads(thread_count,
             [&](unsigned thread) { accumulate(*Subject::build(a, GetParam()), thread, nullptr); });
}

BITSPMV_RUN_IN_VARIANTS(HostThreads);

}  // namespace
}  // namespace bitspmv::test
