#pragma once

#include "tlm/pe/executor.hpp"

namespace weft {

/// Where the clock stands for a task that runs ahead.
struct TaskClock {
  /// The cycle of its next step.
  Cycle due = 0;
  Cycle datapath_due = 0;
  /// Even a step of no cost keeps the core busy in its own cycle.
  Cycle busy_until = 0;

  [[gnu::always_inline]] void pay(StepCost cost) {
    if (cost.issue_cycles != 0) datapath_due = due + cost.issue_cycles;
    busy_until = due + std::max(cost.cycles, 1U);
    due += cost.cycles;
  }
};

struct VectorSpan {
  uint32_t elements = 0;
  /// The cycle in which the last of them steps.
  Cycle last_start = 0;
  TaskClock clock;

  /// For a span of some elements that starts in cycle 0, returns the same one from `start` on.
  VectorSpan after(const TaskClock& start) const {
    const Cycle datapath_due = clock.datapath_due == 0 ? start.datapath_due : start.due + clock.datapath_due;
    return {elements, start.due + last_start, {start.due + clock.due, datapath_due, start.due + clock.busy_until}};
  }
};

/// Returns how many of a local vector step's next elements, and at most `most`, start before `horizon`, and when they
/// are over.
VectorSpan time_of_elements(const Core& core, const Step& step, TaskClock clock, Cycle horizon, uint32_t most);

/// Remembers how long whole vectors take. That depends only on their lengths, their strides and their first banks, so a
/// loop seldom has to work it out again.
class VectorTimes {
 public:
  /// Gives what time_of_elements() gives.
  [[gnu::always_inline]] VectorSpan of_elements(const Core& core, const Step& step, TaskClock clock, Cycle horizon,
                                                uint32_t most) {
    const uint32_t* const registers = core.task().registers();
    Key key{&step, registers[step.index], registers[step.end]};
    bool is_known = most == key.end - key.first;
    if (!step.banked.is_empty()) {
      const BankSpec banks = core.layout().arch->banks;
      const auto walk_of = [&](BankedOperand operand) __attribute__((always_inline)) {
        if (operand.bytes == 0) return uint64_t{0};
        is_known = is_known && operand.dimensions == 1;
        const uint32_t* const descriptor = registers + operand.descriptor;
        const uint32_t address = descriptor[0] + linker_offset(core.program(), descriptor);
        return uint64_t{descriptor[2]} << 32 | (address & (banks.count * banks.bytes - 1));
      };
      key.walks = {walk_of(step.banked.first_source), walk_of(step.banked.second_source),
                   walk_of(step.banked.destination)};
    }
    if (!is_known) return time_of_elements(core, step, clock, horizon, most);
    Entry& entry = entries_[key.hash()];
    if (entry.key != key) {
      // Working out the whole of a long vector would be wasted on a short lead.
      const VectorSpan span = time_of_elements(core, step, {}, horizon - clock.due, most);
      if (span.elements != most) return span.after(clock);
      entry = {key, span};
    }
    if (clock.due + entry.span.last_start >= horizon) return time_of_elements(core, step, clock, horizon, most);
    return entry.span.after(clock);
  }

 private:
  static constexpr unsigned kHashBits = 8;

  struct Key {
    const Step* step = nullptr;
    uint32_t first = 0;
    uint32_t end = 0;
    std::array<uint64_t, 3> walks{};

    [[gnu::always_inline]] bool operator==(const Key& other) const {
      return step == other.step && first == other.first && end == other.end && walks[0] == other.walks[0] &&
             walks[1] == other.walks[1] && walks[2] == other.walks[2];
    }
    size_t hash() const {
      const uint64_t mixed = step->first_operation + ((((walks[0] << 8) + walks[1]) << 8) + walks[2]) * 64 + end;
      return mixed * 0x9E3779B97F4A7C15U >> (64 - kHashBits);
    }
  };
  struct Entry {
    Key key;
    /// It starts in cycle 0.
    VectorSpan span;
  };

  std::array<Entry, size_t{1} << kHashBits> entries_;
};

}  // namespace weft
