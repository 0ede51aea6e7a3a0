#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "weft/wavelet.hpp"

namespace weft {

/// A buffer whose entries become visible after a latency. It counts its own ticks, so its owner may sleep whenever no
/// entry is in flight.
template <unsigned MostEntries>
class DelayFifo {
 public:
  unsigned size() const { return size_; }
  bool has_visible_head() const { return visible_ != 0; }
  bool has_entry_in_flight() const { return visible_ != size_; }
  const Wavelet& head() const { return wavelets_[first_]; }
  std::vector<Wavelet> contents() const {
    std::vector<Wavelet> all;
    for (unsigned number = 0; number < size_; ++number) all.push_back(wavelets_[slot(number)]);
    return all;
  }

  /// A sender that ignores the handshake pushes the oldest entry out of a full buffer.
  void push(const Wavelet& wavelet, unsigned latency) {
    if (size_ == MostEntries) pop();
    wavelets_[slot(size_)] = wavelet;
    visible_at_[slot(size_)] = static_cast<uint16_t>(ticks_ + latency);
    ++size_;
  }
  void pop() {
    first_ = static_cast<uint8_t>(slot(1));
    --size_;
    if (visible_ != 0) --visible_;
  }
  /// Ends a cycle, after its push and pop.
  void tick() {
    ++ticks_;
    // The count wraps around, which is safe because an entry is looked at as soon as those before it are visible.
    while (has_entry_in_flight() && static_cast<int16_t>(ticks_ - visible_at_[slot(visible_)]) >= 0) ++visible_;
  }
  void clear() { size_ = visible_ = 0; }

 private:
  static constexpr unsigned kSlots = std::bit_ceil(MostEntries);

  unsigned slot(unsigned number) const { return (first_ + number) % kSlots; }

  uint8_t first_ = 0;
  uint8_t size_ = 0;
  uint8_t visible_ = 0;
  uint16_t ticks_ = 0;
  std::array<uint16_t, kSlots> visible_at_{};
  std::array<Wavelet, kSlots> wavelets_{};
};

}  // namespace weft
