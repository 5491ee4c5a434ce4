import math
import re
import statistics
import struct
from pathlib import Path

from harness import CommandTest, read_pfm, write_texture
from video import grey_levels, read_y4m, y4m_of

MIDDLEBURY = """cam0=[1000 0 48; 0 1000 32; 0 0 1]
cam1=[1000 0 78; 0 1000 32; 0 0 1]
doffs=30
baseline=100
width=96
height=64
"""
# The right camera's principal point is 3 px lower.
OPENCV = """%YAML:1.0
M1: [200, 0, 48, 0, 200, 32, 0, 0, 1]
M2: [200, 0, 48, 0, 200, 35, 0, 0, 1]
D1: [0, 0, 0, 0, 0]
D2: [0, 0, 0, 0, 0]
R: [1, 0, 0, 0, 1, 0, 0, 0, 1]
T: [-6, 0, 0]
"""
STEREO = ("stereo", "l.pgm", "r.pgm", "--preset", "fast", "--disparities", 32)


def central(name):
    return statistics.median(value for row in read_pfm(name) for value in row[32:])


def unknown_share(name):
    return statistics.mean(math.isinf(value) for row in read_pfm(name) for value in row)


def read_ply(name):
    header, body = Path(name).read_bytes().split(b"end_header\n", 1)
    points = list(struct.iter_unpack("<3f3B", body))
    assert f"binary_little_endian 1.0\nelement vertex {len(points)}\n".encode() in header
    return points


class CameraTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_texture("l.pgm")
        write_texture("r.pgm", shift=(-20, 0))
        Path("calib.txt").write_text(MIDDLEBURY)
        Path("rig.yml").write_text(OPENCV)

    def test_depth_and_points(self):
        command = (*STEREO, "--calibration", "calib.txt")
        result = self.succeeds(*command, "--depth", "z.pfm", "--cloud", "z.ply")
        self.assertIn("the baseline is 100 mm; depth is in mm", result.stderr)
        self.assertNotIn("rectified", result.stderr)
        self.assertAlmostEqual(central("z.pfm"), 2000, delta=5)
        # The right camera does not see the first 20 columns, so they are filled.
        trusted = read_ply("z.ply")
        self.assertTrue(60 * 64 < len(trusted) <= 77 * 64, len(trusted))

        self.succeeds(*command, "--depth", "z.png", "--baseline-unit", "cm", "--cloud", "z.ply",
                      "--cloud-confidence", 0)
        self.succeeds("convert", "z.png", "z.pfm", "--scale", 1)
        self.assertAlmostEqual(central("z.pfm"), 20000, delta=50)
        everything = read_ply("z.ply")
        self.assertEqual(len(everything), 96 * 64)
        x, y, z, *colour = everything[42 * 96 + 68]
        self.assertEqual((round(x), round(y), round(z, -2)), (40, 20, 2000))
        self.assertEqual(colour, [int(Path("l.pgm").read_text().split()[4 + 42 * 96 + 68])] * 3)

    def test_a_raw_pair_is_rectified_once(self):
        write_texture("r.pgm", shift=(-20, 3))
        self.assertRegex(self.succeeds(*STEREO, "-o", "d.pfm").stderr, r"unrectified.*3\.0 px apart")
        result = self.succeeds(*STEREO, "--calibration", "rig.yml", "--depth", "z.pfm")
        self.assertNotIn("rectified", result.stderr)
        self.assertAlmostEqual(central("z.pfm"), 200 * 6 / 20, delta=0.5)

        first = self.figures("rectify", "l.pgm", "r.pgm", "--calibration", "rig.yml", "--left", "L.png",
                             "--right", "R.png", "--picture", "rows.ppm")
        self.assertTrue(first["warped"])
        self.assertLess(first["row_error"], 0.2)
        self.assertTrue(Path("rows.ppm").read_bytes().startswith(b"P6\n192 64\n"))
        for flags in ((), ("--rectified",)):
            again = self.figures("rectify", "L.png", "R.png", "--calibration", "rig.yml", "--left",
                                 "again.png", *flags)
            self.assertFalse(again["warped"])
            self.assertEqual(Path("again.png").read_bytes(), Path("L.png").read_bytes())

    def test_a_swapped_pair_gets_a_warning(self):
        result = self.succeeds("stereo", "r.pgm", "l.pgm", *STEREO[3:], "--calibration", "calib.txt",
                               "--depth", "z.pfm")
        self.assertIn("swapped", result.stderr)
        for pair, swapped in ((("r.pgm", "l.pgm"), True), (("l.pgm", "r.pgm"), False)):
            result = self.succeeds("rectify", *pair, "--calibration", "calib.txt")
            self.assertEqual("swapped" in result.stderr, swapped)

    def test_depth_of_a_rectified_pair_from_r_and_t_gets_a_warning(self):
        command = (*STEREO, "--calibration", "rig.yml")
        for flags in (("--depth", "z.pfm"), ("--cloud", "z.ply", "--rectified")):
            self.assertIn("only R and T", self.succeeds(*command, *flags).stderr)
        self.assertNotIn("only R and T", self.succeeds(*command, "-o", "d.pfm").stderr)

    def test_guesses_are_counted_or_left_out(self):
        command = (*STEREO, "--focal", 500, "--baseline", 0.1, "--depth", "z.pfm", "-o", "d.pfm")
        said = self.succeeds(*command).stderr
        self.assertAlmostEqual(central("z.pfm"), 2.5, delta=0.01)
        self.assertIn("--min-confidence", said)
        self.assertEqual(unknown_share("z.pfm"), 0)
        guessed = int(re.search(r"(\d+) % of the depth is guessed", said)[1])
        self.assertGreater(guessed, 18)
        said = self.succeeds(*command, "--min-confidence", 0.2).stderr
        self.assertIn(f" 0 % of the depth is guessed, with a confidence under 0.2, and {guessed} %", said)
        for name in "z.pfm", "d.pfm":
            self.assertEqual(round(100 * unknown_share(name)), guessed)

    def test_a_mask_and_aligned_rows_in_one_picture_above_the_other(self):
        write_texture("r.pgm", shift=(-20, 2))
        Path("both.pgm").write_bytes(b"P5 96 128 255\n" + grey_levels("l.pgm") + grey_levels("r.pgm"))
        Path("mask.pgm").write_bytes(b"P5 96 64 255\n" + (bytes(24) + b"\1" * 72) * 64)
        command = ("stereo", "both.pgm", "--top-bottom", *STEREO[3:], "-o", "d.pfm")
        self.assertIn("--align-rows", self.succeeds(*command).stderr)
        said = self.succeeds(*command, "--align-rows", "--mask", "mask.pgm").stderr
        self.assertIn("aligned the rows, which were about 2.0 px apart", said)
        self.assertNotIn("unrectified", said)
        self.assertAlmostEqual(central("d.pfm"), 20, delta=0.1)
        self.assertEqual(unknown_share("d.pfm"), 0.25)
        self.refuses(*command, "--mask", "both.pgm", saying=["96x128", "96x64"])

    def test_a_clip_is_rectified_as_its_pairs_are(self):
        write_texture("r.pgm", shift=(-20, 3))
        for name in "lr":
            Path(f"{name}.y4m").write_bytes(y4m_of((96, 64), [grey_levels(f"{name}.pgm")] * 3))
        rig = ("--calibration", "rig.yml")
        clip = self.figures("rectify", "l.y4m", "r.y4m", *rig, "--left", "L.y4m", "--right", "R.y4m",
                            "--picture", "rows/%d.png", "--left-map", "map.npy")
        self.assertTrue(clip["warped"] and Path("map.npy").exists())
        self.succeeds("rectify", "l.y4m", "r.y4m", *rig, "--picture", "last/%d.png", "--frames", "2:")
        self.assertEqual([path.read_bytes() for path in Path("last").iterdir()],
                         [Path("rows/0.png").read_bytes()])
        self.assertEqual([len(read_y4m(name)[1]) for name in ("L.y4m", "R.y4m")], [3, 3])
        said = self.succeeds("stereo", "L.y4m", "R.y4m", *STEREO[3:], "-o", "d/%d.pfm").stderr
        self.assertNotIn("unrectified", said)
        self.assertAlmostEqual(clip["fx"] * 6 / central("d/2.pfm"), 60, delta=0.5)
        self.refuses("rectify", "l.y4m", "r.y4m", *rig, "--left", "x.y4m", "--right", "./x.y4m",
                     saying=["overwrite"])

    def test_a_stacked_rig_is_rectified_upright(self):
        write_texture("r.pgm", shift=(3, -10))
        Path("rig.yml").write_text(OPENCV.replace("48, 0, 200, 35", "51, 0, 200, 32")
                                   .replace("-6, 0, 0", "0, -6, 0"))
        found = self.figures("rectify", "l.pgm", "r.pgm", "--calibration", "rig.yml", "--picture", "rows.ppm")
        self.assertAlmostEqual(found["row_error_before"], 3, delta=0.2)
        self.assertLess(found["row_error"], 0.2)
        self.assertTrue(Path("rows.ppm").read_bytes().startswith(b"P6\n96 128\n"))

    def test_rectify_refuses_maps_of_no_warp(self):
        command = ("rectify", "l.pgm", "r.pgm", "--calibration", "rig.yml", "--left-map", "map.npy")
        self.refuses(*command, "--rectified", saying=["--left-map", "not warped"])
        self.assertIn("not warped", self.run_program(*command).stderr)
        self.assertFalse(Path("map.npy").exists())

    def test_refusals(self):
        ideal = ("--focal", 500, "--baseline", 0.1)
        self.refuses(*STEREO, *ideal[:2], "--depth", "z.pfm", saying=["--focal needs --baseline"])
        self.refuses(*STEREO, *ideal, "-o", "d.pfm", saying=["--focal", "--depth"])
        self.refuses(*STEREO, *ideal, "--depth", "z.png", saying=["--baseline-unit"])
        self.refuses(*STEREO, *ideal, "--depth", "z.pfm", "--calibration", "rig.yml", saying=["--focal"])
        self.refuses(*STEREO, "--top-bottom", "-o", "d.pfm", saying=["--top-bottom takes L alone"])
        self.refuses(*STEREO, "--depth", "z.pfm", saying=["--depth", "--calibration"])
        self.refuses(*STEREO, "--calibration", "rig.yml", "--depth", "z.png", saying=["--baseline-unit"])
        self.refuses(*STEREO, "--calibration", "rig.yml", "--cloud", "z.obj", saying=["z.obj", ".ply"])
        self.refuses(*STEREO, "--calibration", "rig.yml", "-o", "d.pfm", "--kitti-cameras", "grey",
                     saying=["--kitti-cameras"])
        Path("rig.ply").write_text(OPENCV)
        self.refuses(*STEREO, "--calibration", "rig.yml", "rig.ply", "--cloud", "rig.ply",
                     saying=["overwrite"])
        Path("calib.txt").write_text(MIDDLEBURY.replace("height=64", "height=72"))
        self.refuses(*STEREO, "--calibration", "calib.txt", "--depth", "z.pfm", saying=["96x72", "96x64"])
