// Vectors that send and receive have fast paths: a turn for their elements, and pipelines that run ahead of the clock.
// Those must leave every cycle and every bit as plain stepping would.

#include <gtest/gtest.h>

#include <map>

#include "sim/verify/random/random_scenario.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/tlm/engine/plain_stepping.hpp"
#include "testbench/tlm/engine/streaming_scenario.hpp"
#include "weft/scenario.hpp"

namespace weft::test {
namespace {

/// Returns a measure of the cycles that the engine has to step. It asks whether to go on once in a fixed number of
/// them.
unsigned stepped_cycles(const Design& design, Probe* probe) {
  unsigned polls = 0;
  Engine(design, {.probe = probe, .keep_going = [&polls](Cycle) { return ++polls != 0; }}).run();
  return polls;
}

TEST(Pipelines, GiveTheResultOfPlainSteppingHoweverTheRunEnds) {
  std::map<Status, unsigned> endings;
  for (uint64_t seed = 1; seed <= 2 * scenarios_to_compare() && !HasFailure(); ++seed) {
    SCOPED_TRACE(streaming_scenario(seed));
    const Cycle limit = seed % 5 == 0 ? 100 + seed * 53 % 500 : 200'000;
    ++endings[expect_same_as_plain_stepping(parse_scenario(streaming_scenario(seed)), {.max_cycles = limit})];
  }
  expect_each_ending_more_than(10, endings);
}

TEST(Pipelines, CanBeEndedInAnyCycle) {
  for (uint64_t seed = 1; seed <= scenarios_to_compare() && !HasFailure(); ++seed) {
    SCOPED_TRACE(streaming_scenario(seed));
    expect_same_as_plain_stepping(parse_scenario(streaming_scenario(seed)), {}, 64 + seed * 37 % 400);
  }
}

TEST(Pipelines, SkipMostCyclesOfManyRandomScenarios) {
  IdleProbe probe;
  unsigned mostly_skipped = 0;
  for (uint64_t seed = 1; seed <= 100; ++seed) {
    const Design design = parse_scenario(streaming_scenario(seed));
    mostly_skipped += 2 * stepped_cycles(design, nullptr) < stepped_cycles(design, &probe) ? 1 : 0;
  }
  EXPECT_GT(mostly_skipped, 25);
}

TEST(Pipelines, GiveTheResultOfPlainSteppingForTheCollectives) {
  for (const auto& [file, parameters] :
       {std::pair("collectives/grid_allreduce.yaml", std::vector<Assignment>{{"M", "300"}, {"R", "2"}}),
        std::pair("collectives/grid_allreduce.yaml", std::vector<Assignment>{{"W", "3"}, {"H", "2"}, {"M", "5000"}}),
        std::pair("csl/csl_allreduce.yaml", std::vector<Assignment>{{"N", "200"}}),
        std::pair("csl/csl_matmul.yaml", std::vector<Assignment>{{"T", "9"}}),
        std::pair("csl/csl_stencil.yaml", std::vector<Assignment>{{"T", "64"}, {"STEPS", "2"}})}) {
    SCOPED_TRACE(file);
    const Design design = load_scenario(source_dir() / "configs" / file, {parameters});
    for (const Cycle stride : {0, 331}) EXPECT_EQ(expect_same_as_plain_stepping(design, {}, stride), Status::pass);
  }
}

TEST(FastPaths, GiveTheResultOfPlainSteppingWithSwitchesFiltersAndTasks) {
  for (uint64_t seed = 1; seed <= scenarios_to_compare() && !HasFailure(); ++seed) {
    const auto size = seed % 4 == 0 ? RandomSettings::Size::large : RandomSettings::Size::small;
    const std::string text = random_scenario(seed, {.size = size, .varies_switch = seed % 3 == 2});
    SCOPED_TRACE(text);
    expect_same_as_plain_stepping(parse_scenario(text), {.max_cycles = 20'000}, seed % 2 == 0 ? 41 : 0);
  }
}

}  // namespace
}  // namespace weft::test
