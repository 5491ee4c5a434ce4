"""tools/benchmark, on tiny scenes. No time is asserted."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import CommandTest, write_flo, write_pfm, write_texture

BENCHMARK = Path(__file__).resolve().parents[2] / "tools/benchmark/run.py"
INFINITY = float("inf")

pytest.importorskip("cv2")
pytest.importorskip("matplotlib")
pytestmark = pytest.mark.skipif("PARALLAX" not in os.environ, reason="PARALLAX names no program")


def write_scene(name, truth):
    """The second picture is the first moved 4 pixels to the left. OpenCV and parallax go by content."""
    folder = Path("scenes", name)
    folder.mkdir(parents=True)
    write_texture(folder / "a.png")
    write_texture(folder / "b.png", shift=(-4, 0))
    if name.startswith("flow"):
        write_flo(folder / "truth.flo", (96, 64), truth)
    else:
        write_pfm(folder / "truth.pfm", [truth[y * 96:][:96] for y in range(64)])
        (folder / "disparities.txt").write_text("12\n")
    return folder


def by_rows(*quarters):
    return [value for value in quarters for _ in range(96 * 16)]


class BenchmarkTest(CommandTest):
    def run_program(self, *words, **options):
        command = [sys.executable, "-B", BENCHMARK, "--parallax", os.environ["PARALLAX"], "-o", "out", *words]
        return subprocess.run(list(map(str, command)), capture_output=True, text=True,
                              env=os.environ | {"OPENCV_OPENCL_RUNTIME": "disabled"})

    def rows(self, *words):
        self.succeeds(*words)
        return {row["name"]: row for row in json.loads(Path("out/results.json").read_text())["rows"]}

    def test_errors_of_a_truth_that_is_off_by_known_amounts(self):
        for name in ("own", "kitti"):
            write_scene(f"flow/{name}/one", by_rows((-4, 0), (-4, 2), (-1, 4), (1e10, 1e10)))
            folder = write_scene(f"stereo/{name}/one", by_rows(4, 6, 9, INFINITY))
            for mask, values in (("all", by_rows(255, 255, 255, 255)), ("top", by_rows(255, 128, 0, 0))):
                (folder / f"mask-{mask}.png").write_bytes(b"P5 96 64 255\n" + bytes(values))
        rows = self.rows("scenes", "--sections", "accuracy", "--methods", "flow/fast", "*opencv-s*")
        flow = rows["parallax fast"]["errors"]
        self.assertAlmostEqual(flow["own"], (0 + 2 + 5) / 3, delta=0.1)
        self.assertAlmostEqual(flow["kitti"], 100 / 3, delta=1)
        for peer in (rows["OpenCV StereoBM"], rows["OpenCV SGBM"]):
            # It leaves the left border empty, which must be filled and not count as wrong.
            self.assertGreater(peer["holes_percent"], 15)
            self.assertAlmostEqual(peer["errors"]["own"], (200 / 3 + 0) / 2, delta=1)
            self.assertAlmostEqual(peer["errors"]["kitti"], 100 / 3, delta=1)
        self.assertEqual({row["runs_on"] for row in rows.values()}, {"OpenGL", "CPU"})
        self.assertIn("StereoBM has no OpenCL row", Path("out/results.md").read_text())
        self.assertEqual(sorted(os.listdir("out")), ["results.json", "results.md"])

    def test_every_section_on_a_rendered_sample(self):
        subprocess.run([os.environ["PARALLAX_SAMPLE"], "sample", "--width", "96"], check=True)
        costs = {"80x60": {"gpu_memory_bytes": 48e6}, "240x135": {"wall_ms": 7, "gpu_memory_bytes": 648e6},
                 "480x270": {"longest_dispatch_ms": 25}}
        added = {"task": "flow", "name": "Other", "runs_on": "FPGA", "errors": {"sample": 2}, "costs": costs}
        Path("other.json").write_text(json.dumps({"rows": [added]}))
        rows = self.rows("sample", "--methods", "flow/fast", "*ultrafast-cpu", "--shrink", 8, "--runs", 1,
                         "--add", "other.json")
        self.assertEqual(rows["Other"], added)
        self.assertLess(rows["parallax fast"]["errors"]["sample"], 1)
        ours = rows["parallax fast"]["costs"]
        self.assertEqual(set(ours), {"128x54", *costs})
        self.assertEqual(set(ours["240x135"]) - {"cuda_ms", "cuda_batch_ms"},
                         {"gpu_ms", "wall_ms", "round_trip_ms", "numpy_ms", "first_result_ms", "command_ms",
                          "gpu_memory_bytes"})
        self.assertRegex(ours["480x270"]["longest_dispatch"], r"^pyramids$|^level \d.* / \w")
        self.assertEqual(set(rows["OpenCV DIS ultrafast"]["costs"]), {"128x54", "240x135"})
        tables = re.sub(" +", " ", Path("out/results.md").read_text())
        self.assertIn("| Other | FPGA | 48.0 (10000) | 648 (20000) | | **2.00** |", tables)
        self.assertRegex(tables, r"(?s)From Python at 240x135[^#]*parallax fast[^#]*DIS ultrafast")
        self.assertIn("| Other | FPGA | **25.0** |", tables)
        self.assertEqual(Path("out/error-time.png").read_bytes()[1:4], b"PNG")

    def test_a_refused_workload_is_noted(self):
        write_scene("stereo/own/one", by_rows(4, 4, 4, 4))
        Path("small-gpu").write_text('#!/bin/sh\n[ "$1" != bench ] || set -- "$@" --memory-limit 1\n'
                                     'exec "$PARALLAX" "$@"\n')
        Path("small-gpu").chmod(0o755)
        rows = self.rows("scenes", "--methods", "stereo/bp", "--sections", "dispatch", "--shrink", 8,
                         "--parallax", "small-gpu")
        self.assertNotIn("costs", rows["parallax bp"])
        self.assertRegex(Path("out/results.md").read_text(), "failed at 480x270x64: .*memory")

    def test_refusals(self):
        self.refuses(".", saying=["flow/SET/SCENE"])
        folder = write_scene("stereo/own/one", by_rows(4, 4, 4, 4))
        self.refuses("scenes", "--methods", "flow/fast", saying=["flow/fast", "stereo/asw"])
        self.refuses("scenes", "--methods", "*-opencl", saying=["no OpenCL device"])
        self.refuses("scenes", "--timed", "two", saying=["--timed two", "stereo/own/one"])
        self.refuses("scenes", "-o", "scenes", saying=["scenes exists"])
        Path("other.json").write_text('{"rows": [{"task": "flow", "name": "A"}]}')
        self.refuses("scenes", "--add", "other.json", saying=["other.json", "runs_on"])
        write_texture(folder / "b.png", size=(90, 64))
        self.refuses("scenes", saying=["b.png is not 96x64"])
        (folder / "truth.pfm").unlink()
        self.refuses("scenes", saying=["own/one has no truth.pfm"])
