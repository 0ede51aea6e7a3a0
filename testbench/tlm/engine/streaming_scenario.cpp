#include "testbench/tlm/engine/streaming_scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "sim/verify/random/rng.hpp"
#include "weft/geometry.hpp"

namespace weft::test {
namespace {

class StreamingScenario {
 public:
  explicit StreamingScenario(uint64_t seed)
      : rng_(seed),
        mesh_{static_cast<int32_t>(rng_.between(2, 5)), static_cast<int32_t>(rng_.between(1, 3))},
        async_chance_(rng_.one_of({0U, 0U, 15U, 70U})),
        pes_(mesh_.size()) {}

  std::string text() {
    for (unsigned left = rng_.between(1, 4); left > 0; --left) add_stream();
    while (colors_ == 0) add_stream();
    const unsigned rounds = rng_.one_of({1, 1, 2, 3});
    std::string colors;
    for (unsigned color = 0; color < colors_; ++color) colors += fmt::format("c{}, ", color);
    std::string regions;
    std::string kernels;
    for (PeIndex number = 0; number < mesh_.size(); ++number) {
      const Pe& pe = pes_[number];
      const Coord at = mesh_.coord(number);
      regions += fmt::format("  p{}: {{rect: [{}, {}, 1, 1], routes: {{{}}}, kernel: k{}}}\n", number, at.x, at.y,
                             pe.routes, number);
      const std::string body = rounds == 1 ? pe.body : fmt::format("forall round in [0, {}) {{ {} }}", rounds, pe.body);
      kernels +=
          fmt::format("  k{}: '{} u32 a[{}], b[{}], v = {}; u16 h[{}]; {{ a[7] <- v; {} }} task t {{ v <- v + 1; }}'\n",
                      number, pe.sockets, room(), room(), number + 3, room(), body);
    }
    return fmt::format(
        "arch: {}\nmesh: [{}, {}]\ncolors: [{}]\nregions:\n{}  all: {{data: {{a: 7 * i + x + 9 * y}}}}\n"
        "kernels:\n{}",
        chip(), mesh_.width, mesh_.height, colors, regions, kernels);
  }

 private:
  static constexpr unsigned kMostSockets = 4;
  static constexpr unsigned kMostColors = 10;

  struct Pe {
    std::string routes;
    std::string sockets;
    std::string body;
    unsigned socket_count = 0;
  };

  unsigned room() const { return 2 * longest_ + 4; }

  std::string chip() {
    const char* base = rng_.one_of({"wse2", "wse3", "wse3"});
    if (rng_.percent(40)) return base;
    const auto buffer = [&] {
      const unsigned depth = rng_.between(1, 8);
      return fmt::format("{{depth: {}, latency: {}}}", depth, rng_.between(1, rng_.percent(85) ? 3 : 15));
    };
    std::string keys = fmt::format("base: {}", base);
    for (const char* key : {"router", "ramp_up", "ramp_down"}) keys += fmt::format(", {}: {}", key, buffer());
    if (rng_.percent(25)) keys += fmt::format(", die: {{width: 2, height: 1, latency: {}}}", rng_.between(1, 9));
    const unsigned send = rng_.between(1, 5);
    return fmt::format("{{{}, timing: {{send: {}, fabric_burst: {}}}}}", keys, send, rng_.one_of({0, 2, 8, 64}));
  }

  std::string socket(PeIndex pe, unsigned color) {
    ++pes_[pe].socket_count;
    pes_[pe].sockets += fmt::format("socket c{}; ", color);
    return fmt::format("c{}[]", color);
  }

  std::string element() { return rng_.one_of({"a[k]", "a[k]", "b[k]", "b[k + 2]", "a[2 * k]", "h[k]"}); }

  /// Adds the statement for each element of the stream, as one vector or two.
  void add_vector(PeIndex pe, const std::string& statement) {
    std::string& body = pes_[pe].body;
    if (rng_.percent(20)) body += fmt::format("delay {}; ", rng_.below(rng_.percent(70) ? 9 : 200));
    const unsigned split = rng_.percent(12) ? rng_.below(length_) : length_;
    for (const auto& [first, end] : {std::pair(0U, split), std::pair(split, length_)}) {
      if (first == end) continue;
      const bool is_async = rng_.percent(async_chance_);
      body +=
          fmt::format("{}{}forall k in [{}, {}) {}; ", async_chance_ > 0 && (first > 0 || is_async) ? "await; " : "",
                      is_async ? rng_.one_of({"async ", "async(t) "}) : "", first, end, statement);
    }
    if (async_chance_ > 0 && rng_.percent(60)) body += "await; ";
    if (rng_.percent(8)) body += "forall k in [0, 40) b[k] <- b[k] + a[k]; v <- v + tsc[0]; ";
    if (rng_.percent(2)) body += "assert b[1] & 4; ";
  }

  /// Returns the ways on from a PE to those that the stream has not reached, and counts them as reached.
  std::map<Port, PeIndex> ways_on(PeIndex pe, unsigned tries) {
    std::map<Port, PeIndex> ways;
    for (; tries > 0 && ways.size() < 2; --tries) {
      const Port port = rng_.one_of(kMeshPorts);
      const std::optional<PeIndex> next = mesh_.neighbour(pe, port);
      if (next && pes_[*next].socket_count < kMostSockets && reached_.insert(*next).second) ways[port] = *next;
    }
    return ways;
  }

  void add_route(PeIndex pe, unsigned color, Port input, const std::string& core, const std::map<Port, PeIndex>& ways) {
    std::string route = fmt::format("{}>{}", letter(input), core);
    for (const auto& [port, next] : ways) route += letter(port);
    if (rng_.percent(15)) route += fmt::format(" ; {} ; ring", route);
    pes_[pe].routes += fmt::format("c{}: {}, ", color, route);
    for (const auto& [port, next] : ways) add_router(next, opposite(port), color);
  }

  /// Returns false if there is no PE left to send to.
  bool add_sender(PeIndex pe, const std::string& value) {
    if (colors_ >= kMostColors || pes_[pe].socket_count >= kMostSockets) return false;
    const std::map<Port, PeIndex> ways = ways_on(pe, 5);
    if (ways.empty()) return false;
    const unsigned color = colors_++;
    const std::string out = socket(pe, color);
    add_vector(pe, fmt::format("{} <- {}", out, value));
    if (async_chance_ == 0 && rng_.percent(20))
      pes_[pe].body += fmt::format("{} <- commands({}); ", out, rng_.one_of({"nop", "advance"}));
    add_route(pe, color, Port::C, "", ways);
    return true;
  }

  void add_receiver(PeIndex pe, unsigned color) {
    const std::string in = socket(pe, color);
    const std::string operand = rng_.percent(50) ? element() : rng_.one_of({"k", "v * k", "100 / v"});
    if (rng_.percent(60) && add_sender(pe, rng_.percent(25) ? in : fmt::format("{} + {}", in, operand))) return;
    const std::string target = rng_.percent(3) ? rng_.one_of({"v", "a[3 * k]", "b[a[k] & 31]"}) : element();
    add_vector(pe, fmt::format("{} <- {}{}", target, rng_.percent(30) ? target + " + " : "", in));
  }

  void add_router(PeIndex pe, Port input, unsigned color) {
    const std::map<Port, PeIndex> ways = ways_on(pe, rng_.one_of({0, 0, 2, 3, 4}));
    const bool receives = ways.empty() || rng_.percent(50);
    if (receives) add_receiver(pe, color);
    add_route(pe, color, input, receives ? "C" : "", ways);
  }

  void add_stream() {
    const PeIndex root = rng_.below(mesh_.size());
    length_ = rng_.percent(4) ? rng_.between(1000, 1300) : rng_.one_of({64U, 96U, rng_.between(1, 260)});
    longest_ = std::max(longest_, length_);
    reached_ = {root};
    add_sender(root, rng_.percent(75) ? element() : rng_.one_of({"k + v", "v", "a[k] * 3 + b[k]"}));
  }

  Rng rng_;
  Mesh mesh_;
  unsigned async_chance_;
  std::vector<Pe> pes_;
  unsigned colors_ = 0;
  unsigned longest_ = 40;
  /// Of the stream that is being added: its wavelets, and the PEs that it goes through.
  unsigned length_ = 0;
  std::set<PeIndex> reached_;
};

}  // namespace

std::string streaming_scenario(uint64_t seed) { return StreamingScenario(seed).text(); }

}  // namespace weft::test
