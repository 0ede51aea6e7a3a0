#include "tlm/design/journal.hpp"

#include <utility>

#include "tlm/design/lists.hpp"

namespace weft {

void Journal::absorb(Journal& other) {
  move_to_end(other.events, events);
  move_to_end(other.violations, violations);
  move_to_end(other.marks, marks);
  move_to_end(other.prints, prints);
  move_to_end(other.host_notices, host_notices);
  note_busy_until(other.busy_until);
  written_until = std::max(written_until, other.written_until);
  wavelet_hops += std::exchange(other.wavelet_hops, 0);
}

}  // namespace weft
