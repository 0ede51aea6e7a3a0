// Local code is threaded: each instruction names the routine that carries it out, and that routine ends by calling the
// next one's. An optimizing compiler turns those calls into jumps.
#pragma once

#include "tlm/design/program.hpp"
#include "tlm/engine/ahead/fusion.hpp"
#include "weft/geometry.hpp"

namespace weft {

struct Instruction;
struct LocalRun;
class ContiguousVector;

/// Carries out `at` and those that follow it, until one jumps or ends the run. Returns the next one. `due` is the cycle
/// in which the step starts.
using Routine = const Instruction* (*)(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);

struct Instruction {
  Routine routine = nullptr;
  Register result = 0;
  Register a = 0;
  Register b = 0;
  Extension extension = Extension::none;
  uint32_t immediate = 0;
  /// Of two moves that are fused, the second gives this value to register `a`.
  uint32_t second_immediate = 0;
  ArrayRef array;
  /// For an access to the frame, its bit in FrameChecks. It is 0 far into the frame.
  uint64_t frame_bit = 0;
  /// For the end of a step: the cycles that it costs, those in which it holds the datapath, and where the following
  /// steps start.
  uint32_t cycles = 0;
  uint32_t issue_cycles = 0;
  const Instruction* next = nullptr;
  const Instruction* target = nullptr;
  const Operation* operation = nullptr;
  const ContiguousVector* vector = nullptr;
  const Step* step = nullptr;
};

}  // namespace weft
