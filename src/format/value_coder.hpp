// Chooses the smallest lossless form for a matrix's values, and writes them in it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bitspmv/plan.hpp"
#include "kernels/values.hpp"

namespace bitspmv::detail {

/// Up to 256 bit patterns, numbered in the order in which they were added.
class SmallBitSet {
 public:
  /// False if `bits` is new and the set is full.
  bool add(std::uint64_t bits);
  [[nodiscard]] std::uint8_t number_of(std::uint64_t bits) const;
  [[nodiscard]] std::span<const std::uint64_t> members() const { return {members_.data(), size_}; }

 private:
  static constexpr int bucket_bits = 11;
  [[nodiscard]] std::size_t bucket_of(std::uint64_t bits) const;

  std::array<std::uint64_t, max_table_values> members_{};
  std::array<std::uint16_t, 1U << bucket_bits> buckets_{};  ///< a member's number + 1, or 0
  std::size_t size_ = 0;
};

/// What the block builders know of the values: they name entries and never see the type.
class ValueCoder {
 public:
  /// As an entry: a cell that is stored but holds no entry.
  static constexpr std::int64_t padding = -1;

  virtual ~ValueCoder() = default;

  [[nodiscard]] virtual int code_size() const = 0;
  /// codes[position + i] ← the code of entry `entries[i]`
  virtual void write(void* codes, std::int64_t position,
                     std::span<const std::int64_t> entries) const = 0;
  /// codes[position + i] ← the code of entry `first + i`, for i < count
  virtual void write_run(void* codes, std::int64_t position, std::int64_t first,
                         int count) const = 0;
};

template <class T>
class ValueCoderOf final : public ValueCoder {
 public:
  ValueCoderOf(std::span<const T> values, bool compress, int threads);

  [[nodiscard]] ValueStorage storage() const { return storage_; }
  /// The distinct values in the order of their codes; one if they are uniform.
  [[nodiscard]] std::vector<T> table() const;

  [[nodiscard]] int code_size() const override;
  void write(void* codes, std::int64_t position,
             std::span<const std::int64_t> entries) const override;
  void write_run(void* codes, std::int64_t position, std::int64_t first, int count) const override;

 private:
  template <class EntryAt>
  void write_codes(void* codes, std::int64_t position, std::int64_t count,
                   const EntryAt& entry_at) const;

  std::span<const T> values_;
  ValueStorage storage_ = ValueStorage::full;
  SmallBitSet distinct_;
};

}  // namespace bitspmv::detail
