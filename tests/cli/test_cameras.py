import statistics
import struct
from pathlib import Path

from harness import CommandTest, read_pfm, write_texture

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

    def test_rectify_refuses_clips_and_maps_of_no_warp(self):
        self.refuses("rectify", ".", ".", "--calibration", "rig.yml", saying=["takes no clips"])
        command = ("rectify", "l.pgm", "r.pgm", "--calibration", "rig.yml", "--left-map", "map.npy")
        self.refuses(*command, "--rectified", saying=["--left-map", "not warped"])
        self.assertIn("not warped", self.run_program(*command).stderr)
        self.assertFalse(Path("map.npy").exists())

    def test_refusals(self):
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
