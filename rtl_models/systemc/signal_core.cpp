#include "rtl_models/systemc/signal_core.hpp"

#include <algorithm>
#include <utility>

#include "tlm/pe/scheduler.hpp"

namespace weft {
namespace {

/// A core's working set has a bit for each input queue, then for each output queue, and then this one for the rest.
constexpr unsigned kCoreBit = 2 * kMaxQueues;
/// The state that every cycle uses comes first.
constexpr size_t kMostFetchedState = 512;

const CoreLayout& shared_layout(MeshContext& context, PeIndex pe) {
  const Program* program = context.design.program_of(pe);
  return context.layouts.try_emplace(program, *program, context.design.arch).first->second;
}

}  // namespace

/// What the core sees and drives in one cycle.
class SignalCore::Io final : public CoreIo {
 public:
  static constexpr bool kWatched = true;

  explicit Io(SignalCore& owner) : owner_(owner) {
    pe = owner.pe_;
    now = owner.context_.cycle.read();
    mesh = owner.context_.design.mesh;
    journal = &owner.context_.journal;
    messages = owner.context_.messages;
  }

  const Stalls& stalls() const override { return owner_.context_.stalls; }

  bool can_receive(unsigned queue) const override {
    return !is_popping(queue) && owner_.input_pins_[queue].head->valid;
  }
  bool can_send(unsigned queue, Color /*color*/) const override {
    return !is_pushing(queue) && *owner_.output_pins_[queue].has_room;
  }
  Wavelet head(unsigned queue) const override { return owner_.input_pins_[queue].head->wavelet; }
  void pop(unsigned queue) override {
    popping_ |= bit(queue);
    owner_.input_pins_[queue].pop.write(true);
  }
  void push(unsigned queue, const Wavelet& wavelet, unsigned latency) override {
    pushing_ |= bit(queue);
    owner_.output_pins_[queue].push.write(
        {.beat = Beat(wavelet), .latency = latency + owner_.context_.design.arch.ramp_up.latency});
  }
  bool input_is_empty(unsigned queue) const override { return input_fill(queue) == 0; }
  bool output_is_empty(unsigned queue) const override { return output_fill(queue) == 0; }
  unsigned input_fill(unsigned queue) const override {
    const unsigned arriving = owner_.sample_queue_moves().arriving >> queue & 1U;
    return owner_.inputs_[queue]->fill->read() + arriving - (is_popping(queue) ? 1 : 0);
  }
  unsigned output_fill(unsigned queue) const override {
    const unsigned leaving = owner_.sample_queue_moves().leaving >> queue & 1U;
    return owner_.outputs_[queue]->fill->read() + (is_pushing(queue) ? 1 : 0) - leaving;
  }

  void rebind_input(unsigned queue, Color from, Color to, bool filtered) override {
    rewrite({.kind = ColorWrite::Kind::rebind,
             .color = to,
             .queue = static_cast<uint8_t>(queue),
             .unbound = from,
             .filter_on = filtered});
  }
  void set_route(Color color, const Route& next) override {
    rewrite({.kind = ColorWrite::Kind::route, .color = color, .route = next, .position = next.start});
  }
  void edit_route(Color color, const Route& next) override {
    rewrite({.kind = ColorWrite::Kind::edit, .color = color, .route = next});
  }
  const Route& route(Color color) const override { return owner_.setup->read().routes[index(color)]; }
  void set_position(Color color, uint8_t position) override {
    rewrite({.kind = ColorWrite::Kind::position, .color = color, .position = position});
  }
  void set_filter(Color color, const Filter& filter) override {
    rewrite({.kind = ColorWrite::Kind::filter, .color = color, .filter = filter});
  }
  void edit_filter(Color color, const Filter& next) override {
    rewrite({.kind = ColorWrite::Kind::filter_edit, .color = color, .filter = next});
  }
  const Filter& filter(Color color) const override { return owner_.setup->read().filters[index(color)]; }
  uint8_t input_position(Color color) const override { return owner_.switches->read().input[index(color)]; }
  void reopen(Color color) override { rewrite({.kind = ColorWrite::Kind::reopen, .color = color}); }

  /// Takes back the last cycle's strobes that were not repeated. Returns whether any is active now.
  bool finish() {
    for (const unsigned queue : SetBits(std::exchange(owner_.popping_, popping_) & ~popping_)) {
      owner_.input_pins_[queue].pop.write(false);
    }
    for (const unsigned queue : SetBits(std::exchange(owner_.pushing_, pushing_) & ~pushing_)) {
      owner_.output_pins_[queue].push.write({});
    }
    if (std::exchange(owner_.is_rewriting_, is_rewriting_) && !is_rewriting_) owner_.rewrite->write({});
    return (popping_ | pushing_) != 0 || is_rewriting_;
  }

 private:
  bool is_popping(unsigned queue) const { return (popping_ & bit(queue)) != 0; }
  bool is_pushing(unsigned queue) const { return (pushing_ & bit(queue)) != 0; }
  void rewrite(const ColorWrite& write) {
    is_rewriting_ = true;
    owner_.rewrite->write(write);
  }

  SignalCore& owner_;
  unsigned popping_ = 0;
  unsigned pushing_ = 0;
  bool is_rewriting_ = false;
};

SignalCore::InputSide::InputSide(const std::string& name, unsigned queue, QueueWires& wires)
    : QueueReader(name, queue, wires),
      fill(part_name(name, "fill").c_str()),
      arriving(part_name(name, "arriving").c_str()),
      signals(wires) {
  fill(wires.fill);
  arriving(wires.push);
}

SignalCore::OutputSide::OutputSide(const std::string& name, unsigned queue, QueueWires& wires)
    : QueueWriter(name, queue, wires),
      fill(part_name(name, "fill").c_str()),
      leaving(part_name(name, "leaving").c_str()),
      signals(wires) {
  fill(wires.fill);
  leaving(wires.pop);
}

SignalCore::SignalCore(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const QueueWiring& inputs,
                       const QueueWiring& outputs)
    : Clocked(name),
      pe_(pe),
      slot_(context.cores.add(links_settled_)),
      context_(context),
      state_(shared_layout(context, pe).bytes),
      core_(shared_layout(context, pe), state_.data()) {
  core_.reset(context.design, pe);
  wake_on(teardown, needs_edge_);
  SC_METHOD(on_input);
  inputs_changed_.start(sensitive);
  sensitive << alarm_;
  for (unsigned number = 0; number < kMaxQueues; ++number) {
    if (inputs[number]) {
      inputs_[number] = std::make_unique<InputSide>("input_" + std::to_string(number), number, *inputs[number]);
    }
    if (outputs[number]) {
      outputs_[number] = std::make_unique<OutputSide>("output_" + std::to_string(number), number, *outputs[number]);
    }
  }
}

void SignalCore::before_end_of_elaboration() {
  SC_METHOD(on_links_settled);
  sensitive << links_settled_;
  dont_initialize();
  run_process_ = sc_core::sc_get_current_process_handle();
}

void SignalCore::end_of_elaboration() {
  teardown_.attach(teardown);
  flush_.attach(flush);
  inputs_changed_.listen(teardown, kAnyInput);
  for (unsigned queue = 0; queue < kMaxQueues; ++queue) {
    if (inputs_[queue]) {
      input_pins_[queue].head.attach(inputs_[queue]->head);
      input_pins_[queue].pop.attach(inputs_[queue]->pop);
      inputs_changed_.listen(inputs_[queue]->head, kAnyInput);
    }
    if (outputs_[queue]) {
      output_pins_[queue].has_room.attach(outputs_[queue]->has_room);
      output_pins_[queue].push.attach(outputs_[queue]->push);
      inputs_changed_.listen(outputs_[queue]->has_room, kAnyInput);
    }
  }
}

void SignalCore::start_of_simulation() {
  WorkingSet working_set;
  working_set.start_part(kCoreBit);
  working_set.add_activation(links_settled_, run_process_);
  inputs_changed_.add_causes_to(working_set);
  working_set.add_between(pe_, seen_moves_);
  working_set.add(*teardown_);
  working_set.add_bytes(state_.data(), std::min<size_t>(core_.layout().memory_offset, kMostFetchedState));
  for (unsigned queue = 0; queue < kMaxQueues; ++queue) {
    if (inputs_[queue]) {
      working_set.start_part(queue);
      working_set.add(input_pins_[queue]);
      working_set.add(*input_pins_[queue].head);
      inputs_[queue]->signals.pop.add_to(working_set);
    }
    if (outputs_[queue]) {
      working_set.start_part(kMaxQueues + queue);
      working_set.add(output_pins_[queue]);
      working_set.add(*output_pins_[queue].has_room);
      outputs_[queue]->signals.push.add_to(working_set);
    }
  }
  context_.cores.set_working_set(slot_, working_set);
}

void SignalCore::reset() {
  core_.reset(context_.design, pe_);
  alarm_cycle_ = kNever;
  seen_teardowns_ = 0;
  seen_moves_.reset();
  alarm_.notify(sc_core::SC_ZERO_TIME);
}

bool SignalCore::tick() {
  const ColorMask teardowns = std::exchange(seen_teardowns_, 0);
  const std::optional<QueueMoves> moves = std::exchange(seen_moves_, std::nullopt);
  const bool saw_the_truth = teardowns == *teardown_ && (!moves || *moves == queue_moves());
  if (!saw_the_truth && context_.has_open_links && context_.cycle.read() != MeshContext::kBooting) {
    SC_REPORT_ERROR(name(),
                    "an open link changed after this core had run its cycle; raise SignalMeshParts::input_delay");
  }
  return *teardown_ != 0;
}

SignalCore::QueueMoves SignalCore::queue_moves() const {
  QueueMoves moves;
  for (unsigned queue = 0; queue < kMaxQueues; ++queue) {
    if (inputs_[queue] && inputs_[queue]->arriving->read().beat.valid) moves.arriving |= bit(queue);
    if (outputs_[queue] && outputs_[queue]->leaving->read()) moves.leaving |= bit(queue);
  }
  return moves;
}

const SignalCore::QueueMoves& SignalCore::sample_queue_moves() {
  if (!seen_moves_) {
    seen_moves_ = queue_moves();
    needs_edge_.notify();
  }
  return *seen_moves_;
}

void SignalCore::on_input() {
  inputs_changed_.hold(kAnyInput);
  context_.cores.request(slot_, ~Activity{0});
}

void SignalCore::on_links_settled() {
  if (!run_cycle()) {
    inputs_changed_.take();
    return;
  }
  const Activity used = popping_ | pushing_ << kMaxQueues;
  context_.cores.request(slot_, bit(kCoreBit) | used | std::exchange(last_used_, used));
}

bool SignalCore::run_cycle() {
  Io io(*this);
  if (io.now == MeshContext::kBooting) {
    io.finish();
    flush_.write({});
    return true;
  }
  seen_teardowns_ = *teardown_;
  for (const unsigned color : SetBits(seen_teardowns_)) core_.note_teardown(color_at(color));
  const FlushMask were_flushing = core_.state().flushing;
  const Cycle wake = run_core(core_, io);
  const bool has_flush_strobe = drive_flush(were_flushing);
  if (wake > io.now + 1 && wake != kNever && wake != alarm_cycle_) {
    alarm_cycle_ = wake;
    context_.alarms.emplace(wake, &alarm_);
  }
  const bool awaits_draining = (core_.state().flushing & ~core_.state().drained) != 0;
  return io.finish() || wake <= io.now + 1 || awaits_draining || seen_teardowns_ != 0 || has_flush_strobe;
}

bool SignalCore::drive_flush(FlushMask were_flushing) {
  const FlushMask flushing = core_.state().flushing;
  const FlushMask drained = core_.state().drained;
  // A second flush of a drained queue shows only if the queue has filled again.
  const unsigned restarted = flush_.last().drained & ~drained;
  const FlushWires now{.starting = static_cast<FlushMask>(flushing & (~were_flushing | restarted)),
                       .exiting = static_cast<FlushMask>(were_flushing & ~flushing),
                       .drained = drained};
  flush_.write(now);
  return (now.starting | now.exiting) != 0;
}

}  // namespace weft
