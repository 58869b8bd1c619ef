#pragma once

#include "bitspmv/csr.hpp"
#include "format/builder.hpp"

namespace bitspmv::test {

/// The blocks that `options.device` would get, in host memory. Planning for a GPU needs none.
[[nodiscard]] inline detail::BlockedMatrix built_on_host(const Csr<double>& a,
                                                         const BuildOptions& options,
                                                         const detail::Imposed& imposed = {},
                                                         detail::DeviceRoom room = {}) {
  return detail::host_builder()
      .build(detail::erase_types(a.view()), {options, detail::ValueType::f64, room, imposed})
      .forward;
}

}  // namespace bitspmv::test
