// Which of a matrix's plans serves a product, and with which scratch.
#pragma once

#include <type_traits>

#include "arguments.hpp"
#include "matrix_state.hpp"

namespace bitspmv::detail {

/// How op(A) is multiplied.
template <class T>
struct Route {
  const Backend<T>* backend;
  bool scatters;
  bool conjugates;
  Scratch* scratch;  ///< the workspace's, or null
};

template <class T>
Route<T> route_of(const Matrix<T>& matrix, Op op, const Workspace* workspace) {
  const auto& state = MatrixAccess::state(matrix);
  const bool transposes = op != Op::none && !state.forward_serves_every_op();
  const bool has_plan = transposes && state.transposed;
  if (transposes && !has_plan && state.recipe.options.accumulate != Accumulate::atomic) {
    throw Error(
        "a deterministic transposed product needs the transposed plan: build the matrix with "
        ".transpose = true, call prepare_transpose(), or use Accumulate::atomic");
  }
  const StoredPlan<T>& plan = has_plan ? *state.transposed : state.forward;
  // A Hermitian matrix's blocks hold Aᴴ. All others hold Aᵀ, or are read as it.
  const Op conjugating_op = plan.blocks.is_hermitian ? Op::transpose : Op::adjoint;
  Route<T> route{plan.backend.get(), transposes && !has_plan, op == conjugating_op, nullptr};
  if (workspace == nullptr) return route;

  const auto* const own = MatrixAccess::state(*workspace);
  if (own == nullptr) throw Error("the workspace has been moved from");
  if (own->owner != state.serial_number) throw Error("the workspace belongs to another matrix");
  if (has_plan && !own->transposed) {
    throw Error("the workspace was made before prepare_transpose(), and serves Op::none only");
  }
  route.scratch = (has_plan ? own->transposed : own->forward).get();
  return route;
}

/// What a `Scalar` holds.
template <class T>
struct GivenScalar {
  T value;
  const T* pointer = nullptr;
  bool is_on_device = false;

  static GivenScalar of(const Scalar<T>& scalar) {
    return MatrixAccess::parts<GivenScalar>(scalar);
  }

  [[nodiscard]] Factor<Number<T>> factor() const {
    const auto* const in_memory = reinterpret_cast<const Number<T>*>(pointer);
    if constexpr (std::is_floating_point_v<T>) {
      return {value, in_memory};
    } else {
      return {{value.real(), value.imag()}, in_memory};
    }
  }
};

}  // namespace bitspmv::detail
