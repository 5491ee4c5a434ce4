"""The file that the library embeds. docs/learned.md gives its format."""
import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .layout import LAYOUTS, Layout, sizes

VERSION = 1


def header(layout: Layout) -> bytes:
    table = [struct.pack("<24s4I", name.encode(), *shape) for name, shape in layout.items()]
    return b"".join([struct.pack("<8s2I", b"PXWEIGHT", VERSION, len(layout)), *table])


def encode(layout: Layout, weights: Tensor) -> bytes:
    halves = weights.detach().cpu().numpy().astype("<f2")
    if not np.isfinite(halves).all():
        raise ValueError("the weights do not fit half precision")
    return header(layout) + halves.tobytes()


def read(path: Path) -> tuple[Layout, Tensor]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SystemExit(f"{path} cannot be read: {error.strerror}") from error
    for layout in LAYOUTS.values():
        expected = header(layout)
        if data.startswith(expected) and len(data) == len(expected) + 2 * sum(sizes(layout)):
            halves = np.frombuffer(data, "<f2", offset=len(expected))
            return layout, torch.from_numpy(halves.astype(np.float32))
    raise SystemExit(f"{path} does not hold version {VERSION} weights for a network in layout.py")
