#include "tlm/engine/pipelines/stages.hpp"

#include <algorithm>

#include "tlm/engine/element_turn.hpp"

namespace weft {
namespace {

/// Returns whether the thread can do nothing until a wavelet comes that is not on its way yet, or another thread ends.
bool is_waiting(pe::Tile& tile, unsigned unit, QueueMask pipeline_queue) {
  const Core core = tile.core();
  if (core.thread(unit).step == kNoStep) return has_nothing_to_dispatch(core, tile);
  const ElementStep& element = (*tile.layout->element_code)[core.thread(unit).step];
  if (element.kind == ElementStep::Kind::await) return still_awaits(core, element);
  if (element.receives == 0 || (element.input_queues & pipeline_queue) != 0) return false;
  return may_use_queues(core, element, unit) && tile.input_queues[element.input_queue].empty();
}

/// Returns the one thread that is not waiting.
std::optional<uint8_t> only_working_thread(pe::Tile& tile, QueueMask pipeline_queue) {
  const CoreState& state = tile.core().state();
  if ((state.flushing | state.blocked_microthreads) != 0) return std::nullopt;
  uint32_t working = 0;
  for (const unsigned unit : SetBits(state.live_microthreads | bit(kTaskThread))) {
    if (!is_waiting(tile, unit, pipeline_queue)) working |= bit(unit);
  }
  if (!std::has_single_bit(working) || tile.core().thread(*SetBits(working)).step == kNoStep) return std::nullopt;
  return static_cast<uint8_t>(*SetBits(working));
}

bool holds_only_its_data(const Stage& stage) {
  const PortSet outputs = stage.kind == Stage::Kind::lane ? stage.lane().switches.outputs() : PortSet();
  for (unsigned place = 0; place < stage.buffer->size(); ++place) {
    const pe::Queue::Entry& entry = stage.buffer->at(place);
    if (entry.kind != WaveletKind::data || entry.color != stage.color || entry.meant_for != outputs) return false;
  }
  return true;
}

}  // namespace

std::vector<Stage> StageFinder::find(PeIndex sender, const IsFree& is_free) {
  uses_.resize(fabric_.design().mesh.size());
  bool is_whole = add_thread(fabric_.at(sender), Stage::kNoParent);
  for (uint32_t number = 0; is_whole && number < stages_.size(); ++number) is_whole = add_children(number);
  is_whole = is_whole && std::ranges::all_of(stages_, [&](const Stage& each) { return is_alone(each, is_free); });
  for (const Stage& stage : stages_) uses_[stage.pe()] = {};
  if (!is_whole) stages_.clear();
  return std::exchange(stages_, {});
}

bool StageFinder::add(Stage stage) {
  if (stage.parent != Stage::kNoParent) {
    const Stage& parent = stages_[stage.parent];
    const bool has_head = parent.kind == Stage::Kind::lane && parent.lane().taken.has(stage.port);
    stage.next = parent.head + (has_head ? 1 : 0);
  }
  stage.head = stage.next - static_cast<WaveletNumber>(stage.buffer != nullptr ? stage.buffer->size() : 0);
  stages_.push_back(stage);
  return stage.buffer == nullptr || holds_only_its_data(stage);
}

bool StageFinder::add_thread(pe::Tile& tile, uint32_t parent) {
  if (tile.layout->element_code == nullptr || uses_[tile.router.pe()].has_thread) return false;
  const auto input = static_cast<QueueMask>(parent == Stage::kNoParent ? 0 : bit(stages_[parent].queue));
  const std::optional<uint8_t> unit = only_working_thread(tile, input);
  if (!unit) return false;
  const Core core = tile.core();
  const ElementStep& element = (*tile.layout->element_code)[core.thread(*unit).step];
  if (!element.suits_pipeline || element.input_queues != input || !may_use_queues(core, element, *unit)) return false;
  uses_[tile.router.pe()].has_thread = true;
  uses_[tile.router.pe()].output_queues = element.output_queues;
  Stage stage{.kind = Stage::Kind::receiver, .unit = *unit, .element = &element, .parent = parent, .tile = &tile};
  if (element.sends != 0) {
    stage.kind = Stage::Kind::output_queue;
    stage.color = core.sent_color(element.step->endpoint);
    stage.queue = element.output_queue;
    stage.buffer = &tile.output_queues[stage.queue];
    stage.latency = element.step->latency + stage.buffer->latency();
  }
  return add(stage);
}

bool StageFinder::add_lane(pe::Tile& tile, Port input, uint32_t parent, Port output) {
  pe::Lane* const taker = tile.router.listeners(input, stages_[parent].color).only();
  if (taker == nullptr) return false;
  pe::Lane& lane = *taker;
  const pe::Switch& switches = lane.switches;
  if (switches.inputs().several() || switches.intended_outputs() != switches.outputs()) return false;
  ColorMask& lanes = uses_[tile.router.pe()].lanes;
  if ((lanes & mask_of(lane.color)) != 0) return false;
  lanes |= mask_of(lane.color);
  return add({.kind = Stage::Kind::lane,
              .color = lane.color,
              .port = output,
              .parent = parent,
              .tile = &tile,
              .buffer = &lane.buffer,
              .latency = lane.buffer.latency() + tile.router.extra_latency(input)});
}

bool StageFinder::add_outputs(uint32_t number) {
  pe::Tile& tile = *stages_[number].tile;
  const pe::Lane& lane = stages_[number].lane();
  const PortSet outputs = lane.switches.outputs();
  Use& use = uses_[tile.router.pe()];
  if ((outputs - lane.taken).empty() || !(lane.taken - outputs).empty() || !(outputs & use.outputs).empty() ||
      !(outputs - tile.neighbours - PortSet{Port::C}).empty()) {
    return false;
  }
  use.outputs = use.outputs | outputs;
  for (const Port port : outputs& tile.neighbours) {
    if (!add_lane(fabric_.at(fabric_.neighbour(tile.router.pe(), port)), opposite(port), number, port)) return false;
  }
  if (!outputs.has(Port::C)) return true;
  if (lane.input_queue == pe::Lane::kNoQueue || (lane.has_filter() && !lane.filter().passes_all_data())) return false;
  pe::Queue& input = tile.input_queues[lane.input_queue];
  return add({.kind = Stage::Kind::input_queue,
              .color = lane.color,
              .queue = lane.input_queue,
              .parent = number,
              .tile = &tile,
              .buffer = &input,
              .latency = input.latency()});
}

bool StageFinder::add_children(uint32_t number) {
  pe::Tile& tile = *stages_[number].tile;
  switch (stages_[number].kind) {
    case Stage::Kind::output_queue: return add_lane(tile, Port::C, number, Port::C);
    case Stage::Kind::lane: return add_outputs(number);
    case Stage::Kind::input_queue: return add_thread(tile, number);
    case Stage::Kind::receiver: break;
  }
  return true;
}

bool StageFinder::is_alone(const Stage& stage, const IsFree& is_free) const {
  const pe::Tile& tile = *stage.tile;
  const Use& use = uses_[stage.pe()];
  return (tile.router.occupied() & ~use.lanes) == 0 && (tile.occupied_outputs & ~use.output_queues) == 0 &&
         tile.edges.empty() && is_free(stage.pe(), use.has_thread);
}

}  // namespace weft
