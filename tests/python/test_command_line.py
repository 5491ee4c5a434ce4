"""The package gives the command line's results, bit for bit."""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, CALIBRATIONS, FAST, pattern, same

BLOCK_FLAGS = "--method bm --disparities 16 --refine none"


def same_files(a, b):
    return Path(a).read_bytes() == Path(b).read_bytes()


@pytest.fixture(params=["8-bit RGB", "10-bit grey"])
def pair(request, folder):
    pictures = [pattern(right, size=(64, 48)) for right in (0, -4)]
    if request.param == "10-bit grey":
        pictures = [picture[..., 0].astype(np.uint16) * 4 for picture in pictures]
    for name, picture in zip(("a.png", "b.png"), pictures):
        parallax.write_picture(name, picture)
    return pictures


def test_flow(command, pair):
    guess = np.full((48, 64, 2), -3, np.float32)
    np.save("guess.npy", guess)
    command("flow a.png b.png --preset fast --smoothness-weight 20.1 --initial guess.npy -o f.npy "
            "--backward b.npy --confidence c.npy --picture f.png --save-options f.json")
    for keywords in {"preset": "fast", "smoothness_weight": 20.1}, {"options": "f.json"}:
        result = parallax.flow(*pair, initial=guess, backward=True, confidence=True, **keywords)
        assert same(result.flow, np.load("f.npy")) and same(result.backward, np.load("b.npy"))
        assert same(result.confidence, np.load("c.npy"))
    assert same(parallax.colour_flow(result.flow), parallax.read_picture("f.png"))


def test_the_defaults(command, folder):
    parallax.write_picture("a.png", A)
    parallax.write_picture("b.png", B)
    for task in "flow", "stereo":
        command(f"{task} a.png b.png -o out.npy")
        assert same(getattr(parallax, task)(A, B), np.load("out.npy"))


def test_stereo_depth_and_points(command, pair):
    shutil.copy(CALIBRATIONS / "middlebury.txt", "calib.txt")
    command(f"stereo a.png b.png {BLOCK_FLAGS} --calibration calib.txt -o d.npy --confidence c.npy "
            "--depth z.npy --cloud z.ply --cloud-confidence 0.1 --picture d.png --colours hue "
            "--colour-range 0:8")
    result = parallax.stereo(*pair, calibration="calib.txt", confidence=True, depth=True, points=True,
                             pictures=True, cloud_confidence=0.1, **BLOCKS)
    assert same(result.disparity, np.load("d.npy")) and same(result.confidence, np.load("c.npy"))
    assert same(result.depth, np.load("z.npy"))
    assert np.median(result.depth) == pytest.approx(100 * 0.5 / 4, rel=0.03)
    assert same(parallax.colour_disparity(result.disparity, (0, 8), "hue"), parallax.read_picture("d.png"))
    parallax.write_cloud("ours.ply", result.points, result.left)
    assert same_files("ours.ply", "z.ply")


def test_interpolate(command, pair):
    command("interpolate a.png b.png --preset fast --at 0.3 -o between.png")
    assert same(parallax.interpolate(*pair, at=0.3, **FAST), parallax.read_picture("between.png"))


def test_clips(command):
    clip = [pattern(right) for right in (0, -1, -3, -6, -10)]
    for number, frame in enumerate(clip):
        parallax.write_picture(f"in{number}.png", frame)
    command("flow in%d.png --preset fast --warm-start -o %d.npy")
    flows = list(parallax.Flow(**FAST).stream(clip, warm_start=True))
    assert all(same(flows[number], np.load(f"{number}.npy")) for number in range(4))
    command("interpolate in%d.png --preset fast -o %d.png")
    frames = list(parallax.Interpolator(**FAST).stream(clip))
    assert all(same(frames[number], parallax.read_picture(f"{number}.png")) for number in range(9))


def test_scores(command):
    truth = np.random.default_rng(1).uniform(0, 9, (9, 11)).astype(np.float32)
    result, mask = truth[::-1].copy(), truth > 2
    result[0] = np.inf
    np.save("truth.npy", truth)
    np.save("result.npy", result)
    parallax.write_picture("mask.png", mask * np.uint8(255))
    figures = json.loads(command("eval result.npy truth.npy --mask mask.png --picture errors.png --json"))
    scores = parallax.score(result, truth, mask)
    ours = {"pixels": scores.pixels, "density": scores.density, "mean_error": scores.mean_error,
            "d1": scores.outliers} | {f"bad_{threshold:g}": share for threshold, share in scores.bad.items()}
    assert ours == pytest.approx(figures, rel=1e-5)
    assert same(parallax.error_picture(result, truth, mask), parallax.read_picture("errors.png"))


def test_the_version(command):
    assert command("--version").split()[-1] == parallax.__version__
