"""Stereo's last steps, in which each pixel chooses a surface. shaders/learned does the same at inference."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
import torch
from torch import Tensor

from .fields import cut, extent, interleaved, new_samples
from .native import launch

# The draft, the classical disparity, and the nearest and the farthest of the draft's neighbours.
SURFACES = 4
# A vote for each surface, a step, the confidence's logit, and two spare channels.
CHOICE = 8
# What caution adds to each surface's vote: always, and for each unit of the classical confidence.
CAUTION = ((0, 0), (2, 4), (1.5, 0), (-1, 0))


def compare(pictures: Tensor, draft: Tensor, classical: Tensor, confidence: Tensor) -> tuple[Tensor, Tensor]:
    """From two flows: each pixel's surfaces as disparities, and four channels on how well each matches."""
    batch, height, width = extent(draft)
    rivals, comparison = draft.new_empty(batch, SURFACES - 1, height, width), new_samples(draft, 4 * SURFACES)
    launch("compare", [*interleaved(pictures).chunk(2), draft.detach().contiguous(), classical, confidence,
                       rivals, comparison], extent(draft))
    return torch.cat([-draft[:, :1], rivals], 1), comparison.permute(0, 3, 1, 2)


def choose(surfaces: Tensor, choice: Tensor, confidence: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """The disparity, the confidence's logit and the votes. `choice` has half the size, and serves 2x2 pixels.

    A mean of all surfaces would float between them, so only those akin to the best supported one count.
    Given the classical confidence, the choice is cautious.
    """
    blocks = choice.unflatten(1, (2, 2, CHOICE)).permute(0, 3, 4, 1, 5, 2)
    channels = blocks.to(torch.float32, memory_format=torch.contiguous_format).flatten(4).flatten(2, 3)
    votes, step, confidence_logit, _ = cut(channels, surfaces.shape[2:]).split([SURFACES, 1, 1, 2], 1)
    if confidence is not None:
        votes = votes + torch.cat([always + gain * confidence for always, gain in CAUTION], 1)
    shares, kin = votes.softmax(1), torch.empty_like(surfaces)
    launch("kin_of_favourite", [surfaces.detach(), shares.detach().contiguous(), kin], extent(surfaces))
    weights = shares * kin
    weights = weights / weights.sum(1, keepdim=True)
    mean = (weights * surfaces).sum(1, keepdim=True)
    energy = mean.detach().square()
    return mean + 0.25 * (1 - weights[:, 1:2]) * energy / (energy + 0.01) * step, confidence_logit, votes
