"""Runs clang-tidy on the built sources under the given paths, or on all of them.

Nearly all of its time goes on the standard headers, so the files of a folder are read as one translation
unit. Where their private names clash, the batch is halved until they do not.
"""
import json
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def batches(paths: list[Path]) -> list[list[Path]]:
    """Files that share a folder and their flags. Largest first, so that the cores finish together."""
    groups = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if any(file.is_relative_to(path) for path in paths) and not file.is_relative_to(BUILD):
            groups[file.parent, entry["command"].split(" -o ")[0]].append(file)
    return sorted(groups.values(), key=len, reverse=True)


def clang_tidy(files: list[Path], *options: str) -> subprocess.CompletedProcess[str]:
    # The compiler has had its say on each file alone; here it would warn of one shadowing another.
    flags = ["-w", *(f"-include{file}" for file in files[1:])]
    return subprocess.run(["clang-tidy", "-p", BUILD, "--quiet", *options,
                           *(f"--extra-arg={flag}" for flag in flags), files[0]],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def compile_together(files: list[Path]) -> bool:
    # It will not run with no check at all.
    return clang_tidy(files, "--checks=-*,misc-unused-alias-decls").returncode == 0


def complaints(files: list[Path]) -> str:
    if len(files) > 1 and not compile_together(files):
        return complaints(files[:len(files) // 2]) + complaints(files[len(files) // 2:])
    result = clang_tidy(files, "--checks=-bugprone-suspicious-include")
    return f"In {files[0].parent}:\n{result.stdout}" if result.returncode != 0 else ""


def main() -> int:
    work = batches([Path(word).resolve() for word in sys.argv[1:]] or [ROOT])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [text for text in pool.map(complaints, work) if text]
    print(*failures, f"{sum(map(len, work))} files checked", sep="\n")
    return 1 if failures or not work else 0


if __name__ == "__main__":
    sys.exit(main())
