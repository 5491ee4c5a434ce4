"""A network's convolutions, and the gradient of their weights."""
# Parts of PyTorch have no annotations.
# mypy: allow-untyped-calls
from enum import IntEnum
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd import Function

from .fields import interleaved, round_up
from .layout import Layout, Shape, split
from .native import launch, sample_type


class Activation(IntEnum):
    NONE = 0
    RELU = 1
    # 2 tanh(x / 2), which keeps features and recurrent states from growing.
    BOUNDED = 2


def as_kernel(shape: Shape, weights: Tensor) -> Tensor:
    return weights.view(shape.outputs, shape.kernel, shape.kernel, shape.inputs).permute(0, 3, 1, 2)


def widen(array: Tensor) -> Tensor:
    """Tensor cores take eight channels at a time."""
    missing = -array.shape[1] % 8
    return F.pad(array.permute(0, 2, 3, 1), [0, missing]).permute(0, 3, 1, 2) if missing else array


def choose_algorithm(shape: Shape) -> None:
    """cuDNN guesses badly for layers with few channels, and timing all layers would take half a minute."""
    torch.backends.cudnn.benchmark = shape.inputs <= 16


class Convolutions:
    """Most of a step's kernels are too small to fill a GPU, and the backward pass needs no weight's gradient.
    So those are summed here, on a second stream, and not by autograd.
    """

    def __init__(self, layout: Layout, weights: Tensor) -> None:
        self.layout, self.weights = layout, weights
        self.layers = split(layout, weights.detach().to(sample_type(weights.device)))
        self.total = torch.zeros_like(weights)
        self.totals = split(layout, self.total)
        self.streams = torch.get_device_module(weights.device)
        self.side = self.streams.Stream()
        # What the second stream reads. Holding it stops autograd from freeing it or adding to it in place.
        self.in_use: list[Tensor] = []

    def __call__(self, name: str, inputs: list[Tensor], activation: Activation = Activation.NONE,
                 residual: Tensor | None = None) -> Tensor:
        """Pads with zeros, after repeating the edge up to a multiple of the stride."""
        dtype = sample_type(self.weights.device)
        parts = [part.to(dtype=dtype, memory_format=torch.channels_last) for part in inputs]
        joined = round_up(torch.cat(parts, 1) if len(parts) > 1 else parts[0], self.layout[name].stride)
        result: Tensor = Convolve.apply(widen(joined), residual, self.weights, self, name, activation)
        return result

    def gradient(self, loss: Tensor) -> Tensor:
        """Counts only what reaches the weights through these layers."""
        loss.backward()
        self.streams.current_stream().wait_stream(self.side)
        self.in_use.clear()
        return self.total


class Convolve(Function):
    """The weights are an argument only so that autograd reaches the first layers too."""

    @staticmethod
    def forward(ctx: Any, field: Tensor, residual: Tensor | None, _weights: Tensor, owner: Convolutions,
                name: str, activation: int) -> Tensor:
        shape, (weights, biases) = owner.layout[name], owner.layers[name]
        kernel = widen(as_kernel(shape, weights))
        ctx.owner, ctx.layer, ctx.activation = owner, name, activation
        choose_algorithm(shape)
        result = interleaved(F.conv2d(field, kernel, None, shape.stride, shape.padding))
        launch("activate", [result, biases, None if residual is None else interleaved(residual)],
               [result.numel() // 4, shape.outputs // 4, activation])
        ctx.save_for_backward(field, kernel, result)
        return result.permute(0, 3, 1, 2)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        field, kernel, result = ctx.saved_tensors
        owner, shape = ctx.owner, ctx.owner.layout[ctx.layer]
        pull = torch.empty_like(result)
        # Enough rows to fill a GPU, and few enough to add up quickly.
        rows = min(pull.numel(), 1 << 20) // shape.outputs
        bias_parts = pull.new_empty(rows, shape.outputs, dtype=torch.float32)
        launch("activate_backward", [result, interleaved(gradients[0]), pull, bias_parts],
               [pull.numel() // 4, bias_parts.numel() // 4, ctx.activation])
        pull = pull.permute(0, 3, 1, 2)

        def differentiate(by_field: bool = False, by_kernel: bool = False) -> tuple[Tensor, ...]:
            found: tuple[Tensor, ...] = torch.ops.aten.convolution_backward(
                pull, field, kernel, None, [shape.stride] * 2, [shape.padding] * 2, [1, 1], False, [0, 0], 1,
                [by_field, by_kernel, False])
            return found

        choose_algorithm(shape)
        owner.in_use += field, pull, bias_parts
        owner.side.wait_stream(owner.streams.current_stream())
        with owner.streams.stream(owner.side):
            weights, biases = owner.totals[ctx.layer]
            as_kernel(shape, weights).add_(differentiate(by_kernel=True)[1][:, :shape.inputs])
            biases.add_(bias_parts.sum(0))
        needs_field, needs_residual = ctx.needs_input_grad[:2]
        field_pull = differentiate(by_field=True)[0] if needs_field else None
        return field_pull, pull if needs_residual else None, None, None, None, None
