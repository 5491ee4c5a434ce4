"""One engine for each device, made at first use and shared by every call and thread."""
from __future__ import annotations

import logging
import os
import threading
from dataclasses import dataclass
from typing import Optional

from . import _core

#: The device, the CUDA device and core_only.
Key = tuple[Optional[int], Optional[int], bool]

engines: dict[Key, _core.Engine] = {}
opening = threading.Lock()


def forget_the_lock() -> None:
    """The thread that held it does not exist in the child."""
    global opening
    opening = threading.Lock()


os.register_at_fork(after_in_child=forget_the_lock)


def engine(key: Key) -> _core.Engine:
    device, cuda_device, core_only = key
    if device is None and cuda_device is None:
        key = 0, None, core_only
    with opening:
        if key not in engines:
            engines[key] = made = _core.Engine(*key)
            if made.software and device is None:
                # No finding, since the results are right.
                logging.getLogger(__package__).warning(
                    "parallax: no GPU offers OpenGL 4.5, so %s does the work, slowly; device=0 silences this",
                    made.renderer)
        return engines[key]


def release() -> None:
    """Frees the contexts, shaders and GPU memory that calls keep for reuse.

    Results and running streams stay valid, and keep their context until they are dropped. The next call
    starts afresh.
    """
    with opening:
        engines.clear()


@dataclass(frozen=True)
class Device:
    """A GPU, or a software renderer. `index` is what the keyword `device` takes."""

    index: int
    renderer: str
    software: bool


def devices() -> list[Device]:
    """The devices that offer OpenGL 4.5. Hardware comes before software, and the first is the default."""
    return [Device(*device) for device in _core.devices()]
