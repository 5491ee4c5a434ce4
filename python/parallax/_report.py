"""What comes with every result: findings and the timing tree."""
from __future__ import annotations

import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _core


class Finding(UserWarning):
    """What parallax noticed about its input, as a warning or as a value in a result's `findings`.

    code: a name such as "swapped", "unrectified", "out_of_range" or "cut".
    warning: whether the result may be wrong because of it. The others only say what was done, and are never
        issued as warnings.
    numbers: its figures, by name.
    index: the pair's place in its batch or stream, or None.
    """

    def __init__(self, text: str, code: str = "", warning: bool = True,
                 numbers: Mapping[str, float] | None = None, index: int | None = None) -> None:
        super().__init__(text)
        self.code = code
        self.warning = warning
        self.numbers = dict(numbers or {})
        self.index = index


@dataclass(frozen=True)
class Timing:
    """Where the GPU's time went, without the transfers. Printed, it is an indented table."""

    name: str
    milliseconds: float
    #: In the order that they ran.
    children: tuple[Timing, ...] = ()

    def __str__(self) -> str:
        return _core.format_timing(self)


def tree(name: str, milliseconds: float, children: Sequence[Any]) -> Timing:
    return Timing(name, milliseconds, tuple(tree(*child) for child in children))


def timing_of(results: Sequence[Mapping[str, Any]], batched: bool) -> Timing | None:
    trees = tuple(tree(*result["timing"]) for result in results if "timing" in result)
    if trees and batched:
        return Timing("batch", sum(pair.milliseconds for pair in trees), trees)
    return trees[0] if trees else None


def findings_of(results: Sequence[Mapping[str, Any]], first_index: int | None) -> tuple[Finding, ...]:
    return tuple(Finding(text, code, warning, numbers, None if first_index is None else first_index + index)
                 for index, result in enumerate(results)
                 for text, code, warning, numbers in result["findings"])


def warn(finding: Finding) -> None:
    """From the line that called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(finding, stacklevel=level)
