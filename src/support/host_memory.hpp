// What the library asks of the system about host memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace bitspmv::detail {

/// Throws if `bytes` more are clearly not to be had. Messages say that `what` needs them.
/// Linux would grant the allocation, and kill the process when it touched the pages.
/// The count is a double so that no product of sizes overflows it.
void require_memory(double bytes, const std::string& what);

/// The machine's, in bytes.
[[nodiscard]] double physical_memory();

/// The bytes that a line of the process's status gives, such as "VmRSS:", or 0.
[[nodiscard]] double used_by_process(std::string_view label);

/// The bytes that the process may still take under the limit of its control group, or of one above
/// it, as containers and batch systems set them. /proc and /sys are looked for under `root`.
[[nodiscard]] double left_in_control_group(const std::filesystem::path& root);

/// A hint, for memory that is not yet touched. Scattered writes then miss the TLB far less.
void prefer_huge_pages(void* memory, std::size_t bytes);

// These ask the system, so a bad address does no harm. Both are false where it will not say.
[[nodiscard]] bool is_known_readable(const void* address);
[[nodiscard]] bool is_known_unreadable(const void* address);

/// "1.5 GiB".
[[nodiscard]] std::string in_binary_units(double bytes);

}  // namespace bitspmv::detail
