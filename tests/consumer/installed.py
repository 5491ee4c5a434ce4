"""What .ci/wheels runs on each installed package, from outside the checkout. Takes the sample's folder."""
import importlib.metadata
import sys
from pathlib import Path

import parallax

package = Path(parallax.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert parallax.__version__ == importlib.metadata.version("parallax-gl")
assert all((package / name).is_file() for name in ("py.typed", "__init__.pyi", "_core.pyi", "_keywords.pyi"))

assets = Path(sys.argv[1])
first, second = (parallax.read_picture(assets / name) for name in ("first.png", "second.png"))
flow = parallax.flow(first, second, preset="fast", device=0)
scores = parallax.score(flow, parallax.read_flow(assets / "flow.png"))
print(f"parallax {parallax.__version__} on Python {sys.version.split()[0]}: {scores.outliers:.1f} % outliers")
assert scores.outliers < 25

Path("a.tif").write_bytes(b"II*\0")
try:
    parallax.read_picture("a.tif")
    sys.exit("a TIFF of four bytes was read")
except parallax.FileError as error:
    assert "no libtiff" in str(error), error
