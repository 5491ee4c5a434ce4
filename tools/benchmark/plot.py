"""Error against time: a line of panels for each task, and a panel for each set."""
from __future__ import annotations

import io
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure  # type: ignore
from matplotlib.ticker import FormatStrFormatter, NullFormatter  # type: ignore

from results import Results, Row, Workload
from workloads import Workloads

MARKERS = "os^Dv<>Ph*X"
#: Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")


def styles(rows: list[Row], colours: dict[str, str]) -> list[dict[str, Any]]:
    """A colour for each maker and a marker for each of its methods, hollow on the CPU."""
    found = []
    for row in rows:
        maker = maker_of(row)
        names = list(dict.fromkeys(other.name for other in rows if maker_of(other) == maker))
        found.append({"color": colours[maker], "marker": MARKERS[names.index(row.name) % len(MARKERS)],
                      "fillstyle": "none" if row.runs_on == "CPU" else "full", "linestyle": "none",
                      "markersize": 7, "label": f"{row.name} ({row.runs_on})"})
    return found


def maker_of(row: Row) -> str:
    return row.name.partition(" ")[0]


def draw_task(line: Any, task: str, rows: list[Row], measures: dict[str, str], workload: Workload,
              colours: dict[str, str]) -> None:
    panels = line.subplots(1, len(measures), squeeze=False)[0]
    marks = {}
    for panel, (name, measure) in zip(panels, measures.items()):
        for row, style in zip(rows, styles(rows, colours)):
            if name in row.errors:
                marks[style["label"]], = panel.plot(row.cost(workload).wall_ms, row.errors[name], **style)
        panel.set(title=f"{task.capitalize()}, {name}", xlabel=f"ms at {workload}", xscale="log",
                  ylabel=measure)
        panel.set_ylim(0, 1.1 * max(row.errors.get(name, 0) for row in rows) or 1)
        panel.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        low, high = panel.get_xlim()
        panel.xaxis.set_minor_formatter(FormatStrFormatter("%g") if high < 10 * low else NullFormatter())
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].legend(marks.values(), marks, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False,
                      fontsize="small")


def error_against_time(results: Results, workloads: dict[str, Workloads]) -> bytes | None:
    """A PNG, if any method has both figures. Times are on the host's clock, which all methods have."""
    timed = {task: sizes.compared[-1] for task, sizes in workloads.items()}
    lines = {task: rows for task in timed
             if (rows := [row for row in results.rows_of(task) if row.cost(timed[task]).wall_ms
                          and row.errors.keys() & results.measures[task].keys()])}
    if not lines:
        return None
    colours = dict(zip(dict.fromkeys(map(maker_of, results.rows)), cycle(COLOURS)))
    columns = max(len(results.measures[task]) for task in lines)
    figure = Figure(figsize=(3.3 * columns + 2.7, 3.6 * len(lines)), dpi=100, constrained_layout=True)
    for line, (task, rows) in zip(figure.subfigures(len(lines), squeeze=False)[:, 0], lines.items()):
        draw_task(line, task, rows, results.measures[task], timed[task], colours)
    file = io.BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()
