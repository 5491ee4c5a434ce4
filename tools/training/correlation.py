"""Compares the two frames' descriptors. shaders/learned does the same at inference."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd import Function

from .fields import CANDIDATES, extent, interleaved, new_samples
from .native import launch

DESCRIPTOR = 32
# Four channels for each candidate, and 7x7 correlations filled up to a multiple of four.
OBSERVATION = 4 * CANDIDATES + 52
# The most pixels of a level that teach its descriptors. All would take a fifth of a step.
TEACHING_PIXELS = 50_000


class Descriptors(NamedTuple):
    """Unit vectors of both frames at one level, each (batch, DESCRIPTOR / 4, height, width, 4)."""
    source: Tensor
    target: Tensor


def normalise(features: Tensor) -> Descriptors:
    """The batch holds all first frames, then all second ones."""
    slices = features.unflatten(1, (-1, 4)).permute(0, 1, 3, 4, 2)
    slices = slices.to(torch.float32, memory_format=torch.contiguous_format).contiguous()
    return Descriptors(*(slices * (slices.square().sum((1, 4), keepdim=True) + 1e-4).rsqrt()).chunk(2))


@torch.no_grad()
def search(descriptors: Descriptors, flow: Tensor, reach: tuple[int, int]) -> Tensor:
    """The flow of whole pixels, at most `reach` across and down from the given one, that correlates best."""
    batch, height, width = extent(flow)
    rows = flow.new_empty(2 * reach[1] + 1, batch, 3, height, width)
    launch("search_rows", [*descriptors, flow.contiguous(), rows], [batch, height, width, *reach])
    return rows[:, :, :2].take_along_dim(rows[:, :, 2:].argmax(0, keepdim=True), 0)[0]


class Observe(Function):
    """The correlation look-up, from Descriptors and Candidates."""

    @staticmethod
    def forward(ctx: Any, source: Tensor, target: Tensor, *candidates: Tensor) -> Tensor:
        flows = [flow.contiguous() for flow in candidates]
        observation = new_samples(flows[0], OBSERVATION)
        launch("observe", [source, target, *flows, observation], extent(flows[0]))
        ctx.save_for_backward(source, target, flows[0])
        return observation.permute(0, 3, 1, 2)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        source, target, flow = ctx.saved_tensors
        results = torch.zeros_like(source), torch.zeros_like(target)
        batch, height, width = extent(flow)
        count = min(max(TEACHING_PIXELS // (height * width), 1), batch)
        pull = interleaved(gradients[0][:count] * (batch / count))
        launch("observe_backward", [source, target, flow, pull, *results], [count, height, width])
        return *results, None, None, None
