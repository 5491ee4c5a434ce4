"""The types of the public names. A result is of its input's kind, and is named if extras are asked for."""
# A call without extras fits the named overloads too, but the first match wins.
# mypy: disable-error-code="overload-overlap"
from collections.abc import Generator, Iterable, Sequence
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypedDict, overload

from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypeVar, Unpack

from ._calibration import make_calibration as make_calibration, read_calibration as read_calibration
from ._checks import Path as _Path
from ._core import Calibration as Calibration, FileError as FileError
from ._engines import Device as Device, devices as devices, release as release
from ._files import (read_confidence as read_confidence, read_disparity as read_disparity,
                     read_flow as read_flow, read_picture as read_picture, write_cloud as write_cloud,
                     write_confidence as write_confidence, write_depth as write_depth,
                     write_disparity as write_disparity, write_flow as write_flow,
                     write_picture as write_picture)
from ._flow import FlowResult as FlowResult
from ._interpolation import InterpolationResult as InterpolationResult
from ._keywords import FlowKeywords as _FlowKeywords, StereoKeywords as _StereoKeywords
from ._measure import Tracks as Tracks
from ._report import Finding as Finding, Timing as Timing
from ._scores import (Scores as Scores, colour_disparity as colour_disparity, colour_flow as colour_flow,
                      error_picture as error_picture, score as score)
from ._stereo import StereoResult as StereoResult

__version__: str

class _Shaped(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

_NumPy: TypeAlias = NDArray[Any]
_Tensor = TypeVar("_Tensor", bound=_Shaped)
_Timing: TypeAlias = bool | Literal["total"]
_No: TypeAlias = Literal[False]
_Yes: TypeAlias = Literal[True]
#: Whether the results are named.
_Named = TypeVar("_Named", bound=bool, default=_No)

class _Flow(_FlowKeywords, total=False):
    half: bool
    mask: _Shaped | None
    alpha: bool

class _Stereo(_StereoKeywords, total=False):
    half: bool
    calibration: Calibration | _Path | Sequence[_Path] | None
    rectified: bool
    focal: float | None
    baseline: float | None
    min_confidence: float
    align_rows: bool
    mask: _Shaped | None

class _NoReport(TypedDict, total=False):
    timing: _No
    findings: _No

class _BareFlow(_Flow, _NoReport, total=False):
    backward: _No
    confidence: _No

class _BareStereo(_Stereo, _NoReport, total=False):
    confidence: _No
    depth: _No
    points: _No
    pictures: _No

class _InterpolationKeywords(_FlowKeywords, total=False):
    alpha: bool

class _BareInterpolation(_InterpolationKeywords, _NoReport): ...

class _Estimator:
    @property
    def options(self) -> dict[str, Any]: ...
    def save_options(self, path: _Path) -> None: ...

@overload
def flow(first: _NumPy, second: _NumPy, *, initial: _NumPy | None = None,
         **keywords: Unpack[_BareFlow]) -> _NumPy: ...
@overload
def flow(first: _NumPy, second: _NumPy, *, initial: _NumPy | None = None, backward: bool = False,
         confidence: bool = False, timing: _Timing = False, findings: bool = False,
         **keywords: Unpack[_Flow]) -> FlowResult[_NumPy]: ...
@overload
def flow(first: _Tensor, second: _Tensor, *, initial: _Tensor | None = None,
         **keywords: Unpack[_BareFlow]) -> _Tensor: ...
@overload
def flow(first: _Tensor, second: _Tensor, *, initial: _Tensor | None = None, backward: bool = False,
         confidence: bool = False, timing: _Timing = False, findings: bool = False,
         **keywords: Unpack[_Flow]) -> FlowResult[_Tensor]: ...

class Flow(_Estimator, Generic[_Named]):
    @overload
    def __init__(self: Flow[_No], **keywords: Unpack[_BareFlow]) -> None: ...
    @overload
    def __init__(self: Flow[_Yes], *, backward: bool = False, confidence: bool = False,
                 timing: _Timing = False, findings: bool = False, **keywords: Unpack[_Flow]) -> None: ...
    @overload
    def __call__(self: Flow[_No], first: _NumPy, second: _NumPy, *,
                 initial: _NumPy | None = None) -> _NumPy: ...
    @overload
    def __call__(self: Flow[_Yes], first: _NumPy, second: _NumPy, *,
                 initial: _NumPy | None = None) -> FlowResult[_NumPy]: ...
    @overload
    def __call__(self: Flow[_No], first: _Tensor, second: _Tensor, *,
                 initial: _Tensor | None = None) -> _Tensor: ...
    @overload
    def __call__(self: Flow[_Yes], first: _Tensor, second: _Tensor, *,
                 initial: _Tensor | None = None) -> FlowResult[_Tensor]: ...
    @overload
    def stream(self: Flow[_No], frames: Iterable[_NumPy], *, warm_start: bool = False, step: int = 1,
               reference: int | None = None, ahead: int = 2) -> Generator[_NumPy]: ...
    @overload
    def stream(self: Flow[_Yes], frames: Iterable[_NumPy], *, warm_start: bool = False, step: int = 1,
               reference: int | None = None, ahead: int = 2) -> Generator[FlowResult[_NumPy]]: ...
    @overload
    def stream(self: Flow[_No], frames: Iterable[_Tensor], *, warm_start: bool = False, step: int = 1,
               reference: int | None = None, ahead: int = 2) -> Generator[_Tensor]: ...
    @overload
    def stream(self: Flow[_Yes], frames: Iterable[_Tensor], *, warm_start: bool = False, step: int = 1,
               reference: int | None = None, ahead: int = 2) -> Generator[FlowResult[_Tensor]]: ...

@overload
def stereo(left: _NumPy, right: _NumPy, **keywords: Unpack[_BareStereo]) -> _NumPy: ...
@overload
def stereo(left: _NumPy, right: _NumPy, *, confidence: bool = False, depth: bool = False,
           points: bool = False, pictures: bool = False, cloud_confidence: float | None = None,
           timing: _Timing = False, findings: bool = False,
           **keywords: Unpack[_Stereo]) -> StereoResult[_NumPy]: ...
@overload
def stereo(left: _Tensor, right: _Tensor, **keywords: Unpack[_BareStereo]) -> _Tensor: ...
@overload
def stereo(left: _Tensor, right: _Tensor, *, confidence: bool = False, depth: bool = False,
           points: bool = False, pictures: bool = False, cloud_confidence: float | None = None,
           timing: _Timing = False, findings: bool = False,
           **keywords: Unpack[_Stereo]) -> StereoResult[_Tensor]: ...

class Stereo(_Estimator, Generic[_Named]):
    @overload
    def __init__(self: Stereo[_No], **keywords: Unpack[_BareStereo]) -> None: ...
    @overload
    def __init__(self: Stereo[_Yes], *, confidence: bool = False, depth: bool = False, points: bool = False,
                 pictures: bool = False, cloud_confidence: float | None = None, timing: _Timing = False,
                 findings: bool = False, **keywords: Unpack[_Stereo]) -> None: ...
    @overload
    def __call__(self: Stereo[_No], left: _NumPy, right: _NumPy) -> _NumPy: ...
    @overload
    def __call__(self: Stereo[_Yes], left: _NumPy, right: _NumPy) -> StereoResult[_NumPy]: ...
    @overload
    def __call__(self: Stereo[_No], left: _Tensor, right: _Tensor) -> _Tensor: ...
    @overload
    def __call__(self: Stereo[_Yes], left: _Tensor, right: _Tensor) -> StereoResult[_Tensor]: ...
    @overload
    def stream(self: Stereo[_No], pairs: Iterable[Sequence[_NumPy]], *,
               ahead: int = 2) -> Generator[_NumPy]: ...
    @overload
    def stream(self: Stereo[_Yes], pairs: Iterable[Sequence[_NumPy]], *,
               ahead: int = 2) -> Generator[StereoResult[_NumPy]]: ...
    @overload
    def stream(self: Stereo[_No], pairs: Iterable[Sequence[_Tensor]], *,
               ahead: int = 2) -> Generator[_Tensor]: ...
    @overload
    def stream(self: Stereo[_Yes], pairs: Iterable[Sequence[_Tensor]], *,
               ahead: int = 2) -> Generator[StereoResult[_Tensor]]: ...

@overload
def interpolate(first: _Tensor, second: _Tensor, at: float = 0.5,
                **keywords: Unpack[_BareInterpolation]) -> _Tensor: ...
@overload
def interpolate(first: _Tensor, second: _Tensor, at: float = 0.5, *, timing: _Timing = False,
                findings: bool = False,
                **keywords: Unpack[_InterpolationKeywords]) -> InterpolationResult[_Tensor]: ...

class Interpolator(_Estimator, Generic[_Named]):
    @overload
    def __init__(self: Interpolator[_No], **keywords: Unpack[_BareInterpolation]) -> None: ...
    @overload
    def __init__(self: Interpolator[_Yes], *, timing: _Timing = False, findings: bool = False,
                 **keywords: Unpack[_InterpolationKeywords]) -> None: ...
    @overload
    def __call__(self: Interpolator[_No], first: _Tensor, second: _Tensor, at: float = 0.5) -> _Tensor: ...
    @overload
    def __call__(self: Interpolator[_Yes], first: _Tensor, second: _Tensor,
                 at: float = 0.5) -> InterpolationResult[_Tensor]: ...
    @overload
    def stream(self: Interpolator[_No], frames: Iterable[_Tensor], *, factor: int = 2,
               ahead: int = 2) -> Generator[_Tensor]: ...
    @overload
    def stream(self: Interpolator[_Yes], frames: Iterable[_Tensor], *, factor: int = 2,
               ahead: int = 2) -> Generator[InterpolationResult[_Tensor]]: ...

def warp(picture: _Tensor, flow: _Shaped, *, channels_first: bool | None = None, device: int | None = None,
         core_only: bool = False) -> _Tensor: ...
def track(frames: Iterable[_Shaped], points: ArrayLike | None = None, *, grid: int | None = None,
          **keywords: Unpack[_FlowKeywords]) -> Tracks: ...
