#include "cli/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <utility>
#include <vector>

#include "support/host_memory.hpp"

namespace bitspmv::cli {
namespace {

using detail::in_binary_units;
using detail::KindEstimate;

constexpr std::int64_t cache_line_bytes = 64;
/// An x of this size stays in a core's own cache, however it is read.
constexpr std::int64_t near_x_bytes = 1 << 20;
/// From this share of entries that need a new line of x, those lines outweigh the matrix.
constexpr double scattered_share = 0.25;

Blocks main_kind(const Plan& plan) {
  return std::ranges::max(block_kinds, {},
                          [&](Blocks kind) { return share_of(kind, plan).entries; });
}

const KindEstimate& estimate_of(Blocks kind, Estimates estimates) {
  return *std::ranges::find(estimates, kind, &KindEstimate::kind);
}

/// Over windows of consecutive entries, which are multiplied at about the same time.
double share_that_needs_a_new_line(std::span<const std::int32_t> columns, std::int64_t in_a_line) {
  constexpr std::size_t window = 1 << 16;
  constexpr std::size_t most_windows = 32;
  const std::size_t stride = std::max(window, columns.size() / most_windows);
  double lines = 0;
  double entries = 0;
  for (std::size_t first = 0; first < columns.size(); first += stride) {
    std::vector<std::int64_t> read;
    for (const std::int32_t column :
         columns.subspan(first, std::min(window, columns.size() - first))) {
      read.push_back(column / in_a_line);
    }
    std::ranges::sort(read);
    entries += static_cast<double>(read.size());
    lines += static_cast<double>(std::unique(read.begin(), read.end()) - read.begin());
  }
  return lines / entries;
}

std::string what_suits(Blocks kind, Estimates estimates) {
  const bool is_smallest = std::ranges::min(estimates, {}, &KindEstimate::bytes).kind == kind;
  if (kind == Blocks::segment && !is_smallest) return "segments take more bytes, but less work";
  return kind_suits.at(index_of(kind));
}

}  // namespace

std::string reason_for_plan(const Report& report, Blocks asked, Estimates estimates) {
  if (report.entries == 0) return "there are no entries";
  // The estimates are of the matrix as it was given.
  if (report.plan.is_reordered)
    return "the reads of x were scattered, and another order brings them together";
  if (report.plan.slabs > 1)
    return "the reads of x are scattered, and a slab's part of x stays in the cache";
  const Blocks kind = main_kind(report.plan);
  const double share = static_cast<double>(share_of(kind, report.plan).entries) /
                       static_cast<double>(report.entries);
  std::ostringstream text;
  text << std::fixed << std::setprecision(0);
  if (asked != Blocks::automatic) {
    text << "--blocks asked for " << name_of(asked);
  } else {
    if (share < 0.99) text << "for " << 100 * share << "% of the matrix, ";
    text << what_suits(kind, estimates);
  }
  const char* separator = "; predicted time as ";
  for (const KindEstimate& other : estimates) {
    if (other.kind == kind) continue;
    const double ratio = other.nanoseconds / estimate_of(kind, estimates).nanoseconds;
    text << std::exchange(separator, ", as ") << name_of(other.kind) << ' '
         << std::setprecision(ratio < 10 ? 2 : 0) << ratio << 'x';
    if (ratio < 1 && other.ruled_out_entries > 0) text << " (ruled out by long, sparse rows)";
  }
  return text.str();
}

std::string limit_of_product(const Report& report, Estimates estimates,
                             std::span<const std::int32_t> columns) {
  if (report.entries == 0) return "writing y";
  const std::int64_t element_bytes =
      std::int64_t{report.precision == Precision::f64 ? 8 : 4} * (report.is_complex ? 2 : 1);
  const KindEstimate& estimate = estimate_of(main_kind(report.plan), estimates);
  if (estimate.start_nanoseconds > estimate.nanoseconds / 2) {
    return "latency: there are too few entries to keep the device busy";
  }
  const std::int64_t x_bytes = report.cols * element_bytes;
  const double scattered = share_that_needs_a_new_line(columns, cache_line_bytes / element_bytes);
  if (!report.plan.is_reordered && x_bytes > near_x_bytes && scattered > scattered_share) {
    return "scattered reads of x: " + std::to_string(std::lround(100 * scattered)) +
           "% of the entries need a new cache line of its " +
           in_binary_units(static_cast<double>(x_bytes));
  }
  const auto moved = static_cast<double>(report.plan.bytes + x_bytes + report.rows * element_bytes);
  const std::string traffic = "a product moves " + in_binary_units(moved);
  const bool is_cached = moved < detail::uncached_bytes;
  if (estimate.overlapping.work <= estimate.overlapping.memory) {
    return (is_cached ? "the caches' bandwidth: " : "memory's bandwidth: ") + traffic;
  }
  // The CPU's model is of one core, which has memory to itself.
  const bool depends_on_cores = report.device == Device::cpu && !is_cached;
  return (depends_on_cores ? "instructions on one core, memory's bandwidth on many: "
                           : "instructions: ") +
         traffic;
}

}  // namespace bitspmv::cli
