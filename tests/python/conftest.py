import os
import subprocess

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The test works in an empty one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder):
    """Runs the command line in that folder."""
    if "PARALLAX" not in os.environ:
        pytest.skip("PARALLAX names no program")

    def run(line):
        result = subprocess.run([os.environ["PARALLAX"], *line.split()], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
