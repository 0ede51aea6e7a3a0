#include "rtl_models/systemc/clock_gate.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace weft {
namespace {

constexpr Activity bits_from(unsigned first, unsigned count) { return ((Activity{1} << count) - 1) << first; }

}  // namespace

ClockGate::ClockGate(const sc_core::sc_module_name& name, PeIndex pe, Stagger& edges, Stagger& outputs)
    : PeModule(name, pe),
      edges_(edges),
      outputs_(outputs),
      edge_slot_(edges.add(edge_)),
      output_slot_(outputs.add(output_delay_)) {
  SC_METHOD(ask_for_edge);
  awake_.start(sensitive);
}

/// The processes of every cycle are made in this pass, and so lie together on the heap.
void ClockGate::before_end_of_elaboration() {
  SC_METHOD(on_edge);
  sensitive << edge_;
  dont_initialize();
  edge_process_ = sc_core::sc_get_current_process_handle();
  SC_METHOD(on_output_delay);
  sensitive << output_delay_;
  output_process_ = sc_core::sc_get_current_process_handle();
}

void ClockGate::adopt(GatedPart& part, unsigned bits) {
  if (bits_used_ + bits > parts_.size()) throw std::length_error("a tile has too many parts");
  part.gate_ = this;
  part.first_bit_ = static_cast<uint8_t>(bits_used_);
  part.bits_ = static_cast<uint8_t>(bits);
  std::fill_n(parts_.begin() + bits_used_, bits, &part);
  showing_ |= bits_from(bits_used_, bits);
  awake_.hold(bits_from(bits_used_, bits));
  bits_used_ += bits;
  part.offer_children(*this);
}

void ClockGate::offer(Clocked& module) {
  if (auto* part = dynamic_cast<GatedPart*>(&module)) adopt(*part);
}

template <class Use>
void ClockGate::for_parts(Activity mask, Use use) {
  for (Activity rest = mask & ~kOpen; rest != 0;) {
    GatedPart& part = *parts_[std::countr_zero(rest)];
    const Activity its_bits = bits_from(part.first_bit_, part.bits_);
    rest &= ~its_bits;
    use(part, (mask & its_bits) >> part.first_bit_);
  }
}

Activity ClockGate::all_bits() const { return ~Activity{0} >> (parts_.size() - bits_used_); }

void ClockGate::start_of_simulation() {
  is_out_of_reset_ = &rst_n.read();
  WorkingSets working_sets;
  working_sets.edge.add_activation(edge_, edge_process_);
  working_sets.settling.add_activation(output_delay_, output_process_);
  for (WorkingSet* working_set : {&working_sets.edge, &working_sets.settling}) {
    awake_.add_causes_to(*working_set);
    working_set->add_between(showing_, parts_[bits_used_ - 1]);
  }
  for_parts(all_bits(), [&](const GatedPart& part, Activity /*raised*/) {
    working_sets.start_part(part.first_bit_);
    working_sets.edge.add(part);
    working_sets.settling.add(part);
    part.add_to(working_sets);
  });
  add_signals_to(working_sets);
  edges_.set_working_set(edge_slot_, working_sets.edge);
  outputs_.set_working_set(output_slot_, working_sets.settling);
}

void ClockGate::reset() {
  for_parts(all_bits(), [](GatedPart& part, Activity /*raised*/) { part.on_reset(); });
  awake_.raise(all_bits());
  showing_ = all_bits();
  outputs_.request(output_slot_, all_bits());
}

void ClockGate::ask_for_edge() {
  // An input that changes together with the clock is too late to ask.
  if (clk->posedge()) return edge_.notify();
  edges_.request(edge_slot_, kOpen | awake_.causes() | last_awake_);
}

void ClockGate::on_edge() {
  // A tile that has passed this edge on to itself may get it from the mesh again.
  const uint64_t now = sc_core::sc_delta_count();
  const bool is_repeated = std::exchange(last_edge_, now) == now;
  if (is_repeated || !*is_out_of_reset_) return edges_.request(edge_slot_, all_bits());

  const Activity awake = awake_.take() | kOpen;
  awake_.hold(kOpen);
  for_parts(awake, [this](GatedPart& part, Activity raised) {
    if (part.on_edge(raised)) awake_.hold(Activity{1} << part.first_bit_);
  });
  // Traffic that moves in every other cycle is common, so two cycles make the forecast.
  const Activity forecast = awake_.causes() | awake | std::exchange(last_awake_, awake);
  if (showing_ != 0) outputs_.request(output_slot_, forecast);
  if (awake_.causes() != kOpen) return edges_.request(edge_slot_, forecast);
  awake_.take();
}

void ClockGate::on_output_delay() {
  for_parts(std::exchange(showing_, 0), [](GatedPart& part, Activity /*raised*/) { part.show(); });
}

}  // namespace weft
