#include "rtl_models/systemc/ramps.hpp"

#include <bit>

#include "tlm/design/bits.hpp"

namespace weft {

UpRamp::UpRamp(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const QueueWiring& queues)
    : Gated(name), pe_(pe), context_(context) {
  for (unsigned number = 0; number < kMaxQueues; ++number) {
    if (queues[number]) queues_.emplace_back("queue_" + std::to_string(number), number, *queues[number]);
  }
  sides_.reserve(queues_.size());
}

void UpRamp::before_end_of_elaboration() {
  SC_METHOD(drive);
  changes_.start(sensitive);
}

void UpRamp::end_of_elaboration() {
  request_.attach(link.request);
  ready_.attach(link.ready);
  beat_.attach(link.beat);
  for (QueueReader& queue : queues_) {
    QueueSide& side = sides_.emplace_back(QueueSide{.number = static_cast<uint8_t>(queue.number)});
    side.head.attach(queue.head);
    side.pop.attach(queue.pop);
    changes_.listen(queue.head, kRampInputs);
  }
  changes_.listen(link.ready, kRampInputs);
}

void UpRamp::add_to(WorkingSets& working_sets) const {
  changes_.add_to(working_sets.settling);
  changes_.add_causes_to(working_sets.edge);
  working_sets.add_between(pe_, sides_);
  working_sets.add_elements(sides_);
}

void UpRamp::drive() {
  changes_.take();
  Request request;
  ByColor<const QueueSide*> offering;
  for (const QueueSide& queue : sides_) {
    const ColorMask color = mask_of(queue.head->wavelet.color);
    if (!queue.head->valid || (request.colors & color) != 0) continue;
    // A stall changes with the cycle.
    if (context_.stalls.any()) request_edge();
    if (context_.is_stalled({pe_, StallPoint::Kind::injection, Port::C, queue.number})) continue;
    request.colors |= color;
    if (queue.head->wavelet.is_flip()) request.flips |= color;
    offering[index(queue.head->wavelet.color)] = &queue;
  }
  request_.write(request);

  const ColorMask candidates = request.colors & *ready_;
  const QueueSide* winner = candidates != 0 ? offering[next_in_turn(candidates, last_color_)] : nullptr;
  beat_.write(winner != nullptr ? *winner->head : Beat());
  for (QueueSide& queue : sides_) queue.pop.write(&queue == winner);
  if (winner != nullptr) request_edge();
}

void UpRamp::on_reset() {
  last_color_ = kColorLimit - 1;
  show_after_edge(changes_, kRampInputs);
}

bool UpRamp::on_edge(Activity /*raised*/) {
  bool is_busy = false;
  for (const QueueSide& queue : sides_) {
    is_busy = is_busy || queue.pop.last() || (context_.stalls.any() && queue.head->valid);
    if (!queue.pop.last()) continue;
    const Wavelet& injected = beat_.last().wavelet;
    last_color_ = static_cast<uint8_t>(injected.color);
    context_.journal.record({.pe = pe_, .kind = EventKind::inject, .unit = queue.number, .wavelet = injected});
  }
  // The turn matters only if more than one color is offered.
  const bool has_choice = !std::has_single_bit(request_.last().colors);
  if (is_busy && (context_.stalls.any() || has_choice)) show_after_edge(changes_, kRampInputs);
  return is_busy;
}

DownRamp::DownRamp(const sc_core::sc_module_name& name, unsigned latency, const QueueWiring& queues)
    : sc_module(name), latency_(latency) {
  for (unsigned number = 0; number < kMaxQueues; ++number) {
    if (queues[number]) queues_.emplace_back("queue_" + std::to_string(number), number, *queues[number]);
  }
  SC_METHOD(decode);
  sensitive << bindings;
  sides_.reserve(queues_.size());
}

void DownRamp::before_end_of_elaboration() {
  SC_METHOD(drive);
  changes_.start(sensitive);
}

void DownRamp::end_of_elaboration() {
  request_.attach(link.request);
  ready_.attach(link.ready);
  beat_.attach(link.beat);
  for (QueueWriter& queue : queues_) {
    QueueSide& side = sides_.emplace_back();
    side.has_room.attach(queue.has_room);
    side.push.attach(queue.push);
    changes_.listen(queue.has_room, kRampInputs);
  }
  changes_.listen(link.request, kRampInputs);
  changes_.listen(link.beat, kRampInputs);
}

void DownRamp::add_to(WorkingSet& working_set) const {
  changes_.add_to(working_set);
  working_set.add_between(latency_, sides_);
  working_set.add_elements(sides_);
}

void DownRamp::decode() {
  const Bindings& now = bindings->read();
  for (size_t place = 0; place < sides_.size(); ++place) {
    sides_[place].colors = 0;
    for (const unsigned color : SetBits(now.bound)) {
      if (now.leads_to(color_at(color), queues_[place].number)) sides_[place].colors |= bit(color);
    }
  }
  changes_.raise(kRampInputs);
}

void DownRamp::drive() {
  changes_.take();
  ColorMask ready = 0;
  for (QueueSide& queue : sides_) {
    const ColorMask requested = request_->colors & queue.colors;
    if (requested != 0 && *queue.has_room) ready |= requested;
    const bool is_chosen = beat_->valid && (queue.colors & mask_of(beat_->wavelet.color)) != 0;
    queue.push.write({.beat = is_chosen ? *beat_ : Beat(), .latency = latency_});
  }
  ready_.write(ready);
}

}  // namespace weft
