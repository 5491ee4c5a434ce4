"""The network's steps beside its convolutions. shaders/learned does the same at inference.

Arrays are (batch, channels, height, width), and a flow is in the pixels of its own level. What a convolution
reads or writes has its channels last in memory.
"""
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd import Function

from .native import launch, sample_type

CANDIDATES = 11
# A vote for each candidate, the confidence's logit, a step, and two spare channels.
DECISION = 16
EVIDENCE = 8
# Weights for a tap's four traits, a key of eleven channels, and trust.
AFFINITY = 16


class Candidates(NamedTuple):
    """With the flows of eight neighbours, these are what a pixel chooses from."""
    flow: Tensor
    first_rival: Tensor
    second_rival: Tensor


def extent(field: Tensor) -> list[int]:
    return [len(field), *field.shape[2:]]


def interleaved(field: Tensor) -> Tensor:
    """As (batch, height, width, channels), the way in which kernels read it."""
    return field.permute(0, 2, 3, 1).contiguous()


def new_samples(like: Tensor, channels: int) -> Tensor:
    """Zeros, interleaved."""
    return like.new_zeros(*extent(like), channels, dtype=sample_type(like.device))


class Update(Function):
    """Applies a decision to the Candidates, and returns the flow and the confidence's logit.

    `scale` is the full-size pixels in one of this level's. At 1, the second rival is the backward flow, and
    the decision has half the size and serves 2x2 pixels.
    """

    @staticmethod
    def forward(ctx: Any, scale: int, decision: Tensor, *candidates: Tensor) -> tuple[Tensor, Tensor]:
        inputs = [*(flow.contiguous() for flow in candidates), interleaved(decision)]
        results = torch.empty_like(inputs[0]), torch.empty_like(inputs[0][:, :1])
        ctx.numbers = [*extent(candidates[0]), scale]
        launch("update", [*inputs, *results], ctx.numbers)
        ctx.save_for_backward(*inputs)
        return results

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        inputs = ctx.saved_tensors
        flow, rival = torch.empty_like(inputs[0]), torch.empty_like(inputs[1])
        decision = torch.zeros_like(inputs[3])
        pulls = [pull.contiguous() for pull in gradients]
        launch("update_backward", [*inputs, *pulls, flow, rival, decision], ctx.numbers)
        return None, decision.permute(0, 3, 1, 2), flow, rival, None


class Spread(Function):
    """Each pixel fits an affine motion to the flows, near and far, of trusted pixels that are like it."""

    @staticmethod
    def forward(ctx: Any, flow: Tensor, affinity: Tensor) -> Tensor:
        inputs = flow.contiguous(), interleaved(affinity)
        result, fits = torch.empty_like(inputs[0]), flow.new_empty(*extent(flow), 11)
        launch("spread", [*inputs, result, fits], extent(flow))
        ctx.save_for_backward(*inputs, fits)
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        given = ctx.saved_tensors
        flow, affinity = torch.empty_like(given[0]), torch.zeros_like(given[1], dtype=torch.float32)
        launch("spread_backward", [*given, gradients[0].contiguous(), flow, affinity], extent(flow))
        return flow, affinity.to(given[1].dtype).permute(0, 3, 1, 2)


class Upsample(Function):
    """Each new pixel is a convex mix of the 3x3 old ones around it."""

    @staticmethod
    def forward(ctx: Any, flow: Tensor, votes: Tensor, factor: int) -> Tensor:
        batch, height, width = extent(flow)
        inputs = flow.contiguous(), interleaved(votes)
        result = flow.new_empty(batch, 2, factor * height, factor * width)
        ctx.numbers = [batch, height, width, votes.shape[1] // 4, factor]
        launch("upsample", [*inputs, result], ctx.numbers)
        ctx.save_for_backward(*inputs)
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        flow, votes = (torch.zeros_like(array) for array in ctx.saved_tensors)
        launch("upsample_backward", [*ctx.saved_tensors, gradients[0].contiguous(), flow, votes], ctx.numbers)
        return flow, votes.permute(0, 3, 1, 2), None


def prepare(frames: Tensor) -> Tensor:
    """From (batch, 2, 3, height, width) bytes, four channels of all first frames and then all second ones."""
    batch, _, _, height, width = frames.shape
    pictures = frames.new_empty(2 * batch, height, width, 4, dtype=torch.float32)
    launch("prepare", [frames.contiguous(), pictures], [batch, height, width])
    return pictures.permute(0, 3, 1, 2)


def inspect(pictures: Tensor, flow: Tensor, check: Tensor, reference: Tensor, reach: int) -> Tensor:
    """Evidence on a full-size flow, against four pixels of `reference` at the distance `reach`.

    `check` is the backward flow, or one channel of confidence.
    """
    evidence = new_samples(flow, EVIDENCE)
    flows = [field.detach().contiguous() for field in (flow, check, reference)]
    launch("inspect", [*interleaved(pictures).chunk(2), *flows, evidence],
           [*extent(flow), reach, check.shape[1] == 1])
    return evidence.permute(0, 3, 1, 2)


def round_up(field: Tensor, multiple: int) -> Tensor:
    below, right = (-side % multiple for side in field.shape[2:])
    return F.pad(field, [0, right, 0, below], mode="replicate") if below or right else field


def cut(field: Tensor, size: Sequence[int]) -> Tensor:
    return field if field.shape[2:] == size else field[..., :size[0], :size[1]]


def pool(flow: Tensor, doubt: Tensor, factor: int) -> Tensor:
    """A smaller flow, to which doubted pixels add less."""
    weight = (-doubt.float().clamp(-8, 8)).exp()
    sums = F.avg_pool2d(round_up(torch.cat([weight * flow, weight], 1), factor), factor)
    return sums[:, :2] / (factor * sums[:, 2:])


def enlarge(field: Tensor, size: Sequence[int]) -> Tensor:
    return cut(F.interpolate(field, scale_factor=2.0), size)
