#pragma once

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "tlm/engine/ahead/local_code.hpp"
#include "tlm/engine/ahead/loops/recording.hpp"

namespace weft {

/// The recordings that one thread has made. They never change or move, so any thread may play them.
class LoopRecordings {
 public:
  /// Returns one that fits the core, whose task has come to the head of a recordable loop, or else null. It makes one
  /// if the loop has run often enough without.
  const LoopRecording* find(const Core& core, const LocalCode& code, const Step& head, const CoreIo& io);
  /// Call it for each lead. The time that goes into making recordings stays a small share of theirs.
  void note_lead(Cycle cycles) { debt_ -= std::min(debt_, cycles); }

 private:
  /// Making a recording takes about as long as interpreting its loop this many times.
  static constexpr uint32_t kFirstPatience = 8;

  struct Loop {
    std::deque<LoopRecording> recordings;
    uint32_t misses = 0;
    /// It doubles with each try, so a loop that never runs twice in the same way wastes little.
    uint64_t patience = kFirstPatience;
  };

  std::unordered_map<const Step*, Loop> loops_;
  size_t bytes_ = 0;
  /// Leads must run this many cycles to make up for the recordings.
  Cycle debt_ = 0;
};

}  // namespace weft
