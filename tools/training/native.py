"""Builds and calls the kernels in this folder's .cu files, on the GPU or the CPU."""
import ctypes
import functools
import hashlib
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

HERE = Path(__file__).resolve().parent
CACHE = HERE.parent.parent / "build" / "training"


def build(compiler: list[str]) -> Path:
    sources = sorted(HERE.glob("*.cu"))
    recipe = "".join(compiler + [path.read_text() for path in [*sources, *sorted(HERE.glob("*.cuh"))]])
    library = CACHE / f"kernels-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.so"
    if not library.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = library.with_suffix(f".{os.getpid()}.partial")
        subprocess.run([*compiler, "-std=c++17", "-O3", "-shared", "-o", partial, *sources], check=True)
        partial.replace(library)
    return library


def cuda_compiler(major: int, minor: int) -> list[str]:
    return ["nvcc", f"-arch=sm_{major}{minor}", "--extended-lambda", "--use_fast_math", "-Xcompiler=-fPIC"]


@functools.cache
def library_for(device: torch.device) -> ctypes.CDLL:
    if device.type == "cuda":
        return ctypes.CDLL(str(build(cuda_compiler(*torch.cuda.get_device_capability(device)))))
    return ctypes.CDLL(str(build(["c++", "-fPIC", "-x", "c++"])))


def sample_type(device: torch.device) -> torch.dtype:
    """The type in which convolutions run: portable.cuh's Sample."""
    return torch.bfloat16 if device.type == "cuda" else torch.float32


def launch(kernel: str, arrays: Sequence[Tensor | None], numbers: Sequence[int]) -> None:
    """Queues a kernel behind PyTorch's own work. It takes the arrays, the numbers and then the stream."""
    given = [array for array in arrays if array is not None]
    assert all(array.is_contiguous() for array in given)
    device = given[0].device
    stream = torch.cuda.current_stream(device).cuda_stream if device.type == "cuda" else 0
    pointers = [ctypes.c_void_p(None if array is None else array.data_ptr()) for array in arrays]
    library_for(device)[kernel](*pointers, *map(int, numbers), ctypes.c_void_p(stream))
