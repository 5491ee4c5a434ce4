"""Compares rectification with OpenCV's, and slow motion with ffmpeg's minterpolate, side by side.

    peers.py PARALLAX DATA              checks the bounds on the reference data
    peers.py PARALLAX CLIP FIRST COUNT  prints slow motion's figures for COUNT frames of any clip
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2  # type: ignore
import numpy as np


def run(*words: object) -> None:
    result = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stderr)


def map_error(parallax: Path, files: list[Path], size: tuple[int, int], cameras: list[list[Any]],
              fisheye: bool = False) -> float:
    """Each camera is its matrix, distortion, rotation and projection."""
    cv2.imwrite("blank.png", np.zeros(size[::-1], np.uint8))
    run(parallax, "rectify", "blank.png", "blank.png", "--calibration", *files, "--left-map", "0.npy",
        "--right-map", "1.npy", *(["--lens", "fisheye"] if fisheye else []))
    make_map = (cv2.fisheye if fisheye else cv2).initUndistortRectifyMap
    return max(float(np.abs(np.dstack(make_map(*camera, size, cv2.CV_32FC1)) - np.load(f"{side}.npy")).max())
               for side, camera in enumerate(cameras))


def map_errors(parallax: Path, folder: Path) -> dict[str, float]:
    files = sorted((folder / "opencv").iterdir())
    stores = [cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ) for path in files]
    cameras = [[stores[key in "MD"].getNode(key + side).mat() for key in "MDRP"] for side in "12"]
    errors = {"rational": map_error(parallax, files, (1280, 720), cameras)}
    for name, distortion in (("plumb-bob", [-0.3, 0.1, 0.002, -0.001, -0.02]),
                             ("thin prism", [0.2, 0.1, 0, 0, 0.01, 0.5, 0.1, 0.02, 0.01, 0.002, -0.02, 0.01]),
                             ("fisheye", [-0.04, 0.01, -0.003, 0.0004])):
        store = cv2.FileStorage("rig.yml", cv2.FILE_STORAGE_WRITE)
        for side, camera in zip("12", cameras):
            camera[1] = np.array(distortion)
            for key, value in zip("MDRP", camera):
                store.write(key + side, value)
        store.release()
        errors[name] = map_error(parallax, [Path("rig.yml")], (1280, 720), cameras, name == "fisheye")
    return errors


def slow_motion_scores(parallax: Path, clip: Path, first: int, count: int) -> dict[str, float]:
    """The mean PSNR, in RGB, of the odd frames as each tool predicts them from the even ones."""
    def ffmpeg(source: object, filters: str, name: str) -> None:
        run("ffmpeg", "-i", source, "-vf", filters, "-vsync", "passthrough", "-start_number", 0,
            f"{name}%d.png")

    ffmpeg(clip, f"trim=start_frame={first}:end_frame={first + count}", "true")
    ffmpeg("true%d.png", "framestep=2", "kept")
    run(parallax, "interpolate", "kept%d.png", "-o", "parallax%d.png")
    # Full chroma, so that it loses nothing to subsampling; and padding, since it drops the last frames.
    minterpolate = "tpad=stop=2:stop_mode=clone,format=yuv444p,minterpolate=fps=50"
    ffmpeg("kept%d.png", minterpolate, "minterpolate")
    ffmpeg("kept%d.png", minterpolate + ":mc_mode=aobmc:me_mode=bidir:vsbmc=1", "minterpolate-bidir")
    return {name: float(np.mean([cv2.PSNR(cv2.imread(f"true{i}.png"), cv2.imread(f"{name}{i}.png"))
                                 for i in range(1, count - 1, 2)]))
            for name in ("parallax", "minterpolate", "minterpolate-bidir")}


def main(parallax: Path, source: Path, frames: list[int]) -> bool:
    clip = source if frames else source / "sequence/frame%d.png"
    scores = slow_motion_scores(parallax, clip, *(frames or [0, 5]))
    print("PSNR:", ", ".join(f"{name} {score:.2f} dB" for name, score in scores.items()))
    if frames:
        return True
    errors = map_errors(parallax, source / "formats/calibration")
    print("Maps against OpenCV's:", ", ".join(f"{name} {error:.5f} px" for name, error in errors.items()))
    return scores.pop("parallax") >= max(scores.values()) + 1 and max(errors.values()) <= 0.001


if __name__ == "__main__":
    program, data = (Path(word).resolve() for word in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(0 if main(program, data, [int(word) for word in sys.argv[3:]]) else "A bound is not met")
