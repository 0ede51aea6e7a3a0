#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "rtl_models/systemc/color_registers.hpp"
#include "rtl_models/systemc/parts.hpp"
#include "tlm/design/packet_fabric.hpp"
#include "weft/machine_state.hpp"
#include "weft/result.hpp"
#include "weft/run_options.hpp"

namespace weft {

class SignalMesh;

/// The most PEs that the `signal` and `rtl` views take.
inline constexpr PeIndex kMaxSignalPes = 16384;

struct SignalMeshParts {
  /// The mesh uses it only while it is constructed. Without one, it makes the parts that are written in SystemC.
  PartMaker* maker = nullptr;
  /// These ports are left open, so that you can bind your own modules to inbound() and outbound(). A port at the mesh's
  /// edge then gets no source or sink. With port C open, the PE gets no core, queues or ramps.
  std::vector<std::pair<PeIndex, Port>> open_edges;
  /// How long after a rising edge your modules may still change the open links. A core sees the moves of its own cycle,
  /// so the cores wait this long. It must be shorter than the clock's period.
  sc_core::sc_time input_delay;
};

/// A design as signal-level modules, all clocked by the rising edge. The cycle after reset loads the routers, and cycle
/// 0 follows it.
class SignalMesh final : public Clocked, public MachineState, public std::enable_shared_from_this<SignalMesh> {
 public:
  /// The design must outlive the mesh. Throws std::length_error past kMaxSignalPes, and std::invalid_argument for a
  /// port that cannot be opened.
  SignalMesh(const sc_core::sc_module_name& name, const Design& design, RunOptions options = {},
             const SignalMeshParts& parts = {});
  ~SignalMesh() override;

  /// The cycle under way, or kNever before cycle 0. A rising edge still reads the cycle that it ends.
  const sc_core::sc_signal<Cycle>& cycle() const;
  /// The link into, or out of, a PE's router. At port C these are the up link and the C link.
  Link& inbound(PeIndex pe, Port port);
  Link& outbound(PeIndex pe, Port port);
  /// It is null for a PE that has no router, because it has no route, kernel or open port C.
  const RouterWires* router_wires(PeIndex pe) const;
  /// Your core drives this for a cycle to rewrite or reopen a color. Throws std::invalid_argument unless port C is
  /// open.
  sc_core::sc_signal<ColorWrite>& rewrite(PeIndex pe);

  /// Whether nothing inside can move any more, or a rule or limit has stopped the run. Rethrows what a probe threw.
  bool has_ended() const;
  /// Whether a broken rule or a limit has stopped the run.
  bool has_stopped() const;
  /// Judges the state reached, as the end of the run. The result refers to the mesh, and keeps it alive if a
  /// shared_ptr owns it.
  Result conclude();

  // These give the state after the last rising edge. Once the input delay has passed, they include what the cores do
  // in the new cycle.
  TileState tile(PeIndex pe) const override;
  std::span<const uint16_t> memory(PeIndex pe) const override;

 private:
  SC_HAS_PROCESS(SignalMesh);
  struct Contents;

  void reset() override;
  bool tick() override;
  void start_cycle(Cycle next);
  void after_edge();
  void close_cycle(Cycle ended);

  std::unique_ptr<Contents> contents_;
};

}  // namespace weft
