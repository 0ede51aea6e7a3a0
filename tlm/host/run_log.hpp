#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <unordered_set>

#include "tlm/design/block.hpp"
#include "tlm/host/host.hpp"
#include "tlm/host/print_log.hpp"
#include "weft/design.hpp"
#include "weft/result.hpp"
#include "weft/run_options.hpp"

namespace weft {

/// Follows a run cycle by cycle, says when it must stop, and makes its Result. Every view uses it.
class RunLog {
 public:
  /// The design must outlive the log and its Result. With `ranks`, it is one rank's log, and only rank 0 has a Result.
  RunLog(const Design& design, RunOptions options, Ranks* ranks = nullptr);

  const RunOptions& options() const { return options_; }
  Journal& journal() { return journal_; }
  const Journal& journal() const { return journal_; }

  /// Returns whether the journal has a violation that will end the run with this cycle.
  bool has_error() const;

  bool has_host() const { return host_.has_value(); }
  /// Returns whether the host will stop the run after that cycle. It then needs to know when the mesh was last busy.
  bool host_stops_after(Cycle cycle) const { return host_ && cycle >= host_->last_cycle(); }
  /// Lets any host act, ahead of end_cycle(). See Host::complete_cycle.
  Cycle serve_host(Cycle cycle, const CoreFinder& cores, std::vector<PeIndex>& woken);

  /// Hands the cycle's events to the probe, and judges its violations.
  void end_cycle(Cycle cycle) {
    if (!journal_.events.empty() || !journal_.violations.empty() || !journal_.prints.empty()) digest(cycle);
  }
  /// Returns whether the run may go on to `cycle`: no rule is broken, and neither the limit nor the user stops it.
  bool may_reach(Cycle cycle) {
    if (!stopped_ && (cycle >= options_.max_cycles || ++calls_ % kCallsBetweenPolls == 0)) poll(cycle);
    return !stopped_;
  }
  void interrupt(Cycle cycle);
  bool has_stopped() const { return stopped_.has_value(); }

  /// Unless the run was stopped, nothing can move in `state`. `edges` are the design's, in order.
  Result conclude(std::shared_ptr<const MachineState> state, std::vector<EdgeState> edges = {});

 private:
  static constexpr unsigned kCallsBetweenPolls = 16;

  struct Stop {
    Status status;
    Cycle cycles;
    std::string reason;
  };
  struct Repeats {
    size_t diagnostic = 0;
    std::unordered_set<PeIndex> pes;
  };

  void digest(Cycle cycle);
  void judge_end(const MachineState& state, std::span<const EdgeState> edges, Result& result);
  void judge_end_with_host(const MachineState& state, std::optional<StuckCall> stuck, Result& result);
  void poll(Cycle cycle);
  void add(const Violation& violation, std::optional<Cycle> cycle);

  const Design* design_;
  RunOptions options_;
  bool leads_;
  Journal journal_;
  std::optional<Host> host_;
  PrintLog printed_;
  unsigned calls_ = 0;
  std::optional<Stop> stopped_;
  std::vector<Diagnostic> diagnostics_;
  /// It is keyed by rule, place and color, so that one mistake is one diagnostic.
  std::map<std::tuple<Rule, uint16_t, uint32_t, uint16_t, std::optional<Color>>, Repeats> repeats_;
};

}  // namespace weft
