#pragma once

#include <array>
#include <cstdint>
#include <systemc>
#include <vector>

#include "rtl_models/systemc/working_set.hpp"

namespace weft {

/// Passes one moment of a cycle on to the PEs that have asked for it. It notifies their events a few at a time and in
/// the order of the mesh, and meanwhile fetches the working sets of the next ones into the host's cache.
class Stagger final : public sc_core::sc_module {
 public:
  enum class Pace : uint8_t {
    /// All PEs run in the delta cycle of the start, and so see the same values, as a clock's edge demands.
    same_delta,
    /// Each few get a delta cycle of their own. SystemC runs all that is due in a delta cycle before the next, so
    /// otherwise every step of a handshake would go through the memory of the whole mesh.
    successive_deltas
  };
  /// A PE's place in the order.
  enum class Slot : uint32_t {};

  Stagger(const sc_core::sc_module_name& name, Pace pace, const sc_core::sc_event& start);

  /// Gives an event the next slot. Call it during elaboration.
  Slot add(sc_core::sc_event& event);
  void set_working_set(Slot slot, const WorkingSet& working_set);

  /// Asks for one notification after the next start. The activity chooses what is fetched.
  void request(Slot slot, Activity activity) {
    const auto number = static_cast<uint32_t>(slot);
    requested_[number / kSlotsInWord] |= uint64_t{1} << number % kSlotsInWord;
    members_[number].activity = activity;
  }

 private:
  SC_HAS_PROCESS(Stagger);
  static constexpr unsigned kSlotsInWord = 64;

  struct Member {
    sc_core::sc_event* event = nullptr;
    Activity activity = 0;
    /// Its working set is this part of `runs_`.
    uint32_t first_run = 0;
    uint32_t runs = 0;
  };

  void on_start();
  void on_turn();
  void release_some();
  void fetch_until(size_t end);

  Pace pace_;
  std::vector<Member> members_;
  std::vector<WorkingSet::Run> runs_;
  /// It has a bit for each slot.
  std::vector<uint64_t> requested_;
  /// These had asked by the last start, and so many of them have been fetched and notified.
  std::vector<const Member*> due_;
  size_t fetched_ = 0;
  size_t released_ = 0;
  /// A process cannot notify itself within a delta cycle, so two take turns.
  std::array<sc_core::sc_event, 2> turns_;
  unsigned turn_ = 0;
};

}  // namespace weft
