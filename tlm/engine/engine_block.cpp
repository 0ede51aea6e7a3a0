#include "tlm/engine/engine_block.hpp"

#include <algorithm>

#include "tlm/design/lists.hpp"
#include "tlm/engine/work_shares.hpp"

namespace weft {
namespace {

/// With fewer PEs to visit than this, a thread costs more than it gives.
constexpr size_t kLeastShare = 64;
/// While cores run ahead, a timer mostly starts another lead, which takes at least as long as this many visits.
constexpr size_t kVisitsInLead = 64;
/// With more runs of PEs to share out, threads finish closer together.
constexpr size_t kRunsPerThread = 16;

/// Cuts ascending PEs into runs of at least `length`, and so that each starts `reach` or more behind the last.
std::vector<std::span<const PeIndex>> runs_of(std::span<const PeIndex> pes, size_t length, PeIndex reach) {
  std::vector<std::span<const PeIndex>> runs;
  while (!pes.empty()) {
    const auto within_reach = static_cast<size_t>(std::ranges::lower_bound(pes, pes.front() + reach) - pes.begin());
    runs.push_back(pes.first(std::min(std::max(length, within_reach), pes.size())));
    pes = pes.subspan(runs.back().size());
  }
  return runs;
}

}  // namespace

EngineBlock::EngineBlock(const BlockContext& context, std::span<const PeIndex> pes, Cuts cuts, unsigned threads)
    : context_(context),
      fabric_(std::make_shared<Fabric>(context.design, pes, std::move(cuts))),
      leads_(*fabric_),
      agenda_(context.design.mesh.size()),
      pipelines_(*fabric_, leads_, agenda_, context),
      input_arbiter_(*fabric_, context.stalls) {
  const Design& design = context.design;
  for (const std::unique_ptr<pe::TileLayout>& layout : fabric_->layouts()) {
    if (!layout || !layout->core) continue;
    const ElementCode& code = element_codes_.try_emplace(layout->core->program, *layout->core).first->second;
    if (code.has_any_vector()) layout->element_code = &code;
  }
  const auto make_worker = [&](Journal& journal, Agenda& agenda) {
    return std::make_unique<Worker>(Worker::Surroundings{fabric_.get(), &context.stalls, &input_arbiter_,
                                                         context.messages, &journal, &agenda, &leads_});
  };
  worker_ = make_worker(context.journal, agenda_);
  // All cores share the message runtime, so with one there is only one thread.
  const size_t shares = context.messages != nullptr ? 1 : std::min<size_t>(threads, pes.size() / kLeastShare);
  for (size_t share = 1; share < shares; ++share) {
    Helper& helper = helpers_.emplace_back(Helper{context.journal.blank(), Agenda(design.mesh.size())});
    helper.worker = make_worker(helper.journal, helper.agenda);
  }
  for (const PeIndex pe : pes) {
    if (design.program_of(pe) != nullptr) agenda_.add_at(design.arch.timing.start, pe);
    if (fabric_->has_several_inputs()) input_arbiter_.watch(pe);
  }
  for (const Edge& edge : design.edges) {
    if (fabric_->has(edge.pe)) agenda_.add(edge.pe);
  }
}

void EngineBlock::drive_requests(Cycle now) {
  for (const auto& [output, link] : fabric_->cuts().outputs) {
    const pe::Router& router = fabric_->at(output.pe).router;
    *link = {};
    for (const unsigned color : SetBits(router.requests(output.port, now))) {
      const StallPoint departure{output.pe, StallPoint::Kind::departure, output.port, static_cast<uint8_t>(color)};
      const bool is_dropped = output.port == Port::C && router.lane(color_at(color)).drops_head();
      if (!is_dropped && !context_.stalls.holds(departure, now)) link->request |= bit(color);
    }
    // The receiver cannot wake a sender in another block, so that one stays awake.
    if (link->request != 0) agenda_.add(output.pe);
  }
}

void EngineBlock::drive_readies(Cycle now) {
  const auto& inputs = fabric_->cuts().inputs;
  for (const auto& [input, link] : inputs) {
    if (link->request != 0 && input_arbiter_.has_work()) agenda_.add(input.pe);
  }
  take_due_pes(now);
  if (input_arbiter_.has_work()) input_arbiter_.settle(due_, now, context_.journal, agenda_);

  for (const auto& [input, link] : inputs) {
    link->ready = 0;
    for (const unsigned number : SetBits(link->request)) {
      const Color color = color_at(number);
      const WaveletKind kind = (link->flips & bit(number)) != 0 ? WaveletKind::flip : WaveletKind::data;
      const StallPoint admission{input.pe, StallPoint::Kind::admission, input.port, static_cast<uint8_t>(number)};
      if (fabric_->at(input.pe).router.listeners(input.port, color).are_ready(kind, now) &&
          !context_.stalls.holds(admission, now) && !input_arbiter_.yields(input.pe, input.port, color)) {
        link->ready |= bit(number);
      }
    }
  }
}

void EngineBlock::take_due_pes(Cycle now) {
  pipelines_.serve(now);
  timed_ = agenda_.take(now, due_);
  if (!pipelines_.empty() && pipelines_.end_disturbed(due_, now)) {
    for (const PeIndex pe : due_) agenda_.add(pe);
    agenda_.take(now, due_);
  }
  std::vector<PeIndex>& senders = worker_->senders();
  // The message runtime must hear of the end of a task in its own cycle.
  if (!senders.empty() && context_.messages == nullptr) pipelines_.start(senders, due_, now);
  senders.clear();
}

void EngineBlock::drive_beats(Cycle now) {
  const size_t visits = due_.size() + (has_leads() ? timed_ * kVisitsInLead : 0);
  const size_t shares = std::min(helpers_.size() + 1, visits / kLeastShare);
  if (shares > 1 && thread_watch_.allows_threads(ThreadWatch::Clock::now())) {
    visit_in_parallel(shares, now);
  } else {
    worker_->visit(due_, due_.size(), now);
  }
  // How long a lead keeps its core busy is noted only at its end, since it may be cut short.
  if (has_leads()) context_.journal.note_busy_until(now + 1);
}

bool EngineBlock::has_leads() const {
  int64_t leads = worker_->balance_of_leads();
  for (const Helper& helper : helpers_) leads += helper.worker->balance_of_leads();
  return leads != 0;
}

void EngineBlock::allow_leads(Cycle horizon) {
  leads_.horizon = is_probed(context_.journal) || context_.stalls.any() ? 0 : horizon;
}

void EngineBlock::end_leads(Cycle cycle) {
  leads_.horizon = 0;
  pipelines_.end_all(cycle);
  for (PeIndex pe = 0; has_leads(); ++pe) end_lead(pe, cycle);
}

void EngineBlock::end_lead(PeIndex pe, Cycle cycle) {
  pipelines_.end_at(pe, cycle);
  if (leads_.is_ahead(pe)) worker_->bring_back(pe, cycle);
}

void EngineBlock::commit(Cycle now) {
  for (const auto& [input, link] : fabric_->cuts().inputs) {
    if (!link->beat) continue;
    pe::Router& router = fabric_->at(input.pe).router;
    const pe::Listeners takers = router.listeners(input.port, link->beat->color);
    if (link->beat->is_flip()) {
      router.flip(takers, worker_->cycle());
    } else {
      router.admit<true>(takers, input.port, *link->beat, worker_->cycle());
    }
    agenda_.add(input.pe);
    context_.journal.note_busy_until(now + 1);
  }
  for (const pe::SwitchWrite& write : worker_->cycle().writes) pipelines_.end_at(write.pe, now + 1);
  worker_->commit();
}

/// The even runs go first and then the odd ones, so that no two that are visited at once share a neighbour.
void EngineBlock::visit_in_parallel(size_t threads, Cycle now) {
  using Clock = ThreadWatch::Clock;
  const Mesh& mesh = context_.design.mesh;
  const std::vector<std::span<const PeIndex>> runs =
      runs_of(due_, due_.size() / (threads * kRunsPerThread), 2 * (mesh.height > 1 ? mesh.width : 1));
  const Clock::time_point began = Clock::now();
  Clock::rep work = 0;
  for (const size_t parity : {0, 1}) {
    WorkShares shares((runs.size() + 1 - parity) / 2, threads);
#pragma omp parallel for schedule(static, 1) num_threads(threads) reduction(+ : work)
    for (size_t thread = 0; thread < threads; ++thread) {
      const Clock::time_point own_start = Clock::now();
      Worker& worker = thread == 0 ? *worker_ : *helpers_[thread - 1].worker;
      shares.take_all(thread, [&](size_t item) { worker.visit(runs[2 * item + parity], due_.size(), now); });
      work += (Clock::now() - own_start).count();
    }
  }
  thread_watch_.note_meeting(began, Clock::now(), Clock::duration(work));
  for (Helper& helper : helpers_) {
    // One router's writes may come from several threads, and are carried out together.
    move_to_end(helper.worker->cycle().writes, worker_->cycle().writes);
    move_to_end(helper.worker->senders(), worker_->senders());
    agenda_.absorb(helper.agenda);
    context_.journal.absorb(helper.journal);
  }
}

Core EngineBlock::core(PeIndex pe) { return fabric_->at(pe).core(); }

}  // namespace weft
