"""Each network's convolutions, and their places in one vector of weights."""
import math
from typing import Literal, NamedTuple, TypeAlias

import torch
from torch import Tensor

from .correlation import DESCRIPTOR, OBSERVATION
from .fields import AFFINITY, DECISION, EVIDENCE
from .surfaces import CHOICE, SURFACES

HALF_FEATURES, FINE_FEATURES, COARSE_FEATURES = 16, 32, 64
GUIDE = 32
FINE_STATE, COARSE_STATE = 48, 96
FINISH = 32


class Shape(NamedTuple):
    inputs: int
    outputs: int
    kernel: int = 1
    stride: int = 1

    @property
    def fan_in(self) -> int:
        return self.kernel * self.kernel * self.inputs

    @property
    def padding(self) -> int:
        return (self.kernel - self.stride) // 2


Task: TypeAlias = Literal["flow", "stereo"]
Layout: TypeAlias = dict[str, Shape]


def blocks(name: str, count: int, width: int) -> Layout:
    return {f"{name}.{block}{half}": Shape(width, width, 3) for block in range(count) for half in "ab"}


def decoder(name: str, width: int, features: int, factor: int) -> Layout:
    # The shader works on up to 16 outputs at a time.
    votes = 16 * math.ceil(9 * factor * factor / 16)
    return {f"{name}.mix": Shape(width + OBSERVATION, width), **blocks(name, 2, width),
            f"{name}.decide": Shape(width, DECISION), f"{name}.relate": Shape(width + features, AFFINITY),
            f"{name}.upsample": Shape(width, votes)}


def trunk(scales: tuple[int, ...]) -> Layout:
    """What both networks have. `scales` are those of the levels above the finest, from coarse to fine."""
    return {
        "encode2": Shape(4, HALF_FEATURES, 4, 2),
        "encode4": Shape(HALF_FEATURES, FINE_FEATURES, 4, 2), **blocks("encode4", 2, FINE_FEATURES),
        "encode8": Shape(FINE_FEATURES, COARSE_FEATURES, 4, 2), **blocks("encode8", 2, COARSE_FEATURES),
        "encode": Shape(COARSE_FEATURES, COARSE_FEATURES, 4, 2), **blocks("encode", 1, COARSE_FEATURES),
        "fine.describe": Shape(FINE_FEATURES, DESCRIPTOR),
        "coarse.describe": Shape(COARSE_FEATURES, DESCRIPTOR),

        "evidence": Shape(EVIDENCE, GUIDE, 4, 4),
        "guide4": Shape(GUIDE + FINE_FEATURES, GUIDE), **blocks("guide4", 1, GUIDE),
        "guide": Shape(GUIDE, GUIDE, 4, 2), **blocks("guide", 1, GUIDE),

        f"context{scales[0]}": Shape(COARSE_FEATURES + GUIDE, COARSE_STATE),
        **{f"context{scale}": Shape(COARSE_FEATURES + GUIDE + COARSE_STATE, COARSE_STATE)
           for scale in scales[1:]},
        "context4": Shape(FINE_FEATURES + GUIDE + COARSE_STATE, FINE_STATE),
        **decoder("coarse", COARSE_STATE, COARSE_FEATURES, 2),
        **decoder("fine", FINE_STATE, FINE_FEATURES, 4),
    }


LAYOUTS: dict[Task, Layout] = {
    "flow": {
        **trunk((32, 16, 8)),
        "finish.recall": Shape(EVIDENCE, FINISH, 2, 2), "finish.look": Shape(EVIDENCE, FINISH, 2, 2),
        "finish.mix": Shape(HALF_FEATURES + FINE_STATE, FINISH), **blocks("finish", 1, FINISH),
        "finish.decide": Shape(FINISH, 4 * DECISION)},
    "stereo": {
        **trunk((16, 8)),
        "edge.see": Shape(4, FINISH, 2, 2), "edge.compare": Shape(4 * SURFACES, FINISH, 2, 2),
        "edge.mix": Shape(HALF_FEATURES + FINE_STATE, FINISH), **blocks("edge", 2, FINISH),
        "edge.decide": Shape(FINISH, 4 * CHOICE)},
}


def sizes(layout: Layout) -> list[int]:
    """A layer's weights, in the order (output, row, column, input), are followed by its biases."""
    return [size for shape in layout.values() for size in (shape.outputs * shape.fan_in, shape.outputs)]


def split(layout: Layout, vector: Tensor) -> dict[str, tuple[Tensor, Tensor]]:
    """Views of each layer's (outputs, fan-in) weights and its biases."""
    parts = torch.split(vector, sizes(layout))
    return {name: (parts[2 * index].view(shape.outputs, shape.fan_in), parts[2 * index + 1])
            for index, (name, shape) in enumerate(layout.items())}


def is_head(name: str) -> bool:
    return name.endswith((".describe", ".decide", ".relate", ".upsample"))


def tent_votes(factor: int) -> Tensor:
    """Those that make upsampling about bilinear."""
    centres = (torch.arange(factor) + 0.5) / factor - 0.5
    logs = ((1 - (torch.arange(-1, 2)[:, None] - centres).abs()).clamp(min=0) + 0.02).log()
    return (logs[:, None, :, None] + logs[None, :, None, :]).flatten()


def initial_weights(layout: Layout) -> Tensor:
    """A network that starts out close to passing the classical flow through."""
    vector = torch.zeros(sum(sizes(layout)))
    layers = split(layout, vector)
    gains = {"decide": 0.05, "upsample": 0.05, "relate": 0.5, "0b": 0.3, "1b": 0.3}
    for name, (weights, _) in layers.items():
        weights.normal_(0, gains.get(name.split(".")[-1], 1) / math.sqrt(weights.shape[1]))
    for name, factor in (("coarse", 2), ("fine", 4)):
        layers[f"{name}.decide"][1][:3] = torch.tensor([2.5, 2, 0])
        layers[f"{name}.relate"][0][:4] = 0
        layers[f"{name}.relate"][1][:3] = torch.tensor([-2.5, -0.5, -0.3])
        layers[f"{name}.upsample"][1][:9 * factor * factor] = tent_votes(factor)
    if "finish.decide" in layers:
        layers["finish.decide"][1].view(4, DECISION)[:, :3] = torch.tensor([2.5, 2.5, 1])
    return vector


def transplant(layout: Layout, donor_layout: Layout, donor: Tensor) -> Tensor:
    """Weights that start from another network's, in each layer of the same name and as far as they fit."""
    vector = initial_weights(layout)
    layers, given = split(layout, vector), split(donor_layout, donor)
    for name in layers.keys() & given.keys():
        (weights, biases), (given_weights, given_biases) = layers[name], given[name]
        shared = min(weights.shape[1], given_weights.shape[1])
        weights[:, :shared], biases[:] = given_weights[:, :shared], given_biases
    return vector
