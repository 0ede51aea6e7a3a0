// The PEs of a mesh mostly run the same loops over different data, and each runs them many times. So the engine records
// what such a loop does to the data, and plays that back. Its counters, addresses, checks and cycles are then worked
// out only once.
#pragma once

#include <vector>

#include "tlm/engine/ahead/contiguous_vector.hpp"
#include "tlm/engine/ahead/vector_time.hpp"

namespace weft {

/// What a run of local steps does to a core's bytes, for every core that passes its guards.
struct LoopRecording {
  /// Where an operand lies, in bytes from the start of its space.
  struct Place {
    enum class Space : uint8_t { core, constants, values, columns };
    Space space = Space::constants;
    uint32_t offset = 0;
  };
  struct Pass {
    ColumnLoop loop = nullptr;
    Place a;
    Place b;
    Place result;
    uint32_t count = 1;
  };
  /// These bytes of the core have decided a branch, an address, a check or a cost.
  struct Guard {
    uint32_t offset = 0;
    std::vector<std::byte> expected;
  };

  /// Room for what the passes work out on the way.
  struct Scratch {
    ContiguousVector::Scratch vector;
    std::vector<uint32_t> values;
  };

  bool fits(const Core& core) const;
  /// Leaves the task's step and its clock as they are.
  void play(const Core& core, Scratch& scratch) const;
  /// About how much memory it takes.
  size_t bytes() const { return passes.size() * sizeof(Pass) + constants.size() * sizeof(uint32_t); }

  std::vector<Guard> guards;
  std::vector<Pass> passes;
  std::vector<uint32_t> constants;
  uint32_t values = 0;

  /// The task goes on with this step.
  StepIndex next = 0;
  /// Cycles are counted from the first step, and those that it has not set are 0.
  TaskClock clock;
  Cycle last_start = 0;
  Cycle written_until = 0;
};

}  // namespace weft
