#include "tlm/engine/block_run.hpp"

#include <algorithm>

#include "tlm/network/engine/packet_engine.hpp"

namespace weft {

/// The state of the whole mesh. It asks the block that has the PE.
class BlockRun::JoinedState final : public MachineState {
 public:
  void add(std::shared_ptr<const MachineState> block, const Area& area, Mesh mesh) {
    // With only one block there is no need for the table.
    if (!blocks_.empty()) {
      owners_.resize(mesh.size());
      for (const PeIndex pe : area.pes(mesh)) owners_[pe] = static_cast<uint32_t>(blocks_.size());
    }
    blocks_.push_back(std::move(block));
  }
  size_t owner_of(PeIndex pe) const { return owners_.empty() ? 0 : owners_[pe]; }

  TileState tile(PeIndex pe) const override { return blocks_[owner_of(pe)]->tile(pe); }
  std::span<const uint16_t> memory(PeIndex pe) const override { return blocks_[owner_of(pe)]->memory(pe); }
  bool is_at_rest(PeIndex pe) const override { return blocks_[owner_of(pe)]->is_at_rest(pe); }

 private:
  std::vector<std::shared_ptr<const MachineState>> blocks_;
  std::vector<uint32_t> owners_;
};

BlockRun::BlockRun(const Design& design, RunOptions options)
    : design_(design),
      log_(design, std::move(options)),
      packets_(net::make_tlm_network(design, log_.options())),
      state_(std::make_shared<JoinedState>()),
      core_finder_([this](PeIndex pe, CoreUse use) { return core_for_host(pe, use); }),
      outside_work_(packets_ || log_.has_host() ? 0 : kNever) {}

BlockRun::~BlockRun() = default;

BlockContext BlockRun::context() {
  return {design_, log_.options().stalls, log_.journal(), packets_ ? packets_->messages() : nullptr};
}

Cuts BlockRun::cuts_around(const Area& area) {
  const Mesh mesh = design_.mesh;
  Cuts cuts;
  for (const Coord at : area.boundary()) {
    for (const Port port : kMeshPorts) {
      const Coord beyond = step_towards(at, port);
      if (!mesh.contains(beyond) || area.contains(beyond)) continue;
      const RouterPort inside{mesh.index(at), port};
      cuts.outputs[inside] = &links_[inside];
      cuts.inputs[inside] = &links_[{mesh.index(beyond), opposite(port)}];
    }
  }
  return cuts;
}

void BlockRun::add(Block& block, const Area& area) {
  blocks_.push_back(&block);
  state_->add(block.state(), area, design_.mesh);
  is_polled_ = is_polled_ || block.is_polled();
}

EngineBlock& BlockRun::add_engine_block(const Area& area, Cuts cuts) {
  EngineBlock& block =
      engine_blocks_.emplace_back(context(), area.pes(design_.mesh), std::move(cuts), log_.options().threads);
  add(block, area);
  return block;
}

Cycle BlockRun::next_work() const {
  if (log_.has_stopped()) return kNever;
  if (is_polled_) {
    const Cycle last_work = std::max({log_.journal().busy_until, log_.options().stalls.replay_end(), last_wake_});
    if (now_ <= last_work + kLongestPause) return now_;
  }
  Cycle first = std::max(outside_work_, now_);
  for (const Block* block : blocks_) first = std::min(first, block->next_work(now_));
  return first;
}

void BlockRun::run_until(Cycle end) {
  const Cycle horizon = std::min(end, log_.options().max_cycles);
  for (EngineBlock& block : engine_blocks_) block.allow_leads(horizon);
  Cycle cycle = run_cycles_before(horizon);
  // A broken rule or the host stops the run after a cycle, and an interrupt ahead of one.
  if (cycle == kNever) cycle = now_;
  for (EngineBlock& block : engine_blocks_) block.end_leads(std::min(cycle, horizon));
  if (horizon < end) run_cycles_before(end);
  if (end != kNever) now_ = std::max(now_, end);
}

Cycle BlockRun::run_cycles_before(Cycle end) {
  Cycle cycle = next_work();
  for (; cycle < end && drive_requests(cycle); cycle = next_work()) {
    drive_readies();
    drive_beats();
    commit();
  }
  return cycle;
}

Core BlockRun::core_for_host(PeIndex pe, CoreUse use) {
  if (use == CoreUse::memory) {
    for (EngineBlock& block : engine_blocks_) block.end_lead(pe, now_ + 1);
  }
  return blocks_[state_->owner_of(pe)]->core(pe);
}

bool BlockRun::drive_requests(Cycle cycle) {
  if (!log_.may_reach(cycle)) return false;
  now_ = cycle;
  for (Block* block : blocks_) block->drive_requests(now_);
  return true;
}

void BlockRun::drive_readies() {
  for (Block* block : blocks_) block->drive_readies(now_);
}

void BlockRun::drive_beats() {
  for (Block* block : blocks_) block->drive_beats(now_);
}

void BlockRun::commit() {
  for (Block* block : blocks_) block->commit(now_);
  if (packets_ || log_.has_host()) serve_host_and_packets();
  log_.end_cycle(now_);
  ++now_;
}

void BlockRun::serve_host_and_packets() {
  if (log_.host_stops_after(now_)) {
    for (EngineBlock& block : engine_blocks_) block.end_leads(now_ + 1);
  }
  outside_work_ = packets_ ? packets_->complete_cycle(now_, log_.journal(), woken_) : kNever;
  outside_work_ = std::min(outside_work_, log_.serve_host(now_, core_finder_, woken_));
  for (const PeIndex pe : woken_) blocks_[state_->owner_of(pe)]->wake(pe);
  if (!woken_.empty()) last_wake_ = now_;
  woken_.clear();
}

std::shared_ptr<const MachineState> BlockRun::state() const { return state_; }

Result BlockRun::conclude() {
  std::vector<EdgeState> edges;
  for (const Edge& edge : design_.edges) edges.push_back(blocks_[state_->owner_of(edge.pe)]->state_of(edge));
  Result result = log_.conclude(state_, std::move(edges));
  if (packets_) packets_->conclude(result);
  return result;
}

}  // namespace weft
