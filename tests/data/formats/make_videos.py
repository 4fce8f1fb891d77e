"""Writes the videos beside it with the command ffmpeg, and a Phantom file by its published layout.

Each has 12 frames of 64 x 48 pixels, in which a dark block of 16 x 10 moves from x = 4 by 3 pixels a frame, at y = 20.
"""

import struct
import subprocess
from pathlib import Path

import numpy as np

here = Path(__file__).parent
block = np.zeros((12, 48, 64), bool)
for k in range(12):
    block[k, 20:30, 4 + 3 * k : 20 + 3 * k] = True
grey = np.where(block, 40, 200).astype("u1")
deep = np.where(block, 1000, 1100).astype("<u2")  # In eight bits, the block would be gone.


def encode(name: str, frames: np.ndarray, *options: str) -> None:
    source = ["-f", "rawvideo", "-pix_fmt", "gray" if frames.itemsize == 1 else "gray16le", "-s", "64x48", "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *source, "-fflags", "+bitexact", *options, str(here / name)]
    subprocess.run(command, input=frames.tobytes(), check=True)


encode("block.mp4", grey, "-pix_fmt", "yuv420p", "-crf", "10", "-movflags", "faststart")
encode("block.avi", grey, "-c:v", "mjpeg", "-q:v", "2")
encode("block.gif", grey)
encode("block.png", grey, "-f", "apng", "-pix_fmt", "rgb24")
encode("deep.mov", deep, "-c:v", "png", "-movflags", "faststart")
encode("deep.mkv", deep, "-c:v", "ffv1")

# A header, a bitmap header, the camera's setup, the offsets of the frames, and the frames from the bottom row up.
small = deep[:3]
setup = bytearray(0x1700)
setup[140:144] = struct.pack("<2sH", b"ST", len(setup))
setup[768:772] = struct.pack("<I", 10_000)  # Frames a second.
setup[896:900] = struct.pack("<I", 16)  # Bits.
table = 84 + len(setup)
frames = [struct.pack("<II", 8, frame.nbytes) + frame[::-1].tobytes() for frame in small]
offsets = [table + 8 * len(frames) + k * len(frames[0]) for k in range(len(frames))]
header = struct.pack("<2sHHHiIiIIIIQ", b"CI", 44, 0, 1, 0, len(frames), 0, len(frames), 44, 84, table, 0)
bitmap = struct.pack("<IiiHHIIiiII", 40, 64, 48, 1, 16, 0, small[0].nbytes, 0, 0, 0, 0)
(here / "deep.cine").write_bytes(header + bitmap + setup + struct.pack("<3q", *offsets) + b"".join(frames))
