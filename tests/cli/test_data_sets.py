"""Names of frames and outputs, resuming, and whole data sets."""
import math
import os
import re
import select
import shutil
import signal
import statistics
import struct
import subprocess
from pathlib import Path

from harness import NO_DRIVER, read_flo, read_ppm, write_flo, write_texture
from test_clips import FAST, SIZE, ClipTest, files_in, motions_in
from video import grey_levels, y4m_of


def tiff_of(pages, description="no meaning"):
    """Uncompressed grey."""
    text = description.encode() + b"\0"
    data = bytearray(b"II*\0" + struct.pack("<I", 8 + len(text)) + text)
    for number, page in enumerate(pages, 1):
        start = len(data) + 2 + 12 * 8 + 4
        tags = {256: SIZE[0], 257: SIZE[1], 258: 8, 262: 1, 270: 8, 273: start, 278: SIZE[1], 279: len(page)}
        data += struct.pack("<H", 8)
        for tag, value in tags.items():
            data += struct.pack("<HHII", tag, *((2, len(text)) if tag == 270 else (4, 1)), value)
        data += struct.pack("<I", start + len(page) if number < len(pages) else 0) + page
    return bytes(data)


def gif_of(frames):
    """Of one black pixel each."""
    frame = b"!\xf9\4\0\4\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"
    return b"GIF89a\1\0\1\0\x80\0\0" + bytes(6) + frames * frame + b";"


def tiff_pages(name):
    """Of one uncompressed strip each."""
    data, pages = Path(name).read_bytes(), []
    offset, = struct.unpack_from("<I", data, 4)
    while offset:
        end = offset + 2 + 12 * struct.unpack_from("<H", data, offset)[0]
        tags = {tag: value for tag, _, _, value in struct.iter_unpack("<HHII", data[offset + 2:end])}
        pages.append(data[tags[273]:tags[273] + tags[279]])
        offset, = struct.unpack_from("<I", data, end)
    return pages


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*.*")
            if path.is_file()}


class SequenceTest(ClipTest):
    def copy_frames(self, folder, names):
        os.mkdir(folder)
        for frame, name in zip(self.frames, names):
            shutil.copy(frame, f"{folder}/{name}.pgm")

    def test_results_take_the_names_of_their_frames(self):
        names = [f"1700000000.{fraction}" for fraction in ("05", "1", "15", "2")]
        self.copy_frames("times", names)
        result = self.succeeds("flow", "times", "-o", "out/{stem}.flo", *FAST, "--device", 0)
        self.assertEqual(result.stderr, "")
        self.assertEqual({path.stem: round(read_flo(path)[800][0]) for path in Path("out").iterdir()},
                         dict(zip(names, (1, 2, 3))))
        self.refuses("flow", "times", "-o", "times/{stem}.png", saying=["among the input's frames"])
        self.refuses("flow", "times", "-o", "%4d.flo", saying=["%04d, not %4d"])
        self.refuses("flow", "times", "-o", "{stem}/%d.flo", saying=["{stem} must be in the file's name"])
        self.assertIn("%04d, not %4d", self.run_program("flow", *self.frames[:2], "-o", "%4d.flo",
                                                        environment=NO_DRIVER).stderr)
        self.refuses("flow", "in/f%2d.pgm", "-o", "%d.flo", saying=["%02d, not %2d"])

    def test_two_folders_must_stay_in_step(self):
        self.copy_frames("left", ["l0", "l2", "l3"])
        self.copy_frames("right", ["r0", "r1", "r3"])
        self.refuses("stereo", "left", "right", "-o", "%d.pfm", saying=["left/l2.pgm and right/r1.pgm"])
        self.copy_frames("early", ["10.001", "10.034", "10.067"])
        self.copy_frames("late", ["10.003", "10.034", "10.070"])
        self.succeeds("stereo", "early", "late", "-o", "/dev/null", "--disparities", 16, *FAST)

    def test_a_pair_of_other_numbers_is_named(self):
        for left, right, pair in [("1 2 3", "0 2 3", "l/1.pgm and r/0.pgm"),
                                  ("5 6 7", "7 8 9", "l/5.pgm and r/7.pgm"),
                                  ("c0_1_0 c0_1_2 c0_2_0", "c1_1_0 c1_1_1 c1_2_0", "r/c1_1_1.pgm"),
                                  ("c0_1_0 c0_1_2 c0_2_0", "c1_1_0 c1_1_2 c1_2_0", None),
                                  ("1.001 1.034 1.067", "1.003 1.034 1.070", None)]:
            for folder, names in ("l", left), ("r", right):
                shutil.rmtree(folder, ignore_errors=True)
                self.copy_frames(folder, names.split())
            said = self.run_program("stereo", "l", "r", "-o", "%d.pfm", environment=NO_DRIVER).stderr
            self.assertEqual(f"{pair or ''} are paired by their places" in said, bool(pair), said)

    def test_resuming_knows_a_video_by_the_last_sample_of_its_first_frame_too(self):
        def clip(last):
            frame = b"FRAME\n" + bytes(range(35)) + bytes(2 * 4 * 3 - 1) + bytes([last])
            Path("odd.y4m").write_bytes(b"YUV4MPEG2 W7 H5 F25:1 C420jpeg\n" + 2 * frame)
            return ("interpolate", "odd.y4m", "-o", "out/%d.png", "--skip-existing", *FAST)

        self.succeeds(*clip(0))
        if not os.listxattr("out/0.png"):
            self.skipTest("needs extended attributes")
        self.succeeds(*clip(0))
        self.refuses(*clip(1), saying=["other contents of A"])

    def test_resuming_needs_the_same_inputs_but_not_the_same_pictures(self):
        def write_mask(edge):
            Path("mask.pgm").write_bytes(b"P5 48 32 255 " + bytes(edge) + b"\1" * (48 * 32 - edge))

        write_mask(48)
        self.flow("in", "out", "--mask", "mask.pgm", "--frames", ":1")
        if not os.listxattr("out/000000.flo"):
            self.skipTest("needs extended attributes")
        flags = ("--mask", "mask.pgm", "--skip-existing")
        self.flow("in", "out", *flags, "--step", 1, "--picture", "p%d.png", "--colour-motion", 3)
        command = ("-o", "out/%06d.flo", *FAST, *flags)
        self.copy_frames("other", "dcba")
        self.refuses("flow", "other", *command, saying=["000000.flo", "other contents of A"])
        write_mask(96)
        self.refuses("flow", "in", *command, saying=["other contents of --mask"])
        command = ("warp", "other", "out", "-o", "warped/%d.png", "--skip-existing")
        self.succeeds(*command)
        shutil.copy("out/000000.flo", "out/000003.flo")
        self.refuses(*command, saying=["other contents of FLOW"])

    def test_resuming_needs_the_same_settings(self):
        command = ("interpolate", "in", "-o", "out/%d.png", "--skip-existing")
        self.succeeds(*command, *FAST)
        whole = files_in("out")
        try:
            os.setxattr("in", "user.trial", b"")
        except OSError:
            self.skipTest("needs extended attributes")
        for flags, phrase in ((("--factor", 3, *FAST), "--factor 2, and this job has --factor 3"),
                              ((), "--preset fast, and this job has --preset balanced")):
            self.refuses(*command, *flags, "--device", 0, saying=["out/0.png", phrase])
        # A file of release 0.1.0 does not say.
        os.remove("out/2.png")
        Path("out/2.png").write_text("kept")
        os.truncate("out/5.png", 0)
        self.succeeds(*command, "--factor", 2, *FAST)
        self.assertEqual(files_in("out"), whole | {"2.png": b"kept"})

    def test_links_and_open_descriptors_are_written_through(self):
        os.symlink("in/target.flo", "link.flo")
        Path("log.txt").write_text("earlier\n")
        with open("log.txt", "a") as log:
            words = ("flow", *self.frames[:2], "-o", "link.flo", "--timing-json", "/dev/stdout", *FAST)
            self.assertEqual(self.start(*words, stdout=log, stderr=subprocess.DEVNULL).wait(), 0)
        self.assertRegex(Path("log.txt").read_text(), '^earlier\n{\n *"name"')
        self.assertEqual((os.path.islink("link.flo"), len(read_flo("in/target.flo"))), (True, 48 * 32))

    def test_a_signal_ends_a_job_whose_named_pipe_has_stalled(self):
        Path("big.y4m").write_bytes(y4m_of((256, 192), [bytes(256 * 192)] * 40))
        os.mkfifo("out.y4m")
        pipe = os.open("out.y4m", os.O_RDWR)
        self.addCleanup(os.close, pipe)
        process = self.start("interpolate", "big.y4m", "--speed", "1", "-o", "out.y4m",
                             stderr=subprocess.DEVNULL)
        while select.select([], [pipe], [], 0)[1]:
            self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.05)
        process.terminate()
        self.assertEqual(process.wait(120), -signal.SIGTERM)

    def test_a_tiff_of_pages_is_a_clip_both_ways(self):
        pages = [grey_levels(name) for name in self.frames]
        Path("stack.tif").write_bytes(tiff_of(pages))
        self.flow("stack.tif", "out", "--frames", "1:")
        self.assertEqual(motions_in("out"), [2, 3, 4])
        self.succeeds("interpolate", "stack.tif", "-o", "slow.tif", *FAST)
        self.assertEqual((len(tiff_pages("slow.tif")), tiff_pages("slow.tif")[::2]), (9, pages))
        Path("stack.tif").write_bytes(tiff_of(pages)[:-2000])
        self.refuses("flow", "stack.tif", "-o", "%d.flo", saying=["stack.tif", "truncated"])

    def test_a_stack_is_warped_whole_and_is_one_picture_only_with_a_warning(self):
        pages = [grey_levels(name) for name in self.frames[:3]]
        Path("stack.tif").write_bytes(tiff_of(pages))
        for number in (1, 2, 3):
            write_flo(f"{number}.flo", SIZE, [(0, 0)] * len(pages[0]))
        for flows in ("1.flo", "%d.flo"):
            result = self.succeeds("warp", "stack.tif", flows, "-o", "out.tif", "--device", 0)
            self.assertEqual((result.stderr, tiff_pages("out.tif")), ("", pages))
        os.mkdir("gap")
        for number, name in (1, 0), (2, 1), (3, 3):
            shutil.copy(f"{number}.flo", f"gap/{name}.flo")
        self.assertIn("gap/3.flo goes with frame 2",
                      self.succeeds("warp", "stack.tif", "gap", "-o", "out.tif").stderr)
        self.refuses("warp", "stack.tif", "absent/%d.flo", "-o", "out.tif", saying=["absent", "No such"])
        self.assertIn("stack.tif has several frames, of which only the first is taken as B",
                      self.succeeds("flow", self.frames[0], "stack.tif", "-o", "pair.flo", *FAST).stderr)
        chunks = b"".join(bytes(4) + name + bytes(4) for name in (b"fcTL", b"fcTL", b"IEND"))
        for name, data in ("f13.tif", tiff_of(pages)), ("f0.png", b"\x89PNG\r\n\x1a\n" + chunks):
            Path("in", name).write_bytes(data)
            self.assertIn(f"{name} has several frames",
                          self.run_program("flow", "in", "-o", "%d.npy", environment=NO_DRIVER).stderr)

    def test_a_tiff_whose_pages_are_not_its_frames_is_refused(self):
        page = grey_levels(self.frames[0])
        for pages, description, phrase in [
                ([page] * 6, "ImageJ=1.53\nimages=6\nchannels=2\nframes=3\n", "hyperstack"),
                ([page] * 6, '<OME><Pixels SizeC="1" SizeT="3" SizeZ="2"/></OME>', "hyperstack"),
                ([page] * 6, '{"shape": [3, 2, 32, 48]}', "hyperstack"),
                ([page * 5], "ImageJ=1.53\nimages=5\nframes=5\n", "over 4 GB"),
                ([page], "ImageJ=1.53\nimages=5\nframes=5\n", "single frame"),
                ([page] * 3, '<OME><Pixels SizeC="2" SizeT="3" SizeZ="1"/></OME>', "only 3 frames"),
                ([page] * 3, "ImageJ=1.53\nimages=3\nchannels=3\n", "only 3 frames")]:
            Path("stack.tif").write_bytes(tiff_of(pages, description))
            self.refuses("flow", "stack.tif", "--step", 9, "-o", "%d.flo", saying=["stack.tif", phrase])


class DataSetTest(ClipTest):
    def test_each_clip_is_done_as_it_is_alone(self):
        self.flow("clip.y4m", "alone")
        shutil.copytree("in", "set/b/100%d")
        for name in ("a.y4m", "b/c.y4m", "b/.hidden.y4m", "b.y4m"):
            shutil.copy("clip.y4m", f"set/{name}")
        shutil.copy(self.frames[0], "set/a.pgm")
        Path("set/b/bad.y4m").write_bytes(self.stream[:100])
        os.symlink("..", "set/b/up")
        command = ("flow", "set", "--each", *FAST, "-o")
        result = self.run_program(*command, "all/{name}/%06d.flo")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "b/bad failed: .*truncated\n.*1 of 5 clips failed")
        self.assertEqual(tree("all"), {f"{clip}/{name}": data for clip in ("a", "b", "b/c", "b/100%d")
                                       for name, data in files_in("alone").items()})
        os.remove("set/b/bad.y4m")
        for shard in ("1/2", "2/2"):
            self.succeeds(*command, f"{shard[0]}/{{name}}/%06d.flo", "--shard", shard)
        self.assertEqual((len(tree("1")), len(tree("2")), tree("1") | tree("2")), (8, 8, tree("all")))
        written = os.stat("2/a/000000.flo").st_ino
        self.succeeds(*command, "2/{name}/%06d.flo", "--skip-existing")
        self.assertEqual((tree("2"), os.stat("2/a/000000.flo").st_ino), (tree("all"), written))
        self.refuses(*command, "out/%d.flo", saying=["--output", "{name}"])
        self.refuses(*command, "set/{name}/%d.png", saying=["among the clips"])
        self.refuses(*command, "{name}/%d.flo", "--shard", "3/2", saying=["--shard"])
        self.refuses(*command, "{name}/%d.flo", "--frames", "2:2", "--device", 0, saying=["takes none"])
        self.refuses(*command, "{name}.flo", saying=["needs one number"])
        self.refuses(*command, "{name}/%d.xyz", saying=["extension"])
        self.refuses(*command, "{name}/%d.flo", "--mask", "absent.png", saying=["absent.png"])

    def test_each_tells_stacks_from_frames_and_says_what_it_passes_over(self):
        for folder in ("set/stacks", "set/gifs", "set/arrays", "set/frames/empty", "set/frames/void"):
            os.makedirs(folder)
        for name in ("stacks/a.pgm", "frames/0.pgm", "frames/1.pgm", "arrays/0.npy", "arrays/1.npy"):
            shutil.copy(self.frames[0], f"set/{name}")
        Path("set/stacks/b.tif").write_bytes(tiff_of([grey_levels(self.frames[0])] * 2))
        for name, frames in ("a", 2), ("b", 2), ("still", 1):
            Path(f"set/gifs/{name}.gif").write_bytes(gif_of(frames))
        # Each clip is refused by name, without any flow to compute.
        said = self.run_program("flow", "set", "--each", "--step", 9, "-o", "out/{name}/%d.flo").stderr
        self.assertEqual(re.findall(r"(\S+) failed:", said), ["frames", "gifs/a", "gifs/b", "stacks/b"])
        self.assertIn("set/arrays/0.npy and 1 like it, set/gifs/still.gif, set/stacks/a.pgm\n", said)

    def test_compact_outputs(self):
        for number in range(2):
            write_texture(f"{number}.pgm", (96, 64), (8 * number, -4 * number))
        self.succeeds("flow", "%d.pgm", "--resize", "48x32", "--half", "-o", "%d.npy", *FAST)
        header, samples = Path("0.npy").read_bytes().split(b"\n", 1)
        self.assertRegex(header.decode("latin-1"), r"'<f2'.*\(32, 48, 2\)")
        for component, motion in zip(zip(*struct.iter_unpack("<2e", samples)), (4, -2)):
            self.assertAlmostEqual(statistics.median(component), motion, delta=0.1)
        self.succeeds("flow", "%d.pgm", "--bound", 5, "-o", "out/flow_%02d.jpg", *FAST)
        for axis, level in (("x", 255), ("y", 25.5)):
            picture = f"out/flow_{axis}_00.jpg"
            self.succeeds("interpolate", picture, picture, "--at", 0, "-o", "seen.ppm", *FAST)
            self.assertAlmostEqual(statistics.median(red for red, _, _ in read_ppm("seen.ppm")),
                                   level, delta=3)
        self.refuses("flow", "in", "--bound", 5, "-o", "%d.flo", saying=["--bound", ".jpg"])
        self.refuses("flow", "in", "-o", "%d.jpg", saying=["needs --bound"])
        self.succeeds("flow", *self.frames[:2], "--half", "-o", "/dev/null", *FAST)
        self.refuses("flow", "in", "--half", "-o", "%d.flo", saying=["--half", ".npy"])

    def test_folders_are_converted_and_scored(self):
        for name, motion in (("flows/a", 1), ("flows/deep/b", 4), ("flows/extra", 0), ("truth/a", 0),
                             ("truth/deep/b", 0), ("truth/missed", 0)):
            Path(name).parent.mkdir(exist_ok=True)
            write_flo(f"{name}.flo", (2, 1), [(motion, 0)] * 2)
        self.succeeds("convert", "flows", "arrays/{stem}.npy")
        scores = self.figures("eval", "arrays", "truth")
        self.assertEqual([(row["name"], row["epe"]) for row in scores["files"]], [("a", 1), ("deep/b", 4)])
        self.assertEqual(scores["mean"], {"epe": 2.5, "fl": 50, "density": 100, "pixels": 4})
        self.assertEqual(scores["unpaired"], ["arrays/extra.npy", "truth/missed.flo"])
        result = self.succeeds("eval", "flows", "truth")
        self.assertRegex(result.stdout, r"\nmean +2\.500 +50\.000 +100\.000 +4\n$")
        self.assertIn("truth/missed.flo has no partner", result.stderr)
        self.refuses("convert", "flows", "arrays", saying=["{stem}"])
        self.refuses("convert", "flows", "flows/{stem}.flo", saying=["would overwrite an input"])
        self.refuses("eval", "flows", "truth/a.flo", saying=["flows is a folder"])

    def test_folders_are_taken_with_their_links_and_past_bad_files(self):
        for name, motion in ("flows/a", math.inf), ("far/b", 4), ("truth/a", 0), ("truth/link/b", 0):
            Path(name).parent.mkdir(exist_ok=True)
            write_flo(f"{name}.flo", (2, 1), [(motion, 0)] * 2)
        os.symlink("../far", "flows/link")
        os.symlink("../flows", "far/back")
        scores = self.figures("eval", "flows", "truth")
        self.assertEqual([row["epe"] for row in scores["files"]] + [scores["mean"]["epe"]], [None, 4, 4])
        Path("flows/bad.flo").write_text("PIEH")
        result = self.run_program("convert", "flows", "arrays/{stem}.npy")
        self.assertRegex(result.stderr, "flows/bad.flo: .*\n.*1 of 3 files")
        self.assertEqual((result.returncode, sorted(tree("arrays"))), (1, ["a.npy", "link/b.npy"]))
