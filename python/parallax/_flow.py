"""Optical flow."""
from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from . import _checks, _core
from ._estimator import Estimator, Stream, document, stream_arguments
from ._frames import FLOATS, Frames, Outputs, bytes_of_mask, view_of_mask
from ._options import FLOW
from ._report import Finding, Timing

Array = TypeVar("Array")
Submitted = tuple[Stream, Outputs | None]


@dataclass(frozen=True, eq=False)
class FlowResult(Generic[Array]):
    """The flow, and what was asked for beside it. The rest is None."""

    flow: Array
    backward: Array | None = None
    confidence: Array | None = None
    findings: tuple[Finding, ...] = ()
    timing: Timing | None = None


class Flow(Estimator[_core.FlowOptions]):
    """Optical flow with fixed keywords, which are those of `flow`: call it on a pair, or stream a clip."""

    _schema = FLOW
    _result_type = FlowResult

    def __init__(self, *, backward: bool = False, confidence: bool = False, half: bool = False,
                 mask: object = None, alpha: bool = False, **keywords: Any) -> None:
        super().__init__({"backward": backward, "confidence": confidence}, **keywords)
        self._request["half"] = _checks.flag("half", half)
        self._request["alpha"] = _checks.flag("alpha", alpha)
        self._mask = None if mask is None else bytes_of_mask(mask)

    def __call__(self, first: object, second: object, *, initial: object = None) -> Any:
        """The flow from `first` to `second`, as `flow` gives it."""
        a, b = self._pair(("first", "second"), first, second)
        guess = None
        if initial is not None:
            guess = Frames("initial", initial, self._channels_first, (2,), FLOATS)
            guess.require_like(a)
        outputs = self._outputs(a)
        results = self._engine(a).flow(self._options, self._request_for(a), self._view(a), self._view(b),
                                       guess.for_core() if guess else None, view_of_mask(self._mask),
                                       outputs.into)
        return self._result(outputs, results)

    def stream(self, frames: Iterable[object], *, warm_start: bool = False, step: int = 1,
               reference: int | None = None, ahead: int = 2) -> Iterator[Any]:
        """Yields the flow from each frame to the next, with the same bits as single calls give.

        Each frame is uploaded once, and may be overwritten as soon as the next is asked for.

        warm_start: starts each flow from the one before, except after a cut. That changes the results.
        step: yields the flow from each frame n to frame n + step.
        reference: yields the flow from the frame of this number to every frame, its own included, following
            the motion however far it adds up. The frames before it are held until it comes.
        ahead: how many frames are read before their turn, to keep the GPU busy. 0 suits a live camera.
        """
        frames, ahead = stream_arguments("frames", frames, ahead)
        pairing = _checks.flag("warm_start", warm_start), _checks.whole("step", step, 1, 1000)
        if reference is None:
            return self._in_order(self._submit(self._clip(frames), *pairing), ahead)
        number = _checks.whole("reference", reference, 0, 1 << 30)
        return self._in_order(self._submit_against(self._clip(frames), number, *pairing), ahead)

    def _open(self, frame: Frames, warm_start: bool, step: int, from_first: bool) -> _core.FlowStream:
        return _core.FlowStream(self._engine(frame), self._options, self._request_for(frame), warm_start,
                                step, from_first, view_of_mask(self._mask))

    def _send(self, stream: _core.FlowStream, frame: Frames, has_result: bool = True) -> Submitted:
        outputs = self._outputs(frame) if has_result else None
        stream.submit(self._view(frame), outputs.into if outputs else {})
        return stream, outputs

    def _submit(self, frames: Iterator[Frames], warm_start: bool, step: int) -> Iterator[Submitted]:
        stream = None
        for index, frame in enumerate(frames):
            stream = stream or self._open(frame, warm_start, step, False)
            yield self._send(stream, frame, index >= step)

    def _submit_against(self, frames: Iterator[Frames], number: int, warm_start: bool,
                        step: int) -> Iterator[Submitted]:
        earlier = [frame.copy() for frame in islice(frames, number)]
        if (reference := next(frames, None)) is None:
            raise ValueError(f"reference is {number}, but there are only {len(earlier)} frames")
        stream = self._open(reference, warm_start, step, True)
        yield self._send(stream, reference, False)
        if earlier:
            # The motion is followed back to the first frame, so that the results come in order from there.
            for frame in earlier[:0:-1]:
                self._send(stream, frame, False)
                stream.collect()
            while earlier:
                yield self._send(stream, earlier.pop(0))
            stream.restart()
            self._send(stream, reference, False)
        yield self._send(stream, reference)
        for frame in frames:
            yield self._send(stream, frame)

    def _outputs(self, frames: Frames) -> Outputs:
        dtype = "float16" if self._request["half"] else "float32"
        maps = {"flow": 2, "backward": 2, "confidence": 1}
        return Outputs(frames, {name: (frames.shape_of(channels), dtype)
                                for name, channels in maps.items() if self._request.get(name, True)})


def flow(first: object, second: object, *, initial: object = None, **keywords: Any) -> Any:
    """Optical flow: pixel (x, y) of `first` is at (x + u, y + v) in `second`.

    The pictures are (H, W) or (H, W, C), or (C, H, W), or a batch such as (N, C, H, W); of uint8, uint16,
    float16, float32 or float64. The flow is float32 (u, v) in pixels, laid out alike: (H, W, 2), (2, H, W) or
    (N, 2, H, W). With backward, confidence, timing or findings, it comes in a FlowResult.

    For flow:
        backward: adds the flow from `second` to `first`.
        confidence: adds a map from 0 (occluded, out of frame or featureless) to 1.
        initial: a flow to start from.
        mask: one picture that lies on `first`. Where it is 0 or False, the pictures do not pull on the flow,
            which is infinite there.
        alpha: each picture's own alpha is its mask.
        half: gives float16.
    """
    return Flow(**keywords)(first, second, initial=initial)


document(flow, FLOW)
