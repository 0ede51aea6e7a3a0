#pragma once

#include <array>
#include <systemc>

#include "rtl_models/systemc/packed.hpp"
#include "rtl_models/systemc/pe_module.hpp"
#include "rtl_models/systemc/sensitivity.hpp"
#include "rtl_models/systemc/stagger.hpp"

namespace weft {

class GatedPart;

/// The working sets of a PE at the rising edge, and while its links settle after that.
struct WorkingSets {
  WorkingSet edge;
  WorkingSet settling;

  void start_part(unsigned activity_bit) {
    edge.start_part(activity_bit);
    settling.start_part(activity_bit);
  }
  template <class Vector>
  void add_elements(const Vector& elements) {
    edge.add_elements(elements);
    settling.add_elements(elements);
  }
  template <class First, class Last>
  void add_between(const First& first, const Last& last) {
    edge.add_between(first, last);
    settling.add_between(first, last);
  }
};

/// The base of a tile, which clocks its parts. One process gives the rising edge to those that are awake, and a second
/// then lets them show their registers at their outputs. While all sleep, the tile gets no edges.
class ClockGate : public PeModule {
 public:
  /// Takes over the clock of a part, which gets so many bits of the tile's Activity.
  void adopt(GatedPart& part, unsigned bits = 1);
  /// Adopts the module if it is a GatedPart. Its ports must be bound to the tile's own signals.
  void offer(Clocked& module);

 protected:
  /// The first stagger passes the rising edge on, and the second follows it.
  ClockGate(const sc_core::sc_module_name& name, PeIndex pe, Stagger& edges, Stagger& outputs);

  /// Adds the signals between the parts.
  virtual void add_signals_to(WorkingSets& working_sets) const = 0;

 private:
  SC_HAS_PROCESS(ClockGate);
  friend class GatedPart;
  /// The gate's own bit.
  static constexpr Activity kOpen = 1;

  void before_end_of_elaboration() final;
  void start_of_simulation() final;
  void reset() final;
  bool tick() final { return false; }
  void ask_for_edge();
  void on_edge();
  void on_output_delay();
  Activity all_bits() const;
  /// Calls `use(part, its_bits)` for each part that has a bit in the mask.
  template <class Use>
  void for_parts(Activity mask, Use use);

  sc_core::sc_process_handle edge_process_;
  sc_core::sc_process_handle output_process_;
  sc_core::sc_event edge_;
  sc_core::sc_event output_delay_;
  Sensitivity awake_{kOpen};
  Activity showing_ = 0;
  Activity last_awake_ = 0;
  /// It counts delta cycles.
  uint64_t last_edge_ = UINT64_MAX;
  Stagger& edges_;
  Stagger& outputs_;
  Stagger::Slot edge_slot_;
  Stagger::Slot output_slot_;
  const bool* is_out_of_reset_ = nullptr;
  unsigned bits_used_ = 1;
  /// It is indexed by bit.
  std::array<GatedPart*, 8 * sizeof(Activity)> parts_{};
};

/// A part whose registers a ClockGate can clock. Derive from it through Gated.
class GatedPart {
 public:
  /// Returns the first of the part's bits in its tile's Activity.
  unsigned activity_bit() const { return first_bit_; }

 protected:
  ~GatedPart() = default;

  /// This is called at a rising edge during reset.
  virtual void on_reset() = 0;
  /// This is called at any other rising edge, with those of the part's bits that have been raised since the last. It
  /// returns whether the part needs the next edge even if no input changes.
  virtual bool on_edge(Activity raised) = 0;
  /// Drives the outputs that come from registers. It follows a reset, and an edge that has called show_after_edge().
  virtual void show() {}
  /// Adds the part's own state and processes.
  virtual void add_to(WorkingSets& working_sets) const = 0;
  /// Lets the gate adopt the parts inside this one.
  virtual void offer_children(ClockGate& /*gate*/) {}

  bool is_gated() const { return gate_ != nullptr; }
  /// Asks for the next rising edge, by raising one of the part's bits.
  [[gnu::always_inline]] void request_edge(unsigned bit = 0) {
    if (is_gated()) gate_->awake_.raise(Activity{1} << (first_bit_ + bit));
  }
  /// Each change of the input does so. Call it from end_of_elaboration().
  template <class Input>
  void request_edge_on(const Input& input, unsigned bit = 0) {
    if (is_gated()) gate_->awake_.listen(input, Activity{1} << (first_bit_ + bit));
  }
  void show_after_edge() {
    if (!is_gated()) return show();
    gate_->showing_ |= Activity{1} << first_bit_;
  }
  /// This is for a part whose show() does the work of its listener's process. Until then, no input runs that process.
  void show_after_edge(Sensitivity& listener, Sensitivity::Causes causes) {
    if (!is_gated()) return listener.raise(causes);
    listener.hold(causes);
    show_after_edge();
  }

 private:
  friend class ClockGate;

  ClockGate* gate_ = nullptr;
  uint8_t first_bit_ = 0;
  uint8_t bits_ = 0;
};

/// A module that takes its edges from its tile's gate. Anywhere else, as inside a user's part, it takes every edge of
/// `clk`.
template <class Module>
class Gated : public Module, public GatedPart, public Packed {
 protected:
  using Module::Module;

 private:
  void reset() final {
    if (!is_gated()) on_reset();
  }
  bool tick() final {
    if (!is_gated()) on_edge(~Activity{0});
    return !is_gated();
  }
};

}  // namespace weft
