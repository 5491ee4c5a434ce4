"""The results as Markdown."""
from __future__ import annotations

import math
from typing import Callable, Optional

from results import Results, Row, Workload
from workloads import Workloads

#: A heading, and the cell of each row: None where nothing was measured.
Column = tuple[str, Callable[[Row], Optional[str]]]

DISPATCH_LIMIT_MS = 20
#: Growth within this factor of the work's is taken for noise.
GROWTH_TOLERANCE = 1.1


def figure(value: float | None, unit: float = 1) -> str | None:
    """Three significant digits, or a whole number."""
    if value is None:
        return None
    rounded = float(f"{value / unit:.3g}")
    return f"{value / unit:.{max(0, 2 - math.floor(math.log10(rounded or 100)))}f}"


def table(title: str, legend: str, rows: list[Row], columns: list[Column]) -> list[str]:
    """Without the rows and columns that are empty."""
    columns = [column for column in columns if any(map(column[1], rows))]
    rows = [row for row in rows if any(cell(row) for _, cell in columns)]
    if not rows:
        return []
    lines = [["Method", "On", *(heading for heading, _ in columns)], ["---"] * (2 + len(columns))]
    lines += [[row.name, row.runs_on, *(cell(row) or "" for _, cell in columns)] for row in rows]
    return [f"### {title}", legend, "\n".join(f"| {' | '.join(cells)} |" for cells in lines)]


def cost_column(heading: str, workload: Workload, name: str, unit: float = 1) -> Column:
    return heading, lambda row: figure(getattr(row.cost(workload), name), unit)


def error_table(rows: list[Row], measures: dict[str, str]) -> list[str]:
    def column(name: str) -> Column:
        return f"{name}: {measures[name]}", lambda row: figure(row.errors.get(name))

    holes: list[Column] = [("Holes, %", lambda row: figure(row.holes_percent))]
    return table("Error", "Means over each set's scenes. Holes are filled by one rule before scoring.", rows,
                 [*map(column, measures), *(holes if any(row.holes_percent for row in rows) else [])])


def speed_table(rows: list[Row], workload: Workload) -> list[str]:
    return table(f"Time and memory at {workload}", "Times are medians in milliseconds.", rows,
                 [cost_column("GPU", workload, "gpu_ms"),
                  cost_column("Host's clock", workload, "wall_ms"),
                  cost_column("With upload and download", workload, "round_trip_ms"),
                  cost_column("Whole command", workload, "command_ms"),
                  cost_column("GPU memory, MB", workload, "gpu_memory_bytes", 1e6)])


def python_table(rows: list[Row], workload: Workload) -> list[str]:
    return table(f"From Python at {workload}", "Medians in milliseconds on the host's clock.", rows,
                 [cost_column("NumPy in and out", workload, "numpy_ms"),
                  cost_column("CUDA tensors", workload, "cuda_ms"),
                  cost_column("A pair in a CUDA batch", workload, "cuda_batch_ms"),
                  cost_column("Import to first result", workload, "first_result_ms")])


def growth_table(title: str, legend: str, rows: list[Row], series: list[Workload], name: str, unit: float,
                 unit_per_work: float) -> list[str]:
    def per_work(row: Row, workload: Workload) -> float | None:
        value: float | None = getattr(row.cost(workload), name)
        return value and value / workload.work

    def column(workload: Workload) -> Column:
        _, total = cost_column("", workload, name, unit)
        return str(workload), lambda row: (
            total(row) and f"{total(row)} ({figure(per_work(row, workload), unit_per_work)})")

    def steepest_step(row: Row) -> str:
        rates = [rate for workload in series if (rate := per_work(row, workload))]
        step = max(later / earlier for earlier, later in zip(rates, rates[1:]))
        return f"**{step:.2f}**" if step > GROWTH_TOLERANCE else f"{step:.2f}"

    # Other sections leave figures for one workload of a series, which show no growth.
    rows = [row for row in rows if sum(bool(per_work(row, workload)) for workload in series) > 1]
    return table(title, f"{legend} The last column is the largest ratio of a bracket to the one before: "
                        "above 1, growth is faster than the work's.",
                 rows, [*map(column, series), ("Steepest step", steepest_step)])


def dispatch_table(rows: list[Row], workload: Workload) -> list[str]:
    def marked_time(row: Row) -> str | None:
        time = row.cost(workload).longest_dispatch_ms
        return f"**{figure(time)}**" if time and time > DISPATCH_LIMIT_MS else figure(time)

    return table(f"Longest dispatch at {workload}", f"Bold is over {DISPATCH_LIMIT_MS} ms.", rows,
                 [("ms", marked_time), ("Pass", lambda row: row.cost(workload).longest_dispatch)])


def task_tables(task: str, results: Results, workloads: Workloads) -> list[str]:
    rows = results.rows_of(task)
    blocks = error_table(rows, results.measures[task])
    for workload in workloads.compared:
        blocks += speed_table(rows, workload)
    blocks += python_table(rows, workloads.compared[-1])
    item = "pixel" if task == "flow" else "pixel and disparity"
    for grown, series in workloads.growth.items():
        blocks += growth_table(f"Time against {grown}", f"GPU milliseconds (picoseconds a {item}).", rows,
                               series, "gpu_ms", 1, 1e-9)
        blocks += growth_table(f"Memory against {grown}", f"MB (bytes a {item}).", rows, series,
                               "gpu_memory_bytes", 1e6, 1)
    blocks += dispatch_table(rows, workloads.largest)
    return [f"## {task.capitalize()}", *blocks] if blocks else []


def markdown(results: Results, workloads: dict[str, Workloads], plot_name: str | None) -> str:
    blocks = ["# Benchmark", "\n".join(f"- {name}: {value}" for name, value in results.setting.items())]
    if plot_name:
        blocks.append(f"![Error against time]({plot_name})")
    for task in workloads:
        blocks += task_tables(task, results, workloads[task])
    if results.notes:
        blocks += ["## Notes", "\n".join(f"- {note}" for note in results.notes)]
    return "\n\n".join(blocks) + "\n"
