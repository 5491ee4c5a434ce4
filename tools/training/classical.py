"""The flow that the network refines."""
from typing import Literal

import parallax
import torch
from torch import Tensor


def classical_flow(frames: Tensor, preset: Literal["fast", "balanced"]) -> Tensor:
    """For (batch, 2, 3, height, width) bytes, four channels: the flow and the backward flow."""
    first, second = (frame.contiguous() for frame in frames.unbind(1))
    result = parallax.flow(first, second, preset=preset, backward=True)
    assert result.backward is not None
    return torch.cat([result.flow, result.backward], 1)
