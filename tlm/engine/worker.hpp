#pragma once

#include "tlm/engine/ahead/run_ahead.hpp"
#include "tlm/engine/tile_moves.hpp"

namespace weft {

inline bool is_probed(const Journal& journal) { return journal.keeps_events || journal.instruction_probe != nullptr; }

/// Visits PEs on one thread. A visit makes all the moves that start at a PE in one cycle, and runs its core. It writes
/// only to that PE and its neighbours, and the order of visits does not matter.
class Worker {
 public:
  struct Surroundings {
    Fabric* fabric;
    const Stalls* stalls;
    InputArbiter* input_arbiter;
    MessagePort* messages;
    Journal* journal;
    Agenda* agenda;
    Leads* leads;
  };

  explicit Worker(const Surroundings& around);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// The PEs are some of the `due` that the cycle has.
  void visit(std::span<const PeIndex> pes, size_t due, Cycle now);
  /// Call it after every worker's visits of the cycle.
  void commit();
  /// Ends the lead of a core that is ahead, so that it has run the cycles before `cycle`.
  void bring_back(PeIndex pe, Cycle cycle);
  /// How many more leads it has started than ended.
  int64_t balance_of_leads() const { return ahead_.balance(); }
  /// It holds the writes that commit() will carry out.
  pe::CycleContext& cycle() { return cycle_; }
  /// The PEs that have asked for a pipeline. The caller empties the list.
  std::vector<PeIndex>& senders() { return senders_; }

 private:
  template <class Moves, class Io>
  void visit_each(std::span<const PeIndex> pes, Moves& moves, Io& io);
  /// These run the core's cycle, and return when it next needs one, unless a queue changes first.
  template <class Io>
  Cycle take_turn(PeIndex pe, pe::Tile& tile, QueueMask freed, Io& io);
  template <class Io>
  Cycle ask_scheduler(PeIndex pe, pe::Tile& tile, QueueMask freed, Io& io);
  void visit_unwatched(std::span<const PeIndex> pes);

  Fabric* fabric_;
  InputArbiter* input_arbiter_;
  Agenda* agenda_;
  Leads* leads_;
  /// The run records events or has stalls.
  bool is_watched_;
  bool outgrows_cache_ = false;
  pe::CycleContext cycle_;
  pe::TileIo<true> watched_io_;
  pe::TileIo<false> io_;
  TileMoves<true> watched_moves_;
  TileMoves<false> moves_;
  RunAhead ahead_;
  std::vector<PeIndex> senders_;
};

}  // namespace weft
