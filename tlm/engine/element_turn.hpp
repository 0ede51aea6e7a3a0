// A core's turn in a cycle in which its threads only wait, or send and receive the elements of vectors. It gives what
// the scheduler of tlm/pe gives, with far fewer questions. A run with a probe or stalls does not use it.
#pragma once

#include "tlm/engine/element_code.hpp"
#include "tlm/pe/scheduler.hpp"
#include "tlm/pe/tile_io.hpp"

namespace weft {

/// Returns whether no task can start until a wavelet or the host arrives.
[[gnu::always_inline]] inline bool has_nothing_to_dispatch(const Core& core, const pe::Tile& tile) {
  const CoreState& state = core.state();
  const CoreLayout& layout = core.layout();
  if (state.task_29_raised || (state.teardown_calls | state.flush_calls | (state.activated & ~state.blocked)) != 0 ||
      (layout.host_offset != 0 && core.command_port().is_offered)) {
    return false;
  }
  if ((layout.triggered_tasks & ~state.blocked) == 0) return true;
  for (const unsigned queue : SetBits<QueueMask>(tile.layout->element_code->task_queues() & ~state.held)) {
    if (!tile.input_queues[queue].empty()) return false;
  }
  return true;
}

/// For a step of the kind `await`.
[[gnu::always_inline]] inline bool still_awaits(const Core& core, const ElementStep& element) {
  return (core.state().live_microthreads & element.step->operand) != 0;
}

/// Returns whether the thread's element would break no rule on queues and their colors.
[[gnu::always_inline]] inline bool may_use_queues(const Core& core, const ElementStep& element, unsigned unit) {
  const CoreState& state = core.state();
  if (((element.receives & state.misbound_inputs) | (element.sends & state.misbound_outputs)) != 0) return false;
  if (unit == kTaskThread && (both_queues(*element.step) & state.held) != 0) return false;
  return element.sends == 0 || core.sent_color(element.step->endpoint) != kNoColor;
}

class ElementTurn {
 public:
  using Io = pe::TileIo<false>;

  /// The tile's layout must have an ElementCode. `freed` is as for TileIo::visit().
  [[gnu::always_inline]] ElementTurn(pe::Tile& tile, QueueMask freed, Io& io)
      : tile_(tile), core_(tile.core()), code_(*tile.layout->element_code), io_(io), now_(io.now), freed_(freed) {}

  /// Does nothing, and returns false, if the scheduler is needed.
  [[gnu::always_inline]] bool take() {
    const CoreState& state = core_.state();
    if ((state.flushing | state.blocked_microthreads) != 0 || !look_at(core_.task(), kTaskThread)) return false;
    if (state.live_microthreads == 0) {
      if (ready_ != 0) run(core_.task(), kTaskThread);
      return true;
    }
    for (const unsigned unit : SetBits<uint32_t>(state.live_microthreads & ~tile_.starved_microthreads)) {
      if (!look_at(core_.thread(unit), unit)) return false;
    }
    while (ready_ != 0) {
      const unsigned unit = first_by_rank();
      ready_ &= ~bit(unit);
      run(core_.thread(unit), unit);
    }
    return true;
  }

  /// The next cycle in which the core must run even if no queue changes.
  Cycle wake() const { return wake_; }
  /// Returns whether a thread has sent an element of a long vector, at which a pipeline could start.
  bool asks_for_pipeline() const { return asks_for_pipeline_; }

 private:
  /// Returns whether the thread can do without the scheduler.
  [[gnu::always_inline]] bool look_at(const Thread& thread, unsigned unit) {
    if (thread.due > now_) {
      wake_ = std::min<Cycle>(wake_, thread.due);
      return true;
    }
    if (unit == kTaskThread && thread.step == kNoStep) return has_nothing_to_dispatch(core_, tile_);
    const ElementStep& element = code_[thread.step];
    if (element.kind == ElementStep::Kind::other) return false;
    if (element.kind == ElementStep::Kind::await) return still_awaits(core_, element);
    if (!may_use_queues(core_, element, unit)) return false;
    for (const unsigned queue : SetBits(element.input_queues)) {
      if (tile_.input_queues[queue].has_visible_head(now_)) continue;
      if (unit != kTaskThread && tile_.input_queues[queue].empty()) tile_.starved_microthreads |= bit(unit);
      return true;
    }
    if (element.sends != 0) {
      const pe::Queue& output = tile_.output_queues[element.output_queue];
      if (output.size() + (freed_ == element.output_queues ? 1 : 0) >= output.depth()) return true;
    }
    ready_ |= bit(unit);
    return true;
  }

  [[gnu::always_inline]] unsigned first_by_rank() const {
    if ((ready_ & (ready_ - 1)) == 0) return *SetBits(ready_);
    uint64_t first = UINT64_MAX;
    for (const unsigned unit : SetBits(ready_)) first = std::min(first, rank_of(core_, unit));
    return static_cast<uint8_t>(first);
  }

  [[gnu::always_inline]] void run(Thread& thread, unsigned unit) {
    const ElementStep& element = code_[thread.step];
    const Step& step = *element.step;
    CoreState& state = core_.state();
    if (element.needs_datapath && state.datapath_due > now_) {
      wake_ = std::min<Cycle>(wake_, state.datapath_due);
      return;
    }
    uint32_t* const registers = thread.registers();
    if (element.kind == ElementStep::Kind::general || !move_element(element, registers)) {
      io_.visit(tile_, freed_);
      run_any_operations(core_, step, registers, io_);
    }
    if (element.sends != 0) {
      tile_.occupied_outputs |= element.output_queues;
      tile_.output_queues[element.output_queue].push(
          {registers[step.value], WaveletKind::data, core_.sent_color(step.endpoint)}, now_ + step.latency);
    }
    const uint32_t left = registers[step.end] - ++registers[step.index];
    const uint32_t cycles = cycles_of_element(step, step.cost, left);
    thread.due = static_cast<uint32_t>(std::min<Cycle>(now_ + cycles, UINT32_MAX));
    if (element.needs_datapath) state.datapath_due = static_cast<uint32_t>(now_ + step.cost - step.idle);
    io_.journal->note_busy_until(now_ + cycles);
    wake_ = now_ + 1;
    if (left == 0) end_vector(thread, unit, step);
    if (left % kShortestPipeline == kShortestPipeline - 1 && left > kShortestPipeline) [[unlikely]]
      asks_for_pipeline_ = asks_for_pipeline_ || (element.suits_pipeline && element.receives == 0);
  }

  /// Does a store or a load that breaks no rule, and returns whether it was one.
  [[gnu::always_inline]] bool move_element(const ElementStep& element, uint32_t* registers) {
    const VectorOperand& operand = element.operand;
    const ByteAddress address = operand.element(registers, registers[element.step->index], core_.program().stack());
    if (address == VectorOperand::kNowhere) return false;
    std::byte* const place = pe::part_at<std::byte>(core_.words(), address);
    uint32_t bits = 0;
    if (element.kind == ElementStep::Kind::load) {
      operand.bytes == sizeof bits ? std::memcpy(&bits, place, sizeof bits) : std::memcpy(&bits, place, kBytesPerWord);
    } else {
      pe::Queue& input = tile_.input_queues[element.input_queue];
      if (input.head().kind != WaveletKind::data) return false;
      bits = input.head().bits;
      input.pop();
      operand.bytes == sizeof bits ? std::memcpy(place, &bits, sizeof bits) : std::memcpy(place, &bits, kBytesPerWord);
      io_.journal->written_until = now_ + 1;
    }
    if (operand.has_descriptor) {
      // The next element may lie in another line of the host's cache.
      __builtin_prefetch(place + operand.stride(registers));
      registers[element.address] = address;
    }
    registers[element.value] = bits;
    return true;
  }

  [[gnu::noinline]] static void run_any_operations(Core core, const Step& step, uint32_t* registers, Io& io) {
    run_operations(core, step, registers, io, nullptr);
  }

  [[gnu::always_inline]] void end_vector(Thread& thread, unsigned unit, const Step& step) {
    thread.step = step.next;
    if (step.next != kNoStep) return;
    io_.visit(tile_, freed_);
    tile_.core().end_thread(step, unit, io_);
  }

  pe::Tile& tile_;
  const Core core_;
  const ElementCode& code_;
  Io& io_;
  const Cycle now_;
  const QueueMask freed_;
  /// The threads that have all they need from their queues.
  uint32_t ready_ = 0;
  Cycle wake_ = kNever;
  bool asks_for_pipeline_ = false;
};

}  // namespace weft
