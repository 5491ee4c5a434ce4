"""Makes a wheel that runs on other machines, with the licences of all that it then carries.

    python tools/repair_wheel.py WHEEL FOLDER

It needs Debian or Ubuntu, which have those texts, and pip's auditwheel, patchelf, wheel and nanobind.
"""
import importlib.metadata
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# These are compiled in, so auditwheel does not see them.
HEADER_PACKAGES = ["libglm-dev", "libstb-dev", "nlohmann-json3-dev"]


def run(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *words], check=True)


def package_of(library: Path) -> str:
    """auditwheel has put a hash into the library's name."""
    name = re.sub(r"-[0-9a-f]{8}\.so", ".so", library.name)
    return subprocess.check_output(["dpkg-query", "--search", f"*/{name}"], text=True).split(":")[0]


def add_licences(dist_info: Path) -> None:
    folder = dist_info / "licenses" / "bundled"
    folder.mkdir(parents=True)
    bundled = [package_of(library) for library in dist_info.parent.glob("*.libs/*")]
    for package in bundled + HEADER_PACKAGES:
        text = Path("/usr/share/doc", package, "copyright").read_text()
        (folder / package).write_text(text)
        # Debian keeps the most common texts in one place, and only names them in each package.
        for common in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text):
            shutil.copy(common, folder)
    [nanobind] = [file for file in importlib.metadata.files("nanobind") or [] if file.name == "LICENSE"]
    (folder / "nanobind").write_text(nanobind.read_text())


def main(wheel: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        run("auditwheel", "repair", "--wheel-dir", scratch, wheel)
        run("wheel", "unpack", "--dest", scratch, *Path(scratch).glob("*.whl"))
        [dist_info] = Path(scratch).glob("*/*.dist-info")
        add_licences(dist_info)
        run("wheel", "pack", "--dest-dir", folder, dist_info.parent)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
