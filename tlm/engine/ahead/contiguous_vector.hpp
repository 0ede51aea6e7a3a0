#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "tlm/engine/ahead/checkpoint.hpp"
#include "tlm/engine/ahead/column_math.hpp"
#include "tlm/engine/vector_operand.hpp"

namespace weft {

/// The commonest kind of local vector step, worked out in advance: arithmetic on operands that are scalars or have one
/// dimension. A vector is often short, and then finding out what to do would cost more than doing it.
class ContiguousVector {
 public:
  static constexpr unsigned kMostValues = 16;
  static constexpr unsigned kLength = 1024;
  /// The extra lanes keep the columns out of step in the cache.
  struct alignas(64) Scratch {
    std::array<std::array<uint32_t, kLength + kHostLanes>, kMostValues> columns;
  };

  /// The step must suit columns. Returns nothing if it is of another kind.
  static std::optional<ContiguousVector> of(const Program& program, const Step& step);

  /// Does the next `count` elements, and leaves the step's index as it is. It does nothing, and returns false, unless
  /// each operand is a run of neighbouring elements of a top-level variable, and no element reads what another writes.
  bool run(const Core& core, uint32_t count, Checkpoint& checkpoint, Scratch& scratch) const;

 private:
  class Reader;
  /// The number of one of the values that an element works with.
  using Value = uint8_t;
  template <class T>
  using List = boost::container::static_vector<T, kMostValues>;

  struct Load {
    VectorOperand operand;
    Value result;
  };
  struct Scalar {
    bool is_immediate;
    /// The immediate, or the register.
    uint32_t source;
    Value result;
  };
  struct Calculation {
    Code code;
    Value a;
    Value b;
    Value result;
  };
  /// What the last element leaves in a register: a value, or the address of the operand that is loaded into it.
  struct Leftover {
    Register number;
    Value value;
    bool is_address;
  };

  /// The destination's address goes by this number.
  static constexpr Value kDestination = kMostValues;
  using Addresses = std::array<ByteAddress, kMostValues + 1>;

  void run_columns(const Core& core, const Addresses& addresses, uint32_t count, Scratch& scratch) const;

  Register index_ = 0;
  List<Load> loads_;
  List<Scalar> scalars_;
  List<Calculation> calculations_;
  VectorOperand destination_;
  Value stored_ = 0;
  /// The last calculation can write straight into the memory.
  bool calculates_in_place_ = false;
  std::vector<Leftover> leftovers_;
};

}  // namespace weft
