#pragma once

#include <array>
#include <bitset>
#include <boost/container/static_vector.hpp>

#include "tlm/engine/ahead/checkpoint.hpp"
#include "tlm/engine/ahead/column_math.hpp"

namespace weft {

/// Returns whether no element of a vector step needs a register that the one before it has written, and each ends with
/// its only store or send.
bool suits_columns(const Program& program, const Step& step);

/// Runs a vector step one operation at a time over many elements, in place of one element at a time.
class VectorColumns {
 public:
  struct Done {
    uint32_t elements = 0;
    bool wrote_variable = false;
  };

  /// For a step that receives or sends, a word for each element.
  struct Wavelets {
    const uint32_t* received;
    uint32_t* sent;
  };

  /// Does up to `wanted` elements, and leaves the step's index as it is. It stops ahead of a run of elements in which
  /// one breaks a rule or reads what another writes.
  Done run(const Core& core, const Step& step, uint32_t* registers, uint32_t wanted, Checkpoint& checkpoint,
           Wavelets wavelets = {});

  static constexpr unsigned kMostOperations = 24;
  /// For fewer elements, setting columns up costs more than it saves.
  static constexpr uint32_t kLeastColumn = 4;

 private:
  /// So many elements of a few operands fit into the host's first cache.
  static constexpr unsigned kLength = 1024;

  /// A register's values for the elements. They are those at `column` if there is one, and otherwise first + k * step.
  struct Values {
    uint32_t first = 0;
    uint32_t step = 0;
    const std::byte* column = nullptr;

    bool is_uniform() const { return column == nullptr && step == 0; }
  };

  /// The elements' places in memory.
  struct Walk {
    int64_t first = 0;
    int64_t stride = 0;
    unsigned bytes = 0;
    bool operator==(const Walk&) const = default;
  };

  bool run_elements(uint32_t first, uint32_t wanted);
  Values value_of(Register number) const { return is_written_[number] ? values_[number] : Values{registers_[number]}; }
  Values second_operand_of(const Operation& op) const {
    return op.b_is_immediate ? Values{op.immediate} : value_of(op.b);
  }
  std::byte* new_column() { return std::as_writable_bytes(std::span(columns_[columns_used_++])).data(); }
  const std::byte* as_column(Values values);
  uint32_t last_of(Values values) const;

  std::optional<Values> evaluate(const Operation& op);
  std::optional<Values> calculate(const Operation& op);
  std::optional<Values> locate(const Operation& op);
  bool is_below(Values subscripts, uint32_t end) const;
  std::optional<Walk> walk_of(const Operation& access) const;
  std::pair<int64_t, int64_t> bounds_of(Walk walk) const;
  std::optional<Values> load(const Operation& op);
  bool store(const Operation& op);
  void send();
  void write_registers() const;

  const Core* core_ = nullptr;
  const Step* step_ = nullptr;
  Checkpoint* checkpoint_ = nullptr;
  uint32_t* registers_ = nullptr;
  std::byte* memory_ = nullptr;
  Wavelets wavelets_{};
  /// The elements of this run. An operation may shorten it.
  uint32_t count_ = 0;
  bool wrote_variable_ = false;

  std::array<Values, UINT8_MAX + 1> values_;
  std::bitset<UINT8_MAX + 1> is_written_;
  boost::container::static_vector<Register, kMostOperations> results_;
  boost::container::static_vector<Walk, kMostOperations> loads_;
  /// An operation needs at most three, for two operands and a result, and a send one. The extra lanes keep them out of
  /// step in the cache.
  alignas(64) std::array<std::array<uint32_t, kLength + kHostLanes>, size_t{3} * kMostOperations + 1> columns_;
  unsigned columns_used_ = 0;
};

}  // namespace weft
