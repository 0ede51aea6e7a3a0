#pragma once

#include <deque>
#include <vector>

#include "tlm/engine/ahead/contiguous_vector.hpp"
#include "tlm/engine/ahead/instruction.hpp"

namespace weft {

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

 private:
  void translate(const Step& step);
  void add_operations_and_ending(const Step& step);
  void link(StepIndex number);
  void find_starts();

  const Program& program_;
  std::vector<Instruction> instructions_;
  std::deque<ContiguousVector> vectors_;
  /// By step, and then the end of the last one.
  std::vector<uint32_t> entries_;
  std::vector<uint8_t> starts_;
};

}  // namespace weft
