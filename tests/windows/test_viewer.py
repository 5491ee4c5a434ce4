"""parallax-view, driven by mouse and keyboard."""
import math
import os
import struct
from pathlib import Path

from desktop import PATIENCE, DesktopTest, near, write_png

# The view is 960x600 beside a panel of 400, so these images fit it at ten times their size.
COLUMNS, ROWS = 96, 60
CENTRE = 885, 305
LEGEND = 400, 600, 620, 800
OUTCOME = 0, 600, 400, 620
TIMING = 860, 630, 1360, 800
RED, GROUND = (255, 0, 0), (51, 51, 51)
ERROR_TEXT = (255, 96, 96)


def level(x, y):
    return round(128 + 50 * math.sin(0.31 * x + 0.17 * y) + 40 * math.sin(0.13 * x - 0.47 * y)
                 + 30 * math.sin(0.83 * x + 2 * math.sin(0.7 * y)))


def write_scene(path, shift):
    write_png(path, COLUMNS, ROWS,
              bytes(level(x - shift, y) for y in range(ROWS) for x in range(COLUMNS) for _ in range(3)))


def shows_scene(shift, tolerance=0):
    return lambda shot: all(near(shot.at(405 + 10 * x, 5 + 10 * y), [level(x - shift, y)] * 3, tolerance)
                            for x in range(30, 60, 3) for y in range(20, 40, 3))


def centre_is(colour, tolerance=20):
    return lambda shot: near(shot.at(*CENTRE), colour, tolerance)


class ViewerTest(DesktopTest):
    def open(self, *words):
        self.viewer = self.start("parallax-view", *words)
        self.see("opened", lambda shot: shot.at(*CENTRE) != (0, 0, 0))
        self.do("search --name parallax-view windowfocus --sync")

    def click(self, x, y):
        """Slowly enough for the panel to see the pointer at each step."""
        for action in f"mousemove {x} {y}", "mousedown 1", "mouseup 1":
            self.do(action)
            self.command()

    def command(self):
        self.do("key c")
        return self.read_line(self.viewer)

    def read_out(self, x, y, facts):
        self.do(f"mousemove {x} {y} click 3")
        lines = [self.read_line(self.viewer).split() for _ in range(facts)]
        return {name: [float(word) for word in values] for name, *values in lines}

    def assert_saves_what_its_command_makes(self):
        self.do("key s")
        command = self.read_line(self.viewer)
        output = Path(command.split(" -o ")[1].split()[0])
        saved = output.read_bytes()
        output.unlink()
        self.succeeds("sh", "-c", command)
        self.assertTrue(output.read_bytes() == saved, command)
        return saved

    def test_flow_of_a_pair(self):
        write_scene("it's first.png", 0)
        write_scene("second.png", 3)
        Path("truth.flo").write_bytes(b"PIEH" + struct.pack("<ii", COLUMNS, ROWS)
                                      + struct.pack("<ff", 3, 0) * (COLUMNS * ROWS))
        Path("flow-1.flo").write_text("someone else's")
        self.open("flow", "it's first.png", "second.png", "--truth", "truth.flo", "--preset", "fast")
        shot = self.see("flow", lambda shot: (255, 255, 255) in shot.colours(*TIMING))
        self.assertTrue(near(shot.at(*CENTRE), RED, 90))
        self.assertGreater(len(set(shot.colours(*LEGEND))), 1000)

        self.do("key a")
        self.see("arrows", lambda shot: (255, 255, 255) in shot.colours(860, 280, 920, 340))
        self.do("key a 1")
        self.see("first", shows_scene(0))
        self.click(135, 17)
        self.see("second", shows_scene(3))
        self.do("key 5")
        self.see("warped", shows_scene(0, 12))
        self.do("key 6")
        self.see("error", centre_is((49, 54, 149), 70))
        self.do("key 4")
        self.see("confidence", lambda shot: len(set(shot.at(*CENTRE))) == 1 and shot.at(*CENTRE)[0] > 128)

        facts = self.read_out(*CENTRE, 7)
        self.assertEqual((facts["pixel"], facts["first"], facts["truth"]),
                         ([48, 30], [level(48, 30)] * 3, [3, 0]))
        self.assertAlmostEqual(facts["flow"][0], 3, delta=0.3)
        self.do("key 1 click 4 click 4")
        self.assertEqual(self.read_out(CENTRE[0] + 200, CENTRE[1], 7)["pixel"], [58, 30])
        self.do("mousedown 1 mousemove_relative -- -100 60 mouseup 1")
        self.assertEqual(self.read_out(*CENTRE, 7)["pixel"], [53, 27])
        self.see("zoomed", centre_is([level(53, 27)] * 3, 0))
        self.do("key 0")
        self.see("actual-size", lambda shot: shot.at(500, 100) == GROUND)
        self.do("key f")
        self.see("fitted", shows_scene(0))

        before = self.assert_saves_what_its_command_makes()
        command = self.command()
        self.click(14, 156)  # The first parameter, to its least.
        self.assertGreater(len(self.command().split()), len(command.split()))
        self.assertNotEqual(self.assert_saves_what_its_command_makes(), before)
        self.assertEqual(Path("flow-1.flo").read_text(), "someone else's")
        self.do("key p")
        self.assertTrue(self.command().endswith("--preset balanced"))
        self.assert_saves_what_its_command_makes()

        self.click(877, 617)
        first_total = self.see("timing", lambda shot: True).colours(*TIMING)
        self.see("timing", lambda shot: shot.colours(*TIMING) != first_total)
        self.do("key q")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_a_sequence_with_a_broken_frame(self):
        os.mkdir("clip")
        for number, shift in (8, 0), (9, 3), (10, 0):
            write_scene(f"clip/{number}.png", shift)
        Path("clip/11.png").write_text("not a picture")
        for name in "clip/8.flo", "clip/9.npy":
            Path(name).write_text("not a frame")
        self.open("flow", "clip", "--preset", "fast", "-o", "clip/10.png")
        self.do("key Right")
        self.see("leftward", centre_is((0, 209, 255), 90))
        self.assertIn("clip/9.png clip/10.png", self.command())

        frame = Path("clip/10.png").read_bytes()
        self.do("key s Right")
        self.see("broken-frame", lambda shot: ERROR_TEXT in shot.colours(*OUTCOME))
        self.assertEqual(Path("clip/10.png").read_bytes(), frame)
        self.do("key Left Left")
        self.see("recovered",
                 lambda shot: ERROR_TEXT not in shot.colours(*OUTCOME) and centre_is(RED, 90)(shot))
        # Playing stops by itself at the broken frame.
        self.do("key space")
        self.see("played", lambda shot: ERROR_TEXT in shot.colours(*OUTCOME))
        self.assertIn("clip/9.png clip/10.png", self.command())

    def test_a_video_and_the_frame_between(self):
        frames = (bytes(level(x - shift, y) for y in range(ROWS) for x in range(COLUMNS))
                  for shift in (0, 4, 10))
        header = f"YUV4MPEG2 W{COLUMNS} H{ROWS} Cmono\n".encode()
        Path("clip.y4m").write_bytes(b"FRAME\n".join([header, *frames]))
        self.open("flow", "clip.y4m", "--preset", "fast", "-o", "saved.flo")
        self.do("key 7")
        self.see("between", shows_scene(2, 8))
        self.do("key Right")
        self.see("between-the-next", shows_scene(7, 8))
        self.do("key s")
        self.succeeds("sh", "-c", self.read_line(self.viewer))
        self.assertTrue(Path("saved-000001.flo").read_bytes() == Path("saved.flo").read_bytes())

    def test_stereo(self):
        write_scene("left.png", 5)
        write_scene("right.png", 0)
        self.open("stereo", "left.png", "right.png", "--preset", "fast", "--disparities", 16,
                  "--refine", "fill")
        self.assertAlmostEqual(self.read_out(*CENTRE, 5)["disparity"][0], 5, delta=0.5)
        self.see("disparity", lambda shot: len(set(shot.colours(*LEGEND))) > 150)
        before = self.assert_saves_what_its_command_makes()
        self.do("key m 5")
        self.assertIn("--method bm", self.command())
        self.see("stereo-warped", shows_scene(5, 20))
        after = self.assert_saves_what_its_command_makes()
        self.assertNotEqual(after, before)
        self.do("key o")
        self.assertIn("options-1.json", self.read_line(self.viewer))
        self.succeeds("parallax", "stereo", "left.png", "right.png", "--options", "options-1.json",
                      "-o", "again.pfm")
        self.assertTrue(Path("again.pfm").read_bytes() == after)

    def test_stereo_with_a_calibration(self):
        write_scene("left.png", 5)
        write_scene("right.png", 0)
        width, height = struct.unpack(">2i", Path("left.png").read_bytes()[16:24])
        matrix = f"[100, 0, {width / 2}, 0, 100, {height / 2}, 0, 0, 1]"
        Path("my rig.yml").write_text(f"M1: {matrix}\nM2: {matrix}\nD1: [0, 0, 0, 0]\nD2: [0, 0, 0, 0]\n"
                                      "R: [0, 0, 0]\nT: [-0.5, 0, 0]\n")
        self.open("stereo", "left.png", "right.png", "--preset", "fast", "--disparities", 16,
                  "--calibration", "my rig.yml", "--lens", "rational")
        self.assertAlmostEqual(self.read_out(*CENTRE, 6)["depth"][0], 10, delta=0.5)
        self.assertIn("--calibration 'my rig.yml' --lens rational", self.command())
        self.assert_saves_what_its_command_makes()

    def test_a_held_key_saves_once(self):
        write_scene("a.png", 0)
        self.open("flow", "a.png", "a.png", "--preset", "fast")
        self.command()
        self.do("keydown s sleep 1.5 keyup s")
        self.assertIn("flow-1.flo", self.read_line(self.viewer))
        self.command()
        self.assertEqual(list(Path().glob("*.flo")), [Path("flow-1.flo")])

    def test_the_notice_of_a_save_goes_with_its_result(self):
        def panel(shot):
            return shot.colours(0, 0, 400, 800)

        os.mkdir("clip")
        for number in range(3):
            write_scene(f"clip/{number}.png", number)
        self.open("flow", "clip", "--preset", "fast", "-o", "out.flo")
        before = panel(self.see("unsaved", lambda shot: (255, 255, 255) in shot.colours(*TIMING)))
        self.do("key s")
        self.see("saved", lambda shot: panel(shot) != before)
        self.do("key Right Left")
        self.see("recomputed", lambda shot: panel(shot) == before)

    def test_refusals_are_one_line(self):
        write_scene("a.png", 0)
        for words, cause in [(["flow", "a.png"], "two pictures"),
                             (["flow", "a.png", "absent.png"], "absent.png"),
                             (["flow", "absent"], "absent: no such file"),
                             (["stereo", "absent", "."], "absent: no such file"),
                             (["stereo", "a.png", "a.png", "--paths", 5], "--paths")]:
            result = self.run_program("parallax-view", *words)
            self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1), result.stderr)
            self.assertIn(cause, result.stderr)
        del self.environment["DISPLAY"]
        for driver in "x11", "offscreen":
            self.environment["SDL_VIDEODRIVER"] = driver
            result = self.run_program("parallax-view", "flow", "a.png", "a.png")
            self.assertEqual(result.returncode, 1)
            self.assertIn("display", result.stderr)
