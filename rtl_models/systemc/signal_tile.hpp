#pragma once

#include "rtl_models/systemc/clock_gate.hpp"
#include "rtl_models/systemc/parts.hpp"
#include "rtl_models/systemc/router_monitor.hpp"
#include "rtl_models/systemc/signal_core.hpp"

namespace weft {

/// One PE: its router, queues and core, and the signals between them.
class SignalTile final : public ClockGate {
 public:
  /// The links to and from the neighbours, by port.
  struct Surroundings {
    std::array<Link*, kMeshPorts.size()> inbound;
    std::array<Link*, kMeshPorts.size()> outbound;
    /// A module outside the tile drives port C, so the tile gets no core, queues or ramps.
    bool has_external_core = false;
  };

  SignalTile(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const Surroundings& links,
             PartMaker& maker);

  const RouterWires& wires() const { return wires_.router; }
  Signal<ColorWrite>& rewrite() { return wires_.rewrite; }
  /// It is null if the PE has no kernel, or a core that is not Weft's.
  SignalCore* core() const { return core_.get(); }
  std::span<const uint16_t> memory() const;
  TileState state() const;

 private:
  using Queues = std::array<std::unique_ptr<Queue>, kMaxQueues>;

  void add_queue_wires(const Program& program);
  void add_fabric(MeshContext& context, PartMaker& maker, bool has_ramps);
  void add_queues_and_ramps(MeshContext& context, PartMaker& maker);
  void add_core(MeshContext& context, PartMaker& maker);
  std::vector<QueueState> states_of(const QueueWiring& wires, const Queues& queues) const;
  void add_signals_to(WorkingSets& working_sets) const override;
  void add_links_to(WorkingSets& working_sets) const;

  TileWires wires_;
  Link up_link_{"up"};
  Link down_link_{"down"};
  Signal<Bindings> bindings_{"bindings"};

  ColorRegisters registers_;
  /// The ports that its first routes use. Only their links are fetched ahead.
  Position routed_ports_;
  /// If there is one, it stands for the router, the queues and the ramps.
  std::unique_ptr<WholeTile> whole_;
  std::unique_ptr<Router> router_;
  Queues input_queues_;
  Queues output_queues_;
  std::unique_ptr<UpRamp> up_ramp_;
  std::unique_ptr<DownRamp> down_ramp_;
  std::unique_ptr<RouterMonitor> monitor_;
  std::unique_ptr<Clocked> stall_driver_;
  std::unique_ptr<SignalCore> core_;
  std::unique_ptr<ForeignCore> foreign_core_;
  /// The variables of a kernel that an external core replaces keep their initial values.
  std::vector<uint16_t> idle_memory_;
};

}  // namespace weft
