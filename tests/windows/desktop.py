"""A private X server, with real input events and screenshots."""
import os
import select
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

WIDTH, HEIGHT = 1360, 800
PATIENCE = 120


def write_png(path, width, height, rgb):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + rgb[3 * width * y:3 * width * (y + 1)] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
                           + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b""))


def near(colour, expected, tolerance=2):
    return all(abs(a - b) <= tolerance for a, b in zip(colour, expected))


class Screenshot:
    def __init__(self, xwd):
        pixels = xwd[-4 * WIDTH * HEIGHT:]
        self.rgb = bytearray(3 * WIDTH * HEIGHT)
        for channel in range(3):
            self.rgb[channel::3] = pixels[2 - channel::4]

    def at(self, x, y):
        return tuple(self.rgb[3 * (y * WIDTH + x):3 * (y * WIDTH + x + 1)])

    def colours(self, left, top, right, bottom):
        return [self.at(x, y) for y in range(top, bottom) for x in range(left, right)]


class DesktopTest(unittest.TestCase):
    """Each test has its own server and an empty folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        self.environment["PATH"] = os.environ["PROGRAMS"] + os.pathsep + os.environ["PATH"]
        # Nothing may reach the desktop of whoever runs the tests.
        self.environment |= {"SDL_VIDEODRIVER": "x11", "XMODIFIERS": "@im=none",
                             "XDG_RUNTIME_DIR": folder.name}
        for bus in "SESSION", "SYSTEM":
            self.environment[f"DBUS_{bus}_BUS_ADDRESS"] = f"unix:path={folder.name}/no-bus"
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, f"{WIDTH}x{HEIGHT}x24", "-fbdir", ".",
                            "-nolisten", "tcp", "-noreset", "-nocursor")
        self.environment["DISPLAY"] = ":" + self.read_line(server)

    def start(self, *words):
        process = subprocess.Popen([*map(str, words)], env=self.environment, stdout=subprocess.PIPE,
                                   bufsize=0)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def read_line(self, process):
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0], "nothing was printed")
        return process.stdout.readline().decode().strip()

    def run_program(self, *words):
        return subprocess.run([*map(str, words)], env=self.environment, capture_output=True, text=True,
                              timeout=PATIENCE)

    def succeeds(self, *words):
        result = self.run_program(*words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def do(self, actions):
        self.succeeds("xdotool", *actions.split())

    def see(self, name, holds):
        """Waits until `holds(screenshot)`, and keeps that screenshot under the name."""
        deadline = time.monotonic() + PATIENCE
        while not (held := holds(shot := Screenshot(Path("Xvfb_screen0").read_bytes()))):
            if time.monotonic() > deadline:
                break
            time.sleep(0.2)
        path = Path(os.environ["SCREENSHOTS"], name + ".png")
        write_png(path, WIDTH, HEIGHT, shot.rgb)
        self.assertTrue(held, f"see {path}")
        return shot
