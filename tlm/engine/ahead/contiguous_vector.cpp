#include "tlm/engine/ahead/contiguous_vector.hpp"

#include <map>

#include "tlm/isa/effects.hpp"

namespace weft {

/// Follows one element through the step's operations.
class ContiguousVector::Reader {
 public:
  explicit Reader(const Step& step) { vector_.index_ = step.index; }

  bool read(const Operation& op) {
    if (values_ + kMostValuesOfOperation > kMostValues) return false;
    if (op.code == Code::locate) {
      if (located_.contains(op.result)) return false;
      const std::optional<VectorOperand> operand = VectorOperand::located_by(op, vector_.index_);
      if (operand) located_[op.result] = *operand;
      held_.erase(op.result);
      return operand.has_value();
    }
    if (is_arithmetic(op.code)) return !is_integer_division(op.code) && calculate(op);
    return effects_of(op.code).writes_memory ? store(op) : load(op);
  }

  std::optional<ContiguousVector> finish() {
    // An address that nothing has used would still have to be checked.
    if (!located_.empty()) return std::nullopt;
    for (const auto& [number, leftover] : held_) vector_.leftovers_.push_back(leftover);
    vector_.calculates_in_place_ = vector_.destination_.bytes == sizeof(uint32_t) && !vector_.calculations_.empty() &&
                                   vector_.calculations_.back().result == vector_.stored_;
    return vector_;
  }

 private:
  static constexpr unsigned kMostValuesOfOperation = 3;

  std::optional<VectorOperand> operand_of(const Operation& access, Value value) {
    if (access.code != Code::load_at && access.code != Code::store_at)
      return VectorOperand::subscripted_by(access, vector_.index_);
    const auto found = access.b_is_immediate ? located_.end() : located_.find(access.b);
    if (found == located_.end() || found->second.bytes != access.bytes) return std::nullopt;
    const VectorOperand operand = located_.extract(found).mapped();
    held_[access.b] = {access.b, value, true};
    return operand;
  }

  Value scalar(bool is_immediate, uint32_t source) {
    vector_.scalars_.push_back({is_immediate, source, values_});
    return values_++;
  }

  std::optional<Value> value_in(Register number) {
    if (number == vector_.index_ || located_.contains(number)) return std::nullopt;
    const auto found = held_.find(number);
    if (found == held_.end()) return scalar(false, number);
    return found->second.is_address ? std::nullopt : std::optional(found->second.value);
  }

  bool write(Register number, Value value) {
    held_[number] = {number, value, false};
    return !located_.contains(number);
  }

  bool load(const Operation& op) {
    const std::optional<VectorOperand> operand = operand_of(op, values_);
    if (!operand) return false;
    vector_.loads_.push_back({*operand, values_});
    return write(op.result, values_++);
  }

  bool calculate(const Operation& op) {
    const std::optional<Value> b = op.b_is_immediate ? scalar(true, op.immediate) : value_in(op.b);
    const std::optional<Value> a = effects_of(op.code).reads_a ? value_in(op.a) : b;
    if (!a || !b) return false;
    if (op.code == Code::move) return write(op.result, *b);
    vector_.calculations_.push_back({op.code, *a, *b, values_});
    return write(op.result, values_++);
  }

  bool store(const Operation& op) {
    const std::optional<Value> stored = value_in(op.a);
    const std::optional<VectorOperand> operand = operand_of(op, kDestination);
    if (!stored || !operand) return false;
    vector_.stored_ = *stored;
    vector_.destination_ = *operand;
    return true;
  }

  ContiguousVector vector_;
  Value values_ = 0;
  /// By register: the addresses that no access has used yet, and what else the element has written.
  std::map<Register, VectorOperand> located_;
  std::map<Register, Leftover> held_;
};

std::optional<ContiguousVector> ContiguousVector::of(const Program& program, const Step& step) {
  Reader reader(step);
  for (const Operation& op : program.operations_of(step)) {
    if (!reader.read(op)) return std::nullopt;
  }
  return reader.finish();
}

bool ContiguousVector::run(const Core& core, uint32_t count, Checkpoint& checkpoint, Scratch& scratch) const {
  const uint32_t* const registers = core.task().registers();
  const uint32_t first = registers[index_];
  const ByteAddress stack = core.program().stack();
  Addresses addresses;
  const std::optional<ByteAddress> written = destination_.run_of(registers, first, count, stack);
  if (!written) return false;
  const ByteAddress written_end = *written + count * destination_.bytes;
  addresses[kDestination] = *written;
  for (const Load& load : loads_) {
    const std::optional<ByteAddress> read = load.operand.run_of(registers, first, count, stack);
    if (!read) return false;
    const bool is_same = *read == *written && load.operand.bytes == destination_.bytes;
    if (!is_same && *read < written_end && *written < *read + count * load.operand.bytes) return false;
    addresses[load.result] = *read;
  }
  checkpoint.before_write(core, *written, written_end);
  for (; count > kLength; count -= kLength) {
    run_columns(core, addresses, kLength, scratch);
    for (const Load& load : loads_) addresses[load.result] += kLength * load.operand.bytes;
    addresses[kDestination] += kLength * destination_.bytes;
  }
  run_columns(core, addresses, count, scratch);
  return true;
}

void ContiguousVector::run_columns(const Core& core, const Addresses& addresses, uint32_t count,
                                   Scratch& scratch) const {
  uint32_t* const registers = core.task().registers();
  std::byte* const memory = pe::part_at<std::byte>(core.words(), 0);
  const auto room_for = [&](Value value) { return pe::part_at<std::byte>(scratch.columns[value].data(), 0); };
  std::array<Column, kMostValues> columns;
  // These are of the last element, and are read before the store can change them.
  std::array<uint32_t, kMostValues> values;
  Addresses places;
  const auto keep = [&](Value value, const std::byte* column) {
    columns[value] = {column, false};
    std::memcpy(&values[value], column + (count - 1) * sizeof(uint32_t), sizeof(uint32_t));
  };
  for (const Scalar& scalar : scalars_) {
    values[scalar.result] = scalar.is_immediate ? scalar.source : registers[scalar.source];
    columns[scalar.result] = repeated(values[scalar.result], room_for(scalar.result));
  }
  for (const Load& load : loads_) {
    const std::byte* const first = memory + addresses[load.result];
    places[load.result] = addresses[load.result] + (count - 1) * load.operand.bytes;
    if (load.operand.bytes != sizeof(uint32_t)) widen_column(first, room_for(load.result), count);
    keep(load.result, load.operand.bytes == sizeof(uint32_t) ? first : room_for(load.result));
  }
  std::byte* const destination = memory + addresses[kDestination];
  places[kDestination] = addresses[kDestination] + (count - 1) * destination_.bytes;
  for (const Calculation& each : calculations_) {
    std::byte* const result = calculates_in_place_ && each.result == stored_ ? destination : room_for(each.result);
    compute_column(each.code, columns[each.a], columns[each.b], result, count);
    keep(each.result, result);
  }
  if (destination_.bytes != sizeof(uint32_t)) {
    narrow_column(columns[stored_], destination, count);
  } else if (!calculates_in_place_) {
    compute_column(Code::move, columns[stored_], columns[stored_], destination, count);
  }
  for (const Leftover& each : leftovers_)
    registers[each.number] = each.is_address ? places[each.value] : values[each.value];
}

}  // namespace weft
