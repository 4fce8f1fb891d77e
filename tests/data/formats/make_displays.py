"""Writes the files in displays/, whose colours, channels or layout are easily taken for their data.

Each image is 40 x 30 pixels. Its object is a block of 20 x 10 at x = 5, y = 8, of which labels make two halves.
"""

from pathlib import Path

import h5py
import numpy as np
import tifffile
from PIL import Image

here = Path(__file__).parent / "displays"
here.mkdir(exist_ok=True)
block = np.zeros((30, 40), bool)
block[8:18, 5:25] = True
white = block.astype("u1") * 255
labels = block * np.where(np.arange(40) < 15, 1, 2).astype("u1")

rimmed = labels.copy()
rimmed[7, 4:26] = 255
coloured = Image.fromarray(rimmed, "P")
coloured.putpalette([255, 255, 255, 200, 0, 0, 0, 102, 0] + [90, 90, 0] * 253)  # Both labels are equally bright.
coloured.save(here / "labels-palette.png")
tifffile.imwrite(here / "labels-inverted.tif", labels, photometric="miniswhite")

frame = (np.where(block, 40, 200) + np.random.default_rng(0).integers(0, 9, block.shape)).astype("u1")
alpha = np.full(block.shape, 255, "u1")
alpha[20:28, 28:37] = 0
Image.fromarray(np.dstack([frame * (alpha > 0)] * 3 + [alpha])).save(here / "block-with-clear-spot.png")
Image.fromarray(white[::2]).save(here / "block-oblong.png", dpi=(200, 100))
Image.fromarray(white[:, 1::2]).save(here / "block-oblong.jpg", dpi=(100, 200), quality=100)
tifffile.imwrite(here / "block-oblong.tif", white[::2], resolution=(2, 1))
tifffile.imwrite(here / "block-twelve-bits.tif", block.astype("u2") * 2049, bitspersample=12)
noisy = white.copy()
noisy[10:13, 8:20], noisy[2:5, 8:20] = 254, 1  # As JPEG leaves them.
Image.fromarray(noisy).save(here / "block-noisy.png")

stack = np.broadcast_to(white, (3, 2, 30, 40))
tifffile.imwrite(here / "channels.ome.tif", stack, metadata={"axes": "TCYX"}, compression="zlib")
tifffile.imwrite(here / "slices.tif", stack[0], metadata={"axes": "ZYX"}, compression="zlib")
tifffile.imwrite(here / "samples.tif", np.dstack([white] * 2), photometric="minisblack", planarconfig="contig")
tifffile.imwrite(here / "one-directory.tif", stack[0], truncate=True)

square = np.array([[0, 0], [9, 0], [9, 9], [0, 9]])
with h5py.File(here / "user-block.h5", "w", userblock_size=1024) as file:
    file["image_0/contour_0"], file["image_0/contour_1"] = square, square // 3 + 3  # The second is glare.
    file["image_0"].attrs["label"] = "wet"
    file["image_1"] = h5py.SoftLink("/image_0")
with h5py.File(here / "linked.h5", "w") as file:
    file["image_0"] = h5py.ExternalLink("user-block.h5", "/image_0")
with h5py.File(here / "stacked.h5", "w") as file:
    file["image_0/contour_0"] = [square] * 3
with h5py.File(here / "filtered.h5", "w") as file:
    file.create_dataset("image_0/contour_0", data=np.repeat(square, 50, 0), compression="lzf")
