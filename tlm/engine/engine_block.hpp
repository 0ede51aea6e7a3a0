#pragma once

#include <deque>

#include "tlm/engine/element_code.hpp"
#include "tlm/engine/pipelines/pipelines.hpp"
#include "tlm/engine/thread_watch.hpp"
#include "tlm/engine/worker.hpp"

namespace weft {

/// A block in the tlm view. In each cycle it visits only the PEs that may have something to do.
class EngineBlock final : public Block {
 public:
  /// `pes` are in ascending order.
  EngineBlock(const BlockContext& context, std::span<const PeIndex> pes, Cuts cuts, unsigned threads = 1);

  void drive_requests(Cycle now) override;
  void drive_readies(Cycle now) override;
  /// It also makes every move within the block, and runs the cores.
  void drive_beats(Cycle now) override;
  void commit(Cycle now) override;

  Cycle next_work(Cycle now) const override {
    return std::min(agenda_.first_work(now), std::max(pipelines_.next_event(), now));
  }
  bool is_polled() const override { return !fabric_->cuts().empty(); }
  void wake(PeIndex pe) override { agenda_.add(pe); }
  Core core(PeIndex pe) override;

  std::shared_ptr<const MachineState> state() const override { return fabric_; }
  EdgeState state_of(const Edge& edge) const override { return fabric_->state_of(edge); }

  /// Lets cores and pipelines run ahead of the clock, but not into `horizon`. In a run with a probe or stalls they
  /// never do.
  void allow_leads(Cycle horizon);
  /// Brings all that is ahead back to the start of `cycle`, and lets none start again.
  void end_leads(Cycle cycle);
  /// Does that for one PE, and lets it start again.
  void end_lead(PeIndex pe, Cycle cycle);

  Fabric& fabric() const { return *fabric_; }

 private:
  /// What a thread other than the first writes to. It is aligned so that no two threads share a cache line.
  struct alignas(64) Helper {
    Journal journal;
    Agenda agenda;
    std::unique_ptr<Worker> worker;
  };

  void take_due_pes(Cycle now);
  void visit_in_parallel(size_t threads, Cycle now);
  bool has_leads() const;

  BlockContext context_;
  std::shared_ptr<Fabric> fabric_;
  std::map<const Program*, ElementCode> element_codes_;
  Leads leads_;
  Agenda agenda_;
  Pipelines pipelines_;
  InputArbiter input_arbiter_;
  std::unique_ptr<Worker> worker_;
  std::deque<Helper> helpers_;
  ThreadWatch thread_watch_;
  std::vector<PeIndex> due_;
  /// How many of them are due by a timer.
  size_t timed_ = 0;
};

}  // namespace weft
