#pragma once

#include <span>
#include <vector>

#include "tlm/engine/pipelines/stages.hpp"

namespace weft {

/// When the wavelets of a pipeline enter its stages, if nothing else touches it. A wavelet enters a stage as soon as it
/// is the visible head of the stage before, the wavelet that is a depth ahead of it has made room, and any thread is
/// due. So each wavelet's cycles follow from those of earlier ones, and no cycle has to be decided.
class Timetable {
 public:
  /// Cycles are counted from the pipeline's start.
  using Time = uint32_t;
  /// The time of what does not happen. All others lie far below it.
  static constexpr Time kLate = Time{1} << 30;
  /// These keep them there.
  static constexpr WaveletNumber kMostWavelets = 1 << 16;
  static constexpr uint32_t kMostElementCycles = 1 << 12;

  /// What a stage has done before some cycle.
  struct Progress {
    /// The number of the wavelet that enters it next.
    WaveletNumber next = 0;
    /// When the last one entered, and when its thread was then due again.
    Time entered = 0;
    Time due = 0;
  };

  struct Outcome {
    std::vector<Progress> stages;
    /// For each stage, from when the last few wavelets that it has had are visible. It is empty for the whole run.
    std::vector<std::array<Time, kMaxQueueDepth>> visible;

    Time visible_at(size_t stage, WaveletNumber number) const {
      return visible[stage][static_cast<uint32_t>(number) % kMaxQueueDepth];
    }
  };

  /// Takes what it needs from the stages, as they are in cycle `start`. The first thread sends `count` wavelets.
  Timetable(std::span<const Stage> stages, Cycle start, WaveletNumber count);

  /// The number of its entries, which are the wavelets times the stages.
  int64_t size() const { return (int64_t{count_} - first_) * std::ssize(rows_); }
  /// Follows the wavelets through the cycles before `end`. With kLate, it follows them all the way.
  Outcome run(Time end) const;

 private:
  class Run;

  struct Row {
    /// The place of the parent, counted from 1. Place 0 stands for the first thread's memory.
    uint32_t parent = 0;
    WaveletNumber head = 0;
    WaveletNumber next = 0;
    uint8_t depth = 0;
    uint8_t latency = 0;
    /// For a thread: its step, the number behind its last element, and when it is due.
    const Step* step = nullptr;
    int64_t end = 0;
    Time due = 0;
    /// Where the times of the wavelets that it starts with are in `held_`.
    uint32_t held = 0;
  };

  std::vector<Row> rows_;
  std::vector<Time> held_;
  WaveletNumber first_ = 0;
  WaveletNumber count_;
};

}  // namespace weft
