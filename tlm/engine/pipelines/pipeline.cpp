#include "tlm/engine/pipelines/pipeline.hpp"

#include <algorithm>
#include <stdexcept>

#include "tlm/design/bits.hpp"

namespace weft {
namespace {

/// Lets any filter count the wavelets that have entered an input queue.
void step_filter(const Stage& queue, const Timetable::Progress& progress) {
  pe::Lane& lane = queue.lane();
  if (lane.has_filter()) lane.filter().count_data(static_cast<uint32_t>(progress.next - queue.next));
}

}  // namespace

Pipeline::Pipeline(std::vector<Stage> stages, WaveletNumber count, Cycle now, const Surroundings& around)
    : around_(around),
      stages_(std::move(stages)),
      bytes_(bytes_for(stages_, count)),
      start_(now),
      timetable_(stages_, now, count),
      whole_(timetable_.run(Timetable::kLate)) {}

size_t Pipeline::bytes_for(std::span<const Stage> stages, WaveletNumber count) {
  constexpr size_t kBytesOfStage = 256;
  const auto threads = static_cast<size_t>(std::ranges::count_if(stages, &Stage::element));
  // A thread either sends its elements, or keeps what it has overwritten with them.
  return stages.size() * kBytesOfStage + threads * (2 * sizeof(Checkpoint) + count * sizeof(uint32_t));
}

std::unique_ptr<Pipeline> Pipeline::start(std::vector<Stage> stages, WaveletNumber count, Cycle now,
                                          const Surroundings& around) {
  std::unique_ptr<Pipeline> pipeline(new Pipeline(std::move(stages), count, now, around));
  if (!pipeline->gather_data(count)) return nullptr;
  if (pipeline->run_threads()) {
    pipeline->find_end(count);
    if (pipeline->until_ > now) {
      pipeline->make_claims();
      pipeline->take_wavelets();
      return pipeline;
    }
  }
  for (const WorkingThread& each : pipeline->threads_)
    each.checkpoint->restore(pipeline->stages_[each.stage].tile->core());
  return nullptr;
}

/// Returns false if two branches hold different wavelets of one number, as they may after a switch has moved.
bool Pipeline::gather_data(WaveletNumber count) {
  // The stages from one output queue up to the next threads share their data.
  std::vector<uint32_t> senders(stages_.size());
  std::vector<WaveletNumber> lowest(stages_.size(), INT32_MAX);
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    senders[number] = stage.kind == Stage::Kind::output_queue ? number : senders[stage.parent];
    lowest[senders[number]] = std::min(lowest[senders[number]], stage.head);
  }
  ptrdiff_t size = 0;
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const bool sends = senders[number] == number;
    origins_.push_back(sends ? size - lowest[number] : origins_[senders[number]]);
    if (sends) size += count - lowest[number];
  }
  data_.resize(size + 1);
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    WaveletNumber& known_from = lowest[senders[number]];
    if (senders[number] == number) known_from = stage.next;
    for (WaveletNumber wavelet = stage.head; wavelet < stage.next; ++wavelet) {
      const uint32_t bits = stage.buffer->at(wavelet - stage.head).bits;
      if (wavelet >= known_from && *data_at(number, wavelet) != bits) return false;
      *data_at(number, wavelet) = bits;
    }
    known_from = std::min(known_from, stage.head);
  }
  return true;
}

bool Pipeline::run_threads() {
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    if (stage.element == nullptr) continue;
    WorkingThread& thread = threads_.emplace_back(WorkingThread{.stage = number});
    thread.checkpoint = std::make_unique<Checkpoint>();
    thread.checkpoint->take(stage.tile->core(), stage.unit);
    if (!run_elements(thread, whole_.stages[number].next)) return false;
    if (stage.elements_left() == 0) thread.done_at = start_ + whole_.stages[number].entered + 1;
  }
  std::ranges::stable_sort(threads_, std::greater(), &WorkingThread::done_at);
  return true;
}

bool Pipeline::run_elements(WorkingThread& thread, WaveletNumber end) {
  const Stage& stage = stages_[thread.stage];
  const Step& step = *stage.element->step;
  const auto count = static_cast<uint32_t>(end - stage.next);
  const VectorColumns::Wavelets wavelets{
      .received = stage.parent == Stage::kNoParent ? nullptr : data_at(stage.parent, stage.next),
      .sent = stage.kind == Stage::Kind::output_queue ? data_at(thread.stage, stage.next) : nullptr};
  uint32_t* const registers = stage.thread().registers();
  const VectorColumns::Done done =
      around_.columns.run(stage.tile->core(), step, registers, count, *thread.checkpoint, wavelets);
  registers[step.index] += done.elements;
  thread.wrote_variable = done.wrote_variable;
  return done.elements == count;
}

void Pipeline::find_end(WaveletNumber count) {
  until_ = start_ + std::ranges::max(whole_.stages, {}, &Progress::entered).entered + 1;
  // The timetable does not have what the first thread sends after these.
  if (stages_.front().elements_left() > 0) until_ = std::min(until_, start_ + whole_.stages.front().due);
  for (const WorkingThread& thread : threads_) {
    const Stage& stage = stages_[thread.stage];
    if (thread.done_at == kNever) continue;
    // More wavelets come to its queue, and it is not known who takes them.
    if (whole_.stages[thread.stage].next < count) until_ = std::min(until_, thread.done_at);
    // A task that ends beside a microthread may break a rule, which the scheduler must report in its cycle.
    if (stage.element->step->next == kNoStep && stage.tile->core().state().live_microthreads != 0)
      until_ = std::min(until_, thread.done_at - 1);
  }
}

void Pipeline::make_claims() {
  // By stage, the first cycle from which it stays empty.
  std::vector<Cycle> empty_from(stages_.size());
  for (uint32_t number = 1; number < stages_.size(); ++number) {
    const uint32_t parent = stages_[number].parent;
    const Progress& progress = whole_.stages[number];
    const bool takes_all = progress.next == whole_.stages[parent].next;
    empty_from[parent] = std::max(empty_from[parent], takes_all ? start_ + progress.entered + 1 : kNever);
  }
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    const Cycle until = empty_from[number];
    claims_.push_back({stage.pe(), until, stage.kind == Stage::Kind::output_queue ? until : 0});
    // The PE before it must not send into a buffer that only seems to be empty.
    if (stage.kind == Stage::Kind::lane) claims_.push_back({stages_[stage.parent].pe(), until});
  }
  for (const WorkingThread& thread : threads_)
    claims_.push_back({stages_[thread.stage].pe(), thread.done_at, 0, thread.done_at});
}

void Pipeline::take_wavelets() {
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    pe::Tile& tile = *stage.tile;
    while (stage.kind == Stage::Kind::lane && !stage.buffer->empty()) tile.router.remove_head(stage.lane(), start_ - 1);
    while (stage.buffer != nullptr && !stage.buffer->empty()) stage.buffer->pop();
    if (stage.kind == Stage::Kind::output_queue) tile.occupied_outputs = 0;
    if (stage.element != nullptr || whole_.stages[number].next == stage.next) continue;
    // Its link may carry other wavelets before the pipeline is over.
    const Stage& parent = stages_[stage.parent];
    pe::RoundRobinArbiter& arbiter =
        parent.kind == Stage::Kind::lane ? parent.tile->router.arbiter(stage.port) : tile.up_link;
    grants_.push_back({&arbiter, arbiter, number});
    arbiter.grant(parent.color);
  }
}

Cycle Pipeline::next_event() const { return threads_.empty() ? until_ : std::min(until_, threads_.back().done_at); }

void Pipeline::release(Cycle cycle) {
  for (; !threads_.empty() && threads_.back().done_at <= cycle; threads_.pop_back())
    let_go(threads_.back(), whole_, cycle);
}

void Pipeline::let_go(const WorkingThread& working, const Timetable::Outcome& outcome, Cycle cycle) {
  const Stage& stage = stages_[working.stage];
  const Progress& progress = outcome.stages[working.stage];
  if (stage.parent != Stage::kNoParent) step_filter(stages_[stage.parent], outcome.stages[stage.parent]);
  around_.agenda.add_at(cycle, stage.pe());
  stage.tile->starved_microthreads = 0;
  if (progress.next == stage.next) return;
  const Step& step = *stage.element->step;
  Core core = stage.tile->core();
  Journal& journal = *around_.io.journal;
  const Cycle last = start_ + progress.entered;
  stage.thread().due = static_cast<uint32_t>(start_ + progress.due);
  if (step.needs_datapath()) core.state().datapath_due = static_cast<uint32_t>(last + step.cost - step.idle);
  journal.note_busy_until(start_ + progress.due);
  if (working.wrote_variable) journal.written_until = std::max(journal.written_until, last + 1);
  if (stage.elements_left() > 0) return;
  stage.thread().step = step.next;
  around_.io.pe = stage.pe();
  if (step.next == kNoStep) core.end_thread(step, stage.unit, around_.io);
}

double Pipeline::end(Cycle cycle) {
  const auto time = static_cast<Timetable::Time>(cycle - start_);
  const bool is_over =
      std::ranges::all_of(whole_.stages, [&](const Progress& each) { return each.entered < time; }) &&
      std::ranges::count(whole_.stages, whole_.stages.front().next, &Progress::next) == std::ssize(stages_);
  const Timetable::Outcome outcome = is_over ? whole_ : timetable_.run(time);
  for (WorkingThread& thread : threads_) {
    const Progress& progress = outcome.stages[thread.stage];
    if (progress.next != whole_.stages[thread.stage].next) {
      thread.checkpoint->restore(stages_[thread.stage].tile->core());
      if (!run_elements(thread, progress.next)) throw std::logic_error("a pipeline cannot repeat its elements");
    }
    let_go(thread, outcome, cycle);
  }
  for (const Grant& grant : grants_) {
    if (outcome.stages[grant.stage].next == stages_[grant.stage].next) *grant.arbiter = grant.before;
  }
  put_back(outcome, cycle);
  int64_t moves = 0;
  for (uint32_t number = 0; number < stages_.size(); ++number)
    moves += outcome.stages[number].next - stages_[number].next;
  return static_cast<double>(moves) / static_cast<double>(timetable_.size());
}

void Pipeline::put_back(const Timetable::Outcome& outcome, Cycle cycle) {
  Journal& journal = *around_.io.journal;
  std::vector<WaveletNumber> heads(stages_.size(), INT32_MAX);
  for (uint32_t number = 1; number < stages_.size(); ++number)
    heads[stages_[number].parent] = std::min(heads[stages_[number].parent], outcome.stages[number].next);
  for (uint32_t number = 0; number < stages_.size(); ++number) {
    const Stage& stage = stages_[number];
    const Progress& progress = outcome.stages[number];
    pe::Tile& tile = *stage.tile;
    if (progress.next > stage.next) journal.note_busy_until(start_ + progress.entered + 1);
    if (number > 0 && stages_[stage.parent].kind == Stage::Kind::lane) {
      if (stage.port != Port::C) journal.wavelet_hops += progress.next - stage.next;
      if (progress.next > heads[stage.parent]) stages_[stage.parent].lane().taken.add(stage.port);
    }
    for (WaveletNumber wavelet = heads[number]; wavelet < progress.next; ++wavelet) {
      const Wavelet held{*data_at(number, wavelet), WaveletKind::data, stage.color};
      const Cycle visible_at = std::max(cycle, start_ + outcome.visible_at(number, wavelet));
      const Cycle entry = visible_at - stage.buffer->latency();
      if (stage.kind == Stage::Kind::lane) {
        tile.router.append(stage.lane(), Port::C, held, entry);
      } else if (stage.kind == Stage::Kind::input_queue) {
        tile.fill_input(stage.queue, held, entry);
      } else {
        tile.occupied_outputs |= bit(stage.queue);
        stage.buffer->push(held, entry);
      }
    }
    if (heads[number] < progress.next) around_.agenda.add_at(cycle, stage.pe());
  }
}

}  // namespace weft
