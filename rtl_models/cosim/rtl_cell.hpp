#pragma once

#include "rtl_models/cosim/rtl_options.hpp"
#include "rtl_models/systemc/working_set.hpp"

namespace weft {

struct RtlFault {
  RtlSite site;
  std::string cause;
};

/// What the Verilated parts of one mesh share.
struct RtlContext {
  RtlOptions options;
  /// Only the first fault is kept, and no RTL is evaluated after it.
  std::optional<RtlFault> fault;
  /// These PEs have a part that has taken an edge since the list was last cleared. A PE may be listed more than once.
  std::vector<PeIndex> clocked;
  /// Each router that has taken an edge is listed with the colors on its `teardown_o`, since no event shows those.
  std::vector<std::pair<PeIndex, ColorMask>> teardowns;
};

/// Clocks one Verilated instance, evaluates it no more than it must, and notes what goes wrong in it.
class RtlCell {
 public:
  /// `scope` is the PE's name. All inputs start at 0.
  RtlCell(RtlContext& context, RtlModule& module, const RtlSite& site, const std::string& scope)
      : RtlCell(context, module, site, scope, ports_of(site.kind)) {}
  /// This is for a module whose `ports` are not the part's default ones. They must outlive the cell.
  RtlCell(RtlContext& context, RtlModule& module, RtlSite site, const std::string& scope,
          std::span<const PortSpec> ports);

  const Pin* pins() const { return pins_.data(); }
  /// Weft's own RTL holds its state while it has nothing to do. Nothing is assumed of other RTL.
  bool needs_every_edge() const { return needs_every_edge_; }

  /// Evaluates the instance after its inputs have changed.
  void settle(bool rst_n);
  void rising_edge();
  /// Takes the edges of a reset, as many as RtlOptions asks for.
  void reset();
  /// That input keeps its value in edges that the mesh does not see. All others are 0 there.
  void hold(const Pin& input) { held_.push_back(input); }
  /// Runs `work`, which may take such edges with unseen_edge(), and then gives the inputs their values back. Call it
  /// after reset(), and the instance stays out of reset from then on.
  void unseen_by_mesh(const std::function<void()>& work);
  RtlStop unseen_edge(bool rst_n);
  /// Evaluates the instance for inputs that will not stay, so nothing that goes wrong counts.
  void try_inputs() { instance_.evaluate(); }
  /// This is for a module whose owner drives the clock, and gives it only inputs that its assertions may judge.
  void evaluate() {
    if (context_.fault) return;
    if (const RtlStop stop = instance_.evaluate()) fail(*stop);
  }
  void note_edge() { context_.clocked.push_back(site_.pe); }
  /// Adds what evaluate() touches.
  void add_to(WorkingSet& working_set) const;
  void note_teardowns(ColorMask colors) { context_.teardowns.emplace_back(site_.pe, colors); }
  void note_traffic();
  /// Fails unless that output, which has just been reset, is all zeros.
  void require_cleared(const Pin& output);
  void fail(std::string cause);

 private:
  /// A link settles in a few rounds, so this many in one cycle are a loop through the RTL.
  static constexpr unsigned kMostRounds = 1000;

  RtlContext& context_;
  RtlInstance& instance_;
  RtlSite site_;
  std::span<const PortSpec> ports_;
  std::vector<Pin> pins_;
  std::vector<Pin> held_;
  bool needs_every_edge_;
  /// It has come out of reset ahead of the mesh. An asynchronous reset must not reach it again.
  bool is_ahead_of_reset_ = false;
  /// The last evaluation stopped for this reason. An assertion in combinational logic counts only once the inputs have
  /// settled.
  RtlStop unsettled_stop_;
  bool has_started_ = false;
  bool has_had_traffic_ = false;
  unsigned rounds_ = 0;
};

}  // namespace weft
