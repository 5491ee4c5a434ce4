"""Every preset and method of parallax, run through its command line."""
from __future__ import annotations

import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from results import TASKS, Cost, Failure, Row, Workload
from scenes import Array, Scene, read_disparity, read_flow

PRESETS = ("fast", "balanced", "best")
#: The presets are sgm.
STEREO_METHODS = ("bm", "bp", "box", "guided", "bilateral", "asw")


@dataclass
class Program:
    path: Path
    device: int

    def output(self, *words: object) -> str:
        result = subprocess.run([self.path, *map(str, words)], capture_output=True, text=True)
        if result.returncode != 0:
            raise Failure(result.stderr.strip() or f"{self.path} ended with status {result.returncode}")
        return result.stdout

    def describe(self) -> dict[str, str]:
        devices = json.loads(self.output("info", "--json"))["devices"]
        if self.device >= len(devices):
            raise Failure(f"there is no device {self.device}; 'parallax info' lists them")
        return {"parallax": self.output("--version").split()[-1],
                "OpenGL": "{renderer}, {version}".format(**devices[self.device])}


def dispatches(node: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[float, str]]:
    """The leaves of a timing tree."""
    if not node["children"]:
        yield node["ms"], " / ".join(path)
    for child in node["children"]:
        yield from dispatches(child, (*path, child["name"]))


class ParallaxMethod:
    def __init__(self, program: Program, task: str, option: str, name: str) -> None:
        self.program = program
        self.choice = (option, name, "--device", program.device)
        self.key = f"{task}/{name}"
        self.row = Row(task, f"parallax {name}", "OpenGL")

    def words(self, pair: tuple[Path, Path], disparities: int | None) -> list[object]:
        return [self.row.task, *pair, *self.choice, *(("--disparities", disparities) if disparities else ())]

    def write_result(self, pair: tuple[Path, Path], disparities: int | None, folder: str) -> Path:
        result = Path(folder, "result.flo" if self.row.task == "flow" else "result.pfm")
        self.program.output(*self.words(pair, disparities), "-o", result)
        return result

    def estimate(self, scene: Scene) -> Array:
        with tempfile.TemporaryDirectory() as folder:
            result = self.write_result(scene.pair, scene.disparities, folder)
            return read_flow(result) if scene.task == "flow" else read_disparity(result)

    def bench(self, pair: tuple[Path, Path], workload: Workload, runs: int, *options: str) -> Any:
        words = self.words(pair, workload.disparities)
        return json.loads(self.program.output("bench", *words, "--runs", runs, "--json", *options))

    def cost(self, pair: tuple[Path, Path], workload: Workload, runs: int, round_trip: bool = True) -> Cost:
        figures = self.bench(pair, workload, runs, *(["--round-trip"] if round_trip else []))
        return Cost(gpu_ms=figures["median_ms"], wall_ms=figures["wall_ms"],
                    round_trip_ms=figures.get("round_trip_ms"), gpu_memory_bytes=figures["gpu_memory_bytes"])

    def longest_dispatch(self, pair: tuple[Path, Path], workload: Workload, runs: int) -> Cost:
        milliseconds, name = max(dispatches(self.bench(pair, workload, runs, "--timing")["timing"]))
        return Cost(longest_dispatch_ms=milliseconds, longest_dispatch=name)

    def whole_command(self, pair: tuple[Path, Path], workload: Workload, runs: int) -> Cost:
        def run() -> float:
            with tempfile.TemporaryDirectory() as folder:
                start = time.perf_counter()
                self.write_result(pair, workload.disparities, folder)
                return 1000 * (time.perf_counter() - start)

        run()  # Fills the driver's shader cache.
        return Cost(command_ms=statistics.median(run() for _ in range(runs)))


def parallax_methods(program: Program) -> list[ParallaxMethod]:
    return ([ParallaxMethod(program, task, "--preset", name) for task in TASKS for name in PRESETS]
            + [ParallaxMethod(program, "stereo", "--method", name) for name in STEREO_METHODS])
