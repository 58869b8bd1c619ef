// What libarchive unpacks: bzip2, xz and zstd streams, and zip and tar archives.
#pragma once

#include <functional>
#include <string>

#include "io/source.hpp"

namespace bitspmv::io {

enum class Container { bzip2, xz, zstd, zip, tar };

using MemberConsumer = std::function<void(const std::string& name, Source& content)>;

/// Calls `consume` on each regular file in order; a compressed stream counts as one file. It may
/// leave a file unread. In a build without libarchive this throws, and says so.
void read_container(Source& packed, Container container, const MemberConsumer& consume);

}  // namespace bitspmv::io
