#pragma once

// docs/microarchitecture.md, "Links", "A router's inputs" and "A router's outputs".

#include "tlm/design/arch.hpp"
#include "tlm/design/bits.hpp"
#include "tlm/pe/cycle_context.hpp"
#include "tlm/pe/lane.hpp"

namespace weft::pe {

/// Picks one color in each cycle for a link.
class RoundRobinArbiter {
 public:
  /// Returns how many colors come before this one in the next pick.
  unsigned rank(Color color) const { return (index(color) - last_ - 1U) % 32; }
  void grant(Color color) { last_ = static_cast<uint8_t>(color); }
  /// There must be a candidate.
  Color arbitrate(ColorMask candidates) {
    grant(color_at(next_in_turn(candidates, last_)));
    return color_at(last_);
  }

 private:
  uint8_t last_ = kColorLimit - 1;
};

/// The lanes that take a wavelet which arrives on some color: that color's own, its partner's by a swap, both or none.
struct Listeners {
  Lane* own = nullptr;
  Lane* swapping = nullptr;

  bool any() const { return own != nullptr || swapping != nullptr; }
  /// Returns null unless there is exactly one.
  [[gnu::always_inline]] Lane* only() const {
    if (swapping == nullptr) return own;
    return own == nullptr ? swapping : nullptr;
  }
  bool has_empty_buffer() const {
    return (own != nullptr && own->buffer.empty()) || (swapping != nullptr && swapping->buffer.empty());
  }
  /// There must be a listener, and each needs room unless the wavelet enters no buffer.
  [[gnu::always_inline]] bool are_ready(WaveletKind kind, Cycle now) const {
    if (own == nullptr) return swapping != nullptr && swapping->can_admit(kind, now);
    return own->can_admit(kind, now) && (swapping == nullptr || swapping->can_admit(kind, now));
  }
};

/// A PE's router: a lane for each color that it routes, and an arbiter for each output. A wavelet meets its steps in
/// the order in which they are declared.
class Router {
 public:
  /// Gives it lanes, which must lie behind it in the same PE. The first stands for every color without a route.
  void allocate(std::span<Lane> lanes);
  void place(PeIndex pe, const Arch& arch, Mesh mesh);

  PeIndex pe() const { return pe_; }
  Lane& lane(Color color) { return lane_offset_[index(color)].from(this); }
  const Lane& lane(Color color) const { return lane_offset_[index(color)].from(this); }
  /// Those of the routed colors, in ascending order.
  std::span<const Lane> lanes() const { return {&lane(kNoColor) + 1, lane_count_}; }
  /// The colors whose buffers hold something.
  ColorMask occupied() const { return occupied_; }

  /// Step 1: who would take a wavelet that arrives by `port` on `color`?
  [[gnu::always_inline]] Listeners listeners(Port port, Color color) {
    Lane& own = lane(color);
    Lane& other = lane(partner(color));
    return {own.switches.plain_inputs().has(port) ? &own : nullptr,
            other.switches.swap_inputs().has(port) ? &other : nullptr};
  }

  /// Step 2: each listener, which must be ready, admits the wavelet into its buffer.
  template <bool Traced>
  [[gnu::always_inline]] void admit(Listeners takers, Port port, const Wavelet& wavelet, CycleContext& cycle) {
    if (takers.own != nullptr) enqueue<Traced>(*takers.own, port, wavelet, cycle);
    if (takers.swapping != nullptr) enqueue<Traced>(*takers.swapping, port, wavelet, cycle);
  }
  /// A flip advances each listener's input switch. It enters a buffer only on a chip where it moves the output too.
  void flip(Listeners takers, CycleContext& cycle);

  /// Step 3: the colors whose visible heads must still go out by `output`.
  ColorMask requests(Port output, Cycle now) const;

  /// Step 4: each output picks one of the requests that its receiver is ready for.
  RoundRobinArbiter& arbiter(Port output) { return arbiters_[index(output)]; }

  /// Step 5: a head that all its outputs have leaves the buffer. Returns whether it was a teardown.
  template <bool Traced>
  [[gnu::always_inline]] bool dequeue(Lane& lane, CycleContext& cycle) {
    const Queue::Entry& head = lane.buffer.head();
    if constexpr (Traced) {
      cycle.journal->record(
          {.pe = pe_, .kind = EventKind::leave, .wavelet = head.wavelet(), .value = lane.outgoing().bits});
    }
    bool is_teardown = false;
    if (head.kind != WaveletKind::data || head.meant_for != lane.switches.outputs()) [[unlikely]]
      is_teardown = act_on_leaving(lane, cycle);
    remove_head(lane, cycle.now);
    return is_teardown;
  }
  /// Steps 2 and 5 only change the buffer for data that goes where it was meant to.
  [[gnu::always_inline]] void append(Lane& lane, Port port, Wavelet wavelet, Cycle now) {
    wavelet.color = lane.color;
    occupied_ |= bit(index(wavelet.color));
    lane.buffer.push(wavelet, now + extra_latency(port), lane.switches.intended_outputs());
  }
  [[gnu::always_inline]] void remove_head(Lane& lane, Cycle now) {
    lane.buffer.pop();
    if (lane.buffer.empty()) occupied_ &= ~bit(index(lane.color));
    lane.taken = {};
    lane.popped_at = static_cast<uint32_t>(now);
  }
  /// How much later than usual a wavelet from that input is visible.
  int extra_latency(Port input) const { return extra_latency_[index(input)]; }

  /// Step 6, at the end of the cycle: carries out one color's writes. Those of the core override those of wavelets.
  void commit(std::span<const SwitchWrite> writes, Journal& journal);

 private:
  template <bool Traced>
  [[gnu::always_inline]] void enqueue(Lane& lane, Port port, Wavelet wavelet, CycleContext& cycle) {
    wavelet.color = lane.color;
    append(lane, port, wavelet, cycle.now);
    if (wavelet.is_control()) [[unlikely]]
      act_on_admission(wavelet.color, wavelet.bits, cycle);
    if constexpr (Traced)
      cycle.journal->record({.pe = pe_, .kind = EventKind::admit, .port = port, .wavelet = wavelet});
  }

  void act_on_admission(Color color, uint32_t word, CycleContext& cycle) const;
  bool act_on_leaving(const Lane& lane, CycleContext& cycle) const;

  PeIndex pe_ = 0;
  ColorMask occupied_ = 0;
  std::array<RoundRobinArbiter, kPorts> arbiters_;
  uint8_t lane_count_ = 0;
  /// By color, kNoColor included.
  std::array<Offset<Lane, uint8_t>, kColorLimit + 1> lane_offset_;
  /// By input. Only a link from another die has any.
  std::array<int8_t, kPorts> extra_latency_{};
};

}  // namespace weft::pe
