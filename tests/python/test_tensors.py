"""PyTorch and CuPy. Each case is skipped where its framework or an NVIDIA GPU is missing."""
import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, CALIBRATIONS, FAST, pattern, same


def need_torch(device="cuda"):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    return torch


def need_cupy():
    cupy = pytest.importorskip("cupy")
    if not cupy.is_available():
        pytest.skip("CuPy finds no GPU")
    return cupy


@pytest.fixture(params=["torch on cpu", "torch on cuda", "cupy"])
def send(request):
    """From NumPy to the framework."""
    if request.param == "cupy":
        return need_cupy().asarray
    device = request.param.split()[-1]
    torch = need_torch(device)
    return lambda array: torch.from_numpy(array.copy()).to(device)


def holds(tensor, like, expected):
    assert type(tensor) is type(like) and tensor.device == like.device
    return same(tensor.get() if hasattr(tensor, "get") else tensor.cpu().numpy(), expected)


def batch(*pictures):
    return np.stack(pictures).transpose(0, 3, 1, 2)


@pytest.mark.parametrize("dtype, scale", [("uint8", 1), ("uint16", 4), ("float16", 1 / 255),
                                          ("float32", 1), ("float64", 1 / 255)])
@pytest.mark.parametrize("arrays", [(A, B), (A[..., 0], B[..., 0]), (batch(A, B, A), batch(B, A, A))],
                         ids=["colour", "grey", "batch"])
def test_tensors_give_the_bits_of_arrays(send, arrays, dtype, scale):
    arrays = [(array * float(scale)).astype(dtype) for array in arrays]
    tensors = [send(array) for array in arrays]
    for task, keywords, names in (
            (parallax.flow, FAST | {"backward": True, "confidence": True}, "flow backward confidence"),
            (parallax.stereo, BLOCKS | {"half": True, "pictures": True}, "disparity left right"),
            (parallax.interpolate, FAST, "picture")):
        result, expected = (task(*pair, findings=True, **keywords) for pair in (tensors, arrays))
        for name in names.split():
            assert holds(getattr(result, name), tensors[0], getattr(expected, name)), name
        assert list(map(str, result.findings)) == list(map(str, expected.findings))


def test_slices_and_an_initial_flow(send):
    crop = np.s_[3:, 1::2, :3]
    guess = np.full((42, 33, 2), -2, np.float32)
    expected = parallax.flow(A[crop], B[crop], initial=guess, **FAST)
    assert holds(parallax.flow(send(A)[crop], send(B)[crop], initial=send(guess), **FAST), send(A), expected)


def test_depth_and_points(send):
    pair = [batch(pattern(right, size=(64, 48))) for right in (0, -4)]
    keywords = BLOCKS | {"calibration": CALIBRATIONS / "middlebury.txt", "depth": True, "points": True}
    result, expected = parallax.stereo(*map(send, pair), **keywords), parallax.stereo(*pair, **keywords)
    assert holds(result.depth, send(A), expected.depth) and holds(result.points, send(A), expected.points)


def test_streams(send):
    clip = [batch(pattern(right)) for right in range(6)]
    for estimator in parallax.Flow(**FAST), parallax.Interpolator(**FAST):
        for result, expected in zip(estimator.stream(map(send, clip)), estimator.stream(clip), strict=True):
            assert holds(result, send(A), expected)


def test_files_take_tensors(send):
    flow = parallax.flow(A, B, **FAST)
    assert same(parallax.colour_flow(send(batch(flow))), parallax.colour_flow(flow))


def test_mixed_places_are_refused(send):
    with pytest.raises(TypeError, match="second is a NumPy array, but first is a"):
        parallax.flow(send(A), B)


def test_what_only_pytorch_has():
    torch = need_torch("cpu")
    a, b = (torch.tensor(picture / 255, requires_grad=True) for picture in (A, B))
    assert holds(parallax.flow(a, b, **FAST), a, parallax.flow(A / 255, B / 255, **FAST))
    with pytest.raises(TypeError, match="first must be of .* not torch.bfloat16"):
        parallax.flow(a.bfloat16(), b)
    with pytest.raises(ValueError, match="second must be on the CPU"):
        parallax.flow(a, b.to("meta"))


def test_spawned_data_loader_workers():
    torch = need_torch("cpu")
    loader = torch.utils.data.DataLoader([(A, B)] * 2, batch_size=None, collate_fn=flow_of_pair,
                                         num_workers=2, multiprocessing_context="spawn", timeout=300)
    assert [same(flow, flow_of_pair((A, B))) for flow in loader] == [True, True]


def flow_of_pair(pair):
    return parallax.flow(*pair, **FAST)


def test_work_is_in_order_with_the_callers_stream():
    """The inputs are written late and wiped at once, on a stream that waits for no other."""
    torch = need_torch()
    sources = [torch.from_numpy(picture).cuda() for picture in (A, B)]
    expected = parallax.flow(A, B, **FAST)
    parallax.flow(*sources, **FAST)
    pair = [torch.zeros_like(source) for source in sources]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            torch.cuda._sleep(100_000_000)
            for tensor, source in zip(pair, sources):
                tensor.copy_(source)
            flow = parallax.flow(*pair, **FAST).clone()
            for tensor in pair:
                tensor.zero_()
            assert holds(flow, pair[0], expected)
    with pytest.raises(ValueError, match="device cannot be chosen"):
        parallax.flow(*pair, device=0)


def test_cupy_flipped_on_its_own_stream():
    cupy = need_cupy()
    with cupy.cuda.Stream(non_blocking=True):
        a, b = (cupy.asarray(picture)[::-1, ::-1, ::-1] for picture in (A, B))
        assert holds(parallax.flow(a, b, **FAST), a,
                     parallax.flow(A[::-1, ::-1, ::-1], B[::-1, ::-1, ::-1], **FAST))
