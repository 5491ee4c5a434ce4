"""OpenCV's DIS, StereoBM and SGBM, on the CPU and through OpenCL."""
from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Callable

import cv2  # type: ignore
import numpy as np

from clock import median_ms
from results import Cost, Failure, Row, Workload
from scenes import SAMPLE, Array, Scene, read_picture

#: From two grey pictures to a result: arrays on the CPU, UMats for OpenCL.
Matcher = Callable[[Any, Any], Any]


def dis(preset: int, _disparities: int) -> Matcher:
    matcher = cv2.DISOpticalFlow_create(preset)
    # Given the last result to write into, DIS would start from it.
    return lambda first, second: matcher.calc(first, second, None)


def block_matching(disparities: int) -> Matcher:
    matcher = cv2.StereoBM_create(disparities, blockSize=11)
    # With any other threshold, OpenCV passes over its OpenCL path.
    matcher.setTextureThreshold(0)
    compute: Matcher = matcher.compute
    return compute


def semi_global(disparities: int) -> Matcher:
    compute: Matcher = cv2.StereoSGBM_create(
        0, disparities, blockSize=5, P1=200, P2=800, disp12MaxDiff=1, preFilterCap=31, uniquenessRatio=10,
        speckleWindowSize=100, speckleRange=2, mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY).compute
    return compute


def read_greys(pair: tuple[Path, Path]) -> list[Array]:
    return [read_picture(path, cv2.IMREAD_GRAYSCALE) for path in pair]


class OpenCvMethod:
    def __init__(self, task: str, name: str, create: Callable[[int], Matcher], runs_on: str) -> None:
        self.create = create
        self.opencl = runs_on == "OpenCL"
        self.key = f"{task}/opencv-{name}-{runs_on}".replace(" ", "-").lower()
        self.row = Row(task, f"OpenCV {name}", runs_on)

    def matcher(self, disparities: int | None) -> Matcher:
        # OpenCV counts disparities in sixteens.
        match = self.create(-(-(disparities or 0) // 16) * 16)

        def explained(first: Any, second: Any) -> Any:
            try:
                return match(first, second)
            except cv2.error as error:
                raise Failure(" ".join(str(error).split())) from error

        return explained

    def from_host_to_host(self, match: Matcher, greys: list[Array]) -> Array:
        result: Array = match(*map(cv2.UMat, greys)).get() if self.opencl else match(*greys)
        return result

    def why_absent(self) -> str | None:
        """OpenCV falls back to the CPU in silence, which a result with the very bits of the CPU's shows.
        It takes a whole scene to tell: StereoBM's kernel differs in few pixels, and on noise in none."""
        if not self.opencl:
            return None
        if not cv2.ocl.useOpenCL():
            return "OpenCV finds no OpenCL device"
        greys = read_greys((SAMPLE / "first.png", SAMPLE / "right.png"))
        if np.array_equal(self.from_host_to_host(self.matcher(64), greys), self.matcher(64)(*greys)):
            return "given UMats, it gives its CPU code's result bit for bit, which means a fallback"
        return None

    def estimate(self, scene: Scene) -> Array:
        result = self.from_host_to_host(self.matcher(scene.disparities), read_greys(scene.pair))
        return result if scene.task == "flow" else np.where(result < 0, np.nan, result / np.float32(16))

    def cost(self, pair: tuple[Path, Path], workload: Workload, runs: int) -> Cost:
        match = self.matcher(workload.disparities)
        greys = read_greys(pair)
        round_trip = median_ms(lambda: self.from_host_to_host(match, greys), runs)
        if not self.opencl:
            return Cost(wall_ms=round_trip, round_trip_ms=round_trip)
        resident = [cv2.UMat(grey) for grey in greys]
        return Cost(wall_ms=median_ms(lambda: (match(*resident), cv2.ocl.finish()), runs),
                    round_trip_ms=round_trip)

    def from_python(self, pair: tuple[Path, Path], workload: Workload, runs: int) -> Cost:
        match = self.matcher(workload.disparities)
        greys = read_greys(pair)
        return Cost(numpy_ms=median_ms(lambda: self.from_host_to_host(match, greys), runs))


def opencv_methods() -> list[OpenCvMethod]:
    kinds: list[tuple[str, str, Callable[[int], Matcher]]] = [
        ("flow", "DIS ultrafast", partial(dis, cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)),
        ("flow", "DIS fast", partial(dis, cv2.DISOPTICAL_FLOW_PRESET_FAST)),
        ("flow", "DIS medium", partial(dis, cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)),
        ("stereo", "StereoBM", block_matching),
        ("stereo", "SGBM", semi_global)]
    return [OpenCvMethod(*kind, runs_on) for kind in kinds for runs_on in ("CPU", "OpenCL")]


def describe_opencv() -> dict[str, str]:
    return {"OpenCV": f"{cv2.__version__}, {cv2.getNumThreads()} threads",
            "OpenCL": cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else "no device"}
