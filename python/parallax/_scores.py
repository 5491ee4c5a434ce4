"""Flow and disparity as colour pictures, and against ground truth. None of this needs a GPU."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._files import floats
from ._frames import SAMPLES, Frames

#: In the order of parallax::ColourMap.
COLOUR_MAPS = ("turbo", "grey", "hue")


@dataclass(frozen=True)
class Scores:
    """Shares are in per cent of the scored pixels, and a hole counts as wrong in them."""

    #: Those with ground truth, and white in the mask.
    pixels: int
    #: The share that have an answer.
    density: float
    #: In pixels, over those with an answer: for flow, the end-point error.
    mean_error: float
    #: Wrong by more than 3 px and 5 %: KITTI's Fl or D1.
    outliers: float
    #: By threshold, 0.5, 1, 2 and 4 px: the share that is wrong by more.
    bad: dict[float, float]


def colour_flow(flow: object, colour_motion: float | None = None) -> NDArray[np.uint8]:
    """RGB from the Middlebury wheel, with unknown black.

    colour_motion: the motion in pixels that gets full saturation; by default what 99 % stay within.
    """
    motion = _checks.optional(_checks.positive, "colour_motion", colour_motion)
    return _core.colour_flow(floats("flow", flow, 2), motion)


def colour_disparity(disparity: object, colour_range: tuple[float, float] | None = None,
                     colours: Literal["turbo", "grey", "hue"] = "turbo") -> NDArray[np.uint8]:
    """RGB, with unknown black.

    colour_range: the disparities at the two ends; by default without the extreme 0.5 % at each.
    """
    ends = _checks.optional(_checks.interval, "colour_range", colour_range)
    return _core.colour_disparity(floats("disparity", disparity, 1), ends,
                                  _checks.choice("colours", colours, COLOUR_MAPS))


def compared(result: object, truth: object, mask: object) -> tuple[Any, Any, Any]:
    maps = floats("result", result, 1, 2), floats("truth", truth, 1, 2)
    if mask is None:
        return *maps, None
    # NumPy 1 calls its booleans bool_.
    scored = Frames("mask", mask, None, (1,), ("bool", "bool_", "int32", "int64", *SAMPLES))
    levels = scored.on_host()
    if not scored.dtype.startswith("uint") or levels.max() == 1:
        return *maps, scored.on_host("float32")
    return *maps, levels


def score(result: object, truth: object, mask: object = None) -> Scores:
    """Flow or disparity against ground truth, which is infinite or NaN where unknown.

    mask: True, 1 or white where a pixel is scored.
    """
    pixels, density, mean_error, outliers, bad = _core.score(*compared(result, truth, mask))
    return Scores(pixels, density, mean_error, outliers, dict(zip(_core.bad_thresholds, bad)))


def error_picture(result: object, truth: object, mask: object = None) -> NDArray[np.uint8]:
    """RGB: blue within the bound of `outliers`, and yellow to red beyond it.

    A hole is magenta, and what is not scored is black.
    """
    return _core.error_picture(*compared(result, truth, mask))
