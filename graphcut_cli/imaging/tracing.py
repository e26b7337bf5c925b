"""The exact outlines of all the parts of a label map, at once.

An edge is one side of a pixel, with another piece beyond it. Its key is four times the pixel's
place in the padded map, plus its side. Edges follow each other clockwise around a piece.
"""

from collections import defaultdict
from typing import Literal

import numpy as np

from graphcut_cli.core.arrays import Array, Ints

Ring = Array  # rows of whole x and y; the last is joined to the first
TOP, RIGHT, BOTTOM, LEFT = range(4)
_STARTS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # the corner at which each side begins


def polygons_with_holes(labels: Ints) -> dict[int, list[list[Ring]]]:
    """Each part's pieces along the pixels' borders, as an outer ring and then its holes.

    No ring touches itself, which makes them valid to a GIS.
    """
    edges = _Edges(labels)
    order, starts = _cycles(edges.following)
    firsts = edges.keys[order[starts]] // 4
    pieces = defaultdict(list)
    rings = _simplified(edges.places(edges.keys[order], "corners"), starts)
    for piece, ring in zip(edges.pieces[firsts].tolist(), rings, strict=True):
        pieces[piece].append(ring)
    parts = defaultdict(list)
    for piece, own in pieces.items():
        parts[int(edges.part_of_piece[piece])].append(own)
    return dict(sorted(parts.items()))


def plain_polygons(labels: Ints, through: Literal["corners", "pixels"]) -> dict[int, list[Ring]]:
    """One ring for each piece, which reaches its holes by slits of no width.

    It runs through the pixels' corners, or through the outermost pixels themselves, for readers
    that fill an outline too.
    """
    edges = _Edges(labels)
    keys, following = edges.with_slits()
    order, starts = _cycles(following)
    owners = edges.part_of_piece[edges.pieces[keys[order[starts]] // 4]]
    parts = defaultdict(list)
    rings = _simplified(edges.places(keys[order], through), starts)
    for part, ring in zip(owners.tolist(), rings, strict=True):
        parts[part].append(ring if len(ring) > 2 else ring[[0, -1, -1]])
    return dict(sorted(parts.items()))


def as_one_ring(rings: list[Ring]) -> Ring:
    """Separate pieces, each joined to a larger one by a short bridge there and back."""
    if len(rings) == 1:
        return rings[0]
    from scipy.spatial import KDTree

    rings = sorted(rings, key=len, reverse=True)
    points, bounds = np.concatenate(rings), np.cumsum([0, *map(len, rings)])
    following = np.arange(1, len(points) + 1)
    following[bounds[1:] - 1] = bounds[:-1]
    visited, links, done = list(range(len(points))), following.tolist(), 1
    while done < len(rings):
        tree = KDTree(points[: bounds[done]])
        batch = range(done, min(done + 1 + done // 8, len(rings)))  # few trees for many specks
        for ring in batch:
            gaps, nearest = tree.query(rings[ring])
            shore, landing = int(nearest[gaps.argmin()]), int(bounds[ring] + gaps.argmin())
            # Each end of a bridge is visited twice, and its copy carries on as it did.
            visited += [shore, landing]
            links += [links[shore], links[landing]]
            links[shore], links[landing] = len(links) - 1, len(links) - 2
        done = batch.stop
    return points[np.array(visited)[_cycles(np.array(links))[0]]]


class _Edges:
    def __init__(self, labels: Ints) -> None:
        from skimage.measure import label

        padded = np.pad(labels, 1)
        self.width = padded.shape[1]
        self.pieces = pieces = label(padded, connectivity=1).ravel()
        steps = np.array([1, self.width, -1, -self.width])  # along each side
        sides = []
        for step, before, after in [(1, RIGHT, LEFT), (self.width, BOTTOM, TOP)]:
            changes = np.flatnonzero(pieces[:-step] != pieces[step:])
            sides += [4 * changes + before, 4 * (changes + step) + after]
        keys = np.concatenate(sides)
        self.keys = np.sort(keys[pieces[keys // 4] > 0])
        pixel, side = np.divmod(self.keys, 4)
        own, ahead = pieces[pixel], pixel + steps[side]
        across = ahead + steps[side - 1]
        turns = [4 * across + (side - 1) % 4, 4 * ahead + side]
        successors = np.select(
            [pieces[across] == own, pieces[ahead] == own], turns, 4 * pixel + (side + 1) % 4
        )
        self.following = np.searchsorted(self.keys, successors)
        self.part_of_piece = np.zeros(own.max(initial=0) + 1, int)
        self.part_of_piece[own] = padded.ravel()[pixel]

    def places(self, keys: Array, through: str) -> Array:
        row, column = np.divmod(keys // 4, self.width)
        pixels = np.column_stack([column, row]) - 1
        return pixels + _STARTS[keys % 4] if through == "corners" else pixels

    def with_slits(self) -> tuple[Array, Array]:
        """Keys and successors, with each hole joined straight up to the ring above it."""
        keys, following = self.keys, self.following.copy()
        order, starts = _cycles(following)
        is_hole = keys[order[starts]] % 4 == BOTTOM  # an outer ring starts with a top side
        holes, hole_ends = order[starts][is_hole], order[np.roll(starts, -1) - 1][is_hole]
        row, column = np.divmod(keys // 4, self.width)
        down_columns = column * len(self.pieces) + row
        tops = np.flatnonzero(keys % 4 == TOP)
        tops = tops[np.argsort(down_columns[tops])]
        above = tops[np.searchsorted(down_columns[tops], down_columns[holes], "right") - 1]
        down, back, up = len(keys) + np.arange(3 * len(holes)).reshape(3, -1)
        onward = following[above]
        following[above], following[hole_ends] = down, back
        mouths = keys[above] + RIGHT
        return (
            np.concatenate([keys, mouths, keys[holes], mouths]),
            np.concatenate([following, holes, up, onward]),
        )


def _cycles(following: Array) -> tuple[Array, Array]:
    """The members of each cycle in turn, from its least, and where each cycle starts."""
    successors, starts = following.tolist(), []
    order: list[int] = []
    for member in range(len(successors)):
        if successors[member] >= 0:
            starts.append(len(order))
            while (successor := successors[member]) >= 0:
                order.append(member)
                successors[member] = -1
                member = successor
    return np.array(order, int), np.array(starts, int)


def _simplified(points: Array, starts: Array) -> list[Ring]:
    """Split into rings, less the points that repeat or lie on a straight stretch."""
    if not len(starts):
        return []
    is_first = np.zeros(len(points), bool)
    is_first[starts] = True
    moves = is_first | np.diff(points, axis=0, prepend=points[:1]).any(axis=1)
    points, is_first = points[moves], is_first[moves]
    successors = np.roll(points, -1, axis=0)
    successors[np.roll(is_first, -1)] = points[is_first]
    headings = np.sign(successors - points)
    turns = is_first | (headings != np.roll(headings, 1, axis=0)).any(axis=1)
    turns &= is_first | headings.any(axis=1)  # a last point that is the first again
    return np.split(points[turns], np.flatnonzero(is_first[turns])[1:])
