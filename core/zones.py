"""Whole columns of times in a zone. Arrow can do this too, but on Windows may lack a zone database."""

import numpy as np
import pyarrow as pa

from .arrays import Array, encoded
from .clock import SECOND, offset_at

_STEP = 15 * 60 * SECOND  # clocks change only on the quarter hour


def offsets(moments: Array, zone: str, on_the_wall: bool = False) -> Array:
    codes, steps = encoded(pa.array(moments // _STEP))
    return np.array([offset_at(step * _STEP, zone, on_the_wall) for step in steps.to_pylist()], np.int64)[
        codes
    ]


def instants(wall: Array, zone: str) -> Array:
    return wall - offsets(wall, zone, on_the_wall=True)
