#include "tlm/engine/element_code.hpp"

#include <algorithm>
#include <utility>

#include "tlm/design/bits.hpp"
#include "tlm/engine/ahead/vector_columns.hpp"
#include "tlm/isa/effects.hpp"

namespace weft {
namespace {

using Kind = ElementStep::Kind;

/// The host's streams and routed messages bypass the queues, and start tasks in ways of their own.
bool uses_only_queues(const CoreLayout& layout) {
  return layout.streams == 0 && !layout.passes_messages &&
         std::ranges::none_of(layout.program->tasks, [](const Task& task) {
           return task.trigger == Trigger::message || task.trigger == Trigger::done;
         });
}

/// Each element of such a vector takes a cycle or more, and can wait only for its queues and the datapath.
bool is_plain_transfer(const Step& step, std::span<const Operation> operations) {
  const bool sends = step.action == Action::send;
  const bool has_own_cycle = step.lane_mask == 0 && step.cost != 0 && step.banked.is_empty();
  return step.is_vector && step.stops == 0 && has_own_cycle && (sends || step.action == Action::none) &&
         (sends || step.receives != 0) && std::ranges::none_of(operations, [](const Operation& op) {
           return effects_of(op.code).reach == CodeEffects::Reach::fifo;
         });
}

/// Fills in the operand, if the operations are one access of memory and nothing else.
bool find_access(std::span<const Operation> operations, Register index, ElementStep& element) {
  std::optional<VectorOperand> operand;
  if (operations.size() == 1) operand = VectorOperand::subscripted_by(operations[0], index);
  if (operations.size() == 2) {
    const Operation& access = operations[1];
    const bool uses_address = (access.code == Code::load_at || access.code == Code::store_at) &&
                              !access.b_is_immediate && access.b == operations[0].result;
    if (uses_address && access.bytes == operations[0].bytes) operand = VectorOperand::located_by(operations[0], index);
    element.address = access.b;
  }
  if (operand) element.operand = *operand;
  return operand.has_value();
}

Kind kind_of_transfer(const Step& step, std::span<const Operation> operations, ElementStep& element) {
  if (operations.empty()) return Kind::general;
  const Operation& access = operations.back();
  const bool writes = effects_of(access.code).writes_memory;
  if (step.sends()) {
    element.value = step.value;
    return !writes && access.result == step.value && find_access(operations, step.index, element) ? Kind::load
                                                                                                  : Kind::general;
  }
  element.value = operations[0].result;
  const bool stores = operations[0].code == Code::receive && writes && access.a == element.value &&
                      find_access(operations.subspan(1), step.index, element);
  const VectorOperand& operand = element.operand;
  const bool feeds_address =
      element.value == step.index ||
      (operand.has_descriptor && (element.value == element.address ||
                                  (element.value >= operand.descriptor && element.value <= operand.descriptor + 2)));
  return stores && !feeds_address ? Kind::store : Kind::general;
}

ElementStep element_of(const CoreLayout& layout, const Step& step) {
  const std::span<const Operation> operations = layout.program->operations_of(step);
  ElementStep element{.step = &step};
  if (step.action == Action::await && both_queues(step) == 0 && step.receives == 0 && step.stops == 0)
    element.kind = Kind::await;
  if (!uses_only_queues(layout) || !is_plain_transfer(step, operations)) return element;
  element.needs_datapath = step.needs_datapath();
  if (step.receives != 0) {
    element.receives = step.receives;
    element.input_queues = step.input_queues;
    element.input_queue = static_cast<uint8_t>(*SetBits(step.input_queues));
  }
  if (step.sends()) {
    element.sends = bit(step.endpoint);
    element.output_queue = layout.output_queue[step.endpoint];
    element.output_queues = static_cast<QueueMask>(bit(element.output_queue));
  }
  element.kind = kind_of_transfer(step, operations, element);
  // A receive from the queue of a data task has a rule to check.
  const bool is_checked = (element.input_queues & layout.data_task_queues) != 0;
  if (is_checked) element.kind = Kind::general;
  element.suits_pipeline = !is_checked && suits_columns(*layout.program, step);
  return element;
}

bool uses_output_queue(const Program& program, const Step& step) {
  // A return may lead to any step.
  return step.output_queues != 0 || step.sends() || (step.action == Action::return_from_call && step.cost == 0) ||
         std::ranges::count(program.operations_of(step), Code::read_config, &Operation::code) > 0;
}

}  // namespace

ElementCode::ElementCode(const CoreLayout& layout) {
  for (const Step& step : layout.program->steps) steps_.push_back(element_of(layout, step));
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (size_t number = steps_.size(); number-- > 0;) {
      const Step& step = *steps_[number].step;
      const auto leads_to_use = [&](StepIndex next) { return next != kNoStep && steps_[next].may_use_output_queue; };
      const bool may_use = uses_output_queue(*layout.program, step) ||
                           (step.cost == 0 && (leads_to_use(step.next) || leads_to_use(step.target)));
      has_changed = std::exchange(steps_[number].may_use_output_queue, may_use) != may_use || has_changed;
    }
  }
  for (const unsigned task : SetBits(layout.triggered_tasks))
    task_queues_ |= bit(layout.input_queue[layout.program->tasks[task].endpoint]);
}

bool ElementCode::has_any_vector() const {
  return std::ranges::any_of(steps_, [](const ElementStep& each) { return (each.receives | each.sends) != 0; });
}

}  // namespace weft
