// Forced kinds that are too large to be worth timing.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "bench/options.hpp"
#include "bench/outcome.hpp"
#include "format/planning/estimate.hpp"

namespace bitspmv::bench {

/// A product is bound by its bytes, so a plan of this many times CSR's has already lost.
inline constexpr std::int64_t oversize_factor = 3;

/// `transposed` is read only if the build has a transposed plan.
template <class T>
std::optional<std::string> reason_to_leave_out(const Csr<T>& a, const Csr<T>& transposed,
                                               const BuildOptions& build, const Options& options) {
  const std::int64_t as_csr = csr_bytes(a.rows, a.entries(), sizeof(T));
  if (build.blocks == Blocks::automatic || options.check_only || options.keep_oversized ||
      as_csr < large_case_bytes) {
    return std::nullopt;
  }
  std::int64_t bytes = detail::planned_bytes(a, build);
  if (build.transpose) bytes = std::max(bytes, detail::planned_bytes(transposed, build));
  if (bytes <= oversize_factor * as_csr) return std::nullopt;
  return "it needs " + std::to_string(bytes / as_csr) +
         " times CSR's bytes or more; --keep-oversized times it";
}

}  // namespace bitspmv::bench
