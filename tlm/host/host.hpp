#pragma once

#include <deque>
#include <functional>
#include <map>

#include "tlm/design/explain.hpp"
#include "tlm/host/host_share.hpp"
#include "tlm/pe/core.hpp"

namespace weft {

struct CallSite;

/// A core that runs ahead of the clock must come back before its memory is used, but not for its host port.
enum class CoreUse : uint8_t { host_port, memory };
/// Gives a PE's core, as it is between two cycles.
using CoreFinder = std::function<Core(PeIndex, CoreUse)>;

/// Carries out the host's calls, the same way in every view. docs/microarchitecture.md has its timing.
class Host {
 public:
  /// Without a `script`, it makes the design's own calls. Of the `stalls`, only a replay holds it back.
  /// With `ranks` it serves only this rank's PEs, and all ranks must call complete_cycle() and stuck_call() together.
  Host(const Design& design, HostScript* script, RuleSet allowed, Stalls stalls, Ranks* ranks = nullptr);

  /// Acts once the cores have run `cycle`, and adds to `woken` the PEs that have something new to do in the next one.
  /// Returns the next cycle in which it must act even if no core does, or kNever.
  Cycle complete_cycle(Cycle cycle, const CoreFinder& cores, Journal& journal, std::vector<PeIndex>& woken);

  bool has_made_calls() const { return !calls_.empty() || design_->host_interface.has_ports; }
  /// It has made calls, all of them have finished, and it will make no more.
  bool has_finished() const { return has_no_more_calls_ && has_made_calls() && finished_ == calls_.size(); }
  /// Returns whether all its calls have finished, and the run is over.
  bool has_stopped() const { return has_stopped_; }
  /// The last cycle of the run, once that is known.
  Cycle last_cycle() const { return stop_at_; }
  /// Returns a note for each place where the host read something other than what was expected.
  const std::vector<Note>& misses() const { return misses_; }
  /// Returns which call cannot finish, and at which PEs. Call it once nothing can move.
  std::optional<StuckCall> stuck_call() const;
  /// Returns the calls of a live script.
  std::vector<HostCall> recording() const;

 private:
  enum class Stage : uint8_t { between_calls, travelling, offered, passing, copying, streaming, launched };

  struct Progress {
    Cycle due = 0;
    uint32_t call = 0;
    /// The words of a stream that have moved.
    uint32_t moved = 0;
    Stage stage = Stage::between_calls;
  };
  struct Issued {
    const HostCall* call = nullptr;
    /// The PEs of this rank that have not finished it, and the ranks that have such PEs.
    PeIndex unfinished = 0;
    unsigned unfinished_ranks = 0;
    Cycle made = 0;
    std::vector<uint32_t> read;
  };
  /// What one cycle's work needs.
  struct Turn {
    Cycle cycle;
    const CoreFinder& cores;
    Journal& journal;
    std::vector<PeIndex>& woken;
  };

  void issue_calls(const Turn& turn);
  const HostCall* next_call(const Turn& turn);
  void advance(PeIndex pe, const Turn& turn);
  /// When its next call reaches a PE that is free from `now` on. Calls travel eastwards.
  Cycle arrival_at(PeIndex pe, Cycle now) const;
  /// Returns whether the PE may get further in this cycle.
  bool take_step(PeIndex pe, const Turn& turn);
  CallSite site_of(PeIndex pe, const Turn& turn);
  void offer(PeIndex pe, const Turn& turn);
  bool stream(PeIndex pe, const Turn& turn);
  /// During a replay the host takes no time, and this returns true at once.
  bool sleep(PeIndex pe, Stage stage, Cycle until, const Turn& turn);
  /// Returns whether a replay holds back the host's next step at the PE. If not, the caller must take that step.
  bool is_held(PeIndex pe, const Turn& turn);
  void finish(PeIndex pe, const Turn& turn);
  /// Ends the calls that every rank has now finished.
  void end_calls(const Turn& turn);
  Progress& progress_of(PeIndex pe) { return pes_[pe - share_.pes().first]; }
  const Progress& progress_of(PeIndex pe) const { return pes_[pe - share_.pes().first]; }
  void compare(const Issued& issued);

  const Design* design_;
  HostScript* script_;
  RuleSet allowed_;
  Stalls stalls_;
  HostShare share_;
  /// The last cycle in which a replay let the host take a step.
  Cycle released_in_ = kNever;
  /// A copy broke a rule, so the run ends with this cycle and the script must not go on.
  bool has_failed_ = false;
  std::deque<HostCall> live_calls_;
  std::deque<Issued> calls_;
  size_t finished_ = 0;
  /// The calls that all PEs of this rank have finished since end_calls().
  std::vector<uint32_t> just_finished_;
  /// The call that the host waits for.
  std::optional<size_t> awaited_;
  bool has_no_more_calls_ = false;
  Cycle stop_at_ = kNever;
  bool has_stopped_ = false;
  std::vector<Progress> pes_;
  /// The PEs that have taken every call so far.
  std::vector<PeIndex> idle_;
  std::map<Cycle, std::vector<PeIndex>> timers_;
  std::vector<Note> misses_;
};

}  // namespace weft
