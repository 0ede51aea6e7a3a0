#pragma once

#include <cstddef>

#include "tlm/isa/bytecode.hpp"

namespace weft {

/// The loops below take this many elements at a time, which fill the host's widest registers.
inline constexpr unsigned kHostLanes = 16;

/// One operand's 32-bit values for a run of elements. They need not be aligned.
struct Column {
  const std::byte* values;
  /// There are only kHostLanes values, all equal, and they stand for every element.
  bool repeats;
};

// Each uses the best SIMD instructions that the host has.

/// Returns a column in which every element has that value. It needs room for kHostLanes of them.
Column repeated(uint32_t value, std::byte* room);
/// Gives compute() of each pair of elements. The result may be one of the operands, but must not overlap one otherwise.
void compute_column(Code code, Column a, Column b, std::byte* result, unsigned count);
void widen_column(const std::byte* halves, std::byte* result, unsigned count);
void narrow_column(Column values, std::byte* halves, unsigned count);

}  // namespace weft
