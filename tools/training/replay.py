"""Trains a network from nothing, through all the stages of a record. Run it again to resume."""
import argparse
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

from .train import read_record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path, help="such as src/learned/flow.json")
    parser.add_argument("folder", type=Path, help="gets a folder for each stage")
    parser.add_argument("--device", default="cuda", help="[cuda]")
    arguments = parser.parse_args()

    start: list[str] = []
    for number, stage in enumerate(read_record(arguments.record), start=1):
        # A stage that ended by the clock gets as many steps, whatever this GPU's speed. One that was broken
        # off had not let its rate fall.
        settings = replace(stage.settings, steps=stage.steps_done, minutes=0,
                           decay=stage.settings.decay if stage.progress >= 1 else 0)
        folder = arguments.folder / f"stage-{number}"
        record, weights = folder / f"{stage.task}.json", folder / f"{stage.task}.weights"
        earlier = read_record(record)[-1] if record.exists() else None
        if earlier and earlier.settings != settings:
            raise SystemExit(f"{folder} holds a stage with other settings")
        if not earlier or earlier.progress < 1:
            flags = [f"--{name}={value}" for name, value in asdict(settings).items()]
            command = [sys.executable, "-m", "tools.training.train", stage.task, folder, *start, *flags]
            if subprocess.run([*command, f"--device={arguments.device}"]).returncode != 0:
                raise SystemExit(f"stage {number} did not finish")
        start = [f"--start={weights}"]
    print(f"The weights are in {weights}")


if __name__ == "__main__":
    main()
