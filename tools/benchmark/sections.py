"""The measurements. Each fills in the rows of its methods."""
from __future__ import annotations

import statistics
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Callable, Mapping, Union

import cv2  # type: ignore

from opencv_methods import OpenCvMethod
from parallax_methods import ParallaxMethod
from results import Cost, Failure, Row, Workload
from scenes import Scene, read_picture
from scoring import Score, score
from workloads import Workloads

Method = Union[ParallaxMethod, OpenCvMethod]
Measurement = Callable[[tuple[Path, Path], Workload, int], Cost]

# Fewer runs than beside the peers, where each is long or no last digit matters.
GROWTH_RUNS = 9
LONG_RUNS = 3


def log(row: Row, subject: str, figures: Mapping[str, object]) -> None:
    words = (f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
             for name, value in figures.items())
    print(f"{row.task}, {row.name} on {row.runs_on}, {subject}: {', '.join(words)}", flush=True)


@dataclass
class Trial:
    """One task's methods on its scenes."""
    methods: list[Method]
    scenes: list[Scene]
    timed_scene: Scene
    workloads: Workloads
    runs: int
    jobs: int
    #: For the resized pictures.
    scratch: Path
    failures: list[str] = field(default_factory=list)

    def ours(self) -> list[ParallaxMethod]:
        return [method for method in self.methods if isinstance(method, ParallaxMethod)]

    def pair(self, workload: Workload, suffix: str) -> tuple[Path, Path]:
        def resized(source: Path) -> Path:
            size = workload.width, workload.height
            path = self.scratch / f"{self.timed_scene.task}-{source.stem}-{size[0]}x{size[1]}{suffix}"
            if not path.exists():
                picture = read_picture(source, cv2.IMREAD_COLOR)
                if not cv2.imwrite(str(path), cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC)):
                    raise Failure(f"cannot write {path}")
            return path

        return resized(self.timed_scene.pair[0]), resized(self.timed_scene.pair[1])

    def record(self, row: Row, measurement: Measurement, workload: Workload, runs: int,
               suffix: str = ".ppm") -> None:
        """A workload that a method refuses, as for want of memory, costs only its own figures."""
        pair = self.pair(workload, suffix)
        try:
            cost = measurement(pair, workload, min(runs, self.runs))
        except Failure as failure:
            self.failures.append(f"{row.name} ({row.task}, {row.runs_on}) failed at {workload}: {failure}")
            print(self.failures[-1], file=sys.stderr)
            return
        measured = {name: value for name, value in vars(cost).items() if value is not None}
        row.costs[workload] = replace(row.cost(workload), **measured)
        log(row, str(workload), measured)


def accuracy(trial: Trial) -> None:
    def score_of(method: Method, scene: Scene) -> Score:
        try:
            return score(scene, method.estimate(scene))
        except Failure as failure:
            raise Failure(f"{method.row.name} on {scene.name}: {failure}") from failure

    with ThreadPoolExecutor(trial.jobs) as pool:
        # The package releases the GIL, so one scene is read or scored while another is matched.
        ours: dict[tuple[Method, Scene], Future[Score]] = {
            (method, scene): pool.submit(score_of, method, scene)
            for method in trial.ours() for scene in trial.scenes}
        try:
            # OpenCV goes meanwhile, from this thread, since it has threads of its own.
            found = {(method, scene): score_of(method, scene) for method in trial.methods
                     for scene in trial.scenes if (method, scene) not in ours}
            found |= {job: future.result() for job, future in ours.items()}
        finally:
            pool.shutdown(cancel_futures=True)
    for method in trial.methods:
        scores = {scene: found[method, scene] for scene in trial.scenes}
        row = method.row
        row.scene_errors = {scene.name: scores[scene].error for scene in scores}
        row.holes_percent = statistics.mean(scores[scene].holes_percent for scene in scores)
        for name in dict.fromkeys(scene.set for scene in scores):
            row.errors[name] = statistics.mean(scores[scene].error for scene in scores if scene.set == name)
        log(row, "errors", row.errors)


def speed(trial: Trial) -> None:
    for method in trial.methods:
        for workload in trial.workloads.compared:
            trial.record(method.row, method.cost, workload, trial.runs)


def python(trial: Trial) -> None:
    for method in trial.methods:
        trial.record(method.row, method.from_python, trial.workloads.compared[-1], trial.runs)


def command(trial: Trial) -> None:
    for method in trial.ours():
        trial.record(method.row, method.whole_command, trial.workloads.compared[-1], LONG_RUNS, ".png")


def growth(trial: Trial) -> None:
    for method in trial.ours():
        for series in trial.workloads.growth.values():
            for workload in series:
                if method.row.cost(workload).gpu_ms is None:
                    trial.record(method.row, partial(method.cost, round_trip=False), workload, GROWTH_RUNS)


def dispatch(trial: Trial) -> None:
    for method in trial.ours():
        trial.record(method.row, method.longest_dispatch, trial.workloads.largest, LONG_RUNS)


SECTIONS = {section.__name__: section for section in (accuracy, speed, python, command, growth, dispatch)}
