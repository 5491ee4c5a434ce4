"""Takes the camera's shake out of a shot, and leaves what moves in it moving.

    python stabilise.py steady/ frames/*.png

Each frame is laid on the first, by the shift, turn and zoom that most of the picture agrees on.
"""
import sys
from pathlib import Path

import numpy as np

import parallax

folder, *paths = map(Path, sys.argv[1:])
folder.mkdir(exist_ok=True)
results = parallax.Flow(confidence=True).stream(map(parallax.read_picture, paths), reference=0)
for path, result in zip(paths, results):
    assert result.confidence is not None
    # With positions as complex numbers, such a motion is a + b z.
    y, x = np.indices(result.confidence.shape)
    terms = np.stack([np.ones(x.shape), x + 1j * y], axis=-1)
    few = np.s_[4::8, 4::8]
    known, moved = terms[few].reshape(-1, 2), result.flow[few].reshape(-1, 2) @ [1, 1j]
    weights = trust = result.confidence[few].ravel()
    for _ in range(10):
        motion = np.linalg.lstsq(known * weights[:, None], moved * weights, rcond=None)[0]
        weights = trust / (1 + np.abs(known @ motion - moved) ** 2)
    shake = terms @ motion
    steady = parallax.warp(parallax.read_picture(path), np.stack([shake.real, shake.imag], axis=-1))
    extension = "tif" if steady.dtype == np.float32 else "png"
    parallax.write_picture(folder / f"{path.stem}.{extension}", steady)
