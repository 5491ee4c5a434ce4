"""--save-options and --options."""
import json
from pathlib import Path

from harness import NO_DRIVER, CommandTest, write_texture

FLOW = ("flow", "a.pgm", "b.pgm", "-o", "out.npy")
STEREO = ("stereo", *FLOW[1:])


def options_file(task="flow", version=1, **options):
    return json.dumps({"version": version, "task": task, "options": options})


class SavedOptionsTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_texture("a.pgm", (48, 32))
        write_texture("b.pgm", (48, 32), shift=(-4.5, 0))

    def result(self, *words):
        self.succeeds(*words)
        return Path("out.npy").read_bytes()

    def test_a_saved_file_makes_the_same_result_and_flags_override_it(self):
        flags = ("--method", "bm", "--window", 5, "--subpixel", "off", "--uniqueness", 0.1,
                 "--refine", "fill")
        first = self.result(*STEREO, *flags, "--save-options", "é.json")
        saved = json.loads(Path("é.json").read_text())
        self.assertEqual((saved["version"], saved["task"]), (1, "stereo"))
        expected = {"method": "bm", "window": 5, "subpixel": False, "uniqueness": 0.1, "cap": 31,
                    "disparities": "auto", "refine": "fill"}
        self.assertEqual({key: saved["options"][key] for key in expected}, expected)
        self.assertEqual(self.result(*STEREO, "--options", "é.json"), first)
        wider = self.result(*STEREO, "--window", 9, "--options", "é.json", "--save-options", "é.json")
        self.assertNotEqual(wider, first)
        self.assertEqual(wider, self.result(*STEREO, *flags, "--window", 9))
        self.assertEqual(json.loads(Path("é.json").read_text())["options"]["window"], 9)

    def test_a_file_as_an_editor_leaves_it(self):
        text = ('{"version": 1.0, // mine\r\n"task": "flow", '
                '"options": {"search-iterations": 1e0, "preset": "best"}}')
        Path("mine.json").write_text(text, encoding="utf-8-sig")
        self.assertEqual(self.result(*FLOW, "--options", "mine.json", "--preset", "fast"),
                         self.result(*FLOW, "--search-iterations", 1, "--preset", "fast"))

    def test_another_preset_keeps_what_differs_from_the_one_that_the_file_names(self):
        self.succeeds(*FLOW, "--preset", "fast", "--save-options", "fast.json")
        values = json.loads(Path("fast.json").read_text())["options"]
        Path("mine.json").write_text(options_file(**values | {"preset": "balanced"}))
        self.succeeds(*FLOW, "--options", "mine.json", "--preset", "balanced", "--save-options", "used.json")
        self.assertEqual(json.loads(Path("used.json").read_text())["options"], values)

    def test_saved_options_spare_a_clips_frames_and_results(self):
        Path("clip").mkdir()
        for number in range(4):
            write_texture(f"clip/{number}.pgm", (48, 32))
        clip = ("flow", "clip", "-o", "out/%d.npy", "--preset", "fast", "--save-options")
        self.refuses(*clip, "clip/3.pgm", "--frames", ":1", saying=["overwrite an input"])
        self.refuses(*clip, "out/2.npy", saying=["overwrite the output"])
        self.refuses(*clip, "-", saying=["--save-options"])

    def test_refusals(self):
        for text, cause in [("", "not JSON"), ("[1]", '"version"'), ("[" * 9999, "nested"),
                            (options_file(version=2), "version is 2"), (options_file("stereo"), "stereo"),
                            (options_file(window=5), "window"), (options_file(preset=None), "preset"),
                            (options_file(**{"patch-size": 99}), "patch-size"),
                            (options_file(preset="fast")[:-2] + ', "preset": "best"}}', "twice"),
                            (options_file()[:-1] + ', "preset": "best"}', "outside")]:
            Path("bad.json").write_text(text)
            self.refuses(*FLOW, "--options", "bad.json", environment=NO_DRIVER, saying=["bad.json", cause])
        self.refuses(*FLOW, "--options", "absent.json", saying=["absent.json"])
        self.refuses(*FLOW, "--save-options", "b.pgm", saying=["overwrite"])
        self.refuses(*FLOW, "--save-options", "absent/a.json", environment=NO_DRIVER, saying=["cannot write"])
        Path("out.npy").write_text(options_file())
        self.refuses(*FLOW, "--options", "out.npy", saying=["overwrite"])
