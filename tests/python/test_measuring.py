"""Measuring with the flow, on scenes whose motion is known exactly."""
import runpy
import sys
from typing import Any

import numpy as np
import pytest

import parallax
from patterns import A, B, FAST, ROOT, same

PRESET: dict[str, Any] = {"preset": "precise"}
PRECISE: dict[str, Any] = FAST | {"precise": True}
Y, X = np.mgrid[:75, :93].astype(float)
#: Positions and motions are complex numbers.
Z = X + 1j * Y
MIDDLE = 46 + 37j


def speckle(z, seed=1):
    """An endless texture from 0 to 255, at these positions."""
    random = np.random.default_rng(seed)
    waves = random.normal(size=(60, 2)) @ [1, 1j] * np.repeat([0.15, 0.35, 0.6], 20)
    phases = (z[..., None] * waves).real + random.uniform(0, 7, 60)
    return 128 + 7 * np.sin(phases).sum(axis=-1)


def shot(levels, noise=0, seed=0):
    return np.uint8(np.clip(np.rint(np.random.default_rng(seed).normal(levels, noise)), 0, 255))


def particles(motion):
    random = np.random.default_rng(3)
    starts = random.uniform(-8, 101, 600) + 1j * random.uniform(-8, 101, 600)
    return shot(200 * np.exp(-np.abs(Z[..., None] - starts - motion(starts)) ** 2 / 1.1).sum(axis=-1), 1)


def as_complex(vectors):
    return vectors[..., 0] + 1j * np.nan_to_num(vectors[..., 1])


def example(name, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(ROOT / "tools/examples" / name))


@pytest.mark.parametrize("shift", [1.25 + 0.5j, -0.1 + 2.75j])
def test_precise_has_no_bias_and_little_noise(shift):
    """The speckle has only the noise of rounding, since the mean of so few pixels would not show a bias."""
    for first, second in ((shot(speckle(Z)), shot(0.8 * speckle(Z - shift) + 9)),
                          (particles(lambda z: 0), particles(lambda z: shift))):
        result = parallax.flow(first, second, backward=True, **PRECISE)
        for flow, truth in (result.flow, shift), (result.backward, -shift):
            error = as_complex(flow)[8:-8, 8:-8] - truth
            assert abs(error.mean()) < 0.003 and error.std() < 0.006


def test_precise_keeps_the_core_of_a_vortex():
    def vortex(z):
        squared = np.abs(z - MIDDLE) ** 2 + 1e-9
        return 40j * (z - MIDDLE) * (1 - np.exp(-squared / 150)) / squared

    flow = as_complex(parallax.flow(particles(lambda z: 0), particles(vortex), preset="precise"))
    core = np.abs(Z - MIDDLE) < 15
    assert np.abs(flow - vortex(Z))[core].mean() < 0.15
    assert np.abs(flow[core]).max() == pytest.approx(np.abs(vortex(Z)).max(), rel=0.05)


def test_precise_keeps_a_crack():
    below = Y > 37
    flow = parallax.flow(shot(speckle(Z)), shot(speckle(Z - 3 * below)), preset="precise")
    error = np.abs(as_complex(flow) - 3 * below)[:, :-8]
    assert error[np.r_[31:35, 41:45]].mean() < 0.15


@pytest.mark.parametrize("shape", [(1, 1), (3, 70), (30, 30)])
def test_precise_finds_no_motion_in_a_blank_picture(shape):
    blank = np.full(shape, 90, np.uint8)
    assert np.abs(parallax.flow(blank, blank, **PRECISE)).max() < 1e-3


@pytest.mark.parametrize("store", [
    lambda v: np.float32(v / 255e3), lambda v: np.float32(v / 10 - 30), lambda v: np.float32((v - 120) / 50),
    lambda v: np.float32(v / 32), lambda v: v * 1e7, lambda v: np.uint16(29000 + 2 * v)])
def test_any_value_range_gives_the_result_of_the_full_one(store):
    first, second = (picture[..., 0].astype(float) for picture in (A, B))
    full = parallax.flow(A[..., 0], B[..., 0], confidence=True, **FAST)
    result = parallax.flow(store(first), store(second), confidence=True, **FAST)
    assert np.abs(result.flow - full.flow)[:, 8:].mean() < 0.01
    assert np.abs(np.subtract(result.confidence, full.confidence)).mean() < 0.03
    assert "stretched" in [finding.code for finding in result.findings]


@pytest.mark.parametrize("store, outside, masked", [
    (lambda v: np.uint16(29000 + 2 * v), 0, False), (lambda v: np.float32(v / 255), -9999, True),
    (lambda v: np.uint16(2 * v), 65535, True), (lambda v: np.float32(v / 255e3), 1, True)])
def test_missing_data_and_what_is_masked_do_not_set_the_value_range(store, outside, masked):
    first, second = (store(picture[..., 0].astype(float)) for picture in (A, B))
    inside = np.ones(first.shape, bool)
    inside[:, :8] = False
    first[~inside] = second[~inside] = outside
    result = parallax.flow(first, second, confidence=True, mask=inside if masked else None, **FAST)
    full = parallax.flow(A[..., 0], B[..., 0], confidence=True, **FAST)
    assert np.median(np.abs(result.flow - full.flow)[:, 24:]) < 0.03
    assert np.median(np.abs(np.subtract(result.confidence, full.confidence))[:, 24:]) < 0.03


def plate(z):
    """Where there is a specimen, which has a hole."""
    return (np.abs(z - MIDDLE) > 12) & (z.real > 14)


def loaded_plate(stretch, background=5):
    """In front of a still background of harder contrast."""
    source = (X - 2.5) / (1 + stretch) + 1j * (Y + 1.5) if stretch else Z
    return shot(np.where(plate(source), speckle(source), 255 * (speckle(Z, background) > 128))), plate(source)


@pytest.mark.parametrize("keywords, bound", [(FAST, 0.2), (PRECISE, 0.02)])
def test_what_is_outside_a_mask_neither_pulls_nor_gets_a_flow(keywords, bound):
    (first, mask), (second, later_mask) = loaded_plate(0), loaded_plate(0.01)
    truth = 0.01 * X + 2.5 - 1.5j
    rim = mask & (np.abs(Z - MIDDLE) < 16)
    with_alpha = [np.dstack([grey] * 3 + [alpha * np.uint8(255)])
                  for grey, alpha in ((first, mask), (second, later_mask))]
    assert np.abs(as_complex(parallax.flow(first, second, **keywords)) - truth)[rim].mean() > 2 * bound
    for pair, masking in ((first, second), {"mask": mask}), (with_alpha, {"alpha": True}):
        flow = parallax.Flow(confidence=True, backward=True, **keywords, **masking)
        result = flow(*pair)
        assert np.abs(as_complex(result.flow) - truth)[rim].mean() < bound
        assert np.array_equal(np.isfinite(result.flow).all(axis=2), mask)
        assert not result.confidence[~mask].any()
        assert (np.isfinite(result.backward).all(axis=2) == later_mask)[3:-3].mean() > 0.98
        assert same(next(flow.stream(pair)).flow, result.flow)
        *_, followed = parallax.Flow(**keywords, **masking).stream(pair, reference=0)
        assert np.abs(as_complex(followed) - truth)[rim].mean() < bound
        assert np.array_equal(np.isfinite(followed).all(axis=2), mask)


def test_a_step_pairs_each_frame_with_a_later_one():
    frames = [shot(speckle(Z - 0.3 * n * n)) for n in range(5)]
    flows = list(parallax.Flow(**FAST).stream(frames, step=3))
    assert len(flows) == 2
    assert all(same(flow, parallax.flow(frames[n], frames[n + 3], **FAST)) for n, flow in enumerate(flows))


@pytest.mark.parametrize("reference", [0, 8])
def test_a_reference_is_followed_through_a_large_turn(reference):
    turns = np.exp(0.1j * (np.arange(11) - reference))
    buffer = np.empty(Z.shape, np.uint8)

    def frames():
        for turn in turns:
            buffer[:] = shot(speckle(MIDDLE + (Z - MIDDLE) / turn))
            yield buffer

    flows = list(parallax.Flow(**PRECISE).stream(frames(), reference=reference))
    assert len(flows) == len(turns)
    for flow, turn in zip(flows, turns):
        assert np.abs(as_complex(flow) - (Z - MIDDLE) * (turn - 1))[np.abs(Z - MIDDLE) < 30].mean() < 0.02


def test_what_was_covered_is_found_again_against_a_reference():
    frames = [shot(np.where(np.abs(X + 20 - 14 * n) < 10, speckle(Z - 14 * n, 2), speckle(Z - n)))
              for n in range(12)]
    *_, flow = parallax.Flow(**FAST).stream(frames, reference=0)
    assert np.quantile(np.abs(as_complex(flow) - 11)[:, :-12], 0.99) < 0.5


@pytest.mark.parametrize("dtype, scale", [(np.uint8, 1), (np.uint16, 16), (np.float32, -1e4)])
def test_warp_keeps_type_range_and_alpha(dtype, scale):
    picture = (scale * np.dstack([A, B[..., 0]]).astype(float)).astype(dtype)
    flow = np.tile(np.float32([3, -2]), (45, 67, 1))
    flow[20, 20] = np.inf
    expected = np.zeros_like(picture)
    expected[2:, :-3] = picture[:-2, 3:]
    expected[20, 20] = 0
    assert np.array_equal(warped := parallax.warp(picture, flow), expected) and warped.dtype == dtype
    planes = [np.stack([np.moveaxis(array, 2, 0)] * 2) for array in (picture, flow)]
    assert np.array_equal(parallax.warp(*planes)[1], np.moveaxis(expected, 2, 0))


def test_warp_is_cubic():
    """That is exact for a parabola, which bilinear interpolation misses by up to a quarter."""
    flow = np.dstack([np.sin(Y), np.cos(X)])
    parabola = np.abs(Z - MIDDLE) ** 2
    truth = np.abs(Z + as_complex(flow) - MIDDLE) ** 2
    assert np.abs(parallax.warp(parabola, flow) - truth)[3:-3, 3:-3].max() < 0.005


def test_points_are_marked_while_covered_or_gone_and_do_not_drift():
    def bar(n):
        return 70 - 3 * n

    velocity = 0.63 + 0.21j
    frames = [shot(np.where(np.abs(X - bar(n)) < 7, speckle(Z - bar(n), 2), speckle(Z - n * velocity)), 1, n)
              for n in range(24)]
    starts = np.array([[x, y] for x in (30.5, 44, 86) for y in (10, 33.25, 60)])
    tracks = parallax.track(frames, starts)
    truth = as_complex(starts) + velocity * np.arange(24)[:, None]
    from_bar = np.abs(truth.real - bar(np.arange(24))[:, None])
    assert np.array_equal(tracks.points[0], starts)
    assert not tracks.visible[(from_bar < 6) | (truth.real > 93)].any()
    assert tracks.visible[(from_bar > 16) & (truth.real < 90)].all()
    assert np.abs(as_complex(tracks.points) - truth)[tracks.visible & (from_bar > 10)].max() < 0.3
    hidden = ~tracks.visible[1:]
    assert np.array_equal(tracks.points[1:][hidden], tracks.points[:-1][hidden])


def test_a_grid_is_centred():
    grid = parallax.track([A], grid=20, **FAST).points
    assert same(parallax.track([A], grid.reshape(-1, 1, 2), **FAST).points, grid)
    assert grid.tolist() == [[[x, y] for y in (12, 32) for x in (13, 33, 53)]]


@pytest.mark.parametrize("message, call", [
    ("the mask is 67x9, but", lambda: parallax.flow(A, B, mask=A[:9])),
    ("no alpha", lambda: parallax.flow(A, B, alpha=True)),
    ("not both", lambda: parallax.flow(A, B, alpha=True, mask=A)),
    ("only 2 frames", lambda: list(parallax.Flow().stream([A, B], reference=2))),
    ("exclude each other", lambda: list(parallax.Flow().stream([A, B], reference=0, step=2))),
    ("no backward flow", lambda: list(parallax.Flow(backward=True).stream([A, B], reference=0))),
    ("flow and picture differ", lambda: parallax.warp(A, np.zeros((9, 9, 2)))),
    (r"point 1, at \(67, 3\), lies outside", lambda: parallax.track([A, B], [[1, 1], [67, 3]])),
    (r"points must be \(N, 2\)", lambda: parallax.track([A], [1, 2])),
    ("either points or grid", lambda: parallax.track([A])),
    ("preset must be fast, balanced or best", lambda: parallax.stereo(A, B, **PRESET))])
def test_mistakes_are_named(message, call):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_strain_example_finds_no_false_strain_at_a_hole(folder):
    (first, mask), (second, _) = loaded_plate(0), loaded_plate(0.01)
    for name, picture in ("a.png", first), ("b.png", second), ("mask.png", np.uint8(mask)):
        parallax.write_picture(name, picture)
    example("strain.py", "a.png", "b.png", "strain.npy", "mask.png")
    strain = np.load("strain.npy")
    assert np.isnan(strain[37, 46]).all()
    assert np.nanmax(np.abs(strain - [[0.01005, 0], [0, 0]])) < 0.002


def test_the_stabilising_example_holds_the_background_still(folder):
    for n, (shift, turn) in enumerate([(0, 0), (2 - 1j, 0.02), (-1.5 + 2j, -0.01)]):
        z = (Z - shift) * np.exp(1j * turn)
        walker = np.abs(z - 20 - 20j - 3 * n) < 10
        parallax.write_picture(f"{n}.png", shot(np.where(walker, speckle(z - 3 * n, 2), speckle(z))))
    example("stabilise.py", "steady", "0.png", "1.png", "2.png")
    first, last = (parallax.read_picture(f"steady/{n}.png").astype(float) for n in (0, 2))
    assert np.abs(first - last)[35:-5, 5:-5].mean() < 1.5 < np.abs(first - last)[15:25, 15:30].mean() / 10
