"""Help, version, devices and the words that make no command."""
import re

from harness import NO_DRIVER, CommandTest


class ProgramTest(CommandTest):
    def test_version(self):
        self.assertRegex(self.succeeds("--version").stdout, r"^parallax \d+\.\d+\.\d+\n$")

    def test_examples_use_only_flags_that_their_command_has(self):
        commands = re.findall(r"^  parallax ((?:bench )?\w+)", self.succeeds("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"flow", "eval", "convert", "info", "bench flow"}, set(commands))
        for command in commands:
            options, examples = self.succeeds(*command.split(), "--help").stdout.split("Examples:")
            self.assertIn(f"parallax {command}", examples)
            for flag in re.findall(r" (--?[a-z-]+)", examples):
                self.assertRegex(options, rf"[ ,]{flag}[ ,]")

    def test_unknown_words_are_named(self):
        self.refuses("flwo", "a", "b", saying=["flwo", "parallax --help"])
        self.refuses("eval", "a", "--mast", "b", saying=["--mast", "parallax eval --help"])
        self.refuses("eval", "a", "b", "c", saying=["'c'"])
        self.refuses("eval", "a", saying=["TRUTH"])
        self.refuses("eval", "a", "b", "--mask", saying=["--mask"])
        self.refuses("eval", "a", "b", "--mask", "", saying=["--mask"])
        self.refuses("bench", saying=["parallax bench --help"])

    def test_info_lists_devices_and_limits(self):
        devices = self.figures("info")["devices"]
        self.assertEqual([device["device"] for device in devices], list(range(len(devices))))
        self.assertGreaterEqual(devices[0]["max_texture_size"], 16384)
        self.assertIn(devices[0]["renderer"], self.succeeds("info").stdout)
        [core] = self.figures("info", "--device", 0, "--core-only")["devices"]
        self.assertEqual((core["subgroup_size"], core["max_shared_memory_bytes"]), (0, 32768))
        self.refuses("info", "--device", len(devices), saying=[f"no device {len(devices)}"])

    def test_without_a_driver_it_says_what_to_install(self):
        self.refuses("info", environment=NO_DRIVER, saying=["apt install"])
