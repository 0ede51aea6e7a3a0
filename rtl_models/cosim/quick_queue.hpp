#pragma once

#include <algorithm>
#include <utility>

#include "rtl_models/cosim/fixed_pins.hpp"
#include "rtl_models/cosim/rtl_cell.hpp"
#include "rtl_models/reference/delay_fifo.hpp"
#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/parts.hpp"

namespace weft {

/// Weft's own queue, in weft_stepped_queue. Its outputs come from registers, so it is evaluated only at an edge.
class QuickQueue final : public Gated<Queue> {
 public:
  QuickQueue(const sc_core::sc_module_name& name, RtlCell cell, unsigned depth)
      : Gated(name), pins_{cell.pins()}, cell_(std::move(cell)) {
    pins_.depth_i.set(depth);
    // The first evaluation sees no edge.
    cell_.evaluate();
  }

  std::vector<Wavelet> contents() const override {
    std::vector<Wavelet> all = pushed_.contents();
    // The queue's own head wins, so that a wrong one shows.
    if (head->read().valid && !all.empty()) all.front() = head->read().wavelet;
    return all;
  }

 private:
  /// What the RTL has driven since the last edge.
  struct Outputs {
    Beat head;
    bool has_room = false;
    unsigned fill = 0;
    bool operator==(const Outputs&) const = default;
  };

  void end_of_elaboration() override {
    push_.attach(push);
    pop_.attach(pop);
    has_room_.attach(has_room);
    head_.attach(head);
    fill_.attach(fill);
    request_edge_on(push);
    request_edge_on(pop);
  }

  void add_to(WorkingSets& working_sets) const override {
    working_sets.settling.add_between(outputs_, fill_);
    working_sets.edge.add_between(outputs_, pins_);
    cell_.add_to(working_sets.edge);
  }

  void on_reset() override {
    pushed_.clear();
    in_flight_ = 0;
    pins_.rst_ni.set(false);
    take_edge();
    pins_.rst_ni.set(true);
  }

  bool on_edge(Activity /*raised*/) override {
    const Push& offered = *push_;
    if (!offered.beat.valid && !*pop_ && in_flight_ == 0) return false;
    if (in_flight_ > 0) --in_flight_;
    if (*pop_ && outputs_.head.valid && pushed_.size() != 0) pushed_.pop();
    if (offered.beat.valid && outputs_.has_room) {
      pushed_.push(offered.beat.wavelet, offered.latency);
      // No entry becomes visible in the same cycle as the one before it.
      in_flight_ = std::max(in_flight_ + 1, offered.latency);
    }
    pins_.in_valid_i.set(offered.beat.valid);
    pins_.in_kind_i.set(offered.beat.wavelet.kind);
    pins_.in_color_i.set(offered.beat.wavelet.color);
    pins_.in_data_i.set(offered.beat.wavelet.bits);
    pins_.latency_i.set(offered.latency);
    pins_.out_ready_i.set(*pop_);
    take_edge();
    cell_.note_edge();
    return true;
  }

  void take_edge() {
    pins_.clk_i.toggle();
    cell_.evaluate();
    const Wavelet first{pins_.out_data_o.get(), static_cast<WaveletKind>(pins_.out_kind_o.get()),
                        color_at(pins_.out_color_o.get())};
    const Outputs now{pins_.out_valid_o.get() != 0 ? Beat(first) : Beat(), pins_.in_ready_o.get() != 0,
                      pins_.fill_o.get()};
    if (now == outputs_) return;
    outputs_ = now;
    show_after_edge();
  }

  void show() override {
    has_room_.write(outputs_.has_room);
    head_.write(outputs_.head);
    fill_.write(outputs_.fill);
  }

  Outputs outputs_;
  Driver<bool> has_room_;
  Driver<Beat> head_;
  Driver<unsigned> fill_;
  Reader<Push> push_;
  Reader<bool> pop_;
  /// Every entry is visible after this many more edges.
  unsigned in_flight_ = 0;
  /// The ports show only the head, so this keeps what has been pushed and not popped.
  DelayFifo<kMaxQueueDepth> pushed_;
  FixedQueuePins pins_;
  RtlCell cell_;
};

}  // namespace weft
