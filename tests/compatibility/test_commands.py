"""Command lines that use every flag and every word of release 0.1.0, on tiny pictures."""
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

STORED = Path(__file__).resolve().parent / "files"

DEVICE = "--device 0 --core-only"
TIMING = "--timing --timing-json out/timing.json"
FLOW = """--finest-level 1 --coarsest-level 2 --finest-checked-level 2 --max-motion 32 --patch-size 8
    --patch-stride 4 --search-iterations 4 --propagation-rounds 0 --random-trials 1 --fill-rounds 1
    --fill-samples 16 --refinement-iterations 1 --intensity-weight 10 --gradient-weight 10
    --smoothness-weight 47"""
REFINEMENT = """--refine consistency,speckle,fill,planes,median,bilateral --consistency-tolerance 1
    --speckle-area 10 --speckle-tolerance 1.5 --plane-radius 8 --plane-sigma 6 --plane-tolerance 1
    --plane-iterations 1 --median-window 3 --median-sigma 9 --filter-window 3 --filter-iterations 1
    --filter-sigma 10 --filter-edge 0.1 --filter-limit 0.2"""
BLOCKS = "--method bm --disparities 16 --refine none"
MATCHERS = [
    f"""--preset balanced --method sgm --min-disparity -2 --disparities auto --memory-limit 2G
        --cost census-colour --aggregation none --optimiser sgm --stride 2 --diagonal-pooling on
        --colour-limit 40 --gradient-limit 1.5 --gradient-share 0.7 --census-width 3 --census-height 3
        --census-share 0.75 --step-penalty 0.25 --jump-penalty 3.3 --edge-contrast 8 --paths 4 --uniqueness 0
        --subpixel on {REFINEMENT}""",
    f"{BLOCKS} --window 7 --prefilter normalised --cap 31 --texture-threshold 10 --subpixel off",
    """--method bp --disparities 16 --refine none --cost bt --aggregation bilateral --window 3
        --colour-sigma 30 --distance-sigma 3 --optimiser bp --levels 1 --iterations 2 --messages 16-bit
        --message-scale 100 --stride 1 --memory-limit 64""",
]
# Each of these words would compile shaders of its own, so they are only parsed.
OTHER_WORDS = {
    "stereo": ["--preset fast", "--preset best --paths 8", "--method box --cost colour --aggregation box",
               "--method guided --cost colour-gradient --aggregation guided", "--method bilateral",
               "--method asw --cost census --aggregation asw --optimiser none", "--diagonal-pooling off",
               "--method bp --messages float", "--method bp --message-scale auto",
               "--method bm --prefilter sobel", "--memory-limit 512MiB", "--memory-limit 1GB"],
    "flow": ["--preset best --coarsest-level auto --finest-checked-level never --max-motion auto"],
}


def keys_of(tree):
    """Each key and its value's type, at any depth."""
    return {(key, type(value)) for key, value in tree.items()}.union(*map(keys_of, tree["children"]))


class ReleasedCommands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name) / "files"
        shutil.copytree(STORED, self.folder)

    def start(self, line, **options):
        program, *words = shlex.split(line)
        return subprocess.run([Path(os.environ["PROGRAMS"]) / program, *words], cwd=self.folder,
                              capture_output=True, **options)

    def works(self, line, **options):
        """Returns what it prints. It must write every file that it names in out/."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        (self.folder / "out").mkdir()
        result = self.start(line, **options)
        self.assertEqual(result.returncode, 0, (line, result.stderr))
        for word in shlex.split(line):
            if word.startswith("out/"):
                self.assertGreater((self.folder / word.replace("%d", "0")).stat().st_size, 0, word)
        return result.stdout

    def figures(self, line, keys):
        figures = json.loads(self.works(line + " --json"))
        self.assertLessEqual(set(keys.split()), set(figures), line)
        return figures

    def test_the_program(self):
        self.assertIn(b"flow", self.works("parallax -h"))
        self.assertIn(b"--output", self.works("parallax flow --help"))
        self.assertRegex(self.works("parallax --version"), rb"\d+\.\d+\.\d+")
        device = self.figures(f"parallax info {DEVICE}", "devices")["devices"][0]
        self.assertLessEqual({"device", "renderer", "vendor", "version", "software", "max_texture_size",
                              "max_shared_memory_bytes", "max_storage_block_bytes", "subgroup_size"},
                             set(device))
        self.works("parallax-sample out --seed 1 --width 64 --float")
        self.assertTrue((self.folder / "out" / "flow.flo").exists())

    def test_flow(self):
        self.works(f"""parallax flow clip/0.png clip/1.png --output out/a.flo --picture out/a.png
            --colour-motion 8 --confidence out/c.pfm --backward out/b.npy --initial pair/flow.png
            --preset fast {FLOW} {TIMING} {DEVICE}""")
        stored, written = (json.loads((self.folder / name).read_text())
                           for name in ("timing.json", "out/timing.json"))
        self.assertLessEqual(keys_of(stored), keys_of(written))
        self.works(f"""parallax flow clip/%d.png -o out/%d.png --picture out/a.y4m --warm-start {FLOW}
            {DEVICE}""")
        self.works(f"parallax flow clip -o out/%d.ppm --frames 0:2 --skip-existing {FLOW} {DEVICE}")
        self.works(f"parallax flow - -o out/%d.flo {FLOW} {DEVICE}", input=(STORED / "full.y4m").read_bytes())

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_a_stored_video_has_all_its_frames(self):
        self.works(f"parallax flow slow.mp4 -o out/%d.flo --picture out/a.mkv {FLOW} {DEVICE}")
        self.assertEqual(len(list(self.folder.glob("out/*.flo"))), 4)

    def test_interpolate(self):
        self.works(f"""parallax interpolate clip/0.png clip/1.png --output out/a.png --at 0.25 --preset fast
            {FLOW} {TIMING} {DEVICE}""")
        self.works(f"parallax interpolate clip -o out/%d.png --frames :2 --skip-existing {FLOW} {DEVICE}")
        video = self.works(f"parallax interpolate clip -o - --factor 3 --fps 50 {FLOW} {DEVICE}")
        self.assertEqual((video.count(b"FRAME\n"), b" F50:1 " in video[:80]), (7, True))

    def test_stereo(self):
        for matcher in MATCHERS:
            self.works(f"parallax stereo clip/0.png pair/right.png -o out/a.pfm {matcher} {DEVICE}")
            self.works(f"parallax bench stereo clip/0.png pair/right.png --runs 1 {matcher} {DEVICE}")
        self.works(f"""parallax stereo pair/both.png --side-by-side --output out/a.png --scale 64
            --picture out/a.ppm --colours hue --colour-range 0:16 --confidence out/c.png
            --calibration calibration/four-coefficients.yml --lens fisheye --rectified --depth out/z.png
            --cloud out/z.ply --cloud-confidence 0 --baseline-unit cm {BLOCKS} {TIMING} {DEVICE}""")
        self.works(f"""parallax stereo clip clip --depth out/%d.npy --frames :1 --skip-existing
            --calibration calibration/kitti-2012.txt --kitti-cameras grey --baseline-unit 25.4 {BLOCKS}
            {DEVICE}""")

    def test_every_other_word_is_understood(self):
        for command, lines in OTHER_WORDS.items():
            for words in lines:
                # The options are checked before the pictures are read.
                result = self.start(f"parallax {command} absent.png clip/1.png -o a.npy {words}")
                self.assertIn(b"absent.png", result.stderr, words)
        result = self.start("parallax stereo absent.png clip/1.png -o a.npy --method other")
        self.assertNotIn(b"absent.png", result.stderr)

    def test_refine(self):
        self.works(f"""parallax refine pair/disparity.png clip/0.png --output out/a.png --scale 256
            --right-disparity pair/disparity.png --picture out/a.ppm --colours grey --colour-range 0:16
            --disparities 16 {REFINEMENT} {TIMING} {DEVICE}""")

    def test_rectify(self):
        self.works(f"""parallax rectify pair/both.png --side-by-side --rectified --picture out/rows.png
            --calibration calibration/kitti-2012.txt --kitti-cameras colour {DEVICE}""")
        keys = "warped matches row_error_before row_error fx fy cx cy doffs baseline"
        figures = self.figures(f"""parallax rectify clip/0.png pair/right.png --left out/l.png
            --right out/r.ppm --left-map left.npy --right-map out/r.npy --lens rational {DEVICE}
            --calibration calibration/intrinsics.yml calibration/extrinsics.yml""", keys)
        self.assertEqual(figures["baseline"], 0.5)
        maps = self.figures("parallax eval left.npy map.npy", "epe pixels")
        self.assertEqual((round(maps["epe"], 3), maps["pixels"]), (0, 64 * 48))

    def test_eval_and_convert(self):
        flow = self.figures("parallax eval flow.flo flow.png --picture out/a.png", "epe fl density pixels")
        self.assertEqual((flow["epe"], flow["pixels"]), (0, 47))
        disparity = self.figures("parallax eval disparity.png disparity-scale-8.png --scale 256"
                                 " --truth-scale 8", "mean_error d1 bad_0.5 bad_1 bad_2 bad_4 density pixels")
        self.assertEqual(disparity["mean_error"], 0)
        self.works("parallax eval pair/flow.png pair/flow.png --mask pair/flow-visible.png")
        self.works("parallax convert flow.flo out/a.npy --picture out/a.png --colour-motion 4")
        self.works("""parallax convert disparity-scale-8.png out/a.png --input-scale 8 --scale 64
            --picture out/a.ppm --colours turbo --colour-range 0:64""")

    def test_bench(self):
        keys = "renderer width height runs median_ms wall_ms round_trip_ms gpu_memory_bytes timing"
        for command, options in ("flow", f"--preset fast {FLOW}"), ("stereo", BLOCKS):
            self.figures(f"""parallax bench {command} clip/0.png clip/1.png --size 48x32 --runs 2 --round-trip
                --timing {options} {DEVICE}""", keys)

    def test_the_viewer_has_its_flags(self):
        if not (Path(os.environ["PROGRAMS"]) / "parallax-view").exists():
            self.skipTest("the viewer was not built")
        common = "--truth -o --output --core-only --preset"
        for command, flags in ("flow", FLOW), ("stereo", " ".join(["--truth-scale", *MATCHERS])):
            offered = self.works(f"parallax-view {command} --help").decode().replace(",", " ").split()
            wanted = [word for word in f"{common} {flags}".split() if word.lstrip("-")[0].isalpha()]
            self.assertLessEqual({word for word in wanted if word.startswith("-")}, set(offered))
