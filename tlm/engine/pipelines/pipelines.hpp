// A vector that streams through a route which nothing else touches need not be decided afresh at each hop and cycle.
// Its whole timetable is worked out when it starts, and its PEs sleep. If one of them has to be visited for another
// reason, the pipeline ends there and then. So every run has the same cycles and the same state as if it had stepped.
#pragma once

#include <map>

#include "tlm/engine/ahead/run_ahead.hpp"
#include "tlm/engine/pipelines/pipeline.hpp"

namespace weft {

/// A block's pipelines that run ahead of the clock. Its calls are made between the visits of two cycles.
class Pipelines {
 public:
  /// Like the cores, no pipeline starts near the horizon of `leads`.
  Pipelines(Fabric& fabric, Leads& leads, Agenda& agenda, const BlockContext& context);

  bool empty() const { return events_.empty(); }
  /// The first cycle in which serve() has work.
  Cycle next_event() const { return empty() ? kNever : events_.begin()->first; }
  /// Call it before the cycle's PEs are taken from the agenda.
  void serve(Cycle now);
  /// Ends the pipelines that a visit to one of these PEs could disturb. Returns whether there were any.
  bool end_disturbed(std::span<const PeIndex> due, Cycle now);
  /// Starts one at each of the senders where it can, and takes the PEs that then sleep out of `due`.
  void start(std::span<const PeIndex> senders, std::vector<PeIndex>& due, Cycle now);

  /// Ends the pipeline that uses the PE, if there is one, at the start of `cycle`.
  void end_at(PeIndex pe, Cycle cycle);
  void end_all(Cycle cycle);

 private:
  struct Entry {
    /// The pipeline that the claim is for. It is valid while the claim on the router lasts.
    Pipeline* pipeline = nullptr;
    Pipeline::Claim claim;
    /// These are for the PE as a sender. After a try that was of no use, it waits ever longer.
    Cycle not_before = 0;
    uint8_t useless_tries = 0;
    /// A pipeline may take twice as many wavelets for each that has lasted, since a longer one wastes more if it is cut
    /// short.
    uint8_t doublings = 0;
  };

  bool try_to_start(PeIndex sender, Cycle now);
  WaveletNumber wavelets_for(std::span<const Stage> stages, Cycle now) const;
  bool could_disturb(PeIndex pe, Cycle now) const;
  void note_useless_try(PeIndex sender, Cycle now);
  void end(Pipeline& pipeline, Cycle cycle);

  Fabric& fabric_;
  Leads& leads_;
  Agenda& agenda_;
  pe::CycleContext cycle_;
  pe::TileIo<false> io_;
  StageFinder finder_;
  /// These are made at the first try, which many runs never have. The entries are by PE.
  std::unique_ptr<VectorColumns> columns_;
  std::vector<Entry> entries_;
  /// Each pipeline is here once, at its next event.
  std::multimap<Cycle, std::unique_ptr<Pipeline>> events_;
  size_t bytes_ = 0;
};

}  // namespace weft
