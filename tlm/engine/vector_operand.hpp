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

  static constexpr ByteAddress kNowhere = UINT32_MAX;

  /// Returns the address of that element if it lies in a top-level variable, or else kNowhere. Those end at `stack`.
  [[gnu::always_inline]] ByteAddress element(const uint32_t* registers, uint32_t number, ByteAddress stack) const {
    return place_of(registers, number, bytes, stack);
  }
  /// Does the same for `count` elements, at least one, that must lie next to each other.
  [[gnu::always_inline]] ByteAddress run_of(const uint32_t* registers, uint32_t first, uint16_t count,
                                            ByteAddress stack) const {
    return stride(registers) == bytes ? place_of(registers, first, count * bytes, stack) : kNowhere;
  }
  [[gnu::always_inline]] int32_t stride(const uint32_t* registers) const {
    return has_descriptor ? static_cast<int32_t>(registers[size_t{descriptor} + 2]) : bytes;
  }

 private:
  [[gnu::always_inline]] ByteAddress place_of(const uint32_t* registers, uint32_t first, uint32_t length,
                                              ByteAddress stack) const {
    if (!has_descriptor) {
      const uint64_t offset = uint64_t{first} * bytes;
      const uint64_t address = uint64_t{array.address} * kBytesPerWord + offset;
      const bool is_inside = offset + length <= uint64_t{array.count} * bytes && address + length <= stack;
      return is_inside ? static_cast<ByteAddress>(address) : kNowhere;
    }
    const uint32_t* const walk = registers + descriptor;
    const int64_t address = element_address(walk, 1, first);
    const Extent object = Extent::from_bits(walk[1]);
    if (address < object.first || address + length > object.end || object.first < kFirstAddress || object.end > stack ||
        address % kBytesPerWord != 0) {
      return kNowhere;
    }
    return static_cast<ByteAddress>(address);
  }
};

}  // namespace weft
