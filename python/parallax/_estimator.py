"""What flow, stereo and interpolation share: their common keywords, their results and their streams."""
from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol

from . import _checks, _core
from ._engines import engine
from ._frames import Frames, Outputs
from ._options import Options, Schema
from ._report import findings_of, timing_of, warn

COMMON_KEYWORDS = """\
For every task:
    timing: True adds `timing`, the GPU time of each pass, which slows the call; "total" only the sum.
    findings: True returns the findings without issuing them as warnings.
    bgr: the colours are in OpenCV's order.
    value_range: (black, white). By default it is found, as for 12 bits in uint16 or floats that count to 255.
    channels_first: says where the channels are, for pictures so small that the shape allows both.
    device: a number from devices(). CUDA tensors always stay on their own GPU.
    core_only: keeps to OpenGL 4.5 without extensions.
    options: a file of saved options, which other keywords override."""

#: In the order of parallax::TimingDetail.
TIMING_DETAILS = (False, "total", True)


class Stream(Protocol):
    def collect(self) -> dict[str, Any]: ...

    def close(self) -> None: ...


class Estimator(Generic[Options]):
    """Holds only keywords, so it is cheap to make, safe on any thread, and can be pickled."""

    _schema: Schema[Options]
    #: Takes the arrays by name, the main one first, then `findings` and `timing`.
    _result_type: Callable[..., Any]

    def __init__(self, extras: Mapping[str, object], /, *, timing: bool | str = False, findings: bool = False,
                 bgr: bool = False, value_range: tuple[float, float] | None = None,
                 channels_first: bool | None = None, device: int | None = None, core_only: bool = False,
                 options: _checks.Path | None = None, **keywords: object) -> None:
        self._options: Options = self._schema.make(keywords, options)
        if not isinstance(timing, Hashable) or timing not in TIMING_DETAILS:
            raise ValueError(f"timing must be True, False or 'total', not {timing!r}")
        self._request: dict[str, Any] = {name: _checks.flag(name, value) for name, value in extras.items()}
        self._request["timing"] = TIMING_DETAILS.index(timing)
        self._returns_findings = _checks.flag("findings", findings)
        self._named = self._returns_findings or any(self._request.values())
        self._bgr = _checks.flag("bgr", bgr)
        self._value_range = _checks.optional(_checks.interval, "value_range", value_range)
        self._channels_first = _checks.optional(_checks.flag, "channels_first", channels_first)
        self._device = None if device is None else _checks.whole("device", device, 0, 999)
        self._core_only = _checks.flag("core_only", core_only)

    @property
    def options(self) -> dict[str, Any]:
        """Every option of the method that applies, by keyword, with the preset's values filled in."""
        return self._schema.keywords_of(self._options)

    def save_options(self, path: _checks.Path) -> None:
        """Writes the JSON that the keyword `options`, the command line and the viewer read."""
        self._options.save(_checks.path("path", path))

    def _frames(self, name: str, value: object) -> Frames:
        return Frames(name, value, self._channels_first)

    def _pair(self, names: tuple[str, str], first: object, second: object) -> tuple[Frames, Frames]:
        pair = self._frames(names[0], first), self._frames(names[1], second)
        pair[1].require_like(pair[0])
        return pair

    def _clip(self, values: Iterable[object]) -> Iterator[Frames]:
        """Frames that are all like the first."""
        first = None
        for index, value in enumerate(values):
            frame = self._frames(f"frames[{index}]", value)
            first = first or frame
            frame.require_layout_of(first)
            frame.require_like(first)
            yield frame

    def _view(self, frames: Frames) -> _core.Frames:
        return frames.for_core(self._bgr, self._value_range)

    def _engine(self, frames: Frames) -> _core.Engine:
        if self._device is not None and frames.place.cuda_device is not None:
            raise ValueError(f"device cannot be chosen, since {frames.name} is {frames.place}")
        return engine((self._device, frames.place.cuda_device, self._core_only))

    def _request_for(self, frames: Frames) -> dict[str, Any]:
        return self._request | {"planar": frames.planar}

    def _result(self, outputs: Outputs, results: Sequence[dict[str, Any]], index: int | None = None) -> Any:
        arrays = outputs.arrays(results)
        findings = findings_of(results, 0 if outputs.batched and index is None else index)
        for finding in findings:
            if finding.warning and not self._returns_findings:
                warn(finding)
        if not self._named:
            return next(iter(arrays.values()))
        timing = timing_of(results, outputs.batched)
        return type(self)._result_type(**arrays, findings=findings, timing=timing)

    def _in_order(self, submissions: Iterator[tuple[Stream, Outputs | None]], ahead: int) -> Iterator[Any]:
        """Collects what `submissions` queues, `ahead` results behind it. None is a frame without a result."""
        pending: deque[Outputs] = deque()
        stream: Stream | None = None
        failure: Exception | None = None
        collected = 0
        ended = False
        try:
            while pending or not ended:
                if stream and pending and (ended or len(pending) > ahead):
                    # Its arrays must live for as long as the engine may write into them.
                    results = [stream.collect()]
                    yield self._result(pending.popleft(), results, collected)
                    collected += 1
                    continue
                try:
                    stream, outputs = next(submissions)
                    pending.extend([outputs] if outputs else [])
                except StopIteration:
                    ended = True
                except Exception as error:
                    # The frames before a bad one still give their results.
                    ended, failure = True, error
        finally:
            if stream:
                stream.close()
        if failure:
            raise failure


def stream_arguments(name: str, values: Any, ahead: object) -> tuple[Iterator[Any], int]:
    """Checks them when the stream is made, and not at its first result."""
    try:
        iterator = iter(values)
    except TypeError:
        raise _checks.wrong_type(name, "an iterable", values) from None
    return iterator, _checks.whole("ahead", ahead, 0, 64)


def document(function: Callable[..., Any], schema: Schema[Any]) -> None:
    """Completes a docstring with the common keywords and the schema's."""
    function.__doc__ = "\n\n".join([inspect.getdoc(function) or "", COMMON_KEYWORDS, schema.describe()])
