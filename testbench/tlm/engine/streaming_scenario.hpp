#pragma once

#include <cstdint>
#include <string>

namespace weft::test {

/// Returns a scenario in which long vectors stream through random trees of routers and relaying cores. They cross,
/// follow and wait for each other, and some break a rule.
std::string streaming_scenario(uint64_t seed);

}  // namespace weft::test
