#pragma once

#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/parts.hpp"
#include "tlm/design/switch_rules.hpp"

namespace weft {

class SignalSwitch final : public Gated<Switch> {
 public:
  explicit SignalSwitch(const sc_core::sc_module_name& name) : Gated(name) {
    SC_METHOD(drive);
    sensitive << setup << moved_;
  }

 private:
  SC_HAS_PROCESS(SignalSwitch);

  void end_of_elaboration() override {
    events_.attach(events);
    request_edge_on(events);
  }

  void add_to(WorkingSets& working_sets) const override {
    working_sets.edge.add(events_);
    working_sets.edge.add(*events_);
    if (const auto* signal = dynamic_cast<const Signal<SwitchEvents>*>(events.get_interface())) {
      signal->add_to(working_sets.settling);
    }
  }

  Route route() const {
    const SwitchSetup& now = setup->read();
    return {.last = now.last,
            .start = now.reset_position,
            .ring = now.ring,
            .pop = now.pop,
            .rules = {.pop_in_last_position = now.pop_in_last_position, .reset_to_start = true}};
  }
  ControlWord head() const { return ControlWord(setup->read().head_word); }

  void drive() {
    outputs->write({.input_position = input_position_,
                    .output_position = output_position_,
                    .filtered = head().command().filtered,
                    .leaving_word = leaving_word(route(), output_position_, head()).bits()});
  }

  void on_reset() override { load(0); }

  bool on_edge(Activity /*raised*/) override {
    const SwitchEvents& now = *events_;
    if (!now.any()) return false;
    if (now.admit || now.flip) {
      input_position_ = next_position(route(), input_position_, now.flip ? Opcode::advance : now.admit_opcode);
    }
    if (now.leave) output_position_ = next_position(route(), output_position_, head().command().opcode);
    if (now.load) load(now.load_position);
    moved_.notify();
    return true;
  }

  void load(uint8_t position) {
    input_position_ = output_position_ = position;
    moved_.notify();
  }

  Reader<SwitchEvents> events_;
  uint8_t input_position_ = 0;
  uint8_t output_position_ = 0;
  sc_core::sc_event moved_;
};

}  // namespace weft
