#include "tlm/engine/ahead/loops/recorder.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "tlm/engine/ahead/flow_routines.hpp"
#include "tlm/engine/ahead/loops/data_flow.hpp"
#include "tlm/pe/tile_io.hpp"

namespace weft {
namespace {

/// A longer recording ends at the next head of a loop, where another can follow it. One that is twice as long ends
/// anywhere. This keeps a run quick to answer Ctrl-C.
constexpr Cycle kLongRecordingCycles = 1 << 17;
constexpr size_t kLongRecordingNodes = 1 << 16;
/// A recording ends its lead, which costs as much as a few vectors do.
constexpr size_t kLeastVectors = 8;
/// Every core that comes to the loop is held against them.
constexpr size_t kMostGuards = 64;
/// A pass takes about as long as this many operations do in the interpreter, and a whole vector as that many.
constexpr size_t kOperationsInPass = 6;
constexpr size_t kOperationsInVector = 60;

/// The scheduler's own executor runs each scalar step, and tells this of every operation before it does it.
class LoopRecorder final : InstructionProbe {
 public:
  LoopRecorder(const Core& core, const LocalCode& code, const CoreIo& io)
      : code_(code),
        bytes_(core.bytes().begin(), core.bytes().end()),
        core_(core.layout(), bytes_.data()),
        flow_(core.bytes()),
        io_(io.mesh, cycle_, io.stalls(), nullptr),
        registers_(core.program().registers) {
    io_.pe = io.pe;
    journal_.instruction_probe = this;
    checkpoint_.take(core_);
  }

  /// Takes at most so many steps. If the next one has spoiled the recording, it returns how many came before that one.
  std::optional<size_t> run(StepIndex head, size_t most_steps) {
    core_.task().step = head;
    for (size_t steps = 0; steps < most_steps && !is_long_enough() && add_step(); ++steps) {
      if (has_failed_) return steps;
    }
    return std::nullopt;
  }

  Cycle cycles() const { return recording_.clock.due; }

  std::optional<LoopRecording> finish() {
    if (vectors_ < kLeastVectors) return std::nullopt;
    store_what_is_left();
    flow_.finish(recording_);
    if (recording_.guards.size() > kMostGuards) return std::nullopt;
    if (recording_.passes.size() * kOperationsInPass > operations_ + vectors_ * kOperationsInVector)
      return std::nullopt;
    recording_.next = core_.task().step;
    recording_.written_until = journal_.written_until;
    return std::move(recording_);
  }

 private:
  using Value = DataFlow::Value;
  using Space = LoopRecording::Place::Space;

  bool is_long_enough() const {
    const unsigned scale = code_.heads_recordable_loop(core_.task().step) ? 1 : 2;
    return recording_.clock.due >= scale * kLongRecordingCycles || flow_.size() >= scale * kLongRecordingNodes;
  }

  /// Returns false, and leaves the core as it is, if the task's next step cannot be recorded.
  bool add_step() {
    const StepIndex number = core_.task().step;
    const Step& step = core_.program().steps[number];
    if (!code_.is_recordable(number)) return false;
    if (step.is_vector) return add_vector(step, *code_.entry(number)->vector);
    if (may_end_task(step) && flow::ends_task(core_.program(), step, core_.task().registers())) return false;
    io_.now = recording_.last_start = recording_.clock.due;
    recording_.clock.pay(execute(core_, core_.task(), kTaskThread, io_));
    has_failed_ = has_failed_ || !journal_.violations.empty();
    if (step.action != Action::none) fix(step.value);
    return true;
  }

  bool add_vector(const Step& step, const ContiguousVector& vector) {
    uint32_t* const registers = core_.task().registers();
    const uint32_t count = registers[step.end] - registers[step.index];
    if (count - 1 >= ContiguousVector::kLength) return false;
    const VectorSpan span = time_of_elements(core_, step, recording_.clock, kNever, count);
    if (!vector.run(core_, count, checkpoint_, scratch_)) return false;
    fix_shape_of(step);
    add_passes(vector, count);
    registers[step.index] += count;
    registers_[step.index] = Value{.bits = registers[step.index]};
    core_.task().step = step.next;
    recording_.clock = span.clock;
    recording_.last_start = span.last_start;
    journal_.written_until = span.last_start + 1;
    ++vectors_;
    return true;
  }

  void fix_shape_of(const Step& vector) {
    fix(vector.index);
    fix(vector.end);
    for (const Operation& op : core_.program().operations_of(vector)) {
      if (op.code == Code::locate) fix_descriptor(op.a, op.dimensions);
    }
    for (const BankedOperand each :
         {vector.banked.first_source, vector.banked.second_source, vector.banked.destination}) {
      if (each.bytes != 0) fix_descriptor(each.descriptor, each.dimensions);
    }
  }

  /// The vector has just run, so the scratch says where its operands lie.
  void add_passes(const ContiguousVector& vector, uint32_t count) {
    for (const ContiguousVector::Pass& pass : vector.passes()) {
      flow_.add_pass(pass.loop, operand_at(scratch_.places[pass.a]), operand_at(scratch_.places[pass.b]),
                     operand_at(scratch_.places[pass.result]).place, pass.is_scalar ? 1 : count,
                     count * vector.destination().bytes);
    }
    for (const ContiguousVector::Leftover& each : vector.leftovers()) {
      const DataFlow::Operand last = operand_at(scratch_.places[each.value] + size_t{count - 1} * each.stride);
      if (each.is_address) {
        registers_[each.number] = Value{.bits = core_.task().registers()[each.number]};
      } else {
        registers_[each.number] = last.place.space == Space::values ? last.value : flow_.load_element(last.place);
      }
    }
  }

  DataFlow::Operand operand_at(const std::byte* place) {
    const auto offset_in = [place](std::span<const std::byte> bytes) -> std::optional<uint32_t> {
      if (std::less()(place, bytes.data()) || !std::less()(place, bytes.data() + bytes.size())) return std::nullopt;
      return static_cast<uint32_t>(place - bytes.data());
    };
    if (const auto offset = offset_in(std::as_bytes(std::span(core_.task().registers(), registers_.size()))))
      return {.value = value_in(static_cast<Register>(*offset / sizeof(uint32_t)))};
    if (const auto offset = offset_in(bytes_)) return {{Space::core, *offset}};
    if (const auto offset = offset_in(std::as_bytes(std::span(scratch_.columns)))) return {{Space::columns, *offset}};
    return {.value = {.bits = *pe::part_at<const uint32_t>(place, 0)}};
  }

  void begin_step(PeIndex /*pe*/, const Core& /*core*/, unsigned /*unit*/, const Step& /*step*/) override {}
  void end_step(bool /*ends_thread*/) override {}
  bool on_host_access(const HostAccess& /*access*/) override { return true; }

  void on_operation(const Operation& op, uint32_t b) override {
    ++operations_;
    const CodeEffects& effects = effects_of(op.code);
    const Value second = op.b_is_immediate || !effects.reads_b ? Value{.bits = b} : value_in(op.b);
    if (!is_arithmetic(op.code) || effects.traps) fix(second);
    if (is_arithmetic(op.code)) {
      registers_[op.result] = flow_.calculate(op.code, effects.reads_a ? value_in(op.a) : second, second);
    } else if (const std::optional<Value> result = follow(op, b)) {
      registers_[op.result] = result;
    }
  }

  /// For an operation other than arithmetic, whose operand b is fixed. Returns its result if it has one.
  std::optional<Value> follow(const Operation& op, uint32_t b) {
    const auto in_array = [&](unsigned bytes) { return op.array.address * kBytesPerWord + b * bytes; };
    switch (op.code) {
      case Code::load_16:
      case Code::store_16: return access(op, in_array(sizeof(uint16_t)), sizeof(uint16_t));
      case Code::load_32:
      case Code::store_32: return access(op, in_array(sizeof(uint32_t)), sizeof(uint32_t));
      case Code::load_at:
      case Code::store_at: return access(op, b & UINT16_MAX, op.bytes);
      case Code::require: return value_in(op.a);
      case Code::constant: return flow_.load(offset_of(&core_.constants()[b]), sizeof(uint32_t));
      case Code::frame: return Value{.bits = core_.state().frame + b};
      case Code::extent_of: return Value{.bits = core_.extent_at(b).bits()};
      case Code::locate:
        fix_descriptor(op.a, op.dimensions);
        return Value{.bits = static_cast<uint16_t>(element_address(core_.task().registers() + op.a, op.dimensions, b))};
      case Code::begin_local:
      case Code::skip_if_zero: fix(op.a); break;
      case Code::check_index: break;
      default: has_failed_ = true;
    }
    return std::nullopt;
  }

  std::optional<Value> access(const Operation& op, ByteAddress address, unsigned bytes) {
    if (bytes < kBytesPerWord || address % kBytesPerWord != 0 ||
        size_t{address} + bytes > core_.memory().size_bytes()) {
      has_failed_ = true;
      return std::nullopt;
    }
    const uint32_t offset = core_.layout().memory_offset + address;
    if (!effects_of(op.code).writes_memory) return flow_.load(offset, bytes);
    flow_.store(offset, bytes, value_in(op.a));
    return std::nullopt;
  }

  uint32_t offset_of(const void* part) const {
    return static_cast<uint32_t>(static_cast<const std::byte*>(part) - bytes_.data());
  }

  Value value_in(Register number) {
    if (!registers_[number])
      registers_[number] = flow_.load(offset_of(&core_.task().registers()[number]), sizeof(uint32_t));
    return *registers_[number];
  }

  void fix(Value value) { has_failed_ = !flow_.fix(value) || has_failed_; }
  void fix(Register number) { fix(value_in(number)); }
  void fix_descriptor(Register first, unsigned dimensions) {
    for (unsigned number = 0; number <= 2 * dimensions; ++number) fix(static_cast<Register>(first + number));
  }

  /// The frame and the bounds of the locals decide what the checks find, and follow from fixed values alone.
  void store_what_is_left() {
    for (size_t number = 0; number < registers_.size(); ++number) {
      if (const std::optional<Value> value = registers_[number])
        flow_.store(offset_of(&core_.task().registers()[number]), sizeof(uint32_t), *value);
    }
    flow_.guard(offset_of(&core_.state().frame), sizeof(ByteAddress));
    const CoreLayout& layout = core_.layout();
    if (layout.locals_offset == 0) return;
    flow_.guard(layout.locals_offset, layout.memory_offset - layout.locals_offset);
    for (uint32_t offset = layout.locals_offset; offset < layout.memory_offset; offset += sizeof(uint32_t)) {
      const uint32_t bits = *pe::part_at<uint32_t>(bytes_.data(), offset);
      if (bits != flow_.load(offset, sizeof bits).bits) flow_.store(offset, sizeof bits, {.bits = bits});
    }
  }

  const LocalCode& code_;
  std::vector<std::byte> bytes_;
  /// It is the copy.
  Core core_;
  DataFlow flow_;
  Journal journal_;
  pe::CycleContext cycle_{&journal_};
  pe::TileIo<true> io_;
  /// A vector asks for one, but the copy never goes back.
  Checkpoint checkpoint_;
  ContiguousVector::Scratch scratch_;
  /// Those that have been neither read nor written have no value yet.
  std::vector<std::optional<Value>> registers_;
  LoopRecording recording_;
  size_t operations_ = 0;
  size_t vectors_ = 0;
  bool has_failed_ = false;
};

}  // namespace

RecorderOutcome record_loop(const Core& core, const LocalCode& code, StepIndex head, const CoreIo& io) {
  Cycle cycles = 0;
  for (size_t most_steps = SIZE_MAX;;) {
    const auto recorder = std::make_unique<LoopRecorder>(core, code, io);
    const std::optional<size_t> good_steps = recorder->run(head, most_steps);
    cycles += recorder->cycles();
    if (!good_steps) return {recorder->finish(), cycles};
    most_steps = *good_steps;
  }
}

}  // namespace weft
