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
};

/// Returns how many of a local vector step's next elements, and at most `most`, start before `horizon`, and when they
/// are over.
VectorSpan time_of_elements(const Core& core, const Step& step, TaskClock clock, Cycle horizon, uint32_t most);

/// Remembers how long vectors of one dimension take. That depends only on their lengths, their strides and their first
/// banks, so a loop seldom has to work it out again.
class VectorTimes {
 public:
  /// Returns the time of all the step's remaining elements, if they start in cycle 0.
  [[gnu::always_inline]] const VectorSpan& of_rest(const Core& core, const Step& step) {
    const uint32_t* const registers = core.task().registers();
    Key key{&step, registers[step.index], registers[step.end]};
    if (!step.banked.is_empty()) {
      const BankSpec banks = core.layout().arch->banks;
      const uint32_t in_banks = banks.count * banks.bytes - 1;
      const auto walk_of = [&](BankedOperand operand) __attribute__((always_inline)) {
        const uint32_t* const descriptor = registers + operand.descriptor;
        if (operand.bytes == 0) return uint64_t{0};
        return uint64_t{descriptor[2]} << 32 | ((descriptor[0] + linker_offset(core.program(), descriptor)) & in_banks);
      };
      key.first_source = walk_of(step.banked.first_source);
      key.second_source = walk_of(step.banked.second_source);
      key.destination = walk_of(step.banked.destination);
    }
    Entry& entry = entries_[key.hash()];
    if (entry.key != key) entry = {key, time_of_elements(core, step, {}, kNever, key.end - key.first)};
    return entry.span;
  }

 private:
  static constexpr unsigned kHashBits = 10;

  struct Key {
    const Step* step = nullptr;
    uint32_t first = 0;
    uint32_t end = 0;
    /// Each has its stride, and its address within the banks.
    uint64_t first_source = 0;
    uint64_t second_source = 0;
    uint64_t destination = 0;

    bool operator==(const Key&) const = default;
    size_t hash() const {
      const uint64_t mixed = first_source + (second_source << 7) + (destination << 14) + (uint64_t{end} << 21) +
                             (uint64_t{step->first_operation} << 40);
      return mixed * 0x9E3779B97F4A7C15U >> (64 - kHashBits);
    }
  };
  struct Entry {
    Key key;
    VectorSpan span;
  };

  std::array<Entry, size_t{1} << kHashBits> entries_;
};

}  // namespace weft
