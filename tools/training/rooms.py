"""Stereo scenes of things close by, composed straight in the right picture and its disparities."""
import itertools
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .layers import ENDLESS, Layer, Matrix, similarity, turn
from .scenes import ANYTHING, BUILT, NATURAL, Scene
from .textures import Kind

# In pixels of disparity for each pixel across. A steeper surface is hardly seen by one of the cameras.
STEEPEST = 0.5


class Plane(NamedTuple):
    """It has this disparity at `anchor`, and the slope's parts are its change across and down."""
    anchor: complex
    disparity: float
    slope: complex = 0

    def at(self, point: complex) -> float:
        return self.disparity + ((point - self.anchor) * self.slope.conjugate()).real

    def motion(self) -> Matrix:
        across = float(np.clip(self.slope.real, -STEEPEST, STEEPEST))
        offset = self._replace(slope=complex(across, self.slope.imag)).at(0)
        to_left: Matrix = np.array([[1 + across, self.slope.imag, offset], [0, 1, 0], [0, 0, 1]])
        return np.linalg.inv(to_left).astype(np.float64)


class Room:
    def __init__(self, scene: Scene) -> None:
        dice = scene.dice
        self.scene, self.dice = scene, dice
        self.span = dice.spread(6, 120)
        self.far = dice.spread(2, 45) if dice.chance(0.85) else dice.uniform(45, 175 - self.span)
        # The disparity that a pixel's length towards the camera adds.
        self.depth_scale = self.span / dice.uniform(250, 700)
        self.horizon = dice.uniform(0.3, 0.95) * scene.height
        self.floor: Plane | None = None
        self.plainness = dice.uniform(0, 0.6)

    def fade(self, layers: list[Layer]) -> None:
        """Paint, paper and plastic, which show little but their shading."""
        factor = self.dice.spread(0.03, 0.4) if self.dice.chance(self.plainness) else 1
        for layer in layers:
            layer.material = replace(layer.material, contrast=factor * layer.material.contrast)

    def undulate(self, layer: Layer, pixels: float) -> None:
        self.scene.bend(layer, 2 * pixels)
        layer.eddy_x, layer.eddy_y = (pixels, 0), (0, 0)

    def boundary(self, plane: Plane, squash: float = 1) -> None:
        """A wall or the floor. Where two cross, the depth test leaves a crease."""
        scene, dice = self.scene, self.dice
        upright = dice.direction() if dice.chance(0.3) else 1
        placement = similarity(0, 0, upright) @ np.diag([1, squash, 1])
        layer = scene.add(plane.motion(), placement, ENDLESS, scene.material(dice.choice((ANYTHING, BUILT))))
        self.fade([layer])
        if dice.chance(0.3):
            self.undulate(layer, self.span * dice.uniform(0, 0.05))
        scene.overgrow(layer, 0.07)
        for _ in range(dice.choice((0, 0, 1, 3))):
            # Posters and panels have edges at which the depth does not change.
            radii = dice.spread(15, 300), dice.spread(8, 120)
            self.fade([scene.add(layer.motion, similarity(scene.anywhere(), 0, upright), radii,
                                 scene.material())])
        for _ in range(dice.randint(0, 2)):
            scene.shadow(layer.motion)

    def shell(self) -> None:
        scene, dice = self.scene, self.dice
        foot = complex(scene.width / 2, self.horizon)
        lean = min(self.far / 400, self.depth_scale) * dice.chance(0.8)
        back = Plane(foot, self.far, complex(dice.normal(0.5 * lean), dice.normal(0.25 * lean)))
        self.boundary(back)
        for side in -1, 1:
            if dice.chance(0.25):
                corner = foot + side * dice.uniform(0, 0.45) * scene.width
                slope = side * self.span / scene.width * dice.spread(0.3, 1.6)
                self.boundary(Plane(corner, back.at(corner), complex(slope, back.slope.imag)))
        if dice.chance(0.7):
            rise = min(self.span / (scene.height - self.horizon) * dice.uniform(0.6, 1.1), 1)
            self.floor = Plane(foot, self.far, complex(dice.normal(0.05 * rise), rise))
            self.boundary(self.floor, dice.spread(1, 4))

    def box(self, plane: Plane, size: float) -> None:
        """The faces of a block that look towards the camera."""
        scene, dice = self.scene, self.dice
        yaw, pitch = dice.direction(), turn(dice.uniform(-0.1, 0.6))
        roll = turn(dice.normal(0.6) * dice.chance(0.3))
        # Each row is an axis: across, down, and towards the camera.
        axes = np.array([[yaw.real, yaw.imag * pitch.imag, yaw.imag * pitch.real],
                         [0, pitch.real, -pitch.imag],
                         [-yaw.imag, yaw.real * pitch.imag, yaw.real * pitch.real]])
        axes = axes @ similarity(0, 0, roll)
        radii = [size * dice.spread(0.15, 1) for _ in axes]
        look, depth_scale = scene.material(), min(self.depth_scale, 0.15)
        for normal, a, b in itertools.permutations(range(3)):
            if a > b or abs(axes[normal, 2]) < 0.12:
                continue
            x, y, z = math.copysign(radii[normal], axes[normal, 2]) * axes[normal]
            centre, slope = plane.anchor + complex(x, y), -complex(*axes[normal, :2]) / axes[normal, 2]
            face = Plane(centre, plane.disparity + depth_scale * z, depth_scale * slope)
            placement = np.array([[*axes[a, :2], 0], [*axes[b, :2], 0], [centre.real, centre.imag, 1]]).T
            material = scene.akin(look) if dice.chance(0.7) else scene.material()
            scene.add(face.motion(), np.linalg.inv(placement), (radii[a] + 0.5, radii[b] + 0.5), material)

    def sticks(self, plane: Plane, size: float) -> None:
        """Stems, spokes, cables and leaves, which fan out from one point."""
        scene, dice = self.scene, self.dice
        look, heading, fan = scene.material(), dice.direction(), dice.uniform(0.1, 2)
        leaves = dice.chance(0.4)
        radius = size * dice.spread(0.06, 0.25) if leaves else dice.spread(0.8, 6)
        for _ in range(dice.randint(1, 6)):
            span = size * dice.uniform(0.7, 2) * heading * turn(dice.normal(fan))
            tilt = plane._replace(slope=dice.normal(0.5 * self.depth_scale) * span / abs(span))
            stick = scene.bar(tilt.motion(), plane.anchor, plane.anchor + span, radius, scene.akin(look))
            stick.roundness = float(leaves)

    def screen(self, plane: Plane, size: float) -> None:
        """A lattice, a basket or a plant: something with holes."""
        scene = self.scene
        placement = similarity(plane.anchor, 0, self.dice.choice((1, self.dice.direction())))
        layer = scene.add(plane.motion(), placement, (size + 30, 20 + size * self.dice.uniform(0.5, 1)),
                          scene.material(NATURAL))
        scene.roughen(layer)
        holes = Kind.FACADE, Kind.FACADE, Kind.FACADE, Kind.BLOTCHES, Kind.TREES, Kind.VEINS, Kind.MOSAIC
        scene.perforate(layer, holes, self.dice.uniform(1, 3))

    def body(self, plane: Plane, size: float) -> None:
        """Something round, jointed or on legs, whose parts each bulge and lie a little apart in depth."""
        scene, dice = self.scene, self.dice
        first = len(scene.layers)
        dice.choices((scene.blob, scene.figure, scene.furniture), (5, 2, 1.5))[0](
            plane.motion(), plane.anchor, size, 0)
        apart = self.depth_scale * size * dice.uniform(0, 0.25)
        for layer in scene.layers[first:]:
            layer.motion = similarity(0, dice.normal(apart)) @ layer.motion
            height = min(self.depth_scale, 0.2) * min(layer.radii) * dice.random() * dice.chance(0.7)
            layer.bulge, layer.eddy_scale = (height * layer.roundness, height), 0
            if dice.chance(0.4):
                self.undulate(layer, self.depth_scale * min(*layer.radii, 60) * dice.uniform(0, 0.15))
        scene.overgrow(scene.layers[first], 0.1)
        if dice.chance(0.04):
            scene.reflect_in(scene.layers[first], 0.3 * self.depth_scale * size)

    def furnish(self, count: int) -> None:
        scene, dice = self.scene, self.dice
        makers = self.body, self.box, self.sticks, self.screen
        habits = [dice.spread(1, 6), dice.spread(0.4, 5), dice.spread(0.2, 2.5), dice.spread(0.2, 1.5)]
        for _ in range(count):
            size, centre = dice.spread(14, 150), scene.anywhere()
            disparity = self.far + self.span * dice.random() ** 1.5
            if self.floor and dice.chance(0.6):
                foot = complex(centre.real, dice.uniform(self.horizon, scene.height))
                centre, disparity = foot - 0.6j * size, self.floor.at(foot)
            slope = dice.scatter(0.4 * self.depth_scale) * dice.chance(0.7)
            first = len(scene.layers)
            dice.choices(makers, habits)[0](Plane(centre, disparity, slope), size)
            self.fade(scene.layers[first:])


def relight(scene: Scene) -> None:
    """Another light for the right picture, with shadows that the left one lacks."""
    for layer in scene.layers:
        layer.material = replace(layer.material, relighting=scene.dice.normal(0.2))
    for _ in range(scene.dice.randint(1, 4)):
        scene.shadow(similarity(0, 1e4))


def room(scene: Scene) -> None:
    """Walls, a floor, and clutter on it and in the air."""
    dice = scene.dice
    scene.colourfulness, scene.focus = dice.spread(0.08, 0.7), dice.uniform(0.45, 0.8)
    scene.variety = dice.uniform(0.15, 0.7)
    built = Room(scene)
    built.shell()
    built.furnish(dice.randint(8, 26) if dice.chance(0.8) else dice.randint(0, 6))
    if dice.chance(0.12):
        relight(scene)


def wall(scene: Scene) -> None:
    """One surface, which may show only rows: the confidence must learn what cannot be seen."""
    dice = scene.dice
    slope = dice.scatter(0.02) * dice.chance(0.5)
    plane = Plane(scene.anywhere(), dice.spread(1, 180) * dice.chance(0.85), slope)
    material = scene.material()
    if dice.chance(0.3):
        material.scale = (0, material.scale[1])
    scene.add(plane.motion(), np.eye(3), ENDLESS, material)
