// The `bitspmv` program: its command line and its exit status.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include "cli/build_flags.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/names.hpp"
#include "cli/read_flags.hpp"
#include "cli/save.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::cli {
namespace {

constexpr int exit_done = 0;
constexpr int exit_bad_input = 2;

constexpr const char* matrix_help =
    "A Matrix Market, Harwell- or Rutherford-Boeing, .npz or PETSc file; - for standard input; or "
    "a SPEC";

template <class Choice>
void add_choice(CLI::App& command, const std::string& option, Choice& choice,
                const std::string& help) {
  const auto listed = names(choice);
  const std::vector<std::string> words(listed.begin(), listed.end());
  const auto choose = [&choice, words](const std::string& word) {
    choice = static_cast<Choice>(std::ranges::find(words, word) - words.begin());
  };
  command
      .add_option_function<std::string>(option, choose,
                                        help + "; " + name_of(choice) + " by default")
      ->check(CLI::IsMember(words).description(""))
      ->type_name(all_names<Choice>("|"));
}

void add_text(CLI::App& command, const std::string& option, std::optional<std::string>& text,
              const std::string& type, const std::string& help) {
  const auto keep = [&text](const std::string& given) { text = given; };
  command.add_option_function<std::string>(option, keep, help)->type_name(type);
}

void add_output(CLI::App& command, std::string& output) {
  command.add_option("-o,--output", output, "Where to write; standard output by default")
      ->type_name("FILE");
}

void add_reading(CLI::App& command, ReadOptions& options) {
  const auto keep = [&options](const std::string& text) {
    options.triplets = io::naming_errors("--triplets", [&] { return parse_triplets(text); });
  };
  command.add_option_function<std::string>("--triplets", keep, triplets_help)
      ->type_name(triplets_type);
  add_choice(command, "--petsc-scalar", options.petsc_scalar, petsc_scalar_help);
}

void add_matrix(CLI::App& command, MatrixArguments& matrix) {
  command.add_option("A", matrix.name, matrix_help)->type_name("")->required();
  add_choice(command, "--device", matrix.device,
             "Where to build and multiply (auto: a GPU if there is one)");
  add_choice(command, "--precision", matrix.precision, "Of the values, the vectors and the sums");
  add_choice(command, "--blocks", matrix.blocks, "Force one kind of block on every panel");
  command.add_flag("--no-compress", matrix.no_compress, "Store the values as they came");
  const auto expect = [&matrix](const std::string& text) {
    matrix.expected_products =
        io::naming_errors("--expected-products", [&] { return parse_products(text); });
  };
  command
      .add_option_function<std::string>(
          "--expected-products", expect,
          products_help + ("; " + std::to_string(matrix.expected_products)) + " by default")
      ->type_name("N");
  add_reading(command, matrix.reading);
}

void add_multiply(CLI::App& program, MultiplyArguments& arguments) {
  CLI::App& command = *program.add_subcommand("multiply", "Compute y = alpha*op(A)*x + beta*y");
  add_text(command, "--x", arguments.x, "FILE",
           "The vector x, or several as columns; ones by default");
  add_text(command, "--y", arguments.y, "FILE", "The initial y; zeros by default");
  command.add_option("--alpha", arguments.alpha, "Such as 2.5 or 1-2i; 1 by default")
      ->type_name("N");
  add_text(command, "--beta", arguments.beta, "N", "0 by default");
  add_choice(command, "--op", arguments.op, "op(A) is A, its transpose or its conjugate transpose");
  add_matrix(command, arguments.matrix);
  add_choice(command, "--accumulate", arguments.matrix.accumulate,
             "How shared rows are summed (segmented: the same bits on every run)");
  add_output(command, arguments.output);
  command.callback([&arguments] { multiply(arguments); });
}

void add_info(CLI::App& program, InfoArguments& arguments) {
  CLI::App& command = *program.add_subcommand("info", "Show a matrix's shape, plan and size");
  command.add_flag("--json", arguments.json, "Write JSON");
  add_text(command, "--svg", arguments.svg, "FILE", "Draw the pattern, coloured by block kind");
  arguments.matrix.expected_products = BuildOptions{}.expected_products;
  add_matrix(command, arguments.matrix);
  command.callback([&arguments] { info(arguments); });
}

void add_convert(CLI::App& program, ConvertArguments& arguments) {
  CLI::App& command = *program.add_subcommand("convert", "Write a matrix as Matrix Market or .npz");
  command.add_option("IN", arguments.matrix.name, matrix_help)->type_name("")->required();
  command
      .add_option("OUT", arguments.output,
                  "NAME.mtx, NAME.mtx.gz, NAME.npz or - for standard output")
      ->type_name("")
      ->required();
  add_choice(command, "--precision", arguments.matrix.precision, "Of the values");
  add_reading(command, arguments.matrix.reading);
  command.callback([&arguments] { convert(arguments); });
}

struct GenerateArguments {
  std::string spec;
  std::string output{standard_stream};
};

void add_generate(CLI::App& program, GenerateArguments& arguments) {
  CLI::App& command = *program.add_subcommand("generate", "Write a test matrix");
  command.add_option("SPEC", arguments.spec, "Which matrix; see below")->type_name("")->required();
  add_output(command, arguments.output);
  command.footer(generators::spec_help());
  command.callback(
      [&arguments] { save_matrix(arguments.output, generators::generate(arguments.spec)); });
}

int run(int argc, char** argv) {
  CLI::App program("Sparse matrix-vector products on GPUs and CPUs", "bitspmv");
  program.set_version_flag("--version", "bitspmv " BITSPMV_VERSION);
  // Not "exactly one", which would hide a misspelt command behind "a subcommand is required".
  program.require_subcommand(0, 1);
  program.failure_message([](const CLI::App* /*program*/, const CLI::Error& error) {
    return std::string("bitspmv: ") + error.what() + "\nRun with --help for the usage.\n";
  });
  MultiplyArguments multiply_arguments;
  InfoArguments info_arguments;
  ConvertArguments convert_arguments;
  GenerateArguments generate_arguments;
  add_multiply(program, multiply_arguments);
  add_info(program, info_arguments);
  add_convert(program, convert_arguments);
  add_generate(program, generate_arguments);
  try {
    program.parse(argc, argv);  // runs the command
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    if (program.exit(error, help) != 0) return exit_bad_input;
    io::write_standard_output([&](const io::Sink& sink) { sink(help.str()); });
    return exit_done;
  }
  if (!program.get_subcommands().empty()) return exit_done;
  std::cerr << program.help();
  return exit_bad_input;
}

}  // namespace
}  // namespace bitspmv::cli

int main(int argc, char** argv) {
  // Past `ulimit -f` a write should fail like any other, so that the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return bitspmv::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "bitspmv: not enough memory\n";
  } catch (const std::exception& error) {
    std::cerr << "bitspmv: " << error.what() << '\n';
  }
  return bitspmv::cli::exit_bad_input;
}
