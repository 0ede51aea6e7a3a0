#include "rtl_models/systemc/router_monitor.hpp"

#include <utility>

#include "tlm/design/bits.hpp"
#include "tlm/design/fabric_rules.hpp"

namespace weft {

RouterMonitor::RouterMonitor(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, RouterWires& wires,
                             const sc_core::sc_signal<Bindings>& bindings)
    : Gated(name), pe_(pe), context_(context), wires_(wires), bindings_(bindings) {
  events_.attach(wires.events);
  for (const Port port : kAllPorts) {
    inbound_[index(port)].attach(wires.inbound[index(port)]->beat);
    outbound_[index(port)].attach(wires.outbound[index(port)]->beat);
    if (port != Port::C && context.design.mesh.neighbour(pe, port)) with_neighbour_.add(port);
  }
  place_of_.fill(kNoLane);
  lanes_.reserve(context.design.class_of(pe).lanes.size());
  for (const LaneSpec& spec : context.design.class_of(pe).lanes) add(spec.color);
  SC_METHOD(follow_switches);
  sensitive << wires.switches << wires.setup;
}

void RouterMonitor::end_of_elaboration() {
  request_edge_on(wires_.events);
  for (const Port port : kAllPorts) request_edge_on(wires_.outbound[index(port)]->beat, output_bit(port));
}

void RouterMonitor::add_to(WorkingSets& working_sets) const {
  working_sets.edge.add_between(pe_, place_of_);
  working_sets.edge.add(*events_);
  working_sets.edge.add_elements(lanes_);
}

RouterMonitor::Lane& RouterMonitor::add(Color color) {
  place_of_[index(color)] = static_cast<uint8_t>(lanes_.size());
  Lane& lane = lanes_.emplace_back(Lane{color});
  look_up_positions(lane);
  return lane;
}

void RouterMonitor::look_up_positions(Lane& lane) const {
  const RouterSwitches& switches = wires_.switches.read();
  lane.input = route_of(lane.color).positions[switches.input[index(lane.color)]];
  lane.outputs = route_of(lane.color).positions[switches.output[index(lane.color)]].outputs;
}

void RouterMonitor::follow_switches() {
  for (Lane& lane : lanes_) look_up_positions(lane);
  note_switch_moves(std::exchange(seen_, wires_.switches.read()), wires_.switches.read());
}

void RouterMonitor::note_switch_moves(const RouterSwitches& before, const RouterSwitches& now) {
  // Reset and the first load move them too.
  if (context_.cycle.read() == 0 || context_.cycle.read() == MeshContext::kBooting) return;
  for (unsigned color = 0; color < kColorLimit; ++color) {
    const Wavelet its{.color = color_at(color)};
    if (now.input[color] != before.input[color]) {
      context_.journal.record({.pe = pe_, .kind = EventKind::input_switch, .wavelet = its, .value = now.input[color]});
    }
    if (now.output[color] != before.output[color]) {
      context_.journal.record(
          {.pe = pe_, .kind = EventKind::output_switch, .wavelet = its, .value = now.output[color]});
    }
  }
}

void RouterMonitor::on_reset() {
  for (Lane& lane : lanes_) lane.held.clear();
  flipped_ = 0;
}

bool RouterMonitor::on_edge(Activity raised) {
  const PortSet outputs = PortSet::from_mask(raised >> output_bit(Port::L) & (bit(kPorts) - 1));
  if (context_.cycle.read() == MeshContext::kBooting) {
    for (const Port port : outputs) request_edge(output_bit(port));
    return true;
  }
  const RouterEvents& now = *events_;
  const bool has_moved = note_transfers(outputs) || (now.admit | now.flip | now.leave | now.drop) != 0;
  for (const unsigned color : SetBits(now.leave | now.drop)) note_departure(color_at(color));
  for (const unsigned color : SetBits(now.admit)) note_admission(color_at(color));
  for (const unsigned color : SetBits(now.flip)) note_flip(color_at(color));
  for (const unsigned color : SetBits(now.collision)) note_collision(color_at(color));
  if (has_moved) context_.journal.note_busy_until(context_.cycle.read() + 1);
  return has_moved;
}

inline bool RouterMonitor::note_transfers(PortSet ports) {
  bool any = false;
  for (const Port port : ports) {
    const Beat& beat = *outbound_[index(port)];
    if (!beat.valid) continue;
    any = true;
    // The next beat may be the same, and so come without a change.
    request_edge(output_bit(port));
    if (with_neighbour_.has(port)) ++context_.journal.wavelet_hops;
    if (!context_.journal.keeps_events) continue;
    Event event{.pe = pe_, .kind = EventKind::transfer, .port = port, .wavelet = beat.wavelet};
    if (port == Port::C) event.unit = bindings_.read().queue[index(beat.wavelet.color)];
    context_.journal.record(event);
  }
  return any;
}

inline void RouterMonitor::note_departure(Color color) {
  Lane& lane = lane_of(color);
  const Admitted head = lane.held.empty() ? Admitted{{.color = color}} : lane.held.front();
  if ((events_->drop & mask_of(color)) != 0) {
    context_.journal.record({.pe = pe_, .kind = EventKind::drop, .wavelet = head.wavelet});
  }
  if ((events_->leave & mask_of(color)) == 0) return;
  uint32_t bits = head.wavelet.bits;
  if (head.wavelet.is_control()) {
    bits = leaving_word(route_of(color), wires_.switches.read().output[index(color)], ControlWord(bits)).bits();
  }
  context_.journal.record({.pe = pe_, .kind = EventKind::leave, .wavelet = head.wavelet, .value = bits});
  judge_leaving(context_.journal, pe_, head.wavelet, bits, head.meant_for, lane.outputs);
  if (!lane.held.empty()) lane.held.erase(lane.held.begin());
}

inline void RouterMonitor::note_admission(Color color) {
  Lane& lane = lane_of(color);
  Event event{.pe = pe_, .kind = EventKind::admit};
  for (const Port port : lane.input.inputs) {
    const Beat& beat = *inbound_[index(port)];
    if (!beat.valid || beat.wavelet.color != arriving_color(lane.input, color)) continue;
    event.port = port;
    event.wavelet = beat.wavelet;
    request_edge(input_bit(port));
  }
  event.wavelet.color = color;
  lane.held.push_back({event.wavelet, lane.input.outputs});
  context_.journal.record(event);
}

void RouterMonitor::note_flip(Color color) {
  if (!route_of(color).rules.flip_moves_output) flipped_ |= mask_of(color);
  context_.journal.record({.pe = pe_, .kind = EventKind::flip, .wavelet = {0, WaveletKind::flip, color}});
  judge_flip(context_.journal, pe_, color, route_of(color));
}

void RouterMonitor::note_collision(Color color) {
  if (route_of(color).injection != Injection::none) return;
  const Position position = lane_of(color).input;
  PortSet requesting;
  for (const Port port : position.inputs) {
    const ColorMask requested = wires_.inbound[index(port)]->request.read().colors;
    if ((requested & mask_of(arriving_color(position, color))) != 0) requesting.add(port);
  }
  context_.journal.violations.push_back({Rule::input_collision, pe_, color, kNoStep, requesting.mask()});
}

std::vector<LaneState> RouterMonitor::lanes() const {
  const RouterSwitches& switches = wires_.switches.read();
  const RouterBuffers& buffers = wires_.buffers.read();
  std::vector<LaneState> states;
  for (const LaneSpec& spec : context_.design.class_of(pe_).lanes) {
    const unsigned color = index(spec.color);
    LaneState& state =
        states.emplace_back(LaneState{spec.color, route_of(spec.color), switches.input[color], switches.output[color],
                                      (switches.closed & bit(color)) != 0, (flipped_ & bit(color)) != 0});
    for (const Port port : kAllPorts) {
      if ((buffers.taken[index(port)] & bit(color)) != 0) state.taken.add(port);
    }
    for (const Admitted& each : lanes_[place_of_[color]].held) state.held.push_back(each.wavelet);
    // The router's own count wins, so that a wrong one shows.
    state.held.resize(buffers.fill[color], {.color = spec.color});
  }
  return states;
}

}  // namespace weft
