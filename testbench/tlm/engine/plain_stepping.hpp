// A run with a probe takes none of the engine's fast paths, so it is what they are compared with.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "testbench/support/paths.hpp"
#include "tlm/engine/fabric.hpp"
#include "weft/engine.hpp"
#include "weft/report.hpp"
#include "weft/scenario.hpp"

namespace weft::test {

class IdleProbe final : public Probe {
  void on_cycle(Cycle /*cycle*/, std::span<const Event> /*events*/) override {}
};

/// Returns how many random cases a test takes. WEFT_AHEAD_SCENARIOS in the environment asks for more.
inline uint64_t scenarios_to_compare() {
  const char* longer = std::getenv("WEFT_AHEAD_SCENARIOS");
  return longer != nullptr ? std::stoull(longer) : 300;
}

inline void fill_gap(std::string& text, std::string_view gap, const std::string& with) {
  text.replace(text.find(gap), gap.size(), with);
}

/// The CSL program must export `go` and `w`.
inline Design design_with_host(const std::string& program, const Scratch& scratch) {
  scratch.write("program.csl", program);
  return parse_scenario("layout: program.csl\nhost: [{launch: go}, {copy_out: w, count: 9}]", {},
                        scratch / "scenario.yaml");
}

/// Random cases must pass, break a rule and meet the limit.
inline void expect_each_ending_more_than(unsigned times, std::map<Status, unsigned> endings) {
  for (const Status status : {Status::pass, Status::violation, Status::limit})
    EXPECT_GT(endings[status], times) << name(status);
}

/// Lists all of a router and its queues that can decide anything from cycle `now` on.
inline std::string fabric_state_of(pe::Tile& tile, Cycle now) {
  std::vector<uint64_t> state{tile.router.occupied(), tile.occupied_outputs, tile.up_link.rank(Color{})};
  for (const Port port : kAllPorts) state.push_back(tile.router.arbiter(port).rank(Color{}));
  const auto add = [&](const pe::Queue& queue) {
    state.push_back(queue.size());
    for (unsigned place = 0; place < queue.size(); ++place) {
      const pe::Queue::Entry& entry = queue.at(place);
      state.insert(state.end(), {entry.bits, static_cast<uint64_t>(entry.kind), index(entry.color),
                                 entry.meant_for.mask(), std::max<Cycle>(entry.visible_at, now)});
    }
  };
  for (const pe::Lane& lane : tile.router.lanes()) {
    const pe::Switch::Registers& switches = lane.switches.registers();
    state.insert(state.end(), {lane.taken.mask(), switches.input_position, switches.output_position,
                               lane.has_filter() ? lane.filter().registers().counter : 0U});
    add(lane.buffer);
  }
  std::ranges::for_each(tile.input_queues, add);
  std::ranges::for_each(tile.output_queues, add);
  return fmt::format("{}", fmt::join(state, " "));
}

/// A core's bytes are its memory, its registers, and when its threads are due.
inline void expect_same_state(const Engine& fast, const Engine& plain) {
  const auto& ours = dynamic_cast<const Fabric&>(fast.state());
  const auto& theirs = dynamic_cast<const Fabric&>(plain.state());
  const Cycle now = std::max(fast.now(), plain.now());
  for (PeIndex pe = 0; pe < ours.design().mesh.size(); ++pe) {
    EXPECT_EQ(fabric_state_of(ours.at(pe), now), fabric_state_of(theirs.at(pe), now))
        << "PE " << pe << ", cycle " << now;
    if (!ours.at(pe).has_core()) continue;
    const std::span<const std::byte> bytes = ours.at(pe).core().bytes();
    if (std::memcmp(bytes.data(), theirs.at(pe).core().bytes().data(), bytes.size()) == 0) continue;
    ADD_FAILURE() << "the core of PE " << pe << " differs in cycle " << now << ", at byte "
                  << std::ranges::mismatch(bytes, theirs.at(pe).core().bytes()).in1 - bytes.begin();
  }
}

/// Runs both to the end, and returns how they ended.
inline Status expect_same_ending(const Design& design, Engine& fast, Engine& plain) {
  const Result found = fast.run();
  const Result expected = plain.run();
  EXPECT_EQ(to_text(design, found), to_text(design, expected));
  EXPECT_EQ(found.wavelet_hops, expected.wavelet_hops);
  EXPECT_EQ(found.last_write, expected.last_write);
  expect_same_state(fast, plain);
  return expected.status;
}

/// With a `stride`, it also stops both runs that often, and compares them there.
inline Status expect_same_as_plain_stepping(const Design& design, RunOptions options, Cycle stride = 0) {
  IdleProbe probe;
  Engine fast(design, options);
  Engine plain(design, {.max_cycles = options.max_cycles, .probe = &probe});
  for (Cycle end = stride; stride != 0 && plain.next_work() != kNever && !testing::Test::HasFailure(); end += stride) {
    for (Engine* engine : {&fast, &plain}) engine->run_until(end);
    expect_same_state(fast, plain);
  }
  return expect_same_ending(design, fast, plain);
}

}  // namespace weft::test
