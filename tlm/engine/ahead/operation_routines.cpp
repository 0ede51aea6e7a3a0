// The routines for a step's operations. In the usual case each calls only the next routine, so it needs no stack frame.

#include "tlm/engine/ahead/operation_routines.hpp"

#include <utility>

#include "tlm/engine/ahead/local_run.hpp"

namespace weft {
namespace {

constexpr uint32_t extended(uint32_t value, Extension extension) {
  if (extension == Extension::none) return value;
  return extension == Extension::zeros ? value & UINT16_MAX : static_cast<uint32_t>(static_cast<int16_t>(value));
}

template <Code Arithmetic, bool Immediate, Extension Extend = Extension::none>
const Instruction* calculate(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const uint32_t b = operand_b<Immediate>(at, registers);
  if (is_integer_division(Arithmetic) && b == 0) return fail_at(at, run, due);
  registers[at->result] = extended(compute(Arithmetic, registers[at->a], b), Extend);
  return proceed(at, registers, run, due);
}

const Instruction* move_two_constants(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  registers[at->result] = at->immediate;
  registers[at->a] = at->second_immediate;
  return proceed(at, registers, run, due);
}

/// Leaves the operation to the core's own functions. It is for the rare ones, and for the rare cases of the others.
[[gnu::noinline]] const Instruction* ask_core(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const Core& core = *run.core;
  const Operation& op = *at->operation;
  CoreIo& io = *run.io;
  const uint32_t b = op.b_is_immediate ? op.immediate : registers[op.b];
  uint32_t& result = registers[at->result];
  io.now = due;
  if (op.code == Code::begin_local) {
    run.passed = {};
    run.locals->begin({static_cast<uint16_t>(b), static_cast<uint16_t>(b + registers[op.a])}, op.check == Check::none,
                      run.stack);
  } else if (op.code == Code::load_at) {
    result = extended(core.load_at(*at->step, op, b, io), at->extension);
  } else if (op.code == Code::store_at) {
    if (!core.is_in_memory(*at->step, b, op.bytes, io)) return fail_at(at, run, due);
    run.checkpoint->before_write(core, b & UINT16_MAX, (b & UINT16_MAX) + op.bytes);
    core.write(b, op.bytes, registers[op.a], io);
    run.written_until = std::max(run.written_until, io.journal->written_until);
  } else if (op.code == Code::extent_of) {
    const Extent extent = core.extent_at(b);
    if (b < run.stack) run.extents.entry_for(b) = {&core.program(), b, extent};
    result = extent.bits();
  } else if (op.code == Code::locate) {
    result = core.locate(*at->step, op, registers + op.a, b, io);
  } else {
    result = read_fact(core, op.code, io);
  }
  return io.journal->violations.empty() ? proceed(at, registers, run, due) : fail_at(at, run, due);
}

/// For the other operations that touch no memory.
template <Code Kind, bool Immediate>
const Instruction* look_up(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  const uint32_t b = operand_b<Immediate>(at, registers);
  uint32_t& result = registers[at->result];
  if constexpr (Kind == Code::check_index) {
    if (b >= at->array.count) return fail_at(at, run, due);
  } else if constexpr (Kind == Code::require) {
    if (b == 0) return fail_at(at, run, due);
    result = registers[at->a];
  } else if constexpr (Kind == Code::frame) {
    result = run.frame + b;
  } else if constexpr (Kind == Code::constant) {
    result = run.core->constants()[b];
  } else if constexpr (Kind == Code::extent_of) {
    const ExtentCache::Entry& known = run.extents.entry_for(b);
    if (known.address != b || known.program != run.program) return ask_core(at, registers, run, due);
    result = known.extent.bits();
  } else {
    static_assert(Kind == Code::locate);
    const int64_t address = element_address(registers + at->a, 1, b);
    if (!Extent::from_bits(registers[at->a + 1]).holds(address, at->operation->bytes)) return fail_at(at, run, due);
    result = static_cast<uint16_t>(address);
  }
  return proceed(at, registers, run, due);
}

const Instruction* skip_if_zero(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  return leave_at(at + 1 + (registers[at->a] == 0 ? at->immediate : 0), run, due);
}

/// How a load or a store finds its place.
enum class Addressing : uint8_t { subscript, constant_subscript, pointer, constant_pointer, frame };

template <Addressing Mode, class Element>
[[gnu::always_inline]] inline ByteAddress address_of(const Instruction* at, const uint32_t* registers,
                                                     const LocalRun& run) {
  if (Mode == Addressing::frame) return run.frame + at->immediate;
  constexpr bool kIsConstant = Mode == Addressing::constant_subscript || Mode == Addressing::constant_pointer;
  const uint32_t b = operand_b<kIsConstant>(at, registers);
  if (Mode == Addressing::pointer || Mode == Addressing::constant_pointer) return b;
  return at->array.address * kBytesPerWord + b * uint32_t{sizeof(Element)};
}

/// Where an access lies. For any other place, the core's own functions must decide.
enum class Region : uint8_t { variables, locals, unknown };

template <Addressing Mode, class Element>
[[gnu::always_inline]] inline Region region_of(ByteAddress address, const Instruction* at, const uint32_t* registers,
                                               const LocalRun& run) {
  if (Mode == Addressing::subscript || Mode == Addressing::constant_subscript) {
    const uint32_t subscript = operand_b<Mode == Addressing::constant_subscript>(at, registers);
    return subscript < at->array.count ? Region::variables : Region::unknown;
  }
  if (address % kBytesPerWord != 0) return Region::unknown;
  if (Mode != Addressing::frame && address < run.stack) {
    const bool fits = address >= kFirstAddress && address + sizeof(Element) <= std::min(run.stack, 1U << 16);
    return fits ? Region::variables : Region::unknown;
  }
  const bool is_in_local = run.locals != nullptr && run.locals->extent_at(address).holds(address, sizeof(Element));
  return is_in_local ? Region::locals : Region::unknown;
}

template <Addressing Mode>
[[gnu::always_inline]] inline const Instruction* give_up(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                         Cycle due) {
  // Only a pointer can be right in another way, such as by wrapping around.
  const bool may_be_right = Mode == Addressing::pointer || Mode == Addressing::constant_pointer;
  return may_be_right ? ask_core(at, registers, run, due) : fail_at(at, run, due);
}

/// The place of its mask in FrameChecks.
template <class Element>
constexpr size_t kWidth = sizeof(Element) == kBytesPerWord ? 0 : 1;

/// A signed `Element` is extended with its sign.
template <class Element>
[[gnu::always_inline]] inline uint32_t element_at(const std::byte* place) {
  Element element;
  std::memcpy(&element, place, sizeof element);
  return static_cast<uint32_t>(element);
}

template <Addressing Mode, class Element>
[[gnu::noinline]] const Instruction* load_element(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                  Cycle due) {
  const ByteAddress address = address_of<Mode, Element>(at, registers, run);
  const Region region = region_of<Mode, Element>(address, at, registers, run);
  if (region == Region::unknown) return give_up<Mode>(at, registers, run, due);
  if (region == Region::locals && at->operation->check != Check::none &&
      !run.locals->has_value(address - run.stack, sizeof(Element))) {
    return fail_at(at, run, due);
  }
  if (Mode == Addressing::frame && run.locals->has_value(address - run.stack, sizeof(Element)))
    run.passed.loads[kWidth<Element>] |= at->frame_bit;
  registers[at->result] = element_at<Element>(run.memory + address);
  return proceed(at, registers, run, due);
}

template <class Element>
const Instruction* load_local(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  if ((run.passed.loads[kWidth<Element>] & at->frame_bit) == 0)
    return load_element<Addressing::frame, Element>(at, registers, run, due);
  registers[at->result] = element_at<Element>(run.memory + run.frame + at->immediate);
  return proceed(at, registers, run, due);
}

[[gnu::noinline]] const Instruction* save_and_retry(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                    Cycle due, ByteAddress first, ByteAddress end) {
  run.checkpoint->before_write(*run.core, first, end);
  return at->routine(at, registers, run, due);
}

template <Addressing Mode, class Element>
[[gnu::noinline]] const Instruction* store_element(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                   Cycle due) {
  const ByteAddress address = address_of<Mode, Element>(at, registers, run);
  const Region region = region_of<Mode, Element>(address, at, registers, run);
  if (region == Region::unknown) return give_up<Mode>(at, registers, run, due);
  const bool has_two_words = sizeof(Element) > kBytesPerWord;
  if (!run.checkpoint->has_saved(address) || (has_two_words && !run.checkpoint->has_saved(address + kBytesPerWord)))
    return save_and_retry(at, registers, run, due, address, address + sizeof(Element));
  if (region == Region::locals) {
    for (unsigned word = 0; word < sizeof(Element); word += kBytesPerWord)
      run.locals->give_word_a_value(address - run.stack + word);
  } else if (address < run.stack) {
    run.written_until = due + 1;
  }
  const auto element = static_cast<Element>(registers[at->a]);
  std::memcpy(run.memory + address, &element, sizeof element);
  if (Mode == Addressing::frame) {
    run.passed.stores[kWidth<Element>] |= at->frame_bit;
    registers[at->result] = address;
  }
  return proceed(at, registers, run, due);
}

template <class Element>
const Instruction* store_local(const Instruction* at, uint32_t* registers, LocalRun& run, Cycle due) {
  if ((run.passed.stores[kWidth<Element>] & at->frame_bit) == 0)
    return store_element<Addressing::frame, Element>(at, registers, run, due);
  const ByteAddress address = run.frame + at->immediate;
  const auto element = static_cast<Element>(registers[at->a]);
  registers[at->result] = address;
  std::memcpy(run.memory + address, &element, sizeof element);
  return proceed(at, registers, run, due);
}

Routine frame_routine(const Operation& op, Extension extension) {
  if (op.code == Code::store_at) return op.bytes == sizeof(uint32_t) ? store_local<uint32_t> : store_local<uint16_t>;
  if (op.bytes == sizeof(uint32_t)) return load_local<uint32_t>;
  return extension == Extension::sign ? load_local<int16_t> : load_local<uint16_t>;
}

template <Addressing Mode>
Routine access_routine(const Operation& op, unsigned bytes, Extension extension) {
  if (effects_of(op.code).writes_memory)
    return bytes == sizeof(uint32_t) ? store_element<Mode, uint32_t> : store_element<Mode, uint16_t>;
  if (bytes == sizeof(uint32_t)) return load_element<Mode, uint32_t>;
  return extension == Extension::sign ? load_element<Mode, int16_t> : load_element<Mode, uint16_t>;
}

template <Code Arithmetic, bool Immediate>
Routine extending_routine(Extension extension) {
  return extension == Extension::sign ? calculate<Arithmetic, Immediate, Extension::sign>
                                      : calculate<Arithmetic, Immediate, Extension::zeros>;
}

template <Code Kind, bool Immediate>
constexpr Routine routine_if_arithmetic() {
  if constexpr (is_arithmetic(Kind)) return calculate<Kind, Immediate>;
  return nullptr;
}

template <bool Immediate>
Routine arithmetic_routine(Code code, Extension extension) {
  static constexpr auto kByCode = []<size_t... Numbers>(std::index_sequence<Numbers...>) {
    return std::array{routine_if_arithmetic<static_cast<Code>(Numbers), Immediate>()...};
  }
  (std::make_index_sequence<kCodeEffects.size()>());
  if (extension == Extension::none) return kByCode[static_cast<size_t>(code)];
  if (code == Code::add) return extending_routine<Code::add, Immediate>(extension);
  if (code == Code::sub) return extending_routine<Code::sub, Immediate>(extension);
  return extending_routine<Code::mul, Immediate>(extension);
}

template <bool Immediate>
Routine routine_for(const FusedOperation& fused) {
  constexpr Addressing kBySubscript = Immediate ? Addressing::constant_subscript : Addressing::subscript;
  constexpr Addressing kByPointer = Immediate ? Addressing::constant_pointer : Addressing::pointer;
  const Operation& op = fused.operation;
  if (fused.second_move != nullptr) return move_two_constants;
  if (fused.is_in_frame) return frame_routine(op, fused.extension);
  if (is_arithmetic(op.code)) return arithmetic_routine<Immediate>(op.code, fused.extension);
  switch (op.code) {
    case Code::load_16:
    case Code::store_16: return access_routine<kBySubscript>(op, sizeof(uint16_t), fused.extension);
    case Code::load_32:
    case Code::store_32: return access_routine<kBySubscript>(op, sizeof(uint32_t), fused.extension);
    case Code::load_at:
    case Code::store_at:
      return op.bytes < kBytesPerWord ? ask_core : access_routine<kByPointer>(op, op.bytes, fused.extension);
    case Code::check_index: return look_up<Code::check_index, Immediate>;
    case Code::require: return look_up<Code::require, Immediate>;
    case Code::frame: return look_up<Code::frame, Immediate>;
    case Code::constant: return look_up<Code::constant, Immediate>;
    case Code::extent_of: return look_up<Code::extent_of, Immediate>;
    case Code::locate: return op.dimensions == 1 ? look_up<Code::locate, Immediate> : ask_core;
    case Code::skip_if_zero: return skip_if_zero;
    default: return ask_core;
  }
}

}  // namespace

Instruction instruction_for(const FusedOperation& fused, const Step& step) {
  const Operation& op = fused.operation;
  Instruction instruction{.routine = op.b_is_immediate ? routine_for<true>(fused) : routine_for<false>(fused),
                          .result = op.result,
                          .a = op.a,
                          .b = op.b,
                          .extension = fused.extension,
                          .immediate = op.immediate,
                          .array = op.array,
                          .operation = fused.origin,
                          .step = &step};
  const uint32_t word = op.immediate / kBytesPerWord;
  if (fused.is_in_frame && op.immediate % kBytesPerWord == 0 && word < std::numeric_limits<uint64_t>::digits)
    instruction.frame_bit = uint64_t{1} << word;
  if (fused.second_move != nullptr) {
    instruction.a = fused.second_move->result;
    instruction.second_immediate = fused.second_move->immediate;
  }
  return instruction;
}

}  // namespace weft
