"""eval and convert, which need no GPU."""
import os
import resource
from math import inf
from pathlib import Path
from threading import Thread

from harness import NO_DRIVER, CommandTest, read_flo, read_pfm, read_ppm, write_flo, write_pfm


class EvalTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_flo("truth.flo", (5, 1), [(0, 0), (0, 0), (100, 0), (1, 1), (1e10, 0)])
        write_flo("result.flo", (5, 1), [(0, 0), (3, 4), (104, 0), (1e10, 0), (9, 9)])

    def test_flow(self):
        self.assertEqual(self.figures("eval", "result.flo", "truth.flo"),
                         {"epe": 3, "fl": 50, "density": 75, "pixels": 4})
        self.assertRegex(self.succeeds("eval", "result.flo", "truth.flo", environment=NO_DRIVER).stdout,
                         r"epe +3.000 px\nfl +50.000 %")

    def test_only_white_in_the_mask_is_scored(self):
        Path("mask.pgm").write_text("P2 5 1 255  128 255 0 0 255")
        self.assertEqual(self.figures("eval", "result.flo", "truth.flo", "--mask", "mask.pgm"),
                         {"epe": 5, "fl": 100, "density": 100, "pixels": 1})

    def test_error_picture(self):
        self.succeeds("eval", "result.flo", "truth.flo", "--picture", "errors.ppm")
        self.assertEqual(read_ppm("errors.ppm"),
                         [(49, 54, 149), (254, 224, 144), (224, 243, 248), (255, 0, 255), (0, 0, 0)])

    def test_disparity(self):
        write_pfm("truth.pfm", [[10, 10, 10, 10], [10, 100, 0, 10]])
        write_pfm("result.pfm", [[10.5, 11, 8, 13], [13.5, 104.25, -0.25, inf]])
        self.assertEqual(self.figures("eval", "result.pfm", "truth.pfm"),
                         {"bad_0.5": 75, "bad_1": 62.5, "bad_2": 50, "bad_4": 25, "d1": 25,
                          "mean_error": 14.5 / 7, "density": 87.5, "pixels": 8})

    def test_an_8_bit_picture_needs_its_scale(self):
        Path("truth.pgm").write_text("P2 2 1 255  44 0")
        write_pfm("result.pfm", [[6, 7]])
        self.refuses("eval", "result.pfm", "truth.pgm", saying=["truth.pgm", "8-bit", "scale"])
        self.assertEqual(self.figures("eval", "result.pfm", "truth.pgm", "--scale", 8)["mean_error"], 0.5)
        self.succeeds("convert", "result.pfm", "result.png")
        self.assertEqual(self.figures("eval", "result.png", "truth.pgm", "--truth-scale", 8)["mean_error"],
                         0.5)

    def test_refusals(self):
        write_flo("small.flo", (1, 1), [(0, 0)])
        write_pfm("disparity.pfm", [[0] * 5])
        self.refuses("eval", "small.flo", "truth.flo", saying=["small.flo is 1x1", "truth.flo is 5x1"])
        self.refuses("eval", "disparity.pfm", "truth.flo", saying=["disparity.pfm holds disparity"])
        self.refuses("eval", "result.flo", "truth.flo", "--mask", "disparity.pfm", saying=["no pixel"])
        self.refuses("eval", "result.flo", "truth.flo", "--scale", 4, saying=["--scale"])


class ConvertTest(CommandTest):
    def test_flow_through_every_format(self):
        write_flo("a.flo", (3, 1), [(1.5, -2.25), (0, 0), (1e10, 1e10)])
        for source, target in [("a.flo", "b é.NPY"), ("b é.NPY", "c.png"), ("c.png", "d.flo")]:
            self.assertEqual(self.succeeds("convert", source, target, environment=NO_DRIVER).stderr, "")
        self.assertEqual(Path("d.flo").read_bytes(), Path("a.flo").read_bytes())

    def test_values_beyond_a_png_become_unknown_with_a_warning(self):
        write_flo("a.flo", (2, 1), [(600, 0), (0, 0)])
        self.assertIn("warning: a.png: 1 pixel", self.succeeds("convert", "a.flo", "a.png").stderr)
        self.succeeds("convert", "a.png", "b.flo")
        self.assertEqual(read_flo("b.flo"), [(1e10, 1e10), (0, 0)])

        write_pfm("d.pfm", [[300, 0, -6, 5.5]])
        self.assertIn("warning: d.png: 2 pixels", self.succeeds("convert", "d.pfm", "d.png").stderr)
        self.succeeds("convert", "d.png", "e.pfm")
        self.assertEqual(read_pfm("e.pfm"), [[inf, 1 / 256, inf, 5.5]])

    def test_scales(self):
        write_pfm("a.pfm", [[300], [5.5]])
        self.succeeds("convert", "a.pfm", "b.png", "--scale", 64)
        self.succeeds("convert", "b.png", "c.png", "--input-scale", 64, "--scale", 2)
        self.succeeds("convert", "c.png", "d.pfm", "--scale", 1)
        self.assertEqual(read_pfm("d.pfm"), [[600], [11]])

    def test_pictures(self):
        write_flo("a.flo", (2, 1), [(0, 0), (2, 0)])
        self.succeeds("convert", "a.flo", "a.ppm")
        self.assertEqual(read_ppm("a.ppm"), [(255, 255, 255), (255, 0, 0)])
        self.succeeds("convert", "a.flo", "--picture", "a.ppm", "--colour-motion", 10)
        self.assertEqual(read_ppm("a.ppm")[1], (255, 204, 204))
        write_pfm("d.pfm", [[0, 4]])
        self.succeeds("convert", "d.pfm", "d.ppm", "--colours", "hue", "--colour-range", "-4:4")
        self.assertEqual(read_ppm("d.ppm"), [(0, 255, 0), (255, 0, 0)])

    def test_a_write_that_runs_out_of_room_leaves_nothing(self):
        write_pfm("a.pfm", [[1] * 100])
        self.refuses("convert", "a.pfm", "b.npy", saying=["b.npy", "cannot write"],
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))

    def test_input_from_a_pipe(self):
        write_pfm("a.pfm", [[1, 2]])
        os.mkfifo("pipe")
        Thread(target=Path("pipe").write_bytes, args=[Path("a.pfm").read_bytes()], daemon=True).start()
        self.succeeds("convert", "pipe", "b.pfm")
        self.assertEqual(read_pfm("b.pfm"), [[1, 2]])

    def test_refusals(self):
        write_flo("a.flo", (1, 1), [(0, 0)])
        os.symlink("a.flo", "soft.flo")
        os.link("a.flo", "hard.flo")
        for same in ["a.flo", "./a.flo", "soft.flo", "hard.flo"]:
            self.refuses("convert", "a.flo", same, saying=[same, "overwrite"])
        self.refuses("convert", "a.flo", "b.png", "--picture", "./b.png", saying=["b.png", "overwrite"])
        self.refuses("convert", "a.flo", "b.pfm", saying=["b.pfm", ".flo"])
        self.refuses("convert", "a.flo", saying=["OUT"])
        self.refuses("convert", "a.flo", "b.ppm", "--colours", "grey", saying=["--colours", "disparity"])
        self.refuses("convert", "a.flo", "b.png", "--colour-motion", 3, saying=["--colour-motion", "picture"])
        self.refuses("convert", "a.flo", "b.png", "--scale", 3, saying=["--scale"])
