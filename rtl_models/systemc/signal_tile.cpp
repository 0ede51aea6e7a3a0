#include "rtl_models/systemc/signal_tile.hpp"

#include "rtl_models/systemc/stall_driver.hpp"

namespace weft {
namespace {

std::string input_queue_name(unsigned number) { return "input_queue_" + std::to_string(number); }
std::string output_queue_name(unsigned number) { return "output_queue_" + std::to_string(number); }

Position all_ports_of(const PeClass& pes) {
  Position all{{Port::C}, {Port::C}};
  for (const LaneSpec& lane : pes.lanes) {
    for (const Position& position : lane.route.used())
      all = {all.inputs | position.inputs, all.outputs | position.outputs};
  }
  return all;
}

/// Starts the part of a queue that the tile has adopted, and adds the signals on the fabric's side that all queues
/// have.
bool add_queue_to(WorkingSets& working_sets, const Queue* queue, const QueueWires& wires) {
  const auto* part = dynamic_cast<const GatedPart*>(queue);
  if (part == nullptr) return false;
  working_sets.start_part(part->activity_bit());
  working_sets.edge.add(wires.push.read());
  working_sets.edge.add(wires.pop.read());
  working_sets.settling.add(wires.has_room.read());
  wires.head.add_to(working_sets.settling);
  wires.fill.add_to(working_sets.settling);
  return true;
}

}  // namespace

SignalTile::SignalTile(const sc_core::sc_module_name& name, MeshContext& context, PeIndex pe, const Surroundings& links,
                       PartMaker& maker)
    : ClockGate(name, pe, context.edges, context.outputs),
      registers_("registers", context.design, pe),
      routed_ports_(all_ports_of(context.design.class_of(pe))) {
  RouterWires& router = wires_.router;
  std::ranges::copy(links.inbound, router.inbound.begin());
  std::ranges::copy(links.outbound, router.outbound.begin());
  router.inbound[index(Port::C)] = &up_link_;
  router.outbound[index(Port::C)] = &down_link_;

  registers_.clock_from(*this);
  registers_.rewrite(wires_.rewrite);
  registers_.setup(router.setup);
  registers_.strobes(router.strobes);
  registers_.bindings(bindings_);

  const Program* program = context.design.program_of(pe);
  const bool has_core = program != nullptr && !links.has_external_core;
  if (has_core) add_queue_wires(*program);
  if (!links.has_external_core) whole_ = maker.make_tile("tile", context, pe, wires_);
  add_fabric(context, maker, has_core);
  if (has_core) {
    add_core(context, maker);
  } else if (program != nullptr) {
    idle_memory_.resize(program->initial_memory.size());
    context.design.load_memory(pe, idle_memory_);
  }
  if (router_) offer(*router_);
  maker.on_tile(pe, *this, wires_);
}

void SignalTile::add_queue_wires(const Program& program) {
  for (const Endpoint& endpoint : program.endpoints) {
    if (const auto queue = endpoint.input_queue; queue && !wires_.inputs[*queue]) {
      wires_.inputs[*queue] = std::make_unique<QueueWires>(input_queue_name(*queue));
    }
    if (const auto queue = endpoint.output_queue; queue && !wires_.outputs[*queue]) {
      wires_.outputs[*queue] = std::make_unique<QueueWires>(output_queue_name(*queue));
    }
  }
}

void SignalTile::add_fabric(MeshContext& context, PartMaker& maker, bool has_ramps) {
  if (whole_) {
    whole_->clock_from(*this);
  } else {
    router_ = maker.make_router("router", context.design, pe());
    router_->clock_from(*this);
    router_->bind(wires_.router);
  }
  monitor_ = std::make_unique<RouterMonitor>("monitor", context, pe(), wires_.router, bindings_);
  monitor_->clock_from(*this);
  adopt(*monitor_, RouterMonitor::kActivityBits);
  // A whole tile gives the core's injections their priority by itself.
  const ColorMask injected_first = whole_ ? 0 : StallDriver::injected_first(context.design.class_of(pe()));
  if (context.stalls.any() || injected_first != 0) {
    stall_driver_ = std::make_unique<StallDriver>("stall_driver", context, pe(), wires_.router, injected_first);
    stall_driver_->clock_from(*this);
  }
  if (has_ramps && !whole_) add_queues_and_ramps(context, maker);
}

void SignalTile::add_queues_and_ramps(MeshContext& context, PartMaker& maker) {
  const Arch& arch = context.design.arch;
  const auto make = [&](const std::string& name, unsigned depth, QueueWires& wires) {
    std::unique_ptr<Queue> queue = maker.make_queue(name.c_str(), pe(), depth);
    queue->clock_from(*this);
    queue->bind(wires);
    offer(*queue);
    return queue;
  };
  for (unsigned number = 0; number < kMaxQueues; ++number) {
    if (const auto& wires = wires_.inputs[number]) {
      input_queues_[number] = make(input_queue_name(number), arch.input_capacity(number), *wires);
    }
    if (const auto& wires = wires_.outputs[number]) {
      output_queues_[number] = make(output_queue_name(number), arch.output_capacity(number), *wires);
    }
  }
  up_ramp_ = std::make_unique<UpRamp>("up_ramp", context, pe(), wires_.outputs);
  up_ramp_->clock_from(*this);
  up_ramp_->link.bind(up_link_);
  adopt(*up_ramp_);

  down_ramp_ = std::make_unique<DownRamp>("down_ramp", arch.ramp_down.latency, wires_.inputs);
  down_ramp_->link.bind(down_link_);
  down_ramp_->bindings(bindings_);
}

void SignalTile::add_core(MeshContext& context, PartMaker& maker) {
  foreign_core_ = maker.make_core("core", context, pe(), wires_);
  if (foreign_core_) return foreign_core_->clock_from(*this);
  core_ = std::make_unique<SignalCore>("core", context, pe(), wires_.inputs, wires_.outputs);
  core_->clock_from(*this);
  core_->teardown(wires_.router.teardown);
  core_->setup(wires_.router.setup);
  core_->switches(wires_.router.switches);
  core_->rewrite(wires_.rewrite);
  core_->flush(wires_.flush);
}

void SignalTile::add_signals_to(WorkingSets& working_sets) const {
  working_sets.start_part(monitor_->activity_bit());
  wires_.router.events.add_to(working_sets.settling);
  wires_.router.buffers.add_to(working_sets.settling);
  add_links_to(working_sets);
  for (unsigned number = 0; number < kMaxQueues; ++number) {
    const QueueWires* input = wires_.inputs[number].get();
    if (input != nullptr && add_queue_to(working_sets, input_queues_[number].get(), *input)) {
      input->push.add_to(working_sets.settling);
      down_ramp_->add_to(working_sets.settling);
    }
    const QueueWires* output = wires_.outputs[number].get();
    if (output != nullptr && add_queue_to(working_sets, output_queues_[number].get(), *output)) {
      output->pop.add_to(working_sets.settling);
    }
  }
}

void SignalTile::add_links_to(WorkingSets& working_sets) const {
  for (const bool is_output : {false, true}) {
    for (const Port port : is_output ? routed_ports_.outputs : routed_ports_.inputs) {
      const unsigned bit = is_output ? RouterMonitor::output_bit(port) : RouterMonitor::input_bit(port);
      const Link& link = *(is_output ? wires_.router.outbound : wires_.router.inbound)[index(port)];
      working_sets.start_part(monitor_->activity_bit() + bit);
      working_sets.edge.add(link.beat.read());
      link.ready.add_to(working_sets.settling);
      if (is_output || port == Port::C) {
        link.request.add_to(working_sets.settling);
        link.beat.add_to(working_sets.settling);
      } else {
        working_sets.settling.add(link.request.read());
        working_sets.settling.add(link.beat.read());
      }
    }
  }
}

std::vector<QueueState> SignalTile::states_of(const QueueWiring& wires, const Queues& queues) const {
  std::vector<QueueState> found;
  for (uint8_t number = 0; number < kMaxQueues; ++number) {
    if (!wires[number]) continue;
    found.push_back({number, whole_ ? whole_->contents(*wires[number]) : queues[number]->contents()});
    found.back().held.resize(wires[number]->fill.read());
  }
  return found;
}

std::span<const uint16_t> SignalTile::memory() const {
  if (core_) return core_->core().memory();
  if (foreign_core_) return foreign_core_->memory();
  return idle_memory_;
}

TileState SignalTile::state() const {
  return {monitor_->lanes(), states_of(wires_.inputs, input_queues_), states_of(wires_.outputs, output_queues_),
          core_ ? core_->core().summary() : CoreSummary()};
}

}  // namespace weft
