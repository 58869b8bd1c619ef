// bitspmv_cases: the benchmark's suites as NumPy arrays, so that Python times the same matrices.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>

#include "bench/cases/case.hpp"
#include "python/numpy_csr.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's signature.
NB_MODULE(bitspmv_cases, module) {
  using bitspmv::bench::Case;
  nanobind::class_<Case>(module, "Case")
      .def_ro("name", &Case::name)
      .def("load", [](const Case& one) { return bitspmv::python::to_numpy<double>(one.load()); });
  module.def("suite", [](const std::string& name, const std::string& folder, bool half_size) {
    return bitspmv::bench::named_suite(name, folder, half_size).cases;
  });
  module.def("inputs", [](const std::vector<std::string>& names) {
    return bitspmv::bench::suite_of_inputs(names).cases;
  });
}
