#include "bitspmv/matrix.hpp"

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "arguments.hpp"
#include "bitspmv/error.hpp"
#include "cuda/entry_points.hpp"
#include "format/input/view_checks.hpp"
#include "matrix_state.hpp"
#include "support/exhaustion.hpp"
#include "support/host_memory.hpp"
#include "support/parallel.hpp"

namespace bitspmv {
namespace {

using detail::check_enum;
using detail::max_threads;
using std::to_string;

std::uint64_t next_serial_number() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void check_options(const BuildOptions& options) {
  check_enum(options.device, Device::cuda, "device");
  check_enum(options.blocks, Blocks::segment, "blocks");
  check_enum(options.accumulate, Accumulate::atomic, "accumulate");
  if (options.threads < 0 || options.threads > max_threads) {
    throw Error("threads is " + to_string(options.threads) + ", but must be from 0 to " +
                to_string(max_threads));
  }
  if (options.expected_products < 1) {
    throw Error("expected_products is " + to_string(options.expected_products) +
                ", but must be at least 1");
  }
  detail::check_vector_count(options.vectors);
}

template <class T>
detail::StoredPlan<T> with_backend(detail::BlockedMatrix blocks, const BuildOptions& options,
                                   const detail::Imposed& imposed) {
  blocks.imposed_for_vectors = imposed.vectors;
  auto backend = options.device == Device::cuda ? detail::make_cuda_backend<T>(blocks, options)
                                                : detail::make_cpu_backend<T>(blocks, options);
  return {std::move(blocks), std::move(backend)};
}

}  // namespace

template <class T>
Matrix<T>::Matrix(const detail::AnyView& view, const BuildOptions& options)
    : Matrix(view, options, {}) {}

template <class T>
Matrix<T>::Matrix(const detail::AnyView& view, const BuildOptions& options,
                  const detail::Imposed& imposed) {
  check_options(options);
  detail::check_view(view, detail::value_type_of<T>);
  const bool is_on_gpu = options.device == Device::cuda;
  const bool is_symmetric = view.symmetry == Symmetry::symmetric ||
                            (view.symmetry == Symmetry::hermitian && std::is_floating_point_v<T>);
  BuildOptions settled = options;
  settled.ordinal = is_on_gpu ? detail::resolve_usable_gpu(options.ordinal) : 0;
  // Whether a Hermitian triangle needs the plan shows only once its diagonal has been read.
  const bool may_be_hermitian = view.symmetry == Symmetry::hermitian && !options.updatable;
  settled.transpose = options.transpose && !is_symmetric && !may_be_hermitian;
  const detail::Builder& builder = is_on_gpu ? detail::gpu_builder() : detail::host_builder();
  detail::report_exhaustion([&] {
    detail::Recipe recipe{settled, detail::value_type_of<T>};
    recipe.room = is_on_gpu ? detail::room_of_gpu(settled.ordinal, recipe.type)
                            : detail::DeviceRoom{.memory_bytes = detail::physical_memory()};
    recipe.imposed = imposed;
    detail::BuiltPlans plans = builder.build(view, recipe);
    recipe.options.stream = nullptr;
    detail::StoredPlan<T> forward = with_backend<T>(std::move(plans.forward), settled, imposed);
    state_ = std::make_unique<State>(State{next_serial_number(), std::move(recipe), is_symmetric,
                                           std::move(forward), std::nullopt, &builder});
    if (plans.transposed)
      state_->transposed = with_backend<T>(std::move(*plans.transposed), settled, imposed);
  });
  if (options.transpose) prepare_transpose(options.stream);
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
  return state().forward.blocks.rows;
}

template <class T>
std::int64_t Matrix<T>::cols() const {
  return state().forward.blocks.cols;
}

template <class T>
std::int64_t Matrix<T>::entries() const {
  return state().forward.blocks.entries;
}

template <class T>
Device Matrix<T>::device() const {
  return state().recipe.options.device;
}

template <class T>
int Matrix<T>::ordinal() const {
  return state().recipe.options.ordinal;
}

template <class T>
const Plan& Matrix<T>::plan() const {
  return state().forward.blocks.plan;
}

template <class T>
void Matrix<T>::prepare_transpose(Stream stream) {
  const State& matrix = state();
  if (matrix.forward_serves_every_op() || matrix.transposed) return;
  state_->transposed = detail::report_exhaustion([&] {
    detail::Recipe recipe = matrix.recipe;
    recipe.options.stream = stream;
    return with_backend<T>(matrix.builder->transpose(matrix.forward.blocks, recipe), recipe.options,
                           recipe.imposed);
  });
}

template class Matrix<float>;
template class Matrix<double>;
template class Matrix<std::complex<float>>;
template class Matrix<std::complex<double>>;

}  // namespace bitspmv
