#pragma once

// Steps one thread by one step. It has no clock: it says what the step waits for, or what it cost.

#include <algorithm>
#include <cstring>

#include "tlm/design/bits.hpp"
#include "tlm/isa/alu.hpp"
#include "tlm/pe/banks.hpp"
#include "tlm/pe/core.hpp"

namespace weft {

struct Readiness {
  bool can_step = false;
  /// Trying breaks a rule, whether or not the step can then run.
  bool has_hazard = false;
};

/// Returns the result of an operation that has no operands.
uint32_t read_fact(const Core& core, Code code, const CoreIo& io);

template <class Io>
[[gnu::always_inline]] inline Readiness readiness(const Core& core, const Step& step, unsigned unit, const Io& io) {
  const CoreState& state = core.state();
  Readiness found;
  // Only a live microthread, a misbound endpoint or a FIFO can be in a step's way.
  if ((state.live_microthreads | state.misbound_inputs | state.misbound_outputs) != 0 || core.layout().has_fifos) {
    found.has_hazard = core.has_hazard(step, unit);
    if (step.stops != 0 && (state.blocked_microthreads & bit(unit)) == 0 && !core.waits_for_microthread(step, unit) &&
        core.stop_of(step, io)) {
      return {true, found.has_hazard};
    }
    if (core.is_held_up(step, unit)) return found;
  }
  if (step.receives != 0) {
    for (const unsigned queue : SetBits(step.input_queues)) {
      if (!io.can_receive(queue)) return found;
    }
  }
  found.can_step =
      !step.sends() || io.can_send(core.layout().output_queue[step.endpoint], core.sent_color(step.endpoint));
  return found;
}

template <class Io>
[[gnu::always_inline]] inline uint32_t receive(const Core& core, const Step& step, unsigned endpoint, Io& io) {
  const uint8_t queue = core.layout().input_queue[endpoint];
  if ((core.layout().data_task_queues & bit(queue)) != 0) [[unlikely]] {
    core.check_data_task(step, queue, io);
  }
  const Wavelet wavelet = io.head(queue);
  io.pop(queue);
  if (wavelet.is_control()) [[unlikely]] {
    io.report({Rule::control_as_data, io.pe, wavelet.color, core.index_of(step), wavelet.bits});
  }
  if constexpr (Io::kWatched)
    io.record({.kind = core.kind_on(wavelet.color, EventKind::receive), .unit = queue, .wavelet = wavelet});
  return wavelet.bits;
}

template <class Element, class Io>
[[gnu::always_inline]] inline void store(const Core& core, ArrayRef array, uint32_t element, uint32_t bits, Io& io) {
  const uint32_t address = array.address + element * (sizeof(Element) / 2);
  const auto narrowed = static_cast<Element>(bits);
  std::memcpy(core.words() + address, &narrowed, sizeof(Element));
  if (address >= core.program().variable_words) return;
  io.journal->written_until = io.now + 1;
  if constexpr (Io::kWatched) io.record({.kind = EventKind::store, .wavelet = {narrowed}, .value = address});
}

[[gnu::always_inline]] inline bool is_in_array(const Core& core, const Step& step, const Operation& op,
                                               uint32_t element, const CoreIo& io) {
  if (element < op.array.count) [[likely]] {
    return true;
  }
  core.report_out_of_bounds(step, op.array, element, io);
  return false;
}

template <class Element>
[[gnu::always_inline]] inline uint32_t load(const Core& core, ArrayRef array, uint32_t element) {
  Element bits = 0;
  std::memcpy(&bits, core.words() + array.address + element * (sizeof(Element) / 2), sizeof(Element));
  return bits;
}

template <class Io>
[[gnu::always_inline]] inline void run_operations(const Core& core, const Step& step, uint32_t* registers, Io& io,
                                                  [[maybe_unused]] InstructionProbe* probe) {
  static_assert(std::endian::native == std::endian::little, "a PE's memory is read in place, low word first");
  const Operation* op = core.layout().operations + step.first_operation;
  for (const Operation* const end = op + step.operation_count; op < end; ++op) {
    const uint32_t b = op->b_is_immediate ? op->immediate : registers[op->b];
    uint32_t& result = registers[op->result];
    if constexpr (Io::kWatched) {
      if (probe != nullptr) probe->on_operation(*op, b);
    }
    // Programs are mostly these two, and a test is predicted better than a jump.
    if (op->code == Code::receive) {
      result = receive(core, step, op->immediate, io);
      continue;
    }
    if (op->code == Code::load_32) {
      result = is_in_array(core, step, *op, b, io) ? load<uint32_t>(core, op->array, b) : 0;
      continue;
    }
    switch (op->code) {
      case Code::load_16: result = is_in_array(core, step, *op, b, io) ? load<uint16_t>(core, op->array, b) : 0; break;
      case Code::store_16:
        if (is_in_array(core, step, *op, b, io)) store<uint16_t>(core, op->array, b, registers[op->a], io);
        break;
      case Code::store_32:
        if (is_in_array(core, step, *op, b, io)) store<uint32_t>(core, op->array, b, registers[op->a], io);
        break;
      case Code::check_index: is_in_array(core, step, *op, b, io); break;
      case Code::require:
        if (b == 0) core.fail(op->check, step, io);
        result = registers[op->a];
        break;
      case Code::begin_local:
        core.locals().begin({static_cast<uint16_t>(b), static_cast<uint16_t>(b + registers[op->a])},
                            op->check == Check::none, core.program().stack());
        break;
      case Code::receive_marked:
      case Code::drop: result = core.receive_any(step, *op, io); break;
      case Code::peek: result = io.head(core.layout().input_queue[b]).bits; break;
      case Code::load_at: result = core.load_at(step, *op, b, io); break;
      case Code::store_at:
        if (core.is_in_memory(step, b, op->bytes, io)) core.write(b, op->bytes, registers[op->a], io);
        break;
      case Code::extent_of: result = core.extent_at(b).bits(); break;
      case Code::locate: result = core.locate(step, *op, registers + op->a, b, io); break;
      case Code::pop_fifo: result = core.use_fifo(*op, 0, io); break;
      case Code::push_fifo: core.use_fifo(*op, registers[op->a], io); break;
      case Code::frame: result = core.state().frame + b; break;
      case Code::constant: result = core.constants()[b]; break;
      case Code::skip_if_zero: op += registers[op->a] == 0 ? op->immediate : 0; break;
      case Code::read_config: result = core.read_config(step, b, io); break;
      case Code::pe_x:
      case Code::pe_y:
      case Code::pe_rank:
      case Code::group_size:
      case Code::tsc:
      case Code::torn_down_colors:
      case Code::drained_queues: result = read_fact(core, op->code, io); break;
      // These two were taken care of above.
      case Code::receive:
      case Code::load_32: break;
      // clang-format off
      case Code::add: case Code::sub: case Code::mul: case Code::div_s: case Code::div_u: case Code::rem_s:
      case Code::rem_u: case Code::bit_and: case Code::bit_or: case Code::bit_xor: case Code::shl: case Code::shr_s:
      case Code::shr_u: case Code::min_s: case Code::min_u: case Code::max_s: case Code::max_u: case Code::eq:
      case Code::ne: case Code::lt_s: case Code::lt_u: case Code::le_s: case Code::le_u: case Code::add_f:
      case Code::sub_f: case Code::mul_f: case Code::div_f: case Code::min_f: case Code::max_f: case Code::eq_f:
      case Code::ne_f: case Code::lt_f: case Code::le_f: case Code::move: case Code::abs_s: case Code::sign_extend_16:
      case Code::s_to_f: case Code::u_to_f: case Code::f_to_s: case Code::f_to_u: case Code::round_to_half:
      case Code::half_bits_to_f: case Code::f_to_half_bits: case Code::bfloat_bits_to_f: case Code::f_to_bfloat_bits:
      case Code::cbfloat_bits_to_f: case Code::f_to_cbfloat_bits: case Code::normalize_f: case Code::sqrt_f:
      case Code::leading_zeros: case Code::trailing_zeros: case Code::count_ones: case Code::next_random:
        // clang-format on
        if (b == 0 && is_integer_division(op->code)) [[unlikely]] {
          io.report({.rule = Rule::division_by_zero, .step = core.index_of(step)});
        }
        result = compute(op->code, registers[op->a], b);
    }
  }
}

template <class Io>
[[gnu::always_inline]] inline void send(const Core& core, const Step& step, uint32_t bits, Io& io) {
  const uint8_t queue = core.layout().output_queue[step.endpoint];
  Wavelet wavelet{bits, WaveletKind::data, core.sent_color(step.endpoint)};
  if (step.action == Action::send_control) wavelet.kind = WaveletKind::control;
  if (step.action == Action::send_marked && (bits & kControlMark) == kControlMark)
    wavelet = {bits & ~kControlMark, WaveletKind::control, wavelet.color};
  if (step.action == Action::flip) wavelet = {0, WaveletKind::flip, wavelet.color};
  io.push(queue, wavelet, step.latency);
  if constexpr (Io::kWatched)
    io.record({.kind = core.kind_on(wavelet.color, EventKind::send), .unit = queue, .wavelet = wavelet});
}

struct StepCost {
  /// How long the thread is busy.
  uint32_t cycles = 0;
  /// How long it holds the datapath.
  uint32_t issue_cycles = 0;
};

/// Returns how long a vector's element keeps its thread busy, if most take `usual` cycles and `left` more are to come.
[[gnu::always_inline]] inline uint32_t cycles_of_element(const Step& step, uint32_t usual, uint32_t left) {
  if (step.burst != 0 && (left & (step.burst - 1U)) == 0) ++usual;
  // A send is over by the time that its last wavelet can leave the queue.
  return left == 0 && step.sends() ? std::min<uint32_t>(usual, step.latency + 1U) : usual;
}

/// Returns the cost of a vector's element, with `left` more to come.
[[gnu::always_inline]] inline StepCost element_cost(const Core& core, const Step& step, const uint32_t* registers,
                                                    uint32_t left) {
  if ((left & step.lane_mask) != 0) return {};
  StepCost cost{step.cost, step.cost - step.idle};
  if (!step.banked.is_empty()) {
    const uint32_t element = registers[step.index] - 1;
    cost.issue_cycles += cycles_in_banks(step, registers, element, core.program(), core.layout().arch->banks) - 1;
    cost.cycles = std::max(cost.cycles, cost.issue_cycles);
  }
  cost.cycles = cycles_of_element(step, cost.cycles, left);
  return cost;
}

/// Runs the thread's next step, which must be ready, and returns its cost.
template <class Io>
[[gnu::always_inline]] inline StepCost execute(Core& core, Thread& thread, unsigned unit, Io& io) {
  const StepIndex current = thread.step;
  const Step& step = core.layout().steps[current];
  uint32_t* const registers = thread.registers();
  InstructionProbe* const probe = Io::kWatched ? io.journal->instruction_probe : nullptr;
  if constexpr (Io::kWatched) {
    if (probe != nullptr) probe->begin_step(io.pe, core, unit, step);
  }
  const bool has_stopped = step.stops != 0 && core.try_to_stop(step, registers, io);
  if (!has_stopped) run_operations(core, step, registers, io, probe);

  StepCost cost{step.cost, step.cost - step.idle};
  StepIndex next = step.next;
  if (has_stopped) {
    cost = {.cycles = 1, .issue_cycles = 1};
  } else if (step.sends()) {
    send(core, step, registers[step.value], io);
  } else if (step.action == Action::branch) {
    if (registers[step.value] == 0) next = step.target;
  } else if (step.action == Action::delay) {
    cost.cycles += static_cast<uint32_t>(std::max(static_cast<int32_t>(registers[step.value]), 0));
  } else if (step.action != Action::none) {
    next = core.act(step, thread, io);
  }
  if (step.is_vector && !has_stopped) {
    const uint32_t left = registers[step.end] - ++registers[step.index];
    if (left != 0) next = current;
    cost = element_cost(core, step, registers, left);
  }

  thread.step = next;
  if constexpr (Io::kWatched) {
    if (probe != nullptr) probe->end_step(next == kNoStep);
  }
  if (next == kNoStep) core.end_thread(step, unit, io);
  if (core.state().flushing != 0) core.note_drained_queues(io);
  if constexpr (Io::kWatched) {
    io.record({.kind = EventKind::step,
               .unit = static_cast<uint8_t>(unit),
               .value = current,
               .next = next,
               .cost = cost.cycles});
  }
  return cost;
}

}  // namespace weft
