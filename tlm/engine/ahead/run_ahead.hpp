// While a core runs only local steps, nothing outside can see it, so it need not wait for the clock. If something
// does look before its time is up, the core goes back to a checkpoint and runs again up to that cycle. So every run
// has the same cycles and the same state as if each step had been scheduled.
#pragma once

#include <map>

#include "tlm/engine/ahead/local_interpreter.hpp"
#include "tlm/engine/fabric.hpp"
#include "tlm/pe/tile_io.hpp"

namespace weft {

/// A core's lead over the clock.
struct Lead {
  Checkpoint checkpoint;
  LocalInterpreter::Outcome outcome;
};

/// Which of a block's cores are ahead. Its threads share it, and each touches only the PEs that it visits.
class Leads {
 public:
  /// Translates the block's programs.
  explicit Leads(const Fabric& fabric);

  struct Entry {
    std::unique_ptr<Lead> lead;
    /// After a lead was of no use, the next one waits until this cycle.
    uint32_t not_before = 0;
    /// A lead may be twice as long for each that has lasted, since a longer one wastes more if it is cut short.
    uint8_t doublings = 0;
    /// The last lead has ended only because it was long enough.
    bool has_met_horizon = false;
  };
  Entry& of(PeIndex pe) { return entries_[pe]; }
  /// There are no entries if no program has local code.
  bool is_ahead(PeIndex pe) const { return pe < entries_.size() && entries_[pe].lead; }
  /// A core whose checkpoint grows beyond this takes shorter leads.
  size_t checkpoint_bytes() const { return checkpoint_bytes_; }

  /// No core runs ahead into this cycle or beyond it.
  Cycle horizon = 0;

 private:
  size_t checkpoint_bytes_;
  std::map<const Program*, LocalCode> codes_;
  std::vector<Entry> entries_;
};

/// Lets the cores that one thread visits run ahead.
class RunAhead {
 public:
  RunAhead(Leads& leads, Journal& journal) : leads_(leads), journal_(journal) {}

  /// Call it after the core's turn in a cycle, if its task's next step is worth starting from. Returns the cycle in
  /// which the PE is next due, if its core is now ahead.
  std::optional<Cycle> start(PeIndex pe, pe::Tile& tile, pe::TileIoBase& io);
  /// Call it before the turn of a core that is ahead. Returns whether it still is, and so needs no turn.
  bool stays_ahead(PeIndex pe, pe::Tile& tile, pe::TileIoBase& io);
  /// Ends a core's lead, so that it has run the cycles before `cycle` and no others.
  void bring_back(PeIndex pe, pe::Tile& tile, Cycle cycle, CoreIo& io);

  /// How many more leads this thread has started than ended.
  int64_t balance() const { return balance_; }

 private:
  LocalInterpreter& interpreter();
  void run_again(Lead& lead, pe::Tile& tile, Cycle horizon, CoreIo& io);

  Leads& leads_;
  Journal& journal_;
  /// It is large, and many runs never need it.
  std::unique_ptr<LocalInterpreter> interpreter_;
  LoopRecordings recordings_;
  std::vector<std::unique_ptr<Lead>> spares_;
  int64_t balance_ = 0;
};

}  // namespace weft
