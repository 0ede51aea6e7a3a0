#include "tlm/engine/ahead/vector_columns.hpp"

#include "tlm/isa/alu.hpp"

namespace weft {
namespace {

constexpr bool is_store(Code code) {
  return code == Code::store_16 || code == Code::store_32 || code == Code::store_at;
}
constexpr bool is_load(Code code) { return code == Code::load_16 || code == Code::load_32 || code == Code::load_at; }

bool has_column_form(Code code) {
  constexpr std::array kOthers{Code::check_index, Code::require,  Code::locate,
                               Code::frame,       Code::constant, Code::receive};
  return is_arithmetic(code) || is_load(code) || std::ranges::count(kOthers, code) > 0;
}

}  // namespace

bool suits_columns(const Program& program, const Step& step) {
  const std::span<const Operation> operations = program.operations_of(step);
  const bool stores = !operations.empty() && is_store(operations.back().code);
  if (operations.size() > VectorColumns::kMostOperations || stores == step.sends() ||
      std::ranges::count(operations, Code::receive, &Operation::code) > 1) {
    return false;
  }
  std::bitset<UINT8_MAX + 1> written;
  std::bitset<UINT8_MAX + 1> inputs;
  std::bitset<UINT8_MAX + 1> fixed;
  fixed.set(step.index).set(step.end);
  const auto fix_descriptor = [&fixed](unsigned first, unsigned dimensions) {
    for (unsigned number = first; number <= std::min<unsigned>(first + 2 * dimensions, UINT8_MAX); ++number)
      fixed.set(number);
  };
  for (const BankedOperand operand : {step.banked.first_source, step.banked.second_source, step.banked.destination}) {
    if (operand.bytes != 0) fix_descriptor(operand.descriptor, operand.dimensions);
  }
  for (const Operation& op : operations) {
    if (!(stores && &op == &operations.back()) && !has_column_form(op.code)) return false;
    const CodeEffects effects = effects_of(op.code);
    if (op.code == Code::locate) fix_descriptor(op.a, op.dimensions);
    if (effects.reads_a && !written[op.a]) inputs.set(op.a);
    if (effects.reads_b && !op.b_is_immediate && !written[op.b]) inputs.set(op.b);
    if (effects.has_result) written.set(op.result);
  }
  return (written & (inputs | fixed)).none();
}

VectorColumns::Done VectorColumns::run(const Core& core, const Step& step, uint32_t* registers, uint32_t wanted,
                                       Checkpoint& checkpoint, Wavelets wavelets) {
  core_ = &core;
  step_ = &step;
  checkpoint_ = &checkpoint;
  registers_ = registers;
  wavelets_ = wavelets;
  wrote_variable_ = false;
  memory_ = std::as_writable_bytes(core.memory()).data();
  uint32_t done = 0;
  while (done < wanted && run_elements(registers_[step.index] + done, wanted - done)) {
    done += count_;
    if (wavelets.received != nullptr) wavelets_.received += count_;
    if (wavelets.sent != nullptr) wavelets_.sent += count_;
  }
  return {done, wrote_variable_};
}

bool VectorColumns::run_elements(uint32_t first, uint32_t wanted) {
  count_ = std::min(wanted, kLength);
  columns_used_ = 0;
  loads_.clear();
  results_.clear();
  is_written_.reset();
  is_written_.set(step_->index);
  values_[step_->index] = {first, 1};
  const std::span<const Operation> operations = core_->program().operations_of(*step_);
  for (const Operation& op : operations.first(operations.size() - (step_->sends() ? 0 : 1))) {
    const std::optional<Values> result = evaluate(op);
    if (!result) return false;
    if (op.code == Code::check_index) continue;
    values_[op.result] = *result;
    is_written_.set(op.result);
    results_.push_back(op.result);
  }
  if (!step_->sends()) return store(operations.back());
  send();
  return true;
}

void VectorColumns::send() {
  std::memcpy(wavelets_.sent, as_column(value_of(step_->value)), count_ * sizeof(uint32_t));
  write_registers();
}

const std::byte* VectorColumns::as_column(Values values) {
  if (values.column != nullptr) return values.column;
  auto& column = columns_[columns_used_];
  for (uint32_t element = 0; element < count_; ++element) column[element] = values.first + element * values.step;
  return new_column();
}

uint32_t VectorColumns::last_of(Values values) const {
  uint32_t last = values.first + (count_ - 1) * values.step;
  if (values.column != nullptr) std::memcpy(&last, values.column + (count_ - 1) * sizeof last, sizeof last);
  return last;
}

std::optional<VectorColumns::Values> VectorColumns::evaluate(const Operation& op) {
  if (is_load(op.code)) return load(op);
  if (op.code == Code::locate) return locate(op);
  if (op.code == Code::receive) return Values{.column = pe::part_at<const std::byte>(wavelets_.received, 0)};
  const Values b = second_operand_of(op);
  if (op.code == Code::check_index) return is_below(b, op.array.count) ? std::optional(b) : std::nullopt;
  if (op.code != Code::require && op.code != Code::frame && op.code != Code::constant) return calculate(op);
  if (!b.is_uniform() || (op.code == Code::require && b.first == 0)) return std::nullopt;
  if (op.code == Code::require) return value_of(op.a);
  return Values{op.code == Code::frame ? core_->state().frame + b.first : core_->constants()[b.first]};
}

std::optional<VectorColumns::Values> VectorColumns::calculate(const Operation& op) {
  const Values b = second_operand_of(op);
  if (op.code == Code::move) return b;
  const Values a = effects_of(op.code).reads_a ? value_of(op.a) : Values{};
  if (is_integer_division(op.code) && (!b.is_uniform() || b.first == 0)) return std::nullopt;
  if (a.column == nullptr && b.column == nullptr) {
    // Subscripts and addresses stay in closed form.
    const uint32_t first = compute(op.code, a.first, b.first);
    if (a.step == 0 && b.step == 0) return Values{first};
    if (op.code == Code::add || op.code == Code::sub) return Values{first, compute(op.code, a.step, b.step)};
    if ((op.code == Code::mul || op.code == Code::shl) && b.step == 0)
      return Values{first, compute(op.code, a.step, b.first)};
    if (op.code == Code::mul && a.step == 0) return Values{first, a.first * b.step};
    if (op.code == Code::sign_extend_16 && is_below(b, INT16_MAX)) return b;
    if (op.code == Code::bit_and && b.is_uniform() && b.first == UINT16_MAX && is_below(a, UINT16_MAX)) return a;
  }
  const auto shape_of = [](const Values& values) { return values.is_uniform() ? Shape::scalar : Shape::column; };
  const auto place_of = [this](const Values& values) {
    return values.is_uniform() ? pe::part_at<const std::byte>(&values.first, 0) : as_column(values);
  };
  const bool reads_a = effects_of(op.code).reads_a;
  const std::byte* const second = place_of(b);
  const std::byte* const first = reads_a ? place_of(a) : second;
  std::byte* const result = new_column();
  loop_for(op.code, shape_of(reads_a ? a : b), shape_of(b))(first, second, result, count_);
  return Values{.column = result};
}

std::optional<VectorColumns::Values> VectorColumns::locate(const Operation& op) {
  const Values elements = second_operand_of(op);
  const uint32_t* const descriptor = registers_ + op.a;
  if (!is_below(elements, INT32_MAX) || (op.dimensions > 1 && elements.step > 1)) return std::nullopt;
  if (op.dimensions > 1 && elements.step == 1) {
    // Only within the innermost dimension do the addresses follow one stride.
    const uint32_t length = std::max(descriptor[3], 1U);
    if (length < kLeastColumn) return std::nullopt;
    count_ = std::min(count_, length - elements.first % length);
  }
  const int64_t first = element_address(descriptor, op.dimensions, elements.first);
  const int64_t last = element_address(descriptor, op.dimensions, last_of(elements));
  const Extent object = Extent::from_bits(descriptor[1]);
  if (!object.holds(first, op.bytes) || !object.holds(last, op.bytes)) return std::nullopt;
  return Values{static_cast<uint32_t>(first), descriptor[2] * elements.step};
}

bool VectorColumns::is_below(Values subscripts, uint32_t end) const {
  const int64_t last = subscripts.first + int64_t{static_cast<int32_t>(subscripts.step)} * (count_ - 1);
  return subscripts.column == nullptr && subscripts.first < end && last >= 0 && last < end;
}

std::pair<int64_t, int64_t> VectorColumns::bounds_of(Walk walk) const {
  const int64_t last = walk.first + walk.stride * (count_ - 1);
  return {std::min(walk.first, last), std::max(walk.first, last) + walk.bytes};
}

std::optional<VectorColumns::Walk> VectorColumns::walk_of(const Operation& access) const {
  const Values places = second_operand_of(access);
  const int64_t stride = static_cast<int32_t>(places.step);
  if (access.code != Code::load_at && access.code != Code::store_at) {
    if (!is_below(places, access.array.count)) return std::nullopt;
    const unsigned bytes = access.code == Code::load_16 || access.code == Code::store_16 ? 2 : 4;
    return Walk{access.array.address * kBytesPerWord + places.first * bytes, stride * bytes, bytes};
  }
  if (!is_below(places, UINT16_MAX) || access.bytes == 1 || (places.first | places.step) % kBytesPerWord != 0)
    return std::nullopt;
  const Walk walk{places.first, stride, access.bytes};
  const auto [low, end] = bounds_of(walk);
  const ByteAddress stack = core_->program().stack();
  if (low >= kFirstAddress && end <= stack) return walk;
  const bool is_in_one_local =
      low >= stack && core_->extent_at(static_cast<ByteAddress>(low)).holds(low, static_cast<unsigned>(end - low));
  if (!is_in_one_local) return std::nullopt;
  // A store must give a value to no more bytes than it writes.
  if (access.code == Code::store_at) return stride == access.bytes ? std::optional(walk) : std::nullopt;
  const bool has_values = access.check == Check::none || core_->locals().has_value(static_cast<uint32_t>(low - stack),
                                                                                   static_cast<unsigned>(end - low));
  return has_values ? std::optional(walk) : std::nullopt;
}

std::optional<VectorColumns::Values> VectorColumns::load(const Operation& op) {
  const std::optional<Walk> walk = walk_of(op);
  if (!walk) return std::nullopt;
  loads_.push_back(*walk);
  const std::byte* const first = memory_ + walk->first;
  const auto element = [&](uint32_t number) {
    const std::byte* const place = first + walk->stride * number;
    uint32_t bits = 0;
    walk->bytes == sizeof bits ? std::memcpy(&bits, place, sizeof bits) : std::memcpy(&bits, place, sizeof(uint16_t));
    return bits;
  };
  if (walk->stride == 0) return Values{element(0)};
  if (walk->stride == walk->bytes && walk->bytes == sizeof(uint32_t)) return Values{.column = first};
  auto& column = columns_[columns_used_];
  std::byte* const result = new_column();
  if (walk->stride == walk->bytes) {
    widen_column(first, first, result, count_);
  } else {
    for (uint32_t number = 0; number < count_; ++number) column[number] = element(number);
  }
  return Values{.column = result};
}

bool VectorColumns::store(const Operation& op) {
  const std::optional<Walk> walk = walk_of(op);
  if (!walk || std::abs(walk->stride) < walk->bytes) return false;
  const auto [low, end] = bounds_of(*walk);
  for (const Walk& loaded : loads_) {
    const auto [its_low, its_end] = bounds_of(loaded);
    if (loaded != *walk && its_low < end && low < its_end) return false;
  }
  write_registers();
  checkpoint_->before_write(*core_, static_cast<ByteAddress>(low), static_cast<ByteAddress>(end));
  const ByteAddress stack = core_->program().stack();
  wrote_variable_ = low < stack;
  if (op.code == Code::store_at && low >= stack) {
    core_->locals().set_has_value(static_cast<uint32_t>(low - stack), static_cast<unsigned>(end - low), true);
  }
  const std::byte* const values = as_column(value_of(op.a));
  std::byte* const first = memory_ + walk->first;
  if (walk->stride == walk->bytes && walk->bytes == sizeof(uint16_t)) {
    narrow_column(values, values, first, count_);
  } else if (walk->stride == walk->bytes) {
    std::memmove(first, values, count_ * sizeof(uint32_t));
  } else {
    for (uint32_t number = 0; number < count_; ++number) {
      const std::byte* const value = values + number * sizeof(uint32_t);
      std::byte* const place = first + walk->stride * number;
      walk->bytes == sizeof(uint32_t) ? std::memmove(place, value, sizeof(uint32_t))
                                      : std::memmove(place, value, sizeof(uint16_t));
    }
  }
  return true;
}

/// Each register keeps its value for the last element. That must be read before the store changes the memory.
void VectorColumns::write_registers() const {
  for (const Register number : results_) registers_[number] = last_of(values_[number]);
}

}  // namespace weft
