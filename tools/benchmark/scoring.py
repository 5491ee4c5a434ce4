"""The error measures, the same for every method."""
from __future__ import annotations

from dataclasses import dataclass

import cv2  # type: ignore
import numpy as np

from results import Failure
from scenes import Array, Scene, read_picture, read_truth


@dataclass
class Score:
    error: float
    holes_percent: float


def measure_name(scene: Scene) -> str:
    if scene.set == "kitti":
        return "Fl, %" if scene.task == "flow" else "D1, %"
    return "EPE, px" if scene.task == "flow" else "bad 1, %"


def filled(disparity: Array) -> Array:
    """KITTI's rule: a hole takes the smaller of the values at its ends, along rows and then columns."""
    result = disparity.copy()
    for line in [*result, *result.T]:
        holes = np.isnan(line)
        if holes.any():
            values = np.concatenate([[np.nan], line[~holes], [np.nan]])
            before = np.cumsum(~holes)[holes]
            line[holes] = np.fmin(values[before], values[before + 1])
    return result


def score(scene: Scene, estimate: Array) -> Score:
    truth = read_truth(scene)
    if scene.task == "flow":
        length = np.hypot(*np.moveaxis(truth, 2, 0))
        error = np.hypot(*np.moveaxis(np.nan_to_num(estimate) - truth, 2, 0))
    else:
        length = truth
        error = np.abs(np.nan_to_num(filled(estimate)) - truth)
    known = np.isfinite(length)

    def mean(values: Array, region: Array) -> float:
        if not region.any():
            raise Failure(f"{scene.folder} has no ground truth where it is to be scored")
        return float(values[region].mean())

    if scene.set == "kitti":
        figure = 100 * mean(error > np.maximum(3, 0.05 * length), known)
    elif scene.task == "flow":
        figure = mean(error, known)
    else:
        regions = [known & (read_picture(mask, cv2.IMREAD_GRAYSCALE) == 255) for mask in scene.masks]
        figure = 100 * float(np.mean([mean(error > 1, region) for region in regions or [known]]))
    return Score(figure, 100 * float(np.isnan(estimate).mean()))
