// The builds of the RTL that `weft run` uses, against the tlm view.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "rtl_models/cosim/built_in_rtl.hpp"
#include "rtl_models/cosim/chip_parameters.hpp"
#include "rtl_models/cosim/quick_queue.hpp"
#include "rtl_models/cosim/quick_router.hpp"
#include "rtl_models/cosim/rtl_bench.hpp"
#include "rtl_models/systemc/signal_bench.hpp"
#include "sim/verify/crosscheck/random_report.hpp"
#include "sim/verify/random/random_scenario.hpp"
#include "sim/verify/random/random_tiling.hpp"
#include "testbench/support/feature_coverage.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/support/same_run.hpp"
#include "weft/scenario.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

RtlOptions quick_builds(uint64_t seed) {
  return {.settings = {{.seed = static_cast<int>(seed)}}, .may_use_quick_builds = true};
}

std::string quick_difference(const Design& design, const RunOptions& options, const Tiling& tiling = {View::rtl}) {
  return test::difference_from_engine(
      design, options, [&](const RunOptions& run) { return RtlBench(design, tiling, run, quick_builds(1)).run(); });
}

/// Three routers in a row, which pass wavelets on the last `count` of the even colors.
Design with_even_colors(unsigned count) {
  std::string colors;
  for (unsigned color = 0; color < kColors; ++color) colors += fmt::format("c{}, ", color);
  std::string routes;
  std::vector<Wavelet> source;
  for (unsigned color = kColors - 2 * count; color < kColors; color += 2) {
    routes += fmt::format("c{}: L>R, ", color);
    for (uint32_t word = 0; word < 3; ++word) source.push_back({.bits = color + word, .color = color_at(color)});
  }
  Design design = parse_scenario(fmt::format(R"(mesh: [3, 1]
colors: [{}]
edges: [{{pe: [2, 0], port: R, sink: true}}]
regions: {{all: {{routes: {{{}}}}}}}
)",
                                             colors, routes));
  design.edges.push_back({.pe = 0, .port = Port::L, .source = source});
  return design;
}

TEST(QuickBuilds, AgreeOnRandomScenariosThatReachEveryMechanism) {
  CoverCounts seen;
  std::set<unsigned> sizes;
  for (uint64_t seed = 1; seed <= 200; ++seed) {
    const RandomCase next = random_case(seed, {});
    ASSERT_EQ(check_case(next, {.rtl = quick_builds(seed)}).mismatches, 0) << "seed " << seed;
    const Design design = parse_scenario(to_yaml(next), next.overrides);
    if (setting_beyond_defaults(PartKind::router, design.arch)) continue;
    FeatureCoverage covered(design);
    Engine(design, {.stalls = stalls_of(next), .probe = &covered}).run();
    seen += covered.cover_counts();
    for (const PeClass& pes : design.classes) sizes.insert(ColorMap(pes.lanes).size());
  }
  EXPECT_THAT(seen.rarer_than(1), testing::IsEmpty());
  EXPECT_THAT(sizes, testing::IsSupersetOf({2, 4, 6}));
}

TEST(QuickBuilds, AgreeInRandomTilingsOfLargeScenarios) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const Design design = parse_scenario(random_scenario(seed, {.size = RandomSettings::Size::large}));
    const Tiling tiling = seed % 3 == 0 ? Tiling{View::rtl} : random_tiling(seed, design.mesh, View::rtl);
    const Stalls stalls = seed % 2 == 0 ? Stalls() : Stalls::jitter(seed);
    EXPECT_EQ(quick_difference(design, {.max_cycles = 5000, .stalls = stalls}, tiling), "") << "seed " << seed;
  }
}

TEST(QuickBuilds, AgreeWhileManyPesAreBusy) {
  const Design design = load_scenario(test::source_dir() / "configs/collectives/grid_allreduce.yaml",
                                      {.parameters = {{"W", "13"}, {"H", "11"}, {"M", "24"}}});
  for (const Stalls& stalls : {Stalls(), Stalls::jitter(1)})
    EXPECT_EQ(quick_difference(design, {.stalls = stalls}), "");
}

TEST(QuickBuilds, AgreeAfterAResetUnderTraffic) {
  for (uint64_t seed = 1; seed <= 30; ++seed) {
    const CrosscheckOptions options{.rtl = quick_builds(seed), .reset_after = 20 + 3 * seed};
    const RandomTally tally = check_case(random_case(seed, options), options);
    EXPECT_EQ(tally.mismatches, 0) << "seed " << seed;
    EXPECT_GT(tally.compared, 0);
  }
}

// Past eight pairs of colors, a PE takes the whole router.
TEST(QuickBuilds, AgreeForEveryNumberOfColors) {
  for (unsigned pairs = 1; pairs <= kColors / 2; ++pairs) {
    const Design design = with_even_colors(pairs);
    EXPECT_EQ(built_in_staged_router(ColorMap(design.class_of(0).lanes).size()).has_value(), pairs <= 8);
    EXPECT_EQ(quick_difference(design, {.stalls = Stalls::jitter(pairs)}), "") << pairs;
  }
}

/// Makes the quick parts, and lets a test set a pin of each router or queue wrongly.
struct TamperedParts final : PartMaker {
  RtlCell cell_for(const RtlBuild& build, PartKind kind, PeIndex pe, const char* name) {
    build.module->configure({});
    return {context, *build.module, {kind, pe, name}, fmt::format("pe_{}", pe), build.ports};
  }
  std::unique_ptr<Router> make_router(const char* name, const Design& design, PeIndex pe) override {
    const ColorMap map(design.class_of(pe).lanes);
    const RtlCell cell = cell_for(built_in_staged_router(map.size()).value(), PartKind::router, pe, name);
    auto router = make_quick_router(name, cell, map, design.arch.router);
    if (router_latency) RouterPins{cell.pins()}.latency_i.set(*router_latency);
    return router;
  }
  std::unique_ptr<Queue> make_queue(const char* name, PeIndex pe, unsigned depth) override {
    const RtlCell cell = cell_for(built_in_stepped_queue(), PartKind::queue, pe, name);
    return std::make_unique<QuickQueue>(name, cell, queue_depth.value_or(depth));
  }

  std::optional<unsigned> router_latency;
  std::optional<unsigned> queue_depth;
  RtlContext context;
};

Design chain_of_switches() { return load_scenario(test::source_dir() / "configs/switches/chain.yaml"); }

TEST(QuickBuilds, APlantedFaultShowsAsADifference) {
  const Design design = chain_of_switches();
  const auto difference = [&](std::optional<unsigned> router_latency, std::optional<unsigned> queue_depth) {
    TamperedParts parts;
    parts.router_latency = router_latency;
    parts.queue_depth = queue_depth;
    return test::difference_from_engine(
        design, {}, [&](const RunOptions& run) { return SignalBench(design, run, {&parts}).run(); });
  };
  EXPECT_EQ(difference({}, {}), "");
  EXPECT_THAT(difference(design.arch.router.latency + 1, {}), HasSubstr("against"));
  EXPECT_THAT(difference({}, 1), HasSubstr("against"));
}

TEST(QuickBuilds, KeepTheirAssertions) {
  const Design design = with_even_colors(1);
  TamperedParts parts;
  SignalBench bench(design, {}, {&parts, {{0, Port::L}}});
  bench.step();
  EXPECT_FALSE(parts.context.fault.has_value());
  bench.mesh().inbound(0, Port::L).beat.write(Beat({.color = color_at(5)}));
  bench.step();
  EXPECT_THAT(parts.context.fault.value().cause, HasSubstr("valid_only_for_a_ready_color"));
}

TEST(ColorMap, KeepsPartnersAndTheOrder) {
  const std::vector<LaneSpec> lanes{{color_at(5)}, {color_at(20)}, {color_at(21)}};
  const ColorMap map(lanes);
  EXPECT_EQ(map.size(), 4);
  EXPECT_EQ(map.to_router(color_at(5)), 1);
  EXPECT_EQ(map.to_router(ColorMask{0x100021}), 0b0110);
  EXPECT_EQ(map.from_router(ColorMask{0b11001}), 0x200010);
}

}  // namespace
}  // namespace weft
