#include "tlm/engine/ahead/contiguous_vector.hpp"

#include <algorithm>
#include <map>

#include "tlm/isa/effects.hpp"

namespace weft {

/// Follows one element through the step's operations.
class ContiguousVector::Reader {
 public:
  explicit Reader(const Step& step) { vector_.index_ = step.index; }

  bool read(const Operation& op) {
    if (shapes_.size() + kMostValuesOfOperation > kMostValues) return false;
    if (op.code == Code::locate) return locate(op);
    if (is_arithmetic(op.code)) return !is_integer_division(op.code) && calculate(op);
    return effects_of(op.code).writes_memory ? store(op) : load(op);
  }

  std::optional<ContiguousVector> finish() {
    // An address that nothing has used would still have to be checked.
    if (!located_.empty()) return std::nullopt;
    for (const auto& [number, leftover] : held_) vector_.leftovers_.push_back(leftover);
    return vector_;
  }

 private:
  static constexpr unsigned kMostValuesOfOperation = 3;

  Value new_value(Shape shape) {
    shapes_.push_back(shape);
    return static_cast<Value>(shapes_.size() - 1);
  }

  Value add_pass(ColumnLoop loop, Value a, Value b, Shape shape) {
    vector_.passes_.push_back({loop, a, b, new_value(shape), shape == Shape::scalar});
    return vector_.passes_.back().result;
  }

  Value copy_as_column(Value value) {
    return add_pass(loop_for(Code::move, shapes_[value], shapes_[value]), value, value, Shape::column);
  }

  Value scalar(bool is_immediate, uint32_t source) {
    vector_.scalars_.push_back({source, is_immediate, new_value(Shape::scalar)});
    return vector_.scalars_.back().value;
  }

  std::optional<Value> value_in(Register number) {
    if (number == vector_.index_ || located_.contains(number)) return std::nullopt;
    const auto found = held_.find(number);
    if (found == held_.end()) return scalar(false, number);
    return found->second.is_address ? std::nullopt : std::optional(found->second.value);
  }

  bool write(Register number, Value value) {
    held_[number] = {number, value, static_cast<uint8_t>(shapes_[value] == Shape::column ? sizeof(uint32_t) : 0),
                     false};
    return !located_.contains(number);
  }

  bool locate(const Operation& op) {
    const std::optional<VectorOperand> operand = VectorOperand::located_by(op, vector_.index_);
    held_.erase(op.result);
    return operand && located_.emplace(op.result, *operand).second;
  }

  std::optional<VectorOperand> operand_of(const Operation& access, Value place) {
    if (access.code != Code::load_at && access.code != Code::store_at)
      return VectorOperand::subscripted_by(access, vector_.index_);
    const auto found = access.b_is_immediate ? located_.end() : located_.find(access.b);
    if (found == located_.end() || found->second.bytes != access.bytes) return std::nullopt;
    const VectorOperand operand = located_.extract(found).mapped();
    held_[access.b] = {access.b, place, operand.bytes, true};
    return operand;
  }

  bool load(const Operation& op) {
    const Value place = new_value(Shape::column);
    const std::optional<VectorOperand> operand = operand_of(op, place);
    if (!operand) return false;
    vector_.loads_.push_back({*operand, place});
    return write(op.result,
                 operand->bytes == sizeof(uint32_t) ? place : add_pass(widen_column, place, place, Shape::column));
  }

  bool calculate(const Operation& op) {
    const std::optional<Value> b = op.b_is_immediate ? scalar(true, op.immediate) : value_in(op.b);
    const std::optional<Value> a = effects_of(op.code).reads_a ? value_in(op.a) : b;
    if (!a || !b) return false;
    if (op.code == Code::move) return write(op.result, *b);
    if (shapes_[*a] == Shape::scalar && shapes_[*b] == Shape::scalar)
      return write(op.result, add_pass(loop_for(op.code, Shape::column, Shape::column), *a, *b, Shape::scalar));
    return write(op.result, add_pass(loop_for(op.code, shapes_[*a], shapes_[*b]), *a, *b, Shape::column));
  }

  bool is_in_memory(Value value) const { return std::ranges::count(vector_.loads_, value, &Load::place) > 0; }

  /// Registers get their values after the store, so an operand that it may overwrite must be copied first.
  bool keep_loaded_values(Value stored) {
    for (auto& [number, leftover] : held_) {
      if (leftover.is_address || leftover.value == stored || !is_in_memory(leftover.value)) continue;
      if (shapes_.size() + kMostValuesOfOperation > kMostValues) return false;
      leftover.value = copy_as_column(leftover.value);
    }
    return true;
  }

  bool store(const Operation& op) {
    const std::optional<Value> stored = value_in(op.a);
    const std::optional<VectorOperand> operand = operand_of(op, kDestination);
    if (!stored || !operand || !keep_loaded_values(*stored)) return false;
    vector_.destination_ = *operand;
    std::vector<Pass>& passes = vector_.passes_;
    if (operand->bytes != sizeof(uint32_t)) {
      const Value column = shapes_[*stored] == Shape::column ? *stored : copy_as_column(*stored);
      add_pass(narrow_column, column, column, Shape::column);
    } else if (passes.empty() || passes.back().result != *stored || passes.back().is_scalar) {
      copy_as_column(*stored);
    }
    // The last pass writes straight into the memory.
    for (auto& [number, leftover] : held_) {
      if (leftover.value == passes.back().result) leftover.value = kDestination;
    }
    passes.back().result = kDestination;
    return true;
  }

  ContiguousVector vector_;
  /// By value.
  std::vector<Shape> shapes_{Shape::column};
  /// By register: the addresses that no access has used yet, and what else the element has written.
  std::map<Register, VectorOperand> located_;
  std::map<Register, Leftover> held_;
};

std::optional<ContiguousVector> ContiguousVector::of(const Program& program, const Step& step) {
  for (const BankedOperand operand : {step.banked.first_source, step.banked.second_source, step.banked.destination}) {
    if (operand.bytes != 0 && operand.dimensions != 1) return std::nullopt;
  }
  Reader reader(step);
  for (const Operation& op : program.operations_of(step)) {
    if (!reader.read(op)) return std::nullopt;
  }
  return reader.finish();
}

}  // namespace weft
