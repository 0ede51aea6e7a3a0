#include "rtl_models/cosim/quick_router.hpp"

#include <stdexcept>
#include <utility>

#include "rtl_models/cosim/fixed_pins.hpp"
#include "rtl_models/cosim/input_pins.hpp"
#include "rtl_models/cosim/router_outputs.hpp"
#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/router_causes.hpp"

namespace weft {
namespace {

/// Copies to the model only the inputs that have changed, and from it only the outputs that can depend on those.
template <unsigned Colors>
class QuickRouter final : public Gated<Router> {
 public:
  QuickRouter(const sc_core::sc_module_name& name, RtlCell cell, const ColorMap& map, BufferSpec buffer)
      : Gated(name), latency_(buffer.latency), map_(map), pins_{cell.pins()}, cell_(std::move(cell)) {
    pins_.depth_i.set(buffer.depth);
    pins_.latency_i.set(buffer.latency);
    // The first evaluation sees no edge of the clock or of a strobe.
    cell_.evaluate();
  }

 private:
  SC_HAS_PROCESS(QuickRouter);
  using Causes = Sensitivity::Causes;

  // These causes come on top of those of the links.
  static constexpr Causes kEdge = RouterCauses::kFirstUnused;
  static constexpr Causes kSetup = kEdge << 1;
  static constexpr Causes kStrobes = kEdge << 2;
  static constexpr Causes kStalls = kEdge << 3;
  static constexpr Causes kAllInputs = (kEdge - 1) | kSetup | kStrobes | kStalls;

  struct Ports {
    Reader<Request> in_request;
    Driver<ColorMask> in_ready;
    Reader<Beat> in_beat;
    Driver<Request> out_request;
    Reader<ColorMask> out_ready;
    Driver<Beat> out_beat;
  };

  /// The outputs that rarely change, as they were last passed on.
  struct Positions {
    uint32_t input = 0;
    uint32_t output = 0;
    uint32_t closed = 0;
    bool operator==(const Positions&) const = default;
  };

  void before_end_of_elaboration() override {
    SC_METHOD(settle);
    changes_.start(sensitive);
  }

  void end_of_elaboration() override {
    for (unsigned port = 0; port < kPorts; ++port) {
      Ports& wires = ports_[port];
      wires.in_request.attach(in[port].request);
      wires.in_ready.attach(in[port].ready);
      wires.in_beat.attach(in[port].beat);
      wires.out_request.attach(out[port].request);
      wires.out_ready.attach(out[port].ready);
      wires.out_beat.attach(out[port].beat);
    }
    events_.attach(events);
    teardown_.attach(teardown);
    buffers_.attach(buffers);
    RouterCauses::listen(changes_, *this);
    changes_.listen(setup, kSetup);
    changes_.listen(strobes, kStrobes);
    changes_.listen(stalls, kStalls);
  }

  void add_to(WorkingSets& working_sets) const override {
    changes_.add_causes_to(working_sets.edge);
    working_sets.edge.add_between(is_reset_, in_flight_);
    changes_.add_to(working_sets.settling);
    working_sets.settling.add_between(is_reset_, map_);
    working_sets.settling.add(pins_.clk_i);
    working_sets.settling.add_between(pins_.in_request_i, pins_.take_beats_i);
    cell_.add_to(working_sets.settling);
  }

  void on_reset() override {
    pins_.rst_ni.set(false);
    raise_clock();
    cell_.evaluate();
    pins_.rst_ni.set(true);
    is_reset_ = true;
    in_flight_ = 0;
    show_after_edge(changes_, kAllInputs);
  }

  /// The model has its inputs in registers, so its own edge can wait until its outputs are wanted.
  bool on_edge(Activity /*raised*/) override {
    if (!is_moving_ && in_flight_ == 0) return false;
    if (in_flight_ > 0) --in_flight_;
    if (is_admitting_) in_flight_ = latency_ - 1;
    show_after_edge(changes_, kEdge | RouterCauses::kRegisters);
    return true;
  }

  void show() override { settle(); }

  void raise_clock() {
    if (pins_.clk_i.get() != 0) {
      pins_.clk_i.set(false);
      cell_.evaluate();
    }
    pins_.clk_i.set(true);
  }

  void settle() {
    const Causes causes = changes_.take();
    if (causes == 0 || !is_reset_) return;
    if ((causes & kEdge) != 0) {
      cell_.note_edge();
      cell_.note_teardowns(teardown_.last());
      raise_clock();
    } else {
      pins_.clk_i.set(false);
    }
    const RouterCauses changed(causes);
    const bool has_new_setup = (causes & (kSetup | kStrobes | kStalls)) != 0;
    if (has_new_setup) take_setup(causes);
    if (!changed.requests().empty()) take_requests(changed.requests());
    if (!changed.readies().empty()) take_readies(changed.readies());
    if (!changed.beats().empty()) take_beats(changed.beats());
    cell_.evaluate();

    const bool has_new_state = changed.registers() || has_new_setup;
    if (changed.registers()) drive_state();
    if (has_new_state) drive_requests();
    if (has_new_state || !changed.requests().empty()) drive_readies();
    if (has_new_state || !changed.readies().empty()) drive_beats();
    drive_events();
  }

  void take_setup(Causes causes) {
    if ((causes & kSetup) != 0) set_setup(RouterPins{cell_.pins()}, map_.to_router(setup->read()));
    if ((causes & kStrobes) != 0) {
      set_strobes(RouterPins{cell_.pins()}, map_.to_router(strobes->read()));
      has_strobes_ = strobes->read().any();
    }
    for (unsigned port = 0; port < kPorts; ++port) {
      pins_.in_stall_i.template set_field<Colors>(port, map_.to_router(stalls->read().admissions[port]));
      pins_.out_stall_i.template set_field<Colors>(port, map_.to_router(stalls->read().departures[port]));
    }
    pins_.take_setup_i.toggle();
  }

  void take_requests(PortSet changed) {
    for (const Port port : changed) {
      const Request& request = *ports_[index(port)].in_request;
      pins_.in_request_i.template set_field<Colors>(index(port), map_.to_router(request.colors));
      if (port == Port::C) pins_.in_flip_request_i.set(map_.to_router(request.flips));
    }
    pins_.take_requests_i.toggle();
  }

  void take_readies(PortSet changed) {
    for (const Port port : changed) {
      pins_.out_ready_i.template set_field<Colors>(index(port), map_.to_router(*ports_[index(port)].out_ready));
    }
    pins_.take_readies_i.toggle();
  }

  void take_beats(PortSet changed) {
    for (const Port port : changed) {
      const Beat& beat = *ports_[index(port)].in_beat;
      pins_.in_valid_i.template set_field<1>(index(port), beat.valid);
      pins_.in_control_i.template set_field<1>(index(port), beat.wavelet.is_control());
      pins_.in_color_i.template set_field<kColorBits>(index(port), map_.to_router(beat.wavelet.color));
      pins_.in_data_i.template set_field<kDataBits>(index(port), beat.wavelet.bits);
      if (port == Port::C) pins_.in_flip_i.set(beat.wavelet.is_flip());
    }
    pins_.take_beats_i.toggle();
  }

  void drive_state() {
    const Positions now{pins_.input_position_o.get(), pins_.output_position_o.get(), pins_.closed_o.get()};
    if (now != positions_) {
      positions_ = now;
      switches->write(map_.from_router(switches_on(RouterPins{cell_.pins()})));
    }
    const uint32_t refilled = pins_.fill_o.template follow_fields<kFillBits>(fill_);
    const PortSet retaken = changed_ports(pins_.taken_o, taken_);
    if (refilled != 0 || !retaken.empty()) drive_buffers(refilled & first_colors(map_.size()), retaken);
  }

  void drive_buffers(uint32_t numbers, PortSet ports) {
    RouterBuffers now = buffers_.last();
    for (const unsigned number : SetBits(numbers)) {
      now.fill[index(map_.color_of(number))] = static_cast<uint8_t>(pins_.fill_o.template field<kFillBits>(number));
    }
    for (const Port port : ports) now.taken[index(port)] = colors_at(pins_.taken_o, index(port));
    buffers_.write(now);
  }

  void drive_requests() {
    for (const Port port : changed_ports(pins_.out_request_o, requests_)) {
      ports_[index(port)].out_request.write({.colors = colors_at(pins_.out_request_o, index(port))});
    }
  }

  void drive_readies() {
    for (const Port port : changed_ports(pins_.in_ready_o, readies_)) {
      ports_[index(port)].in_ready.write(colors_at(pins_.in_ready_o, index(port)));
    }
  }

  void drive_beats() {
    const PortSet valid = PortSet::from_mask(pins_.out_valid_o.get());
    for (const Port port : std::exchange(valid_, valid) - valid) ports_[index(port)].out_beat.write({});
    for (const Port port : valid) {
      const bool is_control = pins_.out_control_o.template field<1>(index(port)) != 0;
      ports_[index(port)].out_beat.write(
          Beat({pins_.out_data_o.template field<kDataBits>(index(port)),
                is_control ? WaveletKind::control : WaveletKind::data,
                map_.color_of(pins_.out_color_o.template field<kColorBits>(index(port)))}));
    }
    teardown_.write(map_.from_router(pins_.teardown_o.get()));
  }

  void drive_events() {
    const RouterEvents now{.admit = map_.from_router(pins_.admit_o.get()),
                           .flip = map_.from_router(pins_.flip_o.get()),
                           .leave = map_.from_router(pins_.leave_o.get()),
                           .drop = map_.from_router(pins_.drop_o.get()),
                           .collision = map_.from_router(pins_.collision_o.get())};
    events_.write(now);
    is_admitting_ = now.admit != 0;
    // A beat that no color takes needs the edge too, at which an assertion judges it.
    is_moving_ =
        (now.leave | now.drop | now.collision | pins_.in_valid_i.get()) != 0 || !valid_.empty() || has_strobes_;
    if (is_moving_) request_edge();
  }

  using Masks = FixedPin<kPorts * Colors>;
  ColorMask colors_at(const Masks& masks, unsigned port) const {
    return map_.from_router(masks.template field<Colors>(port));
  }
  static PortSet changed_ports(const Masks& masks, typename Masks::Value& last) {
    return PortSet::from_mask(masks.template follow_fields<Colors>(last));
  }

  Sensitivity changes_{kAllInputs};
  /// Until its first reset, the registers hold anything, and it drives nothing.
  bool is_reset_ = false;
  bool is_moving_ = false;
  bool is_admitting_ = false;
  bool has_strobes_ = false;
  unsigned latency_;
  /// Every buffer's entries are visible after this many more edges.
  unsigned in_flight_ = 0;
  // These are outputs of the model, as they were last passed on.
  PortSet valid_;
  Positions positions_;
  typename Masks::Value requests_{};
  typename Masks::Value readies_{};
  typename Masks::Value taken_{};
  typename FixedPin<Colors * kFillBits>::Value fill_{};
  Driver<RouterEvents> events_;
  Driver<ColorMask> teardown_;
  Driver<RouterBuffers> buffers_;
  std::array<Ports, kPorts> ports_;
  ColorMap map_;
  StagedRouterPins<Colors> pins_;
  RtlCell cell_;
};

template <size_t Size = 0>
std::unique_ptr<Router> make_sized_router(const char* name, RtlCell& cell, const ColorMap& map, BufferSpec buffer) {
  if constexpr (Size == kStagedColors.size()) {
    throw std::invalid_argument("the cell is no weft_staged_router");
  } else {
    if (colors_of(RouterPins{cell.pins()}) != kStagedColors[Size]) {
      return make_sized_router<Size + 1>(name, cell, map, buffer);
    }
    return std::make_unique<QuickRouter<kStagedColors[Size]>>(name, std::move(cell), map, buffer);
  }
}

}  // namespace

std::unique_ptr<Router> make_quick_router(const char* name, RtlCell cell, const ColorMap& map, BufferSpec buffer) {
  return make_sized_router(name, cell, map, buffer);
}

}  // namespace weft
