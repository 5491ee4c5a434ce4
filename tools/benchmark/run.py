#!/usr/bin/env python3
"""Scores and times every preset and method beside OpenCV's, and writes tables, JSON and a plot."""
from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
# Where tools/run-tests.sh builds the package. An installed one comes first.
sys.path.append(str(PROJECT / "build/python"))

try:
    from opencv_methods import OpenCvMethod, describe_opencv, opencv_methods
    from parallax_methods import Program, parallax_methods
    from plot import error_against_time
    from results import TASKS, Failure, Results, read_rows
    from scenes import SAMPLE, Scene, check, find_scenes
    from scoring import measure_name
    from sections import SECTIONS, Method, Trial
    from tables import markdown
    from workloads import workloads_of
except ModuleNotFoundError as missing:
    sys.exit(f"benchmark: {sys.executable} has no {missing.name}; in {PROJECT}, "
             "run: pip install . opencv-python-headless matplotlib")

TABLES, FIGURES, PLOT = "results.md", "results.json", "error-time.png"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="See docs/benchmark.md.")
    add = parser.add_argument
    add("scenes", nargs="?", type=Path, default=SAMPLE, help="a folder [the bundled sample]")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help=f"for {TABLES}, {FIGURES}, {PLOT}")
    add("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS), metavar="NAME",
        help=f"some of {', '.join(SECTIONS)} [all]")
    add("--methods", nargs="+", default=["*"], metavar="PATTERN",
        help="such as flow/fast, 'stereo/*' or '*-cpu' [all]")
    add("--timed", nargs="+", default=[], metavar="TASK/SET/SCENE",
        help="the pair that is resized and timed, one for each task [its first]")
    add("--runs", type=int, default=50, metavar="N", help="the most timed runs behind a figure [50]")
    add("--shrink", type=int, default=1, metavar="N",
        help="divide the timed sides and disparities by 1 to 8, for slow devices [1]")
    add("--jobs", type=int, default=min(16, os.cpu_count() or 1), metavar="N",
        help="scenes scored at once [the processors, up to 16]")
    add("--add", type=Path, metavar="FILE", help=f"rows measured elsewhere, in the form of {FIGURES}")
    add("--parallax", type=Path, default=PROJECT / "build/parallax", metavar="FILE", help="[build/parallax]")
    add("--device", type=int, default=0, metavar="N", help="as 'parallax info' numbers them [0]")
    arguments = parser.parse_args()
    for name, low, high in (("runs", 1, 100_000), ("shrink", 1, 8), ("jobs", 1, 256), ("device", 0, 999)):
        if not low <= getattr(arguments, name) <= high:
            raise Failure(f"--{name} must be from {low} to {high}")
    return arguments


def choose_methods(patterns: list[str], methods: list[Method], notes: list[str]) -> list[Method]:
    for pattern in patterns:
        if not any(fnmatch(method.key, pattern) for method in methods):
            raise Failure(f"--methods {pattern} matches none of those that these scenes allow: "
                          + ", ".join(method.key for method in methods))
    chosen = []
    for method in methods:
        if any(fnmatch(method.key, pattern) for pattern in patterns):
            if isinstance(method, OpenCvMethod) and (reason := method.why_absent()):
                notes.append(f"{method.row.name} has no OpenCL row: {reason}.")
            else:
                chosen.append(method)
    if not chosen:
        raise Failure(" ".join(notes))
    return chosen


def choose_timed_scenes(names: list[str], scenes: list[Scene]) -> dict[str, Scene]:
    by_name = {scene.name: scene for scene in scenes}
    for name in names:
        if name not in by_name:
            raise Failure(f"--timed {name} is not a scene; they have names such as {scenes[0].name}")
    named = {by_name[name].task: by_name[name] for name in names}
    if len(named) < len(names):
        raise Failure("--timed takes one scene for each task")
    return {scene.task: scene for scene in reversed(scenes)} | named


def describe_processor() -> dict[str, str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {"CPU": f"{models[0] if models else os.uname().machine}, {os.cpu_count()} logical cores"}


def measure(arguments: argparse.Namespace) -> Results:
    if not arguments.parallax.is_file():
        raise Failure(f"{arguments.parallax} is not there: build it, or name it with --parallax")
    program = Program(arguments.parallax.resolve(), arguments.device)
    added = read_rows(arguments.add) if arguments.add else []
    scenes = find_scenes(arguments.scenes)
    timed = choose_timed_scenes(arguments.timed, scenes)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(check, scenes))

    results = Results(program.describe() | describe_opencv() | describe_processor())
    known: list[Method] = [*parallax_methods(program), *opencv_methods()]
    methods = choose_methods(arguments.methods, [method for method in known if method.row.task in timed],
                             results.notes)
    for task in TASKS:
        if not (entrants := [method for method in methods if method.row.task == task]):
            continue
        own_scenes = [scene for scene in scenes if scene.task == task]
        results.setting[f"Timed {task} pair"] = timed[task].name
        results.measures[task] = {scene.set: measure_name(scene) for scene in own_scenes}
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(entrants, own_scenes, timed[task], workloads_of(task, arguments.shrink),
                          arguments.runs, arguments.jobs, Path(scratch))
            for name, section in SECTIONS.items():
                if name in arguments.sections:
                    start = time.monotonic()
                    section(trial)
                    print(f"{task} {name}: {time.monotonic() - start:.0f} s", flush=True)
        results.notes += trial.failures
    results.rows = [method.row for method in methods] + added
    results.notes += [f"{row.name} ({row.task}) was measured apart from this run." for row in added]
    return results


def render(results: Results, shrink: int) -> dict[str, bytes]:
    workloads = {task: workloads_of(task, shrink) for task in results.measures}
    plot = error_against_time(results, workloads)
    return {FIGURES: results.to_json().encode(),
            TABLES: markdown(results, workloads, PLOT if plot else None).encode(),
            **({PLOT: plot} if plot else {})}


def main() -> None:
    arguments = parse_arguments()
    output: Path = arguments.output.resolve()
    if os.path.lexists(output) and not (output.is_dir() and not any(output.iterdir())):
        raise Failure(f"{arguments.output} exists; name a new or empty folder")
    if not os.access(output.parent, os.W_OK):
        raise Failure(f"cannot write in {output.parent}")
    files = render(measure(arguments), arguments.shrink)
    # The folder gets its name only when all is in it.
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".benchmark-") as staging:
        folder = Path(staging, output.name)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        folder.rename(output)
    print(f"Wrote {', '.join(files)} in {arguments.output}")


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"benchmark: {error}")
    except KeyboardInterrupt:
        sys.exit("benchmark: interrupted; nothing was written")
