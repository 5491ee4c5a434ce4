"""What training minimises."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd import Function

from .correlation import Descriptors
from .fields import extent
from .native import launch
from .network import LEVELS, Network

# The error, in pixels, at which the confidence should be a half.
TOLERANCE = 1.5


def length(vectors: Tensor) -> Tensor:
    return torch.hypot(vectors[:, :1], vectors[:, 1:])


def positions(like: Tensor) -> Tensor:
    """Each pixel's (x, y), as (2, height, width)."""
    rows, columns = (torch.arange(side, device=like.device) for side in like.shape[-2:])
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy")).float()


class Penalty(Function):
    """For each pair. It is a little flatter than the distance, so that hopeless pixels weigh less."""

    @staticmethod
    def forward(ctx: Any, flow: Tensor, truth: Tensor, scale: int, smoothing: int) -> Tensor:
        values, slopes = flow.new_empty(extent(flow)), flow.new_empty(flow.shape)
        launch("penalty", [flow.contiguous(), truth, values, slopes], [*extent(flow), scale, smoothing])
        ctx.save_for_backward(slopes)
        return values.mean((1, 2))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        slopes, = ctx.saved_tensors
        return slopes * (gradients[0] / slopes[0, 0].numel())[:, None, None, None], None, None, None


def halve(flow: Tensor) -> Tensor:
    """On a slope, the mean of 2x2 pixels; at a boundary, nearly the majority's flow rather than a blend."""
    difference = flow - F.interpolate(F.avg_pool2d(flow, 2), scale_factor=2.0)
    weights = 1 / (length(difference).square() + 0.25)
    return F.avg_pool2d(weights * flow, 2) / F.avg_pool2d(weights, 2)


def matching_loss(descriptors: Descriptors, flow: Tensor, visible: Tensor, spacing: int) -> Tensor:
    """Asks a grid of descriptors to find their matches in the whole frame, which teaches them far sooner."""
    height, width = flow.shape[-2:]
    grid = (..., slice(spacing // 2, None, spacing), slice(spacing // 2, None, spacing))
    source, target = (unit.permute(0, 1, 4, 2, 3).flatten(1, 2) for unit in descriptors)
    logits = (20 * source[grid].flatten(2).mT) @ target.flatten(2)
    landing = (positions(flow) + flow)[grid].flatten(2)
    corner = landing.floor()
    x, y = corner.long().unbind(1)
    taps = torch.stack([(y + down).clamp(0, height - 1) * width + (x + right).clamp(0, width - 1)
                        for down in (0, 1) for right in (0, 1)], -1)
    s, t = (landing - corner).unbind(1)
    shares = torch.stack([(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t], -1)
    matches = target.flatten(2).mT.gather(1, taps.flatten(1)[..., None].expand(-1, -1, target.shape[1]))
    matched = 20 * (source[grid].flatten(2).mT[:, :, None] * matches.unflatten(1, (-1, 4))).sum(-1)
    surprise: Tensor = logits.logsumexp(-1) - (shares * matched).sum(-1)
    return (surprise * visible[grid].flatten(1)).mean()


def loss(weights: Tensor, frames: Tensor, classical: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the mean logarithms of three errors: the result's, the classical flow's and level 8's."""
    prediction = Network(weights)(frames, classical)
    flows, visible = {1: truth[:, :2].contiguous()}, truth[:, 2:]
    for scale in (2, 4, 8, 16, 32):
        flows[scale] = halve(flows[scale // 2])

    per_pair = Penalty.apply(prediction.flow, flows[1], 1, 3)
    for scale, draft in prediction.drafts:
        weight = 0.4 if scale == 1 else 0.08
        per_pair = per_pair + weight * Penalty.apply(draft, flows[scale], scale, 5 * scale)
    # Otherwise the wildest scenes would drown those where a tenth of a pixel counts.
    classical_error = length(classical[:, :2] - flows[1]).mean((1, 2, 3))
    total = (per_pair * (classical_error + 0.3).pow(-0.3)).mean()

    error = length(prediction.flow.detach() - flows[1])
    deserved = (0.12 + 0.88 * visible) / (1 + (error / TOLERANCE).square())
    total = total + 0.2 * F.binary_cross_entropy_with_logits(prediction.confidence_logit, deserved)

    for (scale, *_), descriptors, spacing in zip(LEVELS, prediction.descriptors, (12, 4, 2)):
        seen = F.avg_pool2d(visible, scale)
        total = total + 0.02 * matching_loss(descriptors, flows[scale] / scale, seen, spacing)
    coarse = [draft.detach() for scale, draft in prediction.drafts if scale == 8][-1]
    coarse_error = length(8 * coarse - flows[8]).mean((1, 2, 3))
    errors = torch.stack([error.mean((1, 2, 3)), classical_error, coarse_error])
    return total, (errors + 0.01).log().mean(1)
