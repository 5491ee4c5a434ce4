"""Stereo disparity, depth and points."""
from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _checks, _core
from ._calibration import calibration_from
from ._estimator import Estimator, Stream, document, stream_arguments
from ._frames import Frames, Outputs, bytes_of_mask, view_of_mask
from ._options import STEREO
from ._report import Finding, Timing

Array = TypeVar("Array")


@dataclass(frozen=True, eq=False)
class StereoResult(Generic[Array]):
    """The disparity, and what was asked for beside it. The rest is None."""

    disparity: Array
    confidence: Array | None = None
    depth: Array | None = None
    points: Array | None = None
    left: Array | None = None
    right: Array | None = None
    findings: tuple[Finding, ...] = ()
    timing: Timing | None = None


class Stereo(Estimator[_core.StereoOptions]):
    """Stereo with fixed keywords, which are those of `stereo`: call it on a pair, or stream many."""

    _schema = STEREO
    _result_type = StereoResult

    def __init__(self, *, confidence: bool = False, depth: bool = False, points: bool = False,
                 pictures: bool = False, half: bool = False,
                 calibration: _core.Calibration | _checks.Path | Sequence[_checks.Path] | None = None,
                 rectified: bool = False, focal: float | None = None, baseline: float | None = None,
                 cloud_confidence: float | None = None, min_confidence: float = 0, align_rows: bool = False,
                 mask: object = None, **keywords: Any) -> None:
        super().__init__({"confidence": confidence, "depth": depth, "points": points, "pictures": pictures},
                         **keywords)
        self._request["half"] = _checks.flag("half", half)
        self._request["rectified"] = _checks.flag("rectified", rectified)
        self._request["min_confidence"] = _checks.number("min_confidence", min_confidence, 0, 1)
        self._request["align_rows"] = _checks.flag("align_rows", align_rows)
        self._mask = None if mask is None else bytes_of_mask(mask)
        self._calibration = calibration
        self._ideal_rig = None
        if focal is not None or baseline is not None:
            if focal is None or baseline is None or calibration is not None or not (depth or points):
                raise ValueError("focal and baseline go together, in place of a calibration, "
                                 "for depth or points")
            self._ideal_rig = (_checks.number("focal", focal, 1e-3, 1e6),
                               _checks.number("baseline", baseline, 1e-5, 1e6))
        if rectified and calibration is None:
            raise ValueError("rectified needs a calibration")
        for name in ("depth", "points"):
            if self._request[name] and calibration is None and self._ideal_rig is None:
                raise ValueError(f"{name} needs a calibration, or focal and baseline")
        if cloud_confidence is not None:
            if not points:
                raise ValueError("cloud_confidence applies only to points")
            self._request["cloud_confidence"] = _checks.number("cloud_confidence", cloud_confidence, 0, 1)

    def __call__(self, left: object, right: object) -> Any:
        """The disparity of `left`, as `stereo` gives it."""
        a, b = self._pair(("left", "right"), left, right)
        request = self._request_for(a)
        outputs = self._outputs(a, b, request)
        results = self._engine(a).stereo(self._options, request, self._view(a), self._view(b),
                                         view_of_mask(self._mask), outputs.into)
        return self._result(outputs, results)

    def stream(self, pairs: Iterable[Any], *, ahead: int = 2) -> Iterator[Any]:
        """Yields the result for each (left, right). Only the first gives warnings about the cameras or range.

        ahead: how many pairs are read before their turn, to keep the GPU busy. 0 suits a live camera.
        """
        pairs, ahead = stream_arguments("pairs", pairs, ahead)
        return self._in_order(self._submit(pairs), ahead)

    def _submit(self, pairs: Iterable[object]) -> Iterator[tuple[Stream, Outputs]]:
        first = None
        for index, pair in enumerate(pairs):
            name = f"pairs[{index}]"
            left, right = self._pair((f"{name}[0]", f"{name}[1]"), *_checks.two(name, pair, "(left, right)"))
            left.require_layout_of(first or left)
            if not first:
                first, request = left, self._request_for(left)
                stream = _core.StereoStream(self._engine(left), self._options, request)
            outputs = self._outputs(left, right, request)
            stream.submit(self._view(left), self._view(right), view_of_mask(self._mask), outputs.into)
            yield stream, outputs

    def _request_for(self, frames: Frames) -> dict[str, Any]:
        request = super()._request_for(frames)
        if self._calibration is not None:
            request["calibration"] = calibration_from(self._calibration, frames)
        if self._ideal_rig:
            request["calibration"] = _core.ideal_calibration(*self._ideal_rig, frames.size)
        return request

    def _outputs(self, left: Frames, right: Frames, request: dict[str, Any]) -> Outputs:
        size = request["calibration"].rectified_size if "calibration" in request else None
        dtype = "float16" if request["half"] else "float32"
        maps = {"disparity": 1, "confidence": 1, "depth": 1, "points": 3}
        layouts = {name: (left.shape_of(channels, size), dtype)
                   for name, channels in maps.items() if request.get(name, True)}
        if request["pictures"]:
            for name, view in ("left", left), ("right", right):
                samples = "uint8" if view.dtype == "uint8" else "uint16"
                layouts[name] = left.shape_of(min(view.channels, 3), size), samples
        return Outputs(left, layouts)


def stereo(left: object, right: object, **keywords: Any) -> Any:
    """Disparity: pixel x of `left` is at x - disparity in `right`. Infinity marks a hole.

    The pictures are as for `flow`. The disparity is float32 in pixels: (H, W), or (1, H, W) or (N, 1, H, W)
    if the channels come first. With confidence, depth, points, pictures, timing or findings, it comes in a
    StereoResult.

    For stereo:
        confidence: adds a map from 0 (unknown, filled or featureless) to 1.
        calibration: a Calibration, or its file or files. The pair is rectified with it before it is matched,
            and every result lies on the rectified left picture.
        rectified: the pictures have been rectified with that calibration already.
        focal, baseline: in place of a calibration, for a rectified pair; the focal length is in pixels.
        align_rows: measures and removes what a rig's drift has left between the rows.
        mask: one picture of the left ones' size. Where it is 0 or False, the results are infinite.
        min_confidence: pixels of less are infinite in the disparity, depth and points; 0.2 drops the guesses.
        depth: adds the distance along the left camera's axis, in the baseline's unit.
        points: adds (x, y, z) for each pixel: right, down and ahead.
        cloud_confidence: points of less confidence are infinite; 0.2 by default.
        pictures: adds `left` and `right` as they were matched: grey or RGB, of uint8, or uint16 if deeper.
        half: gives float16.
    """
    return Stereo(**keywords)(left, right)


document(stereo, STEREO)
