// The program's commands, and the arguments that each takes. They throw on failure.
#pragma once

#include <optional>
#include <string>

#include "bitspmv/options.hpp"
#include "bitspmv/read_matrix.hpp"
#include "cli/files.hpp"
#include "cli/names.hpp"

namespace bitspmv::cli {

/// Which matrix, and how to build it.
struct MatrixArguments {
  std::string name;  ///< a file, "-" or a generator's spec
  ReadOptions reading;
  DeviceChoice device = DeviceChoice::automatic;
  Precision precision = Precision::f64;
  Blocks blocks = Blocks::automatic;
  Accumulate accumulate = Accumulate::segmented;
  bool no_compress = false;
  std::int64_t expected_products = 1;
};

struct MultiplyArguments {
  MatrixArguments matrix;
  Op op = Op::none;
  std::optional<std::string> x;
  std::optional<std::string> y;
  // As text, so that they are rounded once, to the chosen precision.
  std::string alpha = "1";
  std::optional<std::string> beta;
  std::string output{standard_stream};
};

struct InfoArguments {
  MatrixArguments matrix;
  bool json = false;
  std::optional<std::string> svg;
};

struct ConvertArguments {
  MatrixArguments matrix;
  std::string output;
};

void multiply(const MultiplyArguments& arguments);
void info(const InfoArguments& arguments);
void convert(const ConvertArguments& arguments);

}  // namespace bitspmv::cli
