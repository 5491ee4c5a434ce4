"""The sizes that are timed."""
from __future__ import annotations

from dataclasses import dataclass

from results import Workload


@dataclass
class Workloads:
    #: Beside the peers. The last is also that of the plot and of the whole command.
    compared: list[Workload]
    #: Series in which one thing grows.
    growth: dict[str, list[Workload]]
    #: Where dispatches are longest.
    largest: Workload


def workloads_of(task: str, shrink: int) -> Workloads:
    def workload(width: int, height: int, disparities: int) -> Workload:
        return Workload(width // shrink, height // shrink,
                        disparities // shrink if task == "stereo" else None)

    growth = {"size": [workload(*size, 128) for size in ((640, 480), (1920, 1080), (3840, 2160))]}
    if task == "stereo":
        growth["range"] = [workload(1920, 1080, count) for count in (64, 128, 256, 512)]
    data_set_size = (1024, 436) if task == "flow" else (1242, 375)
    return Workloads([workload(*data_set_size, 128), workload(1920, 1080, 256)], growth,
                     workload(3840, 2160, 512))
