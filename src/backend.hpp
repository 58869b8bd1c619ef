// What Matrix needs of a device.
#pragma once

#include <memory>

#include "bitspmv/options.hpp"
#include "format/blocked_matrix.hpp"
#include "kernels/many.hpp"
#include "kernels/product.hpp"

namespace bitspmv::detail {

/// The slots and terms of one product at a time, in a back end's memory.
class Scratch {
 public:
  virtual ~Scratch() = default;
};

/// One product, already checked. T is a `Number`.
template <class T>
struct Request {
  FusedProduct<T> product;  ///< without its scratch
  bool scatters;            ///< op(A) is the transpose of what is stored; only if it is atomic
  bool conjugates;          ///< the stored values
  void* result;             ///< of the reduction
  bool result_is_returned;  ///< it goes to host memory, and the call waits for it
  Stream stream;
  Scratch* scratch;  ///< from `make_scratch`, or null for the back end's own
};

/// One product with several vectors, already checked. Y is not empty.
template <class T>
struct ManyRequest {
  ManyProduct<T> product;
  bool conjugates;
  Stream stream;
  Scratch* scratch;

  /// The product, with what it needs to know of a matrix's values and order.
  [[nodiscard]] ManyProduct<T> product_with(const Codes& codes, const Reordering& order) const {
    ManyProduct<T> filled = product;
    filled.codec = codes.form.codec;
    filled.code_bytes = codes.form.code_bytes;
    filled.table = codes.value_table<T>(conjugates);
    filled.order = order;
    return filled;
  }

  /// For a product that has contiguous vectors.
  [[nodiscard]] Request<T> single(int vector) const {
    return {product.single(vector), product.scatters, conjugates, nullptr, false, stream, scratch};
  }
};

template <class T>
class Backend {
 public:
  virtual ~Backend() = default;

  virtual void multiply(const Request<Number<T>>& request) const = 0;
  virtual void multiply_many(const ManyRequest<Number<T>>& request) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Scratch> make_scratch() const = 0;
  /// Widens its own scratch, and what `make_scratch` makes from now on.
  virtual void prepare_vectors(int vectors, Stream stream) = 0;
};

template <class T>
using BackendMaker = std::unique_ptr<Backend<T>>(const BlockedMatrix&, const BuildOptions&);

// `matrix` is in that device's memory. Its arrays must outlive the back end, but it may move.
template <class T>
[[nodiscard]] std::unique_ptr<Backend<T>> make_cpu_backend(const BlockedMatrix& matrix,
                                                           const BuildOptions& options);

template <class T>
[[nodiscard]] std::unique_ptr<Backend<T>> make_cuda_backend(const BlockedMatrix& matrix,
                                                            const BuildOptions& options);

}  // namespace bitspmv::detail
