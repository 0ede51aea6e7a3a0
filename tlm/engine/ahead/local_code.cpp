#include "tlm/engine/ahead/local_code.hpp"

#include <algorithm>

#include "tlm/engine/ahead/flow_routines.hpp"
#include "tlm/engine/ahead/operation_routines.hpp"
#include "tlm/engine/ahead/vector_columns.hpp"
#include "tlm/isa/effects.hpp"

namespace weft {
namespace {

/// A checkpoint and a timer cost about as much as this many steps.
constexpr uint8_t kLeastLocalSteps = 6;
/// After so many operations of one step, or steps in a row, the routines return to the interpreter's loop.
constexpr size_t kMostNestedOperations = 64;
constexpr StepIndex kMostNestedSteps = 16;

bool is_local(const Operation& op) {
  using Reach = CodeEffects::Reach;
  const Reach reach = effects_of(op.code).reach;
  const bool changes_from_outside =
      op.code == Code::torn_down_colors || op.code == Code::drained_queues || op.code == Code::read_config;
  return reach != Reach::queue && reach != Reach::fifo && !changes_from_outside;
}

/// Returns whether the interpreter can tell, before it runs the step, if the task ends there.
bool has_foreseeable_end(const Step& step, std::span<const Operation> operations) {
  const auto can_undo = [](const Operation& op) { return is_arithmetic(op.code) && !effects_of(op.code).traps; };
  return step.is_vector || (step.action == Action::branch && operations.size() <= flow::kMostOperationsToUndo &&
                            std::ranges::all_of(operations, can_undo));
}

bool is_local(const Program& program, const Step& step) {
  constexpr std::array kLocalActions{Action::none,  Action::branch, Action::delay,
                                     Action::check, Action::call,   Action::return_from_call};
  const std::span<const Operation> operations = program.operations_of(step);
  const bool is_plain = step.stops == 0 && step.receives == 0 && (step.input_queues | step.output_queues) == 0;
  return is_plain && (!may_end_task(step) || has_foreseeable_end(step, operations)) &&
         std::ranges::count(kLocalActions, step.action) > 0 && (!step.is_vector || step.action == Action::none) &&
         std::ranges::all_of(operations, [](const Operation& op) { return is_local(op); });
}

bool is_recordable_scalar(const Program& program, const Step& step) {
  constexpr std::array kActions{Action::none, Action::branch, Action::check};
  // Those that have no operand tell the time or the place.
  const auto has_operand = [](const Operation& op) {
    return effects_of(op.code).reads_a || effects_of(op.code).reads_b;
  };
  return is_local(program, step) && std::ranges::count(kActions, step.action) > 0 &&
         std::ranges::all_of(program.operations_of(step), has_operand);
}

bool has_skips(std::span<const Operation> operations) {
  return std::ranges::count(operations, Code::skip_if_zero, &Operation::code) > 0;
}

/// Returns the routine for a step's last operation and its branch together, if there is one.
Routine fused_branch(const Step& step, std::span<const Operation> operations, const FusedOperation& last) {
  const bool decides = step.action == Action::branch && last.operation.result == step.value && !has_skips(operations);
  return decides ? flow::branch_on(last.operation) : nullptr;
}

}  // namespace

bool may_end_task(const Step& step) {
  return (step.next == kNoStep && step.action != Action::call && step.action != Action::return_from_call) ||
         (step.action == Action::branch && step.target == kNoStep);
}

LocalCode::LocalCode(const Program& program) : program_(program) {
  for (const Step& step : program.steps) {
    const bool may_be_whole =
        step.is_vector && !may_end_task(step) && is_local(program, step) && suits_columns(program, step);
    vectors_.push_back(may_be_whole ? ContiguousVector::of(program, step) : std::nullopt);
    is_recordable_.push_back(step.is_vector ? vectors_.back().has_value() : is_recordable_scalar(program, step));
  }
  find_loops();
  for (StepIndex number = 0; number < program.steps.size(); ++number) {
    entries_.push_back(static_cast<uint32_t>(instructions_.size()));
    translate(number);
  }
  entries_.push_back(static_cast<uint32_t>(instructions_.size()));
  for (StepIndex number = 0; number < program.steps.size(); ++number) link(number);
  find_starts();
}

/// A loop's steps lie side by side, and its last one leads back to its head.
void LocalCode::find_loops() {
  const std::vector<Step>& steps = program_.steps;
  heads_loop_.resize(steps.size());
  for (auto end = static_cast<StepIndex>(steps.size()); end > 0; --end) {
    const Step& last = steps[end - 1];
    const StepIndex head = std::min(last.next, last.action == Action::branch ? last.target : kNoStep);
    bool has_vector = false;
    StepIndex first = end;
    while (first > head && is_recordable_[first - 1]) has_vector = steps[--first].is_vector || has_vector;
    if (first != head || !has_vector || steps[head].is_vector) continue;
    heads_loop_[head] = true;
    end = head + 1;
  }
}

void LocalCode::translate(StepIndex number) {
  const Step& step = program_.steps[number];
  if (!is_local(program_, step)) return instructions_.push_back({.routine = flow::stop, .step = &step});
  if (heads_loop_[number]) {
    instructions_.push_back({.routine = flow::enter_loop, .step = &step});
    instructions_.push_back({.routine = flow::repeat_loop, .step = &step});
  }
  if (step.is_vector && suits_columns(program_, step)) {
    const std::optional<ContiguousVector>& vector = vectors_[number];
    instructions_.push_back({.routine = vector ? flow::run_whole_vector : flow::begin_vector,
                             .vector = vector ? &*vector : nullptr,
                             .step = &step});
  }
  if (may_end_task(step)) instructions_.push_back({.routine = flow::stop_if_last, .step = &step});
  add_operations_and_ending(step);
}

void LocalCode::add_operations_and_ending(const Step& step) {
  const std::span<const Operation> operations = program_.operations_of(step);
  const std::vector<FusedOperation> fused = fuse(operations);
  for (size_t number = 0; number < fused.size(); ++number) {
    // A skip counts instructions, so none may be added among them.
    if ((number + 1) % kMostNestedOperations == 0 && !has_skips(operations))
      instructions_.push_back({.routine = flow::unwind, .step = &step});
    instructions_.push_back(instruction_for(fused[number], step));
  }
  if (const Routine both = fused.empty() ? nullptr : fused_branch(step, operations, fused.back())) {
    instructions_.back().routine = both;
  } else {
    instructions_.push_back({.routine = flow::ending_of(step), .a = step.value, .step = &step});
  }
  instructions_.back().cycles = step.cost;
  instructions_.back().issue_cycles = step.cost - step.idle;
}

/// The way back to a loop's head skips enter_loop().
const Instruction* LocalCode::successor(StepIndex from, StepIndex to) const {
  return entry(to) + (heads_loop_[to] && to <= from ? 1 : 0);
}

void LocalCode::link(StepIndex number) {
  const Step& step = program_.steps[number];
  Instruction& first = instructions_[entries_[number]];
  Instruction& last = instructions_[entries_[number + 1] - 1];
  if (first.routine == flow::stop) return;
  if (step.next != kNoStep) first.next = last.next = successor(number, step.next);
  if (step.is_vector) {
    last.target = first.routine == flow::begin_vector || first.vector != nullptr ? &first + 1 : &first;
  } else if (step.action == Action::branch && step.target != kNoStep) {
    last.target = successor(number, step.target);
  } else if (step.action == Action::none && step.next == number + 1 && step.next % kMostNestedSteps != 0) {
    last.routine = flow::fall_through;
  }
}

/// Each round lets a step see one more of those that follow it.
void LocalCode::find_starts() {
  const std::vector<Step>& steps = program_.steps;
  std::vector<uint8_t> ahead(steps.size());
  const auto from = [&](StepIndex step) { return step == kNoStep ? 0 : ahead[step]; };
  for (unsigned round = 0; round < kLeastLocalSteps; ++round) {
    for (StepIndex number = 0; number < steps.size(); ++number) {
      const Step& step = steps[number];
      if (entry(number)->routine == flow::stop) continue;
      const bool jumps = step.action == Action::branch || step.action == Action::call;
      const int following =
          step.is_vector ? kLeastLocalSteps : std::max(from(step.next), jumps ? from(step.target) : 0);
      ahead[number] = static_cast<uint8_t>(std::min<int>(following + 1, kLeastLocalSteps));
    }
  }
  for (const uint8_t count : ahead) starts_.push_back(count == kLeastLocalSteps ? 1 : 0);
}

bool LocalCode::has_any_start() const { return std::ranges::count(starts_, 1) > 0; }

}  // namespace weft
