"""What the networks refine."""
from typing import Literal

import parallax
import torch
from torch import Tensor

from .layout import Task

Preset = Literal["fast", "balanced", "best"]
# The shares of the pairs. A few get a rougher result, so that a network copes with other options too.
PRESETS: dict[Task, dict[Preset, float]] = {"flow": {"balanced": 0.45, "best": 0.5, "fast": 0.05},
                                            "stereo": {"balanced": 0.1, "best": 0.87, "fast": 0.03}}


def classical_flow(frames: Tensor, preset: Preset) -> Tensor:
    """For (batch, 2, 3, height, width) bytes, four channels: the flow and the backward flow."""
    first, second = (frame.contiguous() for frame in frames.unbind(1))
    result = parallax.flow(first, second, preset=preset, learned=False, backward=True)
    assert result.backward is not None
    return torch.cat([result.flow, result.backward], 1)


def classical_stereo(frames: Tensor, preset: Preset) -> Tensor:
    """Two channels: the disparity and its confidence."""
    left, right = (frame.contiguous() for frame in frames.unbind(1))
    result = parallax.stereo(left, right, preset=preset, learned=False, min_disparity=-16, disparities=208,
                             confidence=True, findings=True)
    assert result.confidence is not None
    # The engine takes a black border for the margin of a rectified picture, and leaves it unknown.
    return torch.cat([result.disparity.nan_to_num(0, 0, 0), result.confidence], 1)
