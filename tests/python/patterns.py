"""Pictures with an exactly known motion, and keywords that keep the count of shaders low."""
from pathlib import Path
from typing import Any

import numpy as np

FAST: dict[str, Any] = {"preset": "fast"}
BLOCKS: dict[str, Any] = {"method": "bm", "disparities": 16, "refine": "none"}
ROOT = Path(__file__).resolve().parents[2]
#: For 64x48, with a focal length of 100 and a baseline of 0.5.
CALIBRATIONS = ROOT / "tests/compatibility/files/calibration"


def pattern(right=0.0, down=0.0, size=(67, 45), seed=1):
    """8-bit RGB of one endless texture, moved by so many pixels."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:size[1], :size[0]]
    waves = [np.sin(random.uniform(-top, top) * (x - right) + random.uniform(-top, top) * (y - down)
                    + random.uniform(0, 7, (3, 1, 1))) for top in (0.1, 0.25, 0.5, 1) * 5]
    return np.ascontiguousarray(np.moveaxis(127.5 + 127.5 * np.tanh(sum(waves) / 4), 0, 2), np.uint8)


def inner(array):
    """Without the margin, where the texture leaves the frame."""
    return array[8:-8, 20:-12]


def same(a, b):
    return (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()


A, B = pattern(), pattern(-4)
