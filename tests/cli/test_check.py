"""`info --check`, on a driver that works and on one that is made to go wrong."""
import json
from pathlib import Path

from harness import ASSETS, NO_DRIVER, CommandTest

CHECK = ("info", "--check")


class CheckTest(CommandTest):
    def test_the_report_names_the_driver_and_both_paths(self):
        report = self.succeeds(*CHECK, "--only", "warp", "rectify").stdout
        self.assertIn(self.figures("info")["devices"][0]["version"], report)
        self.assertIn(self.succeeds("--version").stdout.split()[1], report)
        rows = [line.split() for line in report.splitlines() if line.endswith(" ok")]
        self.assertEqual([row[:2] for row in rows],
                         [["warp", "default"], ["rectify", "default"], ["warp", "core"], ["rectify", "core"]])
        self.assertIn("All 4 checks passed", report)

    def test_each_kind_of_job_passes(self):
        names = ["flow-fast", "stereo-fast", "interpolate", "track"]
        checks = self.figures(*CHECK, "--core-only", "--only", *names)["checks"]
        self.assertEqual([check["name"] for check in checks], names)
        for check in checks:
            self.assertEqual((check["path"], check["passed"]), ("core", True))
            # A bound that has drifted from the error would raise false alarms, or none.
            self.assertTrue(check["bound"] / 3 < check["error"] < check["bound"] / 1.2, check)

    def test_refusals(self):
        self.refuses("info", "--only", "warp", saying=["--only", "--check"])
        self.refuses(*CHECK, "--only", "flow", saying=["--only", "flow-fast", "stereo-asw"])
        self.refuses(*CHECK, "--device", 999, saying=["no device 999"])
        self.refuses(*CHECK, environment=NO_DRIVER, saying=["apt install"])


class BrokenDriverTest(CommandTest):
    """Mesa can dump the shaders that it is given, and compile others in their place."""

    def report_with(self, edit):
        """Of flow, with this line put into its last pass. The check that follows it must not suffer."""
        words = (*CHECK, "--core-only", "--json", "--only", "flow-fast", "rectify")
        sound = self.succeeds(*words, environment={"MESA_SHADER_DUMP_PATH": "."})
        if "Mesa" not in json.loads(sound.stdout)["version"]:
            self.skipTest("only Mesa replaces shaders")
        opening = (ASSETS.parent / "shaders/flow/upsample.comp").read_text().splitlines()[0]
        [source] = [path for path in Path().iterdir() if opening in path.read_text()]
        source.write_text(source.read_text().replace("void main()", edit + "\nvoid main()"))

        result = self.run_program(*words, environment={"MESA_SHADER_READ_PATH": "."})
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn("1 of 2 checks failed", result.stderr)
        broken, other = json.loads(result.stdout)["checks"]
        self.assertEqual((broken["passed"], other["passed"]), (False, True))
        return broken

    def test_flow_that_is_a_twentieth_short(self):
        edit = "#define imageStore(image, at, value) imageStore(image, at, 0.95 * (value))"
        check = self.report_with(edit)
        self.assertGreater(check["error"], check["bound"])
        self.assertIn("too large", check["fault"])

    def test_one_column_without_an_answer(self):
        edit = "#define imageStore(image, at, v) imageStore(image, at, (at).x == 99 ? vec4(infinity()) : v)"
        self.assertIn("missing", self.report_with(edit)["fault"])

    def test_a_shader_that_the_driver_rejects(self):
        self.assertIn("rejected flow/upsample.comp", self.report_with("#error")["fault"])
