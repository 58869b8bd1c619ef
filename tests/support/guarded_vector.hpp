#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "bitspmv/device_buffer.hpp"
#include "tests/support/backend.hpp"

namespace bitspmv::test {

template <class T>
[[nodiscard]] bool same_bits(const std::vector<T>& left, const std::vector<T>& right) {
  return left.size() == right.size() &&
         (left.empty() || std::memcmp(left.data(), right.data(), left.size() * sizeof(T)) == 0);
}

/// A vector in the back end's memory, between two guard zones. They hold signalling NaNs, so a
/// stray read spoils a result, and even adding zero to one changes its bits.
template <class T>
class GuardedVector {
 public:
  /// `guard` elements go on each side. With none, the sanitizers watch the ends.
  explicit GuardedVector(std::span<const T> values, std::size_t guard = 0)
      : guard_(guard), host_(values.size() + 2 * guard, std::numeric_limits<T>::signaling_NaN()) {
    std::ranges::copy(values, host_.begin() + guard);
    if (device() == Device::cuda) device_.emplace(std::span<const T>(host_));
  }

  [[nodiscard]] std::span<T> span() {
    return {(device_ ? device_->data() : host_.data()) + guard_, host_.size() - 2 * guard_};
  }

  /// Replaces the values, after the work in `stream`.
  void write(std::span<const T> values, Stream stream = nullptr) {
    std::ranges::copy(values, host_.begin() + guard_);
    if (device_) device_->copy_from(host_, stream);
  }

  /// The values after the work in `stream`. A damaged guard zone fails the test.
  [[nodiscard]] std::vector<T> read(Stream stream = nullptr) const {
    const std::vector<T> all = device_ ? device_->to_host(stream) : host_;
    const std::vector<T> intact(guard_, std::numeric_limits<T>::signaling_NaN());
    const auto first = all.begin() + guard_;
    const auto last = all.end() - guard_;
    EXPECT_TRUE(same_bits(intact, {all.begin(), first})) << "written before the vector";
    EXPECT_TRUE(same_bits(intact, {last, all.end()})) << "written past the vector";
    return {first, last};
  }

 private:
  std::size_t guard_;
  std::vector<T> host_;
  std::optional<DeviceBuffer<T>> device_;
};

}  // namespace bitspmv::test
