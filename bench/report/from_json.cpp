// Reads what json.cpp writes, or wrote in 0.1.0: the fields that are newer may be missing.
#include <algorithm>

#include "bench/report/report.hpp"
#include "bitspmv/error.hpp"
#include "cli/json.hpp"

namespace bitspmv::bench {
namespace {

using cli::Json;

Figure figure_at(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? Figure() : found->get<double>();
}

template <class Choice>
Choice choice_named(const std::string& name) {
  using cli::names;
  const auto choices = names(Choice{});
  const auto* const found = std::find(choices.begin(), choices.end(), name);
  if (found == choices.end()) throw Error("it has the unknown word '" + name + "'");
  return static_cast<Choice>(found - choices.begin());
}

/// From the members `PREFIXseconds`, `PREFIXspread` and so on.
std::optional<Timing> timing_at(const Json& object, const std::string& prefix, std::string name) {
  const Figure seconds = figure_at(object, prefix + "seconds");
  if (!seconds) return std::nullopt;
  return Timing{std::move(name), *seconds, figure_at(object, prefix + "launch_seconds"),
                figure_at(object, prefix + "spread"), figure_at(object, prefix + "launch_spread")};
}

std::vector<Timing> timings_at(const Json& object, const char* key) {
  std::vector<Timing> timings;
  for (const Json& item : object.value(key, Json::array())) {
    if (const auto timing = timing_at(item, "", item.at("name"))) timings.push_back(*timing);
  }
  return timings;
}

Record record_from(const Json& json) {
  return {.name = json.at("name"),
          .is_derived = json.at("derived"),
          .outcome = choice_named<Outcome>(json.at("outcome")),
          .notes = json.at("notes"),
          .rows = json.at("rows"),
          .cols = json.at("cols"),
          .entries = json.at("entries"),
          .file = json.value("file", ""),
          .fingerprint = json.value("fingerprint", "")};
}

PlanSummary plan_from(const Json& json) {
  PlanSummary plan{.values = choice_named<ValueStorage>(json.at("values")),
                   .blocks = json.at("blocks"),
                   .bytes = json.at("bytes"),
                   .steps = json.value("steps", Json::array())};
  if (const Json model = json.value("model", Json()); !model.is_null()) {
    plan.model = {model.at("kind"), model.at("times"), model.at("inputs")};
  }
  for (const auto& kind : json.at("kinds").items()) {
    plan.kinds.push_back({choice_named<Blocks>(kind.key()), kind.value()});
  }
  return plan;
}

CaseResult case_from(const Json& json, const Variant& variant) {
  CaseResult result{record_from(json)};
  result.is_complex = json.at("complex");
  result.agrees_with = json.at("agrees_with");
  set_sizes(variant, result);
  if (!json.at("plan").is_null()) result.plan = plan_from(json.at("plan"));
  result.timing = timing_at(json, "", "bitspmv");
  result.build_seconds =
      figure_at(json, "build_in_multiplies").value_or(0) * time_of(result.timing).value_or(0);
  result.upload_seconds = figure_at(json, "upload_seconds");
  result.has_kernel_between = json.value("kernel_between", false);
  result.baselines = timings_at(json, "baselines");
  result.explicit_baselines = timings_at(json, "explicit_baselines");
  result.mkl = timing_at(json, "mkl_", "MKL");
  result.single = timing_at(json, "single_", "multiply");
  result.kernels = timings_at(json, "kernels");
  return result;
}

SolverResult solver_case_from(const Json& json, const Variant& /*variant*/) {
  SolverResult result{record_from(json)};
  const Json& figures = json.at("figures");
  const Json spreads = json.value("spreads", Json::object());
  for (const auto& [key, step] : solver_steps) {
    const Figure seconds = figure_at(figures, key);
    if (seconds) result.*step = Timing{.seconds = *seconds, .spread = figure_at(spreads, key)};
  }
  const auto bytes = [&](const char* key) {
    return static_cast<std::int64_t>(figure_at(figures, key).value_or(0));
  };
  if (figure_at(figures, "held_bytes")) {
    result.build_memory = {bytes("held_bytes"), bytes("peak_bytes"), bytes("free_drop_bytes")};
  }
  result.baselines = timings_at(json, "baselines");
  result.transposed_baselines = timings_at(json, "transposed_baselines");
  result.explicit_baselines = timings_at(json, "explicit_baselines");
  result.cg_baselines = timings_at(json, "cg_baselines");
  result.cg_relative_residual = figure_at(json, "cg_relative_residual");
  return result;
}

/// A solver's table names no precision, accumulation or operation.
template <class Result>
std::vector<TableOf<Result>> tables_from(const Json& array,
                                         Result (*read_case)(const Json&, const Variant&)) {
  std::vector<TableOf<Result>> tables;
  for (const Json& json : array) {
    Variant variant{choice_named<Precision>(json.value("precision", "f64")),
                    choice_named<Blocks>(json.at("blocks")),
                    choice_named<Accumulate>(json.value("accumulate", "segmented")),
                    json.at("compress"),
                    choice_named<Op>(json.value("op", "n")),
                    json.value("expected_products", Variant{}.expected_products)};
    if (!json.value("vectors", Json()).is_null()) {
      variant.vectors = json.at("vectors");
      variant.order = choice_named<StoredBy>(json.at("order"));
    }
    tables.push_back({json.at("suite"), variant, json.at("suite_size")});
    for (const Json& one : json.at("cases")) {
      tables.back().results.push_back(read_case(one, variant));
    }
  }
  return tables;
}

}  // namespace

Report from_json(const std::string& text) {
  const Json json = Json::parse(text);
  Report report;
  report.arguments = json.at("arguments");
  report.device = choice_named<Device>(json.at("device"));
  report.hardware = json.at("hardware");
  for (const auto& program : json.at("software").items()) {
    report.software.emplace_back(program.key(), program.value());
  }
  report.notes = json.at("notes");
  report.companions = json.value("companions", std::vector<std::string>());
  report.is_from_first_release = !json.contains("companions");
  report.read_ceiling = figure_at(json, "read_ceiling");
  report.is_timed = report.read_ceiling.has_value();
  report.tables = tables_from(json.at("tables"), case_from);
  report.solver_tables = tables_from(json.at("solver"), solver_case_from);
  return report;
}

std::string as_in_json(const std::string& bytes) {
  return Json::parse(cli::json_text(bytes)).get<std::string>();
}

}  // namespace bitspmv::bench
