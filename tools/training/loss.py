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
from .network import FLOW_LEVELS, Draft, Network

# The errors, in pixels, at which the confidence should be a half.
FLOW_TOLERANCE, STEREO_TOLERANCE = 1.5, 1.0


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
    surprise: Tensor = logits.exp().sum(-1).log() - (shares * matched).sum(-1)
    return (surprise * visible[grid].flatten(1)).mean()


class Truth:
    """The true flow at each scale, in full-size pixels, and where the second frame shows the same point."""

    def __init__(self, truth: Tensor) -> None:
        self.flows, self.visible = {1: truth[:, :2].contiguous()}, truth[:, 2:]
        for scale in (2, 4, 8, 16, 32):
            self.flows[scale] = halve(self.flows[scale // 2])

    def draft_loss(self, draft: Draft, emphasis: Tensor) -> Tensor:
        """`emphasis` weighs the pairs."""
        per_pair = torch.zeros_like(emphasis)
        for scale, flow in draft.history:
            weight = 0.4 if scale == 1 else 0.08
            per_pair = per_pair + weight * Penalty.apply(flow, self.flows[scale], scale, 5 * scale)
        total = (emphasis * per_pair).mean()
        for (scale, *_), descriptors, spacing in zip(FLOW_LEVELS, draft.descriptors, (12, 4, 2)):
            seen = F.avg_pool2d(self.visible, scale)
            total = total + 0.02 * matching_loss(descriptors, self.flows[scale] / scale, seen, spacing)
        return total

    def confidence_loss(self, logit: Tensor, relative_error: Tensor) -> Tensor:
        deserved = (0.12 + 0.88 * self.visible) / (1 + relative_error.square())
        return 0.2 * F.binary_cross_entropy_with_logits(logit, deserved)

    def log_errors(self, error: Tensor, classical_error: Tensor, draft: Draft) -> Tensor:
        """The mean logarithms of three errors: the result's, the classical one's and level 8's."""
        coarse = [flow.detach() for scale, flow in draft.history if scale == 8][-1]
        errors = error, classical_error, length(8 * coarse - self.flows[8])
        return (torch.stack([field.mean((1, 2, 3)) for field in errors]) + 0.01).log().mean(1)


def emphasis_of(classical_error: Tensor) -> Tensor:
    """Otherwise the wildest scenes would drown those where a tenth of a pixel counts."""
    return (classical_error.mean((1, 2, 3)) + 0.3).pow(-0.3)


def flow_loss(network: Network, frames: Tensor, classical: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
    """The loss, and errors for the progress report."""
    flow, confidence_logit, draft = network.flow(frames, classical)
    error, classical_error = (length(field - truth.flows[1]) for field in (flow.detach(), classical[:, :2]))
    emphasis = emphasis_of(classical_error)
    total = ((emphasis * Penalty.apply(flow, truth.flows[1], 1, 3)).mean() + truth.draft_loss(draft, emphasis)
             + truth.confidence_loss(confidence_logit, error / FLOW_TOLERANCE))
    return total, truth.log_errors(error, classical_error, draft)


def stereo_loss(network: Network, frames: Tensor, classical: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
    """A pixel on the wrong surface is wrong however far that is, so these losses level off."""
    disparity, confidence_logit, draft, surfaces, votes = network.stereo(frames, classical, cautious=False)
    wanted = -truth.flows[1][:, :1]
    error, classical_error = (disparity - wanted).abs(), (classical[:, :1] - wanted).abs()
    # The votes learn from every surface, and not only from the one that won.
    fits = 1 / (1 + (2 * (surfaces.detach() - wanted).square()).square()) + 0.01
    surprise = -(votes.softmax(1) * fits).sum(1, keepdim=True).log()
    emphasis = emphasis_of(classical_error)
    total = ((emphasis * ((2 * error).log1p() + surprise).mean((1, 2, 3))).mean()
             + 0.6 * truth.draft_loss(draft, emphasis)
             + truth.confidence_loss(confidence_logit, error.detach() / STEREO_TOLERANCE))
    return total, truth.log_errors(error.detach(), classical_error, draft)


LOSSES = {"flow": flow_loss, "stereo": stereo_loss}
