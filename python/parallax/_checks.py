"""Checks of plain arguments. Each error names the argument."""
from __future__ import annotations

import math
import numbers
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, Union, cast

import numpy as np

Path = Union[str, "os.PathLike[str]"]
Checked = TypeVar("Checked")


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def optional(check: Callable[[str, object], Checked], name: str, value: object) -> Checked | None:
    return None if value is None else check(name, value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise wrong_type(name, "a number", value)
    if not (abs(cast(float, value)) <= sys.float_info.max and low <= float(value) <= high):
        wanted = "finite" if math.isinf(high) else f"from {low} to {high}"
        raise ValueError(f"{name} must be {wanted}, not {value}")
    return float(value)


def positive(name: str, value: object) -> float:
    if (checked := number(name, value)) <= 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return checked


def whole(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, numbers.Integral):
        raise wrong_type(name, "a whole number", value)
    return int(number(name, value, low, high))


def two(name: str, value: Any, wanted: str) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair, {wanted}") from None
    return first, second


def interval(name: str, value: object) -> tuple[float, float]:
    low, high = (number(name, end) for end in two(name, value, "(low, high)"))
    if low >= high:
        raise ValueError(f"{name} must rise, not run from {low} to {high}")
    return low, high


def choice(name: str, value: object, words: Sequence[str]) -> int:
    """The place of `value` among the words."""
    if not isinstance(value, str) or value not in words:
        raise ValueError(f"{name} must be {' or '.join(map(repr, words))}, not {value!r}")
    return words.index(value)


def path(name: str, value: object) -> str:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise wrong_type(name, "a path", value)
    if "\0" in (text := os.fsdecode(value)):
        raise ValueError(f"{name} holds a null character")
    return text
