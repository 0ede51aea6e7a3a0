#pragma once

#include "tlm/engine/ahead/checkpoint.hpp"
#include "tlm/engine/ahead/contiguous_vector.hpp"
#include "tlm/engine/ahead/local_code.hpp"
#include "tlm/engine/ahead/loops/recordings.hpp"
#include "tlm/engine/ahead/vector_columns.hpp"
#include "tlm/engine/ahead/vector_time.hpp"

namespace weft {

/// Remembers which variables some addresses lie in, since a loop asks about the same few again and again.
class ExtentCache {
 public:
  struct Entry {
    const Program* program = nullptr;
    ByteAddress address = 0;
    Extent extent;
  };
  Entry& entry_for(ByteAddress address) { return entries_[address * kSpread >> kShift]; }

 private:
  /// Fibonacci hashing keeps arrays of equal size apart.
  static constexpr uint32_t kSpread = 0x9E3779B1;
  static constexpr unsigned kShift = 26;

  std::array<Entry, (UINT32_MAX >> kShift) + 1> entries_;
};

/// Which accesses to the frame have passed their checks since the frame or its locals last changed. Each mask has a bit
/// for each of the first words, and there is one for 16 bits and one for 32.
struct FrameChecks {
  std::array<uint64_t, 2> loads{};
  std::array<uint64_t, 2> stores{};
};

/// What the routines work on.
struct LocalRun {
  const Core* core = nullptr;
  const Program* program = nullptr;
  const LocalCode* code = nullptr;
  Checkpoint* checkpoint = nullptr;
  /// Its journal is the run's own, and takes what the core's functions report.
  CoreIo* io = nullptr;
  /// It is null if the run may use none.
  LoopRecordings* recordings = nullptr;
  bool has_sought_recording = false;
  std::byte* memory = nullptr;
  /// It is null if the program has no variables in its stack.
  Locals* locals = nullptr;
  ByteAddress stack = 0;
  ByteAddress frame = 0;
  FrameChecks passed;

  /// No step starts in this cycle or later. A routine ends the run by setting it to 0.
  Cycle horizon = 0;
  /// Cutting a vector in two is slow, so a whole one may move the horizon on, but not beyond `limit`. `reach` is where
  /// it was last.
  Cycle limit = 0;
  Cycle reach = 0;
  Cycle due = 0;
  Cycle datapath_due = 0;
  Cycle busy_until = 0;
  /// One past the cycle of the last write to a top-level variable.
  Cycle written_until = 0;
  /// The step at which the run has ended would have broken a rule, and is half done.
  bool has_failed = false;
  /// The run has ended behind this recording.
  const LoopRecording* unplayed = nullptr;

  ExtentCache extents;
  VectorTimes times;
  LoopRecording::Scratch scratch;
  VectorColumns columns;
};

/// Returns to the interpreter's loop, which goes on with `next` in cycle `due`.
[[gnu::always_inline]] inline const Instruction* leave_at(const Instruction* next, LocalRun& run, Cycle due) {
  run.due = due;
  return next;
}

/// Goes on with the next instruction.
[[gnu::always_inline]] inline const Instruction* proceed(const Instruction* at, uint32_t* registers, LocalRun& run,
                                                         Cycle due) {
  return at[1].routine(at + 1, registers, run, due);
}

/// Ends the run, and leaves the step to the scheduler, which reports the broken rule.
inline const Instruction* fail_at(const Instruction* at, LocalRun& run, Cycle due) {
  run.has_failed = true;
  run.horizon = 0;
  return leave_at(at, run, due);
}

template <bool Immediate>
[[gnu::always_inline]] inline uint32_t operand_b(const Instruction* at, const uint32_t* registers) {
  return Immediate ? at->immediate : registers[at->b];
}

}  // namespace weft
