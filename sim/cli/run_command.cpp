#include <algorithm>
#include <iostream>
#include <optional>

#include "sim/cli/command.hpp"
#include "sim/cli/measure_flags.hpp"
#include "sim/cli/progress.hpp"
#include "sim/cli/replay_flags.hpp"
#include "sim/cli/result_output.hpp"
#include "sim/cli/rtl_flags.hpp"
#include "sim/cli/run_ranks.hpp"
#include "sim/cli/shared_flags.hpp"
#include "sim/cli/trace_flags.hpp"
#include "sim/cli/view_flags.hpp"
#include "sim/run/simulate.hpp"
#include "sim/spread/mpi_ranks.hpp"
#include "sim/verify/crosscheck/rtl_use.hpp"
#include "weft/scenario.hpp"

namespace weft {
namespace {

void declare_run(Options& options) {
  add_scenario_flags(options);
  add_view_flags(options);
  add_run_flags(options);
  add_replay_flags(options);
  add_json_flag(options);
  add_state_flags(options);
  add_packet_flags(options);
  options.add_switch("no-sinks", "do not write the files of the scenario's edge sinks");
  add_trace_flags(options);
  add_measure_flags(options);
  add_rtl_flags(options);
}

bool waits_for_missing_host(const Design& design) {
  const HostInterface& host = design.host_interface;
  return design.host_calls.empty() &&
         (host.streams_in != 0 || std::ranges::any_of(host.names, &ExportedName::is_function));
}

/// `leader` is null unless other ranks share the run.
int run_and_report(const Options& options, Leader* leader) {
  const Tiling tiling = tiling_from(options);
  RunOptions run = run_options_from(options);
  const Design design = design_from(options);
  run.records_packets = options.has("record-packets");
  check_that_blocks_fit(tiling, design);
  check_that_rtl_flags_apply(options, design, tiling);
  follow_witness(options, design, run);
  ResultOutput output(options, design, options.list("replay"));
  if (!options.has("no-sinks")) output.add_sinks();
  Tracing tracing(options, design, output.files());
  Measuring measuring(options, design, tracing.selection(), output);
  RtlOptions rtl = rtl_options_from(options, &design, output.files());
  const std::vector<Figure> area = area_from(options, design);
  // When a rank dies, the launcher ends the others with SIGTERM. That must not pass for a wish to stop and write files.
  std::optional<Progress> progress;
  if (leader == nullptr) run.keep_going = progress.emplace().for_cycles();
  RtlUse use;
  use.watch(rtl);
  Result result = check_then(design, run.allowed, [&] {
    measuring.attach(run);
    tracing.attach(run, tiling.finest_view());
    trace_rtl(rtl, design, tiling, tracing);
    if (leader != nullptr && is_spread(design, tiling)) return leader->run(design, run, run_flags_of(options));
    return simulate(design, tiling, run, rtl);
  });
  if (names_rtl(options)) use.judge(rtl, result);
  if (progress) progress->clear();
  tracing.finish(result);
  measuring.finish(result);
  if (result.status == Status::pass && run.host == nullptr && waits_for_missing_host(design)) {
    std::cerr << "note: this program waits for a host, and the run made no host calls; run its own script with "
                 "'weft sdk', or list the calls under 'host' in a scenario\n";
  }
  return output.finish(result, area);
}

int run_scenario(const Options& options) {
  if (options.caller() != nullptr || launched_ranks() == 1) return run_and_report(options, nullptr);
  const std::unique_ptr<Ranks> ranks = join_ranks();
  if (!ranks->leads()) {
    follow_run(options, *ranks);
    return kExitPass;
  }
  Leader leader(*ranks);
  return run_and_report(options, &leader);
}

}  // namespace

Subcommand run_command() {
  return {"run",
          "FILE",
          "Check, then simulate",
          declare_run,
          run_scenario,
          "Ctrl-C ends the run with the status 'limit', and still writes its files.\n"
          "Under mpirun or srun, each rank simulates a band of the mesh.\n"};
}

}  // namespace weft
