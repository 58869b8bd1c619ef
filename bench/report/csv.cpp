// RFC 4180, in UTF-8 with the byte-order mark by which spreadsheets know it.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "bench/report/grid.hpp"
#include "bench/report/report.hpp"
#include "io/text/characters.hpp"

namespace bitspmv::bench {
namespace {

/// Whether a spreadsheet could take it for a formula, an error, a number, a date or a truth value.
/// Quotes do not stop that.
bool may_not_stay_text(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos) return false;
  if (std::string_view("=+-@#'").find(text[first]) != std::string_view::npos) return true;
  std::string letters = io::lower_case(text);
  std::erase_if(letters, [](char c) {
    return std::string_view("0123456789 .,:/+-%$()").find(c) != std::string_view::npos;
  });
  constexpr std::array<std::string_view, 7> words{"", "e", "t", "am", "pm", "true", "false"};
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  if (letters.size() == text.size() && letters.size() < 4) return false;
  return std::ranges::count(words, letters) > 0 ||
         (letters.size() >= 3 &&
          std::ranges::any_of(months, [&](auto month) { return month.starts_with(letters); }));
}

std::string text_field(const std::string& text) {
  std::string field = may_not_stay_text(text) ? "\"'" : "\"";
  for (const char c : as_in_json(text)) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string number_field(Figure figure) {
  if (!figure || !std::isfinite(*figure)) return {};
  constexpr int digits = 6;
  const bool is_count = std::abs(*figure) < 1e15 && *figure == std::rint(*figure);
  if (is_count) return std::to_string(static_cast<std::int64_t>(*figure));
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), *figure, std::chars_format::general, digits).ptr};
}

/// Rows whose columns come in the order of their first use.
class Sheet {
 public:
  void add_row() { rows_.emplace_back(); }
  void text(const std::string& column, const std::string& value) { set(column, text_field(value)); }
  void number(const std::string& column, Figure value) { set(column, number_field(value)); }

  [[nodiscard]] std::string csv() const {
    std::string csv = "\uFEFF";
    const auto add_line = [&](const auto& field_in) {
      for (const std::string& column : columns_) csv.append(field_in(column)).append(",");
      if (!columns_.empty()) csv.replace(csv.size() - 1, 1, "\r\n");
    };
    add_line(text_field);
    for (const auto& row : rows_) {
      add_line(
          [&](const std::string& column) { return row.contains(column) ? row.at(column) : ""; });
    }
    return csv;
  }

 private:
  void set(const std::string& column, std::string field) {
    if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    rows_.back()[column] = std::move(field);
  }

  std::vector<std::string> columns_;
  std::vector<std::map<std::string, std::string>> rows_;
};

template <class Result>
void add_record(const Record& record, const TableOf<Result>& table, Sheet& sheet) {
  sheet.add_row();
  sheet.text("suite", table.suite);
  sheet.text("case", record.name);
  sheet.text("precision", name_of(table.variant.precision));
  sheet.text("blocks", name_of(table.variant.blocks));
  sheet.text("accumulate", name_of(table.variant.accumulate));
  sheet.text("op", name_of(table.variant.op));
  sheet.number("compress", table.variant.compress ? 1 : 0);
  sheet.text("outcome", name_of(record.outcome));
  sheet.number("rows", record.rows);
  sheet.number("cols", record.cols);
  sheet.number("entries", record.entries);
}

void add_setting(const Record& record, const Report& report, Sheet& sheet) {
  sheet.text("hardware", report.hardware);
  sheet.text("file", record.file);
  sheet.text("notes", joined(record.notes, "; "));
}

void add_time(const std::string& prefix, const std::optional<Timing>& timing,
              const CaseResult& result, Sheet& sheet) {
  sheet.number(prefix + "seconds", time_of(timing));
  sheet.number(prefix + "spread", timing ? timing->spread : Figure());
  sheet.number(prefix + "gflops", gflops(result, time_of(timing)));
}

void add_rival(const std::string& prefix, const std::optional<Timing>& timing,
               const CaseResult& result, Sheet& sheet) {
  add_time(prefix, timing, result, sheet);
  sheet.number(prefix == "baseline_" ? "speedup" : prefix + "speedup",
               speedup_over(timing, result));
}

void add_case(const CaseResult& result, const std::vector<std::string>& kernels, Sheet& sheet) {
  const Figures figures = figures_of(result);
  sheet.number("complex", result.is_complex ? 1 : 0);
  sheet.text("kinds", kinds_of(result));
  sheet.text("values", result.plan ? name_of(result.plan->values) : "");
  sheet.number("bytes_per_entry", figures.bytes_per_entry);
  sheet.number("csr_bytes_per_entry", figures.csr_bytes_per_entry);
  add_time("", result.timing, result, sheet);
  sheet.number("bytes_per_second", figures.bytes_per_second);
  sheet.text("baseline", result.baselines.empty() ? "" : result.baselines.front().name);
  add_rival("baseline_", first_of(result.baselines), result, sheet);
  add_rival("explicit_", first_of(result.explicit_baselines), result, sheet);
  add_rival("mkl_", result.mkl, result, sheet);
  for (const std::string& name : kernels) {
    add_rival("kernel_" + name + "_", kernel_named(name, result), result, sheet);
  }
  sheet.number("launch_seconds", figures.launch_seconds);
  sheet.number("launch_spread", result.timing ? result.timing->launch_spread : Figure());
  sheet.number("build_seconds", figures.build_seconds);
  sheet.number("build_in_multiplies", figures.build_in_multiplies);
  sheet.number("upload_seconds", result.upload_seconds);
}

void add_vectors(const CaseResult& result, const Variant& variant, const Summary& summary,
                 Sheet& sheet) {
  sheet.number("vectors", variant.vectors);
  sheet.text("order", name_of(variant.order));
  sheet.number("single_seconds", time_of(result.single));
  sheet.number("single_spread", result.single ? result.single->spread : Figure());
  sheet.number("single_speedup", figures_of(result).single_speedup);
  const auto add_summary = [&](const std::string& prefix, const Mean& mean, const Worst& worst) {
    sheet.number(prefix + "geometric_mean", mean.geometric());
    sheet.number(prefix + "worst_speedup", worst.figure);
    sheet.text(prefix + "worst_case", worst.name);
  };
  add_summary("", summary.speedup, summary.worst);
  add_summary("single_", summary.single_speedup, summary.single_worst);
}

void add_steps(const SolverResult& result, Sheet& sheet) {
  for (const Topic& topic : topics_of(result)) {
    for (const SolverFigure& figure : topic.figures) {
      const std::string key = figure.key;
      sheet.number(key, figure.value);
      if (!key.ends_with("_seconds")) continue;
      sheet.number(key.substr(0, key.rfind('_')) + "_spread", figure.spread);
    }
  }
}

}  // namespace

std::string as_csv(const Report& report) {
  Sheet sheet;
  const std::vector<std::string> kernels = kernel_names(report.tables);
  for (const Table& table : report.tables) {
    const Summary summary = summarize(table);
    for (const CaseResult& result : table.results) {
      add_record(result, table, sheet);
      add_case(result, kernels, sheet);
      if (table.variant.vectors > 0) add_vectors(result, table.variant, summary, sheet);
      add_setting(result, report, sheet);
    }
  }
  for (const SolverTable& table : report.solver_tables) {
    for (const SolverResult& result : table.results) {
      add_record(result, table, sheet);
      add_steps(result, sheet);
      add_setting(result, report, sheet);
    }
  }
  return sheet.csv();
}

}  // namespace bitspmv::bench
