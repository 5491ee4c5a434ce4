"""Any array goes in, and results come out in its layout and stay valid."""
import gc
import pickle

import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, FAST, inner, pattern, same


@pytest.fixture(scope="module")
def plain():
    return parallax.flow(A, B, **FAST)


def test_flow_disparity_and_the_middle_frame_are_right(plain):
    assert (type(plain), plain.shape, plain.dtype) == (np.ndarray, (45, 67, 2), np.float32)
    assert np.abs(inner(plain) - (-4, 0)).mean() < 0.05
    disparity = parallax.stereo(A, B, **BLOCKS)
    assert (disparity.shape, disparity.dtype) == ((45, 67), np.float32)
    assert np.median(inner(disparity)) == pytest.approx(4, abs=0.1)
    middle = parallax.interpolate(A, B, at=0.25, **FAST)
    assert np.abs(inner(middle).astype(int) - inner(pattern(-1))).mean() < 2


def unaligned(array):
    record = np.zeros(array.shape, [("tag", "u1"), ("value", array.dtype)])
    record["value"] = array
    return record["value"]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


#: Each gives the same values in other memory.
STORAGES = {
    "cropped": lambda array: np.pad(array, ((1, 2), (3, 4), (0, 0)))[1:-2, 3:-4],
    "every second pixel": lambda array: array.repeat(2, 0).repeat(2, 1)[::2, ::2],
    "flipped": lambda array: array[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "read-only and flipped": lambda array: read_only(array[::-1])[::-1],
    "by columns": np.asfortranarray,
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder(">")),
    "unaligned": unaligned,
    "a buffer": lambda array: memoryview(array.copy()),
    "with alpha": lambda array: np.dstack([array, array[::-1, :, 0]]),
}
TYPES = {"uint8": 1, "uint16": 257, "float16": 1 / 255, "float32": 1 / 255, "float64": 1 / 255}


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_and_storage(plain, dtype):
    a, b = ((picture * float(TYPES[dtype])).astype(dtype) for picture in (A, B))
    expected = parallax.flow(a, b, **FAST)
    assert np.abs(inner(expected - plain)).mean() < 0.01
    for name, store in STORAGES.items():
        assert same(parallax.flow(store(a), store(b), **FAST), expected), name
    middle = parallax.interpolate(a, b, **FAST)
    assert (middle.shape, middle.dtype) == (a.shape, a.dtype)
    assert np.abs(inner(middle) / TYPES[dtype] - inner(pattern(-2))).mean() < 2


def test_grey(plain):
    a, b = A[..., 0], B[..., 0]
    expected = parallax.flow(a, b, **FAST)
    assert np.abs(inner(expected) - (-4, 0)).mean() < 0.1
    assert same(parallax.flow(a[..., None], b[..., None], **FAST), expected)
    broadcast = parallax.flow(*(np.broadcast_to(grey[..., None], A.shape) for grey in (a, b)), **FAST)
    assert np.abs(inner(broadcast - expected)).max() < 0.05
    for pair in (a, b), (a[..., None], b[..., None]):
        assert parallax.interpolate(*pair, **FAST).shape == pair[0].shape


def test_bgr(plain):
    a, b = A[..., ::-1].copy(), B[..., ::-1].copy()
    assert same(parallax.flow(a, b, bgr=True, **FAST), plain)
    assert not same(parallax.flow(a, b, **FAST), plain)
    assert same(parallax.interpolate(a, b, bgr=True, **FAST), parallax.interpolate(A, B, **FAST)[..., ::-1])


def test_a_value_range_is_found_or_given(plain):
    a, b = A.astype(np.uint16) * 4, B.astype(np.uint16) * 4
    found = parallax.flow(a, b, findings=True, **FAST)
    assert [finding.code for finding in found.findings] == ["stretched"]
    given = parallax.flow(a + 29000, b + 29000, value_range=(29000, 30020), findings=True, **FAST)
    assert given.findings == ()
    for result in found, given:
        assert np.abs(inner(result.flow - plain)).mean() < 0.01


def test_channels_first_and_batches(plain):
    firsts, seconds = np.stack([A, B, A]), np.stack([B, A, A])
    flows = np.stack([parallax.flow(a, b, **FAST) for a, b in zip(firsts, seconds)])
    assert same(parallax.flow(firsts, seconds, **FAST), flows)
    planar = [batch.transpose(0, 3, 1, 2).copy() for batch in (firsts, seconds)]
    result = parallax.flow(*planar, confidence=True, timing="total", **FAST)
    assert same(result.flow, flows.transpose(0, 3, 1, 2))
    assert (result.confidence.shape, len(result.timing.children)) == ((3, 1, 45, 67), 3)
    assert same(parallax.flow(planar[0][0], planar[1][0], **FAST), plain.transpose(2, 0, 1))
    assert same(parallax.flow(planar[0][:1], planar[1][:1], **FAST), result.flow[:1])
    assert same(parallax.interpolate(*planar, **FAST)[1],
                parallax.interpolate(B, A, **FAST).transpose(2, 0, 1))

    result = parallax.stereo(*planar, findings=True, **BLOCKS)
    assert same(result.disparity[0, 0], parallax.stereo(A, B, **BLOCKS))
    assert [finding.index for finding in result.findings if finding.code == "swapped"] == [1]


def test_a_shape_that_allows_both_orders():
    tiny = np.zeros((3, 5, 4), np.uint8)
    assert parallax.flow(tiny, tiny, **FAST).shape == (3, 5, 2)
    assert parallax.flow(tiny, tiny, channels_first=True, **FAST).shape == (2, 5, 4)
    assert parallax.flow(tiny[None], tiny[None], **FAST).shape == (1, 2, 5, 4)
    assert parallax.flow(tiny[None], tiny[None], channels_first=False, **FAST).shape == (1, 3, 5, 2)


def test_named_results(plain):
    result = parallax.flow(A, B, backward=True, timing=True, **FAST)
    assert np.abs(inner(result.backward) - (4, 0)).mean() < 0.1
    assert result.confidence is None
    assert result.timing.name == "flow total" and "pyramids" in str(result.timing)
    copy = pickle.loads(pickle.dumps(result))
    assert same(copy.flow, result.flow) and copy.timing == result.timing
    half = parallax.flow(A, B, half=True, **FAST)
    assert half.dtype == np.float16 and np.abs(half - plain).max() < 0.01


def test_results_outlive_later_calls_and_their_engine(plain):
    frames = [B, A]
    expected = [plain.copy(), parallax.flow(A, A, **FAST).copy()]
    held = [parallax.Flow(**FAST)(A, frames[index % 2]) for index in range(300)]
    parallax.release()
    gc.collect()
    assert same(parallax.flow(A, B, **FAST), expected[0])
    held[0][:] = 7
    assert all(same(flow, expected[index % 2]) for index, flow in enumerate(held) if index)


def test_alpha_is_interpolated_on_request():
    picture = np.full((9, 11, 4), 70, np.uint8)
    assert (parallax.interpolate(picture, picture, preset="fast")[..., 3] == 255).all()
    assert (parallax.interpolate(picture, picture, preset="fast", alpha=True) == picture).all()
