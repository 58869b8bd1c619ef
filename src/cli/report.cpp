#include "cli/report.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "cli/json.hpp"
#include "cli/names.hpp"
#include "cli/plan_steps.hpp"
#include "io/messages.hpp"
#include "support/host_memory.hpp"

namespace bitspmv::cli {
namespace {

/// `total` over the number of entries, or a dash for a matrix that has none.
std::string per_entry(std::int64_t total, const Report& report, int decimals) {
  if (report.entries == 0) return "-";
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals)
       << static_cast<double>(total) / static_cast<double>(report.entries);
  return text.str();
}

std::string steps_text(const Plan& plan) {
  std::string text;
  for (const std::string& step : steps_of(plan)) text.append(text.empty() ? "" : ", ").append(step);
  return text.empty() ? "none" : text;
}

}  // namespace

std::string as_text(const Report& report) {
  std::ostringstream text;
  text << "matrix    " << io::printable(report.name) << '\n'
       << "shape     " << io::shape(report.rows, report.cols) << '\n'
       << "entries   " << report.entries << '\n'
       << "device    " << name_of(report.device) << (report.is_complex ? ", complex " : ", ")
       << name_of(report.precision) << '\n'
       << "values    " << name_of(report.plan.values) << " ("
       << value_meanings.at(static_cast<std::size_t>(report.plan.values)) << ")\n"
       << "blocks    " << report.plan.blocks << '\n'
       << "steps     " << steps_text(report.plan) << '\n'
       << "why       " << report.reason << '\n'
       << "limit     " << report.limit << '\n';

  const auto table_row = [&](const std::string& label, const auto&... cells) {
    text << std::left << std::setw(8) << label << std::right;
    ((text << std::setw(14) << cells), ...);
    text << '\n';
  };
  text << '\n';
  table_row("kind", "rows", "entries", "% of entries");
  for (const Blocks kind : block_kinds) {
    const Share share = share_of(kind, report.plan);
    table_row(name_of(kind), share.rows, share.entries, per_entry(100 * share.entries, report, 1));
  }

  const auto size_row = [&](const std::string& format, std::int64_t bytes) {
    table_row(format, detail::in_binary_units(static_cast<double>(bytes)),
              per_entry(bytes, report, 2));
  };
  text << '\n';
  table_row("format", "size", "bytes/entry");
  size_row("bitspmv", report.plan.bytes);
  size_row("CSR", report.csr_bytes);
  return text.str();
}

std::string as_json(const Report& report) {
  // To four decimals. Without entries it is not finite, which JSON shows as null.
  const auto for_an_entry = [&](std::int64_t bytes) {
    return std::rint(1e4 * static_cast<double>(bytes) / static_cast<double>(report.entries)) / 1e4;
  };
  Json kinds;
  for (const Blocks kind : block_kinds) {
    const Share share = share_of(kind, report.plan);
    kinds[name_of(kind)] = {{"rows", share.rows}, {"entries", share.entries}};
  }
  return json_text({{"matrix", report.name},
                    {"rows", report.rows},
                    {"cols", report.cols},
                    {"entries", report.entries},
                    {"device", name_of(report.device)},
                    {"precision", name_of(report.precision)},
                    {"complex", report.is_complex},
                    {"values", name_of(report.plan.values)},
                    {"blocks", report.plan.blocks},
                    {"bytes", report.plan.bytes},
                    {"bytes_per_entry", for_an_entry(report.plan.bytes)},
                    {"csr_bytes", report.csr_bytes},
                    {"csr_bytes_per_entry", for_an_entry(report.csr_bytes)},
                    {"kinds", kinds},
                    {"why", report.reason},
                    {"limit", report.limit},
                    {"node_size", report.plan.node_size},
                    {"mirrored_entries", report.plan.mirrored_entries},
                    {"windowed_blocks", report.plan.windowed_blocks},
                    {"local_tables", report.plan.has_local_tables},
                    {"reordered", report.plan.is_reordered},
                    {"slabs", report.plan.slabs}});
}

std::string as_utf8(const std::string& bytes) {
  return Json::parse(json_text(bytes)).get<std::string>();
}

}  // namespace bitspmv::cli
