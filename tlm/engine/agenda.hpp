#pragma once

#include <map>
#include <vector>

#include "tlm/design/bits.hpp"
#include "tlm/design/journal.hpp"

namespace weft {

/// The PEs to visit in the next cycle, and those that wait for a later one. Its cost follows activity, not the mesh.
class Agenda {
 public:
  explicit Agenda(PeIndex pes) : words_(pes / kWord + 1), summary_(words_.size() / kWord + 1) {}

  void add(PeIndex pe) {
    uint64_t& word = words_[pe / kWord];
    if (word == 0) {
      summary_[pe / kWord / kWord] |= uint64_t{1} << pe / kWord % kWord;
      has_next_ = true;
    }
    word |= uint64_t{1} << pe % kWord;
  }
  void add_at(Cycle cycle, PeIndex pe) { timers_[cycle].push_back(pe); }

  /// The first cycle with work, given that the next one is `next`.
  Cycle first_work(Cycle next) const;
  /// Moves all of `other` into this.
  void absorb(Agenda& other);
  /// Replaces `due` with the PEs for `cycle`, in ascending order, and forgets them. Returns how many had set a timer.
  size_t take(Cycle cycle, std::vector<PeIndex>& due);

 private:
  static constexpr unsigned kWord = 64;

  template <class Visit>
  void drain_words(Visit visit);

  std::vector<uint64_t> words_;
  /// A bit for each of `words_` that is not 0.
  std::vector<uint64_t> summary_;
  bool has_next_ = false;
  std::map<Cycle, std::vector<PeIndex>> timers_;
};

}  // namespace weft
