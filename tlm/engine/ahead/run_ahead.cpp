#include "tlm/engine/ahead/run_ahead.hpp"

#include "tlm/pe/executor.hpp"

namespace weft {
namespace {

constexpr Cycle kShortestLead = 512;
/// This keeps a run quick to answer Ctrl-C.
constexpr uint8_t kMostDoublings = 7;
/// A lead that is shorter has not paid for its checkpoint.
constexpr Cycle kUsefulLead = 12;
constexpr Cycle kPauseAfterUselessLead = 48;
constexpr size_t kMostSpareLeads = 4096;
/// All cores may be ahead at once, and their checkpoints should not double the run's memory.
constexpr size_t kBytesOfAllCheckpoints = size_t{16} << 20;
constexpr size_t kLeastCheckpointBytes = 10 << 10;

/// Returns whether each microthread waits for a queue, so that it uses neither the datapath nor the memory.
bool microthreads_wait(const Core& core, const pe::TileIoBase& io) {
  const CoreLayout& layout = core.layout();
  if (core.state().live_microthreads == 0) return true;
  if (layout.streams != 0 || layout.passes_messages || layout.has_fifos) return false;
  for (const unsigned unit : SetBits(core.state().live_microthreads)) {
    const Readiness ready = readiness(core, layout.steps[core.thread(unit).step], unit, io);
    if (ready.can_step || ready.has_hazard) return false;
  }
  return true;
}

}  // namespace

Leads::Leads(const Fabric& fabric)
    : checkpoint_bytes_(std::max(kLeastCheckpointBytes, kBytesOfAllCheckpoints / fabric.design().mesh.size())) {
  for (const std::unique_ptr<pe::TileLayout>& layout : fabric.layouts()) {
    if (!layout || !layout->core) continue;
    const Program& program = *layout->core->program;
    const LocalCode& code = codes_.try_emplace(&program, program).first->second;
    if (!code.has_any_start()) continue;
    layout->local_code = &code;
    entries_.resize(fabric.design().mesh.size());
  }
}

LocalInterpreter& RunAhead::interpreter() {
  if (!interpreter_) interpreter_ = std::make_unique_for_overwrite<LocalInterpreter>();
  return *interpreter_;
}

std::optional<Cycle> RunAhead::start(PeIndex pe, pe::Tile& tile, pe::TileIoBase& io) {
  const Core core = tile.core();
  Leads::Entry& entry = leads_.of(pe);
  const Cycle due = core.task().due;
  const bool has_datapath = due > io.now && core.state().datapath_due <= due;
  if (due >= leads_.horizon || io.now < entry.not_before || !has_datapath || core.state().flushing != 0 ||
      !microthreads_wait(core, io)) {
    return std::nullopt;
  }
  if (spares_.empty()) spares_.push_back(std::make_unique<Lead>());
  entry.lead = std::move(spares_.back());
  spares_.pop_back();
  ++balance_;

  Lead& lead = *entry.lead;
  lead.checkpoint.take(core);
  const Cycle horizon = std::min(leads_.horizon, due + (kShortestLead << entry.doublings));
  lead.outcome = interpreter().run(core, *tile.layout->local_code, {horizon, leads_.horizon}, lead.checkpoint, io,
                                   {&recordings_, entry.has_met_horizon});
  // The scheduler reports a broken rule, in its own cycle.
  if (lead.outcome.has_failed) run_again(lead, tile, core.task().due, io);
  const Cycle until = lead.outcome.until;
  recordings_.note_lead(until - due);
  entry.has_met_horizon = until >= horizon && lead.outcome.unplayed == nullptr;
  const size_t saved = lead.checkpoint.saved_bytes();
  if (saved > leads_.checkpoint_bytes() && entry.doublings > 0) --entry.doublings;
  if (2 * saved <= leads_.checkpoint_bytes() && until >= horizon && entry.doublings < kMostDoublings) ++entry.doublings;
  if (until < due + kUsefulLead) entry.not_before = static_cast<uint32_t>(until + kPauseAfterUselessLead);
  return until;
}

bool RunAhead::stays_ahead(PeIndex pe, pe::Tile& tile, pe::TileIoBase& io) {
  Leads::Entry& entry = leads_.of(pe);
  const bool is_alone = microthreads_wait(tile.core(), io);
  if (is_alone && io.now < entry.lead->outcome.until) return true;
  // Steps of no cost may have run in this cycle already, which is right unless a microthread goes ahead of them.
  bring_back(pe, tile, is_alone ? io.now + 1 : io.now, io);
  return false;
}

void RunAhead::bring_back(PeIndex pe, pe::Tile& tile, Cycle cycle, CoreIo& io) {
  Leads::Entry& entry = leads_.of(pe);
  Lead& lead = *entry.lead;
  if (lead.outcome.ran_before > cycle) {
    run_again(lead, tile, cycle, io);
    entry.doublings = 0;
    entry.not_before = static_cast<uint32_t>(cycle + kPauseAfterUselessLead);
  }
  if (lead.outcome.unplayed != nullptr) interpreter().play(*lead.outcome.unplayed, tile.core());
  journal_.written_until = std::max(journal_.written_until, lead.outcome.written_until);
  journal_.note_busy_until(lead.outcome.busy_until);
  if (spares_.size() < kMostSpareLeads) spares_.push_back(std::move(entry.lead));
  entry.lead.reset();
  --balance_;
}

void RunAhead::run_again(Lead& lead, pe::Tile& tile, Cycle horizon, CoreIo& io) {
  lead.checkpoint.restore(tile.core());
  lead.outcome = interpreter().run(tile.core(), *tile.layout->local_code, {horizon, horizon}, lead.checkpoint, io);
}

}  // namespace weft
