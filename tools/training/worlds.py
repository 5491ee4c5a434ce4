"""Scenes of planes in space, seen by a moving camera. Lengths are metres; x is right, y down and z ahead."""
from typing import TypeAlias

import numpy as np

from .layers import ENDLESS, Layer, Pair, similarity
from .scenes import ANYTHING, BUILT, NATURAL, Scene
from .textures import SIDE, Kind

Vector: TypeAlias = tuple[float, float, float]
RIGHT, DOWN, AHEAD, STILL = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)


class World:
    """Its coordinates are the second camera's. The first stood `travel` before it, turned a little.

    For stereo the first stands to the left instead, and nothing moves.
    """

    def __init__(self, scene: Scene, centre: complex, travel: Vector, shake: float,
                 twisting: float = 0.5) -> None:
        dice = scene.dice
        self.scene, self.centre, self.travel = scene, centre, np.array(travel)
        self.focal = dice.spread(280, 800)
        roll = complex(1, dice.normal(0.03))
        self.lens = similarity(0, centre, roll) @ np.diag([self.focal, self.focal, 1])
        if scene.stereo:
            baseline = dice.spread(0.08, 0.65) / roll
            self.travel, shake = np.array([baseline.real, baseline.imag, 0]), 0
        pitch, yaw, twist = (dice.normal(share * shake / self.focal) for share in (0.5, 1, twisting))
        self.rotation = np.array([[1, -twist, yaw], [twist, 1, -pitch], [-yaw, pitch, 1]])

    def behind(self, pixel: complex, depth: float) -> Vector:
        ray = (pixel - self.centre) * depth / self.focal
        return ray.real, ray.imag, depth

    def plane(self, origin: Vector, axes: tuple[Vector, Vector], radii: Pair, kinds: tuple[float, ...],
              own: Vector = STILL, seen_at: float | None = None) -> Layer:
        """`own` is its own motion, and `seen_at` the depth at which its texture looks about life-size."""
        second = np.array([*axes, origin], dtype=float).T
        first = second.copy()
        first[:, 2] += self.travel - (STILL if self.scene.stereo else own)
        first, second = self.lens @ self.rotation @ first, self.lens @ second
        material = self.scene.material(kinds, self.focal / (seen_at or origin[2]))
        return self.scene.add(second @ np.linalg.inv(first), np.linalg.inv(second), radii, material)

    def sky(self, depth: float, clear: bool) -> Layer:
        sky = self.plane((0, 0, depth), (RIGHT, DOWN), ENDLESS, NATURAL)
        if clear:
            dice, look = self.scene.dice, sky.material
            brightness, blue = dice.uniform(0.55, 1.1), dice.normal(0.1) + 0.05
            look.colour = brightness * (1 - blue), brightness, brightness * (1 + blue)
            look.contrast, look.shading = dice.spread(0.003, 0.08), dice.spread(0.005, 0.15)
        return sky

    def relief(self, layer: Layer, origin: Vector, metres: float) -> None:
        """Bumps in depth, which move a point along its line of parallax."""
        x, y, depth = origin
        across = self.travel[:2] - self.travel[2] * np.array([x, y]) / depth
        line = self.focal * metres / depth ** 2 * across
        self.scene.bend(layer, float(np.hypot(*line)))
        layer.eddy_x, layer.eddy_y = (line[0], line[1]), (0, 0)

    def tree(self, origin: Vector, radius: float) -> None:
        radii = radius, radius * self.scene.dice.uniform(0.6, 1.4)
        crown = self.plane(origin, (RIGHT, DOWN), radii, NATURAL)
        self.scene.roughen(crown, 0.45)
        self.relief(crown, origin, min(0.3 * radius, 0.1 * origin[2]))
        if self.scene.dice.chance(0.7):
            foliage = (Kind.CLOUDS, Kind.BLOTCHES, Kind.MOSAIC, Kind.VEINS, Kind.TREES)
            self.scene.perforate(crown, foliage, 1.5 * self.focal / origin[2])
        self.scene.overgrow(crown, 0.5)


def car(world: World, x: float, ground: float, depth: float) -> None:
    dice = world.scene.dice
    own = (dice.normal(0.5) * dice.chance(0.3), 0, dice.uniform(-1.2, 1.5)) if dice.chance(0.55) else STILL
    half_width, half_height = dice.uniform(0.8, 1.2), dice.uniform(0.65, 1.1)
    half_length = dice.uniform(1.7, 2.5)
    y, inner = ground - half_height, x - half_width * np.sign(x)
    if dice.chance(0.6):
        # The road under a shadow stands still, however the shadow moves.
        shadow = world.plane((x + dice.normal(1), ground, depth + dice.normal(1)), (RIGHT, AHEAD),
                             (1.4 * half_width, 1.3 * half_length), NATURAL, own, depth)
        shadow.material.colour, shadow.opacity, shadow.roundness = (0, 0, 0), dice.uniform(0.4, 0.85), 0.5
    side = world.plane((inner, y, depth + half_length), (AHEAD, DOWN), (half_length, half_height),
                       ANYTHING, own)
    back = world.plane((x, y, depth), (RIGHT, DOWN), (half_width, half_height), ANYTHING, own)
    side.roundness = back.roundness = dice.uniform(0.1, 0.7)
    side.material.contrast *= dice.spread(0.2, 1)
    side.material.colour = back.material.colour
    if dice.chance(0.5):
        world.scene.reflect_in(dice.choice((side, back)), 40 / depth)
    if dice.chance(0.7):
        # Paint and glass show almost nothing of their own, only what they mirror.
        back.material.contrast *= dice.spread(0.1, 0.6)
        for face in side, back:
            world.scene.reflect_in(face, dice.spread(20, 150) / depth)
            glass = world.scene.layers[-1]
            glass.radii = face.radii[0] * dice.uniform(0.4, 0.9), face.radii[1] * dice.uniform(0.3, 0.9)
            glass.opacity, glass.patchiness = dice.uniform(0.15, 0.6), dice.uniform(0.2, 0.6)


def railing(world: World, aside: float, ground: float) -> None:
    """Slats beside the road, each just like the next."""
    dice = world.scene.dice
    height, length = dice.uniform(0.35, 0.9), dice.uniform(4, 14)
    only_facades = tuple(float(kind == Kind.FACADE) for kind in Kind)
    slats = world.plane((aside, ground - height, length + 2), (AHEAD, DOWN), (length, height), only_facades)
    slats.material.scale = dice.spread(40, 200), dice.spread(2, 30)


def street(scene: Scene) -> None:
    """A drive: a road that rushes towards the camera, facades, trees, poles and cars."""
    dice = scene.dice
    speed = dice.uniform(0.15, 1.6) * dice.choices((1, -1, 0), (15, 4, 1))[0]
    centre = complex(dice.uniform(-0.25, 1.25) * scene.width, dice.uniform(0.3, 0.55) * scene.height)
    world = World(scene, centre, (dice.normal(0.04), dice.normal(0.015), speed), dice.spread(1, 22))
    chase = dice.chance(0.3) and not scene.stereo
    scene.camera.shutter *= 1 if chase else 0.25
    scene.shallow = False
    ground = dice.uniform(1.2, 2)

    sky = world.sky(400, dice.chance(0.6))
    for _ in range(dice.randint(1, 4)):
        world.tree(world.behind(complex(scene.anywhere().real, centre.imag), dice.uniform(50, 120)),
                   dice.uniform(4, 18))
    road = world.plane((0, ground, 10), ((1, dice.normal(0.02), 0), AHEAD), ENDLESS, ANYTHING, seen_at=8)
    road.material.contrast *= dice.spread(0.3, 1)
    road.material.scale = (road.material.scale[0], road.material.scale[1] * dice.spread(0.08, 1))
    scene.overgrow(road, 0.1)
    for _ in range(dice.randint(0, 3)):
        half_width = dice.choice((0.07, 0.1, dice.uniform(0.5, 3)))
        world.plane((dice.normal(4), ground, dice.uniform(5, 20)), (RIGHT, AHEAD),
                    (half_width, dice.spread(1.5, 60)), NATURAL, seen_at=10)
    if dice.chance(0.4):
        scene.shadow(road.motion)
        scene.layers[-1].placement, scene.layers[-1].radii = road.placement, (dice.uniform(2, 9), 6)
        scene.layers[-1].rag_scale, scene.layers[-1].defocus = dice.spread(10, 60), 1
    for _ in range(dice.randint(0, 3) * chase):
        scene.shadow(scene.wander(scene.anywhere(), 200, dice.spread(3, 40)))

    for depth in sorted((dice.spread(5, 55) for _ in range(dice.randint(6, 20))), reverse=True):
        x, kind = world.behind(scene.anywhere(), depth)[0], dice.random()
        aside = float(np.copysign(max(abs(x), dice.uniform(2.5, 7)), x))
        if kind < 0.3:
            height = dice.spread(0.5, 8)
            wall = world.plane((aside, ground - height, depth + 4), (AHEAD, DOWN),
                               (dice.uniform(3, 14), height), BUILT if dice.chance(0.7) else NATURAL)
            wall.material.scale = (wall.material.scale[0] * dice.spread(0.3, 1), wall.material.scale[1])
            if height < 1.2 and dice.chance(0.6):
                scene.perforate(wall, (Kind.FACADE,), world.focal / depth)
        elif kind < 0.52:
            world.tree((aside, ground - dice.uniform(0.3, 4), depth), dice.spread(0.7, 3.5))
        elif kind < 0.72:
            height = dice.uniform(0.6, 3.5)
            radii = dice.spread(0.03, 0.25), height
            world.plane((x, ground - height, depth), (RIGHT, DOWN), radii, NATURAL)
            if dice.chance(0.4):
                world.plane((x, ground - 2 * height, depth), (RIGHT, DOWN), (0.4, 0.35), BUILT)
        else:
            car(world, x, ground, depth)
    for depth in sorted((dice.uniform(4, 14) for _ in range(dice.choice((0, 0, 1, 2)))), reverse=True):
        car(world, world.behind(scene.anywhere(), depth)[0], ground, depth)
    if dice.chance(0.25):
        railing(world, np.copysign(dice.uniform(2, 5), scene.width / 2 - centre.real), ground)
    if chase:
        scene.actors(dice.randint(1, 4), sky.motion, dice.spread(15, 80))


def hills(world: World, depth: float) -> None:
    """On the horizon, and faint with haze."""
    scene, metres = world.scene, depth / world.focal
    origin = world.behind(complex(scene.anywhere().real, world.centre.imag), depth)
    radii = metres * scene.dice.spread(200, 800), metres * scene.dice.spread(15, 80)
    ridge = world.plane(origin, (RIGHT, DOWN), radii, NATURAL)
    scene.roughen(ridge, 0.25)
    ridge.material.contrast *= scene.dice.spread(0.05, 0.6)


def thicket(world: World, depth: float) -> None:
    """Bare branches along the horizon, with the sky between them."""
    scene, metres = world.scene, depth / world.focal
    height = scene.dice.spread(35, 150)
    origin = world.behind(complex(scene.anywhere().real, world.centre.imag - height / 2), depth)
    radii = metres * scene.dice.spread(100, 500), metres * height
    branches = world.plane(origin, ((1, 0, scene.dice.normal(0.3)), DOWN), radii, NATURAL)
    if scene.dice.chance(0.35):
        scene.roughen(branches, 0.3)
        scene.perforate(branches, (Kind.VEINS,), 4 / metres)
    else:
        scene.perforate(branches, (Kind.TREES,))
        branches.stencil_scale = SIDE / 2 / radii[1]
        world.relief(branches, origin, 0.05 * depth)


def parapet(world: World, depth: float) -> None:
    """A wall close by, which hides the foot of everything behind it."""
    scene, dice = world.scene, world.scene.dice
    top = world.behind(complex(scene.anywhere().real, world.centre.imag + dice.uniform(-30, 70)), depth)
    height = depth * dice.spread(0.1, 0.6)
    wall = world.plane((top[0], top[1] + height, depth), ((1, dice.normal(0.05), dice.normal(0.4)), DOWN),
                       (depth * dice.uniform(0.5, 1.5), height), ANYTHING)
    wall.raggedness, wall.rag_scale = dice.uniform(0, 0.04), dice.spread(30, 200) / depth


def free_camera(scene: Scene, pace: float, shake_per_metre: float) -> World:
    dice = scene.dice
    centre = complex(scene.width, scene.height) / 2 + dice.scatter(80)
    travel = dice.normal(pace), dice.normal(pace / 2), float(np.clip(dice.normal(pace), -0.8, 0.8))
    return World(scene, centre, travel, pace * shake_per_metre, dice.spread(0.4, 2))


def woods(scene: Scene) -> None:
    """Trees at many depths before hills and the sky, often seen over a wall, by a free camera."""
    dice = scene.dice
    world = free_camera(scene, dice.spread(0.05, 0.4), dice.spread(20, 200))
    scene.shallow, scene.camera.shutter = False, scene.camera.shutter * dice.chance(0.3)
    if dice.chance(0.5):
        scene.palette = [scene.fresh_colour()]
    world.sky(2000, True)
    for depth in sorted((dice.spread(60, 400) for _ in range(dice.randint(1, 3))), reverse=True):
        hills(world, depth)
    world.plane((0, dice.spread(1.5, 10), 30), (RIGHT, AHEAD), (1e6, 30), NATURAL, seen_at=dice.spread(6, 30))
    for depth in sorted((dice.spread(6, 60) for _ in range(dice.randint(2, 8))), reverse=True):
        thicket(world, depth)
    for depth in sorted((dice.spread(1.5, 5) for _ in range(dice.choice((0, 1, 1, 2)))), reverse=True):
        parapet(world, depth)


def flight(scene: Scene) -> None:
    """A camera that moves in any direction among slanted walls, poles and foliage."""
    dice = scene.dice
    pace = dice.spread(0.03, 0.5)
    world = free_camera(scene, pace, dice.spread(8, 120))
    kinds = dice.choice((ANYTHING, BUILT, NATURAL))
    outdoors = dice.chance(0.35)
    sky = world.sky(dice.spread(25, 200) * (10 if outdoors else 1), outdoors)
    if not outdoors:
        sky.material = scene.material(kinds, sky.material.scale[0])
    if outdoors or dice.chance(0.5):
        floor = world.plane((0, dice.uniform(1, 3), 8), (RIGHT, (0, dice.normal(0.05), 1)), ENDLESS, ANYTHING)
        scene.overgrow(floor, 0.5)
    for depth in sorted((dice.spread(7, 80) for _ in range(dice.randint(0, 3) * outdoors)), reverse=True):
        thicket(world, depth)
    clutter = dice.randint(0, 8) if outdoors else dice.randint(6, 22)
    for depth in sorted((dice.spread(3, 25) for _ in range(clutter)), reverse=True):
        origin = world.behind(scene.anywhere(), depth)
        size = depth * dice.spread(25, 220) / world.focal
        if dice.chance(0.6 if outdoors or kinds == NATURAL else 0.15):
            world.tree(origin, size)
            continue
        lean = dice.normal(1) * (kinds == NATURAL or dice.chance(0.25))
        axes = (1, lean, dice.normal(0.8)), (-lean, 1, dice.normal(0.4))
        aspect = dice.spread(0.015, 0.15) if dice.chance(0.3) else dice.spread(0.4, 1.2)
        layer = world.plane(origin, axes, (size * aspect, size), kinds)
        if dice.chance(0.35):
            scene.roughen(layer)
            world.relief(layer, origin, 0.2 * size * dice.random())
        if dice.chance(0.02 if scene.stereo else 0.07):
            scene.reflect_in(layer, 20 * pace)
    if dice.chance(0.15):
        parapet(world, dice.uniform(2, 5))
    if scene.stereo:
        return
    if dice.chance(0.35):
        scene.actors(dice.randint(1, 3), sky.motion, 120 * pace)
    scene.weather(sky.motion, 60 * pace)
