#include "cli/json.hpp"

#include "bench/report/report.hpp"

namespace bitspmv::bench {
namespace {

using cli::Json;

Json number(Figure figure) { return figure ? Json(*figure) : Json(); }

template <class Item>
Json array_of(const std::vector<Item>& items, Json (*to_json)(const Item&)) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(to_json(item));
  return array;
}

Json timing_json(const Timing& timing) {
  return {{"name", timing.name},
          {"seconds", timing.seconds},
          {"spread", number(timing.spread)},
          {"launch_seconds", number(timing.launch_seconds)},
          {"launch_spread", number(timing.launch_spread)}};
}

Json plan_json(const PlanSummary& plan) {
  Json model;
  if (plan.model)
    model = {
        {"kind", plan.model->kind}, {"times", plan.model->times}, {"inputs", plan.model->inputs}};
  Json kinds = Json::object();
  for (const auto& [kind, share] : plan.kinds) kinds[name_of(kind)] = share;
  return {{"kinds", kinds},        {"values", name_of(plan.values)},
          {"blocks", plan.blocks}, {"bytes", plan.bytes},
          {"steps", plan.steps},   {"model", model}};
}

/// What every case has, and then `more`.
Json record_json(const Record& record, const Json& more) {
  Json json = {{"name", record.name},
               {"file", record.file},
               {"fingerprint", record.fingerprint},
               {"derived", record.is_derived},
               {"outcome", name_of(record.outcome)},
               {"notes", record.notes},
               {"rows", record.rows},
               {"cols", record.cols},
               {"entries", record.entries}};
  json.update(more);
  return json;
}

Json case_json(const CaseResult& result) {
  const Figures figures = figures_of(result);
  const Timing timing = result.timing.value_or(Timing{});
  return record_json(result,
                     {{"complex", result.is_complex},
                      {"agrees_with", result.agrees_with},
                      {"plan", result.plan ? plan_json(*result.plan) : Json()},
                      {"bytes_per_entry", number(figures.bytes_per_entry)},
                      {"csr_bytes_per_entry", number(figures.csr_bytes_per_entry)},
                      {"seconds", number(figures.seconds)},
                      {"spread", number(timing.spread)},
                      {"gflops", number(gflops(result, figures.seconds))},
                      {"kernel_between", result.has_kernel_between},
                      {"launch_seconds", number(figures.launch_seconds)},
                      {"launch_spread", number(timing.launch_spread)},
                      {"baselines", array_of(result.baselines, timing_json)},
                      {"speedup", number(figures.speedup)},
                      {"explicit_baselines", array_of(result.explicit_baselines, timing_json)},
                      {"explicit_speedup", number(figures.explicit_speedup)},
                      {"kernels", array_of(result.kernels, timing_json)},
                      {"mkl_seconds", number(figures.mkl_seconds)},
                      {"mkl_spread", number(result.mkl ? result.mkl->spread : Figure())},
                      {"mkl_speedup", number(figures.mkl_speedup)},
                      {"single_seconds", number(time_of(result.single))},
                      {"single_spread", number(result.single ? result.single->spread : Figure())},
                      {"single_speedup", number(figures.single_speedup)},
                      {"bytes_per_second", number(figures.bytes_per_second)},
                      {"build_seconds", number(figures.build_seconds)},
                      {"upload_seconds", number(result.upload_seconds)},
                      {"build_in_multiplies", number(figures.build_in_multiplies)}});
}

Json case_name(const Worst& worst) { return worst.figure ? Json(worst.name) : Json(); }

Json table_json(const Table& table) {
  const bool has_vectors = table.variant.vectors > 0;
  const Summary summary = summarize(table);
  return {{"suite", table.suite},
          {"suite_size", table.suite_size},
          {"precision", name_of(table.variant.precision)},
          {"blocks", name_of(table.variant.blocks)},
          {"accumulate", name_of(table.variant.accumulate)},
          {"op", name_of(table.variant.op)},
          {"compress", table.variant.compress},
          {"expected_products", table.variant.expected_products},
          {"vectors", has_vectors ? Json(table.variant.vectors) : Json()},
          {"order", has_vectors ? Json(name_of(table.variant.order)) : Json()},
          {"complete", summary.is_complete},
          {"geometric_mean", number(summary.speedup.geometric())},
          {"explicit_geometric_mean", number(summary.explicit_speedup.geometric())},
          {"mkl_geometric_mean", number(summary.mkl_speedup.geometric())},
          {"mkl_cases", summary.mkl_speedup.cases()},
          {"worst_speedup", number(summary.worst.figure)},
          {"worst_case", case_name(summary.worst)},
          {"single_geometric_mean", number(summary.single_speedup.geometric())},
          {"single_worst_speedup", number(summary.single_worst.figure)},
          {"single_worst_case", case_name(summary.single_worst)},
          {"mean_bytes_per_entry", number(summary.bytes_per_entry.arithmetic())},
          {"mean_csr_bytes_per_entry", number(summary.csr_bytes_per_entry.arithmetic())},
          {"cases", array_of(table.results, case_json)}};
}

Json solver_case_json(const SolverResult& result) {
  Json figures;
  Json spreads = Json::object();
  for (const Topic& topic : topics_of(result)) {
    for (const SolverFigure& figure : topic.figures) {
      figures[figure.key] = number(figure.value);
      if (figure.spread) spreads[figure.key] = *figure.spread;
    }
  }
  return record_json(result,
                     {{"figures", figures},
                      {"spreads", spreads},
                      {"baselines", array_of(result.baselines, timing_json)},
                      {"transposed_baselines", array_of(result.transposed_baselines, timing_json)},
                      {"explicit_baselines", array_of(result.explicit_baselines, timing_json)},
                      {"cg_baselines", array_of(result.cg_baselines, timing_json)},
                      {"cg_relative_residual", number(result.cg_relative_residual)}});
}

Json solver_table_json(const SolverTable& table) {
  Json json = {{"suite", table.suite},
               {"suite_size", table.suite_size},
               {"blocks", name_of(table.variant.blocks)},
               {"compress", table.variant.compress},
               {"expected_products", table.variant.expected_products}};
  for (const Topic& topic : topics_of({})) {
    for (const SolverFigure& figure : topic.figures) {
      const Mean mean = mean_of(figure.key, table);
      json["geometric_means"][figure.key] = number(mean.geometric());
      json["cases_in_means"][figure.key] = mean.cases();
    }
  }
  json["cases"] = array_of(table.results, solver_case_json);
  return json;
}

}  // namespace

std::string as_json(const Report& report) {
  Json software = Json::object();
  for (const auto& [name, version] : report.software) software[name] = version;
  return cli::json_text({{"arguments", report.arguments},
                         {"device", name_of(report.device)},
                         {"hardware", report.hardware},
                         {"software", software},
                         {"baseline", baseline_library(report.device)},
                         {"read_ceiling", number(report.read_ceiling)},
                         {"notes", report.notes},
                         {"companions", report.companions},
                         {"tables", array_of(report.tables, table_json)},
                         {"solver", array_of(report.solver_tables, solver_table_json)}});
}

}  // namespace bitspmv::bench
