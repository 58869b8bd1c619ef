#include "python/engine.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "bitspmv/error.hpp"
#include "c/conversions.hpp"
#include "dense_checks.hpp"

namespace bitspmv::python {
namespace {

using c::elements;

template <class T>
T narrow(std::complex<double> number) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(number.real());
  } else {
    return static_cast<T>(number);
  }
}

template <class T, class AnyProduct>
MultiplyOptions<T> options_of(const AnyProduct& product) {
  return {.op = product.op,
          .alpha = narrow<T>(product.alpha),
          .beta = narrow<T>(product.beta),
          .stream = product.stream};
}

template <class T>
DenseView<T> view_of(const Columns& columns, std::int64_t rows, std::int64_t cols) {
  DenseView<T> view{rows, cols, {}, columns.order, columns.stride};
  view.values = elements<T>(columns.data, detail::Lines(view).extent());
  return view;
}

}  // namespace

Engine::AnyMatrix Engine::build(const detail::AnyView& view, const BuildOptions& options) {
  using enum detail::ValueType;
  if (view.values.type == f32) return Matrix<float>(view, options);
  if (view.values.type == f64) return Matrix<double>(view, options);
  if (view.values.type == complex_f32) return Matrix<std::complex<float>>(view, options);
  return Matrix<std::complex<double>>(view, options);
}

Engine::Engine(const detail::AnyView& view, const BuildOptions& options)
    : matrix_(build(view, options)),
      type_(view.values.type),
      rows_(view.rows),
      cols_(view.cols),
      serves_every_op_(options.transpose || options.accumulate == Accumulate::atomic),
      vectors_(options.vectors) {}

Device Engine::device() const {
  return std::visit([](const auto& a) { return a.device(); }, matrix_);
}

int Engine::ordinal() const {
  return std::visit([](const auto& a) { return a.ordinal(); }, matrix_);
}

std::int64_t Engine::entries() const {
  return std::visit([](const auto& a) { return a.entries(); }, matrix_);
}

const Plan& Engine::plan() const {
  return std::visit([](const auto& a) -> const Plan& { return a.plan(); }, matrix_);
}

void Engine::prepare_transpose(Stream stream) {
  const std::unique_lock lock(mutex_);
  try {
    std::visit([&](auto& a) { a.prepare_transpose(stream); }, matrix_);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) +
                    " (the first transposed product builds a second plan; transpose=True builds it "
                    "with the matrix, and accumulate=\"atomic\" needs none)",
                error.kind());
  }
  serves_every_op_ = true;
}

std::shared_lock<FairSharedMutex> Engine::lock_for(Op op, Stream stream) {
  if (op != Op::none && !serves_every_op_) prepare_transpose(stream);
  return std::shared_lock(mutex_);
}

void Engine::multiply(const Product& product) {
  const auto lock = lock_for(product.op, product.stream);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        a.multiply(elements<T>(product.x, x_size(product.op)),
                   elements<T>(product.y, y_size(product.op)), options_of<T>(product));
      },
      matrix_);
}

bool Engine::multiply_many_if_disjoint(const ManyProduct& product) {
  const auto lock = lock_for(product.op, product.stream);
  return std::visit(
      [&]<class T>(const Matrix<T>& a) {
        const DenseView<T> x = view_of<T>(product.x, x_size(product.op), product.vectors);
        const DenseView<T> y = view_of<T>(product.y, y_size(product.op), product.vectors);
        if (!detail::are_disjoint(x, y)) return false;
        a.multiply_many(x, y, options_of<T>(product));
        return true;
      },
      matrix_);
}

void Engine::multiply_dot(const Product& product, void* dot) {
  const auto lock = lock_for(product.op, product.stream);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        a.multiply_dot(elements<T>(product.x, x_size(product.op)),
                       elements<T>(product.y, y_size(product.op)), on_device(static_cast<T*>(dot)),
                       options_of<T>(product));
      },
      matrix_);
}

void Engine::residual(const Product& product, const void* b, void* norm) {
  const auto lock = lock_for(product.op, product.stream);
  const std::int64_t rows = y_size(product.op);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        a.residual(elements<T>(product.x, x_size(product.op)), elements<T>(b, rows),
                   elements<T>(product.y, rows), on_device(static_cast<Real<T>*>(norm)),
                   {.op = product.op, .stream = product.stream});
      },
      matrix_);
}

void Engine::relax(const Sweep& sweep) const {
  const std::shared_lock lock(mutex_);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        a.relax(elements<T>(sweep.x, cols_), elements<T>(sweep.y, rows_),
                {.b = elements<T>(sweep.b, sweep.b == nullptr ? 0 : rows_),
                 .scale = elements<T>(sweep.scale, sweep.scale == nullptr ? 0 : rows_),
                 .alpha = narrow<T>(sweep.alpha),
                 .beta = narrow<T>(sweep.beta),
                 .gamma = narrow<T>(sweep.gamma),
                 .stream = sweep.stream});
      },
      matrix_);
}

void Engine::prepare_vectors(std::int64_t vectors, Stream stream) {
  if (vectors <= vectors_) return;
  const std::unique_lock lock(mutex_);
  const auto count =
      static_cast<int>(std::min<std::int64_t>(vectors, std::numeric_limits<int>::max()));
  std::visit([&](auto& a) { a.prepare_vectors(count, stream); }, matrix_);
  vectors_ = std::max<std::int64_t>(vectors_, vectors);
}

void Engine::update_values(const void* values, std::size_t count, Stream stream) {
  const std::unique_lock lock(mutex_);
  ++updates_;
  std::visit([&]<class T>(Matrix<T>& a) { a.update_values(elements<T>(values, count), stream); },
             matrix_);
}

void Engine::to_csr(void* offsets, void* columns, void* values, Stream stream) const {
  const std::shared_lock lock(mutex_);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        a.to_csr(elements<std::int64_t>(offsets, rows_ + 1),
                 elements<std::int32_t>(columns, a.entries()), elements<T>(values, a.entries()),
                 stream);
      },
      matrix_);
}

void Engine::diagonal(void* into, bool is_on_host, Stream stream) const {
  const std::shared_lock lock(mutex_);
  std::visit(
      [&]<class T>(const Matrix<T>& a) {
        if (is_on_host && a.device() == Device::cuda) {
          std::ranges::copy(a.diagonal(stream), static_cast<T*>(into));
        } else {
          a.diagonal(elements<T>(into, std::min(rows_, cols_)), stream);
        }
      },
      matrix_);
}

}  // namespace bitspmv::python
