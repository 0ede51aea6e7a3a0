#include "tlm/engine/pipelines/pipelines.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr int64_t kFirstWavelets = 1024;
constexpr uint8_t kMostWaveletDoublings = 5;
/// This bounds the wavelets times the stages, which keeps a run quick to answer Ctrl-C and its memory small.
constexpr int64_t kMostMoves = int64_t{1} << 26;
/// A pipeline that is cut off has worked out the way of each wavelet in vain from there on. So it takes at least this
/// many wavelets for each stage of its longest branch.
constexpr int64_t kWaveletsPerStage = 2;
/// The vectors that would take more than this in all are stepped.
constexpr size_t kMostBytes = size_t{256} << 20;
/// A pipeline that ends with less of its timetable used has saved no time.
constexpr double kLeastUsefulShare = 0.25;
constexpr Cycle kFirstPause = 16;
constexpr uint8_t kMostUselessTries = 8;

int64_t longest_branch(std::span<const Stage> stages) {
  int64_t length = 1;
  for (uint32_t at = stages.back().parent; at != Stage::kNoParent; at = stages[at].parent) ++length;
  return length;
}

}  // namespace

Pipelines::Pipelines(Fabric& fabric, Leads& leads, Agenda& agenda, const BlockContext& context)
    : fabric_(fabric),
      leads_(leads),
      agenda_(agenda),
      cycle_{&context.journal},
      io_(context.design.mesh, cycle_, context.stalls, nullptr),
      finder_(fabric) {}

void Pipelines::serve(Cycle now) {
  while (next_event() <= now) {
    Pipeline& pipeline = *events_.begin()->second;
    if (pipeline.until() <= now) {
      end(pipeline, now);
      continue;
    }
    auto event = events_.extract(events_.begin());
    pipeline.release(now);
    event.key() = pipeline.next_event();
    events_.insert(std::move(event));
  }
}

bool Pipelines::could_disturb(PeIndex pe, Cycle now) const {
  const Pipeline::Claim& claim = entries_[pe].claim;
  if (now >= claim.router) return false;
  pe::Tile& tile = fabric_.at(pe);
  if (now < claim.core || tile.router.occupied() != 0 || tile.occupied_outputs != 0) return true;
  // What else a core does reaches the fabric only in a later cycle.
  if (now >= claim.output_queue) return false;
  const Core core = tile.core();
  const Thread& task = core.task();
  return core.state().live_microthreads != 0 ||
         (task.step != kNoStep && task.due <= now && (*tile.layout->element_code)[task.step].may_use_output_queue);
}

bool Pipelines::end_disturbed(std::span<const PeIndex> due, Cycle now) {
  const size_t before = events_.size();
  for (const PeIndex pe : due) {
    if (could_disturb(pe, now)) end(*entries_[pe].pipeline, now);
  }
  return events_.size() != before;
}

void Pipelines::start(std::span<const PeIndex> senders, std::vector<PeIndex>& due, Cycle now) {
  if (leads_.horizon < now + kShortestPipeline) return;
  entries_.resize(fabric_.design().mesh.size());
  const size_t before = events_.size();
  for (const PeIndex sender : senders) {
    if (now >= entries_[sender].not_before && !try_to_start(sender, now)) note_useless_try(sender, now);
  }
  if (events_.size() != before) std::erase_if(due, [&](PeIndex pe) { return now < entries_[pe].claim.core; });
}

bool Pipelines::try_to_start(PeIndex sender, Cycle now) {
  std::vector<Stage> stages = finder_.find(sender, [&](PeIndex pe, bool with_thread) {
    return now >= entries_[pe].claim.router && !(with_thread && leads_.is_ahead(pe));
  });
  const WaveletNumber count = stages.empty() ? 0 : wavelets_for(stages, now);
  if (count == 0 || bytes_ + Pipeline::bytes_for(stages, count) > kMostBytes) return false;
  if (!columns_) columns_ = std::make_unique_for_overwrite<VectorColumns>();
  std::unique_ptr<Pipeline> pipeline = Pipeline::start(std::move(stages), count, now, {agenda_, io_, *columns_});
  if (!pipeline) return false;
  for (const Pipeline::Claim& claim : pipeline->claims()) {
    Entry& entry = entries_[claim.pe];
    entry.pipeline = pipeline.get();
    entry.claim = {claim.pe, std::max(entry.claim.router, claim.router),
                   std::max(entry.claim.output_queue, claim.output_queue), std::max(entry.claim.core, claim.core)};
  }
  bytes_ += pipeline->bytes();
  events_.emplace(pipeline->next_event(), std::move(pipeline));
  return true;
}

/// Returns 0 if the pipeline is not worth starting.
WaveletNumber Pipelines::wavelets_for(std::span<const Stage> stages, Cycle now) const {
  const int64_t held = -std::ranges::min(stages, {}, &Stage::head).head;
  const int64_t worthwhile = kWaveletsPerStage * longest_branch(stages);
  const int64_t wanted = std::max(kFirstWavelets << entries_[stages.front().pe()].doublings, worthwhile);
  const int64_t most = std::min({wanted, static_cast<int64_t>(leads_.horizon - now),
                                 kMostMoves / std::ssize(stages) - held, Timetable::kMostWavelets - held});
  const int64_t left = stages.front().elements_left();
  const bool is_slow = std::ranges::any_of(stages, [](const Stage& stage) {
    return stage.element != nullptr && stage.element->step->cost > Timetable::kMostElementCycles;
  });
  return is_slow || most < std::min(left, worthwhile) ? 0 : static_cast<WaveletNumber>(std::min(left, most));
}

void Pipelines::note_useless_try(PeIndex sender, Cycle now) {
  Entry& entry = entries_[sender];
  entry.not_before = now + (kFirstPause << 2 * entry.useless_tries);
  entry.useless_tries = std::min<uint8_t>(entry.useless_tries + 1, kMostUselessTries);
  entry.doublings = 0;
}

void Pipelines::end(Pipeline& pipeline, Cycle cycle) {
  const auto [first, last] = events_.equal_range(pipeline.next_event());
  const auto event = std::find_if(first, last, [&](const auto& each) { return each.second.get() == &pipeline; });
  const double used = pipeline.end(cycle);
  bytes_ -= pipeline.bytes();
  for (const Pipeline::Claim& claim : pipeline.claims()) {
    if (Entry& entry = entries_[claim.pe]; entry.pipeline == &pipeline) entry.claim = {};
  }
  if (cycle < pipeline.started_in() + kShortestPipeline / 2 || used < kLeastUsefulShare) {
    note_useless_try(pipeline.sender(), cycle);
  } else {
    Entry& sender = entries_[pipeline.sender()];
    sender.useless_tries = 0;
    if (cycle >= pipeline.until() && sender.doublings < kMostWaveletDoublings) ++sender.doublings;
  }
  events_.erase(event);
}

void Pipelines::end_at(PeIndex pe, Cycle cycle) {
  // A claim that ends with this cycle may be that of a thread which has not been released yet.
  if (!empty() && entries_[pe].claim.router >= cycle) end(*entries_[pe].pipeline, cycle);
}

void Pipelines::end_all(Cycle cycle) {
  while (!empty()) end(*events_.begin()->second, cycle);
}

}  // namespace weft
