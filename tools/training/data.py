"""Draws pairs with their truth and their classical result, and keeps a pool of recent ones."""
import itertools
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from . import native, rooms, scenes, worlds
from .classical import PRESETS, classical_flow, classical_stereo
from .layers import MOST_LAYERS, flatten
from .layout import Task
from .scenes import Dice, Scene
from .textures import make_banks

SHARES = {
    "flow": {scenes.stage: 0.48, worlds.street: 0.23, worlds.flight: 0.15, worlds.woods: 0.07,
             scenes.fluid: 0.05, scenes.plain: 0.02},
    "stereo": {rooms.room: 0.5, worlds.street: 0.345, worlds.flight: 0.12, worlds.woods: 0.02,
               rooms.wall: 0.015},
}


class Pairs(NamedTuple):
    # (count, 2, 3, height, width) bytes.
    frames: Tensor
    # The flow and the backward flow, or the disparity and its confidence.
    classical: Tensor
    # Flow, and 1 where the second frame shows the same point.
    truth: Tensor


def forget_parts(classical: Tensor) -> Tensor:
    """Smooths regions away or sends them astray, as a matcher may, so that the network learns to match."""
    height, width = classical.shape[2:]
    coarse = F.adaptive_avg_pool2d(classical, (3, 4))
    astray = torch.rand_like(coarse[:, :1, :1, :1]) < 0.4
    detour = astray * (40 * torch.randn_like(coarse[:, :2, :1, :1]) + 8 * torch.randn_like(coarse[:, :2]))
    smooth = F.interpolate(coarse + torch.cat([detour, -detour], 1), (height, width), mode="bilinear")
    blobs = F.interpolate(torch.randn_like(classical[:, :1, :4, :5]), (height, width), mode="bicubic")
    return torch.where(blobs > 0.7 * astray - 0.2, smooth, classical)


def develop(frames: Tensor, mismatch: float) -> Tensor:
    """Sharpens or softens the pictures and their noise. `mismatch` is how much the two cameras differ."""
    def differences(channels: int = 1) -> Tensor:
        return mismatch * torch.randn(2 * len(frames), channels, 1, 1, device=frames.device)

    planes = frames.flatten(0, 1) / 255
    soft = F.avg_pool2d(F.avg_pool2d(F.pad(planes, [1] * 4, mode="replicate"), 2, 1), 2, 1)
    amount = 2.5 * torch.rand_like(planes[::2, :1, :1, :1]).repeat_interleave(2, 0) - 1 + 0.25 * differences()
    planes = (planes + amount * (planes - soft)).clamp(0, 1) ** (0.05 * differences()).exp()
    coloured = (planes[:, :1] != planes[:, 1:2]).flatten(1).any(1)[:, None, None, None]
    planes = planes * (1 + 0.02 * coloured * differences(3))
    return (255 * planes).round().clamp(0, 255).byte().view_as(frames)


class Scripts(Dataset[tuple[Tensor, Tensor]]):
    """Item n is the layers and cameras of `count` scenes, as draw.cu reads them."""

    def __init__(self, task: Task, seed: int, count: int, width: int, height: int, per_kind: int) -> None:
        self.task = task
        self.seed, self.count, self.width, self.height, self.per_kind = seed, count, width, height, per_kind

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        dice = Dice(f"{self.seed} {index}")
        shares, stacks, cameras = SHARES[self.task], [], []
        for compose in dice.choices(list(shares), list(shares.values()), k=self.count):
            scene = Scene(dice, self.width, self.height, self.per_kind, stereo=self.task == "stereo")
            compose(scene)
            layers, camera = scene.finished()
            stack = np.array([flatten(layer) for layer in layers], np.float32)
            stacks.append(np.pad(stack, ((0, MOST_LAYERS - len(layers)), (0, 0))))
            cameras.append(flatten(camera))
        return torch.from_numpy(np.array(stacks)), torch.tensor(cameras)


class Studio:
    def __init__(self, scripts: Scripts, device: torch.device) -> None:
        self.scripts, self.device, self.dice = scripts, device, Dice(scripts.seed)
        # Composing takes Python longer than drawing takes a GPU.
        self.queue = iter(DataLoader(scripts, batch_size=None, sampler=itertools.count(),
                                     num_workers=4 if device.type == "cuda" else 0))
        self.textures, self.eddies = make_banks(scripts.per_kind, device)

    def draw(self) -> tuple[Tensor, Tensor]:
        """Frames and truth."""
        count, height, width = self.scripts.count, self.scripts.height, self.scripts.width
        records = [table.to(self.device) for table in next(self.queue)]
        frames = torch.empty(count, 2, 3, height, width, dtype=torch.uint8, device=self.device)
        truth = torch.empty(count, 3, height, width, device=self.device)
        native.launch("draw", [self.textures, self.eddies, *records, frames, truth],
                      [count, MOST_LAYERS, height, width, self.dice.getrandbits(31)])
        stereo = self.scripts.task == "stereo"
        if developed := count * 2 // 3 if stereo else count // 3:
            frames[-developed:] = develop(frames[-developed:], 1 if stereo else 0.2)
        # OpenGL's renderings have their bottom row first.
        if self.dice.chance(0.1):
            frames, truth = frames.flip(-2), truth.flip(-2)
            truth[:, 1] *= -1
        return frames, truth

    def pairs(self) -> Pairs:
        frames, truth = self.draw()
        shares = PRESETS[self.scripts.task]
        preset = self.dice.choices(list(shares), list(shares.values()))[0]
        if self.scripts.task == "stereo":
            return Pairs(frames, classical_stereo(frames, preset), truth)
        classical = classical_flow(frames, preset)
        lost = len(frames) // 4
        if lost:
            classical[:lost] = forget_parts(classical[:lost])
        return Pairs(frames, classical, truth)


class Pool:
    """Drawing a pair takes about as long as learning from it, so each serves several batches."""

    def __init__(self, studio: Studio, portions: int) -> None:
        portion = studio.scripts.count
        self.studio, self.portion, self.size = studio, portion, portion * portions
        self.pairs = Pairs(*(torch.cat([array] * portions) for array in studio.pairs()))
        self.oldest = 0
        # Training starts at once, so batches come from the pairs that exist so far.
        self.filled = torch.tensor(portion, device=studio.device)

    def renew(self) -> None:
        self.oldest = (self.oldest + self.portion) % self.size
        for kept, fresh in zip(self.pairs, self.studio.pairs()):
            kept[self.oldest:self.oldest + self.portion] = fresh
        self.filled.add_(self.portion).clamp_(max=self.size)

    def batch(self, count: int) -> Pairs:
        chosen = torch.randint(1 << 30, (count,), device=self.filled.device) % self.filled
        return Pairs(*(array[chosen] for array in self.pairs))
