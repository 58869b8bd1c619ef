// bitspmv._native, which bitspmv/_native.pyi describes.
#include <nanobind/nanobind.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/tuple.h>

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <exception>
#include <limits>
#include <string_view>
#include <tuple>

#include "bitspmv/bitspmv.h"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"
#include "python/engine.hpp"
#include "python/gradient/gradient.hpp"
#include "python/host_array.hpp"
#include "python/native_call.hpp"
#include "python/plan_dict.hpp"
#include "python/reading.hpp"

namespace bitspmv::python {
namespace {

namespace nb = nanobind;
using Address = std::uintptr_t;
using Complex = std::complex<double>;
/// Address, count, and bytes of an element.
using Array = std::tuple<Address, std::size_t, std::size_t>;
/// Address, order and stride.
using Layout = std::tuple<Address, Order, std::int64_t>;
using Native = nb::call_guard<EngineCall>;

void* pointer(Address address) { return std::bit_cast<void*>(address); }
Stream stream_at(Address address) { return std::bit_cast<Stream>(address); }

detail::IndexArray indices(const Array& array) {
  const auto [address, count, bytes] = array;
  return {.data = pointer(address), .size = count, .is_wide = bytes == 8, .is_signed = true};
}

void construct(Engine* place, detail::Form form, std::int64_t rows, std::int64_t cols,
               const Array& outer, const Array& inner, const Array& values, detail::ValueType type,
               const BuildOptions& options, Address stream) {
  const detail::AnyView view{
      .form = form,
      .rows = rows,
      .cols = cols,
      .offsets = indices(outer),
      .row_indices = indices(form == detail::Form::coo ? outer : inner),
      .columns = indices(inner),
      .values = {.data = pointer(std::get<0>(values)), .size = std::get<1>(values), .type = type}};
  BuildOptions in_stream = options;
  in_stream.stream = stream_at(stream);
  new (place) Engine(view, in_stream);
}

void multiply(Engine& engine, Address x, Address y, Op op, Complex alpha, Complex beta,
              Address stream, bool uses_openmp) {
  const EngineCall call(uses_openmp);
  engine.multiply({pointer(x), pointer(y), op, alpha, beta, stream_at(stream)});
}

Columns columns_at(const Layout& layout) {
  const auto [address, order, stride] = layout;
  return {pointer(address), order, stride};
}

bool multiply_many_if_disjoint(Engine& engine, const Layout& x, const Layout& y,
                               std::int64_t vectors, Op op, Complex alpha, Complex beta,
                               Address stream, bool uses_openmp) {
  const EngineCall call(uses_openmp);
  return engine.multiply_many_if_disjoint(
      {columns_at(x), columns_at(y), vectors, op, alpha, beta, stream_at(stream)});
}

void multiply_dot(Engine& engine, Address x, Address y, Address dot, Op op, Complex alpha,
                  Complex beta, Address stream, bool uses_openmp) {
  const EngineCall call(uses_openmp);
  engine.multiply_dot({pointer(x), pointer(y), op, alpha, beta, stream_at(stream)}, pointer(dot));
}

void residual(Engine& engine, Address x, Address b, Address r, Address norm, Op op, Address stream,
              bool uses_openmp) {
  const EngineCall call(uses_openmp);
  engine.residual({pointer(x), pointer(r), op, {}, {}, stream_at(stream)}, pointer(b),
                  pointer(norm));
}

/// The arrays are on the device of `engine`, which may have another type.
void pattern_gradient(const Engine& engine, std::int64_t entries, Address rows, Address columns,
                      std::int64_t width, Address left, Address right, Address result,
                      detail::ValueType type, int threads, Address stream, bool uses_openmp) {
  const AnyGradient task{.entries = entries,
                         .rows = static_cast<const std::int32_t*>(pointer(rows)),
                         .columns = static_cast<const std::int32_t*>(pointer(columns)),
                         .width = width,
                         .left = pointer(left),
                         .right = pointer(right),
                         .result = pointer(result)};
  const EngineCall call(uses_openmp);
  if (engine.device() == Device::cpu) {
    gradient_on_cpu(task, type, threads);
  } else {
    gradient_on_gpu(task, type, engine.ordinal(), stream_at(stream));
  }
}

void relax(const Engine& engine, Address x, Address y, Address b, Address scale, Complex alpha,
           Complex beta, Complex gamma, Address stream, bool uses_openmp) {
  const EngineCall call(uses_openmp);
  engine.relax(
      {pointer(x), pointer(y), pointer(b), pointer(scale), alpha, beta, gamma, stream_at(stream)});
}

/// Whether `number` is a float that stays in T's range, or an int that T surely holds.
template <class T>
bool is_held_by(nb::handle number) {
  using Limits = std::numeric_limits<T>;
  if (PyFloat_Check(number.ptr())) {
    const double size = std::abs(PyFloat_AS_DOUBLE(number.ptr()));
    return size == 0 || (size >= Limits::denorm_min() && size <= Limits::max());
  }
  if (!PyLong_Check(number.ptr())) return false;
  constexpr long long limit = 1LL << Limits::digits;
  int overflow = 0;
  const long long integer = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  return overflow == 0 && -limit <= integer && integer <= limit;
}

bool holds(const Engine& engine, nb::handle alpha, nb::handle beta) {
  return detail::part_bytes(engine.type()) == sizeof(float)
             ? is_held_by<float>(alpha) && is_held_by<float>(beta)
             : is_held_by<double>(alpha) && is_held_by<double>(beta);
}

/// A tiny product takes about as long as giving up the GIL and getting it back.
Gil gil_for_product(const Engine& engine) {
  constexpr std::int64_t most_elements = 256;
  const std::int64_t elements =
      engine.entries() + engine.x_size(Op::none) + engine.y_size(Op::none);
  return elements <= most_elements ? Gil::kept : Gil::released;
}

bool multiply_if_plain(Engine& engine, nb::handle x, nb::handle y, Op op, nb::handle given_alpha,
                       nb::handle given_beta) {
  if (engine.device() != Device::cpu || !holds(engine, given_alpha, given_beta)) return false;
  const double alpha = PyFloat_AsDouble(given_alpha.ptr());
  const double beta = PyFloat_AsDouble(given_beta.ptr());
  const HostArray from(x, HostArray::Access::read);
  const HostArray to(y, HostArray::Access::write);
  const detail::ValueType type = engine.type();
  const std::int64_t vectors = from.vectors(engine.x_size(op), type);
  if (vectors == 0 || to.vectors(engine.y_size(op), type) != vectors ||
      from.dimensions() != to.dimensions()) {
    return false;
  }
  if (vectors == 1) {
    const EngineCall call(/*uses_openmp=*/false, gil_for_product(engine));
    engine.multiply({.x = from.data(), .y = to.data(), .op = op, .alpha = alpha, .beta = beta});
    return true;
  }
  const ManyProduct product{from.columns(), to.columns(), vectors, op, alpha, beta};
  const EngineCall call;
  engine.prepare_vectors(vectors, nullptr);
  return engine.multiply_many_if_disjoint(product);
}

PyObject* exception_for(ErrorKind kind) {
  if (kind == ErrorKind::bad_input) return PyExc_ValueError;
  return kind == ErrorKind::out_of_memory ? PyExc_MemoryError : PyExc_RuntimeError;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A message may quote a file's name or text, which need not be UTF-8.
    const std::string_view cause = error.what();
    const nb::object text =
        nb::steal(PyUnicode_DecodeUTF8(cause.data(), std::ssize(cause), "backslashreplace"));
    if (text.is_valid()) PyErr_SetObject(exception_for(error.kind()), text.ptr());
  }
}

void bind_choices(nb::module_& module) {
  nb::enum_<Device>(module, "Device").value("cpu", Device::cpu).value("cuda", Device::cuda);
  nb::enum_<Blocks>(module, "Blocks")
      .value("auto", Blocks::automatic)
      .value("tile", Blocks::tile)
      .value("band", Blocks::band)
      .value("segment", Blocks::segment);
  nb::enum_<Accumulate>(module, "Accumulate")
      .value("segmented", Accumulate::segmented)
      .value("atomic", Accumulate::atomic);
  nb::enum_<Op>(module, "Op")
      .value("none", Op::none)
      .value("transpose", Op::transpose)
      .value("adjoint", Op::adjoint);
  nb::enum_<Order>(module, "Order")
      .value("row_major", Order::row_major)
      .value("column_major", Order::column_major);
  nb::enum_<detail::Form>(module, "Form")
      .value("csr", detail::Form::csr)
      .value("csc", detail::Form::csc)
      .value("coo", detail::Form::coo);
  nb::enum_<detail::ValueType>(module, "ValueType")
      .value("float32", detail::ValueType::f32)
      .value("float64", detail::ValueType::f64)
      .value("complex64", detail::ValueType::complex_f32)
      .value("complex128", detail::ValueType::complex_f64);
  nb::class_<BuildOptions>(module, "BuildOptions")
      .def(nb::init<Device, int, Blocks, Accumulate, bool, bool, bool, int>())
      .def_rw("expected_products", &BuildOptions::expected_products)
      .def_rw("vectors", &BuildOptions::vectors);
}

void bind_engine(nb::module_& module) {
  nb::class_<Engine>(module, "Engine")
      .def("__init__", &construct, Native())
      .def("ordinal", &Engine::ordinal)
      .def("entries", &Engine::entries)
      .def("updates", &Engine::updates)
      .def("vectors", &Engine::vectors)
      .def("plan", [](const Engine& engine) { return described(engine.plan()); })
      .def("holds", &holds, nb::arg().none(), nb::arg().none())
      .def("multiply_if_plain", &multiply_if_plain)
      .def("multiply", &multiply)
      .def("multiply_many_if_disjoint", &multiply_many_if_disjoint)
      .def("multiply_dot", &multiply_dot)
      .def("residual", &residual)
      .def("pattern_gradient", &pattern_gradient)
      .def("relax", &relax)
      .def(
          "prepare_vectors",
          [](Engine& engine, std::int64_t vectors, Address stream) {
            engine.prepare_vectors(vectors, stream_at(stream));
          },
          Native())
      .def(
          "update_values",
          [](Engine& engine, Address values, std::size_t count, Address stream) {
            engine.update_values(pointer(values), count, stream_at(stream));
          },
          Native())
      .def(
          "to_csr",
          [](const Engine& engine, Address offsets, Address columns, Address values,
             Address stream) {
            engine.to_csr(pointer(offsets), pointer(columns), pointer(values), stream_at(stream));
          },
          Native())
      .def(
          "diagonal",
          [](const Engine& engine, Address into, bool is_on_host, Address stream) {
            engine.diagonal(pointer(into), is_on_host, stream_at(stream));
          },
          Native());
}

}  // namespace
}  // namespace bitspmv::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's signature.
NB_MODULE(_native, module) {
  using namespace bitspmv::python;
  // Matrices that a daemon thread or another extension holds at exit are no fault.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(&translate);
  prepare_for_forks();
  bind_choices(module);
  bind_engine(module);
  module.def("gpu_count", &bitspmv::gpu_count, Native());
  bind_reading(module);
  module.attr("version") = bitspmv_version();
}
