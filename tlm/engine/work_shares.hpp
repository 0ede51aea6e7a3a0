#pragma once

#include <atomic>
#include <vector>

namespace weft {

/// Shares numbered items out to threads. Each thread starts on a range of its own, which is the same from one cycle to
/// the next, so its PEs stay in its cache. One that has finished steals from the far ends of the other ranges.
class WorkShares {
 public:
  WorkShares(size_t items, size_t threads) : claims_(items), threads_(threads) {}

  /// Once every thread has called it, at the same time or not, each item has been done exactly once.
  template <class Work>
  void take_all(size_t thread, Work work) {
    for (size_t item = first_of(thread); item < first_of(thread + 1); ++item) {
      if (claim(item)) work(item);
    }
    for (size_t step = 1; step < threads_; ++step) {
      const size_t other = (thread + step) % threads_;
      for (size_t item = first_of(other + 1); item-- > first_of(other) && claim(item);) work(item);
    }
  }

 private:
  /// It has a cache line to itself.
  struct alignas(64) Claim {
    std::atomic_flag is_taken;
  };

  size_t first_of(size_t thread) const { return claims_.size() * thread / threads_; }
  bool claim(size_t item) { return !claims_[item].is_taken.test_and_set(std::memory_order_relaxed); }

  std::vector<Claim> claims_;
  size_t threads_;
};

}  // namespace weft
