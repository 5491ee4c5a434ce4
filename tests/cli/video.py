"""YUV4MPEG, without the program's help."""
from pathlib import Path


def grey_levels(name):
    """Of a file from `write_texture`."""
    return bytes(map(int, Path(name).read_text().split()[4:]))


def y4m_of(size, frames):
    header = f"YUV4MPEG2 W{size[0]} H{size[1]} F30000:1001 Cmono\n".encode()
    return header + b"".join(b"FRAME\n" + frame for frame in frames)


def read_y4m(name):
    """The header, and each frame's planes."""
    header, *frames = Path(name).read_bytes().split(b"FRAME\n")
    return header, frames
