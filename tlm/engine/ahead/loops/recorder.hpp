#pragma once

#include <optional>

#include "tlm/engine/ahead/local_code.hpp"
#include "tlm/engine/ahead/loops/recording.hpp"

namespace weft {

/// Runs a copy of the core from the step `head` on, for as long as its steps can be recorded. Returns nothing if one of
/// them breaks a rule or is decided by what a vector has computed, or if playing them would save no time.
std::optional<LoopRecording> record_loop(const Core& core, const LocalCode& code, StepIndex head, const CoreIo& io);

}  // namespace weft
