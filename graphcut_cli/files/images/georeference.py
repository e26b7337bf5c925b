"""Where a GeoTIFF's pixels lie on the map."""

from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.image import Metadata

_SCALE, _TIE_POINTS, _TRANSFORMATION, _KEYS = 33550, 33922, 34264, 34735
_MODEL_TYPE, _RASTER_TYPE, _GEOGRAPHIC, _PROJECTED = 1024, 1025, 2048, 3072
_LINEAR_UNIT, _UNITS = 3076, {9001: "m", 9002: "ft", 9003: "ftUS"}
_IS_GEOGRAPHIC, _PIXEL_IS_POINT, _USER_DEFINED = 2, 2, 32767


class Placement(NamedTuple):
    matrix: Floats  # 2 x 3, from a pixel corner's x, y and 1 to the map's x and y
    epsg: int | None
    unit: str | None  # of length, which only a projected map has


def placement_of(metadata: Metadata) -> Placement | None:
    """None unless the tags give an affine map, which control points and RPC models do not."""
    tags = {code: value for code, _, _, value in metadata.georeference}
    if np.size(tags.get(_TRANSFORMATION, ())) == 16:
        matrix = np.reshape(tags[_TRANSFORMATION], (4, 4))[:2, [0, 1, 3]].astype(float)
    elif np.size(tags.get(_SCALE, ())) >= 2 and np.size(tags.get(_TIE_POINTS, ())) >= 6:
        (across, down), (column, row, _, x, y) = tags[_SCALE][:2], tags[_TIE_POINTS][:5]
        matrix = np.array([[across, 0, x - column * across], [0, -down, y + row * down]], float)
    else:
        return None
    directory = tags.get(_KEYS, ())
    keys = dict(zip(directory[4::4], directory[7::4], strict=False))
    if keys.get(_RASTER_TYPE) == _PIXEL_IS_POINT:  # the tags then place the pixels' centres
        matrix[:, 2] -= matrix[:, :2].sum(axis=1) / 2
    code = keys.get(_GEOGRAPHIC if keys.get(_MODEL_TYPE) == _IS_GEOGRAPHIC else _PROJECTED, 0)
    epsg = int(code) if 0 < code < _USER_DEFINED else None
    return Placement(matrix, epsg, _UNITS.get(keys.get(_LINEAR_UNIT, 0)))
