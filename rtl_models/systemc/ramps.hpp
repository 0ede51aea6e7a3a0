// The two modules between a router's port C and the queues.
#pragma once

#include <deque>
#include <memory>

#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/color_registers.hpp"
#include "rtl_models/systemc/mesh_context.hpp"

namespace weft {

/// It is indexed by queue number, and holds null for a queue that the program does not use.
using QueueWiring = std::array<std::unique_ptr<QueueWires>, kMaxQueues>;

/// A ramp does all its work anew whatever has changed, so its sensitivity has this one cause.
inline constexpr Sensitivity::Causes kRampInputs = 1;

/// Arbitrates among the output queues for the up link.
class UpRamp final : public Gated<Clocked> {
 public:
  LinkSender link{"link"};

  UpRamp(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const QueueWiring& queues);

 private:
  SC_HAS_PROCESS(UpRamp);

  struct QueueSide {
    Reader<Beat> head;
    Driver<bool> pop;
    uint8_t number = 0;
  };

  void before_end_of_elaboration() override;
  void end_of_elaboration() override;
  void add_to(WorkingSets& working_sets) const override;
  void drive();
  void show() override { drive(); }
  void on_reset() override;
  bool on_edge(Activity raised) override;

  Sensitivity changes_{kRampInputs};
  PeIndex pe_;
  MeshContext& context_;
  uint8_t last_color_ = 0;
  Driver<Request> request_;
  Reader<ColorMask> ready_;
  Driver<Beat> beat_;
  PackedVector<QueueSide> sides_;
  std::deque<QueueReader> queues_;
};

/// Steers the C link into the input queue that is bound to its color.
class DownRamp final : public sc_core::sc_module, public Packed {
 public:
  LinkReceiver link{"link"};
  In<Bindings> bindings{"bindings"};

  DownRamp(const sc_core::sc_module_name& name, unsigned latency, const QueueWiring& queues);

  /// Adds its state and its process.
  void add_to(WorkingSet& working_set) const;

 private:
  SC_HAS_PROCESS(DownRamp);

  struct QueueSide {
    Reader<bool> has_room;
    Driver<Push> push;
    /// The colors that are bound to the queue.
    ColorMask colors = 0;
  };

  void before_end_of_elaboration() override;
  void end_of_elaboration() override;
  void decode();
  void drive();

  Sensitivity changes_{kRampInputs};
  unsigned latency_;
  Reader<Request> request_;
  Driver<ColorMask> ready_;
  Reader<Beat> beat_;
  PackedVector<QueueSide> sides_;
  std::deque<QueueWriter> queues_;
};

}  // namespace weft
