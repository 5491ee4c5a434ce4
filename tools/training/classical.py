"""The flow that the network refines."""
from typing import Literal

import parallax
import torch
from torch import Tensor

Preset = Literal["fast", "balanced", "best"]
# The shares of the pairs. A few get a rougher flow, so that the network copes with other options too.
PRESETS: dict[Preset, float] = {"balanced": 0.55, "best": 0.38, "fast": 0.07}


def classical_flow(frames: Tensor, preset: Preset) -> Tensor:
    """For (batch, 2, 3, height, width) bytes, four channels: the flow and the backward flow."""
    first, second = (frame.contiguous() for frame in frames.unbind(1))
    result = parallax.flow(first, second, preset=preset, learned=False, backward=True)
    assert result.backward is not None
    return torch.cat([result.flow, result.backward], 1)
