#include "support/host_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>

#include "bitspmv/error.hpp"

namespace bitspmv::detail {
namespace {

constexpr double kibibyte = 1024;
constexpr double unlimited = std::numeric_limits<double>::infinity();
// Less than this is not worth opening files for. Failing to get it still throws.
constexpr double smallest_checked_bytes = 1 << 24;

/// The number after `label`, on the first line of a file that starts with it.
std::optional<double> number_in(const std::filesystem::path& path, std::string_view label = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(label)) continue;
    const std::size_t first = std::min(line.size(), line.find_first_not_of(" \t", label.size()));
    double number = 0;
    const auto result = std::from_chars(line.data() + first, line.data() + line.size(), number);
    if (result.ec == std::errc()) return number;
  }
  return std::nullopt;
}

double left_in_machine() {
  return kibibyte * (number_in("/proc/meminfo", "MemAvailable:").value_or(unlimited) +
                     number_in("/proc/meminfo", "SwapFree:").value_or(0));
}

/// Under `ulimit -v`.
double left_in_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) - used_by_process("VmSize:");
}

/// 0, or the error number.
int try_to_read([[maybe_unused]] const void* address) {
#ifdef __linux__
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 ? 0 : errno;
#else
  return ENOSYS;
#endif
}

/// False if the system will not say. It uses no stream, since `update_values` must not allocate.
bool lacks_readable_mapping(std::uintptr_t address) {
  const int maps = ::open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (maps < 0) return false;
  // A line starts "first-last r" if the range is readable, with addresses in hexadecimal.
  std::array<std::uintptr_t, 2> range{};
  std::size_t field = 0;
  std::array<char, 4096> chunk{};
  bool is_found = false;
  ssize_t count = 0;
  while (!is_found && (count = ::read(maps, chunk.data(), chunk.size())) > 0) {
    for (const char& c : std::string_view(chunk.data(), static_cast<std::size_t>(count))) {
      unsigned digit = 0;
      if (c == '\n') {
        range = {};
        field = 0;
      } else if (field < 2 && std::from_chars(&c, &c + 1, digit, 16).ec == std::errc()) {
        range[field] = 16 * range[field] + digit;
      } else if (field++ == 2) {
        is_found |= c == 'r' && range[0] <= address && address < range[1];
      }
    }
  }
  ::close(maps);
  return !is_found && count == 0;
}

}  // namespace

double physical_memory() {
  static const double bytes =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  return bytes;
}

double used_by_process(std::string_view label) {
  return kibibyte * number_in("/proc/self/status", label).value_or(0);
}

double left_in_control_group(const std::filesystem::path& root) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  double limit = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path folder = is_version_2 ? mount : mount / "memory";
    const char* const file = is_version_2 ? "memory.max" : "memory.limit_in_bytes";
    // The path's first part is "/", which stands for the mount itself.
    for (const auto& part : std::filesystem::path(line.substr(line.rfind(":/") + 1))) {
      folder /= part.relative_path();
      limit = std::min(limit, number_in(folder / file).value_or(unlimited));
    }
  }
  // Resident pages of files do not count: the kernel drops them when the group needs the room.
  const std::filesystem::path status = root / "proc/self/status";
  return limit - kibibyte * (number_in(status, "RssAnon:").value_or(0) +
                             number_in(status, "RssShmem:").value_or(0));
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    ::madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

std::string in_binary_units(double bytes) {
  constexpr std::array units = {" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  std::size_t unit = 0;
  for (; bytes >= kibibyte && unit + 1 < units.size(); ++unit) bytes /= kibibyte;
  const std::int64_t tenths = std::llround(10 * bytes);
  std::string text = std::to_string(tenths / 10);
  if (unit > 0) text.append(".").append(std::to_string(tenths % 10));
  return text + units.at(unit);
}

bool is_known_readable(const void* address) { return try_to_read(address) == 0; }

bool is_known_unreadable(const void* address) {
  // The system call also faults on what a driver has mapped, such as CUDA's managed memory.
  return try_to_read(address) == EFAULT &&
         lacks_readable_mapping(reinterpret_cast<std::uintptr_t>(address));
}

void require_memory(double bytes, const std::string& what) {
  if (bytes < smallest_checked_bytes) return;
  const double left =
      std::min({left_in_machine(), left_in_control_group("/"), left_in_address_space()});
  if (bytes <= left) return;
  throw Error("not enough memory: " + what + " needs at least " + in_binary_units(bytes) +
                  ", and " + in_binary_units(std::max(left, 0.0)) + " are available",
              ErrorKind::out_of_memory);
}

}  // namespace bitspmv::detail
