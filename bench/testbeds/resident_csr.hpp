#pragma once

#include <cstdint>
#include <vector>

#include "bench/baselines/formats.hpp"
#include "bench/testbeds/array.hpp"

namespace bitspmv::bench {

/// A matrix as a solver has it: CSR with 32-bit offsets and columns, in the device's memory.
template <class T>
class ResidentCsr {
 public:
  /// `host` must outlive it.
  ResidentCsr(const Csr<T>& host, const Testbed& testbed)
      : host_(host),
        host_offsets_(narrow_offsets(host)),
        offsets_(host_offsets_, testbed),
        columns_(host.columns, testbed),
        values_(host.values, testbed) {}

  [[nodiscard]] NarrowCsr<T> on_device() const {
    return {host_.rows, host_.cols, offsets_.span(), columns_.span(), values_.span()};
  }
  [[nodiscard]] NarrowCsr<T> on_host() const {
    return {host_.rows, host_.cols, host_offsets_, host_.columns, host_.values};
  }

 private:
  const Csr<T>& host_;
  std::vector<std::int32_t> host_offsets_;
  Array<std::int32_t> offsets_;
  Array<std::int32_t> columns_;
  Array<T> values_;
};

}  // namespace bitspmv::bench
