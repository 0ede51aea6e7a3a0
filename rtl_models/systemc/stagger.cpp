#include "rtl_models/systemc/stagger.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "tlm/design/bits.hpp"

namespace weft {
namespace {

/// So many busy PEs stay in the host's cache, and are all released at once.
constexpr size_t kPesInCache = 32;
constexpr size_t kPesInTurn = 4;
/// The fetches are this far ahead, which covers the neighbour that a PE's outputs wake.
constexpr size_t kPesFetchedAhead = 2;

}  // namespace

Stagger::Stagger(const sc_core::sc_module_name& name, Pace pace, const sc_core::sc_event& start)
    : sc_module(name), pace_(pace) {
  SC_METHOD(on_start);
  sensitive << start;
  dont_initialize();
  SC_METHOD(release_some);
  sensitive << turns_[0];
  dont_initialize();
  SC_METHOD(on_turn);
  sensitive << turns_[1];
  dont_initialize();
}

Stagger::Slot Stagger::add(sc_core::sc_event& event) {
  members_.push_back({&event});
  requested_.resize(members_.size() / kSlotsInWord + 1);
  return static_cast<Slot>(members_.size() - 1);
}

void Stagger::set_working_set(Slot slot, const WorkingSet& working_set) {
  const std::vector<WorkingSet::Run> runs = working_set.runs();
  Member& member = members_[static_cast<size_t>(slot)];
  member.first_run = static_cast<uint32_t>(runs_.size());
  member.runs = static_cast<uint32_t>(runs.size());
  runs_.insert(runs_.end(), runs.begin(), runs.end());
}

void Stagger::on_start() {
  due_.clear();
  for (size_t word = 0; word < requested_.size(); ++word) {
    for (const unsigned slot : SetBits(std::exchange(requested_[word], 0))) {
      due_.push_back(&members_[word * kSlotsInWord + slot]);
    }
  }
  fetched_ = released_ = 0;
  if (due_.size() > kPesInCache) return release_some();
  for (const Member* member : due_) member->event->notify();
}

void Stagger::on_turn() { release_some(); }

void Stagger::release_some() {
  const size_t end = std::min(released_ + kPesInTurn, due_.size());
  fetch_until(std::min(end + kPesFetchedAhead, due_.size()));
  for (; released_ < end; ++released_) due_[released_]->event->notify();
  if (released_ == due_.size()) return;
  turn_ ^= 1;
  if (pace_ == Pace::same_delta) return turns_[turn_].notify();
  turns_[turn_].notify(sc_core::SC_ZERO_TIME);
}

void Stagger::fetch_until(size_t end) {
  for (; fetched_ < end; ++fetched_) {
    const Member& member = *due_[fetched_];
    for (const WorkingSet::Run run : std::span(runs_).subspan(member.first_run, member.runs)) {
      if ((member.activity >> run.activity_bit & 1) != 0) prefetch(run);
    }
  }
}

}  // namespace weft
