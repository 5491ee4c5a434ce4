"""Runs clang-tidy on the built sources under the given paths, or on all of them.

Nearly all of its time goes on the standard headers, so many files are read as one translation unit. A file
whose private names clash with another's waits for the next unit.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
TEST_NAMESPACE = "namespace parallax::test {"


@dataclass
class Group:
    files: list[Path] = field(default_factory=list)
    # The include paths, defines and language level of them all; a dict keeps their order.
    flags: dict[str, None] = field(default_factory=dict)


def groups(paths: list[Path]) -> list[Group]:
    """One for each top folder and language."""
    found: dict[tuple[str, str], Group] = defaultdict(Group)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if any(file.is_relative_to(path) for path in paths) and not file.is_relative_to(BUILD):
            group = found[file.relative_to(ROOT).parts[0], file.suffix]
            group.files.append(file)
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            group.flags |= {word: None for word in words if word.startswith(("-I", "-isystem", "-D", "-std"))}
    return list(found.values())


def inclusion(file: Path, number: int, scratch: Path) -> str:
    """A test, or a file that opens no named namespace, gets one in which nothing can clash."""
    text = file.read_text()
    line = '#include "{}" // NOLINT(bugprone-suspicious-include)\n'
    if file.name.endswith("_test.cpp") and TEST_NAMESPACE in text:
        copy = scratch / file.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text.replace(TEST_NAMESPACE, f"namespace parallax::test::file_{number} {{"))
        return line.format(copy)
    if re.search(r"^(namespace \w|int main\(|#define|#if)", text, re.MULTILINE):
        return line.format(file)
    headers = "".join(re.findall(r"^#include .*\n", text, re.MULTILINE))
    return f"{headers}namespace file_{number} {{\n{line.format(file)}}}\n"


def clang_tidy(files: list[Path], group: Group, checks: str) -> subprocess.CompletedProcess[str]:
    *others, last = files
    with tempfile.TemporaryDirectory() as scratch:
        unit = Path(scratch, "unit.hpp")
        unit.write_text("".join(inclusion(file, number, Path(scratch)) for number, file in enumerate(others)))
        # The compiler has had its say on each file alone; here it would warn of one shadowing another.
        result = subprocess.run(["clang-tidy", "--quiet", f"--checks={checks}", last, "--", *group.flags,
                                 "-w", "-ferror-limit=0", "-include", unit],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    result.stdout = result.stdout.replace(scratch, str(ROOT))
    return result


def clashing(files: list[Path], group: Group) -> list[Path]:
    """Some of the files that do not compile after the others, but never the first."""
    # It will not run with no check at all.
    result = clang_tidy(files, group, "-*,misc-unused-alias-decls")
    if result.returncode == 0:
        return []
    blamed = set(re.findall(r"^(\S+):\d+:\d+: error:", result.stdout, re.MULTILINE))
    return [file for file in files[1:] if str(file) in blamed] or files[(len(files) + 1) // 2:]


def complaints(group: Group) -> str:
    text = ""
    waiting = group.files
    while waiting:
        programs = [file for file in waiting if "int main(" in file.read_text()]
        files = [file for file in waiting if file not in programs] or programs[:1]
        while len(files) > 1 and (clashes := clashing(files, group)):
            files = [file for file in files if file not in clashes]
        result = clang_tidy(files, group, "")
        text += result.stdout if result.returncode != 0 else ""
        waiting = [file for file in waiting if file not in files]
    return text


def main() -> int:
    work = groups([Path(word).resolve() for word in sys.argv[1:]] or [ROOT])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [text for text in pool.map(complaints, work) if text]
    print(*failures, f"{sum(len(group.files) for group in work)} files checked", sep="\n")
    return 1 if failures or not work else 0


if __name__ == "__main__":
    sys.exit(main())
