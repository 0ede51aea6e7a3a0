#pragma once

#include <optional>
#include <vector>

#include "tlm/engine/ahead/checkpoint.hpp"
#include "tlm/engine/ahead/column_math.hpp"
#include "tlm/engine/vector_operand.hpp"

namespace weft {

/// The commonest kind of local vector step, worked out in advance: arithmetic on operands that are scalars or have one
/// dimension. A vector is often short, and then finding out what to do would cost more than doing it.
class ContiguousVector {
 public:
  static constexpr unsigned kMostValues = 24;
  static constexpr unsigned kLength = 1024;
  /// Room for the columns that do not lie in the PE's memory.
  struct alignas(64) Scratch {
    /// The extra lanes keep the columns out of step in the cache.
    std::array<std::array<uint32_t, kLength + kHostLanes>, kMostValues> columns;
    /// By value, where it lies.
    std::array<std::byte*, kMostValues> places;
  };

  /// The number of a column or a scalar that the step works with.
  using Value = uint8_t;
  struct Pass {
    ColumnLoop loop;
    Value a;
    Value b;
    Value result;
    /// It works on scalars alone, and so does one element.
    bool is_scalar;
  };
  /// What the last element leaves in a register: its value, or its address.
  struct Leftover {
    Register number;
    Value value;
    uint8_t stride;
    bool is_address;
  };

  /// The step must suit columns. Returns nothing if it is of another kind.
  static std::optional<ContiguousVector> of(const Program& program, const Step& step);

  /// Does the next `count` elements, which are at most kLength, and leaves the step's index as it is. It does nothing,
  /// and returns false, unless each operand is a run of neighbouring elements of a top-level variable, and no element
  /// reads what another writes.
  [[gnu::always_inline]] bool run(const Core& core, uint32_t count, Checkpoint& checkpoint, Scratch& scratch) const {
    uint32_t* const registers = core.task().registers();
    std::byte* const memory = pe::part_at<std::byte>(core.words(), 0);
    std::array<std::byte*, kMostValues>& places = scratch.places;
    const uint32_t first = registers[index_];
    const ByteAddress stack = core.program().stack();
    const ByteAddress written = destination_.run_of(registers, first, count, stack);
    if (written == VectorOperand::kNowhere) return false;
    const ByteAddress written_end = written + count * destination_.bytes;
    places[kDestination] = memory + written;
    for (const Load& load : loads_) {
      const ByteAddress read = load.operand.run_of(registers, first, count, stack);
      if (read == VectorOperand::kNowhere) return false;
      const bool overlaps = read < written_end && written < read + count * load.operand.bytes;
      if (overlaps && (read != written || load.operand.bytes != destination_.bytes)) return false;
      places[load.place] = memory + read;
    }
    checkpoint.before_write(core, written, written_end);
    for (const Scalar& scalar : scalars_) {
      const uint32_t& value = scalar.is_immediate ? scalar.source : registers[scalar.source];
      places[scalar.value] = pe::part_at<std::byte>(&value, 0);
    }
    for (const Pass& pass : passes_) {
      if (pass.result != kDestination) places[pass.result] = pe::part_at<std::byte>(&scratch.columns[pass.result], 0);
      pass.loop(places[pass.a], places[pass.b], places[pass.result], pass.is_scalar ? 1 : count);
    }
    for (const Leftover& each : leftovers_) {
      const std::byte* const last = places[each.value] + size_t{count - 1} * each.stride;
      registers[each.number] = static_cast<uint32_t>(last - memory);
      if (!each.is_address) std::memcpy(&registers[each.number], last, sizeof(uint32_t));
    }
    return true;
  }

  const VectorOperand& destination() const { return destination_; }
  std::span<const Pass> passes() const { return passes_; }
  std::span<const Leftover> leftovers() const { return leftovers_; }

 private:
  class Reader;
  static constexpr Value kDestination = 0;

  struct Load {
    VectorOperand operand;
    Value place;
  };
  struct Scalar {
    /// The immediate, or the register.
    uint32_t source;
    bool is_immediate;
    Value value;
  };

  Register index_ = 0;
  VectorOperand destination_;
  std::vector<Load> loads_;
  std::vector<Scalar> scalars_;
  std::vector<Pass> passes_;
  std::vector<Leftover> leftovers_;
};

}  // namespace weft
