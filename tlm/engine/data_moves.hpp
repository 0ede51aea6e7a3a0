#pragma once

#include "tlm/engine/tile_moves.hpp"

namespace weft {

/// Makes the commonest moves in few instructions: those of data that has one listener and that no filter drops. It
/// leaves the others to TileMoves. It is made for one cycle, so that the compiler can keep its members in registers.
class DataMoves {
 public:
  using Lane = pe::Lane;
  using Tile = pe::Tile;

  [[gnu::always_inline]] DataMoves(Fabric& fabric, Agenda& agenda, TileMoves<false>& others, Cycle now)
      : fabric_(fabric), agenda_(agenda), others_(others), now_(static_cast<uint32_t>(now)) {}

  /// Returns the output queue that lost its head, as a mask.
  [[gnu::always_inline]] QueueMask move_all(PeIndex pe, Tile& tile) {
    const QueueMask freed = tile.occupied_outputs != 0 ? drive_up_link(pe, tile) : 0;
    if (!tile.edges.empty()) [[unlikely]]
      others_.drive_sources(pe, tile);
    const ColorMask occupied = tile.router.occupied();
    if (occupied == 0) return freed;
    ColorMask for_core = 0;
    for (const unsigned color : SetBits(occupied)) drive_lane(pe, tile, color_at(color), occupied, for_core);
    if (others_.has_contest()) [[unlikely]] {
      for (const unsigned color : SetBits(for_core)) others_.leave_to_arbiter(Port::C, color_at(color));
      others_.arbitrate(pe, tile);
    } else if (for_core != 0) {
      Lane& lane = tile.router.lane(tile.router.arbiter(Port::C).arbitrate(for_core));
      deliver(tile, lane, lane.buffer.head().bits);
      note_pending(pe, tile, lane, lane.switches.outputs() - lane.taken - PortSet{Port::C});
    }
    return freed;
  }

  /// Returns whether the PE needs the next cycle too, and forgets that.
  [[gnu::always_inline]] bool take_again() {
    const bool for_others = others_.take_again();
    return std::exchange(again_, false) || for_others;
  }
  [[gnu::always_inline]] bool take_moved() { return others_.take_moved() || moved_; }
  uint64_t hops() const { return hops_; }

 private:
  [[gnu::always_inline]] QueueMask drive_up_link(PeIndex pe, Tile& tile) {
    const QueueMask queues = tile.occupied_outputs;
    pe::Queue& queue = tile.output_queues[*SetBits(queues)];
    const pe::Queue::Entry& head = queue.head();
    if ((queues & (queues - 1)) != 0 || head.kind != WaveletKind::data) return others_.drive_up_link(pe, tile);
    if (head.visible_at > now_) {
      again_ = true;
      return 0;
    }
    const Color color = head.color;
    Lane* const taker = tile.router.listeners(Port::C, color).only();
    if (taker == nullptr) return others_.drive_up_link(pe, tile);
    if (!taker->has_room(now_)) return 0;
    tile.router.append(*taker, Port::C, {head.bits}, now_);
    tile.up_link.grant(color);
    queue.pop();
    if (queue.empty()) tile.occupied_outputs = 0;
    again_ = moved_ = true;
    return queues;
  }

  /// Adds the color to `for_core` if the C link could take its head, but may have another one to take.
  [[gnu::always_inline]] void drive_lane(PeIndex pe, Tile& tile, Color color, ColorMask occupied, ColorMask& for_core) {
    Lane& lane = tile.router.lane(color);
    const pe::Queue::Entry& head = lane.buffer.head();
    if (head.visible_at > now_) {
      again_ = true;
      return;
    }
    const PortSet outputs = lane.switches.outputs();
    if (head.kind != WaveletKind::data || head.meant_for != outputs ||
        (lane.has_filter() && lane.filter().rejects({head.bits}))) [[unlikely]]
      return others_.drive_lane(pe, tile, lane);
    const uint32_t bits = head.bits;
    const ColorMask rivals = occupied & ~bit(index(color));
    PortSet pending = outputs - lane.taken;
    for (const Port port : pending - PortSet{Port::C}) {
      if (send_to_neighbour(pe, tile, port, {bits, WaveletKind::data, color}, rivals))
        pending = pending - PortSet{port};
    }
    if (pending.has(Port::C)) {
      if (lane.input_queue == Lane::kNoQueue) [[unlikely]] {
        others_.request(pe, tile, Port::C, color);
      } else if (!tile.input_queues[lane.input_queue].is_full()) {
        if (rivals != 0) {
          for_core |= bit(index(color));
        } else {
          tile.router.arbiter(Port::C).grant(color);
          deliver(tile, lane, bits);
          pending = pending - PortSet{Port::C};
        }
      }
    }
    note_pending(pe, tile, lane, pending);
  }

  [[gnu::always_inline]] static bool any_leads_to(const pe::Router& router, ColorMask colors, Port output) {
    for (const unsigned color : SetBits(colors)) {
      if (router.lane(color_at(color)).switches.outputs().has(output)) return true;
    }
    return false;
  }

  /// Returns whether the output took the wavelet.
  [[gnu::always_inline]] bool send_to_neighbour(PeIndex pe, Tile& tile, Port port, Wavelet wavelet, ColorMask rivals) {
    const PeIndex next = fabric_.neighbour(pe, port);
    pe::Router* const receiver = tile.neighbours.has(port) ? &fabric_.at(next).router : nullptr;
    Lane* const taker = receiver != nullptr ? receiver->listeners(opposite(port), wavelet.color).only() : nullptr;
    if (taker != nullptr && !taker->has_room(now_)) return false;
    if (taker == nullptr || any_leads_to(tile.router, rivals, port)) [[unlikely]] {
      others_.request(pe, tile, port, wavelet.color);
      return false;
    }
    // Behind another wavelet, it gives that PE nothing new to do.
    if (taker->buffer.empty()) agenda_.add(next);
    receiver->append(*taker, opposite(port), wavelet, now_);
    tile.router.arbiter(port).grant(wavelet.color);
    ++hops_;
    again_ = moved_ = true;
    return true;
  }

  [[gnu::always_inline]] void deliver(Tile& tile, Lane& lane, uint32_t bits) {
    if (lane.has_filter()) lane.filter().step({bits});
    tile.fill_input(lane.input_queue, {bits, WaveletKind::data, lane.color}, now_);
    again_ = moved_ = true;
  }

  /// Only those outputs must still take the head.
  [[gnu::always_inline]] void note_pending(PeIndex pe, Tile& tile, Lane& lane, PortSet pending) {
    if (!pending.empty()) {
      lane.taken = lane.taken | (lane.switches.outputs() - pending);
      return;
    }
    if (lane.buffer.is_full()) {
      for (const Port port : lane.switches.inputs() & tile.neighbours) agenda_.add(fabric_.neighbour(pe, port));
    }
    tile.router.remove_head(lane, now_);
    again_ = moved_ = true;
  }

  Fabric& fabric_;
  Agenda& agenda_;
  TileMoves<false>& others_;
  const uint32_t now_;
  uint32_t hops_ = 0;
  bool again_ = false;
  bool moved_ = false;
};

}  // namespace weft
