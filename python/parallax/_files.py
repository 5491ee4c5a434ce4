"""Pictures, flow, disparity, confidence, depth and points in files.

Content decides how a file is read, and its extension how it is written. A file appears whole or not at all.
"""
from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._checks import Path
from ._frames import FLOATS, Frames
from ._report import Finding, warn


def floats(name: str, value: object, *channels: int) -> NDArray[Any]:
    return Frames(name, value, None, channels, FLOATS).on_host("float32")


def picture_of(value: object, *more_dtypes: str) -> NDArray[Any]:
    return Frames("picture", value, dtypes=("uint8", "uint16", *more_dtypes)).on_host()


def warn_of_lost(pixels: int, path: str) -> None:
    if pixels:
        warn(Finding(f"{pixels} pixels are beyond what {path} can hold, and were written as unknown",
                     "unrepresentable", numbers={"pixels": pixels}))


def read_picture(path: Path, *, alpha: bool = False) -> NDArray[Any]:
    """An upright grey (H, W) or RGB (H, W, 3) picture at the file's own depth. pip's builds read no TIFF.

    alpha: gives RGBA (H, W, 4) if the file has alpha.
    """
    return _core.read_picture(_checks.path("path", path), _checks.flag("alpha", alpha))


def read_flow(path: Path) -> NDArray[np.float32]:
    """(H, W, 2) from .flo, .npy, .exr, KITTI's PNG or PFM. Infinity marks what is unknown."""
    return _core.read_flow(_checks.path("path", path))


def require_picture_file(file: str, name: str, value: float | None) -> None:
    if value is not None and os.path.splitext(file)[1].lower() in (".pfm", ".npy", ".exr"):
        raise ValueError(f"{name} applies only to a picture file, and {file} holds floats")


def read_disparity(path: Path, scale: float | None = None) -> NDArray[np.float32]:
    """(H, W) from PFM, .npy or a grey picture. Infinity marks what is unknown.

    scale: a picture's steps for each pixel of disparity. It is 256 for 16 bits, and must be given for 8.
    """
    file = _checks.path("path", path)
    require_picture_file(file, "scale", scale)
    return _core.read_disparity(file, _checks.optional(_checks.positive, "scale", scale))


def read_confidence(path: Path) -> NDArray[np.float32]:
    """(H, W) from PFM, .npy or a grey picture, whose white becomes 1."""
    return _core.read_confidence(_checks.path("path", path))


def write_picture(path: Path, picture: object, *, alpha: bool = False) -> None:
    """Writes grey or RGB: .png or .ppm of uint8 or uint16, .exr or .pfm of float32 too.

    alpha: keeps the alpha of an RGBA picture, which is otherwise dropped. It needs .png or .exr.
    """
    _core.write_picture(_checks.path("path", path), picture_of(picture, "float32"),
                        _checks.flag("alpha", alpha))


def write_flow(path: Path, flow: object) -> None:
    """Writes .flo, .npy, .exr or KITTI's .png. A warning tells of values that the format cannot hold."""
    file = _checks.path("path", path)
    warn_of_lost(_core.write_flow(file, floats("flow", flow, 2)), file)


def write_disparity(path: Path, disparity: object, scale: float | None = None) -> None:
    """Writes .pfm, .npy, or a 16-bit .png of the disparity times `scale` (256), with the same warning."""
    file = _checks.path("path", path)
    require_picture_file(file, "scale", scale)
    steps = _checks.optional(_checks.positive, "scale", scale) or 256
    warn_of_lost(_core.write_disparity(file, floats("disparity", disparity, 1), steps), file)


def write_confidence(path: Path, confidence: object) -> None:
    """Writes .pfm, .npy or an 8-bit .png."""
    _core.write_confidence(_checks.path("path", path), floats("confidence", confidence, 1))


def write_depth(path: Path, depth: object, millimetres_per_unit: float | None = None) -> None:
    """Writes .pfm or .npy in the depth's own unit, or a 16-bit .png of millimetres, which needs the unit."""
    file = _checks.path("path", path)
    if millimetres_per_unit is None and os.path.splitext(file)[1].lower() == ".png":
        raise ValueError("a PNG holds millimetres, so it needs millimetres_per_unit")
    require_picture_file(file, "millimetres_per_unit", millimetres_per_unit)
    unit = _checks.optional(_checks.positive, "millimetres_per_unit", millimetres_per_unit) or 1
    warn_of_lost(_core.write_depth(file, floats("depth", depth, 1), unit), file)


def write_cloud(path: Path, points: object, picture: object) -> None:
    """Writes the known points to a binary .ply, coloured from the rectified left picture."""
    positions, colours = floats("points", points, 3), picture_of(picture)
    if positions.shape[:2] != colours.shape[:2]:
        raise ValueError(f"points and picture differ in size: {positions.shape} and {colours.shape}")
    _core.write_cloud(_checks.path("path", path), positions, colours)
