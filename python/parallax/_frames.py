"""An argument as one frame or a batch of them, and the arrays for its results."""
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._places import locate

FLOATS = ("float16", "float32", "float64")
SAMPLES = ("uint8", "uint16", *FLOATS)
PICTURE_CHANNELS = (1, 3, 4)


def either(choices: Sequence[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


class Frames:
    """(H, W), (H, W, C) or (N, H, W, C), or with the channels first (C, H, W) or (N, C, H, W)."""

    def __init__(self, name: str, value: object, channels_first: bool | None = None,
                 channels: Sequence[int] = PICTURE_CHANNELS, dtypes: Sequence[str] = SAMPLES) -> None:
        self.name = name
        self.place, self.array = locate(name, value)
        self.dtype = self.place.dtype_of(self.array)
        if self.dtype not in dtypes:
            raise TypeError(f"{name} must be of {either(dtypes)}, not {self.array.dtype}")
        self.shape = shape = tuple(self.array.shape)
        self.batched = len(shape) == 4
        frame = shape[self.batched:]
        if channels_first is None and len(frame) == 3:
            # Where both would fit, a frame is as OpenCV has it and a batch as PyTorch has it.
            channels_first = frame[0] in channels and (self.batched or frame[2] not in channels)
        self.planar = bool(channels_first) and len(frame) == 3
        self.channels = frame[0 if self.planar else 2] if len(frame) == 3 else 1
        if len(frame) not in (2, 3) or self.channels not in channels:
            raise ValueError(f"{name} must be {'(H, W), ' if 1 in channels else ''}(H, W, C) or (C, H, W) "
                             f"with C of {either(channels)}, or a batch of those, not {shape}")
        if 0 in shape:
            raise ValueError(f"{name} is empty: its shape is {shape}")
        self.count = shape[0] if self.batched else 1
        self.size: tuple[int, int] = frame[self.planar + 1], frame[self.planar]

    def require_like(self, other: Frames) -> None:
        """They may differ in type and channels."""
        self.require_place_of(other)
        if (self.size, self.batched, self.count) != (other.size, other.batched, other.count):
            raise ValueError(f"{self.name} and {other.name} differ in size: {self.shape} and {other.shape}")

    def require_layout_of(self, other: Frames) -> None:
        """For the frames of a stream, whose results all have one layout and one device."""
        self.require_single()
        self.require_place_of(other)
        if self.planar != other.planar:
            raise ValueError(f"{self.name} and {other.name} differ in layout: {self.shape} and {other.shape}")

    def require_place_of(self, other: Frames) -> None:
        if str(self.place) != str(other.place):
            raise TypeError(f"{self.name} is {self.place}, but {other.name} is {other.place}")

    def require_single(self) -> None:
        if self.count > 1:
            raise ValueError(f"{self.name} must be one frame, not a batch of {self.count}")

    def shape_of(self, channels: int, size: tuple[int, int] | None = None) -> tuple[int, ...]:
        """Of a result that is laid out as these frames are."""
        width, height = size or self.size
        frame = (channels, height, width) if self.planar else (height, width, channels)[:2 + (channels > 1)]
        return (self.count, *frame) if self.batched else frame

    def for_core(self, bgr: bool = False, value_range: tuple[float, float] | None = None) -> _core.Frames:
        return _core.Frames(self.place.export(self.array), self.batched, self.planar, bgr, value_range,
                            self.place.stream)

    def copy(self) -> Frames:
        """One that stays as it is when the caller's array is reused."""
        return Frames(self.name, self.place.copy(self.array), self.planar)

    def on_host(self, dtype: str | None = None) -> NDArray[Any]:
        """One frame as contiguous (H, W, C)."""
        self.require_single()
        array = self.place.to_numpy(self.array)
        array = array[0] if self.batched else array
        array = np.moveaxis(array, 0, 2) if self.planar else np.atleast_3d(array)
        return np.require(array, dtype or self.dtype, ["C", "A"])


def bytes_of_mask(mask: object) -> NDArray[np.uint8]:
    # NumPy 1 calls its booleans bool_.
    frames = Frames("mask", mask, dtypes=("bool", "bool_", "int32", "int64", *SAMPLES))
    return np.asarray(frames.on_host()[..., :3].any(axis=2), np.uint8)


def view_of_mask(mask: NDArray[np.uint8] | None) -> _core.Frames | None:
    return None if mask is None else Frames("mask", mask, channels_first=False).for_core()


class Outputs:
    """The arrays of one call, from their shapes and types by name.

    One frame's results in host memory are the engine's own, which the GPU wrote. A batch's, and all in CUDA
    memory, come from the caller's framework, and the engine writes `into` them.
    """

    def __init__(self, like: Frames, layouts: Mapping[str, tuple[tuple[int, ...], str]]) -> None:
        self.place = place = like.place
        self.batched = like.batched
        self.layouts = layouts
        self.allocated: dict[str, Any] = {}
        if like.count > 1 or place.cuda_device is not None:
            self.allocated = {name: place.empty(*layout) for name, layout in layouts.items()}
        self.into = {
            name: _core.Frames(place.export(array), like.batched, like.planar, False, None, place.stream)
            for name, array in self.allocated.items()}

    def arrays(self, results: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        return self.allocated or {name: self.place.from_numpy(results[0][name].reshape(shape))
                                  for name, (shape, _) in self.layouts.items()}
