// A PE's memory takes room only where it is used.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "weft/engine.hpp"
#include "weft/scenario.hpp"

namespace weft::test {
namespace {

/// Each PE has 40,000 bytes of zeros between two variables that start otherwise, and uses one element of them.
constexpr const char* kSparseScenario = R"(params: {SIDE: 2}
mesh: [SIDE, SIDE]
regions: {all: {kernel: poke}}
kernels:
  poke: "u32 first = 5, large[10000], last = 7, sum; { large[pe.x] <- pe.y; sum <- first + last + large[pe.x]; }"
expect: {memory: [{region: all, symbol: sum, equals: 12 + y}]}
)";

size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

TEST(TileArena, ZerosThatAreNeverWrittenTakeNoMemory) {
  if (sysconf(_SC_PAGESIZE) != 4096) GTEST_SKIP() << "larger pages save less";
  const Design design = parse_scenario(kSparseScenario, {{{"SIDE", "90"}}});
  const size_t before = resident_bytes();
  const Result result = Engine(design, {}).run();
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_LT(resident_bytes() - before, size_t{design.mesh.size()} * 12'000);
}

TEST(TileArena, EveryByteOfALargeTileStartsAsTheDesignSays) {
  const Design design =
      parse_scenario(kSparseScenario, {.keys = {{"regions.all.data", "{large: 'i % 1500 == x + y ? i + 1 : 0'}"}}});
  const Engine engine(design, {});
  for (PeIndex pe = 0; pe < design.mesh.size(); ++pe)
    EXPECT_TRUE(std::ranges::equal(engine.state().memory(pe), design.initial_memory(pe))) << "PE " << pe;
}

}  // namespace
}  // namespace weft::test
