"""Muon for the hidden layers' weights, and Adam for the heads and biases, with no wait for the CPU."""
import torch
from torch import Tensor

from .layout import Layout, is_head, split

MOMENTUM = 0.93
SQUARES_MOMENTUM = 0.98
WEIGHT_DECAY = 0.08
LARGEST_GRADIENT = 3.0
AVERAGING = 0.998


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings all singular values near 1, by the quintic Newton-Schulz iteration of Jordan et al."""
    x = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimiser:
    def __init__(self, layout: Layout, weights: Tensor) -> None:
        self.layout, self.weights = layout, weights
        self.rate = weights.new_zeros(())
        self.state = {"momentum": torch.zeros_like(weights), "squares": torch.zeros_like(weights),
                      "average": weights.detach().clone(), "start": weights.detach().clone()}

        # Zeros around a matrix do not change its orthogonalisation, so all layers go through it as one batch.
        count = len(weights)
        matrices = [places for name, (places, _) in split(layout, torch.arange(count)).items()
                    if not is_head(name)]
        rows, columns = (max(places.shape[axis] for places in matrices) for axis in (0, 1))
        gather = torch.full((len(matrices), rows, columns), count)
        scatter, gain = torch.zeros(count, dtype=torch.long), torch.zeros(count)
        slots = torch.arange(gather.numel()).view_as(gather)
        for index, places in enumerate(matrices):
            block = index, slice(places.shape[0]), slice(places.shape[1])
            gather[block] = places
            scatter[places] = slots[block]
            # This gives the update the size of Adam's, so that one rate serves both.
            gain[places] = 0.2 * max(places.shape) ** 0.5
        self.gather, self.scatter, self.gain = (table.to(weights.device) for table in (gather, scatter, gain))

    @torch.no_grad()
    def step(self, gradient: Tensor) -> None:
        gradient = gradient.nan_to_num(0, 0, 0)
        gradient = gradient * (LARGEST_GRADIENT / gradient.square().sum().sqrt()).clamp(max=1)
        momentum = self.state["momentum"].lerp_(gradient, 1 - MOMENTUM)
        squares = self.state["squares"].lerp_(gradient.square(), 1 - SQUARES_MOMENTUM)

        ahead = torch.cat([gradient.lerp(momentum, MOMENTUM), gradient.new_zeros(1)])
        muon = self.gain * orthogonalise(ahead[self.gather]).flatten()[self.scatter]
        adam = momentum / (squares.sqrt() + 1e-9)
        self.weights -= self.rate * torch.where(self.gain > 0, muon + WEIGHT_DECAY * self.weights, adam)
        self.state["average"].lerp_(self.weights, 1 - AVERAGING)
