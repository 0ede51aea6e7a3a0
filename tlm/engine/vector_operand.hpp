#pragma once

#include <optional>

#include "tlm/isa/bytecode.hpp"
#include "tlm/isa/memory.hpp"

namespace weft {

/// A vector step's operand in memory that has one dimension, and whose subscript is the step's index.
struct VectorOperand {
  /// It has a descriptor, which starts at that register. Otherwise it is `array`.
  bool has_descriptor = false;
  Register descriptor = 0;
  uint8_t bytes = 0;
  ArrayRef array;

  static std::optional<VectorOperand> located_by(const Operation& op, Register index) {
    const bool is_plain = op.dimensions == 1 && op.bytes >= kBytesPerWord && !op.b_is_immediate && op.b == index;
    if (op.code != Code::locate || !is_plain) return std::nullopt;
    return VectorOperand{true, op.a, op.bytes};
  }
  static std::optional<VectorOperand> subscripted_by(const Operation& op, Register index) {
    const bool is_narrow = op.code == Code::load_16 || op.code == Code::store_16;
    const bool is_wide = op.code == Code::load_32 || op.code == Code::store_32;
    if (!(is_narrow || is_wide) || op.b_is_immediate || op.b != index) return std::nullopt;
    return VectorOperand{.bytes = static_cast<uint8_t>(is_wide ? sizeof(uint32_t) : sizeof(uint16_t)),
                         .array = op.array};
  }

  /// Returns the address of element `first`, if the `count` elements from there on lie next to each other in a
  /// top-level variable. `stack` is where those end.
  [[gnu::always_inline]] std::optional<ByteAddress> run_of(const uint32_t* registers, uint32_t first, uint32_t count,
                                                           ByteAddress stack) const {
    if (count == 0 || count > UINT16_MAX) return std::nullopt;
    if (!has_descriptor) {
      const ByteAddress address = array.address * kBytesPerWord + first * bytes;
      if (uint64_t{first} + count > array.count || address >= stack || address + count * bytes > stack)
        return std::nullopt;
      return address;
    }
    const uint32_t* const walk = registers + descriptor;
    const int64_t address = element_address(walk, 1, first);
    const bool is_in_variable = address >= kFirstAddress && address + int64_t{count} * bytes <= stack &&
                                Extent::from_bits(walk[1]).holds(address, count * bytes);
    if ((count > 1 && walk[2] != bytes) || !is_in_variable || address % kBytesPerWord != 0) return std::nullopt;
    return static_cast<ByteAddress>(address);
  }
};

}  // namespace weft
