from harness import CommandTest, write_texture

BENCH = ("bench", "flow", "a.pgm", "a.pgm", "--preset", "fast")


class BenchTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_texture("a.pgm", white=65535)

    def test_figures(self):
        figures = self.figures(*BENCH)
        self.assertEqual(figures["renderer"], self.figures("info")["devices"][0]["renderer"])
        self.assertEqual((figures["width"], figures["height"], figures["runs"]), (96, 64, 50))
        self.assertTrue(0 < figures["median_ms"] <= figures["wall_ms"])
        self.assertFalse({"timing", "round_trip_ms", "frames_per_second"} & set(figures))

    def test_resized_with_a_tree(self):
        figures = self.figures(*BENCH, "--size", "201x99", "--runs", 3, "--timing", "--round-trip")
        self.assertGreater(figures["round_trip_ms"], 0)
        self.assertEqual((figures["width"], figures["height"], figures["runs"]), (201, 99, 3))
        self.assertGreater(figures["gpu_memory_bytes"], 201 * 99 * (1 + 1 + 8))
        self.assertTrue(any(level["children"] for level in figures["timing"]["children"]))

    def test_from_ordinary_memory(self):
        for command in (BENCH, ("bench", "stereo", *BENCH[2:], "--disparities", 16)):
            figures = self.figures(*command, "--runs", 4, "--round-trip", "--stream")
            self.assertGreater(figures["round_trip_ms"], 0)
            self.assertGreater(figures["frames_per_second"], 0)

    def test_refusals(self):
        for size in ["100", "0x5", "5x", "20000x5", "16000x16000"]:
            self.refuses(*BENCH, "--size", size, saying=["--size"])
        self.refuses(*BENCH, "--runs", 0, saying=["--runs"])
