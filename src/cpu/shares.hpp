// Divides a matrix's blocks among threads, by the bytes that they move.
//
// A thread has the same share of each kind in every product, so it finds its blocks in its own
// cache and on its own memory node. One that finishes early helps the others.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "format/blocked_matrix.hpp"
#include "support/parallel.hpp"

namespace bitspmv::detail {

class Shares {
 public:
  Shares(const Layouts& layouts, const Codes& codes);

  /// Of one product: the blocks, the elements of x that they load, and y.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

  /// Calls `work(kind, first, last)` until it has had every block. It must not throw.
  template <class Work>
  void share_out(int threads, const Work& work) const {
    const auto work_on = [&](KindId kind, std::int64_t first, std::int64_t last) {
      if (first < last) work(kind, starts_[kind][first], starts_[kind][last]);
    };
    if (threads == 1 || bytes_ < min_claims_to_help * claim_bytes * threads) {
      on_each_thread(threads, [&](int thread, int team) {
        for (KindId kind = 0; kind < Kinds::size; ++kind) {
          work_on(kind, first_piece(kind, thread, team), first_piece(kind, thread + 1, team));
        }
      });
      return;
    }

    const int shares = std::min(threads, max_shares);
    std::array<Progress, max_shares> progress;
    std::fill_n(progress.begin(), shares, Progress{});
    on_each_thread(threads, [&](int thread, int /*team*/) {
      for (int turn = 0; turn < shares; ++turn) {
        const int share = (thread + turn) % shares;
        for (KindId kind = 0; kind < Kinds::size; ++kind) {
          const std::int64_t first = first_piece(kind, share, shares);
          const std::int64_t last = first_piece(kind, share + 1, shares);
          const std::atomic_ref claimed(progress[share].claimed[kind]);
          while (first + claimed.load(std::memory_order_relaxed) < last) {
            const std::int64_t next =
                first + claimed.fetch_add(claim_pieces_, std::memory_order_relaxed);
            work_on(kind, next, std::min(next + claim_pieces_, last));
          }
        }
      }
    });
  }

 private:
  /// What a thread takes at a time: enough to hide the taking, and the prefetches' new start.
  static constexpr std::int64_t claim_bytes = 1 << 18;
  /// With less for each thread, looking at the others' progress costs more than helping gains.
  static constexpr std::int64_t min_claims_to_help = 4;
  static constexpr int max_shares = 256;

  struct alignas(64) Progress {
    std::int64_t claimed[Kinds::size];
  };

  [[nodiscard]] std::int64_t first_piece(KindId kind, int share, int shares) const {
    return (std::ssize(starts_[kind]) - 1) * share / shares;
  }

  /// For each kind: the first block of each of its pieces, which have equal bytes, and then its
  /// end.
  std::array<std::vector<std::int64_t>, Kinds::size> starts_;
  std::int64_t bytes_ = 0;
  std::int64_t claim_pieces_ = 1;
};

}  // namespace bitspmv::detail
