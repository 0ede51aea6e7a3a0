#include "tlm/engine/pipelines/timetable.hpp"

#include <algorithm>

#include "tlm/pe/executor.hpp"

namespace weft {

Timetable::Timetable(std::span<const Stage> stages, Cycle start, WaveletNumber count) : count_(count) {
  const auto time_of = [start](Cycle cycle) {
    return static_cast<Time>(std::min<Cycle>(std::max(cycle, start) - start, kLate));
  };
  rows_.reserve(stages.size());
  for (const Stage& stage : stages) {
    Row& row = rows_.emplace_back(Row{stage.parent + 1, stage.head, stage.next});
    first_ = std::min(first_, stage.head);
    row.held = static_cast<uint32_t>(held_.size());
    if (stage.buffer != nullptr) {
      row.depth = static_cast<uint8_t>(stage.buffer->depth());
      row.latency = static_cast<uint8_t>(stage.latency);
      for (unsigned place = 0; place < stage.buffer->size(); ++place)
        held_.push_back(time_of(stage.buffer->at(place).visible_at));
    }
    if (stage.element == nullptr) continue;
    row.step = stage.element->step;
    row.end = int64_t{stage.next} + stage.elements_left();
    const uint32_t datapath_due = stage.element->needs_datapath ? stage.tile->core().state().datapath_due : 0;
    row.due = time_of(std::max(stage.thread().due, datapath_due));
  }
}

class Timetable::Run {
 public:
  Run(const Timetable& table, Time end)
      : table_(table),
        end_(end),
        places_(table.rows_.size() + 1),
        first_at_(places_),
        times_((kHistory + 1) * places_) {
    for (size_t stage = 0; stage < table.rows_.size(); ++stage) {
      outcome_.stages.push_back({table.rows_[stage].next});
      dues()[stage + 1] = table.rows_[stage].due;
    }
    if (end != kLate) outcome_.visible.resize(table.rows_.size());
  }

  Outcome finish() {
    for (WaveletNumber number = table_.first_; number < table_.count_;) {
      follow(number++);
      // What has not been sent before the end does not matter.
      if (number > 0 && outcome_.stages.front().next < number) break;
      if (number > 0 && number % kPeriod == 0) number += skip_periods(number);
    }
    return std::move(outcome_);
  }

 private:
  /// How many wavelets the times are kept for. It is more than any depth.
  static constexpr WaveletNumber kHistory = 2 * kMaxQueueDepth;
  /// Most patterns repeat after a divisor of this many wavelets.
  static constexpr WaveletNumber kPeriod = kHistory;

  /// By place, the first cycle in which that wavelet has left it.
  Time* gone_at(WaveletNumber number) { return &times_[static_cast<uint32_t>(number) % kHistory * places_]; }
  Time* dues() { return &times_[kHistory * places_]; }

  void follow(WaveletNumber number) {
    std::array<const Time*, kMaxQueueDepth + 1> room_at;
    for (unsigned depth = 0; depth < room_at.size(); ++depth)
      room_at[depth] = gone_at(number - static_cast<int>(depth));
    Time* const gone = gone_at(number);
    Time* const first_at = first_at_.data();
    Time* const due = dues();
    Progress* progress = outcome_.stages.data();
    const Time end = end_;
    const bool keeps_visible = end != kLate;
    size_t place = 1;
    for (const Row& row : table_.rows_) {
      Time visible = 0;
      if (number >= row.next) [[likely]] {
        Time enters = std::max(first_at[row.parent], room_at[row.depth][place]);
        if (row.step != nullptr) {
          enters = number < row.end ? std::max(enters, due[place]) : kLate;
          due[place] =
              enters + cycles_of_element(*row.step, row.step->cost, static_cast<uint32_t>(row.end - 1 - number));
        }
        gone[row.parent] = std::max(gone[row.parent], enters + 1);
        visible = enters + row.latency;
        if (enters < end) {
          *progress = {number + 1, enters, due[place]};
          if (keeps_visible) keep_visible(place, number, visible);
        }
      } else if (number >= row.head) {
        visible = table_.held_[row.held + number - row.head];
        if (keeps_visible) keep_visible(place, number, visible);
      }
      first_at[place] = std::max(visible, room_at[1][place]);
      gone[place++] = 0;
      ++progress;
    }
  }

  void keep_visible(size_t place, WaveletNumber number, Time visible) {
    outcome_.visible[place - 1][static_cast<uint32_t>(number) % kMaxQueueDepth] = visible;
  }

  /// Returns by how much every time has grown since the last period, if that is the same for all.
  std::optional<Time> growth_in_period() {
    if (earlier_.empty()) return std::nullopt;
    const Time growth = dues()[1] - earlier_[kHistory * places_ + 1];
    // A time of 0 is not in use, and those of place 0 are never read.
    for (size_t first = 0; first < times_.size(); first += places_) {
      for (size_t at = first + 1; at < first + places_; ++at) {
        if (times_[at] != earlier_[at] + (times_[at] == 0 ? 0 : growth)) return std::nullopt;
      }
    }
    return growth;
  }

  /// Once all times grow alike, they go on doing so until a thread comes to its last element. Returns how many wavelets
  /// it has skipped, from `next` on.
  WaveletNumber skip_periods(WaveletNumber next) {
    if (table_.count_ - next <= kPeriod) return 0;
    const std::optional<Time> growth = growth_in_period();
    earlier_ = times_;
    if (!growth) return 0;
    int64_t periods = (table_.count_ - next) / kPeriod;
    for (size_t stage = 0; stage < table_.rows_.size(); ++stage) {
      const Row& row = table_.rows_[stage];
      const Progress& progress = outcome_.stages[stage];
      if (progress.next != next || (row.step != nullptr && row.step->burst > kPeriod)) return 0;
      if (row.step != nullptr) periods = std::min(periods, (row.end - 1 - next) / kPeriod);
      periods = std::min<int64_t>(periods, (end_ - 1 - progress.entered) / *growth);
    }
    shift(static_cast<WaveletNumber>(periods) * kPeriod, static_cast<Time>(periods) * *growth);
    earlier_.clear();
    return static_cast<WaveletNumber>(periods) * kPeriod;
  }

  void shift(WaveletNumber wavelets, Time cycles) {
    for (Time& time : times_) time += time == 0 ? 0 : cycles;
    for (Progress& each : outcome_.stages)
      each = {each.next + wavelets, each.entered + cycles, each.due == 0 ? 0 : each.due + cycles};
    for (auto& times : outcome_.visible) {
      for (Time& time : times) time += cycles;
    }
  }

  const Timetable& table_;
  const Time end_;
  const size_t places_;
  /// By place, from when the wavelet being followed is its visible head.
  std::vector<Time> first_at_;
  /// A row by place for each of the last wavelets, and one for the threads. They decide all later times.
  std::vector<Time> times_;
  std::vector<Time> earlier_;
  Outcome outcome_;
};

Timetable::Outcome Timetable::run(Time end) const { return Run(*this, end).finish(); }

}  // namespace weft
