"""The Windows programs, run under Wine as a user would run them."""
import json
import math
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ["PROGRAMS"])
FAST = ("--preset", "fast")
# No Windows code page but UTF-8 holds all of it.
PLACE = "déjà 视差 кадр 🎥"
# The low byte of STATUS_CONTROL_C_EXIT, which is all that Linux passes on.
INTERRUPTED = 0xC000013A & 0xFF
WIDTH, HEIGHT = 64, 48
# Seconds after which a program is taken to hang.
PATIENCE = 300
FLO_BYTES = 12 + 8 * WIDTH * HEIGHT
# A stream in text mode would change these line ends, and end at the Ctrl-Z.
AWKWARD_ROW = b"\r\n\x1a\n" * (WIDTH // 4)


def command(*words, program="parallax"):
    return ["wine", PROGRAMS / f"{program}.exe", *words]


def moving_waves(frames):
    """As YUV4MPEG."""
    def frame(shift):
        waves = (math.sin(0.4 * (x - shift) + 0.2 * y) + math.sin(0.1 * (x - shift) - 0.5 * y)
                 for y in range(HEIGHT - 1) for x in range(WIDTH))
        return bytes(round(128 + 60 * wave) for wave in waves) + AWKWARD_ROW

    return (f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F25:1 Cmono XCOLORRANGE=FULL\n".encode()
            + b"".join(b"FRAME\n" + frame(shift) for shift in range(frames)))


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


class WineTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def succeeds(self, *words, program="parallax", **options):
        result = subprocess.run(command(*words, program=program), capture_output=True,
                                timeout=PATIENCE, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def complaint(self, *words, **options):
        result = subprocess.run(command(*words), capture_output=True, encoding="utf-8", **options)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr

    def test_the_sample_in_a_folder_with_letters_of_many_scripts(self):
        shutil.copytree(ROOT / "assets", PLACE)

        def scores(result, truth):
            return json.loads(self.succeeds("eval", f"{PLACE}\\{result}", f"{PLACE}\\{truth}.png", "--json",
                                            "--mask", f"{PLACE}\\{truth}-visible.png"))

        self.succeeds("flow", f"{PLACE}\\first.png", f"{PLACE}\\second.png", "-o", f"{PLACE}\\流.flo")
        self.succeeds("stereo", f"{PLACE}/first.png", f"{PLACE}/right.png", "-o", f"{PLACE}/差.pfm")
        self.assertEqual(files_in(PLACE).keys() - files_in(ROOT / "assets").keys(), {"流.flo", "差.pfm"})
        # The bounds that the programs for Linux are held to.
        self.assertLess(scores("流.flo", "flow")["epe"], 0.8)
        self.assertLess(scores("差.pfm", "disparity")["bad_1"], 5)

    def test_the_generator_and_a_folder_of_frames(self):
        self.succeeds(PLACE, "--width", "64", program="parallax-sample")
        Path("帧").mkdir()
        for number, name in enumerate(("first", "second", "first")):
            shutil.copy(f"{PLACE}/{name}.png", f"帧/я{number}.png")
        self.succeeds("flow", "帧", "-o", "é\\{stem}.flo", *FAST)
        self.assertEqual(sorted(files_in("é")), ["я0.flo", "я1.flo"])
        self.succeeds("flow", "帧", "-o", "NUL", *FAST)
        self.assertIn("would overwrite",
                      self.complaint("interpolate", "帧/я0.png", "帧/я1.png", "-o", "帧\\Я1.PNG"))

    def test_pipes_carry_the_bytes_that_files_do(self):
        clip = moving_waves(3)
        Path("in.y4m").write_bytes(clip)
        self.succeeds("interpolate", "in.y4m", "-o", "out.y4m", *FAST)
        piped = self.succeeds("interpolate", "-", "-o", "-", *FAST, input=clip)
        self.assertEqual(piped, Path("out.y4m").read_bytes())
        self.assertEqual(piped.count(b"FRAME\n"), 5)
        with open("in.y4m", "rb") as redirected:
            self.assertEqual(self.succeeds("interpolate", "-", "-o", "-", *FAST, stdin=redirected), piped)

    def stop_midway(self, ending):
        """Runs a long job with files and a video, and returns its status and what it said."""
        header, frames = moving_waves(10).split(b"\n", 1)
        Path("in.y4m").write_bytes(header + b"\n" + frames * 1000)
        job = command("flow", "in.y4m", "-o", "out/%d.flo", "--picture", "out/video.y4m", *FAST)
        process = subprocess.Popen(job, stderr=subprocess.PIPE, encoding="utf-8",
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.kill)
        while not all(Path(f"out/{number}.flo").exists() for number in range(3)):
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        process.send_signal(ending)
        said = process.communicate()[1]
        # Wine closes a dead program's files a moment later, and before it starts the next program.
        self.succeeds("--version")
        for name, contents in files_in("out").items():
            self.assertRegex(name, r"^\d+\.flo$")
            self.assertEqual(len(contents), FLO_BYTES)
        return process.returncode, said

    def test_ctrl_c_leaves_whole_files_and_the_job_resumes(self):
        status, said = self.stop_midway(signal.SIGINT)
        self.assertEqual(status, INTERRUPTED)
        self.assertIn("interrupted; the files that exist are whole", said)
        kept = Path("out/0.flo").stat()
        second = Path("out/1.flo").read_bytes()
        Path("out/1.flo").unlink()
        self.succeeds("flow", "in.y4m", "-o", "out/%d.flo", "--frames", ":3", "--skip-existing", *FAST)
        self.assertEqual(Path("out/0.flo").stat().st_mtime_ns, kept.st_mtime_ns)
        self.assertEqual(Path("out/1.flo").read_bytes(), second)

    def test_a_killed_job_leaves_no_part_of_a_file(self):
        self.assertEqual(self.stop_midway(signal.SIGKILL)[0], -signal.SIGKILL)

    def test_what_is_missing_is_named(self):
        Path("in.y4m").write_bytes(moving_waves(2))
        self.assertIn("视.png: cannot read: No such file",
                      self.complaint("flow", "视.png", "视.png", "-o", "a.flo"))
        self.assertIn("built without FFmpeg", self.complaint("interpolate", "in.y4m", "-o", "out.mp4"))
        self.assertIn("there is no device 1", self.complaint("flow", "in.y4m", "-o", "NUL", "--device", "1"))
        self.assertIn("does not offer OpenGL 4.5", self.complaint(
            "flow", "in.y4m", "-o", "NUL", env=os.environ | {"MESA_GL_VERSION_OVERRIDE": "3.3"}))
        self.assertEqual(list(files_in(".")), ["in.y4m"])

    def test_the_c_library_exports_its_header_and_nothing_else(self):
        library = PROGRAMS / "libparallax-c.dll"
        listing = subprocess.check_output([os.environ["OBJDUMP"], "-p", library], text=True)
        exported = re.findall(r"^\t\[ *\d+\] (\S+)$", listing, re.MULTILINE)
        header = (ROOT / "include/parallax/parallax.h").read_text()
        self.assertIn("parallax_message", exported)
        self.assertCountEqual(exported, re.findall(r"^PARALLAX_C_API [^(]*?(\w+)\(", header, re.MULTILINE))
