"""Scores the package on the reference data, and fails where a figure exceeds its bound in accuracy.txt."""
import argparse
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import parallax

HERE = Path(__file__).resolve().parent


@dataclass
class Row:
    task: str
    arguments: str
    bounds: dict[str, float]


def read_table() -> list[Row]:
    rows = []
    for line in (HERE / "accuracy.txt").read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            task, arguments, bounds = (cell.strip() for cell in line.split("|"))
            pairs = (word.split("=") for word in bounds.split())
            rows.append(Row(task, arguments, {name: float(bound) for name, bound in pairs}))
    return rows


def estimate(row: Row, first: Path, second: Path, disparities: int) -> Any:
    words = row.arguments.format(n=disparities).split()
    keywords = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2])}
    # Naming the device silences the notice about software rendering.
    result = getattr(parallax, row.task)(*map(parallax.read_picture, (first, second)), device=0, **keywords)
    return np.where(np.isfinite(result), result, np.nan)


def check(scorer: Path, row: Row) -> bool:
    score_sets = runpy.run_path(str(scorer))["score_sets"]
    figures = score_sets(row.task, partial(estimate, row), only=list(row.bounds))
    passed = {name: figures[name] <= bound for name, bound in row.bounds.items()}
    cells = [f"{name} {figures[name]} {'<=' if passed[name] else 'EXCEEDS'} {bound}"
             for name, bound in row.bounds.items()]
    print(f"{row.task} {row.arguments}: {', '.join(cells)}", flush=True)
    return all(passed.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="the reference data's score.py")
    scorer = parser.parse_args().scorer
    # A driver compiles shaders on one core, so two rows at once finish sooner.
    with ProcessPoolExecutor(2) as pool:
        results = list(pool.map(partial(check, scorer), read_table()))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
