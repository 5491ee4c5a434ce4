"""Composes random scenes as stacks of layers, back to front. Points of a picture are complex numbers."""
import copy
import math
import random
from dataclasses import replace

import numpy as np

from .layers import ENDLESS, MOST_LAYERS, Camera, Layer, Material, Matrix, Pair, similarity, turn
from .textures import SIDE, Kind

# How often each kind of texture is used, in the order of Kind.
ANYTHING = (3, 4, 4, 3, 1.5, 1.5, 0.5, 0.15, 0.4, 0.2)
BUILT = (1, 1, 4, 1, 0.5, 5, 0.7, 0, 0.1, 0)
NATURAL = (4, 3, 0.3, 2, 1.5, 0, 0, 0, 0.2, 0.1)


class Dice(random.Random):
    def spread(self, low: float, high: float) -> float:
        """Evenly in the logarithm."""
        return low * math.pow(high / low, self.random())

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def normal(self, deviation: float = 1) -> float:
        return self.gauss(0, deviation)

    def scatter(self, deviation: float = 1) -> complex:
        return complex(self.normal(deviation), self.normal(deviation))

    def direction(self) -> complex:
        return turn(self.uniform(0, math.tau))


class Scene:
    """The look that a scene's layers share, and the things that any kind of scene may hold."""

    def __init__(self, dice: Dice, width: int, height: int, per_kind: int, stereo: bool) -> None:
        self.dice, self.width, self.height, self.per_kind = dice, width, height, per_kind
        self.stereo = stereo
        self.layers: list[Layer] = []
        self.cast = [dice.normal(0.1) for _ in range(3)]
        self.colourfulness = dice.spread(0.04, 0.45)
        self.variety = dice.uniform(0.25, 0.95)
        # Under haze or one light, different things can have nearly the same colour.
        self.palette = [self.fresh_colour() for _ in range(dice.randint(1, 3) * dice.chance(0.35))]
        self.contrast = dice.spread(0.6, 1.6)
        self.relighting = dice.spread(0.002, 0.07)
        self.sparkle = dice.spread(0.08, 0.7) * dice.chance(0.55 if stereo else 0.25)
        self.focus = dice.uniform(0.5, 0.9)
        self.shallow = dice.chance(0.06 if stereo else 0.25)
        self.rounding = dice.uniform(0, 1.2) * dice.chance(0.6)
        grey, exposure = dice.chance(0.25 if stereo else 0.2), dice.spread(0.45, 2.1)
        noise = dice.spread(0.0012, 0.022) if stereo else dice.spread(0.0004, 0.014)
        self.camera = Camera(
            layer_count=0, shutter=dice.uniform(0.1, 0.65) if dice.chance(0.4) and not stereo else 0,
            gains=(exposure, exposure * math.exp(dice.normal(dice.spread(0.002, 0.12)))),
            saturation=0 if grey else 1, gamma=dice.spread(0.7, 1.4), noise=noise,
            colour_noise=0 if grey else noise * dice.random(), vignette=0.2 * dice.random() ** 3,
            depth_test=stereo)

    def with_dice(self, dice: Dice) -> "Scene":
        """Adds to the same layers."""
        scene = copy.copy(self)
        scene.dice = dice
        return scene

    def finished(self) -> tuple[list[Layer], Camera]:
        layers = self.layers[:MOST_LAYERS]
        if self.stereo:
            flaw = self.rig_flaw()
            layers = [replace(layer, motion=flaw @ layer.motion) for layer in layers]
        return layers, replace(self.camera, layer_count=len(layers))

    def rig_flaw(self) -> Matrix:
        """Real rigs converge, which can make disparities negative, and their rows do not quite line up."""
        dice = self.dice
        drift = dice.spread(0.05, 0.8) * dice.chance(0.4)
        roll, stretch = dice.normal(drift / self.width), dice.normal(drift / self.height)
        rise = dice.normal(drift) - (roll * self.width + stretch * self.height) / 2
        convergence = dice.uniform(0, 14) * dice.chance(0.08)
        return np.array([[1, 0, convergence], [roll, 1 + stretch, rise], [0, 0, 1]])

    def anywhere(self) -> complex:
        return complex(self.dice.uniform(0, self.width), self.dice.uniform(0, self.height))

    def texture(self, kind: int) -> int:
        return self.dice.randrange(self.per_kind) * len(Kind) + kind

    def fresh_colour(self) -> list[float]:
        """Logarithms of red, green and blue."""
        brightness = self.dice.normal(self.variety)
        return [brightness + cast + self.dice.normal(self.colourfulness) for cast in self.cast]

    def material(self, kinds: tuple[float, ...] = ANYTHING, unit: float = 1) -> Material:
        """`unit` is about the pixels that one unit of the layer covers."""
        dice = self.dice
        kind = dice.choices(list(Kind), kinds)[0]
        scale, colour = unit * dice.spread(0.3, 1.9), self.fresh_colour()
        if self.palette:
            colour = [shared + 0.2 * own for shared, own in zip(dice.choice(self.palette), colour)]
        red, green, blue = (0.33 * math.exp(channel) for channel in colour)
        contrast = self.contrast * dice.spread(0.14, 0.8) * (0.15 if dice.chance(0.12) else 1)
        return Material(self.texture(kind), (scale, scale * dice.spread(0.7, 1.4)),
                        (dice.uniform(0, SIDE), dice.uniform(0, SIDE)), contrast, (red, green, blue),
                        dice.uniform(0, 0.5), dice.normal(self.relighting), self.sparkle * dice.random())

    def akin(self, material: Material) -> Material:
        """Another part of the same thing."""
        red, green, blue = np.multiply(material.colour, math.exp(self.dice.normal(0.15))).tolist()
        return replace(material, offset=(self.dice.uniform(0, SIDE), 0), colour=(red, green, blue))

    def blur(self) -> float:
        return self.focus + (3.5 * self.dice.random() ** 2 if self.shallow else 0)

    def add(self, motion: Matrix, placement: Matrix, radii: Pair, material: Material) -> Layer:
        self.layers.append(Layer(motion, placement, radii, material, defocus=self.blur()))
        return self.layers[-1]

    def roughen(self, layer: Layer, most: float = 0.35) -> None:
        layer.roundness = self.dice.choice((0, 0.5, 1, 1))
        layer.taper = self.dice.uniform(-0.6, 0.6) * self.dice.chance(0.4)
        layer.raggedness = self.dice.uniform(0, most) * self.dice.chance(0.7)
        layer.rag_scale = self.dice.spread(12, 130) / max(layer.radii)

    def round_off(self, layer: Layer) -> None:
        layer.rounding = -self.rounding * self.dice.random(), self.dice.normal(0.5 * self.rounding)

    def perforate(self, layer: Layer, kinds: tuple[Kind, ...], unit: float = 1) -> None:
        """Makes foliage, a fence or lettering of it."""
        kind = self.dice.choice(kinds)
        layer.stencil = self.texture(kind)
        layer.stencil_scale = unit * self.dice.spread(0.15, 0.8)
        layer.stencil_level = 0.7 if kind in (Kind.VEINS, Kind.TREES) else self.dice.uniform(-0.6, 0.7)

    def overgrow(self, layer: Layer, probability: float) -> None:
        """For stereo: grass, leaves or litter, which stand a few pixels of disparity before a surface."""
        dice, lift = self.dice, 0.0
        for _ in range(dice.randint(1, 3) if self.stereo and dice.chance(probability) else 0):
            lift += dice.spread(0.3, 2)
            self.layers.append(replace(layer, motion=similarity(lift, 0) @ layer.motion,
                                       material=self.akin(layer.material)))
            gaps = Kind.CLOUDS, Kind.BLOTCHES, Kind.MOSAIC, Kind.STRANDS, Kind.VEINS
            self.perforate(self.layers[-1], gaps, 2.5 * layer.material.scale[0])

    def bend(self, layer: Layer, pixels: float) -> None:
        layer.eddies = self.dice.randrange(self.per_kind)
        # Stronger bends are wider, so that the surface does not fold.
        layer.eddy_scale = min(self.dice.spread(0.15, 1), 1.5 / (pixels + 0.1))
        x, y = self.dice.scatter(0.7 * pixels), self.dice.scatter(0.7 * pixels)
        layer.eddy_x, layer.eddy_y = (x.real, x.imag), (y.real, y.imag)

    def wander(self, centre: complex, size: float, speed: float) -> Matrix:
        """A random motion, with a little perspective, of something that ends at `centre`."""
        dice = self.dice
        strain = min(speed / max(size, 40) * dice.uniform(0, 0.4), 0.17)
        distortion = np.eye(3) + [[dice.normal(0.4 * strain), dice.normal(0.4 * strain), 0] for _ in range(3)]
        distortion[2, :2] *= 0.4 / max(size, 150)
        moved: Matrix = (similarity(0, centre, 1 + dice.scatter(strain)) @ distortion
                         @ similarity(centre - dice.scatter(speed), 0))
        return moved

    def tumble(self, centre: complex, size: float, speed: float) -> Matrix:
        """Wanders, and may also turn and grow."""
        twist = self.dice.scatter(min(speed / 100, 0.2)) * self.dice.chance(0.4)
        spin = similarity(centre, centre, math.exp(0.5 * twist.real) * turn(twist.imag))
        return spin @ self.wander(centre, size, speed)

    def bar(self, motion: Matrix, start: complex, end: complex, radius: float, material: Material) -> Layer:
        span = end - start
        placement = similarity((start + end) / 2, 0, abs(span) / span)
        return self.add(motion, placement, (abs(span) / 2 + radius / 2, max(radius, 0.8)), material)

    def blob(self, motion: Matrix, centre: complex, size: float, speed: float) -> None:
        dice = self.dice
        aspect = dice.spread(0.03, 0.3) if dice.chance(0.25) else dice.uniform(0.35, 1)
        layer = self.add(motion, similarity(centre, 0, dice.direction()), (size, max(size * aspect, 1)),
                         self.material())
        self.roughen(layer)
        self.round_off(layer)
        if dice.chance(0.15):
            holes = Kind.CLOUDS, Kind.BLOTCHES, Kind.STRANDS, Kind.FACADE, Kind.TEXT, Kind.VEINS, Kind.TREES
            self.perforate(layer, holes)
        if dice.chance(0.5):
            self.bend(layer, min(speed * dice.uniform(0, 0.2), 7))

    def segments(self, skin: Material, size: float) -> list[tuple[float, float, Material]]:
        """The length, radius and look of each part of a limb."""
        dice, parts = self.dice, []
        radius = size * dice.spread(0.04, 0.22)
        for _ in range(dice.randint(1, 3)):
            look = self.akin(skin) if dice.chance(0.7) else self.material()
            parts.append((size * dice.uniform(0.4, 1), radius, look))
            radius *= dice.uniform(0.6, 1)
        return parts

    def figure(self, motion: Matrix, centre: complex, size: float, speed: float) -> None:
        """A body with jointed limbs, each of which swings about the end of the last."""
        dice = self.dice
        skin, axis = self.material(), 0.6 * size * dice.direction()
        first = len(self.layers)
        body = self.bar(motion, centre - axis, centre + axis, size * dice.uniform(0.2, 0.5), skin)
        self.roughen(body, 0.2)
        self.bend(body, min(speed * dice.uniform(0, 0.12), 5))
        for index in range(dice.randint(2, 4)):
            # Limbs often come in pairs, which only their joints tell apart.
            if index % 2 == 0 or dice.chance(0.4):
                segments = self.segments(skin, size)
            joint, heading, swung = centre + axis * dice.uniform(-1, 1), dice.direction(), motion
            for reach, radius, look in segments:
                swing = turn(dice.normal(min(0.5 * speed / reach, 0.3)))
                swing *= 1 + dice.normal(min(speed / 400, 0.1))
                swung = similarity(joint, joint, swing) @ swung
                limb = self.bar(swung, joint, joint + reach * heading, radius, look)
                limb.roundness, limb.taper = dice.uniform(0.2, 0.7), dice.uniform(0, 0.4)
                joint, heading = joint + reach * heading, heading * turn(dice.normal(0.7))
        self.layers.insert(dice.randint(first, len(self.layers) - 1), self.layers.pop(first))
        for layer in self.layers[first:]:
            layer.defocus = body.defocus
            self.round_off(layer)

    def furniture(self, motion: Matrix, centre: complex, size: float, speed: float) -> None:
        """Rigid panels on thin legs, mostly plain."""
        dice = self.dice
        wood, down = self.material(), 1j * turn(dice.normal(0.4))
        wood.contrast *= dice.spread(0.1, 1)
        if dice.chance(0.3):
            wood.colour = (0.02, 0.02, 0.02)
        radius, first = size * dice.spread(0.015, 0.07), len(self.layers)
        cover = wood if dice.chance(0.5) else self.material()
        for _ in range(dice.randint(2, 6)):
            top = centre + 0.5j * size * down * dice.uniform(-1, 1)
            leg = size * dice.uniform(0.6, 1.2) * down * turn(dice.normal(0.15))
            leg *= dice.choice((1, 1, 1, -1, 1j))
            self.bar(motion, top, top + leg, radius, self.akin(wood))
        for lift in (0, 0.6)[:dice.randint(1, 2)]:
            middle, half = centre - lift * size * down, 0.45j * size * down * turn(dice.normal(0.2))
            panel = self.bar(motion, middle - half, middle + half, size * dice.uniform(0.08, 0.4),
                             self.akin(cover))
            panel.roundness, panel.taper = dice.uniform(0, 0.7), dice.normal(0.15)
            if dice.chance(0.2):
                self.perforate(panel, (Kind.FACADE,))
        for layer in self.layers[first:]:
            layer.defocus = self.layers[first].defocus

    def actors(self, count: int, carried: Matrix, speed: float) -> None:
        """Things that move by themselves, on top of the motion that carries them."""
        dice = self.dice
        habits = [dice.spread(0.3, 5), dice.spread(0.2, 3), dice.spread(0.2, 5)]
        for _ in range(count):
            make = dice.choices((Scene.blob, Scene.figure, Scene.furniture), habits)[0]
            centre, size, looks = self.anywhere(), dice.spread(32, 250), dice.getrandbits(32)
            # Some have a look-alike nearby, which moves in its own way.
            for _ in range(1 + dice.chance(0.15)):
                # A few dart through a scene that is otherwise slow.
                own = dice.spread(35, 90) if dice.chance(0.05) else speed * dice.spread(0.16, 1.3)
                motion = self.tumble(centre, size, own) @ carried
                # Half of them start in the frame rather than end in it, and so may leave it.
                x, y, divisor = motion @ (centre.real, centre.imag, 1)
                end = complex(x, y) / divisor if dice.chance(0.5) else centre
                make(self.with_dice(Dice(looks)), motion, end, size, own)
                centre, size = centre + dice.scatter(0.5 * size + 30), size * dice.spread(0.8, 1.25)

    def veil(self, motion: Matrix, size: float, opacity: float) -> Layer:
        placement = similarity(self.anywhere(), 0, self.dice.direction())
        layer = self.add(motion, placement, (size, size * self.dice.uniform(0.3, 1)), self.material())
        layer.opacity = opacity
        return layer

    def shadow(self, motion: Matrix) -> None:
        layer = self.veil(motion, self.dice.spread(30, 200), self.dice.uniform(0.15, 0.8))
        layer.material.colour, layer.defocus = (0, 0, 0), self.dice.uniform(1, 5)
        self.roughen(layer)

    def reflect_in(self, surface: Layer, speed: float) -> None:
        """Adds a faint picture that slides over the surface, within about its outline."""
        # In a stereo pair, what a surface reflects lies behind it.
        slide = similarity(0, 3 + abs(self.dice.normal(speed)) if self.stereo else self.dice.scatter(speed))
        self.layers.append(replace(
            surface, motion=slide @ surface.motion, opacity=self.dice.uniform(0.1, 0.45), patchiness=0.3,
            material=replace(self.material(), scale=surface.material.scale),
            defocus=self.dice.uniform(0.6, 2.5)))

    def weather(self, carried: Matrix, speed: float) -> None:
        dice = self.dice
        if dice.chance(0.18):
            drift = self.wander(self.anywhere(), 400, speed / 2)
            fog = self.veil(drift @ carried, 1e6, dice.uniform(0.4, 0.92))
            scale = dice.spread(0.3, 2)
            fog.material = replace(self.material(NATURAL), scale=(scale, scale),
                                   contrast=dice.spread(0.005, 0.06), shading=dice.uniform(0, 0.1))
            fog.patchiness = dice.uniform(0.05, 0.45)
        if dice.chance(0.05):
            # Snow and sparks are veils too: the truth is the surface behind them.
            snow = self.veil(self.wander(self.anywhere(), 400, speed + 3) @ carried, 1e6, 0.9)
            snow.stencil, snow.stencil_scale = self.texture(Kind.PARTICLES), dice.spread(0.3, 1)
            snow.stencil_level = dice.uniform(-0.3, 0.1)
        if dice.chance(0.03):
            caption = self.add(np.eye(3), similarity(self.anywhere(), 0), (dice.uniform(60, 250), 24),
                               self.material(NATURAL))
            caption.stencil, caption.stencil_scale = self.texture(Kind.TEXT), dice.spread(0.3, 0.8)


def stage(scene: Scene) -> None:
    """A backdrop and actors, at any speed from a fraction of a pixel to a fifth of the frame."""
    dice = scene.dice
    speed = dice.spread(15, 90) if dice.chance(0.68) else dice.spread(0.8, 20)
    middle = complex(scene.width, scene.height) / 2
    pan = speed * dice.spread(0.03, 0.9) * dice.chance(0.92)
    camera = scene.wander(middle, 350, pan)
    if dice.chance(0.25):
        camera = similarity(middle, middle, 1 + dice.scatter(min(speed / 900, 0.05))) @ camera
    upright = dice.direction() if dice.chance(0.6) else 1
    backdrop = scene.add(camera, similarity(middle, 0, upright), ENDLESS, scene.material())
    if dice.chance(0.5):
        scene.bend(backdrop, pan * dice.uniform(0, 0.1))
    parallax = dice.scatter(0.15 * pan)
    for _ in range(dice.randint(0, 4)):
        camera = similarity(0, parallax * dice.random()) @ camera
        scene.blob(camera, scene.anywhere(), dice.spread(80, 350), pan / 3)
    if dice.chance(0.1):
        scene.reflect_in(scene.layers[-1], speed / 3)
    if dice.chance(0.2):
        scene.shadow(scene.wander(middle, 200, speed / 2) @ camera)
    scene.actors(dice.randint(3, 12), camera, speed)
    scene.weather(camera, speed)


def fluid(scene: Scene) -> None:
    """Tracer particles, or dye, in a turbulent flow."""
    dice = scene.dice
    layer = scene.add(similarity(0, dice.scatter(dice.spread(0.2, 4))), similarity(0, 0, dice.direction()),
                      ENDLESS, scene.material(NATURAL))
    swirl = dice.spread(0.2, 3)
    layer.eddies, layer.eddy_scale = dice.randrange(scene.per_kind), min(dice.spread(0.4, 3), 4 / swirl)
    layer.eddy_x, layer.eddy_y, layer.defocus = (swirl, 0), (0, swirl), dice.uniform(0.2, 0.6)
    scene.camera.shutter = 0
    if dice.chance(0.8):
        scale = dice.uniform(1.2, 2.4)
        layer.material = replace(layer.material, texture=scene.texture(Kind.PARTICLES), scale=(scale, scale),
                                 contrast=1, colour=(1, 1, 1), shading=dice.uniform(0, 0.1))
        scene.camera.colour_noise = 0


def plain(scene: Scene) -> None:
    """One surface, which may be blank or have only stripes: the confidence must learn what cannot be seen."""
    dice = scene.dice
    motion = scene.wander(scene.anywhere(), dice.spread(300, 30000), dice.spread(0.3, 25))
    material = scene.material()
    if dice.chance(0.4):
        material.scale = (material.scale[0], 0)
    elif dice.chance(0.15):
        material.contrast = material.shading = 0
    scene.add(motion, similarity(0, 0, dice.choice((1, 1j, dice.direction()))), ENDLESS, material)
