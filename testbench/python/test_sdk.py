"""`weft sdk`, with its cslc, cs_python, SdkRuntime and sdk_utils."""
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
import unittest
from pathlib import Path

from probe_case import WEFT, ProbeCase

COMPILE = "cslc --arch wse3 ./layout.csl --fabric-dims=10,4 --fabric-offsets=4,1 --params=width:3,height:2 --memcpy"
SCRIPT = f"{COMPILE} && cs_python run.py"
HEAD = """
import json, os, unittest
import numpy as np
from numpy.testing import assert_array_equal
from cerebras.sdk import sdk_utils
from cerebras.sdk.runtime.sdkruntimepybind import *

raises = unittest.TestCase().assertRaisesRegex

def started(folder="out"):
    runtime = SdkRuntime(folder, cmaddr=None)
    runtime.load()
    runtime.run()
    return runtime

def read(name, count=3, **how):
    words = np.zeros(6 * count, np.uint32)
    device.memcpy_d2h(words, device.get_id(name), 0, 0, 3, 2, count, **how)
    return words
"""
WORK = """
device = started()
device.memcpy_h2d(device.get_id("reals"), np.arange(18, dtype=np.float32), 0, 0, 3, 2, 3, nonblock=True)
device.launch("scale", np.float32(2), np.int16(-1), nonblock=False)
assert_array_equal(read("reals").view(np.float32), 2 * np.arange(18))
device.stop()
print("done")
"""


class SdkCase(ProbeCase):
    def sdk(self, script, *flags, shell=SCRIPT, code=0):
        """Leaves the result in self.result, or None if there is none."""
        Path("run.py").write_text(HEAD + textwrap.dedent(script))
        saved = Path("result.json")
        saved.unlink(missing_ok=True)
        done = self.weft("sdk", "--json", str(saved), *flags, "--", "sh", "-c", shell, code=code)
        self.result = json.loads(saved.read_text()) if saved.exists() else None
        return done


class Command(SdkCase):
    def test_the_tools_exist_only_within_it_and_the_exit_code_is_the_commands(self):
        self.assertIn("left no result", self.sdk("", shell="cs_python -c 'import cerebras' && exit 7", code=7).stderr)
        outside = subprocess.run([sys.executable, "-c", "import weft, cerebras"], capture_output=True, text=True)
        self.assertIn("No module named 'cerebras'", outside.stderr)
        self.assertIn("cannot run 'no-such-tool'", self.weft("sdk", "--", "no-such-tool", code=127).stderr)

    def test_a_script_in_the_current_folder_is_suggested_with_its_path(self):
        self.assertNotIn("./", self.weft("sdk", "--", "commands.sh", code=127).stderr)
        Path("commands.sh").write_text("true\n")
        self.assertIn("write './commands.sh'", self.weft("sdk", "--", "commands.sh", code=127).stderr)

    def test_a_wrong_flag_is_refused_before_the_command_starts(self):
        for flags in (["--view", "rlt"], ["--vcd", "missing/a.vcd"], ["--allow", "nothing"], ["--record", "-"]):
            self.weft("sdk", *flags, "--", "touch", "started", code=2)
        self.assertFalse(Path("started").exists())

    def test_its_files_go_where_it_was_started_and_the_recording_repeats_the_run(self):
        os.mkdir("elsewhere")
        shell = f"{COMPILE} -o elsewhere/out && cd elsewhere && cs_python ../run.py"
        done = self.sdk(WORK, "--record", "r.yaml", "--vcd", "r.vcd", "--report", "r.html", "--state", "--view", "rtl",
                        "--set", "arch.router.latency=2", shell=shell)
        self.assertEqual(done.stdout, "done\n")
        self.assertNotIn("no host calls", done.stderr)
        self.assertEqual(self.result["memory"]["1,0"]["reals"], [6, 8, 10])
        self.assertIn("$enddefinitions", Path("r.vcd").read_text())
        self.assertIn("</html>", Path("r.html").read_text())
        self.assertIn("latency: 2", Path("r.yaml").read_text())
        self.assertEqual(json.loads(self.weft("run", "r.yaml", "--json", "-").stdout)["cycles"], self.result["cycles"])
        self.edit("pe.csl", "*= factor", "+= factor")
        self.weft("run", "r.yaml", code=1)

    def test_json_has_standard_output_to_itself(self):
        Path("run.py").write_text(HEAD + WORK)
        done = self.weft("sdk", "--json", "-", "--", "sh", "-c", SCRIPT)
        self.assertEqual(json.loads(done.stdout)["status"], "pass")
        self.assertIn("done\n", done.stderr)

    def test_json_never_replaces_a_source(self):
        self.assertIn("it is an input", self.weft("sdk", "--json", "pe.csl", "--", *COMPILE.split(), code=2).stderr)

    def test_ctrl_c_ends_a_run_as_limit(self):
        Path("run.py").write_text(HEAD + 'device = started()\nprint(flush=True)\ndevice.launch("spin")')
        words = [WEFT, "sdk", "--json", "r.json", "--max-cycles", "4e9", "--", "sh", "-c", SCRIPT]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as sdk:
            sdk.stdout.readline()
            time.sleep(0.3)
            os.killpg(sdk.pid, signal.SIGINT)
            self.assertNotEqual(sdk.wait(30), 0)
        self.assertEqual(json.loads(Path("r.json").read_text())["status"], "limit")

    def test_it_measures_the_run(self):
        done = self.sdk(WORK, "--measure", "cores", "--variable", "reals", "--csv", "path=path.csv",
                        "--timeline", "timeline.json")
        self.assertEqual(self.result["measurements"]["totals"]["variables.reals.sum"], 2 * sum(range(18)))
        self.assertEqual([row["starts"] for row in self.result["measurements"]["cores"]
                          if (row["name"], row["state"]) == ("scale", "runs")], [1] * 6)
        self.assertIn("cores.task.scale", done.stderr)
        self.assertIn(",host,", Path("path.csv").read_text())
        self.assertIn("scale", [each["name"] for each in json.loads(Path("timeline.json").read_text())["traceEvents"]])


class Compiler(SdkCase):
    def test_it_writes_what_host_scripts_read(self):
        self.sdk("", shell="cslc layout.csl -o=built --params width:0x3 --params=length:02, --colors=height:1 "
                           "--channels 1 --width-west-buf=0 --max-inlined-iterations=100 --verbose --output-json")
        self.assertEqual(self.result["status"], "pass")
        for file in ("built/out.json", "built.json"):
            self.assertEqual(json.loads(Path(file).read_text()),
                             {"params": {"width": "3", "length": "2", "broken": "0"}, "colors": {"height": "1"}})

    def test_the_debug_shell_only_compiles(self):
        self.sdk(WORK, shell=SCRIPT.replace("cslc", "sdk_debug_shell compile"))
        self.assertIn("not 'visualize'", self.sdk("", shell="sdk_debug_shell visualize", code=2).stderr)

    def test_what_it_cannot_honour_is_refused_by_name(self):
        for flag, words in [("--fp16-format=f8", "--fp16-format"), ("--out-routes", "--out-routes"),
                            ("--novel", "--novel"), ("--arch=wse1", "wse1"), ("--params=width", "NAME:VALUE"),
                            ("--params=width:1,width:2", "given twice")]:
            with self.subTest(flag):
                self.assertIn(words, self.sdk("", shell=f"cslc layout.csl {flag}", code=2).stderr)
                self.assertIsNone(self.result)

    def test_a_broken_rule_is_the_result_and_leaves_nothing_to_run(self):
        done = self.sdk(WORK, shell=f"{COMPILE} && cs_python run.py && {COMPILE} --params=broken:1", code=1)
        self.assertRegex(done.stderr, r"layout\.csl:\d+.*multiple-inputs")
        self.assertEqual(self.result["status"], "violation")
        self.assertIn("holds no program", self.sdk(WORK, shell="cs_python run.py", code=1).stderr)
        self.sdk(WORK, "--allow", "multiple-inputs", shell=f"{COMPILE} --params=broken:1 && cs_python run.py")
        self.sdk("", "--allow", "multiple-inputs", shell=f"{COMPILE} --params=broken:1 --warnings-as-errors", code=1)

    def test_memcpy_needs_room_around_the_layout(self):
        for tight in ("dims=9,4", "dims=10,3"):
            done = self.sdk("", shell=COMPILE.replace("dims=10,4", tight), code=2)
            self.assertIn("use --fabric-dims=10,4 --fabric-offsets=4,1", done.stderr)

    def test_a_project_can_move_but_not_change_between_cslc_and_the_run(self):
        self.sdk("", shell=COMPILE)
        os.chdir(shutil.move(os.getcwd(), Path.cwd().with_name("moved")))
        self.sdk(WORK, shell="cs_python run.py")
        self.edit("pe.csl", "+= step", "-= step")
        self.assertIn("'pe.csl' is not as it was", self.sdk(WORK, shell="cs_python run.py", code=1).stderr)
        self.assertIsNone(self.result)


class Runtime(SdkCase):
    def test_copies_of_both_widths_and_orders_and_broadcasts(self):
        self.sdk("""
            device = started()
            shorts = np.arange(-9, 9, dtype=np.int16).reshape(2, 3, 3)
            words = sdk_utils.input_array_to_u32(shorts.ravel("F"), 1, 3)
            device.memcpy_h2d(device.get_id("shorts"), words, 0, 0, 3, 2, 3, data_type=MEMCPY_16BIT, order=COL_MAJOR)
            device.call("scale", [0, 100])
            words = read("shorts", data_type=MEMCPY_16BIT)
            assert_array_equal(sdk_utils.memcpy_view(words, np.int16), shorts.ravel() + 100)
            device.memcpy_h2d_rowbcast(device.get_id("reals"), np.uint32([1, 2, 3, 4]), 0, 0, 3, 2, 2, order=COL_MAJOR)
            assert_array_equal(read("reals", 2), [1, 3] * 3 + [2, 4] * 3)
            device.memcpy_h2d_colbcast(device.get_id("reals"), np.uint32([5, 6, 7]), 0, 0, 3, 2, 1)
            assert_array_equal(read("reals", 1), [5, 6, 7] * 2)
            device.stop()
        """)

    def test_a_strided_copy_reaches_only_its_pes_and_is_recorded(self):
        self.sdk("""
            device = started()
            device.memcpy_h2d_stride(device.get_id("reals"), np.uint32([1, 2, 3, 4]), 0, 0, 3, 2, 1, 2, 1)
            assert_array_equal(read("reals", 1), [1, 0, 3, 2, 0, 4])
            device.stop()
        """, "--record", "r.yaml")
        self.assertIn("pes: [0, 0, 3, 2], count: 1, stride: [2, 1]", Path("r.yaml").read_text())
        self.weft("run", "r.yaml")

    def test_a_longer_buffer_keeps_its_end_and_only_a_mutable_export_takes_a_copy(self):
        self.edit("layout.csl", "[*]i16, true", "[*]i16, false")
        self.sdk("""
            device = started()
            words = np.full(4, 9, np.uint32)
            device.memcpy_d2h(words, device.get_id("shorts"), 0, 0, 1, 1, 3, data_type=MEMCPY_16BIT)
            assert_array_equal(words, [0, 0, 0, 9])
            with raises(ValueError, "'shorts' as not mutable"):
                device.memcpy_h2d(device.get_id("shorts"), words, 0, 0, 1, 1, 3, data_type=MEMCPY_16BIT)
            device.stop()
        """)

    def test_variables_are_read_during_a_run_after_it_and_by_a_later_script(self):
        Path("later.py").write_text(HEAD + textwrap.dedent("""
            from cerebras.sdk.debug.debug_util import debug_util
            from weft.sdk.core import Core
            shorts = debug_util("out").get_symbol_rect(((5, 1), (2, 2)), "shorts", np.int16)
            assert_array_equal(shorts[:, :, 0], [[4, 13], [5, 14]])
            assert_array_equal(Core.load("early.cs1").read(6, 2, "shorts", np.int16), [15, 16, 17])
        """))
        self.sdk("""
            device = started()
            words = np.uint32([0, 0, 0, 5, 0, 0, 6, 0, 0, 0, 0, 0, 14, 0, 0, 15, 16, 17])
            device.memcpy_h2d(device.get_id("shorts"), words, 0, 0, 3, 2, 3, data_type=MEMCPY_16BIT)
            assert_array_equal(device.read_symbol(2, 1, "shorts", dtype="int16"), [15, 16, 17])
            device.dump_core("early.cs1")
            device.launch("scale", 1.0, -1)
            assert device.read_symbol(2, 1, "shorts")[0] == 14
            device.stop()
            assert_array_equal(device.read_symbol(2, 1, "shorts", dtype="int16"), [14, 15, 16])
            assert device.coord_logical_to_physical((2, 1)) == (6, 2)
        """, shell=f"{SCRIPT} && cs_python later.py")

    def test_a_trace_gives_back_each_kind_of_record(self):
        self.edit("pe.csl", "fn hang() void {}", """
            const debug = @import_module("<debug>", .{ .key = "notes", .buffer_size = 24 });
            fn hang() void {
              debug.trace_bool(true); debug.trace_i8(-2); debug.trace_string("odd"); debug.trace_i16(-3);
              debug.trace_f16(0.5); debug.trace_u32(70000); debug.trace_f32(-1.25); debug.trace_timestamp();
              debug.trace_string("this one does not fit");
              host.unblock_cmd_stream();
            }""")
        done = self.sdk("""
            from cerebras.sdk.debug.debug_util import debug_util
            device = started()
            device.launch("hang")
            device.stop()
            *values, time = debug_util("out").read_trace(5, 2, "notes")
            assert values == [True, -2, "odd", -3, 0.5, 70000, -1.25] and 500 < time < 2000, (values, time)
            with raises(ValueError, "its traces: notes"):
                debug_util("out").read_trace(5, 2, "other")
        """)
        self.assertIn("lacks its last 1 records", done.stderr)

    def test_printed_lines_reach_the_log_even_if_the_run_hangs(self):
        self.edit("pe.csl", "fn hang() void {}",
                  'const out = @import_module("<simprint>"); fn hang() void { out.fmt_with_coords("here", .{}); }')
        done = self.sdk("""
            with raises(RuntimeError, "unblock_cmd_stream"):
                started().launch("hang")
        """)
        lines = [f"@{line['cycle']} {line['text']}" for line in self.result["printed"]]
        self.assertEqual(Path("sim.log").read_text().splitlines(), lines)
        self.assertEqual(len(lines), 6)
        self.assertRegex(done.stderr, r"@\d+ PE\(2,1\): here")

    def test_a_read_of_one_element_too_many_gives_a_nan_and_a_warning(self):
        self.sdk("""
            device = started()
            assert_array_equal(np.isnan(read("reals", 4).view(np.float32)), 6 * [False, False, False, True])
            with raises(ValueError, "holds 3 elements"):
                read("reals", 5)
            with raises(ValueError, "holds 3 elements"):
                device.memcpy_h2d(device.get_id("reals"), np.zeros(24, np.float32), 0, 0, 3, 2, 4)
            device.stop()
        """)
        self.assertEqual([each["rule"] for each in self.result["diagnostics"]], ["contained-overrun"])

    def test_a_read_that_does_not_block_fills_its_array_when_it_finishes(self):
        self.sdk("""
            device = started()
            polled, left = np.zeros(2, np.int32), np.zeros(2, np.int32)
            device.memcpy_h2d(4, np.int32([1, 2, 3, 4]), 0, 0, 1, 1, 4, streaming=True, nonblock=True)
            task = device.memcpy_d2h(polled, 5, 0, 0, 1, 1, 2, streaming=True, nonblock=True)
            assert not polled.any()
            while not device.is_task_done(task):
                pass
            assert_array_equal(polled, [2, 3])
            device.memcpy_d2h(left, 5, 0, 0, 1, 1, 2, streaming=True, nonblock=True)
            device.stop()
            assert_array_equal(left, [4, 5])
        """)

    def test_a_wrong_call_raises(self):
        self.sdk("""
            from cerebras.sdk.debug.debug_util import debug_util
            with raises(RuntimeError, "after load"):
                SdkRuntime("out").run()
            device = started()
            reals, words = device.get_id("reals"), np.zeros(6, np.float32)
            for error, cause, call in [
                (ValueError, "has 6 elements, but 3 x 2 PEs", lambda: device.memcpy_h2d(reals, words, 0, 0, 3, 2, 2)),
                (ValueError, "does not lie within", lambda: device.memcpy_d2h(words, reals, 1, 0, 3, 2, 1)),
                (TypeError, "not float64", lambda: device.memcpy_h2d(reals, np.zeros(6), 0, 0, 3, 2, 1)),
                (TypeError, "C-contiguous", lambda: device.memcpy_d2h(words.reshape(2, 3).T, reals, 0, 0, 3, 2, 1)),
                (TypeError, "is None", lambda: device.memcpy_h2d(device.get_id("none"), words, 0, 0, 3, 2, 1)),
                (ValueError, "streaming=True", lambda: device.memcpy_h2d(4, words, 0, 0, 3, 2, 1)),
                (ValueError, "color", lambda: device.memcpy_h2d(reals, words, 0, 0, 3, 2, 1, streaming=True)),
                (ValueError, "32 bits", lambda: read("reals", data_type=MEMCPY_16BIT)),
                (TypeError, "has the type i16", lambda: device.launch("scale", 1.0, 1.0)),
                (ValueError, "row_stride", lambda: device.memcpy_h2d_stride(reals, words, 0, 0, 3, 2, 1, 0, 1)),
                (ValueError, "no symbol 'real'", lambda: device.read_symbol(0, 0, "real")),
                (ValueError, "no whole number of float32", lambda: device.read_symbol(0, 0, "shorts", "float32")),
                (ValueError, "outside the layout", lambda: debug_util("out").get_symbol(0, 0, "reals", np.float32)),
                (RuntimeError, "has not run", lambda: debug_util("elsewhere")),
                (NotImplementedError, "address", lambda: SdkRuntime("out", cmaddr="a system")),
            ]:
                with raises(error, cause):
                    call()
            device.stop()
        """)

    def test_a_deadlock_or_a_broken_rule_is_printed_and_raised(self):
        for status, call, cause in (("deadlock", '"hang"', "launch of 'hang'"), ("violation", '"clear", 3', "pe.csl:")):
            done = self.sdk(f"""
                device = started()
                with raises(RuntimeError, "{cause}"):
                    device.launch({call})
                device.stop()
            """)
            self.assertIn(cause, done.stderr)
            self.assertEqual(self.result["status"], status)

    def test_a_script_that_never_stops_its_run_leaves_the_result(self):
        for ending, code in (("", 0), ("raise KeyError", 1), ("os._exit(5)", 5)):
            self.sdk(f'started().launch("scale", 1.0, 4, nonblock=True)\n{ending}', "--state", code=code)
            self.assertEqual((self.result["status"], self.result["memory"]["0,0"]["shorts"]), ("pass", [4, 4, 4]))

    def test_a_failure_that_the_script_never_sees_fails_the_command(self):
        for ending in ("", "os._exit(0)"):
            done = self.sdk(f'started().launch("hang", nonblock=True)\n{ending}', code=1)
            self.assertIn("launch of 'hang'", done.stderr)
            self.assertEqual(self.result["status"], "deadlock")

    def test_the_result_is_that_of_the_last_runtime(self):
        self.sdk("""
            for step in (1, 2):
                device = started()
                device.launch("scale", 1.0, step)
                device.stop()
        """, "--state", "--view", "signal")
        self.assertEqual(self.result["memory"]["2,1"]["shorts"], [2, 2, 2])

    def test_the_helpers(self):
        self.sdk("""
            u = sdk_utils
            assert_array_equal(u.input_array_to_u32(np.int16([-1, 2, 3]), None, 2), [0xFFFF, 2, 3])
            assert_array_equal(u.input_array_to_u32(np.float16([1, 1, 1]), 0, 2), [0x3C00, 0x13C00, 0x3C00])
            words = np.uint32([0x10002, 0x30004])
            u.memcpy_view(words, np.dtype(np.uint16))[1] = 9
            assert_array_equal(words, [0x10002, 0x30009])
            assert [u.cast_uint32(x) for x in (np.int16(-1), -1, 1.0)] == [0xFFFF, 2**32 - 1, 0x3F800000]
            assert u.float_to_hex(np.float32(1)) == "0x3f800000" and u.make_u48([1, 2, 3]) == 0x300020001
            assert u.calculate_cycles(np.uint16([0xFFFF, 0, 0, 4, 1, 0]).view(np.float32)) == 5
            api = u.get_api_info_dict("out")
            assert api["scale"][1] == ["f32", "i16"] and u.check_rpc_api("scale", [1.0, np.int16(2)], api)
            with raises(RuntimeError, "has the type f32"):
                u.check_rpc_api("scale", [np.int16(1), 2], api)
            assert [u.getOutputNameFromCompileOptions(x) for x in (["-o", "a"], ["-o=b", "c"], [])] == ["a", "b", "out"]
        """)


if __name__ == "__main__":
    unittest.main()
