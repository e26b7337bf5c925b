"""What a pretrained network makes of each place in a picture, and of each region."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Shape
from graphcut_cli.imaging.model import Features
from graphcut_cli.imaging.regions.merging import Regions
from graphcut_cli.kernels.filters import side_contrast
from graphcut_cli.kernels.tallies import soft_counts


@dataclass(frozen=True, eq=False)
class Meaning:
    """Named grids of patches over the whole picture, all with the same rows and columns."""

    vectors: dict[str, Floats]  # along a last axis; only their distances tell something
    traits: dict[str, Floats]  # one value for each patch

    @property
    def shape(self) -> Shape:
        rows, columns = next(iter(self.traits.values())).shape
        return rows, columns

    def of_regions(self, regions: Regions, shape: Shape) -> tuple[Features, Features]:
        """Each region's mean vectors, and its mean traits. `shape` is that of the regions' map."""
        shares = patch_shares(regions, shape, self.shape)

        def means(grids: Features) -> Features:
            return {
                name: shares @ grid.reshape(-1, *grid.shape[2:]) for name, grid in grids.items()
            }

        return means(self.vectors), means(self.traits)

    def gaps(self, center: Floats, offset: Floats, shape: Shape) -> Features:
        """Distances between the two sides of pixels of a map of this shape. Offsets are patches."""
        places = ((center + 0.5) * np.divide(self.shape, shape) - 0.5).astype(np.float32)
        return {
            name: np.sqrt(side_contrast(grid, places, offset).sum(axis=1))
            for name, grid in self.vectors.items()
        }


def patch_shares(regions: Regions, shape: Shape, grid: Shape) -> Floats:
    """How much of each region lies on each patch. A pixel is shared among the nearest ones."""
    y, x = (
        (np.arange(side) + 0.5) * cells / side - 0.5
        for side, cells in zip(shape, grid, strict=True)
    )
    rows = np.rint([y - 0.25, y + 0.25]).clip(0, grid[0] - 1)
    places = (rows[..., None] * grid[1] + x.clip(0, grid[1] - 1)).astype(np.float32)
    counts = soft_counts(regions.of_pixel, places.reshape(2, -1), regions.count, grid[0] * grid[1])
    counts /= 2 * regions.areas[:, None]
    return counts
