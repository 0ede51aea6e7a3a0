#include "tlm/engine/ahead/local_interpreter.hpp"

#include <utility>

namespace weft {
namespace {

/// Lends a core's io another journal and another time.
class BorrowedIo {
 public:
  BorrowedIo(CoreIo& io, Journal& journal) : io_(io), journal_(std::exchange(io.journal, &journal)), now_(io.now) {}
  BorrowedIo(const BorrowedIo&) = delete;
  BorrowedIo& operator=(const BorrowedIo&) = delete;
  ~BorrowedIo() {
    io_.journal = journal_;
    io_.now = now_;
  }

 private:
  CoreIo& io_;
  Journal* journal_;
  Cycle now_;
};

}  // namespace

LocalInterpreter::Outcome LocalInterpreter::run(Core core, const LocalCode& code, Horizon horizon,
                                                Checkpoint& checkpoint, CoreIo& io, Playback playback) {
  const BorrowedIo borrowed(io, journal_);
  journal_.violations.clear();
  journal_.written_until = 0;
  run_.core = &core;
  run_.program = &core.program();
  run_.code = &code;
  run_.checkpoint = &checkpoint;
  run_.io = &io;
  run_.recordings = playback.recordings;
  run_.has_sought_recording = playback.is_continuation;
  run_.memory = std::as_writable_bytes(core.memory()).data();
  run_.locals = core.layout().locals_offset != 0 ? &core.locals() : nullptr;
  run_.stack = core.program().stack();
  run_.frame = core.state().frame;
  run_.passed = {};
  run_.horizon = run_.reach = horizon.wanted;
  run_.limit = horizon.limit;
  run_.datapath_due = core.state().datapath_due;
  run_.busy_until = run_.written_until = 0;
  run_.has_failed = false;
  run_.unplayed = nullptr;

  uint32_t* const registers = core.task().registers();
  const Instruction* at = code.entry(core.task().step);
  for (run_.due = core.task().due; run_.due < run_.horizon;) at = at->routine(at, registers, run_, run_.due);

  core.task().step = core.index_of(*at->step);
  core.task().due = static_cast<uint32_t>(std::min<Cycle>(run_.due, UINT32_MAX));
  core.state().datapath_due = static_cast<uint32_t>(run_.datapath_due);
  return {run_.has_failed,
          run_.written_until,
          run_.busy_until,
          std::min(run_.due + 1, run_.reach),
          std::min(run_.due, run_.reach),
          run_.unplayed};
}

}  // namespace weft
