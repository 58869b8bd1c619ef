// The C functions that multiply.
#include <cstring>
#include <utility>

#include "arguments.hpp"
#include "c/constants.hpp"
#include "c/handles.hpp"

namespace bitspmv::c {
namespace {

bitspmv_multiply_options or_defaults(const bitspmv_multiply_options* options) {
  static constexpr bitspmv_multiply_options defaults = BITSPMV_MULTIPLY_OPTIONS_INIT;
  return options == nullptr ? defaults : read_struct(options, "options");
}

template <class T>
Scalar<T> scalar(const void* address, int is_on_device, T fallback, const char* name) {
  if (is_on_device != 0) return on_device(static_cast<const T*>(non_null(address, name)));
  if (address != nullptr) std::memcpy(&fallback, address, sizeof(T));
  return fallback;
}

template <class Options>
Workspace* workspace_of(const Options& options) {
  return options.workspace == nullptr ? nullptr : &options.workspace->workspace;
}

template <class T>
MultiplyOptions<T> multiply_options(const bitspmv_multiply_options& options) {
  return {.op = look_up(ops, options.op, "op"),
          .alpha = scalar(options.alpha, options.alpha_on_device, T{1}, "alpha"),
          .beta = scalar(options.beta, options.beta_on_device, T{0}, "beta"),
          .stream = options.stream,
          .workspace = workspace_of(options)};
}

ResidualOptions residual_options(const bitspmv_multiply_options& options) {
  if (options.alpha != nullptr || options.beta != nullptr) {
    throw Error("a residual takes no alpha or beta");
  }
  return {.op = look_up(ops, options.op, "op"),
          .stream = options.stream,
          .workspace = workspace_of(options)};
}

template <class T>
RelaxOptions<T> relax_options(const bitspmv_relax_options* given, std::size_t count) {
  if (given == nullptr) return {};
  const bitspmv_relax_options options = read_struct(given, "options");
  const auto if_given = [&](const void* data) {
    return elements<T>(data, data == nullptr ? 0 : count);
  };
  return {.b = if_given(options.b),
          .scale = if_given(options.scale),
          .alpha = scalar(options.alpha, options.alpha_on_device, T{1}, "alpha"),
          .beta = scalar(options.beta, options.beta_on_device, T{0}, "beta"),
          .gamma = scalar(options.gamma, options.gamma_on_device, T{1}, "gamma"),
          .stream = options.stream,
          .workspace = workspace_of(options)};
}

template <class T>
DenseView<T> dense_view(std::span<T> values, const bitspmv_dense_layout* given, const char* name,
                        const char* order_name) {
  const bitspmv_dense_layout layout = read_struct(given, name);
  return {layout.rows, layout.cols, values, look_up(orders, layout.order, order_name),
          layout.stride};
}

/// C++ returns a number that is not on the device, and so never sees its address. A vector whose
/// count is not `size` is left for C++ to refuse.
template <class Result, class T>
void check_outside(const void* result, const char* name, std::span<T> vector,
                   const char* vector_name, std::int64_t size) {
  if (std::cmp_not_equal(vector.size(), size)) return;
  detail::check_disjoint(elements<std::byte>(result, sizeof(Result)), name, vector, vector_name);
}

template <class T>
void store(void* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

}  // namespace
}  // namespace bitspmv::c

using namespace bitspmv;
using namespace bitspmv::c;

bitspmv_status bitspmv_workspace_create(const bitspmv_matrix* matrix,
                                        bitspmv_workspace** workspace) {
  if (workspace != nullptr) *workspace = nullptr;
  return with_matrix(matrix, [&](const auto& a) {
    non_null(workspace, "workspace");
    *workspace = new bitspmv_workspace{a.workspace()};
  });
}

void bitspmv_workspace_destroy(bitspmv_workspace* workspace) { delete workspace; }

bitspmv_status bitspmv_multiply(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                void* y, size_t y_count, const bitspmv_multiply_options* options) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    a.multiply(elements<T>(x, x_count), elements<T>(y, y_count),
               multiply_options<T>(or_defaults(options)));
  });
}

bitspmv_status bitspmv_multiply_dot(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                    void* y, size_t y_count, void* dot,
                                    const bitspmv_multiply_options* options) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    non_null(dot, "dot");
    const bitspmv_multiply_options& given = or_defaults(options);
    const MultiplyOptions<T> how = multiply_options<T>(given);
    const auto input = elements<T>(x, x_count);
    const auto output = elements<T>(y, y_count);
    if (given.result_on_device != 0) {
      a.multiply_dot(input, output, on_device(static_cast<T*>(dot)), how);
    } else {
      check_outside<T>(dot, "dot", input, "x", a.cols());
      check_outside<T>(dot, "dot", output, "y", a.rows());
      store(dot, a.multiply_dot(input, output, how));
    }
  });
}

bitspmv_status bitspmv_residual(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                const void* b, void* r, size_t r_count, void* norm,
                                const bitspmv_multiply_options* options) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    non_null(norm, "norm");
    const bitspmv_multiply_options& given = or_defaults(options);
    const ResidualOptions how = residual_options(given);
    const auto input = elements<T>(x, x_count);
    const auto target = elements<T>(b, r_count);
    const auto output = elements<T>(r, r_count);
    if (given.result_on_device != 0) {
      a.residual(input, target, output, on_device(static_cast<Real<T>*>(norm)), how);
    } else {
      const bool is_transposed = how.op != Op::none;
      const std::int64_t r_size = is_transposed ? a.cols() : a.rows();
      check_outside<Real<T>>(norm, "norm", input, "x", is_transposed ? a.rows() : a.cols());
      check_outside<Real<T>>(norm, "norm", output, "r", r_size);
      check_outside<Real<T>>(norm, "norm", target, "b", r_size);
      store(norm, a.residual(input, target, output, how));
    }
  });
}

bitspmv_status bitspmv_multiply_many(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                     const bitspmv_dense_layout* x_layout, void* y, size_t y_count,
                                     const bitspmv_dense_layout* y_layout,
                                     const bitspmv_multiply_options* options) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    a.multiply_many(dense_view(elements<T>(x, x_count), x_layout, "x_layout", "X's order"),
                    dense_view(elements<T>(y, y_count), y_layout, "y_layout", "Y's order"),
                    multiply_options<T>(or_defaults(options)));
  });
}

bitspmv_status bitspmv_relax(const bitspmv_matrix* matrix, const void* x, size_t x_count, void* y,
                             size_t y_count, const bitspmv_relax_options* options) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    a.relax(elements<T>(x, x_count), elements<T>(y, y_count), relax_options<T>(options, y_count));
  });
}
