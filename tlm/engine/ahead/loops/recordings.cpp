#include "tlm/engine/ahead/loops/recordings.hpp"

#include "tlm/engine/ahead/loops/recorder.hpp"

namespace weft {
namespace {

/// With more than this in all, the loops that have no recording yet stay without.
constexpr size_t kMostRecordedBytes = size_t{64} << 20;
/// For each cycle that the recorder has run.
constexpr Cycle kDebtOfCycle = 32;
/// The PEs of a mesh come to their loops all at once, so several recordings must be made before any has paid.
constexpr Cycle kMostDebt = Cycle{1} << 25;

}  // namespace

const LoopRecording* LoopRecordings::find(const Core& core, const LocalCode& code, const Step& head, const CoreIo& io) {
  Loop& loop = loops_[&head];
  for (const LoopRecording& recording : loop.recordings) {
    if (recording.fits(core)) return &recording;
  }
  if (++loop.misses < loop.patience || debt_ > kMostDebt || bytes_ > kMostRecordedBytes) return nullptr;
  loop.patience *= 2;
  auto [recording, cycles] = record_loop(core, code, core.index_of(head), io);
  debt_ += cycles * kDebtOfCycle;
  if (!recording) return nullptr;
  bytes_ += recording->bytes();
  return &loop.recordings.emplace_back(std::move(*recording));
}

}  // namespace weft
