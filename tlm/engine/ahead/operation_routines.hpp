#pragma once

#include "tlm/engine/ahead/fusion.hpp"
#include "tlm/engine/ahead/instruction.hpp"

namespace weft {

/// The operation must be local.
Instruction instruction_for(const FusedOperation& fused, const Step& step);

}  // namespace weft
