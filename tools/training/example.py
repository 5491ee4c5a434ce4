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
TEXTURE_SEED, SCENE_SEED = 1, 5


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


def draw(task: Task) -> tuple[Tensor, Tensor]:
    torch.manual_seed(TEXTURE_SEED)
    frames, classical, _ = Studio(Scripts(task, SCENE_SEED, 1, WIDTH, HEIGHT, 1), torch.device("cpu")).pairs()
    return frames, classical


def flow_example(trained: Network, random: Network) -> tuple[Tensor, dict[str, Tensor]]:
    frames, classical = draw("flow")
    # This leaves the network something to mend.
    classical = forget_parts(classical)
    flow, confidence_logit, _ = trained.flow(frames, classical)
    return frames, {"forward": classical[:, :2], "backward": classical[:, 2:], "refined": flow,
                    "belief": confidence_logit.sigmoid(), "random": random.flow(frames, classical).flow}


def stereo_example(trained: Network, random: Network) -> tuple[Tensor, dict[str, Tensor]]:
    frames, classical = draw("stereo")
    disparity, confidence_logit, *_ = trained.stereo(frames, classical, cautious=True)
    return frames, {"classical": classical[:, :1], "confidence": classical[:, 1:], "refined": disparity,
                    "belief": confidence_logit.sigmoid(),
                    "random": random.stereo(frames, classical, cautious=True).disparity}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    layout, weights = weights_file.read(arguments.weights)
    example = flow_example if layout == LAYOUTS["flow"] else stereo_example
    frames, fields = example(Network(layout, weights), Network(layout, random_weights(layout)))
    write_frames(arguments.folder, ("first", "second"), frames[0])
    for name, field in fields.items():
        np.save(arguments.folder / f"{name}.npy", field[0].permute(1, 2, 0).squeeze(2).contiguous().numpy())


if __name__ == "__main__":
    main()
