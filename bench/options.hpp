// The command line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/variant.hpp"
#include "bitspmv/read_matrix.hpp"

namespace bitspmv::bench {

struct Options {
  std::vector<std::string> inputs;
  ReadOptions reading;
  std::vector<std::string> suites;
  std::filesystem::path matrices = "matrices";
  bool half_size = false;
  std::vector<std::string> filter;  ///< shell patterns; empty keeps every case

  cli::DeviceChoice device = cli::DeviceChoice::automatic;
  std::vector<Variant> variants;  ///< all for `multiply`, or all for `multiply_many`
  int threads = 0;
  std::filesystem::path mkl;         ///< libmkl_rt, or empty
  std::vector<std::string> kernels;  ///< the user's shared libraries

  bool solver = false;  ///< then there is one variant: f64, segmented, not transposed
  bool check_only = false;
  bool keep_oversized = false;
  int repetitions = 0;  ///< 0 for the device's default
  std::filesystem::path json;
  std::filesystem::path csv;
  bool resume = false;  ///< then the inputs may be left to the JSON
  std::string help;     ///< to show instead of a run, if it was asked for
};

/// `arguments` are without the program's name. Throws for bad usage.
[[nodiscard]] Options parse_options(std::vector<std::string> arguments);

}  // namespace bitspmv::bench
