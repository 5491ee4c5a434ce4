"""Masks, references and steps of the flow command, and the commands warp and track."""
import csv
import math
import shutil
import statistics
from pathlib import Path

from harness import NO_DRIVER, CommandTest, read_flo, read_pfm, write_flo, write_npy, write_pfm, write_texture

SIZE = (64, 48)
FAST = ("--preset", "fast")


def write_clip(shifts):
    Path("clip").mkdir()
    for number, shift in enumerate(shifts):
        write_texture(f"clip/{number}.pgm", SIZE, (shift, 0))


def median_u(name):
    return statistics.median(u for u, _ in read_flo(name))


def levels(name):
    return [int(word) for word in Path(name).read_text().split()[4:]]


class FlowTest(CommandTest):
    def test_a_mask_or_alpha_leaves_pixels_out_of_a_pair_and_a_clip(self):
        write_clip([0, 2])
        inside = [x >= 20 for _ in range(SIZE[1]) for x in range(SIZE[0])]
        Path("mask.pgm").write_text("P2 64 48 255 " + " ".join(str(int(one)) for one in inside) + "\n")
        write_flo("still.flo", SIZE, [(0, 0)] * len(inside))
        Path("keyed").mkdir()
        for n in range(2):
            write_npy("rgba.npy", SIZE, 4, [sample for level, one in zip(levels(f"clip/{n}.pgm"), inside)
                                            for sample in (level, level, level, 200 * one)])
            self.succeeds("warp", "rgba.npy", "still.flo", "-o", f"keyed/{n}.png")
        for frames, flags in ("clip/{}.pgm", ("--mask", "mask.pgm")), ("keyed/{}.png", ("--alpha",)):
            self.succeeds("flow", frames.format(0), frames.format(1), "-o", "pair.flo", *FAST, *flags)
            self.succeeds("flow", frames.format("%d"), "-o", "%d.flo", *FAST, *flags)
            self.assertEqual([abs(u) < 1e9 for u, _ in read_flo("pair.flo")], inside)
            self.assertEqual(Path("0.flo").read_bytes(), Path("pair.flo").read_bytes())

    def test_a_mask_keeps_its_outline_when_resized(self):
        write_clip([0, 2])
        inside = [x >= 20 for _ in range(SIZE[1]) for x in range(SIZE[0])]
        write_npy("shape.npy", SIZE, 4, [sample for one in inside for sample in (255, 255, 255, 255 * one)])
        command = ("flow", "-o", "%d.flo", "--resize", "32x24", *FAST)
        shutil.copy("shape.npy", "0.npy")
        shutil.copy("shape.npy", "1.npy")
        for flags in ("clip", "--mask", "shape.npy"), ("%d.npy", "--alpha"):
            self.succeeds(*command, *flags)
            self.assertEqual([abs(u) < 1e9 for u, _ in read_flo("0.flo")], ([False] * 10 + [True] * 22) * 24)
        for samples, phrase in [("2 1 255 0 0", "leave out everything"), ("2 1 255 0 1", "mask.pgm is 2x1"),
                                ("32 24 255" + " 1" * 32 * 24, "leaves out nothing")]:
            Path("mask.pgm").write_text(f"P2 {samples}\n")
            result = self.run_program(*command, "clip", "--mask", "mask.pgm", environment=NO_DRIVER)
            self.assertIn(phrase, result.stderr)

    def test_a_step_pairs_distant_frames_also_when_resumed(self):
        write_clip([0, 1, 3, 4, 7])
        self.succeeds("flow", "clip", "--step", 2, "-o", "out/%d.flo", *FAST)
        Path("out/1.flo").unlink()
        self.succeeds("flow", "clip", "--step", 2, "-o", "out/%d.flo", *FAST, "--skip-existing")
        self.assertEqual([round(median_u(name)) for name in sorted(Path("out").iterdir())], [3, 3, 4])

    def test_a_reference_and_warp_register_a_drifting_stack(self):
        write_clip([-9, -6, -3, 0, 4])
        self.succeeds("flow", "clip", "--reference", 3, "-o", "flow/%d.flo", *FAST)
        self.assertEqual([round(median_u(f"flow/{n}.flo")) for n in range(5)], [-9, -6, -3, 0, 4])
        self.succeeds("flow", "clip", "--reference", 3, "-o", "part/%d.flo", *FAST, "--frames", "1:2")
        self.assertEqual([path.read_bytes() for path in Path("part").iterdir()],
                         [Path("flow/1.flo").read_bytes()])
        self.succeeds("warp", "clip", "flow", "-o", "out/%d.pfm")
        reference = levels("clip/3.pgm")
        for n in range(5):
            found = [255 * value for row in read_pfm(f"out/{n}.pfm") for value in row]
            self.assertLess(statistics.median(abs(a - b) for a, b in zip(found, reference)), 1)
        self.succeeds("warp", "clip", "flow/%d.flo", "-o", "out.y4m")
        self.assertEqual(Path("out.y4m").read_bytes().count(b"FRAME\n"), 5)
        self.succeeds("warp", "out", "flow/3.flo", "-o", "stack.tif")
        self.succeeds("warp", "stack.tif", "flow/3.flo", "-o", "pages/%d.pfm")
        self.assertEqual(read_pfm("pages/4.pfm"), read_pfm("out/4.pfm"))
        Path("flow/4.flo").unlink()
        self.refuses("warp", "clip", "flow", "-o", "%d.png", saying=["5 frames", "4 flows"])

    def test_flags_that_cannot_work_are_refused(self):
        write_clip([0, 1])
        write_texture("small.pgm", (9, 9))
        for flags, phrase in [(("--reference", 2), "only 2 frames"), (("--step", 2), "only 2 frames"),
                              (("--reference", 0, "--step", 2), "--step"),
                              (("--step", 2, "--warm-start"), "--warm-start"),
                              (("--reference", 0, "--backward", "b%d.flo"), "--backward"),
                              (("--mask", "small.pgm"), "small.pgm is 9x9"),
                              (("--mask", "small.pgm", "--alpha"), "--alpha"),
                              (("--alpha",), "0.pgm has no alpha")]:
            self.refuses("flow", "clip", "-o", "%d.flo", *flags, saying=[phrase], environment=NO_DRIVER)
        self.refuses("flow", "clip/0.pgm", "clip/1.pgm", "-o", "f.flo", "--step", 2, saying=["a clip"])


class WarpTest(CommandTest):
    def test_floats_keep_their_values(self):
        write_pfm("in.pfm", [[-3e4, 0.125, 7e5]])
        write_flo("flow.flo", (3, 1), [(2, 0), (-1, 0), (math.inf, 0)])
        self.succeeds("warp", "in.pfm", "flow.flo", "-o", "out.pfm")
        self.assertEqual(read_pfm("out.pfm"), [[7e5, -3e4, 0]])
        self.refuses("warp", "in.pfm", "flow.flo", "-o", "out.png", saying=["out.png"], environment=NO_DRIVER)

    def test_a_change_of_the_samples_is_told(self):
        write_flo("flow.flo", (2, 2), [(0, 0)] * 4)
        for white, output, phrase in [(1023, "a.tif", "count to 1023"), (1023, "%d.tif", "count to 1023"),
                                      (65535, "a.pfm", "divided by 65535"), (65535, "a.y4m", "8 bits")]:
            Path("in.pgm").write_text(f"P2 2 2 {white} 1 2 3 4\n")
            self.assertIn(phrase, self.succeeds("warp", "in.pgm", "flow.flo", "-o", output).stderr)
        self.assertEqual(self.succeeds("warp", "in.pgm", "flow.flo", "-o", "a.tif", "--device", 0).stderr, "")


class TrackTest(CommandTest):
    def test_points_are_followed_until_they_leave(self):
        write_clip([0, 2, 4])
        Path("points.csv").write_text("x,y\n20.5,10\n60.5,30\n")
        self.succeeds("track", "clip", "--points", "points.csv", "-o", "tracks.csv", *FAST)
        header, *rows = csv.reader(Path("tracks.csv").read_text().splitlines())
        self.assertEqual(header, ["frame", "id", "x", "y", "visible"])
        self.assertEqual([[round(2 * float(field)) / 2 for field in row] for row in rows],
                         [[0, 0, 20.5, 10, 1], [0, 1, 60.5, 30, 1], [1, 0, 22.5, 10, 1], [1, 1, 62.5, 30, 1],
                          [2, 0, 24.5, 10, 1], [2, 1, 62.5, 30, 0]])
        grid = self.succeeds("track", "clip", "--grid", 16, "-o", "-", *FAST).stdout
        self.assertEqual(len(grid.splitlines()), 1 + 3 * 4 * 3)
        Path("points.csv").write_text("id,x,y\n7,20,10\n")
        part = self.succeeds("track", "clip", "--points", "points.csv", "--frames", "1:", "-o", "-", *FAST)
        self.assertIn("ids are not read", part.stderr)
        _, *rows = csv.reader(part.stdout.splitlines())
        self.assertEqual([[round(float(field)) for field in row] for row in rows],
                         [[1, 0, 20, 10, 1], [2, 0, 22, 10, 1]])

    def test_points_read_the_same_as_spreadsheets_save_them(self):
        write_clip([0])
        for saved in [b"\xef\xbb\xbfX,Y\r\n20.5,10\r\n3,4.25\r\n,\r\n", b"sep=;\nx;y\r20,5;10\r3;4,25",
                      "name\ty\tx\r\n\u0141\t10\t20.5\r\nb\t4.25\t3\r\n".encode("utf-16"),
                      b'"a ""b"",\nc","x","y"\n5" bolt,"20,5",10\n\n\xe9, 3 ,"4,25",\n']:
            Path("points.csv").write_bytes(saved)
            self.assertEqual(self.succeeds("track", "clip", "--points", "points.csv", "-o", "-").stdout,
                             "frame,id,x,y,visible\n0,0,20.500,10.000,1\n0,1,3.000,4.250,1\n")

    def test_a_bad_list_names_its_line(self):
        write_clip([0])
        for text, line, phrase in [("", 1, "must name"), ("1,2", 1, "must name"), ("x,y,X", 1, "several"),
                                   ("x,y\n", 1, "no points"), ("x,y\n1,2\n\n3", 4, "y must be a number"),
                                   ("x,y\nnan,2", 2, "'nan'"), ("x,y\n1,5,2,5", 2, "4 fields"),
                                   ('x,y\n"1,024",2', 2, "thousands"), ("x;y\n1,5;2\n1.024;2", 3, "decimal"),
                                   ('x,y\n"1,2\n3,4', 2, "quote"), ("x,y\n1,2\n64,2", 3, "outside")]:
            Path("points.csv").write_text(text)
            self.refuses("track", "clip", "--points", "points.csv", "-o", "t.csv",
                         saying=[f"points.csv, line {line}:", phrase], environment=NO_DRIVER)
        self.refuses("track", "clip", "--points", "points.csv", "-o", "points.csv", saying=["overwrite"])
        self.refuses("track", "clip", "-o", "t.csv", saying=["--points", "--grid"])
