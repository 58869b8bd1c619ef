#include "bitspmv/matrix.hpp"

#include <atomic>
#include <cstdint>
#include <new>
#include <string>
#include <utility>

#include "backend.hpp"
#include "bitspmv/error.hpp"
#include "format/blocked_matrix.hpp"

namespace bitspmv {
namespace {

using std::to_string;

/// Unlike an address, a serial number is never reused by a later matrix.
std::uint64_t next_serial_number() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

template <class Enum>
void check_enum(Enum value, Enum last, const char* name) {
  if (value < Enum{} || value > last) {
    throw Error(std::string(name) + " has the unknown value " + to_string(static_cast<int>(value)));
  }
}

void check_options(const BuildOptions& options) {
  check_enum(options.device, Device::cuda, "device");
  check_enum(options.blocks, Blocks::segment, "blocks");
  check_enum(options.accumulate, Accumulate::atomic, "accumulate");
  constexpr int max_threads = 4096;  // OpenMP ends the process when it cannot start a thread.
  if (options.threads < 0 || options.threads > max_threads) {
    throw Error("threads is " + to_string(options.threads) + ", but must be from 0 to " +
                to_string(max_threads));
  }
}

template <class T>
void check_vector(std::span<const T> vector, const char* name, std::int32_t size,
                  const char* dimension) {
  if (std::cmp_not_equal(vector.size(), size)) {
    throw Error(std::string(name) + " has " + to_string(vector.size()) +
                " elements, but the matrix has " + to_string(size) + " " + dimension);
  }
  if (vector.empty()) return;
  if (vector.data() == nullptr) throw Error(std::string(name) + " is a null pointer");
  if (reinterpret_cast<std::uintptr_t>(vector.data()) % alignof(T) != 0) {
    throw Error(std::string(name) + " is not aligned to " + to_string(alignof(T)) + " bytes");
  }
}

template <class T>
void check_disjoint(std::span<const T> x, std::span<const T> y) {
  const auto x_begin = reinterpret_cast<std::uintptr_t>(x.data());
  const auto y_begin = reinterpret_cast<std::uintptr_t>(y.data());
  if (!x.empty() && !y.empty() && x_begin < y_begin + y.size_bytes() &&
      y_begin < x_begin + x.size_bytes()) {
    throw Error("x and y overlap");
  }
}

template <class Make>
auto report_exhaustion(const Make& make) {
  try {
    return make();
  } catch (const std::bad_alloc&) {
    throw Error("out of host memory");
  }
}

}  // namespace

Workspace::Workspace(std::uint64_t owner, std::unique_ptr<detail::Scratch> scratch)
    : owner_(owner), scratch_(std::move(scratch)) {}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

template <class T>
struct Matrix<T>::State {
  State(detail::BlockedMatrix<T> matrix, const BuildOptions& options)
      : rows(matrix.rows),
        cols(matrix.cols),
        entries(matrix.entries),
        device(options.device),
        atomic(options.accumulate == Accumulate::atomic),
        plan(matrix.plan),
        backend(device == Device::cuda ? detail::make_cuda_backend(matrix, options)
                                       : detail::make_cpu_backend(std::move(matrix), options)) {}

  std::uint64_t serial_number = next_serial_number();
  std::int32_t rows;
  std::int32_t cols;
  std::int64_t entries;
  Device device;
  bool atomic;
  Plan plan;
  std::unique_ptr<detail::Backend<T>> backend;
};

template <class T>
Matrix<T>::Matrix(const detail::AnyCsrView<T>& csr, const BuildOptions& options) {
  check_options(options);
  const detail::CacheRoom room = options.device == Device::cuda
                                     ? detail::cache_room_of_gpu<T>(options.ordinal)
                                     : detail::CacheRoom{};
  state_ = report_exhaustion(
      [&] { return std::make_unique<State>(detail::build_blocked(csr, options, room), options); });
}

template <class T>
Matrix<T>::Matrix(Matrix&&) noexcept = default;
template <class T>
Matrix<T>& Matrix<T>::operator=(Matrix&&) noexcept = default;
template <class T>
Matrix<T>::~Matrix() = default;

template <class T>
auto Matrix<T>::state() const -> const State& {
  if (!state_) throw Error("the matrix has been moved from");
  return *state_;
}

template <class T>
std::int64_t Matrix<T>::rows() const {
  return state().rows;
}

template <class T>
std::int64_t Matrix<T>::cols() const {
  return state().cols;
}

template <class T>
std::int64_t Matrix<T>::entries() const {
  return state().entries;
}

template <class T>
Device Matrix<T>::device() const {
  return state().device;
}

template <class T>
const Plan& Matrix<T>::plan() const {
  return state().plan;
}

template <class T>
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y,
                         const MultiplyOptions<T>& options) const {
  const State& matrix = state();
  check_vector(x, "x", matrix.cols, "columns");
  check_vector<T>(y, "y", matrix.rows, "rows");
  check_disjoint<T>(x, y);
  detail::Scratch* scratch = nullptr;
  if (options.workspace != nullptr) {
    scratch = options.workspace->scratch_.get();
    if (scratch == nullptr) throw Error("the workspace has been moved from");
    if (options.workspace->owner_ != matrix.serial_number) {
      throw Error("the workspace belongs to another matrix");
    }
  }
  if (y.empty()) return;
  matrix.backend->multiply({.x = x.data(),
                            .y = y.data(),
                            .alpha = options.alpha.value_,
                            .beta = options.beta.value_,
                            .rows = matrix.rows,
                            .cols = matrix.cols,
                            .atomic = matrix.atomic,
                            .partials = nullptr,
                            .arrivals = nullptr},
                           options.stream, scratch);
}

template <class T>
Workspace Matrix<T>::workspace() const {
  const State& matrix = state();
  return {matrix.serial_number, report_exhaustion([&] { return matrix.backend->make_scratch(); })};
}

template class Matrix<float>;
template class Matrix<double>;

}  // namespace bitspmv
