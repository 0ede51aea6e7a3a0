// Arithmetic on columns, which are the 32-bit values that an operand has for a run of elements. They need not be
// aligned. Each function uses the best SIMD instructions that the host has.
#pragma once

#include <cstddef>

#include "tlm/isa/bytecode.hpp"

namespace weft {

/// The loops take this many elements at a time, which fill the host's widest registers.
inline constexpr unsigned kHostLanes = 16;

/// An operand is a column, or one value that stands for every element.
enum class Shape : uint8_t { column, scalar };

/// Gives compute() of each pair of elements. The result may be one of the columns, but must not overlap one otherwise.
using ColumnLoop = void (*)(const std::byte* a, const std::byte* b, std::byte* result, size_t count);

/// The code must be arithmetic. If it has one operand, pass that as both. Only a move may have two scalars.
ColumnLoop loop_for(Code code, Shape a, Shape b);
/// These two are ColumnLoops with one operand.
void widen_column(const std::byte* halves, const std::byte* same, std::byte* result, size_t count);
void narrow_column(const std::byte* values, const std::byte* same, std::byte* halves, size_t count);

}  // namespace weft
