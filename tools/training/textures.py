"""Procedural textures that tile, as (count, channels, SIDE, SIDE). Colours are logarithms."""
import math
from collections.abc import Callable
from enum import IntEnum

import torch
import torch.nn.functional as F
from torch import Tensor

SIDE = 512


class Kind(IntEnum):
    """Texture number n of a bank is of kind n % len(Kind)."""
    CLOUDS = 0
    BLOTCHES = 1
    COLLAGE = 2
    MOSAIC = 3
    STRANDS = 4
    FACADE = 5
    TEXT = 6
    PARTICLES = 7
    VEINS = 8
    TREES = 9


class Painter:
    """Makes `count` textures with each call, every one with settings of its own."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.count, self.device = count, device
        self.x = (torch.arange(SIDE, device=device) + 0.5) / SIDE
        self.y = self.x[:, None]
        self.across = torch.fft.rfftfreq(SIDE, device=device)
        self.down = torch.fft.fftfreq(SIDE, device=device)[:, None]

    def normal(self, channels: int = 1, side: int = 1) -> Tensor:
        return torch.randn(self.count, channels, side, side, device=self.device)

    def uniform(self, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(self.count, 1, 1, 1, device=self.device)

    def spread(self, low: float, high: float) -> Tensor:
        return self.uniform(math.log(low), math.log(high)).exp()

    def chance(self, probability: float) -> Tensor:
        return self.uniform(0, 1) < probability

    def filtered(self, image: Tensor, response: Tensor) -> Tensor:
        result: Tensor = torch.fft.irfft2(torch.fft.rfft2(image) * response, s=(SIDE, SIDE))
        return result

    def gaussian(self, sigma: Tensor) -> Tensor:
        return torch.exp(-2 * (math.pi * sigma).square() * (self.across.square() + self.down.square()))

    def noise(self, slope: Tensor, channels: int = 1, stretch: Tensor | float = 1) -> Tensor:
        """Its amplitude falls with frequency by the power `slope`; photographs have about 1."""
        frequency = torch.hypot(stretch * self.across, self.down).clamp(min=1.5 / SIDE)
        return standardise(self.filtered(self.normal(channels, SIDE), frequency.pow(-slope)))

    def cells(self, x: Tensor, y: Tensor, channels: int) -> Tensor:
        """One random value for each unit square of the coordinates."""
        index = (y.floor().long() % 64 * 64 + x.floor().long() % 64).expand(self.count, channels, SIDE, SIDE)
        return self.normal(channels, 64).flatten(2).gather(2, index.flatten(2)).view(index.shape)

    def tint(self, values: Tensor) -> Tensor:
        """From four channels of noise, colours that differ mostly in brightness."""
        return values[:, :1] + self.uniform(0, 0.5) * values[:, 1:]

    def clouds(self) -> Tensor:
        stretch = torch.where(self.chance(0.3), self.spread(1, 10), 1)
        return (self.noise(self.uniform(0.6, 1.8), 1, stretch)
                + self.uniform(0, 0.35) * self.noise(self.uniform(1, 2), 3))

    def paint(self) -> Tensor:
        return self.tint(self.normal(4)) + self.spread(0.03, 0.8) * self.clouds()

    def blots(self) -> Tensor:
        """Positive inside islands, or along veins."""
        height = self.noise(self.uniform(1.1, 2.6)) - self.uniform(0, 1.4)
        return torch.where(self.chance(0.25), 0.1 - height.abs(), height)

    def boxes(self) -> Tensor:
        x, y = (torch.frac(axis + self.uniform(0, 1)) * self.spread(2, 40).round()
                for axis in (self.x, self.y))
        return self.cells(x, y, 1) - self.uniform(0.2, 1.5)

    def overlay(self, base: Tensor, top: Tensor, inside: Tensor, probability: float) -> Tensor:
        return torch.lerp(base, top, torch.sigmoid(self.spread(4, 60) * inside) * self.chance(probability))

    def blotches(self) -> Tensor:
        image = self.paint()
        for _ in range(5):
            image = self.overlay(image, self.paint(), self.blots(), 0.7)
        return image

    def collage(self) -> Tensor:
        image = self.paint()
        for top in (self.paint, self.facade, self.paint, self.mosaic, self.paint, self.text, self.paint):
            image = self.overlay(image, top(),
                                 torch.where(self.chance(0.7), self.boxes(), self.blots()), 0.55)
        return image

    def mosaic(self) -> Tensor:
        """Stones, leaves and scales: cells of several sizes with bent borders."""
        image = self.spread(0.05, 0.5) * self.clouds()
        for fewest, most in ((3, 10), (8, 30), (25, 64)):
            count = self.spread(fewest, most).round()
            bend = self.noise(self.uniform(1.5, 2.3), 2) * self.uniform(0, 0.05)
            x, y = ((axis + bend[:, i, None]) % 1 * count for i, axis in enumerate((self.x, self.y)))
            image = image + self.tint(self.cells(x, y, 4)) * (self.cells(x, y, 1) > self.uniform(-1, 1.2))
        return image

    def strands(self) -> Tensor:
        """Hair, grass and grain."""
        fibres = self.noise(self.uniform(0.4, 1.1), 1, self.spread(6, 40))
        return self.overlay(fibres + 0.5 * self.clouds(), self.paint(), self.blots(), 0.4)

    def facade(self) -> Tensor:
        """Windows, bricks or slats, which repeat with little to tell one period from the next."""
        y = self.y * 2 * self.spread(2, 32).round()
        x = self.x * self.spread(4, 64).round() + 0.5 * y.floor() * self.chance(0.3)
        edges = [self.uniform(0.15, 0.46) + self.chance(slats) - (axis.frac() - 0.5).abs()
                 for axis, slats in ((x, 0.3), (y, 0.15))]
        inset = torch.minimum(*edges)
        pane = self.tint(self.normal(4)) + 1 + self.spread(0.01, 0.6) * self.tint(self.cells(x, y, 4))
        frame = self.normal() * (inset > self.uniform(0.03, 0.3))
        return (pane + frame) * (inset > 0) * self.normal().sign() + self.spread(0.01, 0.4) * self.clouds()

    def text(self) -> Tensor:
        """Lines of made-up letters, each some of the strokes between the points of a 3x3 grid."""
        side, letters = 16, 40
        points = [complex(x, y) for x in (3.5, 7.5, 11.5) for y in (2.5, 7.5, 12.5)]
        ends = [(a, b) for i, a in enumerate(points) for b in points[:i] if abs(a - b) < 7]
        axis = torch.arange(side, device=self.device).float()
        pixels = torch.complex(*torch.meshgrid(axis, axis, indexing="xy"))
        distances = torch.stack([(pixels - a - ((pixels - a) / (b - a)).real.clamp(0, 1) * (b - a)).abs()
                                 for a, b in ends])
        unused = torch.rand(letters, len(ends), 1, 1, device=self.device) > 0.27
        alphabet = (distances + side * unused).amin(1)
        alphabet[:letters // 5] = side
        page = alphabet[torch.randint(letters, (self.count, SIDE // side, SIDE // side), device=self.device)]
        ink = (self.uniform(0.9, 1.9) - page.transpose(2, 3).reshape(self.count, 1, SIDE, SIDE)).clamp(0, 1)
        return 2 * ink * self.normal().sign() + self.spread(0.02, 0.4) * self.clouds()

    def particles(self) -> Tensor:
        """Bright dots on black, whose brightest have a logarithm of about 0."""
        sigma = self.uniform(0.9, 2.2)
        seeds = torch.rand(self.count, 1, SIDE, SIDE, device=self.device)
        density = self.spread(0.008, 0.08) / sigma.square()
        dots = self.filtered((seeds < density) * (0.25 + 0.75 * seeds / density), self.gaussian(sigma))
        return (2 * math.pi * sigma.square() * dots.clamp(min=0) + self.spread(0.003, 0.06)).log()

    def veins(self) -> Tensor:
        """Twigs, wires and cracks: bright lines of several widths, which break off here and there."""
        lines = []
        for _ in range(3):
            height = self.filtered(self.noise(self.uniform(1.6, 2.4)), self.gaussian(self.spread(1.5, 6)))
            slope = torch.hypot(*(height.roll(1, axis) - height.roll(-1, axis) for axis in (2, 3))) / 2
            width = self.spread(0.7, 3) * (1 + 0.7 * self.noise(self.uniform(1.5, 2.2)))
            lines.append((width - height.abs() / (slope + 1e-6)).clamp(0, 1))
        return torch.stack(lines).amax(0) + self.spread(0.01, 0.06) * self.clouds()

    def trees(self) -> Tensor:
        """Bright trees whose forks thin out to twigs. They stand on the middle row, and wrap over the top."""
        points = SIDE * torch.complex(self.x.expand(SIDE, -1), self.y.expand(-1, SIDE))
        depth = torch.full((self.count, 1, SIDE, SIDE), -1.0, device=self.device)
        shrinking, thinning = self.uniform(0.62, 0.85), self.uniform(0.5, 0.72)
        forking = self.uniform(0.3, 0.8)
        boughs = [(SIDE * ((tree + self.uniform(0, 1)) / 2 + 0.5j), self.uniform(60, 130) * -1j,
                   self.spread(4, 22), 0) for tree in range(2)]
        while boughs:
            root, span, radius, forks = boughs.pop()
            offset = torch.view_as_complex((torch.view_as_real(points - root) + SIDE / 2) % SIDE - SIDE / 2)
            along = (offset / span).real.clamp(0, 1)
            inset = (radius * thinning ** along).clamp(min=0.9) - (offset - along * span).abs()
            depth = torch.maximum(depth, inset)
            for side in (-1, 1) if forks < 5 else ():
                bend = torch.polar(shrinking * self.uniform(0.7, 1.3), forking * (side + self.normal()) / 1.4)
                start = root + span * (self.uniform(0.4, 1) if side > 0 and forks else 1)
                boughs.append((start, span * bend, radius * thinning, forks + 1))
        return depth.clamp(0, 1) + self.spread(0.01, 0.06) * self.clouds()

    def texture(self, kind: Kind) -> Tensor:
        recipe: Callable[[], Tensor] = getattr(self, kind.name.lower())
        colours = recipe().expand(-1, 3, -1, -1)
        if kind != Kind.PARTICLES:
            colours = standardise(self.filtered(colours, self.gaussian(self.uniform(0.3, 0.8)))).clamp(-4, 4)
        return torch.cat([colours, self.noise(self.uniform(1.6, 2.4))], 1)

    def eddies(self) -> Tensor:
        """A flow without divergence, from gentle to turbulent, in the first two of four channels."""
        stream = self.filtered(self.noise(self.uniform(2.2, 3.4)), self.gaussian(self.spread(2, 12)))
        curl = torch.cat([stream.roll(1, 2) - stream.roll(-1, 2), stream.roll(-1, 3) - stream.roll(1, 3)], 1)
        return F.pad(standardise(curl), [0, 0, 0, 0, 0, 2])


def standardise(images: Tensor) -> Tensor:
    centred = images - images.mean((2, 3), keepdim=True)
    return centred / (centred.std((1, 2, 3), keepdim=True) + 1e-12)


def make_banks(per_kind: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """`per_kind` textures of each kind and as many fields of eddies, channels last as draw.cu reads them."""
    painter = Painter(per_kind, device)
    textures = torch.stack([painter.texture(kind).permute(0, 2, 3, 1) for kind in Kind], 1).flatten(0, 1)
    return textures.contiguous(), painter.eddies().permute(0, 2, 3, 1).contiguous()
