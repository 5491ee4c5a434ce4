import json
import math
import statistics
from pathlib import Path

from harness import (ASSETS, NO_DRIVER, CommandTest, read_flo, read_pfm, read_ppm, write_flo,
                     write_texture)

FLOW = ("flow", "a.pgm", "b.pgm")


def median_error(name, truth):
    return statistics.median(math.dist(vector, truth) for vector in read_flo(name))


class FlowTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_texture("a.pgm")
        write_texture("b.pgm", shift=(2.5, -1))

    def flow_bytes(self, *flags):
        self.succeeds(*FLOW, "-o", "out.flo", *flags)
        return Path("out.flo").read_bytes()

    def test_the_sample(self):
        self.succeeds("flow", ASSETS / "first.png", ASSETS / "second.png", "-o", "out.png")
        scores = self.figures("eval", "out.png", ASSETS / "flow.png", "--mask", ASSETS / "flow-visible.png")
        self.assertLess(scores["epe"], 0.8)
        self.assertEqual(scores["density"], 100)

    def test_every_output(self):
        self.succeeds(*FLOW, "-o", "out.flo", "--backward", "back.flo", "--confidence", "trust.pfm",
                      "--picture", "colours.ppm", "--colour-motion", 2)
        self.assertLess(median_error("out.flo", (2.5, -1)), 0.15)
        self.assertLess(median_error("back.flo", (-2.5, 1)), 0.15)
        trust = read_pfm("trust.pfm")
        self.assertGreater(statistics.median(row[48] for row in trust), 0.5)
        self.assertLess(statistics.median(row[-1] for row in trust), 0.2)
        red, green, _ = read_ppm("colours.ppm")[32 * 96 + 48]
        self.assertEqual((red, green), (255, 0))

    def test_12_bits_in_a_16_bit_file_beside_8_bits(self):
        write_texture("b.pgm", shift=(2.5, -1), white=4095, maximum=65535)
        self.succeeds(*FLOW, "-o", "out.flo")
        self.assertLess(median_error("out.flo", (2.5, -1)), 0.15)

    def test_an_initial_flow_finds_what_one_level_cannot(self):
        write_texture("b.pgm", shift=(25, 0))
        write_flo("guess.flo", (96, 64), [(24, 0)] * 96 * 64)
        one_level = ("--finest-level", 0, "--coarsest-level", 0, "--propagation-rounds", 0,
                     "--random-trials", 0)
        self.flow_bytes(*one_level)
        self.assertGreater(median_error("out.flo", (25, 0)), 10)
        self.flow_bytes(*one_level, "--initial", "guess.flo")
        self.assertLess(median_error("out.flo", (25, 0)), 0.2)

    def test_flags_override_the_preset_in_any_order(self):
        before = self.flow_bytes("--search-iterations", 1, "--preset", "fast")
        self.assertEqual(before, self.flow_bytes("--preset", "fast", "--search-iterations", 1))
        self.assertNotEqual(before, self.flow_bytes("--preset", "fast"))
        self.assertNotEqual(before, self.flow_bytes("--search-iterations", 1))

    def test_timing_is_reported_and_changes_no_result(self):
        printed = self.succeeds(*FLOW, "-o", "timed.flo", "--timing", "--timing-json", "tree.json").stdout
        self.assertEqual(Path("timed.flo").read_bytes(), self.flow_bytes())
        self.assertRegex(printed.splitlines()[0], r"\d ms +100.0 %")
        self.assertRegex(printed, r"(?i)level \d \(\d+x\d+\)")
        tree = json.loads(Path("tree.json").read_text())
        # Each node is a median of its own, so the children need not add up.
        self.assertTrue(all(0 < child["ms"] <= tree["ms"] for child in tree["children"]))
        self.assertGreater(len(tree["children"]), 2)

    def test_software_is_announced_unless_it_was_chosen(self):
        software = self.figures("info")["devices"][0]["software"]
        self.assertEqual("software" in self.succeeds(*FLOW, "-o", "out.flo").stderr, software)
        self.assertEqual(self.succeeds(*FLOW, "-o", "out.flo", "--device", 0, "--core-only").stderr, "")

    def test_bad_inputs(self):
        Path("out.flo").write_text("an earlier result")
        Path("cut.png").write_bytes((ASSETS / "first.png").read_bytes()[:5000])
        Path("text.png").write_text("hello")
        write_texture("small.pgm", size=(9, 7))
        write_flo("small.flo", (1, 1), [(0, 0)])
        for name, cause in [("absent.png", "No such file"), ("cut.png", "truncated"),
                            ("text.png", "not an image"), ("small.pgm", "9x7"), ("small.flo", "flow")]:
            self.refuses("flow", "a.pgm", name, "-o", "out.flo", saying=[name, cause])
        self.refuses(*FLOW, "-o", "out.flo", "--initial", "small.flo", saying=["small.flo", "1x1"])

    def test_bad_options(self):
        for flag, value in [("--preset", "slow"), ("--patch-size", 17), ("--search-iterations", -1),
                            ("--search-iterations", 1.5), ("--smoothness-weight", "nan"),
                            ("--max-motion", "3px"), ("--device", "x"), ("--device", 99)]:
            self.refuses(*FLOW, "-o", "out.flo", flag, value, saying=[flag, str(value)])
        self.refuses(*FLOW, "-o", "out.flo", "--patch-size", 8, "--patch-stride", 9,
                     saying=["--patch-stride"])
        self.refuses(*FLOW, "-o", "out.flo", "--smoothness-weight", 5, "--refinement-iterations", 0,
                     saying=["--smoothness-weight"])
        self.refuses(*FLOW, "-o", "out.flo", "--fill-rounds", 2, "--finest-checked-level", "never",
                     saying=["--fill-rounds"])
        self.refuses(*FLOW, saying=["--output"])

    def test_bad_outputs_are_found_before_any_work(self):
        for flags, cause in [(("-o", "out.jpg"), ".flo"),
                             (("-o", "absent/out.flo"), "cannot write"),
                             (("-o", "out.flo", "--picture", "out.npy"), ".ppm"),
                             (("-o", "out.flo", "--backward", "out.flo"), "overwrite"),
                             (("-o", "out.flo", "--timing-json", "b.pgm"), "overwrite")]:
            self.refuses(*FLOW, *flags, environment=NO_DRIVER, saying=[flags[-1], cause])

    def test_without_a_driver_it_says_what_to_install(self):
        self.refuses(*FLOW, "-o", "out.flo", environment=NO_DRIVER, saying=["apt install"])
