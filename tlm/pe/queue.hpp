#pragma once

// docs/microarchitecture.md, "Buffers".

#include <vector>

#include "tlm/pe/offset.hpp"
#include "weft/geometry.hpp"
#include "weft/wavelet.hpp"

namespace weft::pe {

/// A first-in, first-out buffer with a depth and a latency. It serves as a color's buffer in a router, and as an input
/// or output queue together with its ramp. One of depth 0 is not in use.
class alignas(kPartAlignment) Queue {
 public:
  /// Entries are most of a wafer's state, so they are not padded to the alignment of other parts.
  struct Entry {
    uint32_t bits = 0;
    WaveletKind kind = WaveletKind::data;
    Color color{};
    /// The outputs of the position that admitted it, for the rule `misroute`.
    PortSet meant_for;
    /// The entries form a ring. This is how far the next one is, in units of their alignment.
    int8_t to_next = 0;
    uint32_t visible_at = 0;

    Wavelet wavelet() const { return {bits, kind, color}; }
  };

  /// Gives it one entry for each wavelet that it can hold. They must lie behind it, in the same PE.
  void allocate(std::span<Entry> entries, unsigned latency);

  bool is_in_use() const { return depth_ != 0; }
  unsigned depth() const { return depth_; }
  unsigned latency() const { return latency_; }
  unsigned size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool is_full() const { return size_ >= depth_; }

  const Entry& head() const { return entry_at(head_); }
  /// The head is at 0.
  const Entry& at(unsigned place) const;
  /// The oldest comes first.
  std::vector<Wavelet> wavelets() const;
  /// Only a visible head can leave.
  bool has_visible_head(Cycle now) const { return !empty() && head().visible_at <= now; }

  /// The wavelet is visible from `entry` plus the latency.
  void push(const Wavelet& wavelet, Cycle entry, PortSet meant_for = {}) {
    Entry& filled = entry_at(tail_);
    filled.visible_at = static_cast<uint32_t>(entry + latency_);
    tail_ = after(tail_);
    filled.bits = wavelet.bits;
    filled.kind = wavelet.kind;
    filled.color = wavelet.color;
    filled.meant_for = meant_for;
    ++size_;
  }
  void pop() {
    head_ = after(head_);
    --size_;
  }

 private:
  /// How far an entry lies behind the queue, in units of its alignment.
  using Distance = uint16_t;

  Entry& entry_at(Distance distance) const { return *part_at<Entry>(this, distance * alignof(Entry)); }
  Distance after(Distance distance) const { return static_cast<Distance>(distance + entry_at(distance).to_next); }

  Distance head_ = 0;
  /// The entry that is filled next.
  Distance tail_ = 0;
  uint8_t size_ = 0;
  uint8_t depth_ = 0;
  uint16_t latency_ = 0;
};

}  // namespace weft::pe
