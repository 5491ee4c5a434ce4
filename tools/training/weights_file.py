"""The file that the library embeds. docs/learned.md gives its format."""
import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .layout import LAYERS, SIZES

VERSION = 1


def header() -> bytes:
    table = [struct.pack("<24s4I", name.encode(), *shape) for name, shape in LAYERS.items()]
    return b"".join([struct.pack("<8s2I", b"PXWEIGHT", VERSION, len(LAYERS)), *table])


def encode(weights: Tensor) -> bytes:
    halves = weights.detach().cpu().numpy().astype("<f2")
    if not np.isfinite(halves).all():
        raise ValueError("the weights do not fit half precision")
    return header() + halves.tobytes()


def read(path: Path) -> Tensor:
    data, expected = path.read_bytes(), header()
    if not data.startswith(expected) or len(data) != len(expected) + 2 * sum(SIZES):
        raise ValueError(f"{path} does not hold version {VERSION} weights for the layers in layout.py")
    return torch.from_numpy(np.frombuffer(data, "<f2", offset=len(expected)).astype(np.float32))
