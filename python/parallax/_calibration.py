"""Calibrations, from files or from OpenCV's matrices."""
from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core
from ._frames import Frames, either
from ._report import Finding, warn

Lens = Literal["rational", "fisheye"]
LONGEST_SIDE = 16384


def sides(size: object) -> tuple[int, int]:
    width, height = _checks.two("size", size, "(width, height)")
    return _checks.whole("size", width, 1, LONGEST_SIDE), _checks.whole("size", height, 1, LONGEST_SIDE)


def is_fisheye(lens: object) -> bool | None:
    return None if lens is None else bool(_checks.choice("lens", lens, ("rational", "fisheye")))


def read(name: str, files: object, size: tuple[int, int], colour: bool,
         lens: object = None) -> _core.Calibration:
    paths = [_checks.path(name, file) for file in (files if isinstance(files, (list, tuple)) else [files])]
    if not paths:
        raise ValueError(f"{name} names no file")
    calibration = _core.read_calibration(paths, size, colour, is_fisheye(lens))
    if stated := calibration.scaled_from:
        warn(Finding("the calibration is for {}x{} and has been scaled to {}x{}, which is right only if the "
                     "pictures were resized and not cropped".format(*stated, *size), "scaled_calibration"))
    return calibration


def calibration_from(value: object, pictures: Frames) -> _core.Calibration:
    """For stereo's keyword."""
    if isinstance(value, _core.Calibration):
        return value
    return read("calibration", value, pictures.size, pictures.channels > 1)


def read_calibration(files: _checks.Path | Sequence[_checks.Path], size: tuple[int, int], *,
                     lens: Lens | None = None,
                     kitti_cameras: Literal["grey", "colour"] | None = None) -> _core.Calibration:
    """Reads the files of OpenCV, ROS, Kalibr, EuRoC, Middlebury or KITTI.

    size: the pictures' (width, height). A calibration for another scale is scaled, with a warning.
    lens: for four coefficients in a file that names no model.
    kitti_cameras: "grey" for cameras 0 and 1, which is the default, or "colour" for 2 and 3.
    """
    colour = bool(_checks.choice("kitti_cameras", kitti_cameras or "grey", ("grey", "colour")))
    calibration = read("files", files, sides(size), colour, lens)
    if kitti_cameras is not None and calibration.kitti_camera != (2 if colour else 0):
        raise ValueError("kitti_cameras applies only to a KITTI calibration that has those cameras")
    return calibration


def numbers(name: str, value: Any, counts: Sequence[int]) -> NDArray[np.float64]:
    try:
        flat = np.asarray(value, np.float64).ravel()
    except (TypeError, ValueError):
        raise _checks.wrong_type(name, "an array of numbers", value) from None
    if flat.size not in counts or not np.isfinite(flat).all():
        raise ValueError(f"{name} must hold {either(counts)} finite numbers")
    return flat


def camera(side: str, matrix: object, distortion: object, fisheye: bool | None) -> _core._Camera:
    fx, skew, cx, below_fx, fy, cy, *last_row = numbers(f"{side}_matrix", matrix, [9]).tolist()
    if [below_fx, *last_row] != [0, 0, 0, 1]:
        raise ValueError(f"{side}_matrix must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]")
    given = numbers(f"{side}_distortion", distortion, [4] if fisheye else [4, 5, 8, 12, 14])
    if given.size == 4 and given.any() and fisheye is None:
        raise ValueError(f"{side}_distortion has four numbers, which fit two models; give the lens")
    if given[12:].any():
        raise ValueError(f"{side}_distortion has a tilted sensor, which is not supported")
    return [fx, fy, cx, cy, skew], bool(fisheye), (given.tolist() + [0.0] * 12)[:12]


def make_calibration(left_matrix: ArrayLike, left_distortion: ArrayLike, right_matrix: ArrayLike,
                     right_distortion: ArrayLike, size: tuple[int, int], rotation: ArrayLike,
                     translation: ArrayLike, *, lens: Lens | None = None) -> _core.Calibration:
    """From the results of cv2.stereoCalibrate, in the order that cv2.stereoRectify takes them.

    A point p of the left camera is at rotation @ p + translation in the right. `size` is (width, height).
    """
    fisheye = is_fisheye(lens)
    turn = numbers("rotation", rotation, [9]).reshape(3, 3)
    if not np.allclose(turn @ turn.T, np.eye(3), atol=1e-3) or np.linalg.det(turn) < 0:
        raise ValueError("rotation is not a rotation matrix")
    return _core.make_calibration(camera("left", left_matrix, left_distortion, fisheye),
                                  camera("right", right_matrix, right_distortion, fisheye),
                                  turn.ravel().tolist(), numbers("translation", translation, [3]).tolist(),
                                  sides(size))
