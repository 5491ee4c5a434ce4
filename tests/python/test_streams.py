"""Streams give the bits of single calls, in order, however they are fed or ended."""
import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, FAST, inner, pattern, same

CLIP = [pattern(right) for right in (0, -1, -3, -6, -10)]


def all_same(results, expected):
    results, expected = list(results), list(expected)
    return len(results) == len(expected) and all(map(same, results, expected))


@pytest.fixture(scope="module")
def flows():
    return [parallax.flow(a, b, **FAST) for a, b in zip(CLIP, CLIP[1:])]


@pytest.mark.parametrize("ahead", [0, 2, 9])
def test_flow_from_one_reused_buffer(flows, ahead):
    read = []

    def camera():
        buffer = np.empty_like(A)
        for buffer[:] in CLIP:
            read.append(True)
            yield buffer

    stream = parallax.Flow(**FAST).stream(camera(), ahead=ahead)
    first = next(stream)
    assert len(read) == min(2 + ahead, len(CLIP))
    assert all_same([first, *stream], flows)


def test_short_clips():
    assert list(parallax.Flow(**FAST).stream([])) == list(parallax.Flow(**FAST).stream([A])) == []
    assert list(parallax.Interpolator(**FAST).stream([])) == []
    assert all_same(parallax.Interpolator(**FAST).stream([A]), [A])
    assert all_same(parallax.Interpolator(**FAST).stream([A, B]), [A, parallax.interpolate(A, B, **FAST), B])


def test_streams_and_calls_interleave(flows):
    estimator = parallax.Flow(**FAST)
    planar = np.stack(CLIP).transpose(0, 3, 1, 2)
    for a, b, expected in zip(estimator.stream(CLIP), estimator.stream(planar), flows):
        parallax.flow(A[:20], B[:20], **FAST)
        assert same(a, expected) and same(b.transpose(1, 2, 0), expected)


def test_the_frames_before_a_failure_give_their_results(flows):
    def broken_reader():
        yield from CLIP[:3]
        raise EOFError

    for frames, kind, message in ((broken_reader(), EOFError, None),
                                  ([*CLIP[:3], A[1:]], ValueError, r"frames\[3\]")):
        stream = parallax.Flow(**FAST).stream(frames)
        assert all_same([next(stream), next(stream)], flows[:2])
        with pytest.raises(kind, match=message):
            next(stream)


def test_a_cut_is_found_at_its_index():
    clip = [pattern(right, size=(160, 120), seed=seed) for right, seed in ((0, 1), (1, 1), (0, 2), (1, 2))]
    results = parallax.Flow(findings=True, **FAST).stream(clip, warm_start=True)
    found = [(finding.code, finding.index) for result in results for finding in result.findings]
    assert found == [("cut", 1)]


def test_stereo():
    pairs = [(A, right) for right in CLIP[1:]] + [(A[:40], B[:40])]
    assert all_same(parallax.Stereo(**BLOCKS).stream(pairs),
                    (parallax.stereo(*pair, **BLOCKS) for pair in pairs))


def test_slow_motion():
    frames = list(parallax.Interpolator(**FAST).stream([pattern(-3 * step) for step in range(4)], factor=3))
    assert len(frames) == 10
    for step, frame in enumerate(frames):
        assert np.abs(inner(frame).astype(int) - inner(pattern(-step))).mean() <= (2 if step % 3 else 0)


def test_slow_motion_gives_all_that_precedes_a_failure():
    def source():
        yield from CLIP[:3]
        raise OSError("unplugged")

    results = []
    with pytest.raises(OSError, match="unplugged"):
        for frame in parallax.Interpolator(**FAST).stream(source()):
            results.append(frame)
    assert all_same(results, parallax.Interpolator(**FAST).stream(CLIP[:3]))
