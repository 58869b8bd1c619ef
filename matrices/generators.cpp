#include "matrices/generators.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "bitspmv/error.hpp"
#include "io/messages.hpp"
#include "matrices/assemble.hpp"
#include "matrices/patterns.hpp"
#include "matrices/random.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::generators {
namespace {

struct Generator {
  std::string_view name;
  std::string_view description;
  double (*columns)(double size);  ///< at most; in floating point, where no size overflows
  double entries_per_column;       ///< about
  Csr<double> (*make)(std::int64_t size, std::uint64_t seed);
};

double cube(double side) { return side * side * side; }

template <int Dimensions, bool HasCorners, int Unknowns = 1>
Csr<double> make_laplacian(std::int64_t side, std::uint64_t /*seed*/) {
  return laplacian(side, {Dimensions, HasCorners, Unknowns});
}

constexpr std::array<Generator, 7> all_generators{{
    {"grid5", "5-point Laplacian on an N x N grid", [](double n) { return n * n; }, 5,
     make_laplacian<2, false>},
    {"grid7", "7-point Laplacian on an N x N x N grid", cube, 7, make_laplacian<3, false>},
    {"grid27", "27-point Laplacian on an N x N x N grid", cube, 27, make_laplacian<3, true>},
    {"hex3", "hexahedral finite elements: grid27 with 3 unknowns a node",
     [](double n) { return 3 * cube(n); }, 81, make_laplacian<3, true, 3>},
    {"holes7", "grid7 cut down to a ball with random holes", cube, 4, laplacian_with_holes},
    {"rmat", "R-MAT power-law graph: 2^N vertices, 16 edges drawn for each",
     [](double n) { return std::exp2(n); }, rmat_edges_per_vertex,
     [](std::int64_t n, std::uint64_t seed) { return rmat(static_cast<int>(n), seed); }},
    {"wide", "40 long random rows of N columns", [](double n) { return n; }, wide_rows / 4.0, wide},
}};

struct Spec {
  const Generator* generator = nullptr;
  std::uint64_t size = 0;
  bool has_random_values = false;
  std::uint64_t seed = 1;
};

const Generator* find_generator(std::string_view text) {
  for (const Generator& generator : all_generators) {
    if (text.starts_with(std::string(generator.name) + ':')) return &generator;
  }
  return nullptr;
}

/// Cuts off and returns what comes before the first `separator`, or all of `text`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(head.size());
  return head;
}

std::uint64_t parse_number(std::string_view text, const std::string& meaning) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) {
    throw Error(meaning + " must be a whole number below 2^64, not '" + std::string(text) + "'");
  }
  return number;
}

Spec parse(std::string_view text) {
  Spec spec{.generator = find_generator(text)};
  if (spec.generator == nullptr) {
    std::string names;
    for (const Generator& generator : all_generators) names.append(" ").append(generator.name);
    throw Error("a spec is NAME:N, where NAME is one of" + names);
  }
  text.remove_prefix(spec.generator->name.size() + 1);
  spec.size = parse_number(take_until(text, ','), "the size");
  while (!text.empty()) {
    text.remove_prefix(1);
    const std::string_view option = take_until(text, ',');
    constexpr std::string_view seed_key = "seed=";
    if (option == "random") {
      spec.has_random_values = true;
    } else if (option.starts_with(seed_key)) {
      spec.seed = parse_number(option.substr(seed_key.size()), "the seed");
    } else {
      throw Error("unknown option '" + std::string(option) + "'; there are random and seed=S");
    }
  }
  return spec;
}

void check_size(const Spec& spec) {
  if (spec.size == 0) throw Error("the size must be at least 1");
  const double columns = spec.generator->columns(static_cast<double>(spec.size));
  if (columns > std::numeric_limits<std::int32_t>::max()) {
    throw Error("too large: rows and columns must stay below 2^31");
  }
  constexpr double bytes_per_entry = sizeof(double) + sizeof(std::int32_t);
  detail::require_memory(columns * spec.generator->entries_per_column * bytes_per_entry,
                         "the matrix");
}

}  // namespace

bool is_spec(std::string_view text) { return find_generator(text) != nullptr; }

Csr<double> generate(std::string_view spec) {
  return io::naming_errors(spec, [&] {
    const Spec parsed = parse(spec);
    check_size(parsed);
    Csr<double> matrix =
        parsed.generator->make(static_cast<std::int64_t>(parsed.size), parsed.seed);
    if (parsed.has_random_values) randomize_values(matrix, parsed.seed);
    return matrix;
  });
}

std::string spec_help() {
  std::string help = "A SPEC is NAME:N[,random][,seed=S], such as grid7:100 or rmat:16,random.\n";
  const auto add_line = [&](std::string term, std::string_view meaning) {
    term.resize(10, ' ');
    help.append("  ").append(term).append(meaning).append("\n");
  };
  for (const Generator& generator : all_generators) {
    add_line(std::string(generator.name) + ":N", generator.description);
  }
  add_line("random", "values uniform in (-1, 1), in place of the Laplacian's or ones");
  add_line("seed=S", "for random patterns and values (default 1)");
  return help;
}

void randomize_values(Csr<double>& matrix, std::uint64_t seed) {
  const RandomSequence random(seed, RandomSequence::Purpose::values);
  in_parallel(matrix.entries(),
              [&](std::int64_t entry) { matrix.values[entry] = random.symmetric_unit(entry); });
}

}  // namespace bitspmv::generators
