"""The networks. src/learned has the same routines, step for step."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor

from . import fields, surfaces
from .convolution import Activation, Convolutions
from .correlation import Descriptors, Observe, normalise, search
from .fields import Candidates, Spread, Update, Upsample
from .layout import Layout

NONE, RELU, BOUNDED = Activation


class Level(NamedTuple):
    """What the decoder does at 1/scale of the resolution."""
    scale: int
    decoder: str
    search_reach: tuple[int, int]
    iterations: int


FLOW_LEVELS = (Level(4, "fine", (4, 4), 2), Level(8, "coarse", (12, 12), 2), Level(16, "coarse", (12, 12), 2),
               Level(32, "coarse", (8, 8), 1))
STEREO_LEVELS = (Level(4, "fine", (15, 0), 2), Level(8, "coarse", (15, 0), 1),
                 Level(16, "coarse", (15, 0), 1))


class Draft(NamedTuple):
    """What the levels arrive at."""
    flow: Tensor
    # At half the size: the first frame's earliest features, and the finest decoder's state.
    context: list[Tensor]
    # For the loss: every flow on the way with its scale, and each level's descriptors.
    history: list[tuple[int, Tensor]]
    descriptors: list[Descriptors]


class FlowPrediction(NamedTuple):
    flow: Tensor
    confidence_logit: Tensor
    draft: Draft


class StereoPrediction(NamedTuple):
    disparity: Tensor
    confidence_logit: Tensor
    draft: Draft
    # For the loss: the disparities that each pixel chose from, and its votes for them.
    surfaces: Tensor
    votes: Tensor


def first_half(both: Tensor) -> Tensor:
    """Of the batch. Sliced this way, its gradient keeps the channels last."""
    return both.permute(0, 2, 3, 1)[:len(both) // 2].permute(0, 3, 1, 2)


class Network:
    def __init__(self, layout: Layout, weights: Tensor) -> None:
        self.convolve = Convolutions(layout, weights)

    def blocks(self, name: str, count: int, state: Tensor) -> Tensor:
        """The result is bounded. Descriptors are blind to scale, so features would grow without end."""
        for block in range(count):
            inner = self.convolve(f"{name}.{block}a", [state], RELU)
            state = self.convolve(f"{name}.{block}b", [inner], BOUNDED if block + 1 == count else NONE, state)
        return state

    def encode(self, half: Tensor, level_count: int) -> list[Tensor]:
        features = [half]
        for name, count in (("encode4", 2), ("encode8", 2), ("encode", 1), ("encode", 1))[:level_count]:
            features.append(self.blocks(name, count, self.convolve(name, features[-1:])))
        return features[1:]

    def summarise(self, flow: Tensor, evidence: Tensor, features: Tensor,
                  level_count: int) -> list[tuple[Tensor, Tensor]]:
        """The classical flow at each level, with a guide to it whose first channel is doubt."""
        guide = self.convolve("guide4", [self.convolve("evidence", [evidence], RELU), features])
        levels = [(fields.pool(flow, evidence[:, :1], 4), self.blocks("guide4", 1, guide))]
        for _ in range(1, level_count):
            flow, guide = levels[-1]
            levels.append((fields.pool(flow, guide[:, :1], 2),
                           self.blocks("guide", 1, self.convolve("guide", [guide]))))
        return levels

    def draft(self, levels: tuple[Level, ...], pictures: Tensor, given: Tensor, evidence: Tensor) -> Draft:
        half = self.convolve("encode2", [pictures], RELU)
        features = self.encode(half, len(levels))
        own_features = [first_half(level) for level in features]
        summaries = self.summarise(given, evidence, own_features[0], len(levels))

        flow = summaries[-1][0]
        history: list[tuple[int, Tensor]] = []
        described: list[Descriptors] = []
        coarser: list[Tensor] = []
        for level in reversed(range(len(levels))):
            scale, decoder, search_reach, iterations = levels[level]
            pooled, guide = summaries[level]
            descriptors = normalise(self.convolve(f"{decoder}.describe", [features[level]]))
            described.insert(0, descriptors)
            found = search(descriptors, flow, search_reach)
            state = context = self.convolve(f"context{scale}", [own_features[level], guide, *coarser])
            for _ in range(iterations):
                candidates = Candidates(flow, pooled, found)
                observation = Observe.apply(*descriptors, *candidates)
                state = self.convolve(f"{decoder}.mix", [state, observation], RELU, context)
                state = self.blocks(decoder, 2, state)
                flow, _ = Update.apply(scale, self.convolve(f"{decoder}.decide", [state]), *candidates)
                flow = Spread.apply(flow, self.convolve(f"{decoder}.relate", [state, own_features[level]]))
                history.append((scale, flow))

            factor, finer = (2, features[level - 1]) if level else (4, given)
            votes = self.convolve(f"{decoder}.upsample", [state])
            flow = fields.cut(Upsample.apply(flow, votes, factor), finer.shape[2:])
            history.append((scale // factor, flow))
            coarser = [fields.enlarge(state, (finer if level else half).shape[2:])]
        return Draft(flow, [first_half(half), *coarser], history, described)

    def flow(self, frames: Tensor, classical: Tensor) -> FlowPrediction:
        """`frames` is (batch, 2, 3, height, width) bytes; `classical` is the flow and the backward flow."""
        pictures = fields.prepare(frames)
        given, backward = (flow.contiguous() for flow in classical.chunk(2, 1))
        evidence = fields.inspect(pictures, given, backward, given, 2)
        draft = self.draft(FLOW_LEVELS, pictures, given, evidence)

        # The classical flow is the more precise where it is right, so each pixel chooses once more.
        state = self.convolve("finish.recall", [evidence])
        evidence = fields.inspect(pictures, draft.flow, backward, given, 0)
        state = self.convolve("finish.look", [evidence], NONE, state)
        state = self.convolve("finish.mix", draft.context, RELU, state)
        decision = self.convolve("finish.decide", [self.blocks("finish", 1, state)])
        flow, confidence_logit = Update.apply(1, decision, *Candidates(given, draft.flow, backward))
        return FlowPrediction(flow, confidence_logit, draft)

    def stereo(self, frames: Tensor, classical: Tensor, cautious: bool) -> StereoPrediction:
        """`classical` is the disparity and its confidence. The shaders are cautious, and training is not."""
        pictures = fields.prepare(frames)
        given, confidence = F.pad(-classical[:, :1], [0, 0, 0, 0, 0, 1]), classical[:, 1:].contiguous()
        evidence = fields.inspect(pictures, given, confidence, given, 2)
        draft = self.draft(STEREO_LEVELS, pictures, given, evidence)

        # Disparity is judged to the pixel at edges, so each pixel chooses among the surfaces that meet there.
        offered, comparison = surfaces.compare(pictures, draft.flow, given, confidence)
        state = self.convolve("edge.see", [first_half(pictures)])
        state = self.convolve("edge.compare", [comparison], NONE, state)
        state = self.convolve("edge.mix", draft.context, RELU, state)
        choice = self.convolve("edge.decide", [self.blocks("edge", 2, state)])
        disparity, logit, votes = surfaces.choose(offered, choice, confidence if cautious else None)
        return StereoPrediction(disparity, logit, draft, offered, votes)
