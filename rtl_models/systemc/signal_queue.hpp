#pragma once

#include "rtl_models/reference/delay_fifo.hpp"
#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/parts.hpp"

namespace weft {

class SignalQueue final : public Gated<Queue> {
 public:
  /// The depth is at most kMaxQueueDepth.
  SignalQueue(const sc_core::sc_module_name& name, unsigned depth) : Gated(name), depth_(depth) {}

  std::vector<Wavelet> contents() const override { return fifo_.contents(); }

 private:
  void end_of_elaboration() override {
    push_.attach(push);
    pop_.attach(pop);
    has_room_.attach(has_room);
    head_.attach(head);
    fill_.attach(fill);
    request_edge_on(push);
    request_edge_on(pop);
  }

  void add_to(WorkingSets& working_sets) const override { working_sets.add_between(depth_, fifo_); }

  void on_reset() override {
    fifo_.clear();
    show_after_edge();
  }

  bool on_edge(Activity /*raised*/) override {
    const bool enters = push_->beat.valid && fifo_.size() < depth_;
    if (*pop_ && fifo_.has_visible_head()) fifo_.pop();
    if (enters) fifo_.push(push_->beat.wavelet, push_->latency);
    fifo_.tick();
    if (fifo_.size() != fill_.last() || visible_head() != head_.last()) show_after_edge();
    return push_->beat.valid || *pop_ || fifo_.has_entry_in_flight();
  }

  Beat visible_head() const { return fifo_.has_visible_head() ? Beat(fifo_.head()) : Beat(); }

  void show() override {
    has_room_.write(fifo_.size() < depth_);
    head_.write(visible_head());
    fill_.write(fifo_.size());
  }

  unsigned depth_;
  Reader<Push> push_;
  Reader<bool> pop_;
  Driver<bool> has_room_;
  Driver<Beat> head_;
  Driver<unsigned> fill_;
  DelayFifo<kMaxQueueDepth> fifo_;
};

}  // namespace weft
