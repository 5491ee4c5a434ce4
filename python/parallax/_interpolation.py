"""In-between frames."""
from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _checks, _core
from ._estimator import Estimator, Stream, document, stream_arguments
from ._frames import Frames, Outputs
from ._options import FLOW
from ._report import Finding, Timing

Array = TypeVar("Array")


@dataclass(frozen=True, eq=False)
class InterpolationResult(Generic[Array]):
    """An in-between frame, with its findings and its timing, if that was asked for."""

    picture: Array
    findings: tuple[Finding, ...] = ()
    timing: Timing | None = None


def require_same_kind(first: Frames, second: Frames) -> None:
    if second.dtype != first.dtype:
        raise TypeError(f"{second.name} is of {second.dtype}, but {first.name} is of {first.dtype}")
    if second.shape != first.shape:
        raise ValueError(f"{second.name} and {first.name} differ in shape: {second.shape} and {first.shape}")


def picture_like(frames: Frames) -> Outputs:
    return Outputs(frames, {"picture": (frames.shape, frames.dtype)})


class Interpolator(Estimator[_core.FlowOptions]):
    """In-between frames with fixed keywords, which are those of `interpolate`."""

    _schema = FLOW
    _result_type = InterpolationResult

    def __init__(self, *, alpha: bool = False, **keywords: Any) -> None:
        super().__init__({}, **keywords)
        self._request["alpha"] = _checks.flag("alpha", alpha)

    def __call__(self, first: object, second: object, at: float = 0.5) -> Any:
        """The frame at a time from 0 to 1, as `interpolate` gives it."""
        a, b = self._pair(("first", "second"), first, second)
        time = _checks.number("at", at, 0, 1)
        require_same_kind(a, b)
        outputs = picture_like(a)
        results = self._engine(a).interpolate(self._options, self._request_for(a), self._view(a),
                                              self._view(b), time, outputs.into)
        return self._result(outputs, results)

    def stream(self, frames: Iterable[object], *, factor: int = 2, ahead: int = 2) -> Iterator[Any]:
        """Slow motion: yields the clip with `factor` - 1 new frames after each but the last.

        Motion follows a curve through the frames before and after, which a single call cannot know.

        ahead: how many results are queued before their turn, to keep the GPU busy.
        """
        frames, ahead = stream_arguments("frames", frames, ahead)
        return self._in_order(self._submit(frames, _checks.whole("factor", factor, 2, 1000)), ahead)

    def _submit(self, frames: Iterable[object], factor: int) -> Iterator[tuple[Stream, Outputs | None]]:
        def render_due() -> Iterator[tuple[Stream, Outputs]]:
            while due := retimer.next():
                outputs = picture_like(first)
                stream.render(*due, outputs.into)
                yield stream, outputs

        retimer = _core.Retimer(factor)
        failure: Exception | None = None
        try:
            for number, frame in enumerate(self._clip(frames)):
                if number == 0:
                    first = frame
                    stream = _core.InterpolationStream(self._engine(frame), self._options,
                                                       self._request_for(frame))
                require_same_kind(first, frame)
                stream.submit(self._view(frame))
                retimer.add(number)
                yield stream, None
                yield from render_due()
        except Exception as error:
            # The clip ends before the frame that failed.
            failure = error
        retimer.finish()
        yield from render_due()
        if failure:
            raise failure


def interpolate(first: object, second: object, at: float = 0.5, **keywords: Any) -> Any:
    """The frame at time `at`, from 0 (`first`) to 1 (`second`), with the pictures' type, shape and values.

    The pictures are as for `flow`, and both of one type and shape. Across a cut, the nearer frame is
    repeated. With timing or findings, the frame comes in an InterpolationResult.

    alpha: a fourth channel moves with the colours, instead of coming out opaque.
    """
    return Interpolator(**keywords)(first, second, at)


document(interpolate, FLOW)
