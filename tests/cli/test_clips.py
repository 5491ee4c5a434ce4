import os
import pty
import resource
import shutil
import signal
import statistics
import struct
import subprocess
import time
import unittest
from pathlib import Path

from harness import CommandTest, read_flo, read_pfm, write_npy, write_texture
from test_cameras import OPENCV
from video import grey_levels, read_y4m, y4m_of

SIZE = (48, 32)
FAST = ("--preset", "fast")


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def motions_in(folder):
    return [round(statistics.median(u for u, _ in read_flo(path))) for path in sorted(Path(folder).iterdir())]


class ClipTest(CommandTest):
    """Five frames, 8 to 12, that move by 1, 2, 3 and 4 pixels."""

    def setUp(self):
        super().setUp()
        Path("in").mkdir()
        self.frames = [f"in/f{number}.pgm" for number in range(8, 13)]
        for name, shift in zip(self.frames, (0, 1, 3, 6, 10)):
            write_texture(name, SIZE, (shift, 0))
        self.stream = y4m_of(SIZE, map(grey_levels, self.frames))
        Path("clip.y4m").write_bytes(self.stream)

    def flow(self, source, folder, *flags, **options):
        return self.succeeds("flow", "-o", f"{folder}/%06d.flo", *FAST, *flags, source, **options)

    def start(self, *words, **options):
        process = subprocess.Popen([os.environ["PARALLAX"], *words], **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process


class FlowClipTest(ClipTest):
    def test_every_kind_of_source_gives_the_bytes_of_a_pair(self):
        Path("in/notes.txt").write_text("P2: not a frame")
        self.assertNotIn("cut", self.flow("in", "folder").stderr)
        self.assertEqual(motions_in("folder"), [1, 2, 3, 4])
        self.flow("in/f%d.pgm", "pattern")
        self.flow("clip.y4m", "file")
        with subprocess.Popen(["cat", "clip.y4m"], stdout=subprocess.PIPE) as cat:
            self.flow("-", "piped", stdin=cat.stdout)
        for folder in ("pattern", "file", "piped"):
            self.assertEqual(files_in(folder), files_in("folder"))
        self.succeeds("flow", *self.frames[2:4], "-o", "pair.flo", *FAST)
        self.assertEqual(Path("pair.flo").read_bytes(), files_in("folder")["000002.flo"])

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_the_recipe_for_gnu_parallel(self):
        self.flow("clip.y4m", "whole")
        # As in docs/video.md, with parts of three frames and one device.
        recipe = ('seq 0 3 8 | parallel -j 2 "$PARALLAX" flow clip.y4m -o parts/%06d.flo --skip-existing '
                  "--frames '{}:$(({} + 3))' --device '$((({%} - 1) % 1))' --preset fast")
        subprocess.run(recipe, shell=True, check=True, env=os.environ | {"PARALLEL_HOME": "."})
        self.assertEqual(files_in("parts"), files_in("whole"))

    def test_a_cut_is_reported_and_does_not_seed(self):
        upside_down = [grey_levels(name)[::-1] for name in self.frames]
        Path("cut.y4m").write_bytes(y4m_of(SIZE, [*map(grey_levels, self.frames[:3]), *upside_down[:2]]))
        self.flow("cut.y4m", "plain")
        self.assertIn("cut between frames 2 and 3", self.flow("cut.y4m", "seeded", "--warm-start").stderr)
        same = [files_in("plain")[name] == data for name, data in sorted(files_in("seeded").items())]
        self.assertEqual((same[0], same[1], same[3]), (True, False, True))

    def test_an_interrupted_job_leaves_whole_files_and_resumes(self):
        self.flow("clip.y4m", "whole")
        for ending in (signal.SIGINT, signal.SIGKILL):
            folder = Path(ending.name)
            process = self.start("flow", "-", "-o", f"{folder}/%06d.flo", *FAST, stdin=subprocess.PIPE,
                                 stderr=subprocess.DEVNULL,
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            process.stdin.write(self.stream[:-2000])
            process.stdin.flush()
            while not (folder / "000001.flo").exists() or not (folder / "000000.flo").exists():
                self.assertIsNone(process.poll())
                time.sleep(0.02)
            process.send_signal(ending)
            self.assertEqual(process.wait(60), -ending)
            self.assertEqual(sorted(files_in(folder)), ["000000.flo", "000001.flo"])
            written = (folder / "000000.flo").stat().st_ino
            self.flow("clip.y4m", folder, "--skip-existing")
            self.assertEqual(files_in(folder), files_in("whole"))
            self.assertEqual((folder / "000000.flo").stat().st_ino, written)

    def test_a_full_disk_leaves_no_part_of_a_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        for output in (("-o", "out/%d.flo"), ("--picture", "out/flow.y4m")):
            result = self.run_program("flow", "clip.y4m", *output, *FAST, preexec_fn=limit)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, r"out/\S+: cannot write")
            self.assertEqual(files_in("out"), {})

    def test_a_bad_frame_is_named_and_those_before_it_are_kept(self):
        Path("short.y4m").write_bytes(self.stream[:-2000])
        write_texture(self.frames[3], (20, 20))
        for source, name in (("short.y4m", "frame 3 of short.y4m"), ("in", "in/f11.pgm is 20x20")):
            result = self.run_program("flow", source, "-o", f"{source}-out/%d.flo", *FAST)
            self.assertEqual(result.returncode, 1)
            self.assertIn(name, result.stderr)
            self.assertEqual(motions_in(f"{source}-out"), [1, 2])

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.assertEqual(self.start("flow", "in", "-o", "out/%d.flo", *FAST, stderr=theirs).wait(), 0)
        self.assertRegex(os.read(ours, 4096).decode(), r"\[#+\] 4/4 frames, [\d.]+ frames/s, 0:00 left")

    def test_refusals(self):
        self.refuses("flow", "in", "-o", "out.flo", saying=["--output", "%06d.flo"])
        self.refuses("flow", "in", "-o", "in/%d.png", saying=["among the input's frames"])
        self.refuses("flow", "in", "--picture", "a.y4m", "--frames", ":2", "--skip-existing",
                     saying=["a.y4m", "its own name"])
        for number in (100, 101):
            shutil.copy(self.frames[0], f"{number}.png")
        self.refuses("flow", "%d.png", "-o", "./%02d.png", saying=["among the input's frames"])
        self.refuses("flow", "clip.y4m", "--picture", "./clip.y4m", saying=["would overwrite an input"])
        self.refuses("flow", "in", "-o", "%d.flo", "--backward", "%d.flo", saying=["would overwrite"])
        self.refuses("flow", "in", "-o", "%d.flo", "--frames", "3:3", saying=["--frames", "takes none"])
        self.refuses("flow", self.frames[0], "-o", "out.flo", saying=["single frame"])
        self.refuses("flow", *self.frames[:2], "-o", "out.flo", "--warm-start",
                     saying=["--warm-start", "a clip"])
        os.link(self.frames[4], "3.png")
        self.refuses("flow", "in", "-o", "%d.png", saying=["3.png", "would overwrite an input"])
        os.remove(self.frames[2])
        self.refuses("flow", "in/f%d.pgm", "-o", "%d.flo", saying=["in/f10.pgm", "missing"])


class StereoClipTest(ClipTest):
    def test_two_sequences_and_side_by_side(self):
        write_texture("left.pgm", SIZE, (12, 0))
        left, rights = grey_levels("left.pgm"), [grey_levels(name) for name in self.frames]
        Path("left.y4m").write_bytes(y4m_of(SIZE, [left] * 5))
        both = [b"".join(view[at:at + 48] for at in range(0, len(left), 48) for view in (left, right))
                for right in rights]
        Path("both.y4m").write_bytes(y4m_of((96, 32), both))
        result = self.succeeds("stereo", "left.y4m", "in", "-o", "two/%d.pfm", *FAST)
        self.assertIn("for the first frame", result.stderr)
        found = [statistics.median(read_pfm(f"two/{number}.pfm")[16][16:]) for number in range(5)]
        self.assertEqual([round(value) for value in found], [12, 11, 9, 6, 2])
        for frames in (":3", "3:"):
            self.succeeds("stereo", "both.y4m", "--side-by-side", "-o", "one/%d.pfm", "--frames", frames,
                          *FAST)
        self.assertEqual(files_in("one"), files_in("two"))
        os.remove(self.frames[4])
        self.refuses("stereo", "left.y4m", "in", "-o", "new/%d.pfm", "--frames", ":2",
                     saying=["left.y4m has 5 frames and in has 4"])
        with subprocess.Popen(["cat", "left.y4m"], stdout=subprocess.PIPE) as cat:
            result = self.run_program("stereo", "-", "in", "-o", "two/%d.pfm", "--skip-existing", *FAST,
                                      stdin=cat.stdout)
        self.assertEqual(result.returncode, 1)
        self.assertIn("frame 4 of standard input has no partner", result.stderr)

    def test_a_part_decides_about_the_cameras_as_the_whole_does(self):
        Path("rig.yml").write_text(OPENCV)
        # The first pair is rectified already, and the second would be warped on its own.
        for number, rows_apart in enumerate((0, 3)):
            write_texture(f"l{number}.pgm")
            write_texture(f"r{number}.pgm", shift=(-20, rows_apart))
        command = ("stereo", "l%d.pgm", "r%d.pgm", "--calibration", "rig.yml", "--disparities", 32, *FAST)
        self.succeeds(*command, "-o", "whole/%d.pfm")
        self.assertIn("--rectified", self.succeeds(*command, "-o", "part/%d.pfm", "--frames", "1:").stderr)
        self.assertEqual(files_in("part"), {"1.pfm": files_in("whole")["1.pfm"]})
        os.remove("part/1.pfm")
        Path("part/0.pfm").write_text("kept")
        self.succeeds(*command, "-o", "part/%d.pfm", "--skip-existing")
        self.assertEqual(files_in("part"), files_in("whole") | {"0.pfm": b"kept"})


class SlowMotionTest(ClipTest):
    def test_a_video_keeps_its_frames_and_its_rate(self):
        self.succeeds("interpolate", "clip.y4m", "--factor", 3, "-o", "slow.y4m", *FAST)
        header, frames = read_y4m("slow.y4m")
        self.assertIn(b"F30000:1001", header)
        self.assertEqual(len(frames), 13)
        # The motion is n (n + 1) / 2, which a curve follows and a straight line misses by 0.11.
        for number, shift, bound in ((6, 3, 0.5), (7, 35 / 9, 1.5)):
            write_texture("truth.pgm", SIZE, (shift, 0))
            errors = [abs((got - 16) * 255 / 219 - true)
                      for got, true in zip(frames[number], grey_levels("truth.pgm"))]
            self.assertLess(statistics.median(errors), bound)

    def test_parts_give_the_bytes_of_the_whole(self):
        command = ("interpolate", "in", "--factor", 3, *FAST, "-o")
        self.succeeds(*command, "whole/%02d.png")
        for frames in ("0:2", "2:"):
            self.succeeds(*command, "parts/%02d.png", "--frames", frames)
        self.assertEqual(len(files_in("whole")), 13)
        self.assertEqual(files_in("parts"), files_in("whole"))
        for name in ("00.png", "11.png"):
            os.remove(f"parts/{name}")
        self.succeeds(*command, "parts/%02d.png", "--skip-existing")
        self.assertEqual(files_in("parts"), files_in("whole"))

    def test_numbered_pictures_keep_the_input_s_own_values(self):
        for white in (255, 1023, 65535):
            for name, shift in zip(self.frames, (0, 1, 3, 6, 10)):
                write_texture(name, SIZE, (shift, 0), white=white, maximum=255 if white == 255 else 65535)
            self.succeeds("interpolate", "in", "-o", "out/%d.ppm", *FAST)
            for number, name in enumerate(self.frames):
                data = Path(f"out/{2 * number}.ppm").read_bytes().split(b"\n", 3)[3]
                reds = [pixel[0] for pixel in struct.iter_unpack("3B" if white == 255 else ">3H", data)]
                self.assertTrue(reds == list(map(int, Path(name).read_text().split()[4:])), (white, name))

    def test_alpha_that_the_output_cannot_hold_is_left_out_with_a_warning(self):
        for number, name in enumerate(self.frames[:3]):
            pixels = [(level, 255 - level, 90, place % 256) for place, level in enumerate(grey_levels(name))]
            for channels in (3, 4):
                write_npy(f"{channels}-{number}.npy", SIZE, channels,
                          [sample for pixel in pixels for sample in pixel[:channels]])
        for sources, output in ((["0", "1"], "a.ppm"), (["0", "1"], "a.pfm"), (["%d"], "%d.ppm"),
                                (["%d"], "a.y4m")):
            for channels in (3, 4):
                Path(f"out{channels}").mkdir(exist_ok=True)
                result = self.succeeds("interpolate", *(f"{channels}-{source}.npy" for source in sources),
                                       "-o", f"out{channels}/{output}", *FAST)
                self.assertEqual(result.stderr.count("alpha of 4-0.npy is left out"), channels == 4)
                self.assertEqual(result.stderr.count("alpha"), channels == 4)
        self.assertEqual(files_in("out4"), files_in("out3"))
        pair = ("interpolate", "3-0.npy", "4-1.npy", *FAST, "-o")
        self.assertIn("alpha of 4-1.npy", self.succeeds(*pair, "b.ppm").stderr)
        self.assertNotIn("alpha", self.succeeds(*pair, "b.png").stderr)

    def test_10_bits_fill_a_video(self):
        self.succeeds("interpolate", "in", "-o", "8.y4m", *FAST)
        for name, shift in zip(self.frames, (0, 1, 3, 6, 10)):
            write_texture(name, SIZE, (shift, 0), white=1023, maximum=65535)
        self.succeeds("interpolate", "in", "-o", "10.y4m", *FAST)
        self.assertEqual(len(read_y4m("10.y4m")[1]), 9)
        for eight, ten in zip(read_y4m("8.y4m")[1], read_y4m("10.y4m")[1]):
            self.assertAlmostEqual(statistics.mean(eight), statistics.mean(ten), delta=1)
        write_texture(self.frames[4], SIZE, (10, 0), white=4095, maximum=65535)
        self.assertIn("white at 1023", self.succeeds("interpolate", "in", "-o", "10.y4m", *FAST).stderr)

    def test_a_bad_frame_says_what_is_lost(self):
        Path(self.frames[4]).write_text("P2")
        for output, phrase in (("out/%d.png", "input's frame 2"), ("out/a.y4m", "a.y4m was not written")):
            result = self.run_program("interpolate", "in", "-o", output, *FAST)
            self.assertEqual(result.returncode, 1)
            self.assertIn(phrase, result.stderr)
            self.assertEqual(sorted(files_in("out")), [f"{number}.png" for number in range(5)])

    def test_12_bits_stay_12_bits(self):
        for name, shift in (("a.pgm", 0), ("b.pgm", 8), ("truth.pgm", 2)):
            write_texture(name, SIZE, (shift, 0), white=4095, maximum=65535)
        self.succeeds("interpolate", "a.pgm", "b.pgm", "--at", 0.25, "-o", "mid.ppm")
        samples = Path("mid.ppm").read_bytes().split(b"\n", 3)[3]
        truth = map(int, Path("truth.pgm").read_text().split()[4:])
        errors = [abs(256 * high + low - true) for high, low, true in zip(samples[::6], samples[1::6], truth)]
        self.assertLess(statistics.median(errors), 30)

    def test_refusals(self):
        self.refuses("interpolate", *self.frames[:2], "-o", "a.png", "--at", 2, saying=["--at", "0 to 1"])
        self.refuses("interpolate", *self.frames[:2], "-o", "a.png", "--factor", 4, saying=["a clip"])
        self.refuses("interpolate", "in", "-o", "a.y4m", "--at", 0.5, saying=["--at", "--factor"])
        self.refuses("interpolate", "in", "-o", "%d.png", "--fps", 50, saying=["--fps", "a video"])
        self.refuses("interpolate", "in", "-o", "a.y4m", "--to-fps", 50, "--factor", 3, saying=["--factor"])
        self.refuses("interpolate", "in", "-o", "a.y4m", "--to-fps", "60/0", saying=["--to-fps"])
        self.refuses("interpolate", "in", "-o", "a.y4m", "--codec", "ffv1", saying=["--codec", ".mkv"])
        Path("fields.y4m").write_bytes(self.stream.replace(b" Cmono", b" It Cmono"))
        self.refuses("interpolate", "fields.y4m", "-o", "a.y4m", saying=["interlaced", "bwdif"])

    def assert_shifts(self, name, shifts):
        """The frames of a YUV4MPEG file show the texture at these shifts."""
        frames = read_y4m(name)[1]
        self.assertEqual(len(frames), len(shifts))
        for frame, shift in zip(frames, shifts):
            write_texture("truth.pgm", SIZE, (shift, 0))
            errors = [abs((got - 16) * 255 / 219 - true)
                      for got, true in zip(frame, grey_levels("truth.pgm"))]
            self.assertLess(statistics.median(errors), 2, shift)

    def write_pan(self, shifts):
        frames = []
        for shift in shifts:
            write_texture("view.pgm", SIZE, (shift, 0))
            frames.append(grey_levels("view.pgm"))
        Path("pan.y4m").write_bytes(y4m_of(SIZE, frames))

    def test_any_rate_and_any_speed(self):
        self.write_pan([0, 2.5, 5, 7.5])
        self.succeeds("interpolate", "pan.y4m", "--from-fps", "24000/1001", "--to-fps", "60000/1001",
                      "-o", "sixty.y4m", *FAST)
        self.assert_shifts("sixty.y4m", [0, 1, 2, 3, 4, 5, 6, 7, 7.5, 7.5])
        self.succeeds("interpolate", "pan.y4m", "--speed", 0.4, "-o", "slow.y4m", *FAST)
        (sixty, frames), (slow, slow_frames) = read_y4m("sixty.y4m"), read_y4m("slow.y4m")
        self.assertEqual((sixty.split()[3], slow.split()[3]), (b"F60000:1001", b"F30000:1001"))
        self.assertEqual(slow_frames, frames)

    def test_repeats_are_noticed_and_on_request_replaced(self):
        self.write_pan([0, 0, 0, 3, 3, 3, 6])
        command = ("interpolate", "pan.y4m", *FAST, "-o")
        self.assertRegex(self.succeeds(*command, "a.y4m").stderr,
                         "4 frames, from frame 1 .* --replace-repeats")
        self.succeeds(*command, "a.y4m", "--replace-repeats")
        self.assert_shifts("a.y4m", [number / 2 for number in range(13)])
