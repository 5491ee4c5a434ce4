"""The sample generator."""
import os
import struct
import subprocess
import zlib
from pathlib import Path

from harness import ASSETS, CommandTest, read_flo, read_pfm

WIDTH, HEIGHT = 128, 72


def read_green(name, channels=3):
    """Rows of one channel of an 8-bit PNG whose rows all use the Paeth filter."""
    file, at, packed = Path(name).read_bytes(), 8, b""
    while at < len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        packed += file[at + 8:at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    rows = [[0] * (WIDTH + 1)]
    for kind, residues in struct.iter_unpack(f"B{WIDTH * channels}s", zlib.decompress(packed)):
        assert kind == 4
        row = [0]
        for residue, corner, above in zip(residues[channels // 2::channels], rows[-1], rows[-1][1:]):
            estimate = row[-1] + above - corner
            row.append((residue + min(row[-1], above, corner, key=lambda value: abs(estimate - value))) % 256)
        rows.append(row)
    return [row[1:] for row in rows[1:]]


def bilinear(rows, x, y):
    left, top = min(max(int(x), 0), WIDTH - 2), min(max(int(y), 0), HEIGHT - 2)
    upper, lower = (row[left] + (x - left) * (row[left + 1] - row[left]) for row in rows[top:top + 2])
    return upper + (y - top) * (lower - upper)


class SampleTest(CommandTest):
    def test_the_truth_explains_the_pictures_better_than_any_nearby_shift(self):
        subprocess.run([os.environ["PARALLAX_SAMPLE"], ".", "--seed", "3", "--width", str(WIDTH), "--float"],
                       check=True)
        first = read_green("first.png")
        stereo = [(-disparity, 0) for row in read_pfm("disparity.pfm") for disparity in row]
        for view, vectors, mask in [("second.png", read_flo("flow.flo"), "flow-visible.png"),
                                    ("right.png", stereo, "disparity-visible.png")]:
            other, visible = read_green(view), read_green(mask, channels=1)

            def error(dx, dy, seen=255):
                errors = [abs(bilinear(other, x + u + dx, y + v + dy) - first[y][x])
                          for i, (u, v) in enumerate(vectors) for y, x in [divmod(i, WIDTH)]
                          if visible[y][x] == seen]
                return sum(errors) / len(errors)

            for shift in [(0.3, 0), (-0.3, 0), (0, 0.3), (0, -0.3)]:
                self.assertLess(error(0, 0), error(*shift))
            self.assertLess(3 * error(0, 0), error(0, 0, seen=0))

    def test_the_bundled_sample_is_small(self):
        self.assertLess(sum(path.stat().st_size for path in ASSETS.iterdir()), 3_000_000)
