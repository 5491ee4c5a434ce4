"""Trains a network for one stage. If the folder holds an unfinished stage, that is resumed instead."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
import argparse
import io
import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import torch

from . import weights_file
from .data import Pool, Scripts, Studio
from .layout import LAYOUTS, Task, initial_weights, transplant
from .loss import LOSSES, Truth
from .network import Network
from .optimiser import Optimiser

RECORD_VERSION = 1
WARM_UP_STEPS = 150
SECONDS_BETWEEN_CHECKPOINTS = 15


def setting(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass
class Settings:
    seed: int = setting(1, "for the first weights, the textures and the scenes; give each stage its own")
    steps: int = setting(60000, "the stage's length")
    minutes: float = setting(0.0, "end the stage after this time instead, if that comes first")
    rate: float = setting(1.6e-3, "the learning rate")
    decay: float = setting(0.7, "the last share of the stage, in which the rate falls to zero")
    anchor: float = setting(0.0, "the share of the starting weights in those that are saved")
    batch: int = setting(16, "pairs in a step")
    width: int = setting(512, "of a pair, a multiple of 32")
    height: int = setting(384, "of a pair, a multiple of 32")
    reuse: int = setting(10, "how often a pair is learnt from")
    pool: int = setting(64, "the pairs kept, in portions of two batches")
    textures: int = setting(128, "textures of each kind")


@dataclass
class Stage:
    settings: Settings
    device: str
    task: Task = "flow"
    steps_done: int = 0
    seconds: float = 0

    @property
    def progress(self) -> float:
        by_time = self.seconds / (60 * self.settings.minutes) if self.settings.minutes else 0
        return max(self.steps_done / self.settings.steps, by_time)

    @property
    def rate(self) -> float:
        falling = (1 - self.progress) / self.settings.decay if self.settings.decay else 1
        return self.settings.rate * min((self.steps_done + 1) / WARM_UP_STEPS, falling, 1)


def parse_record(text: str) -> list[Stage]:
    record = json.loads(text)
    if record["version"] != RECORD_VERSION or not record["stages"]:
        raise ValueError(f"it must have version {RECORD_VERSION} and at least one stage")
    return [Stage(**entry | {"settings": Settings(**entry["settings"])}) for entry in record["stages"]]


def read_record(path: Path) -> list[Stage]:
    try:
        return parse_record(path.read_text())
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"{path} is not a record of training: {error}") from error


def replace_file(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(data)
    partial.replace(path)


def save(folder: Path, optimiser: Optimiser, stages: list[Stage]) -> None:
    entries = [asdict(stage) for stage in stages]
    record = json.dumps({"version": RECORD_VERSION, "stages": entries}, indent=2) + "\n"
    task, checkpoint = stages[-1].task, io.BytesIO()
    torch.save({"record": record, "weights": optimiser.weights.detach(), **optimiser.state}, checkpoint)
    # A mix of two stages' weights holds up better on real scenes than either does.
    weights = optimiser.state["average"].lerp(optimiser.state["start"], stages[-1].settings.anchor)
    replace_file(folder / f"{task}.weights", weights_file.encode(optimiser.layout, weights))
    replace_file(folder / f"{task}.json", record.encode())
    replace_file(folder / "checkpoint.pt", checkpoint.getvalue())


def load(task: Task, folder: Path, start: Path | None,
         device: torch.device) -> tuple[Optimiser, list[Stage]]:
    layout = LAYOUTS[task]
    if (folder / "checkpoint.pt").exists():
        checkpoint = torch.load(folder / "checkpoint.pt", map_location=device)
        stages = parse_record(checkpoint["record"])
        if stages[-1].task != task:
            raise SystemExit(f"{folder} holds a network for {stages[-1].task}")
        optimiser = Optimiser(layout, checkpoint["weights"].requires_grad_())
        optimiser.state = {name: checkpoint[name] for name in optimiser.state}
        return optimiser, stages
    weights = transplant(layout, *weights_file.read(start)) if start else initial_weights(layout)
    stages = read_record(start.with_suffix(".json")) if start else []
    return Optimiser(layout, weights.to(device).requires_grad_()), stages


def as_cuda_graph(step: Callable[[], None]) -> Callable[[], None]:
    """A step is thousands of small kernels, which Python cannot launch as fast as they run."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(2):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def train(folder: Path, optimiser: Optimiser, stages: list[Stage]) -> None:
    stage, settings, device = stages[-1], stages[-1].settings, optimiser.weights.device
    # A resumed stage must not see its first scenes again.
    seed = settings.seed + (stage.steps_done << 16)
    torch.manual_seed(seed)
    scripts = Scripts(stage.task, seed, 2 * settings.batch, settings.width, settings.height,
                      settings.textures)
    pool = Pool(Studio(scripts, device), settings.pool)
    log_errors = torch.zeros(3, device=device)

    def learn() -> None:
        frames, classical, truth = pool.batch(settings.batch)
        network = Network(optimiser.layout, optimiser.weights)
        total, errors = LOSSES[stage.task](network, frames, classical, Truth(truth))
        optimiser.step(network.convolve.gradient(total))
        log_errors.add_(errors.detach())

    step = as_cuda_graph(learn) if device.type == "cuda" else learn
    log_errors.zero_()
    began, saved_at, saved_steps = time.monotonic() - stage.seconds, stage.seconds, stage.steps_done
    while stage.progress < 1:
        optimiser.rate.fill_(stage.rate)
        step()
        stage.steps_done += 1
        if stage.steps_done % (2 * settings.reuse) == 0:
            pool.renew()
        stage.seconds = round(time.monotonic() - began, 2)
        if stage.seconds - saved_at > SECONDS_BETWEEN_CHECKPOINTS or stage.progress >= 1:
            refined, classical, coarse = (log_errors / (stage.steps_done - saved_steps)).exp().tolist()
            print(f"step {stage.steps_done}, {stage.seconds:.0f} s: of the classical {classical:.2f} px of "
                  f"error, {refined / classical:.3f} remain, and {coarse / classical:.3f} at 1/8", flush=True)
            save(folder, optimiser, stages)
            log_errors.zero_()
            saved_at, saved_steps = stage.seconds, stage.steps_done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=LAYOUTS)
    parser.add_argument("folder", type=Path, help="for the checkpoint, the weights and their record")
    parser.add_argument("--start", type=Path,
                        help="weights of either task to go on from, with their record beside them")
    parser.add_argument("--device", default="cuda", help="[cuda]")
    for entry in fields(Settings):
        parser.add_argument(f"--{entry.name}", type=type(entry.default), default=argparse.SUPPRESS,
                            help=f"{entry.metadata['help']} [{entry.default}]")
    arguments = parser.parse_args()
    given = {name: value for name, value in vars(arguments).items() if name in asdict(Settings())}
    settings = Settings(**given)
    if settings.width % 32 or settings.height % 32:
        parser.error("the width and the height must be multiples of 32")
    counts = [value for name, value in given.items() if isinstance(value, int) and name != "seed"]
    if not all(0 <= value < math.inf for value in given.values()) or 0 in counts:
        parser.error("every setting must be finite and not negative, and no count may be zero")
    if settings.anchor >= 1:
        parser.error("the anchor must be less than 1")

    device = torch.device(arguments.device)
    if device.type == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no CUDA GPU; --device cpu serves for tiny sizes")
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(settings.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    resuming = (arguments.folder / "checkpoint.pt").exists()
    optimiser, stages = load(arguments.task, arguments.folder, arguments.start, device)
    if resuming and stages[-1].progress < 1:
        if not given.items() <= asdict(stages[-1].settings).items():
            parser.error(f"{arguments.folder} holds an unfinished stage with other settings")
    elif resuming and arguments.start:
        parser.error(f"{arguments.folder} holds a finished stage; leave out --start to go on from that")
    elif resuming and settings == stages[-1].settings:
        parser.error(f"{arguments.folder} has finished this stage; give a new --seed to train another")
    elif settings.anchor and (not stages or stages[-1].task != arguments.task):
        parser.error(f"the anchor needs trained {arguments.task} weights to start from")
    else:
        hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
        stages.append(Stage(settings, hardware, arguments.task))
        optimiser.state["start"] = optimiser.state["average"].clone()
    train(arguments.folder, optimiser, stages)


if __name__ == "__main__":
    main()
