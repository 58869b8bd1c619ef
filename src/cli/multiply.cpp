#include <algorithm>
#include <initializer_list>
#include <iostream>
#include <span>
#include <vector>

#include "bitspmv/bitspmv.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/load.hpp"
#include "io/messages.hpp"
#include "io/numbers.hpp"
#include "io/read.hpp"
#include "io/write.hpp"

namespace bitspmv::cli {
namespace {

template <class T>
T parse_scalar(const std::string& option, const std::string& text) {
  try {
    return io::parse_real<T>(text, 1);
  } catch (const io::LineError& error) {
    throw Error(option + ": " + error.cause());
  }
}

/// What the matrix asks of one of its vectors.
struct Operand {
  std::string name;
  std::string dimension;
  std::int64_t length;
};

template <class T>
std::vector<T> load_vector(const std::optional<std::string>& file, const Operand& operand, T fill) {
  if (!file) return std::vector<T>(static_cast<std::size_t>(operand.length), fill);
  return io::read_dense_vector<T>(open_input(*file), [&](std::int64_t length) {
    if (length == operand.length) return;
    throw Error(operand.name + " has " + io::count_of(length, "element", "elements") +
                ", but the matrix has " +
                io::count_of(operand.length, operand.dimension, operand.dimension + "s"));
  });
}

template <class T>
void multiply_host_vectors(const Matrix<T>& a, std::span<const T> x, std::vector<T>& y,
                           const MultiplyOptions<T>& options) {
  if (a.device() == Device::cpu) {
    a.multiply(x, y, options);
    return;
  }
  const DeviceBuffer<T> device_x(x);
  DeviceBuffer<T> device_y{std::span<const T>(y)};
  a.multiply(device_x, device_y, options);
  y = device_y.to_host();
}

template <class T>
void multiply_as(const MultiplyArguments& arguments) {
  const T alpha = parse_scalar<T>("--alpha", arguments.alpha);
  const T beta = parse_scalar<T>("--beta", arguments.beta.value_or("0"));
  if (arguments.y && !arguments.beta) {
    std::cerr << "bitspmv: warning: --y has no effect without --beta; -o names the output\n";
  }
  if (!arguments.y && beta != T{0})
    std::cerr << "bitspmv: warning: without --y, y starts as zeros\n";

  const BuildOptions options = build_options(arguments.matrix);
  const Matrix<T> a(load_matrix<T>(arguments.matrix.name, Vectors::x_and_y).view(), options);
  const std::vector<T> x = load_vector(arguments.x, {"x", "column", a.cols()}, T{1});
  std::vector<T> y = load_vector(arguments.y, {"y", "row", a.rows()}, T{0});
  multiply_host_vectors<T>(a, x, y, {.alpha = alpha, .beta = beta});
  write_output(arguments.output, io::vector_text<T>(y));
}

}  // namespace

void multiply(const MultiplyArguments& arguments) {
  const std::initializer_list<std::optional<std::string>> inputs = {arguments.matrix.name,
                                                                    arguments.x, arguments.y};
  if (std::count(inputs.begin(), inputs.end(), standard_stream) > 1) {
    throw Error("only one of A, --x and --y can come from standard input");
  }
  with_value_type(arguments.matrix,
                  [&]<class T>(std::type_identity<T>) { multiply_as<T>(arguments); });
}

}  // namespace bitspmv::cli
