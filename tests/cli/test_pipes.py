"""Results on standard output, as one .npy after another."""
import ast
import io
import math
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
from pathlib import Path

from harness import write_texture
from test_cameras import MIDDLEBURY
from test_clips import FAST, ClipTest, files_in
from video import grey_levels, y4m_of

PATIENCE = 120


def read_npy(stream):
    """The shape and the values of the next array."""
    assert stream.read(8) == b"\x93NUMPY\x01\x00"
    header = ast.literal_eval(stream.read(*struct.unpack("<H", stream.read(2))).decode())
    assert (header["descr"], header["fortran_order"]) == ("<f4", False)
    count = math.prod(header["shape"])
    return header["shape"], struct.unpack(f"<{count}f", stream.read(4 * count))


class PipeTest(ClipTest):
    def piped(self, *words):
        return subprocess.run([os.environ["PARALLAX"], *map(str, words), *FAST], capture_output=True,
                              check=True).stdout

    def test_the_bytes_are_those_of_the_files(self):
        piped = self.piped("flow", "clip.y4m", "-o", "-", "--picture", "colours.y4m", "--timing")
        self.succeeds("flow", "clip.y4m", "-o", "out/%d.npy", *FAST)
        arrays = [data for _, data in sorted(files_in("out").items())]
        self.assertEqual((len(arrays), piped), (4, b"".join(arrays)))
        self.assertEqual(self.piped("flow", "in", "-o", "-", "--frames", "1:3"), arrays[1] + arrays[2])
        self.assertEqual(self.piped("flow", *self.frames[:2], "-o", "-", "--timing"), arrays[0])
        self.succeeds("flow", *self.frames[:2], "-o", "pair.flo", *FAST)
        self.succeeds("convert", "pair.flo", "pair.npy")
        self.assertEqual(Path("pair.npy").read_bytes(), arrays[0])

    def test_each_result_arrives_before_the_next_frame_is_given(self):
        process = self.start("flow", "-", "-o", "-", *FAST, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                             stderr=subprocess.DEVNULL)
        header, *frames = self.stream.split(b"FRAME\n")
        process.stdin.write(header + b"FRAME\n" + frames[0])
        for motion, frame in enumerate(frames[1:], 1):
            process.stdin.write(b"FRAME\n" + frame)
            process.stdin.flush()
            self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
            shape, values = read_npy(process.stdout)
            self.assertEqual((shape, round(statistics.median(values[::2]))), ((32, 48, 2), motion))
        self.assertEqual(process.communicate(), (b"", None))
        self.assertEqual(process.returncode, 0)

    def test_a_part_of_a_stereo_clip_pipes_only_its_own_depth(self):
        pictures = []
        for shift in (0, -20, -10):
            write_texture("view.pgm", shift=(shift, 0))
            pictures.append(grey_levels("view.pgm"))
        Path("l.y4m").write_bytes(y4m_of((96, 64), [pictures[0]] * 2))
        Path("r.y4m").write_bytes(y4m_of((96, 64), pictures[1:]))
        Path("calib.txt").write_text(MIDDLEBURY)
        stream = io.BytesIO(self.piped("stereo", "l.y4m", "r.y4m", "--calibration", "calib.txt",
                                       "--depth", "-", "--frames", "1:"))
        shape, values = read_npy(stream)
        self.assertEqual((shape, stream.read()), ((64, 96), b""))
        self.assertAlmostEqual(statistics.median(values), 1000 * 100 / (10 + 30), delta=10)

    def test_a_signal_ends_a_job_whose_reader_has_stalled(self):
        # One result is more than the 1 MiB to which the program widens its pipe.
        Path("big.y4m").write_bytes(y4m_of((512, 288), [bytes(512 * 288)] * 3))
        process = self.start("flow", "big.y4m", "-o", "-", *FAST, stdout=subprocess.PIPE,
                             stderr=subprocess.DEVNULL)
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)

    def test_a_closed_stream_does_not_spill_into_a_file(self):
        def run_closed(*flags):
            process = self.start("flow", "in", *FAST, *flags, preexec_fn=lambda: os.closerange(1, 3))
            return process.wait(PATIENCE)

        self.assertEqual(run_closed("--picture", "a.y4m", "-o", "-"), 1)
        self.assertFalse(Path("a.y4m").exists())
        self.assertEqual(run_closed("--picture", "a.y4m", "--timing"), 0)
        self.succeeds("flow", "in", *FAST, "--picture", "b.y4m")
        self.assertEqual(Path("a.y4m").read_bytes(), Path("b.y4m").read_bytes())

    def test_refusals(self):
        for flag in ("--backward", "--picture"):
            self.refuses("flow", "in", "-o", "-", flag, "-", saying=["standard output", "only one"])
        self.refuses("flow", "in", "-o", "%d.flo", "--timing-json", "t.json", saying=["a single pair"])
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        process = self.start("flow", "in", "-o", "-", stdout=theirs, stderr=subprocess.PIPE)
        self.assertIn(b"is a terminal", process.stderr.read())
        self.assertEqual(process.wait(), 1)
