import importlib.util
import math
import re
import unittest
from pathlib import Path

from harness import ASSETS, NO_DRIVER, CommandTest, read_pfm, write_pfm, write_texture

SAMPLE = (ASSETS / "first.png", ASSETS / "right.png")
STEREO = ("stereo", "l.pgm", "r.pgm", "-o", "out.pfm")


def share_near(name, truth):
    values = [value for row in read_pfm(name) for value in row]
    return sum(abs(value - truth) < 1 for value in values) / len(values)


class StereoTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_texture("l.pgm")
        write_texture("r.pgm", shift=(-12.5, 0))

    def test_a_newcomer_gives_two_files(self):
        said = self.succeeds("stereo", *SAMPLE, "-o", "out.png", "--scale", 64, "--picture", "colours.png",
                             "--confidence", "trust.pfm", "--device", 0).stderr
        self.assertRegex(said, r"^parallax: found disparities 0 to \d+ \(--disparities \d+\)\n$")
        scores = self.figures("eval", "out.png", ASSETS / "disparity.png", "--scale", 64,
                              "--truth-scale", 256, "--mask", ASSETS / "disparity-visible.png")
        self.assertLess(scores["bad_1"], 5)
        self.assertEqual(scores["density"], 100)
        self.assertTrue(Path("colours.png").read_bytes().startswith(b"\x89PNG"))
        self.assertEqual(read_pfm("trust.pfm")[400][0], 0)

    def test_a_range_that_does_not_suit_the_pair_is_warned_of(self):
        def warnings(*words):
            return self.succeeds(*words, "--device", 0).stderr

        self.assertEqual(warnings(*STEREO, "--disparities", 32), "")
        self.assertIn("beyond the disparity range 0 to 7; try --disp", warnings(*STEREO, "--disparities", 8))
        swapped = ("stereo", "r.pgm", "l.pgm", "-o", "out.pfm")
        self.assertIn("swapped", warnings(*swapped, "--disparities", 32))
        self.assertIn("swapped", warnings(*swapped))
        self.assertGreater(share_near("out.pfm", -12.5), 0.95)
        self.assertEqual(warnings(*swapped, "--min-disparity", -20, "--disparities", 32), "")
        self.assertGreater(share_near("out.pfm", -12.5), 0.95)
        write_texture("r.pgm", shift=(0, 500))
        self.assertIn("not rectified", warnings(*STEREO, "--disparities", 32))

    def test_without_fill_holes_are_unknown(self):
        self.succeeds(*STEREO, "--disparities", 32, "--refine", "consistency,speckle")
        row = read_pfm("out.pfm")[30]
        self.assertEqual(row[3], math.inf)
        self.assertAlmostEqual(row[50], 12.5, delta=0.5)

    def test_bench_and_timing(self):
        figures = self.figures("bench", *STEREO[:3], "--disparities", 32, "--runs", 2, "--memory-limit", "1G")
        self.assertGreater(figures["median_ms"], 0)
        self.assertIn("semi-global matching", self.succeeds(*STEREO, "--disparities", 32, "--timing").stdout)

    def test_what_cannot_be_is_refused_before_any_work(self):
        for flags, cause in [(("--method", "bm", "--cost", "census"), "--cost"),
                             (("--method", "box", "--paths", 8), "--paths"),
                             (("--window", 5), "--window"),
                             (("--method", "box", "--window", 8), "odd"),
                             (("--method", "bm", "--window", 53), "51"),
                             (("--method", "bp", "--preset", "fast"), "--preset"),
                             (("--method", "bp", "--message-scale", 65535), "--message-scale"),
                             (("--method", "asw", "--stride", 2), "stride"),
                             (("--preset", "fast", "--stride", 1), "--diagonal-pooling"),
                             (("--median-window", 4), "--median-window"),
                             (("--disparities", 2049), "--disparities"),
                             (("--refine", "fill,blur"), "blur"),
                             (("--refine", "fill", "--median-window", 5), "--median-window"),
                             (("--memory-limit", "lots"), "--memory-limit"),
                             (("--scale", 64), "--scale")]:
            self.refuses(*STEREO, *flags, environment=NO_DRIVER, saying=[cause])

    def test_a_lack_of_memory_names_the_flags_that_help(self):
        self.refuses(*STEREO, "--device", 0, "--disparities", 16, "--memory-limit", 0.01,
                     saying=["use smaller images", "--memory-limit", "--disparities"])

    @unittest.skipUnless(importlib.util.find_spec("cv2"), "needs OpenCV")
    def test_block_matching_agrees_with_opencv(self):
        cv2, numpy = map(importlib.import_module, ("cv2", "numpy"))

        pair = [cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2GRAY) for path in SAMPLE]
        theirs = cv2.StereoBM_create(64, 11).compute(*pair) / 16
        self.succeeds("stereo", *SAMPLE, "-o", "out.pfm", "--method", "bm", "--window", 11,
                      "--refine", "none", "--disparities", 64)
        ours = numpy.array(read_pfm("out.pfm"))
        both = numpy.isfinite(ours) & (theirs >= 0)
        self.assertGreater(both.mean(), 0.5)
        self.assertGreater((abs(ours - theirs)[both] <= 1 / 8).mean(), 0.99)


class RefineTest(CommandTest):
    REFINE = ("refine", "in.pfm", "image.pgm", "-o", "out.pfm")

    def setUp(self):
        super().setUp()
        Path("image.pgm").write_text("P2 40 20 255 " + ("30 " * 20 + "200 " * 20) * 20)
        self.truth = [[4.0] * 20 + [9.0] * 20] * 20

    def test_a_speckle_a_hole_and_a_misplaced_edge_are_mended(self):
        rows = [[4.0] * 19 + [9.0] * 21 for _ in range(20)]
        rows[5][5], rows[9][30] = 20, math.inf
        write_pfm("in.pfm", rows)
        for flags in [(), ("--refine", "speckle,fill,bilateral")]:
            self.succeeds(*self.REFINE, *flags)
            self.assertEqual(read_pfm("out.pfm"), self.truth)

    def test_the_image_may_come_through_a_pipe(self):
        write_pfm("in.pfm", self.truth)
        self.succeeds("refine", "in.pfm", "/dev/stdin", "-o", "out.pfm", input=Path("image.pgm").read_text())
        self.assertEqual(read_pfm("out.pfm"), self.truth)

    def test_a_sparse_map_is_filled_and_not_removed_as_speckles(self):
        write_pfm("in.pfm", [[20.0 if (x + y) % 3 == 0 else math.inf for x in range(40)] for y in range(20)])
        self.succeeds(*self.REFINE)
        self.assertEqual(read_pfm("out.pfm"), [[20] * 40] * 20)
        self.assertIn("sparse", self.succeeds(*self.REFINE, "--refine", "speckle,fill").stderr)
        write_pfm("in.pfm", [[math.inf] * 40] * 20)
        self.refuses(*self.REFINE, saying=["in.pfm", "no known pixel"])

    def test_planes_extrapolate_negative_maps(self):
        write_pfm("in.pfm", [[x / 5 - 30 if x >= 8 else math.inf for x in range(40)]] * 20)
        self.succeeds(*self.REFINE, "--refine", "fill,planes")
        self.assertAlmostEqual(read_pfm("out.pfm")[10][0], -30, delta=0.5)

    def test_consistency_with_a_right_map(self):
        write_pfm("in.pfm", self.truth)
        write_pfm("right.pfm", [[4.0] * 11 + [9.0] * 29] * 20)
        self.succeeds(*self.REFINE, "--right-disparity", "right.pfm", "--refine", "consistency")
        self.assertEqual(read_pfm("out.pfm")[0], [math.inf] * 4 + [4] * 11 + [math.inf] * 5 + [9] * 20)

    def test_refusals(self):
        write_pfm("in.pfm", [[1.0]])
        self.refuses(*self.REFINE, saying=["in.pfm", "1x1"])
        self.refuses(*self.REFINE, "--refine", "consistency", saying=["--right-disparity"])
        self.refuses(*self.REFINE, "--refine", "none", saying=["nothing to do"])
        self.refuses(*self.REFINE, "--disparities", 5, saying=["bilateral"])


class EveryFlagTest(CommandTest):
    """Each flag that a test here does not cover otherwise changes the result of a method that takes it."""

    CHANGES = {
        ("--method", "sgm"): {
            "--cost": "bt", "--aggregation": "box", "--optimiser": "none", "--stride": 1,
            "--diagonal-pooling": "on",
            "--colour-limit": 3, "--gradient-limit": 9, "--gradient-share": 0.1, "--census-width": 3,
            "--census-height": 3, "--census-share": 0.2, "--step-penalty": 1, "--jump-penalty": 0.5,
            "--edge-contrast": 500, "--paths": 8, "--uniqueness": 0.9, "--subpixel": "off",
            "--consistency-tolerance": 0, "--speckle-area": 1, "--speckle-tolerance": 0.05,
            "--median-window": 3, "--median-sigma": 90, "--preset": "fast", "--min-disparity": 5,
            "--learned": "on"},
        ("--method", "bm", "--refine", "bilateral"): {
            "--window": 3, "--prefilter": "normalised", "--cap": 3, "--texture-threshold": 500,
            "--filter-window": 3, "--filter-iterations": 2, "--filter-sigma": 90, "--filter-edge": 0.9,
            "--filter-limit": 0.01},
        ("--refine", "fill,planes"): {
            "--plane-radius": 5, "--plane-sigma": 90, "--plane-tolerance": 5, "--plane-iterations": 2},
        ("--disparities", 48): {"--search": "full"},
        ("--method", "bp"): {"--levels": 1, "--iterations": 2, "--messages": "float", "--message-scale": 9},
        ("--aggregation", "bilateral", "--window", 3): {"--colour-sigma": 2, "--distance-sigma": 0.5},
    }
    COVERED_OTHERWISE = {"--help", "--output", "--scale", "--picture", "--colours", "--colour-range",
                         "--confidence", "--method", "--disparities", "--memory-limit", "--refine",
                         "--timing", "--timing-json", "--device", "--core-only", "--frames",
                         "--options", "--save-options",
                         "--skip-existing", "--side-by-side", "--calibration", "--rectified", "--lens",
                         "--kitti-cameras", "--depth", "--cloud", "--cloud-confidence", "--baseline-unit",
                         "--top-bottom", "--focal", "--baseline", "--align-rows", "--min-confidence",
                         "--mask", "--codec", "--quality"}

    def test_no_flag_is_left_out(self):
        listed = set(re.findall(r"(?m)^ +(?:-\w,)?(--[\w-]+)", self.succeeds("stereo", "--help").stdout))
        self.assertEqual(listed - self.COVERED_OTHERWISE, set().union(*self.CHANGES.values()))

    def test_each_flag_changes_the_result(self):
        # Rows that do not quite line up leave every stage some mistakes to treat.
        write_texture("l.pgm")
        write_texture("r.pgm", shift=(-12.5, 3))

        def result(*flags):
            self.succeeds(*STEREO, *flags, *([] if "--disparities" in flags else ["--disparities", 32]))
            return Path("out.pfm").read_bytes()

        for base, changes in self.CHANGES.items():
            unchanged = result(*base)
            for flag, value in changes.items():
                self.assertTrue(result(*base, flag, value) != unchanged, flag)
