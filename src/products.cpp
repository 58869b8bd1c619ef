// Matrix's products with one vector: their arguments are checked here, and a back end does the
// work.
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "arguments.hpp"
#include "routes.hpp"
#include "support/exhaustion.hpp"

namespace bitspmv {
namespace {

using detail::check_disjoint;
using detail::GivenScalar;
using detail::Reduction;

struct Result {
  Reduction reduction = Reduction::none;
  void* address = nullptr;
  bool is_returned = false;
};

/// The arguments of any product.
template <class T>
struct Call {
  std::span<const T> x;
  std::span<T> y;
  bool subtracts = false;
  std::optional<std::span<const T>> b{};
  std::optional<std::span<const T>> d{};
  GivenScalar<T> alpha{T{1}};
  GivenScalar<T> beta{T{0}};
  GivenScalar<T> gamma{T{0}};
  Result result{};
  Op op = Op::none;
  Stream stream = nullptr;
  const Workspace* workspace = nullptr;
};

template <class T>
Call<T> product_call(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options,
                     Result result = {}) {
  return {.x = x,
          .y = y,
          .alpha = GivenScalar<T>::of(options.alpha),
          .beta = GivenScalar<T>::of(options.beta),
          .result = result,
          .op = options.op,
          .stream = options.stream,
          .workspace = options.workspace};
}

template <class T>
Call<T> residual_call(std::span<const T> x, std::span<const T> b, std::span<T> r,
                      const ResidualOptions& options, Result result) {
  return {.x = x,
          .y = r,
          .subtracts = true,
          .b = b,
          .result = result,
          .op = options.op,
          .stream = options.stream,
          .workspace = options.workspace};
}

template <class T>
void check_square(const Matrix<T>& a, const char* product) {
  if (a.rows() == a.cols()) return;
  throw Error(std::string(product) + " needs a square matrix, but this one has " +
              std::to_string(a.rows()) + " rows and " + std::to_string(a.cols()) + " columns");
}

template <class T>
void check_vectors(const Call<T>& call, const detail::BlockedMatrix& a) {
  const auto check = [&](auto vector, const char* name, bool spans_columns) {
    detail::check_vector(vector, name, spans_columns ? a.cols : a.rows,
                         spans_columns ? "columns" : "rows");
  };
  const bool transposes = call.op != Op::none;
  const char* const y_name = call.result.reduction == Reduction::norm ? "r" : "y";
  check(call.x, "x", !transposes);
  check(call.y, y_name, transposes);
  check_disjoint(call.x, "x", call.y, y_name);
  if (call.b) {
    check(*call.b, "b", transposes);
    if (call.b->data() != call.y.data()) check_disjoint(*call.b, "b", call.y, y_name);
  }
  if (call.d) {
    check(*call.d, "scale", transposes);
    check_disjoint(*call.d, "scale", call.y, y_name);
  }
}

template <class T>
void check_scalar(const GivenScalar<T>& scalar, const char* name, std::span<T> y) {
  if (!scalar.is_on_device) return;
  detail::check_address(scalar.pointer, alignof(T), name);
  check_disjoint(std::span(scalar.pointer, 1), name, y, "y");
}

template <class Value, class T>
void check_result(const Call<T>& call, const char* name, const char* y_name) {
  detail::check_address(call.result.address, alignof(Value), name);
  const std::span result(static_cast<const Value*>(call.result.address), 1);
  check_disjoint(result, name, call.x, "x");
  check_disjoint(result, name, call.y, y_name);
  if (call.b) check_disjoint(result, name, *call.b, "b");
}

template <class T>
void check_call(const Call<T>& call, const detail::BlockedMatrix& a) {
  detail::check_enum(call.op, Op::adjoint, "op");
  check_vectors(call, a);
  check_scalar(call.alpha, "alpha", call.y);
  check_scalar(call.beta, "beta", call.y);
  check_scalar(call.gamma, "gamma", call.y);
  if (call.result.reduction == Reduction::dot) check_result<T>(call, "dot", "y");
  if (call.result.reduction == Reduction::norm) check_result<Real<T>>(call, "norm", "r");
}

template <class T>
detail::FusedProduct<detail::Number<T>> product_of(const Call<T>& call, Accumulate accumulate) {
  using Number = detail::Number<T>;
  const auto numbers = [](const T* elements) { return reinterpret_cast<const Number*>(elements); };
  return {{.x = numbers(call.x.data()),
           .y = reinterpret_cast<Number*>(call.y.data()),
           .rows = static_cast<std::int32_t>(call.y.size()),
           .cols = static_cast<std::int32_t>(call.x.size()),
           .atomic = accumulate == Accumulate::atomic},
          {.alpha = call.alpha.factor(),
           .beta = call.beta.factor(),
           .gamma = call.gamma.factor(),
           .subtracts = call.subtracts,
           .b = call.b ? numbers(call.b->data()) : nullptr,
           .d = call.d ? numbers(call.d->data()) : nullptr},
          call.result.reduction};
}

template <class T>
void run(const Matrix<T>& matrix, const Call<T>& call) {
  const auto& state = detail::MatrixAccess::state(matrix);
  check_call(call, state.forward.blocks);
  const detail::Route<T> route = detail::route_of(matrix, call.op, call.workspace);
  if (call.y.empty() && call.result.reduction == Reduction::none) return;
  route.backend->multiply({.product = product_of(call, state.recipe.options.accumulate),
                           .scatters = route.scatters,
                           .conjugates = route.conjugates,
                           .result = call.result.address,
                           .result_is_returned = call.result.is_returned,
                           .stream = call.stream,
                           .scratch = route.scratch});
}

}  // namespace

Workspace::Workspace(std::unique_ptr<State> state) : state_(std::move(state)) {}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

template <class T>
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y,
                         const MultiplyOptions<T>& options) const {
  run(*this, product_call(x, y, options));
}

template <class T>
void Matrix<T>::multiply_dot(std::span<const T> x, std::span<T> y, OnDevice<T> dot,
                             const MultiplyOptions<T>& options) const {
  check_square(*this, "multiply_dot");
  run(*this, product_call(x, y, options, {Reduction::dot, dot.pointer(), false}));
}

template <class T>
T Matrix<T>::multiply_dot(std::span<const T> x, std::span<T> y,
                          const MultiplyOptions<T>& options) const {
  check_square(*this, "multiply_dot");
  T dot{};
  run(*this, product_call(x, y, options, {Reduction::dot, &dot, true}));
  return dot;
}

template <class T>
void Matrix<T>::residual(std::span<const T> x, std::span<const T> b, std::span<T> r,
                         OnDevice<Real<T>> norm, const ResidualOptions& options) const {
  run(*this, residual_call(x, b, r, options, {Reduction::norm, norm.pointer(), false}));
}

template <class T>
Real<T> Matrix<T>::residual(std::span<const T> x, std::span<const T> b, std::span<T> r,
                            const ResidualOptions& options) const {
  Real<T> norm{};
  run(*this, residual_call(x, b, r, options, {Reduction::norm, &norm, true}));
  return norm;
}

template <class T>
void Matrix<T>::relax(std::span<const T> x, std::span<T> y, const RelaxOptions<T>& options) const {
  check_square(*this, "relax");
  const auto if_given = [](std::span<const T> vector) {
    return vector.empty() ? std::nullopt : std::optional(vector);
  };
  run<T>(*this, {.x = x,
                 .y = y,
                 .subtracts = true,
                 .b = if_given(options.b),
                 .d = if_given(options.scale),
                 .alpha = GivenScalar<T>::of(options.alpha),
                 .beta = GivenScalar<T>::of(options.beta),
                 .gamma = GivenScalar<T>::of(options.gamma),
                 .stream = options.stream,
                 .workspace = options.workspace});
}

template <class T>
Workspace Matrix<T>::workspace() const {
  const State& matrix = state();
  return detail::report_exhaustion([&] {
    auto workspace = std::make_unique<Workspace::State>();
    workspace->owner = matrix.serial_number;
    workspace->forward = matrix.forward.backend->make_scratch();
    if (matrix.transposed) workspace->transposed = matrix.transposed->backend->make_scratch();
    return Workspace(std::move(workspace));
  });
}

// A class is instantiated in one file only, which is matrix.cpp.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define BITSPMV_INSTANTIATE(T)                                                                    \
  template void Matrix<T>::multiply(std::span<const T>, std::span<T>, const MultiplyOptions<T>&)  \
      const;                                                                                      \
  template void Matrix<T>::multiply_dot(std::span<const T>, std::span<T>, OnDevice<T>,            \
                                        const MultiplyOptions<T>&) const;                         \
  template T Matrix<T>::multiply_dot(std::span<const T>, std::span<T>, const MultiplyOptions<T>&) \
      const;                                                                                      \
  template void Matrix<T>::residual(std::span<const T>, std::span<const T>, std::span<T>,         \
                                    OnDevice<Real<T>>, const ResidualOptions&) const;             \
  template Real<T> Matrix<T>::residual(std::span<const T>, std::span<const T>, std::span<T>,      \
                                       const ResidualOptions&) const;                             \
  template void Matrix<T>::relax(std::span<const T>, std::span<T>, const RelaxOptions<T>&) const; \
  template Workspace Matrix<T>::workspace() const;
// NOLINTEND(bugprone-macro-parentheses)
BITSPMV_INSTANTIATE(float)
BITSPMV_INSTANTIATE(double)
BITSPMV_INSTANTIATE(std::complex<float>)
BITSPMV_INSTANTIATE(std::complex<double>)

}  // namespace bitspmv
