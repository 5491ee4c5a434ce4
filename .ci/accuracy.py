"""Scores build/parallax on the reference data, and fails where a figure exceeds its bound in accuracy.txt."""
import argparse
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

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


def check(row: Row, scorer: Path) -> bool:
    program = shlex.quote(str(HERE.parent / "build" / "parallax"))
    # Naming the device silences the notice about software rendering.
    command = f"{program} {row.task} {{a}} {{b}} -o {{out}} --device 0 {row.arguments}"
    output = subprocess.check_output(
        [sys.executable, str(scorer), row.task, "--run", command, "--only", *row.bounds])
    figures = json.loads(output)
    passed = {name: figures[name] <= bound for name, bound in row.bounds.items()}
    cells = [f"{name} {figures[name]} {'<=' if passed[name] else 'EXCEEDS'} {bound}"
             for name, bound in row.bounds.items()]
    print(f"{row.task} {row.arguments}: {', '.join(cells)}", flush=True)
    return all(passed.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="the reference data's score.py")
    scorer = parser.parse_args().scorer
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda row: check(row, scorer), read_table()))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
