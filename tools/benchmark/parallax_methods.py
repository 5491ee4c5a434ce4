"""Every preset and method of parallax, run through its Python package and its command line."""
from __future__ import annotations

import importlib
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

import cv2  # type: ignore
import numpy as np

import parallax
from clock import median_ms
from results import TASKS, Cost, Failure, Row, Workload
from scenes import Array, Scene, read_picture

PRESETS = ("fast", "balanced", "best")
#: The presets are sgm.
STEREO_METHODS = ("bm", "bp", "box", "guided", "bilateral", "asw")
BATCH = 8
FRESH_PROCESSES = 3
#: Takes the task, the keywords and the two pictures' files. The clock includes NumPy's import.
FIRST_RESULT = """
import json, sys, time
start = time.perf_counter()
import parallax
getattr(parallax, sys.argv[1])(*map(parallax.read_picture, sys.argv[3:]), **json.loads(sys.argv[2]))
print(1000 * (time.perf_counter() - start))
"""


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


def cuda_torch() -> Any:
    """PyTorch, if it is installed and has a GPU."""
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    return torch if torch and torch.cuda.is_available() else None


class ParallaxMethod:
    def __init__(self, program: Program, task: str, option: str, name: str) -> None:
        self.program = program
        self.choice = {option: name}
        self.key = f"{task}/{name}"
        self.row = Row(task, f"parallax {name}", "OpenGL")

    def words(self, pair: tuple[Path, Path], disparities: int | None) -> list[object]:
        options = self.options(disparities) | {"device": self.program.device}
        return [self.row.task, *pair, *(word for key in options for word in (f"--{key}", options[key]))]

    def options(self, disparities: int | None) -> dict[str, Any]:
        return {**self.choice, **({"disparities": disparities} if disparities else {})}

    def call(self, pictures: list[Any], disparities: int | None, **keywords: Any) -> Any:
        try:
            return getattr(parallax, self.row.task)(*pictures, **self.options(disparities), **keywords)
        except (MemoryError, RuntimeError, ValueError) as error:
            raise Failure(str(error)) from error

    def estimate(self, scene: Scene) -> Array:
        pictures = [read_picture(path) for path in scene.pair]
        result = self.call(pictures, scene.disparities, bgr=True, device=self.program.device)
        return np.where(np.isfinite(result), result, np.nan)

    def from_python(self, pair: tuple[Path, Path], workload: Workload, runs: int) -> Cost:
        count, device = workload.disparities, self.program.device
        pictures = [cv2.cvtColor(read_picture(path), cv2.COLOR_BGR2RGB) for path in pair]
        cost = Cost(numpy_ms=median_ms(lambda: self.call(pictures, count, device=device), runs),
                    first_result_ms=self.first_result_ms(pair, self.options(count) | {"device": device}))
        if torch := cuda_torch():
            def time_for_each(pairs: int) -> float:
                batches = [torch.from_numpy(picture).cuda().permute(2, 0, 1).repeat(pairs, 1, 1, 1)
                           for picture in pictures]
                return median_ms(lambda: (self.call(batches, count), torch.cuda.synchronize()), runs) / pairs

            cost.cuda_ms, cost.cuda_batch_ms = time_for_each(1), time_for_each(BATCH)
        return cost

    def first_result_ms(self, pair: tuple[Path, Path], keywords: dict[str, Any]) -> float:
        command = [sys.executable, "-c", FIRST_RESULT, self.row.task, json.dumps(keywords), *map(str, pair)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        return statistics.median(float(subprocess.check_output(command, env=environment))
                                 for _ in range(FRESH_PROCESSES))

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
                result = Path(folder, "result.flo" if self.row.task == "flow" else "result.pfm")
                start = time.perf_counter()
                self.program.output(*self.words(pair, workload.disparities), "-o", result)
                return 1000 * (time.perf_counter() - start)

        run()  # Fills the driver's shader cache.
        return Cost(command_ms=statistics.median(run() for _ in range(runs)))


def parallax_methods(program: Program) -> list[ParallaxMethod]:
    return ([ParallaxMethod(program, task, "preset", name) for task in TASKS for name in PRESETS]
            + [ParallaxMethod(program, "stereo", "method", name) for name in STEREO_METHODS])
