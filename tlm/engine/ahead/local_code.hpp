#pragma once

#include <optional>
#include <vector>

#include "tlm/engine/ahead/contiguous_vector.hpp"
#include "tlm/engine/ahead/instruction.hpp"

namespace weft {

bool may_end_task(const Step& step);

/// A program's steps as one list of instructions, for a core that runs ahead. A **local** step uses only its thread's
/// registers and the PE's memory, so nothing outside the core can see or delay it. Any other step stops the run.
class LocalCode {
 public:
  /// The program must outlive it.
  explicit LocalCode(const Program& program);
  LocalCode(const LocalCode&) = delete;
  LocalCode& operator=(const LocalCode&) = delete;

  const Instruction* entry(StepIndex step) const { return &instructions_[entries_[step]]; }
  /// Returns whether enough local work may follow from this step on to pay for a checkpoint.
  bool is_worth_starting(StepIndex step) const { return step < starts_.size() && starts_[step] != 0; }
  bool has_any_start() const;
  /// Returns whether the step is local, and depends on neither the time nor the place.
  bool is_recordable(StepIndex step) const { return is_recordable_[step]; }
  /// Returns whether the step starts a loop of such steps that has vectors, and that lies in no other such loop.
  bool heads_recordable_loop(StepIndex step) const { return heads_loop_[step]; }

 private:
  void find_loops();
  void translate(StepIndex number);
  void add_operations_and_ending(const Step& step);
  const Instruction* successor(StepIndex from, StepIndex to) const;
  void link(StepIndex number);
  void find_starts();

  const Program& program_;
  std::vector<Instruction> instructions_;
  /// These three are by step.
  std::vector<std::optional<ContiguousVector>> vectors_;
  std::vector<bool> is_recordable_;
  std::vector<bool> heads_loop_;
  /// By step, and then the end of the last one.
  std::vector<uint32_t> entries_;
  std::vector<uint8_t> starts_;
};

}  // namespace weft
