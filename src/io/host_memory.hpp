// Linux grants an allocation that it cannot back, and kills the process when the pages are
// touched. Asking first turns that into a message.
#pragma once

#include <string>

namespace bitspmv::io {

/// Throws if `bytes` more are clearly not to be had. Messages say that `what` needs them.
/// The count is a double so that no product of sizes overflows it.
void require_memory(double bytes, const std::string& what);

/// "1.5 GiB".
[[nodiscard]] std::string in_binary_units(double bytes);

}  // namespace bitspmv::io
