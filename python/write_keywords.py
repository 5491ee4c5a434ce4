"""Writes parallax/_keywords.pyi from the option schema. Run it after changing a row and building."""
from pathlib import Path

from parallax import _core

STUB = Path(__file__).resolve().parent / "parallax" / "_keywords.pyi"
HEAD = '''\
"""The keywords' types. python/write_keywords.py writes this file from the option schema."""
from collections.abc import Sequence
from typing import Literal, TypedDict

from ._checks import Path

class CommonKeywords(TypedDict, total=False):
    bgr: bool
    value_range: tuple[float, float] | None
    channels_first: bool | None
    device: int | None
    core_only: bool
    options: Path | None
'''
PLAIN_TYPES = {"integer": "int", "real": "float", "memory": "float | str", "boolean": "bool",
               "set": "str | Sequence[str]"}


def type_of(row: _core.OptionInfo) -> str:
    types = [PLAIN_TYPES[row.type]] if row.type in PLAIN_TYPES else []
    if row.words and row.type in ("integer", "real", "choice"):
        words = (word if word.isdecimal() else f'"{word}"' for word in row.words)
        types.append(f"Literal[{', '.join(words)}]")
    return " | ".join([*types, "None"])


def stub() -> str:
    text = HEAD
    for task, rows in ("Flow", _core.FlowOptions.schema()), ("Stereo", _core.StereoOptions.schema()):
        text += f"\nclass {task}Keywords(CommonKeywords, total=False):\n"
        text += "".join(f"    {row.key.replace('-', '_')}: {type_of(row)}\n" for row in rows)
    return text


if __name__ == "__main__":
    STUB.write_text(stub())
