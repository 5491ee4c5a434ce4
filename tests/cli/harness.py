"""Runs the built program as a user would, with readers and writers that share nothing with it."""
import json
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ASSETS = Path(__file__).resolve().parents[2] / "assets"
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"}


class CommandTest(unittest.TestCase):
    """Each test works in an empty folder, with no display."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_program(self, *words, environment=None, **options):
        inherited = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        return subprocess.run([os.environ["PARALLAX"], *map(str, words)], capture_output=True, text=True,
                              env=inherited | (environment or {}), **options)

    def succeeds(self, *words, **options):
        result = self.run_program(*words, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def figures(self, *words):
        return json.loads(self.succeeds(*words, "--json").stdout)

    def refuses(self, *words, saying, **options):
        """One line that holds every phrase of `saying`, and no file made or changed."""
        before = folder_contents()
        result = self.run_program(*words, **options)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        for phrase in saying:
            self.assertIn(phrase, result.stderr)
        self.assertEqual(folder_contents(), before)


def folder_contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def write_texture(name, size=(96, 64), shift=(0, 0), white=255, maximum=None):
    """A PGM of one endless pattern, moved by `shift` pixels."""
    generator = random.Random(1)
    waves = [(generator.uniform(-top, top), generator.uniform(-top, top), generator.uniform(0, 7))
             for top in (0.1, 0.25, 0.5, 1) for _ in range(5)]

    def brightness(x, y):
        total = sum(math.sin(a * (x - shift[0]) + b * (y - shift[1]) + phase) for a, b, phase in waves)
        return round(white * (0.5 + 0.5 * math.tanh(total / 6)))

    samples = " ".join(str(brightness(x, y)) for y in range(size[1]) for x in range(size[0]))
    Path(name).write_text(f"P2 {size[0]} {size[1]} {maximum or white} {samples}\n")


def write_npy(name, size, channels, samples):
    """Of bytes."""
    header = str({"descr": "|u1", "fortran_order": False, "shape": (*size[::-1], channels)}).ljust(117) + "\n"
    Path(name).write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", 118) + header.encode() + bytes(samples))


def write_flo(name, size, vectors):
    Path(name).write_bytes(b"PIEH" + struct.pack("<2i", *size)
                           + b"".join(struct.pack("<2f", *vector) for vector in vectors))


def read_flo(name):
    return list(struct.iter_unpack("<2f", Path(name).read_bytes()[12:]))


def write_pfm(name, rows):
    samples = b"".join(struct.pack(f"<{len(row)}f", *row) for row in reversed(rows))
    Path(name).write_bytes(f"Pf\n{len(rows[0])} {len(rows)}\n-1\n".encode() + samples)


def read_pfm(name):
    """Rows, top first."""
    _, size, _, samples = Path(name).read_bytes().split(b"\n", 3)
    return [list(row) for row in struct.iter_unpack(f"<{int(size.split()[0])}f", samples)][::-1]


def read_ppm(name):
    return list(struct.iter_unpack("3B", Path(name).read_bytes().split(b"\n", 3)[3]))
