"""The schema's options as keywords."""
from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import numpy as np

from . import _checks, _core

Options = TypeVar("Options", _core.FlowOptions, _core.StereoOptions)


def spell(keyword: str, value: object) -> str:
    """As the command line would have it."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, (bool, np.bool_)):
        return "on" if value else "off"
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, (list, tuple, set, frozenset)) and all(isinstance(word, str) for word in value):
        return ",".join(value) or "none"
    raise _checks.wrong_type(keyword, "a number, a bool, a word or a list of words", value)


def read(row: _core.OptionInfo, text: str) -> Any:
    if row.type == "boolean":
        return text == "on"
    if row.type == "set":
        return () if text == "none" else tuple(text.split(","))
    try:
        return float(text) if row.type in ("real", "memory") else int(text)
    except ValueError:
        return text


class Schema(Generic[Options]):
    def __init__(self, options: type[Options]) -> None:
        self.options: type[Options] = options
        self.rows = {row.key.replace("-", "_"): row for row in options.schema()}

    def make(self, keywords: Mapping[str, object], file: object) -> Options:
        """A keyword of None is as one left out."""
        for keyword in keywords:
            if keyword not in self.rows:
                raise TypeError(f"{keyword} is no keyword of this call")
        settings = {self.rows[keyword].key: spell(keyword, value)
                    for keyword, value in keywords.items() if value is not None}
        return self.options(settings, _checks.optional(_checks.path, "options", file))

    def keywords_of(self, options: Options) -> dict[str, Any]:
        texts = {keyword: options.get(row.key) for keyword, row in self.rows.items()}
        return {keyword: read(self.rows[keyword], text)
                for keyword, text in texts.items() if text is not None}

    def describe(self) -> str:
        """For a docstring."""
        lines = ["The method's options, as the command line's flags; None leaves one to the preset:"]
        for keyword, row in self.rows.items():
            values = "True or False" if row.type == "boolean" else row.values
            notes = [values, row.unit, row.applies_to and f"only for {row.applies_to}"]
            lines.append(f"    {keyword}: {row.help} ({'; '.join(filter(None, notes))}).")
        return "\n".join(lines)


FLOW = Schema(_core.FlowOptions)
STEREO = Schema(_core.StereoOptions)
