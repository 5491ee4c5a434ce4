"""Writes a drawn pair and what a network makes of it, which tests/learned holds the shaders to."""
import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from . import weights_file
from .data import Scripts, Studio, forget_parts
from .layout import LAYOUTS, Layout, Task
from .network import Network

# Neither is a multiple of any stride.
WIDTH, HEIGHT = 101, 69
SCENES_TRIED = 50


def random_weights(layout: Layout) -> Tensor:
    """As the test makes them with std::minstd_rand. They put every part of the network to use."""
    state, values = 1, []
    for shape in layout.values():
        for _ in range(shape.outputs * (shape.fan_in + 1)):
            state = state * 48271 % 2147483647
            values.append((state % 2001 - 1000) / 1000 * 1.4 / shape.fan_in ** 0.5)
    return torch.tensor(values).half().float()


def write_frames(folder: Path, names: tuple[str, str], frames: Tensor) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in zip(names, frames):
        header = f"P6 {frame.shape[2]} {frame.shape[1]} 255\n".encode()
        (folder / f"{name}.ppm").write_bytes(header + frame.permute(1, 2, 0).numpy().tobytes())


def draw(task: Task, seed: int) -> tuple[Tensor, Tensor]:
    torch.manual_seed(seed)
    frames, classical, _ = Studio(Scripts(task, seed, 1, WIDTH, HEIGHT, 1), torch.device("cpu")).pairs()
    # This leaves the flow network something to mend.
    return frames, forget_parts(classical) if task == "flow" else classical


def flow_fields(frames: Tensor, classical: Tensor, trained: Network, random: Network) -> dict[str, Tensor]:
    flow, confidence_logit, _ = trained.flow(frames, classical)
    return {"forward": classical[:, :2], "backward": classical[:, 2:], "refined": flow,
            "belief": confidence_logit.sigmoid(), "random": random.flow(frames, classical).flow}


def stereo_fields(frames: Tensor, classical: Tensor, trained: Network, random: Network) -> dict[str, Tensor]:
    disparity, confidence_logit, *_ = trained.stereo(frames, classical, cautious=True)
    return {"classical": classical[:, :1], "confidence": classical[:, 1:], "refined": disparity,
            "belief": confidence_logit.sigmoid(),
            "random": random.stereo(frames, classical, cautious=True).disparity}


def is_telling(task: Task, given: Tensor, result: Tensor, shaken: list[Tensor]) -> bool:
    """Whether a network changes its input much, and rounding its result little, as the tests measure it."""
    change, *wobbles = ((result - other).norm(dim=1) for other in (given, *shaken))
    if task == "flow":
        return bool(change.mean() > max(0.6, 200 * max(wobble.mean() for wobble in wobbles)))
    return bool(change.quantile(0.65) > 0.1 > max(wobble.quantile(0.99) for wobble in wobbles))


def find_example(layout: Layout, trained: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    """In some scenes half precision tips a search, and a test could not tell that from a fault."""
    task: Task = "flow" if layout == LAYOUTS["flow"] else "stereo"
    compute, given = (flow_fields, "forward") if task == "flow" else (stereo_fields, "classical")
    both = trained, random_weights(layout)

    def networks(noise: float) -> list[Network]:
        return [Network(layout, weights * (1 + noise * torch.randn_like(weights))) for weights in both]

    for seed in range(SCENES_TRIED):
        frames, classical = draw(task, seed)
        fields = compute(frames, classical, *networks(0))
        shaken = [compute(frames, classical, *networks(torch.finfo(torch.half).eps / 2)) for _ in range(6)]
        if all(is_telling(task, fields[given], fields[name], [other[name] for other in shaken])
               for name in ("refined", "random")):
            return frames, fields
    raise SystemExit(f"none of {SCENES_TRIED} scenes makes a steady example for these weights")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    frames, fields = find_example(*weights_file.read(arguments.weights))
    write_frames(arguments.folder, ("first", "second"), frames[0])
    for name, field in fields.items():
        np.save(arguments.folder / f"{name}.npy", field[0].permute(1, 2, 0).squeeze(2).contiguous().numpy())


if __name__ == "__main__":
    main()
