#include "cli/load.hpp"

#include <filesystem>
#include <iostream>
#include <system_error>
#include <utility>

#include "bitspmv/error.hpp"
#include "cli/files.hpp"
#include "cuda/entry_points.hpp"
#include "io/messages.hpp"
#include "matrices/generators.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::cli {
namespace {

template <class T>
Csr<T> generate_as(const std::string& spec) {
  Csr<double> matrix = generators::generate(spec);
  if constexpr (std::is_same_v<T, double>) {
    return matrix;
  } else {
    return {.rows = matrix.rows,
            .cols = matrix.cols,
            .offsets = std::move(matrix.offsets),
            .columns = std::move(matrix.columns),
            .values = std::vector<T>(matrix.values.begin(), matrix.values.end())};
  }
}

}  // namespace

template <class Real>
io::FoundMatrix<Real> find_matrix(const MatrixArguments& arguments) {
  std::error_code ignored;
  if (!generators::is_spec(arguments.name) || std::filesystem::exists(arguments.name, ignored)) {
    return io::find_matrix<Real>(open_input(arguments.name), {.options = arguments.reading});
  }
  Csr<Real> matrix = generate_as<Real>(arguments.name);
  io::FoundMatrix<Real> found{matrix.rows, matrix.cols};
  found.assemble = [matrix = std::move(matrix)]() mutable { return std::move(matrix); };
  return found;
}

template <class Real>
io::EitherCsr<Real> assemble_for_building(const io::FoundMatrix<Real>& found,
                                          const std::string& name, Vectors vectors) {
  // The file's row offsets, and as many again while the blocks are built.
  double bytes = 2.0 * sizeof(std::int64_t) * static_cast<double>(found.rows);
  if (vectors == Vectors::x_and_y) {
    const double parts = found.is_complex ? 2 : 1;
    bytes += parts * sizeof(Real) * static_cast<double>(found.rows + found.cols);
  }
  io::naming_errors(name == standard_stream ? "standard input" : name, [&] {
    detail::require_memory(bytes, "a " + io::shape(found.rows, found.cols) + " matrix");
  });
  return found.assemble();
}

template io::FoundMatrix<float> find_matrix(const MatrixArguments&);
template io::FoundMatrix<double> find_matrix(const MatrixArguments&);
template io::EitherCsr<float> assemble_for_building(const io::FoundMatrix<float>&,
                                                    const std::string&, Vectors);
template io::EitherCsr<double> assemble_for_building(const io::FoundMatrix<double>&,
                                                     const std::string&, Vectors);

BuildOptions build_options(const MatrixArguments& arguments) {
  detail::GpuSearch gpu;
  if (arguments.device != DeviceChoice::cpu) gpu = detail::first_usable_gpu();
  if (arguments.device == DeviceChoice::cuda && !gpu.ordinal) {
    throw Error("--device cuda: there is no usable GPU: " + gpu.obstacle);
  }
  if (gpu.is_fault) std::cerr << "bitspmv: using the CPU, since " << gpu.obstacle << '\n';
  return {.device = gpu.ordinal ? Device::cuda : Device::cpu,
          .ordinal = gpu.ordinal.value_or(current_gpu),
          .blocks = arguments.blocks,
          .accumulate = arguments.accumulate,
          .compress = !arguments.no_compress,
          .expected_products = arguments.expected_products};
}

}  // namespace bitspmv::cli
