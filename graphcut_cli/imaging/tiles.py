"""Working on a large array piece by piece, with some of what lies around each piece."""

from collections.abc import Iterable
from itertools import product

from graphcut_cli.core.arrays import Shape

Tile = tuple[slice, ...]


def even_tiles(shape: Shape, counts: Iterable[int]) -> list[Tile]:
    """So many along each axis."""
    stretches = (
        [slice(size * at // count, size * (at + 1) // count) for at in range(count)]
        for size, count in zip(shape, counts, strict=True)
    )
    return list(product(*stretches))


def with_halo(tile: Tile, halos: Iterable[int]) -> tuple[Tile, Tile]:
    """The tile grown by so much along each axis, and the tile's place within that."""
    outer, inner = [], []
    for own, halo in zip(tile, halos, strict=True):
        start = max(own.start - halo, 0)
        outer.append(slice(start, own.stop + halo))
        inner.append(slice(own.start - start, own.stop - start))
    return tuple(outer), tuple(inner)
