"""Dense optical flow and stereo disparity on any OpenGL 4.5 GPU.

    flow = parallax.flow(first, second, preset="fast")
    disparity = parallax.stereo(left, right, disparities=128)
    middle = parallax.interpolate(first, second, at=0.5)

Pictures are NumPy arrays, or PyTorch or CuPy tensors, and results come back as the same kind on the same
device. Flow, Stereo and Interpolator keep their keywords and have streams for clips.
"""
from ._calibration import make_calibration, read_calibration
from ._core import Calibration, FileError, version as __version__
from ._engines import Device, devices, release
from ._files import (read_confidence, read_disparity, read_flow, read_picture, write_cloud, write_confidence,
                     write_depth, write_disparity, write_flow, write_picture)
from ._flow import Flow, FlowResult, flow
from ._interpolation import InterpolationResult, Interpolator, interpolate
from ._measure import Tracks, track, warp
from ._report import Finding, Timing
from ._scores import Scores, colour_disparity, colour_flow, error_picture, score
from ._stereo import Stereo, StereoResult, stereo

__all__ = [
    "Calibration", "Device", "FileError", "Finding", "Flow", "FlowResult", "InterpolationResult",
    "Interpolator", "Scores", "Stereo", "StereoResult", "Timing", "Tracks", "__version__", "colour_disparity",
    "colour_flow", "devices", "error_picture", "flow", "interpolate", "make_calibration", "read_calibration",
    "read_confidence", "read_disparity", "read_flow", "read_picture", "release", "score", "stereo",
    "track", "warp", "write_cloud", "write_confidence", "write_depth", "write_disparity", "write_flow",
    "write_picture",
]
