#pragma once

#include "tlm/engine/ahead/local_run.hpp"

namespace weft {

/// Runs a task's local steps one after another, without the scheduler. They take the cycles that they would take there.
class LocalInterpreter {
 public:
  struct Outcome {
    /// A step would have broken a rule, in the cycle that the task is due in. Only the checkpoint can put the core
    /// right.
    bool has_failed = false;
    /// One past the cycle of the last write to a top-level variable, or 0.
    Cycle written_until = 0;
    /// The task is busy until this cycle.
    Cycle busy_until = 0;
    /// No step has run in this cycle or later.
    Cycle ran_before = 0;
    /// The engine must visit the PE in this cycle at the latest. The task goes on there, or it is the horizon.
    Cycle until = 0;
    /// The last steps have not changed the core's registers and memory yet. So if the core has to go back, they have
    /// needed no checkpoint.
    const LoopRecording* unplayed = nullptr;
  };
  /// The steps that start before `wanted` run. The rest of a vector or a recording may run too, if it starts before
  /// `limit`.
  struct Horizon {
    Cycle wanted;
    Cycle limit;
  };

  struct Playback {
    /// If there are any, the run may stop early, behind one of them.
    LoopRecordings* recordings;
    /// The run takes up where another has met its horizon, so any loop that it starts in has no recording.
    bool is_continuation;
  };

  /// Of `io` it uses only what never changes.
  Outcome run(Core core, const LocalCode& code, Horizon horizon, Checkpoint& checkpoint, CoreIo& io,
              Playback playback = {});
  void play(const LoopRecording& recording, const Core& core) { recording.play(core, run_.scratch); }

 private:
  /// It takes what the core's functions report.
  Journal journal_;
  LocalRun run_;
};

}  // namespace weft
