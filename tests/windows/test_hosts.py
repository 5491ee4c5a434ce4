"""The library in windows that others made."""
import os

from desktop import HEIGHT, PATIENCE, WIDTH, DesktopTest, near


class HostsTest(DesktopTest):
    def test_each_toolkit_and_profile(self):
        for toolkit in "sdl", "glfw":
            for profile in "core", "compatibility":
                with self.subTest(toolkit=toolkit, profile=profile):
                    self.succeeds(os.environ["GUEST"], toolkit, profile)

    def test_the_live_example_shows_its_ground_moving_right(self):
        example = self.start("example_live_flow")
        # 2 px of the 5 at full saturation: pale red.
        corner = WIDTH // 2 + 40, HEIGHT // 2 - 150
        self.see("live-flow", lambda shot: near(shot.at(*corner), (255, 153, 153), 14))
        example.terminate()
        self.assertEqual(example.wait(PATIENCE), 0)
