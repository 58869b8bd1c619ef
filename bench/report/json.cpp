#include "bench/report/json.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

namespace bitspmv::bench {
namespace {

/// The length of the well-formed multi-byte UTF-8 character that starts `text`, or 0.
std::size_t multibyte_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  unsigned code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<unsigned, 5> smallest_code{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= smallest_code[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

std::string string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string json = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::size_t length = byte < 0x80 ? 1 : multibyte_length(text);
    if (length == 0) {
      json += "\\ufffd";
    } else if (byte < ' ') {
      json += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    } else {
      if (byte == '"' || byte == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

std::string number(std::optional<double> figure) {
  if (!figure || !std::isfinite(*figure)) return "null";
  std::array<char, 32> digits{};
  char* const first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), *figure, std::chars_format::general, 6).ptr};
}

std::string boolean(bool value) { return value ? "true" : "false"; }

/// Names, and values that are JSON already.
using Members = std::vector<std::pair<std::string, std::string>>;

template <class Items, class ToJson>
std::string separated(const Items& items, const ToJson& to_json, const char* separator) {
  std::string json;
  for (const auto& item : items) json.append(json.empty() ? "" : separator).append(to_json(item));
  return json;
}

std::string object(const Members& members, const char* separator = ", ") {
  const auto member = [](const auto& pair) { return string(pair.first) + ": " + pair.second; };
  return '{' + separated(members, member, separator) + '}';
}

template <class Items, class ToJson>
std::string array(const Items& items, const ToJson& to_json, const char* separator = ", ") {
  return '[' + separated(items, to_json, separator) + ']';
}

std::string timing_json(const Timing& timing) {
  return object({{"name", string(timing.name)},
                 {"seconds", number(timing.seconds)},
                 {"launch_seconds", number(timing.launch_seconds)}});
}

std::string plan_json(const Plan& plan) {
  Members kinds;
  for (const auto& [kind, share] : kind_shares(plan)) kinds.emplace_back(word(kind), number(share));
  return object({{"kinds", object(kinds)},
                 {"values", string(word(plan.values))},
                 {"blocks", std::to_string(plan.blocks)},
                 {"bytes", std::to_string(plan.bytes)}});
}

std::string case_json(const CaseResult& result) {
  const Figures figures = figures_of(result);
  return object({{"name", string(result.name)},
                 {"derived", boolean(result.is_derived)},
                 {"outcome", string(word(result.outcome))},
                 {"notes", array(result.notes, string)},
                 {"agrees_with", array(result.agrees_with, string)},
                 {"rows", std::to_string(result.rows)},
                 {"cols", std::to_string(result.cols)},
                 {"entries", std::to_string(result.entries)},
                 {"plan", result.plan ? plan_json(*result.plan) : "null"},
                 {"bytes_per_entry", number(figures.bytes_per_entry)},
                 {"csr_bytes_per_entry", number(figures.csr_bytes_per_entry)},
                 {"seconds", number(figures.seconds)},
                 {"launch_seconds", number(figures.launch_seconds)},
                 {"baselines", array(result.baselines, timing_json)},
                 {"speedup", number(figures.speedup)},
                 {"bytes_per_second", number(figures.bytes_per_second)},
                 {"build_in_multiplies", number(figures.build_in_multiplies)}});
}

std::string table_json(const Table& table) {
  const Summary summary = summarize(table);
  return object({{"suite", string(table.suite)},
                 {"suite_size", std::to_string(table.suite_size)},
                 {"precision", string(word(table.variant.precision))},
                 {"blocks", string(word(table.variant.blocks))},
                 {"accumulate", string(word(table.variant.accumulate))},
                 {"compress", boolean(table.variant.compress)},
                 {"complete", boolean(summary.is_complete)},
                 {"geometric_mean", number(summary.geometric_mean)},
                 {"worst_speedup", number(summary.worst_speedup)},
                 {"worst_case", summary.worst_speedup ? string(summary.worst_case) : "null"},
                 {"mean_bytes_per_entry", number(summary.mean_bytes_per_entry)},
                 {"mean_csr_bytes_per_entry", number(summary.mean_csr_bytes_per_entry)},
                 {"cases", array(table.results, case_json, ",\n   ")}},
                ",\n  ");
}

}  // namespace

std::string as_json(const Report& report) {
  Members software;
  for (const auto& [name, version] : report.software) software.emplace_back(name, string(version));
  return object({{"arguments", array(report.arguments, string)},
                 {"device", string(word(report.device))},
                 {"hardware", string(report.hardware)},
                 {"software", object(software)},
                 {"baseline", string(baseline_library(report.device))},
                 {"read_ceiling", number(report.read_ceiling)},
                 {"notes", array(report.notes, string)},
                 {"tables", array(report.tables, table_json, ",\n ")}},
                ",\n ") +
         '\n';
}

}  // namespace bitspmv::bench
