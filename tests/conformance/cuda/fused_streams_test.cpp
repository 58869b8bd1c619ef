// Promises 5 and 6 for fused steps and for scalars on the device.
#include <cuda_runtime_api.h>

#include <array>
#include <vector>

#include "bitspmv/bitspmv.hpp"
#include "tests/conformance/cuda/handles.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/steps.hpp"

namespace bitspmv::test {
namespace {

class FusedStreams : public VariantTest {
 protected:
  // No row is shared, so only the reduction has scratch to clash in.
  const std::int64_t size = scaled(3000, 12);
  const std::unique_ptr<SolverSubject> subject =
      SolverSubject::build(with_imaginary_integers(banded(size, size, {-2, 0, 1})), GetParam());
  const Owner<cudaStream_t> stream = make_stream();
};

TEST_P(FusedStreams, GraphFollowsItsScalars) {
  Job job = subject->with_integers({.step = Step::dot, .beta = 1, .scalars = Place::device});
  const auto prepared = subject->prepare(job);
  const auto graph = capture(stream.get(), [&] { prepared->run(stream.get(), nullptr); });
  ASSERT_NE(graph, nullptr);
  for (const auto& [alpha, beta] : {std::pair<Number, Number>{{2, 1}, -1}, {0, 3}, {-3, 0}}) {
    prepared->set_scalars(job.alpha = alpha, job.beta = beta, stream.get());
    ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
    const Outcome outcome = prepared->outcome(stream.get());
    EXPECT_TRUE(subject->is_exact(job, outcome));
    job.y = outcome.y;
  }
}

TEST_P(FusedStreams, CaptureCannotReturnAResult) {
  for (const Step step : {Step::dot, Step::residual_in_place}) {
    const Job job = subject->with_integers({.step = step, .beta = 1, .result = Place::host});
    const auto prepared = subject->prepare(job);
    const auto graph = capture(stream.get(), [&] {
      EXPECT_TRUE(throws("captured cannot return", [&] { prepared->run(stream.get(), nullptr); }));
    });
    EXPECT_NE(graph, nullptr) << "the refusal spoilt the capture";
  }
}

TEST_P(FusedStreams, ShareOneMatrix) {
  struct Client {
    Job job;
    std::unique_ptr<PreparedJob> prepared;
    Workspace workspace;
    Owner<cudaStream_t> stream = make_stream();
  };
  std::vector<Client> clients;
  for (unsigned i = 0; i < scaled(8, 2); ++i) {
    const Job job = subject->with_integers({.step = i % 2 == 0 ? Step::dot : Step::residual}, i);
    clients.push_back({job, subject->prepare(job), subject->workspace()});
  }
  for (int round = 0; round < scaled(6, 1); ++round) {
    for (std::size_t i = 0; i < clients.size(); ++i) {
      clients[i].prepared->run(clients[i].stream.get(),
                               i % 3 == 1 ? &clients[i].workspace : nullptr);
    }
  }
  for (const Client& client : clients) {
    EXPECT_TRUE(subject->is_exact(client.job, client.prepared->outcome(client.stream.get())));
  }
}

BITSPMV_RUN_IN_ALL_TYPES(FusedStreams);

using StepsInStreams = VariantTest;

TEST_P(StepsInStreams, GraphAndStreamsShareOneMatrix) {
  const auto subject = SolverSubject::build(small_mesh(GetParam()), GetParam());
  const Job captured = subject->with_integers({.step = Step::dot}, 1);
  const Job first = subject->with_integers({}, 2);
  const Job second = subject->with_integers({}, 3);
  const std::array prepared{subject->prepare(captured), subject->prepare(first),
                            subject->prepare(second)};
  const std::array streams{make_stream(), make_stream(), make_stream()};
  const auto graph =
      capture(streams[0].get(), [&] { prepared[0]->run(streams[0].get(), nullptr); });
  ASSERT_NE(graph, nullptr);
  for (int round = 0; round < scaled(20, 1); ++round) {
    ASSERT_EQ(cudaGraphLaunch(graph.get(), streams[0].get()), cudaSuccess);
    for (const int i : {1, 2}) prepared[i]->run(streams[i].get(), nullptr);
  }
  EXPECT_TRUE(subject->is_exact(captured, prepared[0]->outcome(streams[0].get())));
  EXPECT_TRUE(subject->is_exact(first, prepared[1]->outcome(streams[1].get())));
  EXPECT_TRUE(subject->is_exact(second, prepared[2]->outcome(streams[2].get())));
}

BITSPMV_RUN_WITH_EACH_STEP(StepsInStreams);

using FusedChain = VariantTest;

// Kernels overlap, so one that read a scalar too soon would see the step before's.
TEST_P(FusedChain, EachStepTakesTheLastOnesResultAsItsAlpha) {
  const std::int64_t size = scaled(40'000, 40);
  const std::int64_t steps = scaled(21, 3);
  const Csr<double> identity = with_values(banded(size, size, {0}), Vector(size, 1));
  const Matrix<double> a(identity.view(), GetParam().uncompressed().options());
  // xᴴx = 2, so each step doubles the scalar.
  Vector two_ones(size);
  two_ones.front() = two_ones.back() = 1;
  const DeviceBuffer<double> x(two_ones);
  DeviceBuffer<double> y(size);
  DeviceBuffer<double> scalar(Vector{1});
  Workspace workspace = a.workspace();
  const auto stream = make_stream();
  const auto run_steps = [&] {
    for (std::int64_t step = 0; step < steps; ++step) {
      const auto place = on_device(scalar.data());
      a.multiply_dot(x, y, place,
                     {.alpha = place, .stream = stream.get(), .workspace = &workspace});
    }
  };
  run_steps();
  const auto graph = capture(stream.get(), run_steps);
  ASSERT_EQ(cudaGraphLaunch(graph.get(), stream.get()), cudaSuccess);
  EXPECT_EQ(scalar.to_host(stream.get())[0], std::int64_t{1} << 2 * steps);
}

INSTANTIATE_TEST_SUITE_P(, FusedChain,
                         testing::Values(Variant{Blocks::tile}, Variant{Blocks::band},
                                         Variant{Blocks::segment},
                                         Variant{Blocks::segment, Accumulate::atomic}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace bitspmv::test
