#include <algorithm>
#include <complex>
#include <initializer_list>
#include <iostream>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "bitspmv/bitspmv.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/load.hpp"
#include "cli/save.hpp"
#include "cli/scalar.hpp"
#include "io/messages.hpp"
#include "io/read.hpp"
#include "io/widen.hpp"

namespace bitspmv::cli {
namespace {

using io::take_as;

/// What the matrix asks of one of its vectors.
struct Operand {
  std::string name;
  std::string dimension;
  std::int64_t length;
};

template <class R>
io::Columns<R> load_columns(const std::string& file, const Operand& operand,
                            const ReadOptions& options) {
  const auto check = [&](std::int64_t length, io::Extent extent) {
    const bool is_whole = extent == io::Extent::whole;
    if (is_whole ? length == operand.length : length < operand.length) return;
    throw Error(operand.name + (is_whole ? " has " : " has more than ") +
                io::count_of(length, "element", "elements") + ", but the matrix has " +
                io::count_of(operand.length, operand.dimension, operand.dimension + "s"));
  };
  return io::read_columns<R>(open_input(file),
                             {.options = options, .column_length = operand.length}, check);
}

template <class T>
void multiply_columns(const Matrix<T>& a, std::span<const T> x, std::span<T> y, std::int64_t count,
                      const MultiplyOptions<T>& options) {
  if (count == 1) {
    a.multiply(x, y, options);
  } else {
    a.multiply_many({std::ssize(x) / count, count, x}, {std::ssize(y) / count, count, y}, options);
  }
}

template <class T>
void multiply_host_columns(const Matrix<T>& a, std::span<const T> x, std::vector<T>& y,
                           std::int64_t count, const MultiplyOptions<T>& options) {
  if (a.device() == Device::cpu) {
    multiply_columns<T>(a, x, y, count, options);
    return;
  }
  const DeviceBuffer<T> device_x(x, a.ordinal());
  DeviceBuffer<T> device_y(std::span<const T>(y), a.ordinal());
  multiply_columns<T>(a, device_x, device_y, count, options);
  y = device_y.to_host();
}

/// The operands in precision R, each real or complex as it was given.
template <class R>
struct Operands {
  EitherScalar<R> alpha;
  EitherScalar<R> beta;
  io::EitherCsr<R> a{};
  io::Columns<R> x{};
  io::Columns<R> y{};

  [[nodiscard]] bool are_real() const {
    return alpha.index() + beta.index() + a.index() + x.values.index() + y.values.index() == 0;
  }
};

template <class T>
void multiply_as(Operands<Real<T>>& operands, const BuildOptions& options,
                 const MultiplyArguments& arguments) {
  const Matrix<T> a(take_as<T>(operands.a).view(), options);
  const std::vector<T> x = take_as<T>(operands.x.values);
  std::vector<T> y = take_as<T>(operands.y.values);
  multiply_host_columns<T>(
      a, x, y, operands.x.count,
      {.op = arguments.op, .alpha = take_as<T>(operands.alpha), .beta = take_as<T>(operands.beta)});
  save_columns<T>(arguments.output, y, operands.x.count);
}

template <class R>
void multiply_in(const MultiplyArguments& arguments) {
  Operands<R> operands{parse_scalar<R>("--alpha", arguments.alpha),
                       parse_scalar<R>("--beta", arguments.beta.value_or("0"))};
  if (arguments.y && !arguments.beta) {
    std::cerr << "bitspmv: warning: --y has no effect without --beta; -o names the output\n";
  }
  if (!arguments.y && take_as<std::complex<R>>(operands.beta) != R{0}) {
    std::cerr << "bitspmv: warning: without --y, y starts as zeros\n";
  }

  const bool transposes = arguments.op != Op::none;
  BuildOptions options = build_options(arguments.matrix);
  options.transpose = transposes && options.accumulate == Accumulate::segmented;
  const io::FoundMatrix<R> found = find_matrix<R>(arguments.matrix);
  const Operand x =
      transposes ? Operand{"x", "row", found.rows} : Operand{"x", "column", found.cols};
  const Operand y =
      transposes ? Operand{"y", "column", found.cols} : Operand{"y", "row", found.rows};
  // Before the matrix is assembled, which takes long if it has a billion empty rows.
  if (arguments.x) operands.x = load_columns<R>(*arguments.x, x, arguments.matrix.reading);
  if (arguments.y) operands.y = load_columns<R>(*arguments.y, y, arguments.matrix.reading);
  const std::int64_t count = operands.x.count;
  if (arguments.y && operands.y.count != count) {
    throw Error("x has " + io::count_of(count, "column", "columns") + ", but y has " +
                std::to_string(operands.y.count));
  }
  options.vectors = static_cast<int>(count);
  operands.a = assemble_for_building(found, arguments.matrix.name, Vectors::x_and_y);
  if (!arguments.x) operands.x.values = std::vector<R>(static_cast<std::size_t>(x.length), R{1});
  if (!arguments.y) operands.y = {io::zero_columns<R>(y.length, count), count};
  if (operands.are_real()) {
    multiply_as<R>(operands, options, arguments);
  } else {
    multiply_as<std::complex<R>>(operands, options, arguments);
  }
}

}  // namespace

void multiply(const MultiplyArguments& arguments) {
  const std::initializer_list<std::optional<std::string>> inputs = {arguments.matrix.name,
                                                                    arguments.x, arguments.y};
  if (std::count(inputs.begin(), inputs.end(), standard_stream) > 1) {
    throw Error("only one of A, --x and --y can come from standard input");
  }
  refuse_overwriting(arguments.output, arguments.matrix.name);
  with_precision(arguments.matrix,
                 [&]<class R>(std::type_identity<R>) { multiply_in<R>(arguments); });
}

}  // namespace bitspmv::cli
