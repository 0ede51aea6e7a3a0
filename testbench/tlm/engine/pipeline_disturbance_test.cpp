// Each scenario here disturbs a pipeline in one way. The parameter D moves that moment over the pipeline's life.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "testbench/support/paths.hpp"
#include "testbench/tlm/engine/plain_stepping.hpp"
#include "weft/scenario.hpp"

namespace weft::test {
namespace {

struct PlacedKernel {
  Coord at;
  const char* routes;
  const char* body;
};

/// Every kernel has the sockets c and d, as far as its PE routes them, and some variables.
void expect_same_at_every_moment(const std::string& keys, const std::vector<PlacedKernel>& pes, unsigned moments) {
  std::string regions;
  std::string kernels;
  for (const auto& [at, routes, body] : pes) {
    const auto socket = [text = std::string_view(routes)](const std::string& name) {
      return text.find(name + ":") != std::string_view::npos ? "socket " + name + "; " : "";
    };
    regions +=
        fmt::format("  p{0}{1}: {{rect: [{0}, {1}, 1, 1], routes: {{{2}}}, kernel: k{0}{1}}}\n", at.x, at.y, routes);
    kernels += fmt::format("  k{}{}: 'i32 param D; {}{}u32 a[300], v = 3; {{ {} }}'\n", at.x, at.y, socket("c"),
                           socket("d"), body);
  }
  const std::string text = fmt::format("params: {{D: 0}}\nmesh: [4, 2]\ncolors: [c, d]\n{}\nregions:\n{}kernels:\n{}",
                                       keys, regions, kernels);
  for (unsigned moment = 0; moment < moments && !testing::Test::HasFailure(); ++moment) {
    SCOPED_TRACE(fmt::format("D = {} in\n{}", moment, text));
    const Design design = parse_scenario(text, {{{"D", std::to_string(moment)}}});
    expect_same_as_plain_stepping(design, {});
    expect_same_as_plain_stepping(design, {.max_cycles = 75 + moment});
  }
}

constexpr const char* kSends64 = "delay 9; forall k in [0, 64) c[] <- k;";
constexpr const char* kTakes65Slowly = "forall k in [0, 65) a[k] <- c[] * v + v * k + 1;";

TEST(DisturbedPipeline, ItsSenderSendsMoreWhileItDrains) {
  expect_same_at_every_moment(
      "",
      {{{0, 0}, "c: C>R", "delay 9; forall k in [0, 64) c[] <- k; delay D; v <- 7; c[] <- v; v <- tsc[0];"},
       {{1, 0}, "c: L>R", ""},
       {{2, 0}, "c: L>C", kTakes65Slowly}},
      110);
}

TEST(DisturbedPipeline, AParallelBranchSendsMoreWhileItDrains) {
  expect_same_at_every_moment(
      "",
      {{{0, 0}, "c: C>R", "parallel { { forall k in [0, 64) c[] <- k; delay D; c[] <- 7; } v <- 1; } v <- tsc[0];"},
       {{1, 0}, "c: L>C", kTakes65Slowly}},
      30);
}

TEST(DisturbedPipeline, AnotherColorWantsOneOfItsLinks) {
  expect_same_at_every_moment("arch: {base: wse3, router: {depth: 8, latency: 7}}",
                              {{{0, 0}, "c: C>R", kSends64},
                               {{1, 0}, "c: L>R", ""},
                               {{2, 0}, "c: L>R, d: C>R", "delay D; d[] <- 1; d[] <- 2;"},
                               {{3, 0}, "c: L>C, d: L>U", "forall k in [0, 64) a[k] <- c[];"},
                               {{3, 1}, "d: D>C", "v <- d[]; v <- d[] + tsc[0];"}},
                              100);
}

TEST(DisturbedPipeline, ACoreRewritesItsRoute) {
  expect_same_at_every_moment("allow: [rewrite-while-open, misroute]",
                              {{{0, 0}, "c: C>R", kSends64},
                               {{1, 0}, "c: L>R ; L>U", "delay D; position c[] = 1;"},
                               {{2, 0}, "c: L>C", "forall k in [0, 64) a[k] <- c[];"},
                               {{1, 1}, "c: D>C", "forall k in [0, 64) a[k] <- c[];"}},
                              40);
}

TEST(DisturbedPipeline, AFilterCountsOrDropsItsWavelets) {
  expect_same_at_every_moment(
      "allow: [rewrite-while-open]",
      {{{0, 0}, "c: C>R", kSends64},
       {{1, 0},
        "c: L>C",
        "filter c[] = counter(max: 20, limit: D); forall k in [0, 50) a[k] <- c[]; forall k in [0, 14) a[k] <- c[];"}},
      25);
}

TEST(DisturbedPipeline, ItEndsWhileAWaveletIsOnTheRampOfAnotherQueue) {
  expect_same_at_every_moment(
      "arch: {base: wse3, router: {depth: 8, latency: 15}, ramp_down: {depth: 4, latency: 12}}",
      {{{0, 0}, "c: C>R", "forall k in [0, 3) c[] <- k; delay 200; forall k in [0, 64) c[] <- k;"},
       {{1, 0}, "c: L>R", ""},
       {{2, 0}, "c: L>R", ""},
       {{3, 0},
        "c: L>C, d: U>C",
        "delay 200 + D % 8; forall k in [0, 2) a[k] <- c[]; v <- d[]; v <- tsc[0]; forall k in [0, 65) a[k] <- c[];"},
       {{3, 1}, "d: C>D", "delay 160 + D / 4; d[] <- 5;"}},
      64);
}

TEST(DisturbedPipeline, ItCrossesOneLinkTwice) {
  expect_same_at_every_moment("",
                              {{{0, 0}, "c: C>R", "delay D; forall k in [0, 64) c[] <- k;"},
                               {{1, 0}, "c: L>R, d: U>R", ""},
                               {{2, 0}, "c: L>U, d: L>R", ""},
                               {{2, 1}, "c: D>C, d: C>L", "forall k in [0, 64) d[] <- c[];"},
                               {{1, 1}, "d: R>D", ""},
                               {{3, 0}, "d: L>C", "forall k in [0, 64) a[k] <- d[];"}},
                              4);
}

TEST(DisturbedPipeline, ItsBranchesHoldDifferentWavelets) {
  expect_same_at_every_moment(
      "",
      {{{0, 0},
        "c: C>R ; C>U ; C>RU",
        "c[] <- 100; c[] <- 101; c[] <- commands(advance); c[] <- 200; c[] <- 201; c[] <- commands(advance); delay 20; "
        "forall k in [0, 64) c[] <- k;"},
       {{1, 0}, "c: L>C", "delay D; forall k in [0, 66) a[k] <- c[];"},
       {{0, 1}, "c: D>C", "delay D; forall k in [0, 66) a[k] <- c[];"}},
      50);
}

TEST(DisturbedPipeline, ARelayEndsOrPausesInTheMiddle) {
  for (const char* burst : {"0", "128"}) {
    expect_same_at_every_moment(
        fmt::format("arch: {{base: wse3, timing: {{send: 1, fabric_burst: {}}}}}", burst),
        {{{0, 0}, "c: C>R", "delay 9; forall k in [0, 288) c[] <- k;"},
         {{1, 0},
          "c: L>C, d: C>R",
          "forall k in [0, 190 + D) d[] <- c[] * v + v * k + 1; forall k in [190 + D, 288) d[] <- c[];"},
         {{2, 0}, "d: L>C", "forall k in [0, 288) a[k] <- d[];"}},
        66);
  }
}

/// PE 0 sends while the host goes on. With `dangles`, its task ends beside a microthread that uses a local.
constexpr const char* kCslTransfer = R"(param host_params = {};
param sends: bool = false;
param dangles: bool;
const host = @import_module("<memcpy/memcpy>", host_params);
const lane = @get_color(0);
const COUNT = if (dangles) 64 else 3000;
const incoming = @get_dsd(fabin_dsd, .{ .extent = COUNT, .input_queue = @get_input_queue(2) });
const outgoing = @get_dsd(fabout_dsd, .{ .extent = COUNT, .output_queue = @get_output_queue(3) });
var w = @constants([3000]u32, if (sends) 5 else 0);
var w_pointer: [*]u32 = &w;
const words = @get_dsd(mem1d_dsd, .{ .base_address = &w, .extent = COUNT });
task send_beside_local() void {
  var local = @zeros([64]u32);
  @mov32(@get_dsd(mem1d_dsd, .{ .base_address = &local, .extent = 64 }), incoming, .{ .async = true });
  @mov32(outgoing, words);
}
fn go() void {
  if (!sends) @mov32(words, incoming, .{ .async = true })
  else if (dangles) @activate(@get_local_task_id(9)) else @mov32(outgoing, words, .{ .async = true });
  host.unblock_cmd_stream();
}
comptime {
  @initialize_queue(@get_input_queue(2), .{ .color = if (sends) @get_color(1) else lane });
  if (sends) @initialize_queue(@get_output_queue(3), .{ .color = lane });
  if (sends and dangles) @bind_local_task(send_beside_local, @get_local_task_id(9));
  @export_symbol(w_pointer, "w");
  @export_symbol(go);
}
layout {
  const memcpy = @import_module("<memcpy/get_params>", .{ .width = 2, .height = 1 });
  @set_rectangle(2, 1);
  @set_tile_code(0, 0, "program.csl", .{ .host_params = memcpy.get_params(0), .dangles = dangles, .sends = true });
  @set_tile_code(1, 0, "program.csl", .{ .host_params = memcpy.get_params(1), .dangles = dangles });
  @set_color_config(0, 0, lane, .{ .routes = .{ .rx = .{ RAMP }, .tx = .{ EAST } } });
  @set_color_config(1, 0, lane, .{ .routes = .{ .rx = .{ WEST }, .tx = .{ RAMP } } });
  @set_color_config(0, 0, @get_color(1), .{ .routes = .{ .rx = .{ EAST }, .tx = .{ RAMP } } });
  @export_name("w", [*]u32, true);
  @export_name("go", fn() void);
})";

TEST(DisturbedPipeline, TheHostWritesItsMemoryAndStopsTheRunBetweenTwoMoves) {
  const Scratch scratch;
  scratch.write("program.csl", kCslTransfer);
  for (unsigned count = 900; count < 916 && !HasFailure(); ++count) {
    SCOPED_TRACE(count);
    const Design design = parse_scenario(fmt::format("layout: program.csl\nparams: {{dangles: false}}\n"
                                                     "arch: {{base: wse3, router: {{depth: 1, latency: 15}}}}\n"
                                                     "host: [{{launch: go}}, {{copy_in: w, count: {}, values: 9 + i}}]",
                                                     count),
                                         {}, scratch / "scenario.yaml");
    EXPECT_EQ(expect_same_as_plain_stepping(design, {}), Status::pass);
  }
}

TEST(DisturbedPipeline, ItsTaskEndsWhileAMicrothreadUsesALocal) {
  const Scratch scratch;
  scratch.write("program.csl", kCslTransfer);
  const Design design = parse_scenario("layout: program.csl\nparams: {dangles: true}\nhost: [{launch: go}]", {},
                                       scratch / "scenario.yaml");
  EXPECT_EQ(expect_same_as_plain_stepping(design, {}), Status::violation);
}

}  // namespace
}  // namespace weft::test
