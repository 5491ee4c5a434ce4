"""Never run: mypy --strict checks it. An ignored error that does not occur fails too."""
import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

import parallax


class Tensor:
    shape: tuple[int, ...]


def use(a: NDArray[np.uint8], t: Tensor) -> None:
    flow: NDArray[np.float32] = parallax.flow(a, a, preset="fast", patch_size=8, max_motion="auto", bgr=True)
    for flow in parallax.Flow(preset="fast").stream([a]):
        parallax.write_flow("a.flo", flow)
    assert_type(parallax.flow(t, t, confidence=False), Tensor)
    assert_type(parallax.flow(t, t, confidence=True).confidence, Tensor | None)
    assert_type(next(parallax.Flow(backward=True).stream([t])), parallax.FlowResult[Tensor])
    assert_type(parallax.stereo(t, t, disparities=128, refine=["fill"], paths=8), Tensor)
    assert_type(parallax.Stereo(calibration="calib.txt", depth=True)(t, t), parallax.StereoResult[Tensor])
    assert_type(parallax.interpolate(a, a, at=0.5), NDArray[np.uint8])
    assert_type(parallax.Interpolator(timing=True)(t, t).timing, parallax.Timing | None)
    assert_type(parallax.score(flow, flow).mean_error, float)

    parallax.flow(a, a, preset="quick")  # type: ignore[call-overload]
    parallax.flow(a, a, disparities=128)  # type: ignore[call-overload]
    parallax.stereo("left.png", "right.png")  # type: ignore[call-overload]
