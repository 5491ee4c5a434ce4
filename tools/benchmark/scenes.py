"""Finds pairs of pictures with ground truth, and reads them with none of parallax's own code."""
from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2  # type: ignore
import numpy as np
from numpy.typing import NDArray

from results import TASKS, Failure

Array = NDArray[Any]
SAMPLE = Path(__file__).resolve().parents[2] / "assets"


@dataclass(frozen=True)
class Scene:
    task: str
    set: str
    folder: Path
    pair: tuple[Path, Path]
    truth: Path
    #: For stereo: the regions that are scored, and the count of disparities to search.
    masks: tuple[Path, ...] = ()
    disparities: int | None = None

    @property
    def name(self) -> str:
        return f"{self.task}/{self.set}/{self.folder.name}"


def read_picture(path: Path, mode: int = cv2.IMREAD_UNCHANGED) -> Array:
    picture: Array | None = cv2.imread(str(path), mode)
    if picture is None:
        raise Failure(f"{path} is not a picture")
    return picture


def read_flow(path: Path) -> Array:
    """Rows of (u, v), NaN where unknown, from .flo or KITTI's .png."""
    if path.suffix == ".png":
        coded = read_picture(path)
        if coded.dtype != np.uint16 or coded.shape[2:] != (3,):
            raise Failure(f"{path} is not KITTI flow, which has three channels of 16 bits")
        known, v, u = np.moveaxis(coded.astype(np.float32), 2, 0)
        return np.where(known[..., None] > 0, np.dstack([u, v]) / 64 - 512, np.nan)
    flow = cv2.readOpticalFlow(str(path))
    if flow is None:
        raise Failure(f"{path} is not a .flo file")
    return np.where(np.abs(flow).max(axis=2, keepdims=True) <= 1e9, flow, np.nan)


def read_disparity(path: Path) -> Array:
    """NaN where unknown, from .pfm or KITTI's .png."""
    stored = read_picture(path)
    if stored.ndim != 2 or stored.dtype == np.uint8:
        raise Failure(f"{path} is not a disparity map, which has one channel of 16 bits or floats")
    if path.suffix == ".png":
        return np.where(stored > 0, stored.astype(np.float32) / 256, np.nan)
    # OpenCV has divided by the scale in the header, which Middlebury's files do not mean as one.
    with path.open("rb") as file:
        scale = abs(float(file.read(64).split()[3]))
    return np.where(np.isfinite(stored), stored * scale, np.nan)


def read_truth(scene: Scene) -> Array:
    return read_flow(scene.truth) if scene.task == "flow" else read_disparity(scene.truth)


def one_of(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise Failure(f"{folder} has no {' or '.join(names)}")


def scene_in_set(task: str, folder: Path) -> Scene:
    pair = one_of(folder, "a.png"), one_of(folder, "b.png")
    if task == "flow":
        return Scene(task, folder.parent.name, folder, pair, one_of(folder, "truth.flo", "truth.png"))
    count = one_of(folder, "disparities.txt").read_text(errors="replace").strip()
    if not count.isdecimal() or int(count) == 0:
        raise Failure(f"{folder / 'disparities.txt'} must hold a positive whole number")
    return Scene(task, folder.parent.name, folder, pair, one_of(folder, "truth.pfm", "truth.png"),
                 tuple(sorted(folder.glob("mask-*.png"))), int(count))


def scenes_in_sample(folder: Path) -> list[Scene]:
    """A folder that parallax-sample wrote."""
    first, second, right = (one_of(folder, f"{view}.png") for view in ("first", "second", "right"))
    disparity = one_of(folder, "disparity.pfm", "disparity.png")
    count = 16 * (int(np.nan_to_num(read_disparity(disparity)).max() + 1) // 16 + 1)
    return [Scene("flow", "sample", folder, (first, second), one_of(folder, "flow.flo", "flow.png")),
            Scene("stereo", "sample", folder, (first, right), disparity,
                  (one_of(folder, "disparity-visible.png"),), count)]


def check(scene: Scene) -> None:
    height, width = read_truth(scene).shape[:2]
    for path in scene.pair + scene.masks:
        if read_picture(path).shape[:2] != (height, width):
            raise Failure(f"{path} is not {width}x{height} like {scene.truth.name}")


def find_scenes(root: Path) -> list[Scene]:
    if not root.is_dir():
        raise Failure(f"{root} is not a folder")
    scenes = [scene_in_set(task, folder)
              for task in TASKS for folder in sorted(root.glob(f"{task}/*/*")) if folder.is_dir()]
    for first in [*root.glob("first.png"), *sorted(root.glob("*/first.png"))]:
        scenes += scenes_in_sample(first.parent.resolve())
    if not scenes:
        raise Failure(f"{root} has neither flow/SET/SCENE, stereo/SET/SCENE nor the files of parallax-sample")
    return scenes
