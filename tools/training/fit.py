"""Fits the constants of src/flow/tuning.hpp to `fast` and `balanced`, by an evolution strategy."""
import argparse
import re
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray

from .data import Scripts, Studio
from .example import write_frames

Floats: TypeAlias = NDArray[np.float64]

# The members stand in the order of their structs in Tuning.
CONSTANT = re.compile(r"(?<=^    )(?P<type>float|int) (?P<name>\w+) = (?P<value>[\d.e-]+)F?;", re.MULTILINE)
PRESETS = {"fast": 0, "balanced": 1}
# The size of a trial's change to a constant's logarithm. Those that set the amount of work stay as they are.
USUAL_STEP = 0.25
STEPS = {"sweeps": 0, "least_trust": 0, "distinct_distance": 0, "excess_anchor": 0, "over_relaxation": 0.02,
         "descent_gain": 0.06, "stretch_gain": 0.1, "radius_power": 0.1, "noise_per_level": 0.1,
         "tolerance_per_level": 0.1, "bend_per_level": 0.1, "prior_weight": 0.8,
         "random_radius": 0}
DIRECTIONS, DRAWN_PER_DIRECTION, GIVEN_PER_DIRECTION = 24, 5, 4
RATE = 0.13


class Trial(NamedTuple):
    preset: str
    scene: int
    values: Floats


class Judge:
    """Runs judge.cpp."""

    def __init__(self, program: Path, scenes: Sequence[Path], types: Sequence[str]) -> None:
        self.types = types
        self.process = subprocess.Popen([program.resolve(), *scenes], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, text=True)

    def words(self, values: Floats) -> str:
        return " ".join(str(round(value) if kind == "int" else struct.unpack("I", struct.pack("f", value))[0])
                        for kind, value in zip(self.types, values))

    def __call__(self, trials: Sequence[Trial]) -> Floats:
        """Each trial's mean end-point error and share of outliers."""
        assert self.process.stdin and self.process.stdout
        print(*(f"{PRESETS[preset]} {scene} {self.words(values)}" for preset, scene, values in trials),
              file=self.process.stdin, flush=True)
        return np.array(self.process.stdout.readline().split(), float).reshape(len(trials), 2)


def badness(scores: Floats) -> Floats:
    """In logarithms, so that a tenth less error counts the same on any scene."""
    result: Floats = (2 * np.log(scores[:, 0] + 0.03) + np.log(scores[:, 1] + 0.01)) / 3
    return result


def draw_scenes(folder: Path, count: int, seed: int, device: torch.device) -> list[Path]:
    torch.manual_seed(seed)
    frames, truths = Studio(Scripts("flow", seed, count, 640, 416, 16), device).draw()
    scenes = [folder / str(index) for index in range(count)]
    for scene, pair, truth in zip(scenes, frames.cpu(), truths.cpu()):
        write_frames(scene, ("a", "b"), pair)
        np.save(scene / "truth.npy", truth[:2].permute(1, 2, 0).contiguous().numpy())
    return scenes


def evolve(judge: Judge, values: Floats, steps: Floats, groups: dict[range, int], generations: int,
           seed: int) -> Floats:
    """Tries random directions both ways, each on its own sample of so many scenes from each group."""
    dice = np.random.default_rng(seed)
    for generation in range(generations):
        directions = dice.normal(size=(DIRECTIONS, len(values)))
        samples = [[int(scene) for group, count in groups.items() for scene in dice.choice(group, count)]
                   for _ in directions]
        trials = [Trial(preset, scene, values * np.exp(sign * steps * direction))
                  for direction, sample in zip(directions, samples)
                  for sign in (1, -1) for preset in PRESETS for scene in sample]
        losses = badness(judge(trials)).reshape(DIRECTIONS, 2, -1)
        # One lost object must not decide a direction.
        gains = (losses[:, 1] - losses[:, 0]).clip(-0.3, 0.3).mean(1)
        rate = RATE * min(2 * (1 - generation / generations), 1)
        values = values * np.exp(rate * steps * (gains @ directions) / np.linalg.norm(gains))
        print(f"generation {generation + 1}: {losses.mean():.3f}", flush=True)
    return values


def report(judge: Judge, scenes: Sequence[Path], before: Floats, after: Floats) -> None:
    for preset in PRESETS:
        for name in dict.fromkeys(scene.parent.name for scene in scenes):
            members = [index for index, scene in enumerate(scenes) if scene.parent.name == name]
            old, new = (judge([Trial(preset, index, values) for index in members]).mean(0)
                        for values in (before, after))
            print(f"{preset}, {name}: {old[0]:.3f} to {new[0]:.3f} px, {old[1]:.2%} to {new[1]:.2%} outliers")


def spell(constant: re.Match[str], value: float) -> str:
    digits = f"{value:.3g}".replace("e-0", "e-")
    return f"{constant['type']} {constant['name']} = {digits}{'' if digits.isdigit() else 'F'};"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", type=Path, help="the program parallax-judge")
    parser.add_argument("header", type=Path, help="tuning.hpp, which is rewritten")
    parser.add_argument("--fit", type=Path, nargs="+", default=[], metavar="SCENE",
                        help="folders with a.png, b.png and truth.flo, to fit beside the drawn scenes")
    parser.add_argument("--check", type=Path, nargs="+", default=[], metavar="SCENE", help="to report on")
    parser.add_argument("--drawn", type=int, default=256, help="scenes to draw [256]")
    parser.add_argument("--generations", type=int, default=150, help="[150]")
    parser.add_argument("--seed", type=int, default=1, help="[1]")
    parser.add_argument("--device", default="cuda", help="for drawing [cuda]")
    arguments = parser.parse_args()

    text = arguments.header.read_text()
    constants = list(CONSTANT.finditer(text))
    before = np.array([float(constant["value"]) for constant in constants])
    # Confidence does not change the flow.
    last = text.index("struct ConfidenceTuning")
    steps = np.array([STEPS.get(constant["name"], USUAL_STEP) * (constant.start() < last)
                      for constant in constants])

    with tempfile.TemporaryDirectory() as scratch:
        drawn = draw_scenes(Path(scratch, "drawn"), arguments.drawn, arguments.seed,
                            torch.device(arguments.device))
        scenes = [*drawn, *arguments.fit, *arguments.check]
        judge = Judge(arguments.judge, scenes, [constant["type"] for constant in constants])
        groups = {range(len(drawn)): DRAWN_PER_DIRECTION}
        if arguments.fit:
            groups[range(len(drawn), len(drawn) + len(arguments.fit))] = GIVEN_PER_DIRECTION
        after = evolve(judge, before, steps, groups, arguments.generations, arguments.seed)
        after = np.array([float(f"{value:.3g}") for value in after])
        report(judge, scenes, before, after)

    values = iter(after)
    arguments.header.write_text(CONSTANT.sub(lambda constant: spell(constant, next(values)), text))


if __name__ == "__main__":
    main()
