"""Fits a model to outlines held in NumPy arrays, and takes one through its code and back, all by ctypes.

python3 round_trip.py PATH/TO/libshrom.so
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_float, c_ssize_t, c_void_p

import numpy as np
from numpy.typing import NDArray

Outline = NDArray[np.float64]


class Shape(ctypes.Structure):
    _fields_ = [("points", POINTER(c_double)), ("offsets", POINTER(c_ssize_t)), ("bodies", c_ssize_t)]


class Pose(ctypes.Structure):
    _fields_ = [(name, c_double) for name in ("x", "y", "size", "angle")]


library = ctypes.CDLL(sys.argv[1])
library.shrom_message.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.shrom_message().decode())


def to_shape(bodies: list[Outline]) -> Shape:
    points = np.ascontiguousarray(np.concatenate(bodies), dtype=np.float64)
    offsets = np.cumsum([0] + [len(body) for body in bodies], dtype=np.intp)
    shape = Shape(points.ctypes.data_as(POINTER(c_double)), offsets.ctypes.data_as(POINTER(c_ssize_t)), len(bodies))
    shape.arrays = (points, offsets)  # The pointers alone would not keep them alive.
    return shape


def to_bodies(shape: Shape) -> list[Outline]:
    """Copies, since the shape lies in the workspace."""
    offsets = shape.offsets[: shape.bodies + 1]
    points = np.ctypeslib.as_array(shape.points, (offsets[-1], 2))
    return [points[offsets[b] : offsets[b + 1]].copy() for b in range(shape.bodies)]


def flower(depth: float) -> Outline:
    angle = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    radius = 1 + depth * np.cos(3 * angle)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


corpus, model, workspace = c_void_p(), c_void_p(), c_void_p()
check(library.shrom_shapes_new(byref(corpus)))
for depth in np.linspace(0, 0.4, 100):
    check(library.shrom_shapes_add(corpus, byref(to_shape([flower(depth)]))))
check(library.shrom_fit(corpus, b"dim=1 steps=200 neighbours=10", None, None, None, byref(model)))

check(library.shrom_workspace_new(byref(workspace)))
code, pose, back = (c_float * 1)(), Pose(), Shape()
check(library.shrom_encode(model, byref(to_shape([flower(0.3)])), workspace, code, byref(pose)))
check(library.shrom_decode(model, code, byref(pose), workspace, byref(back)))
radii = np.linalg.norm(to_bodies(back)[0], axis=1)
print(f"a flower of depth 0.3 has the code {code[0]:.2f}, and comes back with depth {np.ptp(radii) / 2:.1f}")

library.shrom_workspace_free(workspace)
library.shrom_model_free(model)
library.shrom_shapes_free(corpus)
