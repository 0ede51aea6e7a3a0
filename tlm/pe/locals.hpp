#pragma once

// The chip does not know where the variables in its stack begin and end. Weft keeps track, so that it can report a
// pointer that leaves its variable or outlives it.

#include <array>

#include "tlm/isa/memory.hpp"
#include "tlm/pe/offset.hpp"

namespace weft {

/// Part of a core's state. It is followed there by a bit for each byte of the stack, which is set while that byte of
/// a local has no value.
class Locals {
 public:
  /// Ends those that lie at its address or above.
  void begin(Extent local, bool has_value, ByteAddress stack);
  void end_from(ByteAddress address, ByteAddress stack);
  /// It is empty if no local lies there.
  [[gnu::always_inline]] Extent extent_at(ByteAddress address) const {
    for (unsigned number = count_; number-- > 0;) {
      if (extents_[number].holds(address, 1)) return extents_[number];
    }
    return {};
  }

  // These take the distance from the start of the stack.
  [[gnu::always_inline]] bool has_value(uint32_t offset, unsigned bytes) const {
    for (uint32_t each = offset; each < offset + bytes; ++each) {
      if ((unset_bits()[each / 8] >> each % 8 & 1U) != 0) return false;
    }
    return true;
  }
  void set_has_value(uint32_t offset, unsigned bytes, bool has_value);
  /// The offset must be even.
  void give_word_a_value(uint32_t offset) { unset_bits()[offset / 8] &= static_cast<uint8_t>(~(3U << offset % 8)); }

  static constexpr uint32_t bytes_for(size_t stack_bytes) {
    return static_cast<uint32_t>(sizeof(Locals) + (stack_bytes + 31) / 32 * sizeof(uint32_t));
  }

 private:
  /// Any more count as one with the last.
  static constexpr unsigned kCapacity = 31;

  uint8_t* unset_bits() { return pe::parts_behind<uint8_t>(*this); }
  const uint8_t* unset_bits() const { return pe::parts_behind<const uint8_t>(*this); }

  uint32_t count_ = 0;
  /// Ascending.
  std::array<Extent, kCapacity> extents_{};
};

}  // namespace weft
