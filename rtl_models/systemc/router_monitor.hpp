#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/color_registers.hpp"
#include "rtl_models/systemc/mesh_context.hpp"
#include "weft/machine_state.hpp"

namespace weft {

/// Turns what a router's ports show into events and broken rules, whatever the router is made of. It drives nothing,
/// and trusts nothing: the router may be faulty RTL.
class RouterMonitor final : public Gated<Clocked> {
 public:
  /// Beside its own bit of the tile's Activity, it has one for each link, which is set while wavelets cross that.
  static constexpr unsigned kActivityBits = 1 + 2 * kPorts;
  static constexpr unsigned output_bit(Port port) { return 1 + index(port); }
  static constexpr unsigned input_bit(Port port) { return 1 + kPorts + index(port); }

  RouterMonitor(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, RouterWires& wires,
                const sc_core::sc_signal<Bindings>& bindings);

  std::vector<LaneState> lanes() const;

 private:
  SC_HAS_PROCESS(RouterMonitor);
  static constexpr uint8_t kNoLane = UINT8_MAX;

  struct Admitted {
    Wavelet wavelet;
    PortSet meant_for;
  };

  struct Lane {
    Color color;
    /// Where the input switch stands, and where the output switch leads.
    Position input;
    PortSet outputs;
    /// This scoreboard holds what has entered the buffer and not left it.
    boost::container::small_vector<Admitted, 3> held;
  };

  void end_of_elaboration() override;
  void add_to(WorkingSets& working_sets) const override;
  void follow_switches();
  void look_up_positions(Lane& lane) const;
  void note_switch_moves(const RouterSwitches& before, const RouterSwitches& now);
  void on_reset() override;
  bool on_edge(Activity raised) override;

  bool note_transfers(PortSet ports);
  void note_departure(Color color);
  void note_admission(Color color);
  void note_flip(Color color);
  void note_collision(Color color);
  const Route& route_of(Color color) const { return wires_.setup.read().routes[index(color)]; }
  /// Faulty RTL may use a color that is not routed, which then gets a lane.
  Lane& lane_of(Color color) {
    return place_of_[index(color)] != kNoLane ? lanes_[place_of_[index(color)]] : add(color);
  }
  Lane& add(Color color);

  PeIndex pe_;
  /// These outputs lead to another router.
  PortSet with_neighbour_;
  MeshContext& context_;
  Reader<RouterEvents> events_;
  std::array<Reader<Beat>, kPorts> inbound_;
  std::array<Reader<Beat>, kPorts> outbound_;
  PackedVector<Lane> lanes_;
  ByColor<uint8_t> place_of_{};

  const RouterWires& wires_;
  const sc_core::sc_signal<Bindings>& bindings_;
  RouterSwitches seen_;
  ColorMask flipped_ = 0;
};

}  // namespace weft
