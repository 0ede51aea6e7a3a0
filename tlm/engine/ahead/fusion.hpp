#pragma once

#include <span>
#include <vector>

#include "tlm/isa/bytecode.hpp"

namespace weft {

/// How a result is brought into the range of a 16-bit integer.
enum class Extension : uint8_t { none, zeros, sign };

/// One operation, or a few in a row that CSL programs are full of. It leaves every register as they would.
struct FusedOperation {
  /// The one that does the main work, in the program.
  const Operation* origin = nullptr;
  Operation operation;
  Extension extension = Extension::none;
  /// It loads or stores at `immediate` bytes into the frame. A store leaves that address in `result`.
  bool is_in_frame = false;
  /// It moves a constant, and then this one.
  const Operation* second_move = nullptr;
};

/// The operations are those of one step. A skip then counts fused operations.
std::vector<FusedOperation> fuse(std::span<const Operation> operations);

}  // namespace weft
