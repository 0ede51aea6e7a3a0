#include "rtl_models/systemc/clocked.hpp"

namespace weft {

Clocked::Clocked(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_METHOD(on_wake);
  sensitive << rst_n << woken_;
  edge_process_ = sc_core::sc_get_current_process_handle();
}

void Clocked::clock_from(Clocked& parent) {
  clk(parent.clk);
  rst_n(parent.rst_n);
}

void Clocked::on_wake() {
  if (clock_ == nullptr) {
    clock_ = clk[0];
    is_out_of_reset_.attach(rst_n);
  }
  is_awake_ = true;
  if (clock_->posedge()) {
    if (*is_out_of_reset_) {
      is_awake_ = tick();
    } else {
      reset();
    }
  }
  if (is_awake_) next_trigger(clock_->posedge_event());
}

}  // namespace weft
