// Promises 5 and 6 for products with several vectors.
#include <cuda_runtime_api.h>

#include "bitspmv/bitspmv.hpp"
#include "tests/conformance/cuda/handles.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/solver_subject.hpp"

namespace bitspmv::test {
namespace {

class ManyStreams : public VariantTest {
 protected:
  // Every row is shared, so the products need scratch.
  const std::unique_ptr<SolverSubject> subject = SolverSubject::build(
      with_imaginary_integers(dense(scaled(200, 3), 2 * block_width(GetParam().blocks))),
      GetParam());
  const Owner<cudaStream_t> stream = make_stream();
};

TEST_P(ManyStreams, GraphFollowsItsScalarsAndOutlivesWiderScratch) {
  subject->prepare_vectors(2);
  auto columns = subject->columns_with_integers({.scalars = Place::device}, 4);
  const auto prepared = subject->prepare(columns, {4});
  const auto graph = capture(stream.get(), [&] { prepared->run(stream.get(), nullptr); });
  ASSERT_NE(graph, nullptr);
  subject->prepare_vectors(16);
  for (const Number alpha : {2, -3}) {
    for (Job& job : columns) job.alpha = alpha;
    prepared->set_scalars(alpha, 0, stream.get());
    ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
    EXPECT_TRUE(subject->is_exact(columns, prepared->outcome(stream.get())));
  }
}

TEST_P(ManyStreams, ShareTheScratchWithSingleProducts) {
  subject->prepare_vectors(4);
  const auto other_stream = make_stream();
  const auto columns = subject->columns_with_integers({}, 4);
  const auto many = subject->prepare(columns, {4});
  const auto single = subject->prepare(columns[1]);
  for (int round = 0; round < scaled(50, 2); ++round) {
    many->run(stream.get(), nullptr);
    single->run(other_stream.get(), nullptr);
  }
  EXPECT_TRUE(subject->is_exact(columns, many->outcome(stream.get())));
  EXPECT_TRUE(subject->is_exact(columns[1], single->outcome(other_stream.get())));
}

BITSPMV_RUN_IN_EACH_KIND(ManyStreams);

TEST(ManyInACapture, ScratchCannotGrow) {
  Matrix<double> a(dense(1, 2 * segment_entries).view(),
                   {.device = Device::cuda, .blocks = Blocks::segment});
  const auto stream = make_stream();
  const auto graph = capture(stream.get(), [&] {
    EXPECT_TRUE(throws("being captured", [&] { a.prepare_vectors(4, stream.get()); }));
  });
  EXPECT_NE(graph, nullptr) << "the refusal spoilt the capture";
}

}  // namespace
}  // namespace bitspmv::test
