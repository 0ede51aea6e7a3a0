#include "rtl_models/systemc/signal_mesh.hpp"

#include <fmt/core.h>

#include <set>
#include <stdexcept>
#include <utility>

#include "rtl_models/systemc/network/signal_network.hpp"
#include "rtl_models/systemc/tile_array.hpp"
#include "tlm/host/run_log.hpp"

namespace weft {
namespace {

void check_open_port(const Design& design, const RunOptions& options, PeIndex pe, Port port) {
  if (pe >= design.mesh.size()) {
    throw std::invalid_argument(
        fmt::format("cannot open a port of PE {}: the mesh has {} PEs", pe, design.mesh.size()));
  }
  const bool has_host = options.host != nullptr || !design.host_calls.empty();
  if (port == Port::C && has_host && design.program_of(pe) != nullptr) {
    throw std::invalid_argument(
        fmt::format("cannot open port C of PE {}: the host's calls need its core", to_string(design.mesh.coord(pe))));
  }
}

std::set<RouterPort> open_ports_of(const Design& design, const RunOptions& options, const SignalMeshParts& parts) {
  std::set<RouterPort> ports;
  for (const auto& [pe, port] : parts.open_edges) {
    check_open_port(design, options, pe, port);
    ports.insert({pe, port});
  }
  return ports;
}

}  // namespace

struct SignalMesh::Contents {
  Contents(const Design& design, RunOptions options, const SignalMeshParts& parts)
      : log(design, std::move(options)),
        context{design, log.options().stalls, log.journal()},
        input_delay(parts.input_delay),
        tiles(context, open_ports_of(design, log.options(), parts)) {}

  RunLog log;
  MeshContext context;
  sc_core::sc_time input_delay;
  TileArray tiles;
  std::optional<net::SignalNetwork> network;
  /// The network has had a cycle since its traffic started.
  bool has_network_run = false;
  std::vector<PeIndex> woken;
  sc_core::sc_event settled;
  bool is_quiet = false;
  std::exception_ptr failure;
};

SignalMesh::SignalMesh(const sc_core::sc_module_name& name, const Design& design, RunOptions options,
                       const SignalMeshParts& parts)
    : Clocked(name), contents_(std::make_unique<Contents>(design, std::move(options), parts)) {
  check_signal_level_size(design.mesh.size());
  SC_METHOD(after_edge);
  sensitive << contents_->settled;
  dont_initialize();

  PartMaker own_maker;
  PartMaker& maker = parts.maker != nullptr ? *parts.maker : own_maker;
  if (design.network) {
    contents_->network.emplace(*this, contents_->tiles.objects(), contents_->context, contents_->log.options(), maker);
    contents_->context.messages = contents_->network->fabric().messages();
  }
  contents_->tiles.add_tiles(*this, Area::whole(design.mesh).pes(design.mesh), maker);
}

SignalMesh::~SignalMesh() = default;

const sc_core::sc_signal<Cycle>& SignalMesh::cycle() const { return contents_->context.cycle; }

Link& SignalMesh::outbound(PeIndex pe, Port port) { return contents_->tiles.outbound(pe, port); }

Link& SignalMesh::inbound(PeIndex pe, Port port) { return contents_->tiles.inbound(pe, port); }

const RouterWires* SignalMesh::router_wires(PeIndex pe) const {
  const SignalTile* found = contents_->tiles.find(pe);
  return found != nullptr ? &found->wires() : nullptr;
}

sc_core::sc_signal<ColorWrite>& SignalMesh::rewrite(PeIndex pe) {
  if (contents_->tiles.is_open(pe, Port::C)) return contents_->tiles.find(pe)->rewrite();
  throw std::invalid_argument(
      fmt::format("only an external core can rewrite colors, and port C of PE {} is not open", pe));
}

void SignalMesh::reset() {
  contents_->context.alarms.clear();
  contents_->is_quiet = false;
  start_cycle(MeshContext::kBooting);
}

bool SignalMesh::tick() {
  // This is the shortest time there is, so it comes after all of this edge's delta cycles.
  contents_->settled.notify(sc_core::sc_get_time_resolution());
  start_cycle(cycle().read() + 1);
  return true;
}

/// The cores follow after_edge(), which serves the host and wakes them.
void SignalMesh::start_cycle(Cycle next) {
  contents_->context.start_cycle(next, contents_->input_delay + 2 * sc_core::sc_get_time_resolution());
}

void SignalMesh::after_edge() {
  Contents& mesh = *contents_;
  const Cycle now = cycle().read();
  try {
    // Whatever was noted before a reset is void.
    if (now == 0) mesh.log = RunLog(mesh.context.design, mesh.log.options());
    if (now == 0 && mesh.network && std::exchange(mesh.has_network_run, true)) {
      mesh.network->restart(mesh.log.options());
      mesh.context.messages = mesh.network->fabric().messages();
    }
    if (now > 0 && !mesh.log.has_stopped()) close_cycle(now - 1);
    mesh.log.may_reach(now);
  } catch (...) {
    // SystemC would turn it into a report of its own.
    mesh.failure = std::current_exception();
  }
  mesh.tiles.ring_alarms(now);
}

void SignalMesh::close_cycle(Cycle ended) {
  Contents& mesh = *contents_;
  const Cycle packet_work =
      mesh.network ? mesh.network->fabric().complete_cycle(ended, mesh.log.journal(), mesh.woken) : kNever;
  const auto core_of = [&mesh](PeIndex pe, CoreUse /*use*/) { return mesh.tiles.find(pe)->core()->core(); };
  const Cycle host_work = mesh.log.serve_host(ended, core_of, mesh.woken);
  for (const PeIndex pe : mesh.woken) mesh.tiles.wake(pe);
  mesh.woken.clear();
  mesh.log.end_cycle(ended);
  const Cycle last_work = std::max(mesh.log.journal().busy_until, mesh.context.stalls.replay_end());
  mesh.is_quiet =
      std::min(packet_work, host_work) == kNever && mesh.context.alarms.empty() && ended > last_work + kLongestPause;
}

bool SignalMesh::has_ended() const {
  if (contents_->failure) std::rethrow_exception(contents_->failure);
  return contents_->is_quiet || contents_->log.has_stopped();
}

bool SignalMesh::has_stopped() const { return contents_->log.has_stopped(); }

Result SignalMesh::conclude() {
  std::vector<EdgeState> edges;
  for (const Edge& edge : contents_->context.design.edges) edges.push_back(contents_->tiles.state_of(edge));
  const std::shared_ptr<const MachineState> state(weak_from_this().lock(), this);
  Result result = contents_->log.conclude(state, std::move(edges));
  if (contents_->network) contents_->network->fabric().conclude(result);
  return result;
}

TileState SignalMesh::tile(PeIndex pe) const { return contents_->tiles.tile(pe); }

std::span<const uint16_t> SignalMesh::memory(PeIndex pe) const { return contents_->tiles.memory(pe); }

}  // namespace weft
