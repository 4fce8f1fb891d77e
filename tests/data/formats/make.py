"""Writes the files beside it with NumPy, Pillow, tifffile and h5py, so that our readers meet other programs' output.

Each image is 40 x 30 pixels, and shows a block of 20 x 10 with its corner at x = 5, y = 8.
"""

from pathlib import Path

import h5py
import numpy as np
import tifffile
from PIL import Image

here = Path(__file__).parent
block = np.zeros((30, 40), bool)
block[8:18, 5:25] = True
white = block.astype("u1") * 255
deep = block.astype("u2") * 513  # Its bytes differ, so that their order shows.

grid = np.arange(6).reshape(2, 3)
types = {code: grid.astype(code) for code in ["f2", ">f4", "f8", "i1", ">i2", "i4", "u1", "u2", "u4", "u8"]}
np.savez(
    here / "types.npz",
    **types,
    fortran=np.asfortranarray(grid),
    text=np.array(["水", "ab"], ">U2"),
    bytes=np.array([b"a", b"bc"]),
    objects=np.array([{}]),
    complex=np.array([1j]),
)
np.savez_compressed(
    here / "deflated.npz", points=[[0, 0], [4, 0], [0, 3]], contour_offsets=[0, 3], shape_offsets=[0, 1], axis=1
)

Image.fromarray(block).save(here / "bits.png")
Image.fromarray(deep).save(here / "deep.png")
Image.fromarray(white).convert("P").save(here / "palette.png", optimize=True)
Image.fromarray(np.dstack([0 * white] * 3 + [white])).save(here / "cutout.png")
Image.fromarray(np.dstack([white] * 3)).save(here / "colour.jpg", quality=95)
Image.fromarray(block).save(here / "bits.bmp")
Image.fromarray(deep).save(here / "deep.pgm")
tifffile.imwrite(here / "bits.tif", block)
tifffile.imwrite(here / "tiles.tif", deep, tile=(16, 16), compression="zlib", byteorder=">")
tifffile.imwrite(here / "colour.tif", np.dstack([white] * 3), compression="zlib", rowsperstrip=7)
labels = block * np.where(np.arange(40) < 15, 3, 700).astype("u2")
tifffile.imwrite(here / "labels.tif", np.stack([labels, np.roll(labels, 1, 0)]), compression="zlib")

with h5py.File(here / "frames.hdf5", "w") as file:
    for number, bodies in [(10, 2), (2, 1), (3, 0)]:
        group = file.create_group(f"image_{number}")
        group.attrs.update(V1=-number, d1=5, w1=20, camera="left")
        group["contour_fourier_features"] = np.zeros((2, 4))
        for j in range(bodies):
            group[f"contour_{j}"] = np.array([[[0, 0]], [[4, 0]], [[0, 3]]], "i4") + 10 * j
