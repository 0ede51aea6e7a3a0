#pragma once

#include <memory>

#include "tlm/engine/agenda.hpp"
#include "tlm/engine/ahead/vector_columns.hpp"
#include "tlm/engine/pipelines/timetable.hpp"

namespace weft {

/// A pipeline that runs ahead of the clock. Its wavelets are taken out of their tiles, and its threads have done their
/// elements at once. end() puts all that as it would be in any cycle on the way.
class Pipeline {
 public:
  /// What it acts on besides its tiles.
  struct Surroundings {
    Agenda& agenda;
    /// Its journal is the run's.
    CoreIo& io;
    VectorColumns& columns;
  };

  /// Until when the pipeline needs a part of one PE. Each is the first cycle in which it no longer does.
  struct Claim {
    PeIndex pe = 0;
    Cycle router = 0;
    Cycle output_queue = 0;
    Cycle core = 0;
  };

  /// The first thread sends `count` wavelets. Returns null, and changes nothing, if an element cannot be done at once,
  /// such as one that breaks a rule.
  static std::unique_ptr<Pipeline> start(std::vector<Stage> stages, WaveletNumber count, Cycle now,
                                         const Surroundings& around);

  /// About how much memory one takes, with its checkpoints.
  static size_t bytes_for(std::span<const Stage> stages, WaveletNumber count);

  size_t bytes() const { return bytes_; }
  PeIndex sender() const { return stages_.front().pe(); }
  Cycle started_in() const { return start_; }
  /// It must be ended in this cycle at the latest.
  Cycle until() const { return until_; }
  /// A PE may have several.
  std::span<const Claim> claims() const { return claims_; }
  /// The next cycle in which release() or end() must be called.
  Cycle next_event() const;

  /// Lets the threads go on that have done their last elements before `cycle`, which must be before until().
  void release(Cycle cycle);
  /// Leaves its tiles as they are at the start of `cycle`, and puts them on the agenda. Returns how much of its
  /// timetable has come true, from 0 to 1.
  double end(Cycle cycle);

 private:
  using Progress = Timetable::Progress;

  struct WorkingThread {
    uint32_t stage = 0;
    /// The cycle after its last element, or kNever.
    Cycle done_at = kNever;
    bool wrote_variable = false;
    std::unique_ptr<Checkpoint> checkpoint;
  };
  struct Grant {
    pe::RoundRobinArbiter* arbiter;
    pe::RoundRobinArbiter before;
    uint32_t stage;
  };

  Pipeline(std::vector<Stage> stages, WaveletNumber count, Cycle now, const Surroundings& around);

  uint32_t* data_at(uint32_t stage, WaveletNumber number) { return &data_[origins_[stage] + number]; }
  bool gather_data(WaveletNumber count);
  bool run_threads();
  bool run_elements(WorkingThread& thread, WaveletNumber end);
  void find_end(WaveletNumber count);
  void make_claims();
  void take_wavelets();
  void let_go(const WorkingThread& thread, const Timetable::Outcome& outcome, Cycle cycle);
  void put_back(const Timetable::Outcome& outcome, Cycle cycle);

  Surroundings around_;
  std::vector<Stage> stages_;
  size_t bytes_;
  Cycle start_;
  Cycle until_ = 0;
  Timetable timetable_;
  Timetable::Outcome whole_;
  /// The wavelets that each thread sends, in a run of their own. For each stage, where its wavelet 0 is.
  std::vector<uint32_t> data_;
  std::vector<ptrdiff_t> origins_;
  /// Those that still work, with the first to be done at the back.
  std::vector<WorkingThread> threads_;
  std::vector<Grant> grants_;
  std::vector<Claim> claims_;
};

}  // namespace weft
