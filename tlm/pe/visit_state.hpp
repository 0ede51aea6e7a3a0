#pragma once

// The one list of a PE's state. The prover's fingerprints come from it, and so does the TileState that is compared and
// dumped. The structured bindings name every member, so a new one does not compile until it is placed here.

#include "tlm/pe/tile.hpp"

namespace weft::pe {

/// A lane without its buffer, and without what follows from these registers.
struct LaneRegisters {
  const Route* route;
  weft::Filter filter;
  Switch::Registers switches;
  Color color;
  PortSet taken;
  uint8_t input_queue;
  bool filter_is_on;
};
static_assert(std::has_unique_object_representations_v<LaneRegisters>);

inline LaneRegisters registers_of(const Lane& lane) {
  [[maybe_unused]] const auto& [switches, buffer, popped_at, filter_offset, taken, color, input_queue, padding] = lane;
  const Filter filter = lane.has_filter() ? lane.filter() : Filter();
  return {&switches.route(), filter.registers(), switches.registers(), color, taken, input_queue, filter.is_on()};
}

/// Calls the visitor's `lane`, `input_queue`, `output_queue` and `core`. What only sets the timing is left out: the
/// arbiters' turns, and the cycles at which things are due.
template <class Visitor>
void visit_state(Tile& tile, Visitor& visitor) {
  [[maybe_unused]] const auto& [layout, router, inputs_visible_at, timer, occupied_outputs, starved_microthreads,
                                padding, neighbours, edges, up_link, input_queues, output_queues] = tile;
  for (const Lane& lane : router.lanes()) visitor.lane(registers_of(lane), lane.buffer);
  for (uint8_t number = 0; number < kMaxQueues; ++number) {
    if (input_queues[number].is_in_use()) visitor.input_queue(number, input_queues[number]);
    if (output_queues[number].is_in_use()) visitor.output_queue(number, output_queues[number]);
  }
  if (tile.has_core()) visitor.core(tile.core());
}

}  // namespace weft::pe
