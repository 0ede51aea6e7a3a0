#include "rtl_models/reference/router_model.hpp"

#include "rtl_models/reference/wavelet_pins.hpp"
#include "tlm/design/bits.hpp"
#include "tlm/design/switch_rules.hpp"

namespace weft {
namespace {

bool has_color(const Pin& mask, Color color) { return mask.field(index(color), 1) != 0; }
bool has_color(const Pin& masks, Port port, Color color) {
  return masks.field(index(port) * kColors + index(color), 1) != 0;
}
uint16_t half_of(const Pin& halves, Color color) {
  return static_cast<uint16_t>(halves.field(index(color), kCounterBits));
}

}  // namespace

void set_route_pins(const RouterPins& pins, Color color, const Route& route) {
  const unsigned positions = pins.route_swap_i.width() / colors_of(pins);
  for (unsigned position = 0; position < positions; ++position) {
    const unsigned number = index(color) * positions + position;
    pins.route_inputs_i.set_field(number, kPorts, route.positions[position].inputs.mask());
    pins.route_outputs_i.set_field(number, kPorts, route.positions[position].outputs.mask());
    pins.route_swap_i.set_field(number, 1, route.positions[position].swap);
  }
  pins.route_last_i.set_field(index(color), position_bits_of(pins), route.last);
  pins.route_ring_i.set_field(index(color), 1, route.ring);
  pins.route_pop_i.set_field(index(color), 2, static_cast<unsigned>(route.pop));
}

void set_filter_pins(const RouterPins& pins, Color color, const Filter& filter) {
  const unsigned number = index(color);
  pins.filter_kind_i.set_field(number, 2, static_cast<unsigned>(filter.kind));
  pins.filter_count_data_i.set_field(number, 1, filter.count_data);
  pins.filter_count_control_i.set_field(number, 1, filter.count_control);
  pins.filter_control_i.set_field(number, 1, filter.filter_control);
  pins.filter_min_i.set_field(number, kCounterBits, filter.min);
  pins.filter_max_i.set_field(number, kCounterBits, filter.max);
  pins.filter_limit_i.set_field(number, kCounterBits, filter.limit);
  pins.filter_limit2_i.set_field(number, kCounterBits, filter.limit2);
}

/// It has no positions, since the rules of a switch need none.
Route RouterModel::route(Color color) const {
  return {.last = static_cast<uint8_t>(ports.route_last_i.field(index(color), kPositionBits)),
          .ring = has_color(ports.route_ring_i, color),
          .pop = static_cast<PopMode>(ports.route_pop_i.field(index(color), 2))};
}

const Wavelet* RouterModel::head(Color color) const {
  const auto& buffer = lanes_[index(color)].buffer;
  return buffer.has_visible_head() ? &buffer.head() : nullptr;
}

PortSet RouterModel::outputs(Color color) const {
  const unsigned position = index(color) * kMaxPositions + lanes_[index(color)].output_position;
  return PortSet::from_mask(ports.route_outputs_i.field(position, kPorts));
}

Filter RouterModel::filter(Color color) const {
  const bool is_on = has_color(ports.filter_enable_i, color);
  return {.kind = is_on ? static_cast<FilterKind>(ports.filter_kind_i.field(index(color), 2)) : FilterKind::none,
          .phase = lanes_[index(color)].phase,
          .count_data = has_color(ports.filter_count_data_i, color),
          .count_control = has_color(ports.filter_count_control_i, color),
          .filter_control = has_color(ports.filter_control_i, color),
          .counter = lanes_[index(color)].counter,
          .min = half_of(ports.filter_min_i, color),
          .max = half_of(ports.filter_max_i, color),
          .limit = half_of(ports.filter_limit_i, color),
          .limit2 = half_of(ports.filter_limit2_i, color)};
}

bool RouterModel::drops_head(Color color) const {
  return kept_from_core(*head(color)) || !passes(filter(color), *head(color));
}

PortSet RouterModel::offered_outputs(Color color) const {
  PortSet offered;
  if (head(color) == nullptr) return offered;
  for (const Port port : outputs(color) - lanes_[index(color)].taken) {
    if (!has_color(ports.out_stall_i, port, color)) offered.add(port);
  }
  return offered;
}

void RouterModel::settle() {
  drive_requests();
  drive_readies();
  drive_beats();
  drive_events();
}

void RouterModel::drive_requests() {
  std::array<ColorMask, kPorts> requests{};
  ports.taken_o.clear();
  for (unsigned number = 0; number < kColors; ++number) {
    const Lane& lane = lanes_[number];
    for (const Port port : offered_outputs(color_at(number))) {
      if (port != Port::C || !drops_head(color_at(number))) requests[index(port)] |= bit(number);
    }
    for (const Port port : lane.taken) ports.taken_o.set_field(index(port) * kColors + number, 1, 1);
    ports.input_position_o.set_field(number, kPositionBits, lane.input_position);
    ports.output_position_o.set_field(number, kPositionBits, lane.output_position);
    ports.closed_o.set_field(number, 1, lane.closed);
    ports.fill_o.set_field(number, kFillBits, lane.buffer.size());
  }
  for (unsigned port = 0; port < kPorts; ++port) ports.out_request_o.set_field(port, kColors, requests[port]);
}

void RouterModel::listen(Color color) {
  Lane& lane = lanes_[index(color)];
  const unsigned position = index(color) * kMaxPositions + lane.input_position;
  lane.arriving = ports.route_swap_i.field(position, 1) != 0 ? partner(color) : color;
  lane.requesting = {};
  if (lane.closed) return;
  for (const Port port : PortSet::from_mask(ports.route_inputs_i.field(position, kPorts))) {
    if (has_color(ports.in_request_i, port, lane.arriving)) lane.requesting.add(port);
  }
}

void RouterModel::drive_readies() {
  std::array<ColorMask, kPorts> eligible{};
  std::array<ColorMask, kPorts> refused{};
  for (unsigned number = 0; number < kColors; ++number) {
    listen(color_at(number));
    const Lane& lane = lanes_[number];
    for (const Port port : lane.requesting) {
      const bool is_flip = port == Port::C && has_color(ports.in_flip_request_i, lane.arriving);
      const bool lacks_room = !is_flip && lane.buffer.size() >= ports.depth_i.get();
      const bool is_refused = lacks_room || has_color(ports.in_stall_i, port, lane.arriving);
      (is_refused ? refused : eligible)[index(port)] |= mask_of(lane.arriving);
    }
  }
  for (unsigned port = 0; port < kPorts; ++port) eligible[port] &= ~refused[port];
  std::array<ColorMask, kPorts> ready = eligible;
  for (const Lane& lane : lanes_) {
    ColorMask earlier = 0;
    for (const Port port : lane.requesting) {
      ready[index(port)] &= ~earlier;
      earlier |= eligible[index(port)] & mask_of(lane.arriving);
    }
  }
  for (unsigned port = 0; port < kPorts; ++port) ports.in_ready_o.set_field(port, kColors, ready[port]);
}

void RouterModel::drive_beats() {
  for (unsigned port = 0; port < kPorts; ++port) {
    const ColorMask candidates = ports.out_request_o.field(port, kColors) & ports.out_ready_i.field(port, kColors);
    std::optional<Wavelet> beat;
    if (candidates != 0) {
      const Color color = color_at(next_in_turn(candidates, last_color_[port]));
      beat = *head(color);
      const uint8_t position = lanes_[index(color)].output_position;
      if (beat->is_control()) beat->bits = leaving_word(route(color), position, ControlWord(beat->bits)).bits();
    }
    outbound_wavelets(ports).write(port, beat);
  }
}

void RouterModel::drive_events() {
  std::array<std::optional<Wavelet>, kPorts> inbound;
  std::array<std::optional<Wavelet>, kPorts> outbound;
  for (unsigned port = 0; port < kPorts; ++port) {
    inbound[port] = inbound_wavelets(ports).read(port);
    outbound[port] = outbound_wavelets(ports).read(port);
  }
  if (auto& up = inbound[index(Port::C)]; up && ports.in_flip_i.get() != 0) up->kind = WaveletKind::flip;

  for (unsigned number = 0; number < kColors; ++number) {
    const Color color = color_at(number);
    Lane& lane = lanes_[number];
    lane.arrival.reset();
    for (const Port port : lane.requesting) {
      if (inbound[index(port)] && inbound[index(port)]->color == lane.arriving) lane.arrival = inbound[index(port)];
    }
    const PortSet offered = offered_outputs(color);
    const bool drops = offered.has(Port::C) && drops_head(color);
    lane.taking = drops ? PortSet{Port::C} : PortSet{};
    for (const Port port : offered) {
      if (outbound[index(port)] && outbound[index(port)]->color == color) lane.taking.add(port);
    }
    const bool leaves = head(color) != nullptr && (outputs(color) - lane.taken - lane.taking).empty();
    ports.admit_o.set_field(number, 1, lane.arrival && !lane.arrival->is_flip());
    ports.flip_o.set_field(number, 1, lane.arrival && lane.arrival->is_flip());
    ports.collision_o.set_field(number, 1, lane.requesting.several());
    ports.drop_o.set_field(number, 1, drops);
    ports.leave_o.set_field(number, 1, leaves);
    ports.teardown_o.set_field(number, 1, leaves && tears_down(*head(color)));
  }
}

void RouterModel::reset() {
  lanes_ = {};
  last_color_.fill(kColors - 1);
}

void RouterModel::commit() {
  for (unsigned number = 0; number < kColors; ++number) commit_lane(color_at(number));
  for (unsigned port = 0; port < kPorts; ++port) {
    if (const auto beat = outbound_wavelets(ports).read(port)) last_color_[port] = index(beat->color);
  }
}

void RouterModel::commit_lane(Color color) {
  Lane& lane = lanes_[index(color)];
  const auto moved = [&](uint8_t position, const Wavelet& wavelet) {
    if (wavelet.is_flip()) return next_position(route(color), position, Opcode::advance);
    if (!wavelet.is_control()) return position;
    return next_position(route(color), position, ControlWord(wavelet.bits).command().opcode);
  };
  if (lane.taking.has(Port::C) && !kept_from_core(*head(color))) {
    const Filter next = stepped(filter(color), *head(color));
    lane.counter = next.counter;
    lane.phase = next.phase;
  }
  lane.taken = lane.taken | lane.taking;
  if (has_color(ports.leave_o, color)) {
    lane.output_position = moved(lane.output_position, *head(color));
    lane.buffer.pop();
    lane.taken = {};
  }
  if (const std::optional<Wavelet>& arrival = lane.arrival) {
    lane.input_position = moved(lane.input_position, *arrival);
    lane.closed = tears_down(*arrival);
    if (!arrival->is_flip()) lane.buffer.push({arrival->bits, arrival->kind, color}, ports.latency_i.get());
  }
  lane.buffer.tick();

  if (has_color(ports.load_i, color)) {
    lane.input_position = static_cast<uint8_t>(ports.load_position_i.field(index(color), kPositionBits));
    lane.output_position = lane.input_position;
  }
  if (has_color(ports.load_filter_i, color)) {
    lane.counter = half_of(ports.load_counter_i, color);
    lane.phase = Filter::Phase::first;
  }
  lane.closed = (lane.closed || has_color(ports.close_i, color)) && !has_color(ports.reopen_i, color);
}

}  // namespace weft
