#pragma once

#include <vector>

#include "tlm/engine/vector_operand.hpp"
#include "tlm/pe/core_state.hpp"

namespace weft {

/// A shorter vector does not pay for the timetable of a pipeline. A sender asks for one after each run of this
/// many elements.
inline constexpr uint32_t kShortestPipeline = 32;

/// What the engine needs to know to run one element of a vector that sends or receives.
struct ElementStep {
  enum class Kind : uint8_t {
    /// Only the scheduler can run the step.
    other,
    /// It waits for microthreads, and for nothing else.
    await,
    /// It sends data, receives data, or does both, with any operations.
    general,
    /// It only stores the wavelet that it receives in `operand`.
    store,
    /// It only sends the element that it loads from `operand`.
    load,
  };

  Kind kind = Kind::other;
  QueueMask input_queues = 0;
  /// It has one bit at most.
  QueueMask output_queues = 0;
  /// The lowest of each.
  uint8_t input_queue = 0;
  uint8_t output_queue = 0;
  bool needs_datapath = false;
  /// Its elements can be done all at once, in a pipeline.
  bool suits_pipeline = false;
  /// For any step: it, or one that may follow in the same cycle, uses an output queue or looks at one.
  bool may_use_output_queue = false;
  /// For a store or a load, the registers that get the element and its address.
  Register value = 0;
  Register address = 0;
  VectorOperand operand;
  EndpointMask receives = 0;
  EndpointMask sends = 0;
  const Step* step = nullptr;
};

/// An ElementStep for each step of a program.
class ElementCode {
 public:
  /// The layout's program must outlive it.
  explicit ElementCode(const CoreLayout& layout);

  const ElementStep& operator[](StepIndex step) const { return steps_[step]; }
  bool has_any_vector() const;
  /// The input queues whose wavelets can start a task.
  QueueMask task_queues() const { return task_queues_; }

 private:
  std::vector<ElementStep> steps_;
  QueueMask task_queues_ = 0;
};

}  // namespace weft
