#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bench/numbers.hpp"
#include "bench/testbeds/testbed.hpp"
#include "bitspmv/device_buffer.hpp"

namespace bitspmv::bench {

/// An array in the memory of a testbed's device. Its copies follow the work in the testbed's
/// stream, and are done on return.
template <class T>
class Array {
 public:
  /// `size` zeros.
  Array(std::int64_t size, const Testbed& testbed) : stream_(testbed.stream()) {
    if (testbed.device() == Device::cuda) {
      on_gpu_ = DeviceBuffer<T>(static_cast<std::size_t>(size));
      elements_ = {on_gpu_.data(), on_gpu_.size()};
    } else {
      on_host_ = zeros<T>(size);
      elements_ = on_host_;
    }
  }
  Array(std::span<const T> host, const Testbed& testbed) : Array(std::ssize(host), testbed) {
    set(host);
  }

  [[nodiscard]] std::span<T> span() const { return elements_; }

  /// Overwrites the elements from `first` on.
  void set(std::span<const T> host, std::int64_t first = 0) const {
    copy(elements_.subspan(first, host.size()), host);
  }
  [[nodiscard]] std::vector<T> get(std::int64_t first, std::int64_t count) const {
    std::vector<T> host = zeros<T>(count);
    copy(host, elements_.subspan(first, count));
    return host;
  }
  [[nodiscard]] std::vector<T> get() const { return get(0, std::ssize(elements_)); }

 private:
  void copy(std::span<T> to, std::span<const T> from) const {
    if (on_gpu_.size() > 0) {
      detail::copy_and_wait(current_gpu, std::as_writable_bytes(to), std::as_bytes(from), stream_);
    } else {
      generators::in_parallel(std::ssize(to), [&](std::int64_t i) { to[i] = from[i]; });
    }
  }

  Stream stream_;
  DeviceBuffer<T> on_gpu_;
  std::vector<T> on_host_;
  std::span<T> elements_;
};

}  // namespace bitspmv::bench
