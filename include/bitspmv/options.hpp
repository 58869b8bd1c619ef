// Options for building and for multiplying. Set their fields by name.
#pragma once

#include <cstdint>
#include <span>

#include "bitspmv/scalar.hpp"

struct CUstream_st;

namespace bitspmv {

/// The same type as `cudaStream_t`. Null is CUDA's legacy default stream.
using Stream = CUstream_st*;

enum class Device { cpu, cuda };

/// The kind of block that stores a panel of rows.
enum class Blocks {
  automatic,  ///< the planner chooses for each panel
  tile,
  band,
  segment,
};

/// How a row that several blocks share is finished.
enum class Accumulate {
  segmented,  ///< partial sums are added in a fixed order: the same bits on every run
  atomic,     ///< y is scaled by β, then blocks add into it: no scratch memory
};

/// What a product does to the matrix first.
enum class Op {
  none,       ///< A
  transpose,  ///< Aᵀ
  adjoint,    ///< Aᴴ, which for a real matrix is Aᵀ
};

/// As an ordinal: the GPU that is current on the calling thread.
inline constexpr int current_gpu = -1;

struct BuildOptions {
  Device device = Device::cpu;
  int ordinal = current_gpu;  ///< which GPU
  Blocks blocks = Blocks::automatic;
  Accumulate accumulate = Accumulate::segmented;
  bool transpose = false;   ///< also build the plan for Aᵀx and Aᴴx, a second copy
  bool updatable = false;   ///< allow `update_values`; it turns `compress` off
  bool compress = true;     ///< store the values in fewer bytes where that loses nothing
  int threads = 0;          ///< for the build and for CPU products; 0 follows OpenMP
  Stream stream = nullptr;  ///< carries the build's GPU work
  /// How many products will follow. The build takes only the steps that pay within that many.
  std::int64_t expected_products = 1000;
  /// The most vectors that `multiply_many` has scratch for. More go in slices, which is slower.
  int vectors = 1;
};

class Workspace;

template <class T>
struct MultiplyOptions {
  Op op = Op::none;
  Scalar<T> alpha = T{1};
  Scalar<T> beta = T{0};
  Stream stream = nullptr;         ///< a CPU matrix ignores it
  Workspace* workspace = nullptr;  ///< from `Matrix::workspace()`; null uses the matrix's own
};

struct ResidualOptions {
  Op op = Op::none;
  Stream stream = nullptr;
  Workspace* workspace = nullptr;
};

/// The parts of y ← α·d∘(b − A·x) + β·y + γ·x.
template <class T>
struct RelaxOptions {
  std::span<const T> b{};      ///< empty means 0
  std::span<const T> scale{};  ///< d, such as the diagonal's reciprocals; empty means 1
  Scalar<T> alpha = T{1};
  Scalar<T> beta = T{0};
  Scalar<T> gamma = T{1};
  Stream stream = nullptr;
  Workspace* workspace = nullptr;
};

}  // namespace bitspmv
