"""Small arrays that stand for a window of the image, whatever its size."""

from typing import NamedTuple

import numpy as np
import PIL.Image

from graphcut_cli.core.arrays import Array, Floats, Mask, Shape
from graphcut_cli.core.grid import pieces_of
from graphcut_cli.imaging.objects.places import Box


class Field(NamedTuple):
    window: Box
    values: Array
    outside: float  # the value beyond the window

    def over(self, window: Box, shape: Shape) -> Floats:
        """The values over another window, in this shape."""
        corners = relative(np.reshape(window, (2, 2)), self.window) * self.values.shape[::-1]
        resampled = PIL.Image.fromarray(self.values.astype(np.float32)).transform(
            (shape[1], shape[0]),
            PIL.Image.Transform.EXTENT,
            corners.ravel().tolist(),
            PIL.Image.Resampling.BILINEAR,
            fillcolor=self.outside,
        )
        return np.asarray(resampled)

    def extent(self, mask: Mask) -> Box | None:
        """In the image's pixels, of the cells of this field that a mask holds."""
        cells = extent_of(mask)
        return cells and around(self.places(np.reshape(cells, (2, 2))))

    def places(self, cells: Floats) -> Floats:
        """The image's x and y at these columns and rows of the field."""
        left, top, right, bottom = self.window
        return cells / self.values.shape[::-1] * (right - left, bottom - top) + (left, top)


def extent_of(mask: Mask) -> Box | None:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1) if rows else None


def largest_pieces(mask: Mask, most: int, least_share: float) -> list[Mask]:
    """Connected pieces, largest first, that have more than this share of the largest one's area."""
    piece = pieces_of(mask)
    sizes = np.bincount(piece[mask], minlength=1)
    largest = np.argsort(-sizes, kind="stable")[:most]
    return [piece == each for each in largest if sizes[each] > least_share * sizes.max()]


def relative(points: Floats, window: Box) -> Floats:
    """The image's x and y, from 0 to 1 across a window."""
    left, top, right, bottom = window
    return (points - np.array([left, top])) / (right - left, bottom - top)


def cells_at(points: Floats, window: Box, shape: Shape) -> tuple[Array, Array]:
    """The rows and the columns, in a grid over a window, of the points that lie in it."""
    places = relative(points, window)
    places = places[((places >= 0) & (places < 1)).all(axis=1)]
    columns, rows = (places * shape[::-1]).astype(int).T
    return rows, columns


def around(*parts: Floats | Box | None) -> Box | None:
    """The least box that holds these boxes and points."""
    given = [np.reshape(part, (-1, 2)) for part in parts if part is not None and len(part)]
    if not given:
        return None
    points = np.concatenate(given)
    first, last = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
    return Box(*first.astype(int).tolist(), *last.astype(int).tolist())


def spread(marked: Mask, count: int) -> Floats:
    """Points on a mask: the middle one first, and then each as far as can be from the rest."""
    flat = np.flatnonzero(marked)
    if not len(flat):
        return np.zeros((0, 2))
    rows, columns = np.divmod(flat[:: len(flat) // 2000 + 1], marked.shape[1])
    points = np.column_stack([columns, rows]) + 0.5
    chosen = [np.hypot(*(points - points.mean(axis=0)).T).argmin()]
    gaps = np.full(len(points), np.inf)
    while len(chosen) < min(count, len(points)):
        gaps = np.minimum(gaps, np.hypot(*(points - points[chosen[-1]]).T))
        chosen.append(gaps.argmax())
    return points[chosen]
