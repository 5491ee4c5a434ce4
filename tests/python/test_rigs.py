import pickle
import re

import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, FAST, ROOT, inner, pattern, same

CAMERA_INFO = """width: 96
height: 64
distortion_model: plumb_bob
d: [0, 0, 0, 0, 0]
k: [100, 0, 48, 0, 100, {cy}, 0, 0, 1]
r: [1, 0, 0, 0, 1, 0, 0, 0, 1]
p: [100, 0, 48, {tx}, 0, 100, 32, 0, 0, 0, 1, 0]
"""


def test_depth_from_a_focal_length_without_guesses():
    result = parallax.stereo(A, B, focal=100, baseline=0.2, depth=True, confidence=True, min_confidence=0.5,
                             disparities=16, **FAST)
    assert np.median(inner(result.depth)) == pytest.approx(5, abs=0.05)
    assert np.isinf(result.depth).any() and same(np.isinf(result.depth), result.confidence < 0.5)
    assert [finding.code for finding in result.findings] == ["guessed"]
    with pytest.raises(ValueError, match="focal and baseline go together"):
        parallax.Stereo(focal=100, depth=True)


def test_one_mask_serves_a_batch_and_a_stream():
    mask = np.ones(A.shape[:2], bool)
    mask[10:20, 30:] = False
    stereo = pickle.loads(pickle.dumps(parallax.Stereo(mask=mask, **BLOCKS)))
    expected = np.where(mask, parallax.stereo(A, B, **BLOCKS), np.float32("inf"))
    for result in *stereo(np.stack([A, A]), np.stack([B, B])), *stereo.stream([(A, B)] * 2):
        assert same(result, expected)
    with pytest.raises(ValueError, match="the mask is 67x45"):
        stereo(A[1:], B[1:])


def test_aligned_rows():
    pair = pattern(size=(96, 64)), pattern(-4, 2, size=(96, 64))
    assert np.mean(abs(inner(parallax.stereo(*pair, align_rows=True, **BLOCKS)) - 4) < 0.3) > 0.95


def test_a_stacked_rig_with_skew():
    matrix = np.array([[100, 0.001, 33], [0, 100, 22], [0, 0, 1]])
    rig = parallax.make_calibration(matrix, [0] * 5, matrix, [0] * 5, (67, 45), np.eye(3), [0, -0.2, 0])
    assert rig.second_camera == "below"
    depth = parallax.stereo(A, pattern(0, -4), calibration=rig, depth=True, **BLOCKS).depth
    assert depth.shape == (45, 67) and np.median(depth[20:-8, 8:-8]) == pytest.approx(5, abs=0.1)


def test_the_live_example_with_a_video_for_its_camera(folder, capsys):
    cv2 = pytest.importorskip("cv2")
    (folder / "left.yaml").write_text(CAMERA_INFO.format(cy=32, tx=0))
    (folder / "right.yaml").write_text(CAMERA_INFO.format(cy=35, tx=-10))
    video = cv2.VideoWriter("camera.avi", cv2.VideoWriter_fourcc(*"MJPG"), 30, (192, 64))
    for disparity in 4, 5, 10:
        video.write(np.hstack([pattern(size=(96, 64)), pattern(-disparity, 3, size=(96, 64))]))
    video.release()
    example = re.findall(r"## Live.*?```python\n(.*?)```", (ROOT / "docs/cameras.md").read_text(), re.S)[0]
    exec(example.replace("VideoCapture(0)", "VideoCapture('camera.avi')"), {})
    distances = [float(line.removesuffix(" m")) for line in capsys.readouterr().out.splitlines()]
    assert distances == pytest.approx([2.5, 2, 1], rel=0.03)
