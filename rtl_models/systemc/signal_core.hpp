#pragma once

#include <optional>

#include "rtl_models/systemc/tile_parts.hpp"
#include "tlm/pe/core.hpp"

namespace weft {

/// Runs the shared executor after each rising edge, as soon as the links have settled, since a core sees the moves of
/// its own cycle. The next rising edge samples what it drives, and no link depends on that.
class SignalCore final : public Clocked, public Packed {
 public:
  In<ColorMask> teardown{"teardown"};
  In<RouterSetup> setup{"setup"};
  In<RouterSwitches> switches{"switches"};
  Out<ColorWrite> rewrite{"rewrite"};
  Out<FlushWires> flush{"flush"};

  SignalCore(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const QueueWiring& inputs,
             const QueueWiring& outputs);

  const Core& core() const { return core_; }
  /// Makes it look for work in the cycle that is under way.
  sc_core::sc_event& alarm() { return alarm_; }

 private:
  SC_HAS_PROCESS(SignalCore);
  class Io;
  static constexpr Sensitivity::Causes kAnyInput = 1;

  /// It also sees the fabric's side of the queue, which tells whether this cycle's moves leave the queue empty.
  struct InputSide : QueueReader {
    InputSide(const std::string& name, unsigned queue, QueueWires& wires);
    In<unsigned> fill;
    In<Push> arriving;
    const QueueWires& signals;
  };
  struct OutputSide : QueueWriter {
    OutputSide(const std::string& name, unsigned queue, QueueWires& wires);
    In<unsigned> fill;
    In<bool> leaving;
    const QueueWires& signals;
  };

  /// What the fabric does to the queues in this cycle, with a bit for each queue.
  struct QueueMoves {
    unsigned arriving = 0;
    unsigned leaving = 0;
    bool operator==(const QueueMoves&) const = default;
  };

  struct InputPins {
    Reader<Beat> head;
    Driver<bool> pop;
  };
  struct OutputPins {
    Reader<bool> has_room;
    Driver<Push> push;
  };

  void before_end_of_elaboration() override;
  void end_of_elaboration() override;
  void start_of_simulation() override;
  void on_input();
  void on_links_settled();
  QueueMoves queue_moves() const;
  /// Remembers the moves that the core is about to rely on, so that the next rising edge can check them.
  const QueueMoves& sample_queue_moves();
  /// Returns whether it needs the next cycle too.
  bool run_cycle();
  /// Shows what this cycle has done to the flushes of the one before. Returns whether it started or ended any.
  bool drive_flush(FlushMask were_flushing);
  void reset() override;
  bool tick() override;

  sc_core::sc_process_handle run_process_;
  /// It has a cause for as long as the core waits for `links_settled_`.
  Sensitivity inputs_changed_{kAnyInput};
  sc_core::sc_event links_settled_;
  PeIndex pe_;
  Stagger::Slot slot_;
  MeshContext& context_;
  PackedVector<std::byte> state_;
  Core core_;
  Reader<ColorMask> teardown_;
  Driver<FlushWires> flush_;
  /// The queues whose `pop` or `push` is high.
  unsigned popping_ = 0;
  unsigned pushing_ = 0;
  bool is_rewriting_ = false;
  /// The queues that it has used in the last cycle, as bits of its working set.
  Activity last_used_ = 0;
  Cycle alarm_cycle_ = kNever;
  // The core has seen these in the cycle that is under way.
  ColorMask seen_teardowns_ = 0;
  std::optional<QueueMoves> seen_moves_;
  std::array<InputPins, kMaxQueues> input_pins_;
  std::array<OutputPins, kMaxQueues> output_pins_;
  std::array<std::unique_ptr<InputSide>, kMaxQueues> inputs_;
  std::array<std::unique_ptr<OutputSide>, kMaxQueues> outputs_;
  sc_core::sc_event alarm_;
  sc_core::sc_event needs_edge_;
};

}  // namespace weft
