"""Where an array lives: its framework and its device. No framework is imported here but NumPy."""
from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ._checks import wrong_type


class Place:
    """NumPy's, and the base of the others."""

    #: For CUDA memory: the device's number, and the caller's current stream on it.
    cuda_device: int | None = None
    stream: int | None = None

    def __str__(self) -> str:
        return "a NumPy array"

    def dtype_of(self, array: Any) -> str:
        # Several times quicker than the dtype's name.
        name: str = array.dtype.type.__name__
        return name

    def export(self, array: Any) -> Any:
        """What the extension module takes: DLPack or a buffer."""
        if array.dtype.isnative and array.flags.aligned:
            return array
        return array.astype(array.dtype.newbyteorder("="))

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def copy(self, array: Any) -> Any:
        return array.copy()

    def from_numpy(self, array: Any) -> Any:
        return array

    def to_numpy(self, array: Any) -> Any:
        return array


class Torch(Place):
    def __init__(self, name: str, tensor: Any) -> None:
        self.torch = sys.modules["torch"]
        self.device = tensor.device
        if tensor.layout != self.torch.strided:
            raise TypeError(f"{name} must be a dense tensor, not {tensor.layout}")
        if tensor.is_cuda and self.torch.version.cuda:
            self.cuda_device = self.device.index
            self.stream = self.torch.cuda.current_stream(self.cuda_device).cuda_stream
        elif self.device.type != "cpu":
            raise ValueError(f"{name} must be on the CPU or an NVIDIA GPU, not on {self.device}")

    def __str__(self) -> str:
        return f"a PyTorch tensor on {self.device}"

    def dtype_of(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def export(self, array: Any) -> Any:
        # Unlike __dlpack__, this takes a tensor of any GPU and waits for no stream.
        return self.torch.utils.dlpack.to_dlpack(array.detach() if array.requires_grad else array)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)

    def copy(self, array: Any) -> Any:
        return array.detach().clone()

    def from_numpy(self, array: Any) -> Any:
        return self.torch.from_numpy(array)

    def to_numpy(self, array: Any) -> Any:
        return array.detach().cpu().numpy()


class CuPy(Place):
    def __init__(self, array: Any) -> None:
        self.cupy = sys.modules["cupy"]
        self.device = array.device
        self.cuda_device = self.device.id
        with self.device:
            self.stream = self.cupy.cuda.get_current_stream().ptr

    def __str__(self) -> str:
        return f"a CuPy array on cuda:{self.cuda_device}"

    def export(self, array: Any) -> Any:
        # -1 waits for no stream: the engine works in order with the caller's.
        with self.device:
            return array.__dlpack__(stream=-1)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self.device:
            return self.cupy.empty(shape, dtype)

    def to_numpy(self, array: Any) -> Any:
        return array.get()


NUMPY = Place()


def is_of(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def locate(name: str, value: object) -> tuple[Place, Any]:
    """The place of an array, and the array. What NumPy can view, such as a Pillow image, is NumPy's."""
    if type(value) is np.ndarray:
        return NUMPY, value
    if is_of(value, "torch", "Tensor"):
        return Torch(name, value), value
    if is_of(value, "cupy", "ndarray"):
        return CuPy(value), value
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise wrong_type(name, "an array", value) from error
    if array.ndim == 0:
        raise wrong_type(name, "an array", value)
    return NUMPY, array
