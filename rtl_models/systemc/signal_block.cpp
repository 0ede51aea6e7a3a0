#include "rtl_models/systemc/signal_block.hpp"

#include <algorithm>

#include "rtl_models/systemc/tile_array.hpp"

namespace weft {

class SignalBlock::Module final : public Clocked, public MachineState {
 public:
  Module(const sc_core::sc_module_name& name, const BlockContext& run, std::span<const PeIndex> pes, const Cuts& cuts,
         PartMaker& maker, const sc_core::sc_time& input_delay)
      : Clocked(name),
        context{run.design, run.stalls, run.journal, run.messages},
        tiles(context, {}),
        core_delay_(input_delay + sc_core::sc_get_time_resolution()) {
    tiles.add_tiles(*this, pes, maker);
    // A PE that has no tile still needs signals for its cuts, which then stay idle.
    for (const auto& [at, link] : cuts.inputs) tiles.inbound(at.pe, at.port);
    for (const auto& [at, link] : cuts.outputs) tiles.outbound(at.pe, at.port);
  }

  TileState tile(PeIndex pe) const override { return tiles.tile(pe); }
  std::span<const uint16_t> memory(PeIndex pe) const override { return tiles.memory(pe); }

  MeshContext context;
  TileArray tiles;

 private:
  void reset() override { start_cycle(MeshContext::kBooting); }
  bool tick() override {
    start_cycle(context.cycle.read() + 1);
    return true;
  }
  /// A core sees the moves of its own cycle, so it runs once the cuts have settled.
  void start_cycle(Cycle cycle) { context.start_cycle(cycle, core_delay_); }

  sc_core::sc_time core_delay_;
};

SignalBlock::SignalBlock(const BlockContext& context, std::span<const PeIndex> pes, const Cuts& cuts, PartMaker& maker,
                         BenchProbe* probe)
    : clock_(probe) {
  check_signal_level_size(pes.size());
  module_ = std::make_shared<Module>("mesh", context, pes, cuts, maker, clock_.input_delay());
  for (const auto& [at, link] : cuts.inputs) inputs_.push_back({link, &module_->tiles.inbound(at.pe, at.port)});
  for (const auto& [at, link] : cuts.outputs) outputs_.push_back({link, &module_->tiles.outbound(at.pe, at.port)});
  clock_.drive(*module_, module_->context.cycle);
  clock_.reset();
  // Whatever was noted before the reset is void.
  context.journal = context.journal.blank();
}

void SignalBlock::drive_requests(Cycle now) {
  // Nothing can move in the cycles that the run has left out, but the clock must still go through them.
  while (module_->context.cycle.read() < now) clock_.step();
  module_->tiles.ring_alarms(now);
  for (const auto& [cut, signals] : outputs_) *cut = {.request = signals->request.read().colors};
}

void SignalBlock::drive_readies(Cycle /*now*/) {
  for (const auto& [cut, signals] : inputs_) signals->request.write({.colors = cut->request});
  BenchClock::settle();
  // Faulty RTL may be ready for a color that was not requested, and the sender must not see that.
  for (const auto& [cut, signals] : inputs_) cut->ready = signals->ready.read() & cut->request;
}

void SignalBlock::drive_beats(Cycle /*now*/) {
  for (const auto& [cut, signals] : outputs_) signals->ready.write(cut->ready);
  BenchClock::settle();
  for (const auto& [cut, signals] : outputs_) {
    // A beat that the receiver is not ready for moves nothing.
    const Beat& beat = signals->beat.read();
    const bool moves =
        beat.valid && index(beat.wavelet.color) < kColorLimit && (cut->ready & mask_of(beat.wavelet.color)) != 0;
    if (moves) cut->beat = beat.wavelet;
  }
}

void SignalBlock::commit(Cycle /*now*/) {
  for (const auto& [cut, signals] : inputs_) signals->beat.write(cut->beat ? Beat(*cut->beat) : Beat());
  clock_.step();
}

Cycle SignalBlock::next_work(Cycle now) const {
  const auto& alarms = module_->context.alarms;
  return alarms.empty() ? kNever : std::max(now, alarms.begin()->first);
}

void SignalBlock::wake(PeIndex pe) { module_->tiles.wake(pe); }

Core SignalBlock::core(PeIndex pe) { return module_->tiles.find(pe)->core()->core(); }

std::shared_ptr<const MachineState> SignalBlock::state() const { return module_; }

EdgeState SignalBlock::state_of(const Edge& edge) const { return module_->tiles.state_of(edge); }

}  // namespace weft
