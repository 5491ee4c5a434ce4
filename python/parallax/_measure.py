"""Putting the flow to work: warping pictures and tracking points."""
from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._estimator import Estimator, stream_arguments
from ._frames import FLOATS, Frames, Outputs
from ._options import FLOW
from ._report import findings_of, warn


class Warper(Estimator[_core.FlowOptions]):
    _schema = FLOW

    def __call__(self, picture: object, flow: object) -> Any:
        frames = self._frames("picture", picture)
        vectors = Frames("flow", flow, self._channels_first, (2,), FLOATS)
        vectors.require_like(frames)
        outputs = Outputs(frames, {"picture": (frames.shape, frames.dtype)})
        results = self._engine(frames).warp(frames.for_core(), vectors.for_core(), frames.planar,
                                            outputs.into)
        return self._result(outputs, results)


def warp(picture: object, flow: object, *, channels_first: bool | None = None, device: int | None = None,
         core_only: bool = False) -> Any:
    """Pixel p of the result is the picture's at p + flow(p), so `warp(b, flow(a, b))` lays b on a.

    The picture and the flow are as `flow` takes and gives them, one of each or a batch. Interpolation is
    cubic, and the result keeps the picture's type, shape, value range and alpha. It is 0 where the flow is
    unknown or leads out of the frame.
    """
    return Warper({}, channels_first=channels_first, device=device, core_only=core_only)(picture, flow)


@dataclass(frozen=True, eq=False)
class Tracks:
    """Where each point is in each frame. One that is not visible stays where it was last seen."""

    #: (frames, points, 2): x and y in pixels, with the centre of the first pixel at (0, 0).
    points: NDArray[np.float32]
    #: (frames, points).
    visible: NDArray[np.bool_]


def checked_points(points: Any) -> NDArray[np.float32]:
    try:
        array = np.ascontiguousarray(points, np.float32)
    except (TypeError, ValueError):
        raise _checks.wrong_type("points", "an array of numbers in host memory", points) from None
    if array.shape[1:] not in ((2,), (1, 2)):
        raise ValueError(f"points must be (N, 2), not {array.shape}")
    return array.reshape(-1, 2)


class Tracker(Estimator[_core.FlowOptions]):
    _schema = FLOW

    def __call__(self, frames: Iterable[object], points: object, grid: object) -> Tracks:
        frames, ahead = stream_arguments("frames", frames, 2)
        if (points is None) == (grid is None):
            raise ValueError("give either points or grid")
        if self._named:
            raise TypeError("timing and findings are no keywords of this call")
        spacing = None if grid is None else _checks.whole("grid", grid, 1, 1 << 20)
        stream = None
        results: list[dict[str, Any]] = []
        try:
            for index, frame in enumerate(self._clip(frames)):
                if stream is None:
                    starts = checked_points(_core.grid_points(*frame.size, spacing) if spacing else points)
                    stream = _core.TrackStream(self._engine(frame), self._options, starts)
                stream.submit(self._view(frame))
                if index >= ahead:
                    results.append(stream.collect())
            if stream is None:
                raise ValueError("frames is empty")
            results += [stream.collect() for _ in range(min(index + 1, ahead))]
        finally:
            if stream:
                stream.close()
        for finding in findings_of(results, 0):
            if finding.warning:
                warn(finding)
        rows = np.stack([result["points"] for result in results])
        return Tracks(rows[..., :2].copy(), rows[..., 2] > 0)


def track(frames: Iterable[object], points: object = None, *, grid: int | None = None,
          **keywords: Any) -> Tracks:
    """Follows points of the first frame through a clip, and marks those that are covered or leave.

    The frames are any iterable of pictures, as `Flow.stream` takes. The tracks are NumPy arrays.

    points: (N, 2), of x and y; or (N, 1, 2), as OpenCV has them.
    grid: in place of points, one every so many pixels, row by row.

    The other keywords are those that `flow` shares with `interpolate`, but for timing and findings.
    """
    return Tracker({}, **keywords)(frames, points, grid)
