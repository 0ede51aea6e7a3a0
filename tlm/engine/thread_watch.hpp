#pragma once

#include <algorithm>
#include <chrono>

namespace weft {

/// Threads that meet in every cycle are far slower than one if the machine cannot run them all at once. This notices
/// that, and has the block do without them for ever longer times. No result depends on it.
class ThreadWatch {
 public:
  using Clock = std::chrono::steady_clock;

  bool allows_threads(Clock::time_point now) const { return now >= paused_until_; }

  /// The threads have done `work` in all, from `start` to `end`.
  void note_meeting(Clock::time_point start, Clock::time_point end, Clock::duration work) {
    const Clock::duration lost = end - start - work;
    if (lost > kHarmlessLoss) {
      paused_until_ = end + lost * (1U << doublings_);
      doublings_ = std::min(doublings_ + 1, kMostDoublings);
      good_meetings_ = 0;
    } else if (++good_meetings_ == kMeetingsToForget) {
      doublings_ = 0;
    }
  }

 private:
  static constexpr std::chrono::microseconds kHarmlessLoss{500};
  static constexpr unsigned kMostDoublings = 5;
  static constexpr unsigned kMeetingsToForget = 100;

  Clock::time_point paused_until_;
  unsigned doublings_ = 0;
  unsigned good_meetings_ = 0;
};

}  // namespace weft
