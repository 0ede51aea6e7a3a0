// The routines that begin and end a step.
#pragma once

#include "tlm/engine/ahead/instruction.hpp"

namespace weft::flow {

/// A branch that may end the task is tried out first, and then undone. It can have so many operations.
inline constexpr size_t kMostOperationsToUndo = 4;

/// Returns whether the task would end with the step, which is a vector's element or a branch. It leaves the registers
/// as they were.
bool ends_task(const Program& program, const Step& step, uint32_t* registers);

/// Leaves the step to the scheduler.
const Instruction* stop(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Does that if the step would end the task this time.
const Instruction* stop_if_last(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Tries to do many elements of the vector at once.
const Instruction* begin_vector(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Does all of a ContiguousVector if it can, and otherwise calls begin_vector(). The step must not end the task.
const Instruction* run_whole_vector(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Ends the run behind a recording of the loop if there is one, and leaves that to be played.
const Instruction* enter_loop(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Does that at the start of a later round, if the scheduler has taken the task into the loop.
const Instruction* repeat_loop(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Returns to the interpreter's loop, so that the host's stack stays shallow in a build that is not optimized.
const Instruction* unwind(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);

/// Returns the routine that pays for the step, takes its action, and finds the next one.
Routine ending_of(const Step& step);
/// Ends a step whose successor lies right behind it.
const Instruction* fall_through(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due);
/// Returns the routine that does `test` and then ends a step with a branch on it, or null if there is none.
Routine branch_on(const Operation& test);

}  // namespace weft::flow
