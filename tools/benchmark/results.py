"""What a benchmark finds, and its form in JSON."""
from __future__ import annotations

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Iterable

TASKS = ("flow", "stereo")


class Failure(Exception):
    """Its message is meant for the user."""


@dataclass(frozen=True)
class Workload:
    width: int
    height: int
    disparities: int | None = None

    @property
    def work(self) -> int:
        """Pixels for flow, and cells of the cost volume for stereo."""
        return self.width * self.height * (self.disparities or 1)

    def __str__(self) -> str:
        return f"{self.width}x{self.height}" + (f"x{self.disparities}" if self.disparities else "")

    @staticmethod
    def parse(text: str) -> Workload:
        return Workload(*map(int, text.split("x")))


@dataclass
class Cost:
    """Of one method on one workload. What was not measured is None."""
    gpu_ms: float | None = None
    wall_ms: float | None = None
    round_trip_ms: float | None = None
    command_ms: float | None = None
    #: From Python: with NumPy arrays, with CUDA tensors, for each pair of a batch, and from `import` on.
    numpy_ms: float | None = None
    cuda_ms: float | None = None
    cuda_batch_ms: float | None = None
    first_result_ms: float | None = None
    gpu_memory_bytes: float | None = None
    longest_dispatch_ms: float | None = None
    longest_dispatch: str | None = None


@dataclass
class Row:
    task: str
    name: str
    #: OpenGL, OpenCL, CPU, ...
    runs_on: str
    #: By set, the means over its scenes.
    errors: dict[str, float] = field(default_factory=dict)
    holes_percent: float | None = None
    scene_errors: dict[str, float] = field(default_factory=dict)
    costs: dict[Workload, Cost] = field(default_factory=dict)

    def cost(self, workload: Workload) -> Cost:
        return self.costs.get(workload, Cost())


@dataclass
class Results:
    #: The hardware, the versions and the timed pairs.
    setting: dict[str, str] = field(default_factory=dict)
    #: By task and set, the name of the error measure.
    measures: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def rows_of(self, task: str) -> list[Row]:
        return [row for row in self.rows if row.task == task]

    def to_json(self) -> str:
        def measured(fields: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in fields.items() if value not in (None, {})}

        def row_object(row: Row) -> dict[str, Any]:
            costs = {str(workload): measured(asdict(cost)) for workload, cost in row.costs.items()}
            return measured(vars(row) | {"costs": costs})

        return json.dumps(vars(self) | {"rows": [row_object(row) for row in self.rows]}, indent=1) + "\n"


def read_rows(path: Path) -> list[Row]:
    """The rows of a file in the form that `Results.to_json` writes."""
    def require_figures(values: Iterable[object]) -> None:
        for value in values:
            if value is not None and not (isinstance(value, (int, float)) and 0 <= value < math.inf):
                raise ValueError(f"{value!r} is not a figure")

    def row_from(fields: dict[str, Any]) -> Row:
        costs = {Workload.parse(size): Cost(**cost) for size, cost in fields.pop("costs", {}).items()}
        row = Row(**fields, costs=costs)
        if row.task not in TASKS:
            raise ValueError(f"a task is flow or stereo, not {row.task!r}")
        require_figures([row.holes_percent, *row.errors.values()])
        for cost in costs.values():
            require_figures(value for name, value in vars(cost).items() if name != "longest_dispatch")
        return row

    try:
        return [row_from(fields) for fields in json.loads(path.read_text())["rows"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Failure(f"{path} does not hold rows like those of results.json: {error}") from error
