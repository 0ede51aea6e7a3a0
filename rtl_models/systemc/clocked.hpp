#pragma once

#include "rtl_models/systemc/port_cache.hpp"
#include "rtl_models/systemc/wires.hpp"

namespace weft {

/// A module with registers and a synchronous reset. It takes the clock only while it is busy, and otherwise sleeps on
/// the inputs that it names with wake_on().
class Clocked : public sc_core::sc_module {
 public:
  In<bool> clk{"clk"};
  In<bool> rst_n{"rst_n"};

  /// Binds `clk` and `rst_n` to those of an enclosing module.
  void clock_from(Clocked& parent);

 protected:
  explicit Clocked(const sc_core::sc_module_name& name);

  /// This is called at a rising edge during reset.
  virtual void reset() = 0;
  /// This is called at any other rising edge. It returns whether the module needs the next edge even if no input
  /// changes.
  virtual bool tick() = 0;

  template <class... Inputs>
  void wake_on(Inputs&... inputs) {
    sensitive << edge_process_;
    (sensitive << ... << inputs);
  }

  /// Asks for the next rising edge, as a change of one of those inputs does.
  void wake() {
    if (!is_awake_) woken_.notify(sc_core::SC_ZERO_TIME);
  }

  /// For tick(): notifies the event on which the module's outputs follow its registers, once the edge is over.
  static void notify_after_edge(sc_core::sc_event& event) { event.notify(sc_core::SC_ZERO_TIME); }

 private:
  SC_HAS_PROCESS(Clocked);
  void on_wake();

  sc_core::sc_process_handle edge_process_;
  sc_core::sc_event woken_;
  const sc_core::sc_signal_in_if<bool>* clock_ = nullptr;
  Reader<bool> is_out_of_reset_;
  bool is_awake_ = true;
};

}  // namespace weft
