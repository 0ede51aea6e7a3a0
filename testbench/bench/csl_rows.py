"""What CSL costs: compiling a large layout, running programs that compute, a whole wafer, and a small script."""
from collections.abc import Callable, Iterator
from functools import partial

from arithmetic_rows import PES, SCENARIO
from measure import ROOT, Bench, BenchmarkError, Row, result_of, run

PROGRAM = ROOT / "configs/sdk"
SMALL, LARGE = 162, 512
MOST_TIMES = 12
MOST_BYTES = 1 << 30
MOST_SECONDS = 2
SIDE = 64
# For each program: its work, its file and its parameters. After the first step, a product's broadcasts compete.
PROGRAMS = (("matrix product, tiles of 32×32, one step", "csl/csl_matmul.yaml", {"T": 32, "K": 1}),
            ("matrix product, tiles of 32×32, four steps", "csl/csl_matmul.yaml", {"T": 32, "K": 4}),
            ("stencil, tiles of 64×64, twelve steps", "csl/csl_stencil.yaml", {"T": 64, "STEPS": 12}))
LEAST_TIMES_THE_RELEASE = 20
LEAST_SPEED_UP = 1.7
MOST_WAFER_BYTES = 4 << 30


def large_layout(bench: Bench) -> Iterator[Row]:
    """`weft check` does the work of cslc, without Python's start, which would flatter the ratio."""
    words = [str(bench.weft), "check", str(PROGRAM / "layout.csl")]
    large, small = bench.side_by_side(*(partial(run, [*words, f"--define=width={side}", f"--define=height={side}"])
                                        for side in (LARGE, SMALL)))
    ratio = large.cpu_seconds / small.cpu_seconds
    yield Row(f"compiling a CSL layout, {LARGE}×{LARGE}", f"{large.cpu_seconds:.3g} s",
              f"{SMALL}×{SMALL}: {small.cpu_seconds:.3g} s", ratio, f"at most {MOST_TIMES}", ratio <= MOST_TIMES)
    yield Row("its peak memory", f"{large.peak_bytes / 2**20:.3g} MiB", "1 GiB", large.peak_bytes / MOST_BYTES,
              "at most 1", large.peak_bytes <= MOST_BYTES)


def small_script(bench: Bench) -> Iterator[Row]:
    """The script fails unless its result is right."""
    words = ["env", "-C", str(bench.scratch), str(bench.weft.resolve()), "sdk", "--", str(PROGRAM / "commands.sh")]
    script, = bench.side_by_side(partial(run, words))
    yield Row("`weft sdk`, a small program from script to result", f"{script.wall_seconds:.3g} s elapsed",
              f"{MOST_SECONDS} s", script.wall_seconds / MOST_SECONDS, "below 1", script.wall_seconds < MOST_SECONDS)


def programs(bench: Bench) -> Iterator[Row]:
    """The release runs no CSL, so its side is the multiply-add of arithmetic_rows."""
    if bench.released is None:
        raise BenchmarkError("these rows need --released")
    scenario = bench.scratch / "arithmetic.yaml"
    scenario.write_text(SCENARIO, encoding="utf-8")
    baseline = partial(run, [bench.released, "run", scenario, "--json", "-", "--define=ROUNDS=300"])
    for work, file, parameters in PROGRAMS:
        released, one, two = bench.side_by_side(
            baseline, *(partial(bench.run_weft, file, f"--threads={count}", P=SIDE, **parameters) for count in (1, 2)))
        if one.output != two.output:
            raise BenchmarkError("two threads gave another result than one")
        ours = SIDE * SIDE * result_of(one)["cycles"] / one.cpu_seconds
        theirs = PES * result_of(released)["cycles"] / released.cpu_seconds
        yield Row(f"a CSL {work}, {SIDE}×{SIDE} PEs", f"{ours / 1e6:.3g} M PE-cycles/s",
                  f"release 0.1, a multiply-add: {theirs / 1e6:.3g} M", ours / theirs,
                  f"at least {LEAST_TIMES_THE_RELEASE}", ours / theirs >= LEAST_TIMES_THE_RELEASE)
        speed_up = one.wall_seconds / two.wall_seconds
        yield Row("the same with `--threads 2`", f"{two.wall_seconds:.2f} s elapsed",
                  f"one thread: {one.wall_seconds:.2f} s", speed_up, f"at least {LEAST_SPEED_UP}",
                  speed_up >= LEAST_SPEED_UP)


def wafer(bench: Bench) -> Iterator[Row]:
    """The peak does not vary, so one run is enough. Both buffers take their 1 KiB, however few floats are summed."""
    peak = bench.run_weft("csl/csl_allreduce.yaml", W=750, H=994, N=4).peak_bytes
    yield Row("a CSL all-reduce, 750×994: peak memory", f"{peak / 2**30:.2f} GiB", "4 GiB", peak / MOST_WAFER_BYTES,
              "at most 1", peak <= MOST_WAFER_BYTES)


GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {"layout": large_layout, "script": small_script,
                                                       "programs": programs, "csl-wafer": wafer}
