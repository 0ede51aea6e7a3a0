#pragma once

#include <utility>

#include "tlm/engine/agenda.hpp"
#include "tlm/engine/input_arbiter.hpp"

namespace weft {

/// Makes the moves that start at a PE in one cycle, for any wavelet and any route. Without `Watched` it records no
/// events, and knows neither stalls nor positions with several inputs.
template <bool Watched>
class TileMoves {
 public:
  using Answer = pe::Answer;
  using Lane = pe::Lane;
  using Listeners = pe::Listeners;
  using Tile = pe::Tile;

  TileMoves(Fabric& fabric, Agenda& agenda, pe::CycleContext& cycle, const Stalls& stalls, InputArbiter& input_arbiter)
      : fabric_(&fabric), agenda_(&agenda), cycle_(cycle), stalls_(stalls), input_arbiter_(&input_arbiter) {}

  /// Returns the output queue that lost its head, as a mask.
  [[gnu::always_inline]] QueueMask move_all(PeIndex pe, Tile& tile) {
    const QueueMask freed = tile.occupied_outputs != 0 ? drive_up_link(pe, tile) : 0;
    if (!tile.edges.empty()) drive_sources(pe, tile);
    for (const unsigned color : SetBits(tile.router.occupied()))
      drive_lane(pe, tile, tile.router.lane(color_at(color)));
    if (has_contest()) arbitrate(pe, tile);
    return freed;
  }

  /// Returns the output queue that lost its head, as a mask.
  [[gnu::noinline]] QueueMask drive_up_link(PeIndex pe, Tile& tile) {
    ColorMask requested = 0;
    unsigned best_rank = UINT32_MAX;
    unsigned best_queue = 0;
    Listeners best_takers;
    for (const unsigned number : SetBits(tile.occupied_outputs)) {
      const pe::Queue::Entry& head = tile.output_queues[number].head();
      if (head.visible_at > cycle_.now) {
        again_ = true;
        continue;
      }
      if ((requested & mask_of(head.color)) != 0) continue;
      const Listeners takers = tile.router.listeners(Port::C, head.color);
      const bool is_ready = takers.are_ready(head.kind, cycle_.now);
      if constexpr (Watched) {
        if (stalls_.holds({pe, Point::injection, Port::C, static_cast<uint8_t>(number)}, cycle_.now)) {
          again_ = again_ || is_ready;
          continue;
        }
      }
      requested |= mask_of(head.color);
      if (!is_ready || is_held({pe, Point::admission, Port::C, static_cast<uint8_t>(head.color)})) continue;
      const unsigned rank = tile.up_link.rank(head.color);
      if (rank > best_rank) continue;
      best_rank = rank;
      best_queue = number;
      best_takers = takers;
    }
    if (!best_takers.any()) return 0;
    tile.up_link.grant(tile.output_queues[best_queue].head().color);
    tile.inject<Watched>(best_queue, best_takers, cycle_);
    again_ = moved_ = true;
    return static_cast<QueueMask>(bit(best_queue));
  }

  [[gnu::noinline]] void drive_sources(PeIndex pe, Tile& tile) {
    for (const Port port : tile.edges) {
      auto& source = fabric_->edge(pe, port)->source;
      if (source.empty()) continue;
      const Wavelet wavelet = source.front();
      const Listeners takers = tile.router.listeners(port, wavelet.color);
      if (!takers.are_ready(wavelet.kind, cycle_.now) || is_held({pe, Point::source, port}) ||
          is_held({pe, Point::admission, port, static_cast<uint8_t>(wavelet.color)})) {
        continue;
      }
      source.pop_front();
      tile.router.admit<Watched>(takers, port, wavelet, cycle_);
      again_ = moved_ = true;
    }
  }

  /// Offers the lane's head to its outputs. A request that has no rival moves at once, and the others wait for
  /// arbitrate().
  [[gnu::noinline]] void drive_lane(PeIndex pe, Tile& tile, Lane& lane) {
    if (lane.buffer.head().visible_at > cycle_.now) {
      again_ = true;
      return;
    }
    const Wavelet wavelet = lane.outgoing();
    const PortSet pending = lane.pending_outputs();
    PortSet done;
    for (const Port port : pending - PortSet{Port::C}) {
      if (send_to_neighbour(pe, tile, wavelet, port)) done.add(port);
    }
    if (pending.has(Port::C) && send_to_core(pe, tile, lane, wavelet)) done.add(Port::C);
    // After a rewrite, a head may have no output left to go to. It leaves all the same.
    if (!done.empty() || pending.empty()) again_ = moved_ = true;
    if (done == pending) {
      dequeue(pe, tile, lane);
    } else {
      lane.taken = lane.taken | done;
    }
  }

  void leave_to_arbiter(Port port, Color color) {
    contested_.add(port);
    candidates_[index(port)] |= mask_of(color);
  }

  bool has_contest() const { return !contested_.empty(); }

  /// Leaves the output to the arbiter if its receiver is ready. It serves any output, such as one across a cut.
  [[gnu::noinline]] void request(PeIndex pe, Tile& tile, Port port, Color color) {
    const bool is_taken = answer_to(*fabric_, tile, tile.router.lane(color), port, cycle_.now) == Answer::taken;
    if (is_taken && !departure_is_held(pe, tile, port, color)) leave_to_arbiter(port, color);
  }

  /// Call it after the last lane, if has_contest().
  [[gnu::noinline]] void arbitrate(PeIndex pe, Tile& tile) {
    for (const Port port : std::exchange(contested_, {})) {
      const Color winner = tile.router.arbiter(port).arbitrate(std::exchange(candidates_[index(port)], 0));
      Lane& lane = tile.router.lane(winner);
      depart(*fabric_, tile, lane, port, cycle_);
      if (tile.neighbours.has(port)) agenda_->add(fabric_->neighbour(pe, port));
      if (lane.pending_outputs().empty()) dequeue(pe, tile, lane);
    }
    again_ = moved_ = true;
  }

  [[gnu::noinline]] void wake_senders(PeIndex pe, const Tile& tile, PortSet ports) {
    agenda_->add(pe);
    for (const Port port : ports& tile.neighbours) agenda_->add(fabric_->neighbour(pe, port));
  }

  /// Returns whether the PE needs the next cycle too, and forgets that.
  bool take_again() { return std::exchange(again_, false); }
  /// Returns whether a wavelet has moved since the last call.
  bool take_moved() { return std::exchange(moved_, false); }

 private:
  using Point = StallPoint::Kind;

  /// Returns whether a move that could be made must wait for a stall or for another input. Its PE then stays awake.
  [[gnu::always_inline]] bool is_held(const StallPoint& point) {
    if constexpr (Watched) {
      const Color color = color_at(point.unit);
      const bool yields = point.kind == Point::admission && input_arbiter_->yields(point.pe, point.port, color);
      if (yields || stalls_.holds(point, cycle_.now)) return again_ = true;
    }
    return false;
  }

  [[gnu::always_inline]] bool departure_is_held(PeIndex pe, const Tile& tile, Port port, Color color) {
    const auto unit = static_cast<uint8_t>(color);
    if (is_held({pe, Point::departure, port, unit})) return true;
    return Watched && tile.neighbours.has(port) &&
           is_held({fabric_->neighbour(pe, port), Point::admission, opposite(port), unit});
  }

  /// Grants the output if no other color can want it. Otherwise the request goes to the arbiter.
  [[gnu::always_inline]] bool grant_at_once(Tile& tile, Port port, Color color) {
    if ((tile.router.occupied() & tile.layout->requesters[index(port)]) != mask_of(color)) {
      leave_to_arbiter(port, color);
      return false;
    }
    tile.router.arbiter(port).grant(color);
    return true;
  }

  /// Returns whether the output took the wavelet.
  [[gnu::always_inline]] bool send_to_core(PeIndex pe, Tile& tile, Lane& lane, const Wavelet& wavelet) {
    const Answer answer = tile.core_answer(lane);
    if (answer == Answer::refused) {
      if (!tile.has_core()) [[unlikely]]
        request(pe, tile, Port::C, wavelet.color);
      return false;
    }
    if (departure_is_held(pe, tile, Port::C, wavelet.color)) return false;
    if (answer == Answer::taken && !grant_at_once(tile, Port::C, wavelet.color)) return false;
    tile.deliver<Watched>(lane, wavelet, answer, cycle_);
    return true;
  }

  /// Returns whether the output took the wavelet.
  [[gnu::always_inline]] bool send_to_neighbour(PeIndex pe, Tile& tile, const Wavelet& wavelet, Port port) {
    if (!tile.neighbours.has(port)) [[unlikely]] {
      request(pe, tile, port, wavelet.color);
      return false;
    }
    const PeIndex next = fabric_->neighbour(pe, port);
    pe::Router& receiver = fabric_->at(next).router;
    const Listeners takers = receiver.listeners(opposite(port), wavelet.color);
    if (!takers.are_ready(WaveletKind::data, cycle_.now) || departure_is_held(pe, tile, port, wavelet.color) ||
        !grant_at_once(tile, port, wavelet.color)) {
      return false;
    }
    // Behind another wavelet, it gives that PE nothing new to do.
    if (takers.has_empty_buffer()) agenda_->add(next);
    hop<Watched>(pe, port, wavelet, receiver, takers, cycle_);
    return true;
  }

  [[gnu::always_inline]] void dequeue(PeIndex pe, Tile& tile, Lane& lane) {
    if (lane.buffer.is_full()) wake_senders(pe, tile, lane.switches.inputs());
    tile.dequeue<Watched>(lane, cycle_);
  }

  Fabric* fabric_;
  Agenda* agenda_;
  pe::CycleContext& cycle_;
  const Stalls& stalls_;
  InputArbiter* input_arbiter_;
  /// The outputs of the PE being visited that are left to the arbiter, and the colors that want each.
  PortSet contested_;
  std::array<ColorMask, kPorts> candidates_{};
  bool again_ = false;
  bool moved_ = false;
};

}  // namespace weft
