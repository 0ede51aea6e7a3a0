#pragma once

// A whole PE: the picture at the top of docs/microarchitecture.md, and its sections "The C output" and "The up link".

#include <algorithm>
#include <optional>
#include <vector>

#include "tlm/pe/core.hpp"
#include "tlm/pe/router.hpp"

namespace weft {
class ElementCode;
class LocalCode;
}  // namespace weft

namespace weft::pe {

/// What is the same for all PEs of a class.
struct TileLayout {
  /// `filtered` are the colors that start with a filter on some of the PEs.
  TileLayout(const Arch& arch, const PeClass& pes, ColorMask filtered);

  std::optional<CoreLayout> core;
  Offset<std::byte, uint32_t> core_offset;
  /// The fabric's state and the threads lie ahead of the core's memory.
  uint32_t bytes_before_memory = 0;
  /// The engine sets it if the core has code with which it can run ahead.
  const LocalCode* local_code = nullptr;
  /// The engine sets it if the core has vectors that send or receive.
  const ElementCode* element_code = nullptr;
  /// For each output, the colors that can ever request it. While only one of them is occupied, it needs no arbiter.
  std::array<ColorMask, kPorts> requesters{};
  /// Some position listens on several inputs, now or after a rewrite.
  bool has_several_inputs = false;
  /// A tile before cycle 0, without what differs from PE to PE.
  std::vector<std::byte> image;
};

/// What an output would do with a lane's head.
enum class Answer : uint8_t { refused, dropped, taken };

/// A router, a core, and the queues between them.
struct Tile {
  const TileLayout* layout = nullptr;
  Router router;
  /// The cycle from which every wavelet in the input queues is visible.
  uint32_t inputs_visible_at = 0;
  /// The cycle for which the engine last set a timer.
  uint32_t timer = 0;
  QueueMask occupied_outputs = 0;
  /// The engine has seen these wait for an empty queue, and need not look again until a wavelet comes or the scheduler
  /// runs.
  uint8_t starved_microthreads = 0;
  std::array<uint8_t, 7> padding{};
  /// The ports that lead to another tile of the same block.
  PortSet neighbours;
  /// The ports at the mesh's edge that have a source or a sink attached.
  PortSet edges;
  RoundRobinArbiter up_link;
  std::array<Queue, kMaxQueues> input_queues;
  std::array<Queue, kMaxQueues> output_queues;

  bool has_core() const { return layout->core.has_value(); }
  Core core() { return {*layout->core, &layout->core_offset.from(this)}; }
  /// Its whole state.
  std::span<std::byte> bytes() { return bytes_from(*this, layout->image.size()); }
  TileState state();
  bool is_at_rest();

  /// The up link: moves the head of an output queue into the router. Its listeners must be ready.
  template <bool Traced>
  [[gnu::always_inline]] void inject(unsigned queue, Listeners takers, CycleContext& cycle) {
    Queue& output = output_queues[queue];
    const Wavelet wavelet = output.head().wavelet();
    output.pop();
    if (output.empty()) occupied_outputs &= ~bit(queue);
    if constexpr (Traced) {
      cycle.journal->record(
          {.pe = router.pe(), .kind = EventKind::inject, .unit = static_cast<uint8_t>(queue), .wavelet = wavelet});
    }
    if (wavelet.is_flip()) [[unlikely]]
      return router.flip(takers, cycle);
    router.admit<Traced>(takers, Port::C, wavelet, cycle);
  }

  /// The C link: what it would do with the lane's head.
  [[gnu::always_inline]] Answer core_answer(const Lane& lane) const {
    if (lane.drops_head()) return Answer::dropped;
    if (lane.input_queue == Lane::kNoQueue) return Answer::refused;
    return input_queues[lane.input_queue].is_full() ? Answer::refused : Answer::taken;
  }

  /// Carries out an answer of the C link that is not a refusal. `wavelet` is the lane's outgoing one.
  template <bool Traced>
  [[gnu::always_inline]] void deliver(Lane& lane, const Wavelet& wavelet, Answer answer, CycleContext& cycle) {
    lane.step_filter();
    if (answer == Answer::dropped) {
      if constexpr (Traced) {
        cycle.journal->record({.pe = router.pe(), .kind = EventKind::drop, .wavelet = lane.buffer.head().wavelet()});
      }
      return;
    }
    fill_input(lane.input_queue, wavelet, cycle.now);
    if constexpr (Traced) {
      cycle.journal->record(
          {.pe = router.pe(), .kind = EventKind::transfer, .unit = lane.input_queue, .wavelet = wavelet});
    }
  }

  [[gnu::always_inline]] void fill_input(unsigned queue, const Wavelet& wavelet, Cycle entry) {
    Queue& input = input_queues[queue];
    if (input.empty()) starved_microthreads = 0;
    inputs_visible_at = std::max(inputs_visible_at, static_cast<uint32_t>(entry + input.latency()));
    input.push(wavelet, entry);
  }

  /// Removes a head that all its outputs have. A teardown raises task 29.
  template <bool Traced>
  [[gnu::always_inline]] void dequeue(Lane& lane, CycleContext& cycle) {
    if (router.dequeue<Traced>(lane, cycle) && has_core()) core().note_teardown(lane.color);
  }
};

static_assert(std::has_unique_object_representations_v<Queue::Entry> &&
                  std::has_unique_object_representations_v<Lane> && std::has_unique_object_representations_v<Filter> &&
                  std::has_unique_object_representations_v<Tile>,
              "a PE's parts have no hidden padding, so that their bytes can be copied and compared");

}  // namespace weft::pe
