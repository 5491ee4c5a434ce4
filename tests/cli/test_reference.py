"""The reference of options, the man page and the completions, as the build wrote them."""
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ASSETS, CommandTest

WRITTEN = Path(os.environ["PARALLAX"]).parent / "tools" / "reference"
# Each prints what its shell offers for the last of the words that follow the script's file.
BASH = """source "$0"; compopt() { echo a.png; }; COMP_WORDS=(parallax "$@"); COMP_CWORD=$#
          _parallax parallax "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[@]}" """
FISH = """source $argv[1]; complete -C "parallax $argv[2..-1]" | cut -f 1"""


class ReferenceTest(CommandTest):
    def flags_by_command(self):
        commands = re.findall(r"^  parallax ((?:bench )?\w+)", self.succeeds("--help").stdout, re.MULTILINE)
        self.assertIn("bench flow", commands)
        for command in commands:
            text = self.succeeds(*command.split(), "--help").stdout
            yield command, set(re.findall(r"^  (?:-\w, ?)?(--[a-z-]+)", text, re.MULTILINE))

    def check_completion(self, *shell):
        def offers(*words):
            done = subprocess.run([*shell, *words], capture_output=True, text=True, check=True,
                                  env=os.environ | {"HOME": str(Path("home").resolve())})
            self.assertEqual(done.stderr, "")
            return set(done.stdout.split())

        Path("a.png").touch()
        self.assertEqual(offers("re"), {"refine", "rectify"})
        self.assertEqual(offers("bench", ""), {"flow", "stereo"})
        self.assertEqual(offers("flow", "a.png", "--preset", ""), {"fast", "balanced", "best", "precise"})
        self.assertEqual(offers("bench", "stereo", "--method", "b"), {"bm", "bp", "box", "bilateral"})
        self.assertEqual(offers("rectify", "--lens", "f"), {"fisheye"})
        self.assertEqual(offers("flow", "--patch-size", ""), set())
        self.assertEqual(offers("flow", "--mask", "a"), {"a.png"})
        self.assertEqual(offers("flow", "--alpha", "a"), {"a.png"})
        for command, flags in self.flags_by_command():
            self.assertEqual(offers(*command.split(), "--"), flags, command)

    def test_the_committed_page_is_current(self):
        committed = (ASSETS.parent / "docs" / "reference.md").read_text()
        self.assertEqual(committed, (WRITTEN / "reference.md").read_text(),
                         "renew it: cmake --build build --target renew_reference")

    def test_the_pages_have_every_flag(self):
        page = (WRITTEN / "reference.md").read_text()
        man = (WRITTEN / "parallax.1").read_text().replace(r"\-", "-")
        for command, flags in self.flags_by_command():
            for flag in flags - {"--help"}:
                self.assertRegex(page, rf"(?m)^\| `(-\w, )?{flag}[ `]", command)
                self.assertRegex(man, rf'(?m)^\.B "\\&(-\w, )?{flag}[ "]', command)

    def test_bash(self):
        self.check_completion("bash", "-c", BASH, WRITTEN / "parallax.bash")

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        self.check_completion("fish", "--no-config", "-c", FISH, "--", WRITTEN / "parallax.fish")
