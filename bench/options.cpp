#include "bench/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <functional>
#include <limits>
#include <utility>

#include "bench/cases/case.hpp"
#include "bitspmv/error.hpp"
#include "cli/build_flags.hpp"
#include "cli/read_flags.hpp"
#include "matrices/generators.hpp"

namespace bitspmv::bench {
namespace {

/// The options, with the lists whose combinations become the variants.
struct Draft : Options {
  std::vector<Precision> precisions{Precision::f64};
  std::vector<Blocks> blocks{Blocks::automatic};
  std::vector<Accumulate> accumulations{Accumulate::segmented};
  std::vector<Op> ops{Op::none};
  std::vector<int> vectors;
  std::vector<StoredBy> orders;
  bool no_compress = false;
  std::int64_t expected_products = Variant{}.expected_products;
};

constexpr const char* newer_options = "More options";

using Text = const std::string&;

std::vector<std::string> split_list(Text list) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string item = list.substr(start, end - start);
    if (item.empty()) throw Error("the list '" + list + "' has an empty item");
    if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
    start = end + 1;
  }
  return items;
}

template <class Choice>
Choice parse_choice(Text text) {
  using cli::names;
  const auto choices = names(Choice{});
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found != choices.end()) return static_cast<Choice>(found - choices.begin());
  throw Error("'" + text + "' is none of " + cli::all_names<Choice>(" "));
}

template <class Choice>
std::vector<Choice> parse_choices(Text list) {
  std::vector<Choice> choices;
  for (Text item : split_list(list)) choices.push_back(parse_choice<Choice>(item));
  return choices;
}

template <int Least, int Most>
int parse_count(Text text) {
  int count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || stop != text.data() + text.size() || count < Least || count > Most) {
    throw Error("'" + text + "' is no whole number from " + std::to_string(Least) + " to " +
                std::to_string(Most));
  }
  return count;
}

std::vector<int> parse_vector_counts(Text list) {
  std::vector<int> counts;
  for (Text item : split_list(list)) {
    const int count = parse_count<1, std::numeric_limits<int>::max()>(item);
    if (std::ranges::count(counts, count) == 0) counts.push_back(count);
  }
  return counts;
}

void declare_options(CLI::App& program, Draft& draft) {
  // Each value is checked, and the last one counts. CLI11's own conversions would join repeated
  // lists, pass over an empty item, and read 010 as eight.
  const auto add = [&](Text name, Text type, Text help, auto& target, const auto& parse) {
    const auto apply = [&target, parse](Text value) -> std::string {
      try {
        if (value.empty()) return "its value is empty";
        target = parse(value);
        return {};
      } catch (const Error& error) {
        return error.what();
      }
    };
    program.add_option(name, help)->type_name(type)->take_all()->check(apply);
  };
  const auto add_choices = [&]<class Choice>(Text name, Text help, std::vector<Choice>& target) {
    add(name, "LIST",
        cli::all_names<Choice>(", ") + help + " (default: " + name_of(target[0]) + ")", target,
        parse_choices<Choice>);
  };
  program.option_defaults()->disable_flag_override();
  add("--suite", "LIST", suite_names, draft.suites, split_list);
  add("--matrices", "DIR", "where the suites' real matrices lie (default: matrices)",
      draft.matrices, std::identity());
  program.add_flag("--half-size", draft.half_size, "large cases of about 20 M entries, not 40 M");
  add("--filter", "LIST", "only the cases that match one of these shell patterns", draft.filter,
      split_list);
  add("--device", "WORD", "auto (default), cpu or cuda", draft.device,
      parse_choice<cli::DeviceChoice>);
  add_choices("--precision", "", draft.precisions);
  add_choices("--blocks", "", draft.blocks);
  add_choices("--accumulate", "", draft.accumulations);
  add_choices("--op", ": A, its transpose, its conjugate transpose", draft.ops);
  program.add_flag("--no-compress", draft.no_compress, "store the values as they came");
  add("--expected-products", "N", cli::products_help + std::string(" (default: 1000)"),
      draft.expected_products, cli::parse_products);
  add("--threads", "N", "for every library alike (default: as OpenMP chooses)", draft.threads,
      parse_count<1, 1024>);
  add("--mkl", "FILE", "on the CPU, also run MKL from that libmkl_rt", draft.mkl, std::identity());
  program.add_flag("--solver", draft.solver,
                   "time a solver's steps instead (default suites: large, cg)");
  program.add_flag("--check", draft.check_only, "validate only");
  program.add_flag("--keep-oversized", draft.keep_oversized,
                   "time forced kinds that need over 3 times a large case's CSR bytes");
  add("--repetitions", "N", "samples for each median (default: 7 on a GPU, 15 on the CPU)",
      draft.repetitions, parse_count<3, 10'000>);
  add("--json", "FILE", "write every figure there too", draft.json, std::identity());
  program.option_defaults()->group(newer_options);
  add("--csv", "FILE", "write a row for each case and variant there", draft.csv, std::identity());
  program.add_flag("--resume", draft.resume,
                   "keep what the --json file holds, and measure the rest");
  add("--kernel", "LIST", "also run the products in these shared libraries", draft.kernels,
      split_list);
  add("--vectors", "LIST", "multiply that many vectors at once, beside cuSPARSE's SpMM or Eigen",
      draft.vectors, parse_vector_counts);
  add("--order", "LIST", "row, column: how those vectors are stored (default: row)", draft.orders,
      parse_choices<StoredBy>);
  add("--triplets", cli::triplets_type, cli::triplets_help, draft.reading.triplets,
      cli::parse_triplets);
  add("--petsc-scalar", cli::all_names<ReadOptions::ScalarType>("|"), cli::petsc_scalar_help,
      draft.reading.petsc_scalar, parse_choice<ReadOptions::ScalarType>);
}

/// An option may be cut short while it stays unique, which CLI11 does not allow. What was unique in
/// 0.1.0 keeps its meaning.
void spell_out_option(const CLI::App& program, std::string& word) {
  const std::string start = word.substr(0, word.find('='));
  auto matches = program.get_options(
      [&](const CLI::Option* option) { return option->get_name().starts_with(start); });
  if (matches.size() > 1) {
    std::erase_if(matches, [](const auto* option) { return option->get_group() == newer_options; });
  }
  if (!word.starts_with("--") || matches.size() != 1) return;
  // CLI11 would take the next word for the value, and --json= would overwrite that file.
  if (word == start + "=") throw Error(start + ": its value is empty");
  word.replace(0, start.size(), matches[0]->get_name());
}

Draft read_arguments(std::vector<std::string> words) {
  CLI::App program(
      "Validates y = alpha A x + beta y against the error bound, Eigen and cuSPARSE, then times\n"
      "y = A x beside cuSPARSE's best algorithm on a GPU, or beside Eigen on the CPU.\n",
      "bitspmv-bench [FILE|DIR|SPEC]...");
  program.footer("A LIST is comma-separated; each combination of the lists gets its own table.\n" +
                 generators::spec_help() +
                 "\nExit status: 0 done, 1 a validation mismatch, 2 bad input or usage.");
  // The inputs are what is left over: a positional option would take the name [a] for a list.
  program.allow_extras();
  Draft draft;
  declare_options(program, draft);
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    spell_out_option(program, *word);
  }
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    draft.help = program.help();
  }
  bool is_past_options = false;
  for (Text word : program.remaining()) {
    if (is_past_options || !word.starts_with('-') || word == "-") {
      draft.inputs.push_back(word);
    } else if (word == "--") {
      is_past_options = true;
    } else {
      throw Error("unknown option " + word + "; --help lists them");
    }
  }
  return draft;
}

void complete_for_solver(Draft& draft) {
  const Draft defaults;
  if (draft.precisions != defaults.precisions || draft.accumulations != defaults.accumulations ||
      draft.ops != defaults.ops || draft.blocks.size() > 1) {
    throw Error("--solver takes no --precision, --accumulate or --op, and one kind for --blocks");
  }
  if (!draft.mkl.empty()) throw Error("--solver takes no --mkl");
  if (!draft.kernels.empty()) throw Error("--solver takes no --kernel");
  if (!draft.vectors.empty()) throw Error("--solver takes no --vectors");
  if (draft.inputs.empty() && draft.suites.empty()) draft.suites = {"large", "cg"};
}

void complete_for_vectors(Draft& draft) {
  if (draft.vectors.empty() && !draft.solver && draft.inputs.empty() &&
      draft.suites == std::vector<std::string>{"several"}) {
    draft.vectors = {2, 4, 8, 32};
  }
  if (draft.vectors.empty()) {
    const bool takes_earlier_arguments =
        draft.resume && draft.inputs.empty() && draft.suites.empty();
    if (!draft.orders.empty() && !takes_earlier_arguments) throw Error("--order needs --vectors");
    return;
  }
  if (draft.ops != Draft{}.ops || !draft.mkl.empty() || !draft.kernels.empty()) {
    throw Error("--vectors, which --suite several implies, takes no --op, --mkl or --kernel");
  }
  if (draft.orders.empty()) draft.orders = {StoredBy::row};
}

/// Adds `variant` in each width and order, if there are any.
void add_variants(Variant variant, const Draft& draft, std::vector<Variant>& variants) {
  if (draft.vectors.empty()) variants.push_back(variant);
  for (const StoredBy order : draft.orders) {
    for (const int vectors : draft.vectors) {
      variant.order = order;
      variant.vectors = vectors;
      variants.push_back(variant);
    }
  }
}

}  // namespace

Options parse_options(std::vector<std::string> arguments) {
  Draft draft = read_arguments(std::move(arguments));
  if (!draft.mkl.empty()) {
    if (draft.device == cli::DeviceChoice::cuda) throw Error("--mkl is for --device cpu");
    draft.device = cli::DeviceChoice::cpu;
  }
  if (draft.solver) complete_for_solver(draft);
  complete_for_vectors(draft);
  if (draft.resume && draft.json.empty()) throw Error("--resume needs --json FILE, to go on from");
  if (!draft.csv.empty() && !std::filesystem::is_other(draft.csv) && !draft.json.empty() &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(draft.csv)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(draft.json))) {
    throw Error("--csv and --json name the same file");
  }
  if (draft.inputs.empty() && draft.suites.empty() && draft.help.empty() && !draft.resume) {
    throw Error("give files, folders, specs or --suite; --help says more");
  }
  Options options = static_cast<const Options&>(draft);
  for (const Precision precision : draft.precisions) {
    for (const Blocks blocks : draft.blocks) {
      for (const Accumulate accumulate : draft.accumulations) {
        for (const Op op : draft.ops) {
          add_variants(
              {precision, blocks, accumulate, !draft.no_compress, op, draft.expected_products},
              draft, options.variants);
        }
      }
    }
  }
  return options;
}

}  // namespace bitspmv::bench
