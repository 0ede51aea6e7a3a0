#pragma once

#include <optional>

#include "tlm/engine/ahead/local_code.hpp"
#include "tlm/engine/ahead/loops/recording.hpp"

namespace weft {

struct RecorderOutcome {
  /// There is none if playing it would save no time.
  std::optional<LoopRecording> recording;
  /// How many of the core's cycles it has run to find that out.
  Cycle cycles = 0;
};

/// Runs a copy of the core from the step `head` on, for as long as its steps can be recorded. It stops ahead of a step
/// that breaks a rule, or that is decided by what a vector has computed.
RecorderOutcome record_loop(const Core& core, const LocalCode& code, StepIndex head, const CoreIo& io);

}  // namespace weft
