#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "bench/cases/case.hpp"
#include "bitspmv/error.hpp"
#include "bitspmv/read_matrix.hpp"
#include "matrices/assemble.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::bench {
namespace {

struct Generated {
  const char* name;
  const char* spec;
};

constexpr std::array<Generated, 5> full_size_generated{{{"grid5", "grid5:3001"},
                                                        {"grid7", "grid7:190"},
                                                        {"grid27", "grid27:123"},
                                                        {"hex3", "hex3:60"},
                                                        {"rmat21", "rmat:21"}}};
constexpr std::array<Generated, 5> half_size_generated{{{"grid5", "grid5:2123"},
                                                        {"grid7", "grid7:151"},
                                                        {"grid27", "grid27:98"},
                                                        {"hex3", "hex3:47"},
                                                        {"rmat20", "rmat:20"}}};

constexpr std::array repeated_matrices{"bcsstk16",    "bcsstk17", "raefsky2",        "bcsstk18",
                                       "cage11",      "wave",     "bayer10",         "rajat01",
                                       "lp_maros_r7", "usroads",  "soc-Slashdot0902"};
constexpr std::array small_only_matrices{"adder_dcop_05", "mip_nw04", "email-Enron"};
/// Of the suites `large` and `field`.
constexpr std::array several_matrices{"grid7",    "hex3",        "cage11+",   "soc-Slashdot0902+",
                                      "tets-rcm", "elastic-rcm", "amg-coarse"};

/// Far beyond every cache.
constexpr std::int64_t large_entries = 40'000'000;

Case real_case(const std::string& name, const std::filesystem::path& folder) {
  return {.name = name, .load = [=] { return read_matrix<double>(find_matrix(folder, name)); }};
}

Case derived_case(const Case& original, std::int64_t entries) {
  return {.name = original.name + "+", .is_derived = true, .load = [=] {
            const Csr<double> block = std::get<Csr<double>>(original.load());
            if (block.entries() == 0) throw Error(original.name + " has no entries to repeat");
            const std::int64_t copies = (entries + block.entries() / 2) / block.entries();
            return repeat_along_diagonal(block, std::max<std::int64_t>(copies, 1));
          }};
}

std::vector<Case> cases_with_own_values(const std::filesystem::path& folder, bool half_size) {
  std::vector<Case> cases;
  for (const Generated& generated : half_size ? half_size_generated : full_size_generated) {
    cases.push_back(
        {.name = generated.name, .load = [=] { return generators::generate(generated.spec); }});
  }
  for (const char* name : repeated_matrices) {
    cases.push_back(derived_case(real_case(name, folder), large_entries / (half_size ? 2 : 1)));
  }
  return cases;
}

void give_random_values(Case& large_case) {
  large_case.load = [load = large_case.load] {
    Csr<double> matrix = std::get<Csr<double>>(load());
    generators::randomize_values(matrix, 1);
    return matrix;
  };
}

std::vector<Case> several_cases(const std::filesystem::path& folder, bool half_size) {
  std::vector<Case> cases = cases_with_own_values(folder, half_size);
  std::ranges::for_each(cases, give_random_values);
  std::ranges::move(field_cases(half_size ? "field-quarter" : "field", folder),
                    std::back_inserter(cases));
  std::erase_if(
      cases, [](const Case& one) { return std::ranges::count(several_matrices, one.name) == 0; });
  return cases;
}

}  // namespace

Suite named_suite(std::string_view name, const std::filesystem::path& folder, bool half_size) {
  Suite suite{.name = std::string(name), .cases = {}};
  if (name == "field" || name == "field-quarter")
    return {suite.name, field_cases(suite.name, folder)};
  if (name == "small") {
    for (const char* matrix : repeated_matrices) suite.cases.push_back(real_case(matrix, folder));
    for (const char* matrix : small_only_matrices) suite.cases.push_back(real_case(matrix, folder));
    return suite;
  }
  if (name == "cg") {
    suite.cases = {
        {.name = "grid7-laplacian", .load = [] { return generators::generate("grid7:190"); }},
        real_case("Dubcova1", folder)};
    for (Case& each : suite.cases) each.is_for_cg = true;
    return suite;
  }
  if (name != "large" && name != "own-values" && name != "several") {
    throw Error("--suite takes " + std::string(suite_names) + ", not '" + suite.name + "'");
  }
  suite.cases = name == "several" ? several_cases(folder, half_size)
                                  : cases_with_own_values(folder, half_size);
  if (name == "large") std::for_each(suite.cases.begin(), suite.cases.end(), give_random_values);
  if (half_size) suite.name += " (half size)";
  return suite;
}

Csr<double> repeat_along_diagonal(const Csr<double>& block, std::int64_t copies) {
  if (std::max(block.rows, block.cols) * copies > std::numeric_limits<std::int32_t>::max()) {
    throw Error("the repeated matrix would have 2^31 rows or columns, or more");
  }
  return generators::assemble(
      block.rows * copies, block.cols * copies, [&](std::int64_t row, const auto& add) {
        const std::int64_t first_column = row / block.rows * block.cols;
        const std::int64_t source = row % block.rows;
        for (std::int64_t k = block.offsets[source]; k < block.offsets[source + 1]; ++k) {
          add(first_column + block.columns[k], block.values[k]);
        }
      });
}

}  // namespace bitspmv::bench
