#include "sim/spread/rank_run.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace weft {
namespace {

/// The earliest cycle is the one that lies furthest before this. Some MPI libraries compare as if with a sign.
constexpr Cycle kFarthestCycle = INT64_MAX;

std::vector<PeIndex> pes_in(PeRange range) {
  std::vector<PeIndex> pes(range.size());
  std::iota(pes.begin(), pes.end(), range.first);
  return pes;
}

/// Every rank's log asks `keep_going` in the same cycles, and all of them get the answer of rank 0.
RunOptions stopping_together(RunOptions options, Ranks& ranks) {
  options.keep_going = [&ranks, own = std::move(options.keep_going)](Cycle cycle) {
    uint64_t stops = own && !own(cycle) ? 1 : 0;
    ranks.keep_largest({&stops, 1});
    return stops == 0;
  };
  return options;
}

}  // namespace

RankRun::RankRun(const Design& design, RunOptions options, bool keeps_events, Ranks& ranks)
    : design_(design),
      ranks_(ranks),
      log_(design, stopping_together(std::move(options), ranks), &ranks),
      cuts_(ranks, design.mesh),
      block_(context(keeps_events), pes_in(ranks.share(design.mesh)), cuts_.cuts(), log_.options().threads),
      host_work_(log_.has_host() ? 0 : kNever) {}

BlockContext RankRun::context(bool keeps_events) {
  log_.journal().keeps_events = keeps_events;
  return {design_, log_.options().stalls, log_.journal()};
}

Result RankRun::run(std::shared_ptr<const MachineState> whole) {
  const Cycle horizon = log_.options().max_cycles;
  block_.allow_leads(horizon);
  const Cycle reached = run_cycles_before(horizon);
  block_.end_leads(std::min(reached == kNever ? now_ : reached, horizon));
  run_cycles_before(kNever);

  Journal& journal = log_.journal();
  std::vector<uint64_t> hops{journal.wavelet_hops};
  gather(ranks_, hops);
  journal.wavelet_hops = std::accumulate(hops.begin(), hops.end(), uint64_t{0});
  gather(ranks_, journal.marks);
  return log_.conclude(std::move(whole), gather_edges());
}

Cycle RankRun::run_cycles_before(Cycle end) {
  Cycle cycle = join_journals().next_work;
  if (log_.has_stopped()) return kNever;
  while (cycle < end && log_.may_reach(cycle)) cycle = run_cycle(cycle);
  return cycle;
}

Cycle RankRun::run_cycle(Cycle cycle) {
  block_.drive_requests(cycle);
  cuts_.carry_requests();
  block_.drive_readies(cycle);
  cuts_.carry_readies();
  block_.drive_beats(cycle);
  cuts_.carry_beats();
  block_.commit(cycle);
  now_ = cycle + 1;
  if (log_.host_stops_after(cycle)) block_.end_leads(now_);
  if (log_.has_host() && !join_journals().has_error) serve_host(cycle);
  const Standing standing = join_journals();
  log_.end_cycle(cycle);
  // Only the log of rank 0 has seen the violations.
  if (standing.has_error) log_.interrupt(now_);
  return log_.has_stopped() ? kNever : standing.next_work;
}

void RankRun::serve_host(Cycle cycle) {
  const CoreFinder cores = [this](PeIndex pe, CoreUse use) {
    if (use == CoreUse::memory) block_.end_lead(pe, now_);
    return block_.core(pe);
  };
  std::vector<PeIndex> woken;
  host_work_ = log_.serve_host(cycle, cores, woken);
  for (const PeIndex pe : woken) block_.wake(pe);
}

RankRun::Standing RankRun::join_journals() {
  Journal& journal = log_.journal();
  const Cycle own_work = std::min(block_.next_work(now_), std::max(host_work_, now_));
  const size_t entries = journal.events.size() + journal.violations.size() + journal.prints.size();
  std::array<uint64_t, 5> largest{kFarthestCycle - std::min(own_work, kFarthestCycle), journal.busy_until,
                                  journal.written_until, log_.has_error() ? 1U : 0U, ranks_.leads() ? 0 : entries};
  ranks_.keep_largest(largest);
  const auto [earliness, busy_until, written_until, has_error, entries_to_gather] = largest;
  journal.busy_until = busy_until;
  journal.written_until = written_until;
  if (entries_to_gather > 0) {
    gather(ranks_, journal.events);
    gather(ranks_, journal.violations);
    gather(ranks_, journal.prints);
  }
  // A wavelet can cross a cut anew only in a cycle for which its sender or its receiver is on an agenda. The end of a
  // stall at a cut is the exception, so with stalls no cycle is skipped until all has long been still.
  const Stalls& stalls = log_.options().stalls;
  if (stalls.any() && now_ <= std::max(busy_until, stalls.replay_end()) + kLongestPause) return {now_, has_error != 0};
  return {earliness == 0 ? kNever : kFarthestCycle - earliness, has_error != 0};
}

std::vector<EdgeState> RankRun::gather_edges() {
  std::vector<EdgeState> edges;
  for (const Edge& edge : design_.edges) {
    const unsigned owner = ranks_.owner_of(edge.pe, design_.mesh);
    EdgeState& state = edges.emplace_back(owner == ranks_.rank() ? block_.state_of(edge) : EdgeState());
    if (owner != 0 && ranks_.leads()) {
      Parcel parcel = ranks_.receive(owner);
      parcel.take_list(state.unsent);
      parcel.take_list(state.sunk);
    } else if (owner != 0 && owner == ranks_.rank()) {
      Parcel parcel;
      parcel.put_list(state.unsent);
      parcel.put_list(state.sunk);
      ranks_.send(0, std::move(parcel));
    }
  }
  return edges;
}

}  // namespace weft
