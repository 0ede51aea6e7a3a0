#pragma once

#include <map>
#include <systemc>

#include "rtl_models/systemc/stagger.hpp"
#include "tlm/design/journal.hpp"
#include "tlm/pe/core_state.hpp"
#include "tlm/pe/message_port.hpp"
#include "weft/design.hpp"
#include "weft/stalls.hpp"

namespace weft {

/// What the modules of one mesh share. None of it carries a wavelet.
struct MeshContext {
  /// The value of `cycle` during reset and in the cycle after it, in which the routers are loaded.
  static constexpr Cycle kBooting = kNever;

  MeshContext(const Design& its_design, const Stalls& its_stalls, Journal& its_journal, MessagePort* port = nullptr)
      : design(its_design), stalls(its_stalls), journal(its_journal), messages(port) {}

  const Design& design;
  const Stalls& stalls;
  Journal& journal;
  MessagePort* messages;
  /// It is a register, so a rising edge still reads the cycle that it ends.
  sc_core::sc_signal<Cycle> cycle{"cycle", kBooting};
  /// Each of these events is notified early in its cycle.
  std::multimap<Cycle, sc_core::sc_event*> alarms;
  /// It follows each rising edge, once the last cycle has been judged and the links have settled in the new one. Cores
  /// and packet routers then work out what they drive until the next rising edge.
  sc_core::sc_event links_settled;
  /// Modules outside the mesh drive some of its links.
  bool has_open_links = false;

  sc_core::sc_event rising_edge;
  sc_core::sc_event after_edge;
  // These pass the three moments of a cycle on to the busy PEs.
  Stagger edges{"edges", Stagger::Pace::same_delta, rising_edge};
  Stagger outputs{"outputs", Stagger::Pace::successive_deltas, after_edge};
  Stagger cores{"cores", Stagger::Pace::successive_deltas, links_settled};
  /// The cores of one program share its layout.
  std::map<const Program*, CoreLayout> layouts;

  /// The mesh calls this at each rising edge, with the cycle that follows and the time that its links get to settle.
  void start_cycle(Cycle next, const sc_core::sc_time& settling) {
    cycle.write(next);
    rising_edge.notify();
    after_edge.notify(sc_core::SC_ZERO_TIME);
    links_settled.notify(settling);
  }

  bool is_stalled(const StallPoint& point) const { return stalls.any() && stalls.holds(point, cycle.read()); }
};

}  // namespace weft
