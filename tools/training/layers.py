"""What a scene is made of. draw.cu reads these records as floats, in the order of their members."""
import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
Pair: TypeAlias = tuple[float, float]

MOST_LAYERS = 96
ENDLESS = (1e6, 1e6)


@dataclass
class Material:
    texture: int
    # From the layer's coordinates to texels.
    scale: Pair
    offset: Pair
    contrast: float
    colour: tuple[float, float, float]
    # The strength of smooth light and shade, and how much the light changes between the frames.
    shading: float
    relighting: float
    # The share of the pattern that changes between the frames, as rough and glossy things glint.
    sparkle: float


@dataclass
class Layer:
    # Homographies from the first frame's pixels to the second's, and from those to the layer's coordinates.
    motion: Matrix
    placement: Matrix
    radii: Pair
    material: Material
    # The outline: from a box at 0 to an ellipse at 1, narrowing along x, and roughened by noise.
    roundness: float = 0
    taper: float = 0
    raggedness: float = 0
    rag_scale: float = 0
    # With a scale, the layer has holes wherever this texture is below the level.
    stencil: int = 0
    stencil_scale: float = 0
    stencil_level: float = 0
    # With a scale, this field of eddies bends the motion; its two channels move a pixel by these vectors.
    eddies: int = 0
    eddy_scale: float = 0
    eddy_x: Pair = (0, 0)
    eddy_y: Pair = (0, 0)
    # Below 1 the layer is a veil that the truth ignores, and patchiness thins it here and there.
    opacity: float = 1
    patchiness: float = 0
    # The radius of the blur, in pixels.
    defocus: float = 0.6
    # As on a round body, the light changes by this much towards the outline, and this much across.
    rounding: Pair = (0, 0)
    # For stereo: the disparity that a round body gains from its outline to its middle, along x and along y.
    bulge: Pair = (0, 0)


@dataclass
class Camera:
    layer_count: int
    # The share of the time between the frames for which the shutter is open.
    shutter: float
    gains: Pair
    saturation: float
    gamma: float
    noise: float
    colour_noise: float
    vignette: float
    # For stereo: the layer with the largest disparity hides the others, whatever their order.
    depth_test: bool


def flatten(record: Layer | Material | Camera) -> list[float]:
    floats: list[float] = []
    for value in vars(record).values():
        if isinstance(value, (float, int)):
            floats.append(value)
        elif isinstance(value, tuple):
            floats += value
        elif isinstance(value, Material):
            floats += flatten(value)
        else:
            floats += value.ravel().tolist()
    return floats


def similarity(origin: complex, target: complex, factor: complex = 1) -> Matrix:
    """Takes `origin` to `target`, and turns and scales around it by `factor`."""
    shift = target - factor * origin
    return np.array([[factor.real, -factor.imag, shift.real],
                     [factor.imag, factor.real, shift.imag],
                     [0, 0, 1]])


def turn(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))
