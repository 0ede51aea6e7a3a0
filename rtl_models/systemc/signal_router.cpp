#include "rtl_models/systemc/signal_router.hpp"

#include <utility>

#include "tlm/design/bits.hpp"
#include "tlm/design/switch_rules.hpp"

namespace weft {
namespace {

/// Returns the word on which a switch acts. To a switch, a flip in the buffer is an advance that no core sees.
uint32_t word_for_switch(const Wavelet& head) {
  return head.is_flip() ? ControlWord(0).with_command(0, {Opcode::advance, true}).bits() : head.bits;
}

constexpr ColorMask partners(ColorMask colors) {
  constexpr ColorMask kEven = 0x55555555;
  return (colors & kEven) << 1 | (colors >> 1 & kEven);
}

constexpr void assign(ColorMask& mask, ColorMask colors, bool is_set) {
  mask = is_set ? mask | colors : mask & ~colors;
}

constexpr void assign(PortSet& ports, Port port, bool is_set) {
  ports = is_set ? ports | PortSet{port} : ports - PortSet{port};
}

}  // namespace

SignalRouter::SwitchSlot::SwitchSlot(const std::string& name)
    : setup(part_name(name, "setup").c_str()),
      events(part_name(name, "events").c_str()),
      outputs(part_name(name, "outputs").c_str()) {}

SignalRouter::SignalRouter(const sc_core::sc_module_name& name, const Design& design, PeIndex pe, PartMaker& maker)
    : Gated(name), depth_(design.arch.router.depth) {
  for (const Port port : kAllPorts) {
    inputs_[index(port)].latency = static_cast<uint8_t>(design.arch.hop_latency(design.mesh, pe, port));
  }
  const std::vector<LaneSpec>& specs = design.class_of(pe).lanes;
  lanes_.reserve(specs.size());
  for (const LaneSpec& spec : specs) {
    lane_of_[index(spec.color)] = static_cast<uint8_t>(lanes_.size());
    lanes_.push_back({spec.color});
    colors_ |= mask_of(spec.color);
  }
  for (const LaneSpec& spec : specs) {
    const std::string switch_name = "switch_" + std::to_string(index(spec.color));
    SwitchSlot& slot = slots_.emplace_back(switch_name);
    slot.module = maker.make_switch(switch_name.c_str(), pe, spec.color);
    slot.module->clock_from(*this);
    slot.module->setup(slot.setup);
    slot.module->events(slot.events);
    slot.module->outputs(slot.outputs);
  }

  SC_METHOD(decode);
  sensitive << closed_changed_ << setup << strobes << stalls;
  for (const SwitchSlot& slot : slots_) sensitive << slot.outputs;
}

void SignalRouter::before_end_of_elaboration() {
  SC_METHOD(settle);
  changes_.start(sensitive);
}

void SignalRouter::offer_children(ClockGate& gate) {
  for (const SwitchSlot& slot : slots_) gate.offer(*slot.module);
}

void SignalRouter::end_of_elaboration() {
  for (const Port port : kAllPorts) {
    Input& input = inputs_[index(port)];
    input.request.attach(in[index(port)].request);
    input.ready.attach(in[index(port)].ready);
    input.beat.attach(in[index(port)].beat);
    assign(requesting_, port, input.request->colors != 0);
    assign(sending_, port, input.beat->valid);
    Output& output = outputs_[index(port)];
    output.request.attach(out[index(port)].request);
    output.ready.attach(out[index(port)].ready);
    output.beat.attach(out[index(port)].beat);
  }
  for (size_t number = 0; number < lanes_.size(); ++number) {
    lanes_[number].switch_setup.attach(slots_[number].setup);
    lanes_[number].switch_events.attach(slots_[number].events);
  }
  events_.attach(events);
  teardown_.attach(teardown);
  buffers_.attach(buffers);
  RouterCauses::listen(changes_, *this);
}

void SignalRouter::add_to(WorkingSets& working_sets) const {
  changes_.add_causes_to(working_sets.edge);
  changes_.add_to(working_sets.settling);
  working_sets.add_between(lanes_, outputs_);
  working_sets.add_elements(lanes_);
}

void SignalRouter::decode() {
  decoded_ = {.has_strobes = strobes->read().any()};
  for (unsigned port = 0; port < kPorts; ++port) {
    inputs_[port].listening = outputs_[port].routed = 0;
    inputs_[port].stalled = stalls->read().admissions[port];
    outputs_[port].stalled = stalls->read().departures[port];
  }
  RouterSwitches positions{.closed = closed_};
  for (ColorLane& lane : lanes_) decode_lane(lane, positions);
  switches->write(positions);
  changes_.raise(RouterCauses::kRegisters);
}

void SignalRouter::decode_lane(ColorLane& lane, RouterSwitches& positions) {
  const RouterSetup& now = setup->read();
  const unsigned number = index(lane.color);
  const ColorMask color = mask_of(lane.color);
  const Route& route = now.routes[number];
  const SwitchOutputs& at = slots_[lane_of_[number]].outputs.read();
  const PortSet inputs = (closed_ & color) != 0 ? PortSet{} : route.positions[at.input_position].inputs;
  const PortSet outputs = route.positions[at.output_position].outputs;
  for (const Port port : inputs) inputs_[index(port)].listening |= color;
  for (const Port port : outputs) outputs_[index(port)].routed |= color;
  used_inputs_ = used_inputs_ | inputs;
  used_outputs_ = used_outputs_ | outputs;
  if (route.positions[at.input_position].swap) decoded_.swapping |= color;
  if (enters_buffer(route, WaveletKind::flip)) {
    decoded_.buffering_flips |= color;
    used_outputs_ = used_outputs_ | outputs_for(WaveletKind::flip, outputs);
  }
  if ((now.filters_on & color) != 0 && now.filters[number].kind != FilterKind::none) decoded_.filtering |= color;
  if (at.filtered) decoded_.hiding |= color;
  lane.leaving_word = at.leaving_word;
  lane.switch_setup.write({.last = route.last,
                           .ring = route.ring,
                           .pop = route.pop,
                           .reset_position = reset_position(route),
                           .pop_in_last_position = route.rules.pop_in_last_position,
                           .head_word = lane.switch_setup.last().head_word});
  positions.input[number] = at.input_position;
  positions.output[number] = at.output_position;
}

inline ColorMask SignalRouter::on_link(ColorMask listeners) const {
  return (listeners & ~decoded_.swapping) | partners(listeners & decoded_.swapping);
}

inline ColorMask SignalRouter::listeners_for(const Input& input, ColorMask colors) const {
  return input.listening & ((colors & ~decoded_.swapping) | (partners(colors) & decoded_.swapping));
}

inline const SignalRouter::Input& SignalRouter::input_of(Color color) const {
  PortSet ports = sending_;
  while ((inputs_[index(*ports)].arriving & mask_of(color)) == 0) ++ports;
  return inputs_[index(*ports)];
}

Filter SignalRouter::filter_of(const ColorLane& lane) const {
  Filter filter = setup->read().filters[index(lane.color)];
  filter.phase = lane.phase;
  filter.counter = lane.counter;
  return filter;
}

ColorMask SignalRouter::rejected_heads(ColorMask colors) const {
  ColorMask rejected = colors & hidden_heads();
  for (const unsigned color : SetBits(colors & decoded_.filtering & ~rejected)) {
    if (!passes(filter_of(lane_at(color)), lane_at(color).fifo.head())) rejected |= bit(color);
  }
  return rejected;
}

void SignalRouter::settle() {
  const RouterCauses changed(changes_.take());
  if (!changed.any()) return;
  if (changed.registers()) {
    drive_head_words();
    drive_buffers();
    drive_requests();
  }
  for (const Port port : changed.requests()) assign(requesting_, port, inputs_[index(port)].request->colors != 0);
  if (changed.registers() || !changed.requests().empty()) drive_readies();
  if (changed.registers() || !changed.readies().empty()) {
    for (const Port port : changed.registers() ? used_outputs_ : changed.readies()) drive_beat(outputs_[index(port)]);
    note_departures();
  }
  const bool has_new_arrivals = changed.registers() || !changed.beats().empty();
  if (has_new_arrivals) note_arrivals(changed.beats());
  if (has_new_arrivals || heads_.for_switch != 0) drive_switch_events();
  drive_events();
}

inline void SignalRouter::drive_head_words() {
  for (const unsigned color : SetBits(heads_.for_switch | std::exchange(with_head_word_, heads_.for_switch))) {
    ColorLane& lane = lane_at(color);
    SwitchSetup shown = lane.switch_setup.last();
    shown.head_word = (heads_.for_switch & bit(color)) != 0 ? word_for_switch(lane.fifo.head()) : 0;
    lane.switch_setup.write(shown);
  }
}

inline void SignalRouter::drive_buffers() {
  if (changed_buffers_ == 0) return;
  RouterBuffers now = buffers_.last();
  for (const unsigned color : SetBits(std::exchange(changed_buffers_, 0))) {
    now.fill[color] = static_cast<uint8_t>(lane_at(color).fifo.size());
  }
  for (const Port port : used_outputs_) now.taken[index(port)] = outputs_[index(port)].taken;
  buffers_.write(now);
}

inline void SignalRouter::drive_requests() {
  moves_.drop = 0;
  for (const Port port : used_outputs_) {
    Output& output = outputs_[index(port)];
    const ColorMask routed = port == Port::C ? output.routed | heads_.flips : output.routed & ~heads_.flips;
    output.pending = heads_.visible & routed & ~output.taken;
    ColorMask offered = output.pending & ~output.stalled;
    if (port == Port::C && (offered & (heads_.for_switch | decoded_.filtering)) != 0) {
      moves_.drop = rejected_heads(offered);
      offered &= ~moves_.drop;
    }
    output.request.write({.colors = offered});
  }
}

inline void SignalRouter::drive_readies() {
  // These have heard a request on an earlier port, and one that they could take.
  ColorMask hearing = 0;
  ColorMask claimed = 0;
  moves_.collision = 0;
  for (const Port port : used_inputs_) {
    Input& input = inputs_[index(port)];
    if (!requesting_.has(port)) {
      input.ready.write(0);
      continue;
    }
    const Request& request = *input.request;
    const ColorMask listeners = listeners_for(input, request.colors);
    ColorMask refused = input.stalled;
    if (const ColorMask full = listeners & heads_.full) {
      refused |= (on_link(full) & ~request.flips) | on_link(full & decoded_.buffering_flips);
    }
    const ColorMask eligible = on_link(listeners) & ~refused;
    input.ready.write((listeners & claimed) == 0 ? eligible : eligible & ~on_link(listeners & claimed));
    claimed |= refused == 0 ? listeners : listeners_for(input, eligible);
    moves_.collision |= hearing & listeners;
    hearing |= listeners;
  }
}

inline void SignalRouter::drive_beat(Output& output) {
  // Until the link has settled, `ready` can still answer the last cycle's request.
  const ColorMask requested = output.request.last().colors;
  const ColorMask candidates = requested != 0 ? requested & *output.ready : 0;
  if (candidates == 0) {
    output.taking = 0;
    return output.beat.write({});
  }
  const unsigned color = next_in_turn(candidates, output.last_color);
  const ColorLane& lane = lane_at(color);
  Beat beat(lane.fifo.head());
  if (beat.wavelet.is_control()) beat.wavelet.bits = lane.leaving_word;
  output.taking = bit(color);
  output.beat.write(beat);
}

inline void SignalRouter::note_departures() {
  outputs_[index(Port::C)].taking |= moves_.drop;
  ColorMask staying = 0;
  taking_ = 0;
  for (const Port port : used_outputs_) {
    const Output& output = outputs_[index(port)];
    staying |= output.pending & ~output.taking;
    taking_ |= output.taking;
  }
  moves_.leave = heads_.visible & ~staying;
  ColorMask torn_down = 0;
  for (const unsigned color : SetBits(moves_.leave & heads_.for_switch)) {
    if (tears_down(lane_at(color).fifo.head())) torn_down |= bit(color);
  }
  teardown_.write(torn_down);
}

inline void SignalRouter::note_arrivals(PortSet changed) {
  for (const Port port : changed) assign(sending_, port, inputs_[index(port)].beat->valid);
  arriving_ = moves_.flip = 0;
  for (const Port port : sending_) {
    Input& input = inputs_[index(port)];
    const Wavelet& wavelet = input.beat->wavelet;
    const ColorMask color = index(wavelet.color) < kColorLimit ? mask_of(wavelet.color) : 0;
    input.arriving = listeners_for(input, color) & ~arriving_;
    arriving_ |= input.arriving;
    if (wavelet.is_flip()) moves_.flip |= input.arriving;
  }
  moves_.admit = arriving_ & (~moves_.flip | decoded_.buffering_flips);
}

inline void SignalRouter::drive_events() {
  events_.write(moves_);
  if ((arriving_ | taking_ | moves_.leave | moves_.collision) != 0 || decoded_.has_strobes) request_edge();
}

inline void SignalRouter::drive_switch_events() {
  const ColorMask leaving = moves_.leave & heads_.for_switch;
  const ColorMask concerned = decoded_.has_strobes ? colors_ : arriving_ | leaving | with_switch_event_;
  for (const unsigned color : SetBits(concerned)) {
    const Wavelet arriving = (arriving_ & bit(color)) != 0 ? input_of(color_at(color)).beat->wavelet : Wavelet{};
    SwitchEvents told{.admit = arriving.is_control(),
                      // Data drives it too, so that a switch which ignores `admit` is caught.
                      .admit_opcode = ControlWord(arriving.bits).command().opcode,
                      .flip = arriving.is_flip(),
                      .leave = (leaving & bit(color)) != 0};
    if (decoded_.has_strobes) {
      told.load = (strobes->read().load & bit(color)) != 0;
      told.load_position = strobes->read().position[color];
    }
    lane_at(color).switch_events.write(told);
    assign(with_switch_event_, bit(color), !is_same(told, {}));
  }
}

void SignalRouter::on_reset() {
  for (Output& output : outputs_) {
    output.last_color = kColorLimit - 1;
    output.taken = 0;
  }
  for (ColorLane& lane : lanes_) lane.fifo.clear();
  heads_ = {};
  closed_ = 0;
  changed_buffers_ = colors_;
  closed_changed_.notify(sc_core::SC_ZERO_TIME);
  show_after_edge(changes_, RouterCauses::kRegisters);
}

bool SignalRouter::on_edge(Activity /*raised*/) {
  const ColorMask moving = moves_.admit | moves_.leave | heads_.in_flight;
  if ((moving | arriving_ | taking_) == 0 && !decoded_.has_strobes) return false;
  const ColorMask were_closed = closed_;
  if (taking_ != 0 || moves_.leave != 0) commit_outputs();
  for (const unsigned color : SetBits(moving)) commit_lane(lane_at(color));
  changed_buffers_ |= moves_.admit ^ moves_.leave;
  if (decoded_.has_strobes) commit_strobes();
  if (closed_ != were_closed) closed_changed_.notify(sc_core::SC_ZERO_TIME);
  show_after_edge(changes_, RouterCauses::kRegisters);
  return true;
}

inline void SignalRouter::commit_outputs() {
  for (const unsigned color : SetBits(outputs_[index(Port::C)].taking & decoded_.filtering & ~hidden_heads())) {
    ColorLane& lane = lane_at(color);
    const Filter next = stepped(filter_of(lane), lane.fifo.head());
    lane.counter = next.counter;
    lane.phase = next.phase;
  }
  for (const Port port : used_outputs_) {
    Output& output = outputs_[index(port)];
    const ColorMask taken = (output.taken | output.taking) & ~moves_.leave;
    changed_buffers_ |= taken ^ std::exchange(output.taken, taken);
    if (output.beat.last().valid) output.last_color = static_cast<uint8_t>(output.beat.last().wavelet.color);
  }
}

inline void SignalRouter::commit_lane(ColorLane& lane) {
  const ColorMask color = mask_of(lane.color);
  if ((moves_.leave & color) != 0) lane.fifo.pop();
  if ((moves_.admit & color) != 0) {
    const Input& input = input_of(lane.color);
    const Wavelet& wavelet = input.beat->wavelet;
    // A sender that ignores `ready` pushes the oldest wavelet out.
    if (lane.fifo.size() == depth_) lane.fifo.pop();
    lane.fifo.push({wavelet.bits, wavelet.kind, lane.color}, input.latency);
    if (tears_down(wavelet)) closed_ |= color;
  }
  lane.fifo.tick();
  note_head(lane);
}

inline void SignalRouter::note_head(const ColorLane& lane) {
  const ColorMask color = mask_of(lane.color);
  const bool is_visible = lane.fifo.has_visible_head();
  assign(heads_.full, color, lane.fifo.size() == depth_);
  assign(heads_.in_flight, color, lane.fifo.has_entry_in_flight());
  assign(heads_.visible, color, is_visible);
  assign(heads_.for_switch, color, is_visible && lane.fifo.head().kind != WaveletKind::data);
  assign(heads_.flips, color, is_visible && lane.fifo.head().is_flip());
}

void SignalRouter::commit_strobes() {
  const RouterStrobes& now = strobes->read();
  closed_ = (closed_ | now.close) & ~now.reopen & colors_;
  for (const unsigned color : SetBits(now.load_filter & colors_)) {
    lane_at(color).counter = now.counter[color];
    lane_at(color).phase = Filter::Phase::first;
  }
}

}  // namespace weft
