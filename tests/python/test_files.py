"""Data files and calibrations."""
import os
import pickle

import numpy as np
import pytest

import parallax
from patterns import A, BLOCKS, CALIBRATIONS, pattern, same

MAP = np.arange(35, dtype=np.float32).reshape(5, 7) / 4 + 1
FLOW = np.dstack([MAP, -MAP])
MATRIX = [[100, 0, 32], [0, 100, 24], [0, 0, 1]]


@pytest.mark.parametrize("kind, values, suffixes", [
    ("flow", FLOW, ".flo .npy .png"), ("disparity", MAP, ".pfm .npy .png"),
    ("confidence", MAP / 16, ".pfm .npy"), ("picture", A, ".png .ppm"),
    ("picture", A[..., 0] * np.uint16(200), ".png")])
def test_what_is_written_reads_back(folder, kind, values, suffixes):
    for suffix in suffixes.split():
        path = folder / os.fsdecode(b"caf\xe9 100%" + suffix.encode())
        getattr(parallax, f"write_{kind}")(path, values[::-1, ::-1])
        assert same(getattr(parallax, f"read_{kind}")(path), values[::-1, ::-1])


def test_alpha_is_kept_on_request(folder):
    rgba = np.dstack([A, A[::-1, :, 0]])
    parallax.write_picture("a.png", rgba, alpha=True)
    assert same(parallax.read_picture("a.png", alpha=True), rgba)
    assert same(parallax.read_picture("a.png"), A)
    parallax.write_picture("a.png", rgba)
    assert same(parallax.read_picture("a.png", alpha=True), A)


def test_other_layouts_and_scales(folder):
    parallax.write_flow("a.flo", FLOW.transpose(2, 0, 1)[None].astype(np.float64))
    assert same(parallax.read_flow("a.flo"), FLOW)
    parallax.write_disparity("a.png", MAP, scale=4)
    assert same(parallax.read_disparity("a.png", scale=2), 2 * MAP)
    parallax.write_depth("z.png", MAP, millimetres_per_unit=1000)
    assert np.array_equal(parallax.read_picture("z.png"), 1000 * MAP)
    with pytest.raises(ValueError, match="millimetres_per_unit"):
        parallax.write_depth("z.png", MAP)


def test_what_a_format_cannot_hold_is_a_warning(folder):
    with pytest.warns(parallax.Finding, match="35 pixels"):
        parallax.write_flow("a.png", FLOW + 600)
    assert np.isinf(parallax.read_flow("a.png")).all()


def test_a_bad_file_is_named(folder):
    name = os.fsdecode(b"caf\xe9.flo")
    (folder / name).write_bytes(b"PIEH\x09")
    for path in name, "absent.flo":
        with pytest.raises(parallax.FileError) as caught:
            parallax.read_flow(path)
        assert path in str(caught.value)
    with pytest.raises(ValueError, match="flow must be"):
        parallax.write_flow("a.flo", MAP)
    with pytest.raises(ValueError, match="null"):
        parallax.write_flow("a.flo\0.flo", FLOW)
    assert os.listdir() == [name]


def test_a_score_by_hand():
    truth = np.zeros((5, 7, 2))
    truth[0] = np.nan
    result = np.zeros((5, 7, 2), np.float32)
    result[1] = 3, 4
    bad = dict.fromkeys((0.5, 1, 2, 4), 25)
    assert parallax.score(result, truth) == parallax.Scores(28, 100, 1.25, 25, bad)
    with pytest.raises(ValueError, match="result and the truth"):
        parallax.score(MAP, truth)


def test_reading_a_calibration():
    read = parallax.read_calibration(CALIBRATIONS / "kitti-2012.txt", (64, 48), kitti_cameras="colour")
    for copy in read, pickle.loads(pickle.dumps(read)):
        assert (copy.fx, copy.cy, copy.doffs, copy.baseline) == (100, 24, 0, 0.25)
        assert copy.millimetres_per_unit == 1000
    with pytest.warns(parallax.Finding, match="for 64x48 and has been scaled to 32x24"):
        assert parallax.read_calibration([CALIBRATIONS / "middlebury.txt"], (32, 24)).fx == 50


@pytest.mark.parametrize("lens", ["rational", "fisheye"])
def test_matrices_give_what_their_file_gives(lens):
    distortion = np.array([[0.1, 0.02, 0.003, 0.004]])
    arguments = MATRIX, distortion, MATRIX, distortion, (64, 48), np.eye(3), [[-0.5], [0], [0]]
    pair = pattern(size=(64, 48)), pattern(-4, size=(64, 48))
    calibrations = (parallax.make_calibration(*arguments, lens=lens),
                    parallax.read_calibration(CALIBRATIONS / "four-coefficients.yml", (64, 48), lens=lens))
    made, read = (parallax.stereo(*pair, calibration=calibration, points=True, findings=True, **BLOCKS).points
                  for calibration in calibrations)
    assert same(made, read) and np.isfinite(made).mean() > 0.3
    with pytest.raises(ValueError, match="left_distortion .* give the lens"):
        parallax.make_calibration(*arguments)


@pytest.mark.parametrize("dtype, white", [(bool, 1), ("u1", 1), ("u1", 255), ("u2", 1), ("i8", 1), ("f4", 1)])
def test_a_mask_of_ones_or_of_white_is_scored(dtype, white):
    mask = np.zeros((3, 5), dtype)
    mask[1] = white
    assert parallax.score(np.ones((3, 5)), np.ones((3, 5)), mask).pixels == 5


def test_a_scale_is_refused_for_a_file_of_floats():
    for call, value in [(parallax.write_disparity, {"scale": 8}),
                        (parallax.write_depth, {"millimetres_per_unit": 8})]:
        with pytest.raises(ValueError, match="only to a picture"):
            call("a.pfm", MAP, **value)
    with pytest.raises(ValueError, match="only to a picture"):
        parallax.read_disparity("a.npy", scale=8)
