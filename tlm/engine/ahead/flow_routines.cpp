#include "tlm/engine/ahead/flow_routines.hpp"

#include <utility>

#include "tlm/engine/ahead/local_run.hpp"

namespace weft::flow {
namespace {

/// Returns when the next step is due.
[[gnu::always_inline]] inline Cycle pay(StepCost cost, LocalRun& run, Cycle due) {
  if (cost.issue_cycles != 0) run.datapath_due = due + cost.issue_cycles;
  run.busy_until = due + std::max(cost.cycles, 1U);
  return due + cost.cycles;
}

[[gnu::always_inline]] inline Cycle pay(const Instruction* at, LocalRun& run, Cycle due) {
  return pay(StepCost{at->cycles, at->issue_cycles}, run, due);
}

/// For several steps, whose clock has started at 0.
[[gnu::always_inline]] inline Cycle pay(const TaskClock& clock, LocalRun& run, Cycle due) {
  if (clock.datapath_due != 0) run.datapath_due = due + clock.datapath_due;
  run.busy_until = due + clock.busy_until;
  return due + clock.due;
}

const Instruction* jump(const Instruction* at, uint32_t* /*registers*/, LocalRun& run, Cycle due) {
  return leave_at(at->next, run, pay(at, run, due));
}

const Instruction* branch(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  return leave_at(registers[at->a] != 0 ? at->next : at->target, run, pay(at, run, due));
}

template <Code Test, bool Immediate>
const Instruction* test_and_branch(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const uint32_t outcome = compute(Test, registers[at->a], operand_b<Immediate>(at, registers));
  registers[at->result] = outcome;
  return leave_at(outcome != 0 ? at->next : at->target, run, pay(at, run, due));
}

template <Code Test>
Routine branch_with(const Operation& test) {
  return test.b_is_immediate ? test_and_branch<Test, true> : test_and_branch<Test, false>;
}

/// Ends a step that delays, checks, calls or returns.
const Instruction* act(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  Core core = *run.core;
  const Step& step = *at->step;
  run.io->now = due;
  if (step.action == Action::call) {
    const auto end = std::min<size_t>(run.frame + call_bytes(step), core.memory().size_bytes());
    run.checkpoint->before_write(core, run.frame + step.frame_bytes, static_cast<ByteAddress>(end));
  }
  const StepIndex next = core.act(step, core.task(), *run.io);
  if (!run.io->journal->violations.empty() || next == kNoStep) return fail_at(at, run, due);
  if (run.frame != core.state().frame) run.passed = {};
  run.frame = core.state().frame;
  const int32_t delay = step.action == Action::delay ? static_cast<int32_t>(registers[step.value]) : 0;
  const StepCost cost{at->cycles + static_cast<uint32_t>(std::max(delay, 0)), at->issue_cycles};
  return leave_at(run.code->entry(next), run, pay(cost, run, due));
}

const Instruction* end_element(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const Step& step = *at->step;
  const uint32_t left = registers[step.end] - ++registers[step.index];
  return leave_at(left != 0 ? at->target : at->next, run,
                  pay(element_cost(*run.core, step, registers, left), run, due));
}

}  // namespace

bool ends_task(const Program& program, const Step& step, uint32_t* registers) {
  if (step.is_vector) return registers[step.end] - registers[step.index] == 1;
  const std::span<const Operation> operations = program.operations_of(step);
  std::array<uint32_t, kMostOperationsToUndo> before{};
  size_t done = 0;
  for (const Operation& op : operations) {
    const uint32_t b = op.b_is_immediate ? op.immediate : registers[op.b];
    before[done++] = std::exchange(registers[op.result], compute(op.code, registers[op.a], b));
  }
  const StepIndex next = registers[step.value] != 0 ? step.next : step.target;
  while (done-- > 0) registers[operations[done].result] = before[done];
  return next == kNoStep;
}

const Instruction* stop(const Instruction* at, uint32_t* /*registers*/, LocalRun& run, Cycle due) {
  run.horizon = 0;
  return leave_at(at, run, due);
}

const Instruction* stop_if_last(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  return ends_task(*run.program, *at->step, registers) ? stop(at, registers, run, due) : leave_at(at + 1, run, due);
}

[[gnu::noinline]] const Instruction* begin_vector(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                  Cycle due) {
  const Core& core = *run.core;
  const Step& step = *at->step;
  const TaskClock clock{due, run.datapath_due, run.busy_until};
  // The scheduler does the element that ends the task.
  const uint32_t most = registers[step.end] - registers[step.index] - (step.next == kNoStep ? 1 : 0);
  if (most < VectorColumns::kLeastColumn) return leave_at(at + 1, run, due);
  VectorSpan span = time_of_elements(core, step, clock, run.horizon, most);
  const VectorColumns::Done done = run.columns.run(core, step, registers, span.elements, *run.checkpoint);
  if (done.elements != span.elements) span = time_of_elements(core, step, clock, run.horizon, done.elements);
  if (done.wrote_variable) run.written_until = span.last_start + 1;
  run.datapath_due = span.clock.datapath_due;
  run.busy_until = span.clock.busy_until;
  registers[step.index] += span.elements;
  return leave_at(registers[step.index] == registers[step.end] ? at->next : at + 1, run, span.clock.due);
}

const Instruction* run_whole_vector(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const Core& core = *run.core;
  const Step& step = *at->step;
  const uint32_t count = registers[step.end] - registers[step.index];
  if (count - 1 >= ContiguousVector::kLength) return begin_vector(at, registers, run, due);
  const VectorSpan& span = run.times.of_rest(core, step);
  if (due + span.last_start >= run.limit || !at->vector->run(core, count, *run.checkpoint, run.scratch.vector))
    return begin_vector(at, registers, run, due);
  registers[step.index] += count;
  run.horizon = run.reach = std::max(run.horizon, due + span.last_start + 1);
  run.written_until = due + span.last_start + 1;
  return leave_at(at->next, run, pay(span.clock, run, due));
}

const Instruction* enter_loop(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  run.has_sought_recording = true;
  const LoopRecording* const recording =
      run.recordings != nullptr ? run.recordings->find(*run.core, *run.code, *at->step, *run.io) : nullptr;
  if (recording == nullptr || due + recording->last_start >= run.limit) return proceed(at, registers, run, due);
  run.unplayed = recording;
  run.horizon = 0;
  run.reach = due + recording->last_start + 1;
  run.written_until = due + recording->written_until;
  return leave_at(run.code->entry(recording->next), run, pay(recording->clock, run, due));
}

const Instruction* repeat_loop(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  return run.has_sought_recording ? proceed(at, registers, run, due) : enter_loop(at, registers, run, due);
}

const Instruction* unwind(const Instruction* at, uint32_t* /*registers*/, LocalRun& run, Cycle due) {
  return leave_at(at + 1, run, due);
}

Routine ending_of(const Step& step) {
  if (step.is_vector) return end_element;
  if (step.action == Action::none) return jump;
  return step.action == Action::branch ? branch : act;
}

const Instruction* fall_through(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  due = pay(at, run, due);
  return due < run.horizon ? proceed(at, registers, run, due) : leave_at(at + 1, run, due);
}

Routine branch_on(const Operation& test) {
  switch (test.code) {
    case Code::lt_s: return branch_with<Code::lt_s>(test);
    case Code::lt_u: return branch_with<Code::lt_u>(test);
    case Code::eq: return branch_with<Code::eq>(test);
    case Code::ne: return branch_with<Code::ne>(test);
    case Code::bit_and: return branch_with<Code::bit_and>(test);
    default: return nullptr;
  }
}

}  // namespace weft::flow
