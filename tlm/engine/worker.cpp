// The engine's inner loop. It takes each PE through its moves and its core's turn, and keeps the agenda.

#include "tlm/engine/worker.hpp"

#include "tlm/engine/data_moves.hpp"
#include "tlm/engine/element_turn.hpp"

namespace weft {
namespace {

using pe::Tile;

/// A shorter wait is cheaper to sit through than to set a timer for.
constexpr Cycle kShortestTimer = 4;
constexpr ptrdiff_t kPrefetchDistance = 2;
constexpr size_t kTilesInCache = 256;

/// Fetches the tile's queues and first lanes, and what its core looks at first. Its first line says where that is.
/// Fetching more would slow a mesh that is too large for any cache.
[[gnu::always_inline]] inline void prefetch_body(Tile& tile) {
  constexpr size_t kLine = 64;
  constexpr size_t kLines = 7;
#pragma GCC unroll 8
  for (size_t line = 1; line < kLines; ++line) __builtin_prefetch(tile.bytes().data() + line * kLine, 1);
  const std::byte* const core = &tile.layout->core_offset.from(&tile);
  __builtin_prefetch(core + kLine, 1);
  __builtin_prefetch(core + 2 * kLine, 1);
}

}  // namespace

Worker::Worker(const Surroundings& around)
    : fabric_(around.fabric),
      input_arbiter_(around.input_arbiter),
      agenda_(around.agenda),
      leads_(around.leads),
      is_watched_(is_probed(*around.journal) || around.stalls->any()),
      cycle_{around.journal},
      watched_io_(fabric_->design().mesh, cycle_, *around.stalls, around.messages),
      io_(fabric_->design().mesh, cycle_, *around.stalls, around.messages),
      watched_moves_(*fabric_, *agenda_, cycle_, *around.stalls, *input_arbiter_),
      moves_(*fabric_, *agenda_, cycle_, *around.stalls, *input_arbiter_),
      ahead_(*around.leads, *around.journal) {}

template <class Io>
[[gnu::noinline]] Cycle Worker::ask_scheduler(PeIndex pe, Tile& tile, QueueMask freed, Io& io) {
  io.visit(tile, freed);
  tile.starved_microthreads = 0;
  const LocalCode* const code = tile.layout->local_code;
  if (code != nullptr && leads_->of(pe).lead && ahead_.stays_ahead(pe, tile, io))
    return leads_->of(pe).lead->outcome.until;
  const Cycle wake = run_core(tile.core(), io);
  if (code == nullptr || !code->is_worth_starting(tile.core().task().step)) return wake;
  const std::optional<Cycle> until = ahead_.start(pe, tile, io);
  // The turn may have sent a wavelet or made room for one, which must move while the core is ahead.
  const bool holds_wavelets = tile.occupied_outputs != 0 || tile.router.occupied() != 0;
  return until && !holds_wavelets ? *until : std::min(wake, until.value_or(kNever));
}

template <class Io>
[[gnu::always_inline]] inline Cycle Worker::take_turn(PeIndex pe, Tile& tile, QueueMask freed, Io& io) {
  if constexpr (!Io::kWatched) {
    if (tile.layout->element_code != nullptr && (tile.layout->local_code == nullptr || !leads_->of(pe).lead)) {
      if (ElementTurn turn(tile, freed, io); turn.take()) {
        if (turn.asks_for_pipeline()) senders_.push_back(pe);
        return turn.wake();
      }
    }
  }
  return ask_scheduler(pe, tile, freed, io);
}

template <class Moves, class Io>
[[gnu::always_inline]] inline void Worker::visit_each(std::span<const PeIndex> pes, Moves& moves, Io& io) {
  const Cycle now = io.now = cycle_.now;
  // The direction alternates, so that a cycle starts with the tiles that the last one left in the cache.
  const ptrdiff_t step = now % 2 == 0 ? 1 : -1;
  const ptrdiff_t prefetches_above = outgrows_cache_ ? 2 * kPrefetchDistance : PTRDIFF_MAX;
  ptrdiff_t at = step > 0 ? 0 : std::ssize(pes) - 1;
  for (ptrdiff_t left = std::ssize(pes); left > 0; --left, at += step) {
    if (left > prefetches_above) {
      __builtin_prefetch(&fabric_->at(pes[at + step * 2 * kPrefetchDistance]));
      prefetch_body(fabric_->at(pes[at + step * kPrefetchDistance]));
    }
    const PeIndex pe = pes[at];
    Tile& tile = fabric_->at(pe);
    const QueueMask freed = moves.move_all(pe, tile);
    bool again = moves.take_again();
    if (tile.has_core()) {
      const Cycle wake = take_turn(pe, tile, freed, io);
      if (wake < now + kShortestTimer || tile.inputs_visible_at > now) {
        again = true;
      } else if (wake != kNever && wake != tile.timer) {
        tile.timer = static_cast<uint32_t>(wake);
        agenda_->add_at(wake, pe);
      }
    }
    if (again) agenda_->add(pe);
  }
  if (moves.take_moved()) cycle_.journal->note_busy_until(now + 1);
}

[[gnu::noinline]] void Worker::visit_unwatched(std::span<const PeIndex> pes) {
  DataMoves moves(*fabric_, *agenda_, moves_, cycle_.now);
  visit_each(pes, moves, io_);
  cycle_.journal->wavelet_hops += moves.hops();
}

void Worker::visit(std::span<const PeIndex> pes, size_t due, Cycle now) {
  outgrows_cache_ = due > kTilesInCache;
  cycle_.now = now;
  if (!is_watched_ && !input_arbiter_->has_work()) return visit_unwatched(pes);
  visit_each(pes, watched_moves_, watched_io_);
}

void Worker::commit() {
  if (cycle_.writes.empty()) return;
  fabric_->commit(cycle_.writes, *cycle_.journal);
  for (const pe::SwitchWrite& write : cycle_.writes) {
    if (write.kind == pe::SwitchWrite::Kind::depart) continue;
    input_arbiter_->watch(write.pe);
    moves_.wake_senders(write.pe, fabric_->at(write.pe), {Port::L, Port::R, Port::U, Port::D, Port::C});
  }
  cycle_.writes.clear();
}

void Worker::bring_back(PeIndex pe, Cycle cycle) {
  Tile& tile = fabric_->at(pe);
  const Cycle until = leads_->of(pe).lead->outcome.until;
  io_.visit(tile);
  ahead_.bring_back(pe, tile, cycle, io_);
  if (tile.core().task().due < until) agenda_->add_at(tile.core().task().due, pe);
}

}  // namespace weft
