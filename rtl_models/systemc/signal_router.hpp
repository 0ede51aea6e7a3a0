#pragma once

#include <deque>

#include "rtl_models/reference/delay_fifo.hpp"
#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/parts.hpp"
#include "rtl_models/systemc/router_causes.hpp"

namespace weft {

/// The color router of docs/microarchitecture.md, with a function for each step in which a link settles. It repeats
/// only the steps whose inputs have changed, and does each for all colors at once, on masks. It has a buffer and a
/// switch only for the colors that its PE routes.
class SignalRouter final : public Gated<Router> {
 public:
  SignalRouter(const sc_core::sc_module_name& name, const Design& design, PeIndex pe, PartMaker& maker);

 private:
  SC_HAS_PROCESS(SignalRouter);

  /// One color's switch, and the signals between it and the router.
  struct SwitchSlot {
    explicit SwitchSlot(const std::string& name);
    Signal<SwitchSetup> setup;
    Signal<SwitchEvents> events;
    Signal<SwitchOutputs> outputs;
    std::unique_ptr<Switch> module;
  };

  struct ColorLane {
    Color color;
    Filter::Phase phase = Filter::Phase::first;
    uint16_t counter = 0;
    /// The head after any pop, if it is a control wavelet.
    uint32_t leaving_word = 0;
    Driver<SwitchEvents> switch_events;
    DelayFifo<kMaxRouterDepth> fifo;
    Driver<SwitchSetup> switch_setup;
  };

  // The masks below have a bit for each of the router's own colors, even where a swap takes the partner off the link.
  struct Input {
    Reader<Request> request;
    Reader<Beat> beat;
    Driver<ColorMask> ready;
    ColorMask listening = 0;
    /// These take the link's beat at the next rising edge.
    ColorMask arriving = 0;
    /// It is indexed like the link.
    ColorMask stalled = 0;
    uint8_t latency = 1;
  };

  struct Output {
    Driver<Request> request;
    Driver<Beat> beat;
    Reader<ColorMask> ready;
    /// The output switches of these lead here.
    ColorMask routed = 0;
    ColorMask stalled = 0;
    /// It has their heads already, still needs them, or takes them at the next rising edge.
    ColorMask taken = 0;
    ColorMask pending = 0;
    ColorMask taking = 0;
    uint8_t last_color = 0;
  };

  /// What the configuration and the switches say. It changes rarely.
  struct Decoded {
    ColorMask swapping = 0;
    ColorMask buffering_flips = 0;
    ColorMask filtering = 0;
    /// The switches of these keep their control heads from the core.
    ColorMask hiding = 0;
    bool has_strobes = false;
  };

  /// What the buffers hold.
  struct Heads {
    ColorMask full = 0;
    ColorMask in_flight = 0;
    ColorMask visible = 0;
    /// These visible heads are control wavelets or flips, and the second mask has only the flips.
    ColorMask for_switch = 0;
    ColorMask flips = 0;
  };

  void before_end_of_elaboration() override;
  void end_of_elaboration() override;
  void add_to(WorkingSets& working_sets) const override;
  void offer_children(ClockGate& gate) override;

  void decode();
  void decode_lane(ColorLane& lane, RouterSwitches& positions);

  void settle();
  void show() override { settle(); }
  void drive_head_words();
  void drive_buffers();
  void drive_requests();
  void drive_readies();
  void drive_beat(Output& output);
  void note_departures();
  void note_arrivals(PortSet changed);
  void drive_events();
  void drive_switch_events();

  void on_reset() override;
  bool on_edge(Activity raised) override;
  void commit_outputs();
  void commit_lane(ColorLane& lane);
  void commit_strobes();
  void note_head(const ColorLane& lane);

  ColorLane& lane_at(unsigned color) { return lanes_[lane_of_[color]]; }
  const ColorLane& lane_at(unsigned color) const { return lanes_[lane_of_[color]]; }
  /// These translate between the colors on a link and the router's colors that listen for them.
  ColorMask on_link(ColorMask listeners) const;
  ColorMask listeners_for(const Input& input, ColorMask colors) const;
  /// Returns the input whose beat arrives at the color, which must have one.
  const Input& input_of(Color color) const;
  ColorMask hidden_heads() const { return heads_.for_switch & decoded_.hiding; }
  Filter filter_of(const ColorLane& lane) const;
  ColorMask rejected_heads(ColorMask colors) const;

  Sensitivity changes_{RouterCauses::kRegisters};
  PackedVector<ColorLane> lanes_;
  /// For each routed color, its place in `lanes_` and `slots_`.
  ByColor<uint8_t> lane_of_{};
  Decoded decoded_;
  Heads heads_;
  unsigned depth_;
  ColorMask colors_ = 0;
  ColorMask closed_ = 0;
  /// The ports that a switch has ever chosen. The others stay idle.
  PortSet used_inputs_;
  PortSet used_outputs_;
  /// These inputs have a request or a beat.
  PortSet requesting_;
  PortSet sending_;
  /// What happens at the next rising edge, as far as the links have settled.
  RouterEvents moves_;
  ColorMask arriving_ = 0;
  ColorMask taking_ = 0;
  /// The switches of these have a head word, or an event, that is not 0.
  ColorMask with_head_word_ = 0;
  ColorMask with_switch_event_ = 0;
  /// `buffers` has yet to show the last edge for these.
  ColorMask changed_buffers_ = 0;
  Driver<RouterEvents> events_;
  Driver<ColorMask> teardown_;
  Driver<RouterBuffers> buffers_;
  std::array<Input, kPorts> inputs_;
  std::array<Output, kPorts> outputs_;

  sc_core::sc_event closed_changed_;
  std::deque<SwitchSlot> slots_;
};

}  // namespace weft
