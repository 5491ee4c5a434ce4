"""The network. src/learned/network.cpp is the same routine, step for step."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from . import fields, layout
from .correlation import Descriptors, Observe, normalise, search
from .fields import Activate, Activation, Candidates, Spread, Update, Upsample
from .layout import LAYERS
from .native import sample_type

NONE, RELU, BOUNDED = Activation


class Level(NamedTuple):
    """What the decoder does at 1/scale of the resolution."""
    scale: int
    decoder: str
    search_radius: int
    iterations: int


LEVELS = (Level(4, "fine", 4, 2), Level(8, "coarse", 12, 2), Level(16, "coarse", 12, 2),
          Level(32, "coarse", 8, 1))


class Prediction(NamedTuple):
    flow: Tensor
    confidence_logit: Tensor
    # For the loss: every flow on the way with its scale, and each level's descriptors.
    drafts: list[tuple[int, Tensor]]
    descriptors: list[Descriptors]


def first_half(both: Tensor) -> Tensor:
    """Of the batch. Sliced this way, its gradient keeps the channels last."""
    return both.permute(0, 2, 3, 1)[:len(both) // 2].permute(0, 3, 1, 2)


class Network:
    def __init__(self, weights: Tensor) -> None:
        self.layers = layout.split(weights.to(sample_type(weights.device)))

    def convolve(self, name: str, inputs: list[Tensor], activation: Activation = NONE,
                 residual: Tensor | None = None) -> Tensor:
        """Pads with zeros, after repeating the edge up to a multiple of the stride."""
        shape = LAYERS[name]
        weights, biases = self.layers[name]
        parts = [part.to(dtype=weights.dtype, memory_format=torch.channels_last) for part in inputs]
        joined = fields.round_up(torch.cat(parts, 1) if len(parts) > 1 else parts[0], shape.stride)
        kernel = weights.view(shape.outputs, shape.kernel, shape.kernel, shape.inputs).permute(0, 3, 1, 2)
        if shape.inputs % 8:
            # Tensor cores take eight channels at a time.
            joined, kernel = (F.pad(array.permute(0, 2, 3, 1), [0, 4]).permute(0, 3, 1, 2)
                              for array in (joined, kernel))
        sums = F.conv2d(joined, kernel, None, shape.stride, (shape.kernel - shape.stride) // 2)
        result: Tensor = Activate.apply(sums, biases, residual, activation)
        return result

    def blocks(self, name: str, count: int, state: Tensor) -> Tensor:
        """The result is bounded. Descriptors are blind to scale, so features would grow without end."""
        for block in range(count):
            inner = self.convolve(f"{name}.{block}a", [state], RELU)
            state = self.convolve(f"{name}.{block}b", [inner], BOUNDED if block + 1 == count else NONE, state)
        return state

    def encode(self, half: Tensor) -> list[Tensor]:
        features = [half]
        for name, count in (("encode4", 2), ("encode8", 2), ("encode", 1), ("encode", 1)):
            features.append(self.blocks(name, count, self.convolve(name, features[-1:])))
        return features[1:]

    def summarise(self, flow: Tensor, evidence: Tensor, features: Tensor) -> list[tuple[Tensor, Tensor]]:
        """The classical flow at each level, with a guide to it whose first channel is doubt."""
        guide = self.convolve("guide4", [self.convolve("evidence", [evidence], RELU), features])
        levels = [(fields.pool(flow, evidence[:, :1], 4), self.blocks("guide4", 1, guide))]
        for _ in LEVELS[1:]:
            flow, guide = levels[-1]
            levels.append((fields.pool(flow, guide[:, :1], 2),
                           self.blocks("guide", 1, self.convolve("guide", [guide]))))
        return levels

    def __call__(self, frames: Tensor, classical: Tensor) -> Prediction:
        """`frames` is (batch, 2, 3, height, width) bytes; `classical` is the flow and the backward flow."""
        pictures = fields.prepare(frames)
        half = self.convolve("encode2", [pictures], RELU)
        features = self.encode(half)
        own_features = [first_half(level) for level in features]

        given, backward = (flow.contiguous() for flow in classical.chunk(2, 1))
        evidence = fields.inspect(pictures, given, backward, given, 2)
        summaries = self.summarise(given, evidence, own_features[0])

        flow = summaries[-1][0]
        drafts: list[tuple[int, Tensor]] = []
        described: list[Descriptors] = []
        coarser: list[Tensor] = []
        for level in reversed(range(len(LEVELS))):
            scale, decoder, search_radius, iterations = LEVELS[level]
            pooled, guide = summaries[level]
            descriptors = normalise(self.convolve(f"{decoder}.describe", [features[level]]))
            described.insert(0, descriptors)
            found = search(descriptors, flow, search_radius)
            state = context = self.convolve(f"context{scale}", [own_features[level], guide, *coarser])
            for _ in range(iterations):
                candidates = Candidates(flow, pooled, found)
                observation = Observe.apply(*descriptors, *candidates)
                state = self.convolve(f"{decoder}.mix", [state, observation], RELU, context)
                state = self.blocks(decoder, 2, state)
                flow, _ = Update.apply(scale, self.convolve(f"{decoder}.decide", [state]), *candidates)
                flow = Spread.apply(flow, self.convolve(f"{decoder}.relate", [state, own_features[level]]))
                drafts.append((scale, flow))

            factor, finer = (2, features[level - 1]) if level else (4, given)
            votes = self.convolve(f"{decoder}.upsample", [state])
            flow = fields.cut(Upsample.apply(flow, votes, factor), finer.shape[2:])
            drafts.append((scale // factor, flow))
            coarser = [fields.enlarge(state, (finer if level else half).shape[2:])]

        # The classical flow is the more precise where it is right, so each pixel chooses once more.
        state = self.convolve("finish.recall", [evidence])
        evidence = fields.inspect(pictures, flow, backward, given, 0)
        state = self.convolve("finish.look", [evidence], NONE, state)
        state = self.convolve("finish.mix", [first_half(half), *coarser], RELU, state)
        decision = self.convolve("finish.decide", [self.blocks("finish", 1, state)])
        flow, confidence_logit = Update.apply(1, decision, *Candidates(given, flow, backward))
        return Prediction(flow, confidence_logit, drafts, described)
