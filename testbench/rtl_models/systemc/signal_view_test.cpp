// The signal view against the tlm view: the same events in the same cycles, and the same result.

#include <gmock/gmock.h>

#include <sstream>

#include "rtl_models/systemc/network/signal_allocator.hpp"
#include "rtl_models/systemc/packed.hpp"
#include "rtl_models/systemc/signal_bench.hpp"
#include "rtl_models/systemc/signal_queue.hpp"
#include "sim/output/json/result_json.hpp"
#include "sim/run/child_process.hpp"
#include "sim/verify/random/random_network.hpp"
#include "sim/verify/random/random_scenario.hpp"
#include "testbench/support/feature_coverage.hpp"
#include "testbench/support/paths.hpp"
#include "testbench/support/recording.hpp"
#include "testbench/support/same_run.hpp"
#include "weft/scenario.hpp"

namespace weft {
namespace {

using Size = RandomSettings::Size;

std::string json_of(const Design& design, const Result& result) {
  std::ostringstream json;
  write_json(json, design, result, true);
  return json.str();
}

/// It is empty if the views agree.
std::string difference(const Design& design, const RunOptions& options = {}, PartMaker* maker = nullptr) {
  return test::difference_from_engine(
      design, options, [&](const RunOptions& run) { return SignalBench(design, run, {.maker = maker}).run(); });
}

CoverCounts compare_random_scenarios(Size size, uint64_t seeds) {
  CoverCounts seen;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Design design = parse_scenario(random_scenario(seed, {.size = size, .varies_switch = seed % 3 == 2}));
    const Stalls stalls = seed % 4 == 0 ? Stalls() : Stalls::jitter(seed);
    EXPECT_EQ(difference(design, {.stalls = stalls}), "") << "seed " << seed;
    FeatureCoverage covered(design);
    Engine(design, {.stalls = stalls, .probe = &covered}).run();
    seen += covered.cover_counts();
  }
  return seen;
}

Design chain() { return load_scenario(test::source_dir() / "configs/switches/chain.yaml"); }

TEST(SignalView, AgreesOnRandomScenariosThatReachEveryMechanism) {
  EXPECT_THAT(compare_random_scenarios(Size::small, 200).rarer_than(5), testing::IsEmpty());
}

TEST(SignalView, AgreesOnLargeRandomScenarios) {
  EXPECT_GT(compare_random_scenarios(Size::large, 12).count(CoverPoint::back_pressure), 0);
}

// So many busy PEs get their edges, show their outputs and run their cores a few at a time.
TEST(SignalView, AgreesWhileManyPesAreBusy) {
  const Design design = load_scenario(test::source_dir() / "configs/collectives/grid_allreduce.yaml",
                                      {.parameters = {{"W", "13"}, {"H", "11"}, {"M", "24"}}});
  for (const Stalls& stalls : {Stalls(), Stalls::jitter(1)}) EXPECT_EQ(difference(design, {.stalls = stalls}), "");
}

/// A user's queue that holds one of Weft's, and copies its outputs from plain signals.
struct WrappedQueue final : Queue {
  SC_HAS_PROCESS(WrappedQueue);
  WrappedQueue(const sc_core::sc_module_name& name, unsigned depth) : Queue(name), inner("inner", depth) {
    inner.clock_from(*this);
    inner.push(push);
    inner.pop(pop);
    inner.has_room(has_room);
    inner.fill(fill);
    inner.head(inner_head);
    SC_METHOD(copy);
    sensitive << inner_head;
  }
  void copy() { head->write(inner_head.read()); }
  std::vector<Wavelet> contents() const override { return inner.contents(); }
  void reset() override {}
  bool tick() override { return false; }

  sc_core::sc_signal<Beat> inner_head;
  SignalQueue inner;
};

/// A user's router that holds one of Weft's, and copies the requests to it through plain signals.
struct WrappedRouter final : Router {
  SC_HAS_PROCESS(WrappedRouter);
  WrappedRouter(const sc_core::sc_module_name& name, const Design& design, PeIndex pe)
      : Router(name), inner(PartMaker().make_router("inner", design, pe)) {
    inner->clock_from(*this);
    SC_METHOD(copy);
    for (unsigned port = 0; port < kPorts; ++port) {
      sensitive << in[port].request;
      inner->in[port].request(requests[port]);
      inner->in[port].ready(in[port].ready);
      inner->in[port].beat(in[port].beat);
      inner->out[port].request(out[port].request);
      inner->out[port].ready(out[port].ready);
      inner->out[port].beat(out[port].beat);
    }
    inner->setup(setup);
    inner->strobes(strobes);
    inner->stalls(stalls);
    inner->switches(switches);
    inner->buffers(buffers);
    inner->events(events);
    inner->teardown(teardown);
  }
  void copy() {
    for (unsigned port = 0; port < kPorts; ++port) requests[port].write(in[port].request->read());
  }
  void reset() override {}
  bool tick() override { return false; }

  std::array<sc_core::sc_signal<Request>, kPorts> requests;
  std::unique_ptr<Router> inner;
};

TEST(SignalView, ItsPartsWorkInsideAUsersOwn) {
  struct Wrapping final : PartMaker {
    std::unique_ptr<Router> make_router(const char* name, const Design& design, PeIndex pe) override {
      return std::make_unique<WrappedRouter>(name, design, pe);
    }
    std::unique_ptr<Queue> make_queue(const char* name, PeIndex /*pe*/, unsigned depth) override {
      return std::make_unique<WrappedQueue>(name, depth);
    }
  } maker;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const Stalls stalls = seed % 2 == 0 ? Stalls() : Stalls::jitter(seed);
    EXPECT_EQ(difference(parse_scenario(random_scenario(seed)), {.stalls = stalls}, &maker), "") << "seed " << seed;
  }
}

TEST(SignalView, AgreesWhenEveryRuleIsAllowed) {
  RuleSet every_rule;
  for (const RuleInfo& rule : all_rules()) every_rule.add(rule.rule);
  for (uint64_t seed = 1000; seed < 1100; ++seed) {
    const Design design = parse_scenario(random_scenario(seed, {.varies_switch = seed % 3 == 2}));
    EXPECT_EQ(difference(design, {.allowed = every_rule, .stalls = Stalls::jitter(seed)}), "") << "seed " << seed;
  }
}

TEST(SignalView, StopsAtALimitAsTheTlmViewDoes) {
  for (const Cycle limit : {1, 20, 40, 41, 42, 43, 100}) EXPECT_EQ(difference(chain(), {.max_cycles = limit}), "");
}

TEST(SignalView, APlantedFaultShowsAsADifference) {
  struct ShallowQueues final : PartMaker {
    std::unique_ptr<Queue> make_queue(const char* name, PeIndex /*pe*/, unsigned /*depth*/) override {
      return std::make_unique<SignalQueue>(name, 1);
    }
  } faulty;
  EXPECT_EQ(difference(chain()), "");
  EXPECT_THAT(difference(chain(), {}, &faulty), testing::HasSubstr("against"));
}

TEST(SignalView, AgreesOnRandomPacketNetworks) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Design design = parse_scenario(random_network_scenario(seed));
    const RunOptions options{.max_cycles = seed % 10 == 0 ? 100U : 20'000U,
                             .stalls = seed % 3 == 0 ? Stalls::jitter(seed) : Stalls()};
    EXPECT_EQ(difference(design, options), "") << "seed " << seed;
  }
}

TEST(SignalView, AnUnfairPacketAllocatorShowsAsADifference) {
  /// Its reset is tied active, so its turns never move on.
  struct FixedPriority final : net::Allocator {
    FixedPriority(const sc_core::sc_module_name& name, unsigned ports) : Allocator(name), inner("inner", ports) {
      inner.clk(clk);
      inner.rst_n(low);
      inner.requests(requests);
      inner.targets(targets);
      inner.grants(grants);
    }
    void reset() override {}
    bool tick() override { return false; }
    sc_core::sc_signal<bool> low;
    net::SignalAllocator inner;
  };
  struct Unfair final : PartMaker {
    std::unique_ptr<net::Allocator> make_allocator(const char* name, PeIndex, unsigned ports, unsigned) override {
      return std::make_unique<FixedPriority>(name, ports);
    }
  } faulty;
  const Design design = parse_scenario("mesh: [3, 3]\ntraffic: {pattern: uniform, rate: 0.5, measure: 100}");
  EXPECT_EQ(difference(design), "");
  EXPECT_THAT(difference(design, {}, &faulty), testing::HasSubstr("against"));
}

TEST(SignalView, AResetUnderTrafficStartsTheRunAnew) {
  const Design design = chain();
  SignalBench bench(design);
  for (unsigned cycle = 0; cycle < 70; ++cycle) bench.step();
  bench.reset();
  EXPECT_EQ(json_of(design, bench.run()), json_of(design, Engine(design).run()));
}

TEST(SignalView, EachPartIsAModuleOfItsOwn) {
  const Design design = chain();
  const SignalBench bench(design);
  for (const char* part : {"router", "router.switch_0", "input_queue_0", "output_queue_0", "core"}) {
    const sc_core::sc_object* found = sc_core::sc_find_object((std::string("mesh.pe_1_0.") + part).c_str());
    EXPECT_NE(dynamic_cast<const sc_core::sc_module*>(found), nullptr) << part;
  }
}

TEST(DelayFifo, KeepsItsLatenciesWhileItsCountWrapsAround) {
  DelayFifo<4> fifo;
  fifo.push({7}, 1);
  for (uint32_t round = 0; round < 30'000; ++round) {
    fifo.push({round}, 3);
    fifo.tick();
    fifo.pop();
    fifo.tick();
    ASSERT_FALSE(fifo.has_visible_head()) << round;
    fifo.tick();
    ASSERT_TRUE(fifo.has_visible_head()) << round;
    ASSERT_EQ(fifo.head().bits, round);
  }
}

TEST(Packed, ObjectsKeepTheirContentsAcrossSlabs) {
  std::vector<PackedVector<uint32_t>> all;
  for (uint32_t number = 0; number < 3000; ++number) all.emplace_back(1 + number * 37 % 9000, number);
  all.erase(all.begin(), all.begin() + 1500);
  for (uint32_t number = 3000; number < 4000; ++number) all.emplace_back(500, number);
  for (uint32_t number = 1500; number < 4000; ++number) {
    const PackedVector<uint32_t>& words = all[number - 1500];
    ASSERT_EQ(words.front(), number);
    ASSERT_EQ(words.back(), number);
  }
}

TEST(SignalView, RefusesAMeshPastItsLimit) {
  EXPECT_THROW(SignalBench(parse_scenario("mesh: [129, 128]")), std::length_error);
}

}  // namespace
}  // namespace weft
