// Chebyshev smoothing, as multigrid uses it. Each sweep is one `relax`, a CUDA graph holds the
// sweeps, and the result is checked against the textbook's loops on the host.
#include <cuda_runtime.h>

#include <bitspmv/bitspmv.hpp>
#include <cmath>
#include <cstdio>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "laplacian.hpp"

namespace {

using Vector = std::vector<double>;

constexpr int degree = 4;  // Even, so that the last sweep writes x.
constexpr int smoothings = 3;
// The eigenvalues of D⁻¹·A to damp: from 0.5 to 2, which a coarser grid cannot represent.
constexpr double centre = 1.25;
constexpr double radius = 0.75;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// xₖ₊₁ = ωₖ·(xₖ + D⁻¹·(b − A·xₖ) / centre) + (1 − ωₖ)·xₖ₋₁, which overwrites xₖ₋₁.
Vector smooth_on_gpu(const bitspmv::Matrix<double>& a, const Vector& inverse, const Vector& rhs) {
  const bitspmv::DeviceBuffer<double> inverse_diagonal(inverse);
  const bitspmv::DeviceBuffer<double> b(rhs);
  bitspmv::DeviceBuffer<double> x(rhs.size());
  bitspmv::DeviceBuffer<double> spare(rhs.size());

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  std::span<double> current = x;
  std::span<double> previous = spare;
  double omega = 1;
  for (int k = 0; k < degree; ++k) {
    a.relax(current, previous,
            {.b = b,
             .scale = inverse_diagonal,
             .alpha = omega / centre,
             .beta = 1 - omega,
             .gamma = omega,
             .stream = stream});
    std::swap(current, previous);
    omega = 1 / (1 - (k == 0 ? 2 : omega) * std::pow(radius / centre / 2, 2));
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t smoother = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&smoother, graph, 0));

  for (int i = 0; i < smoothings; ++i) check(cudaGraphLaunch(smoother, stream));
  Vector result = x.to_host(stream);
  check(cudaGraphExecDestroy(smoother));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(stream));
  return result;
}

// The same polynomial from a residual and a step.
void smooth_on_host(const bitspmv::Csr<double>& a, const Vector& inverse, const Vector& b,
                    Vector& x) {
  Vector step(x.size());
  double rho = radius / centre;
  for (int k = 0; k < degree; ++k) {
    const double next_rho = k == 0 ? rho : 1 / (2 * centre / radius - rho);
    const double weight = k == 0 ? 1 / centre : 2 * next_rho / radius;
    for (int i = 0; i < a.rows; ++i) {
      double r = b[i];
      for (auto j = a.offsets[i]; j < a.offsets[i + 1]; ++j) r -= a.values[j] * x[a.columns[j]];
      step[i] = next_rho * rho * step[i] + weight * inverse[i] * r;
    }
    for (int i = 0; i < a.rows; ++i) x[i] += step[i];
    rho = next_rho;
  }
}

}  // namespace

int main() try {
  if (bitspmv::gpu_count() == 0) {
    std::puts("skipped: there is no usable GPU");
    return 77;
  }
  const bitspmv::Csr<double> csr = laplacian(40);
  const bitspmv::Matrix<double> a(csr.view(), {.device = bitspmv::Device::cuda});
  Vector inverse = a.diagonal();
  for (double& element : inverse) element = 1 / element;
  Vector b(csr.rows);
  for (int i = 0; i < csr.rows; ++i) b[i] = std::sin(i);

  const Vector x = smooth_on_gpu(a, inverse, b);

  Vector expected(csr.rows);
  for (int i = 0; i < smoothings; ++i) smooth_on_host(csr, inverse, b, expected);
  double difference = 0;
  for (int i = 0; i < csr.rows; ++i) difference = std::hypot(difference, x[i] - expected[i]);
  std::printf("%d sweeps, %.3g from the host's result\n", smoothings * degree, difference);
  return difference < 1e-11 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
