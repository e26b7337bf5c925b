"""One try at a field, on the guess that its objects are bright in a signal and of some size."""

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.imaging.filters import grow
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.instances.lattice import Lattice
from graphcut_cli.imaging.instances.outlines import cut, enlarged, filled
from graphcut_cli.imaging.instances.parting import Pieces
from graphcut_cli.imaging.instances.relief import SURE, Relief
from graphcut_cli.imaging.model import Features, fitted
from graphcut_cli.imaging.resampling import resize_labels

LEAST_RADIUS = 2  # pixels


class Attempt:
    """The objects at the working size, each with its confidence. `radius` is in columns."""

    def __init__(self, image: Image, signal: Floats, radius: float) -> None:
        self.image, self.signal, self.radius = image, signal, max(radius, LEAST_RADIUS)
        self.full = lattice_of(image, self.radius)
        self.relief = Relief(signal, self.full)
        self.maps, lattice = self.relief.maps(), self.relief.lattice
        if image.valid is not None:
            self.maps.odds[~resize_labels(image.valid, lattice.shape)] = -SURE
        mask, self.energy = cut(self.maps.odds, self.maps.height, lattice)
        self.pieces = Pieces(mask, self.maps, lattice)
        self.pieces.join_likely()
        features = body_features(self.pieces, self.relief)
        self.confidence = fitted("instance_body").probability(features)
        self.at_edge = features["at_edge"]  # the share of each outline that is the field's edge
        self.heights = np.exp(self.pieces.bodies.mean("level")) / self.relief.typical
        self.widths = self.pieces.volumes() ** (1 / len(image.shape)) * self.radius

    @property
    def merit(self) -> float:
        """How much of the image is explained by objects that look right."""
        worth = self.confidence**3 * (1 - self.at_edge) ** 4
        return self.mean_confidence * float(self.widths**1.5 @ worth)

    @property
    def mean_confidence(self) -> float:
        return float(self.widths**2 @ self.confidence / (self.widths @ self.widths or 1))

    @property
    def explained(self) -> float:
        """The share of what stands above the background that is in or beside likely objects."""
        energy = self.relief.smooth**2
        is_near = grow(self.pieces.labels(self.confidence > 0.3) > 0, 2)
        return float(energy[is_near].sum() / (energy.sum() or 1))

    @property
    def found_radius(self) -> float:
        weights = self.widths * self.confidence**2
        if not weights.any():
            return self.radius
        depth = typical_depth(self.pieces.bodies.peaks["depth"], weights)
        return max(depth * self.radius, LEAST_RADIUS)

    def labels(self, kept: Mask) -> Ints:
        """The kept objects at full size, numbered from 1."""
        small = filled(self.pieces.labels(np.cumsum(kept) * kept))
        labels = enlarged(small, self.relief, self.maps, self.signal, self.full)
        return labels if self.image.valid is None else labels * self.image.valid


def lattice_of(image: Image, radius: float) -> Lattice:
    """The image's own pixels, measured in radii of so many columns."""
    sides = [1.0] * len(image.shape)
    if (spacing := image.metadata.spacing) is not None:
        stated = (spacing.plane or spacing.column, spacing.row, spacing.column)
        sides = [side / spacing.column for side in stated[-len(sides) :]]
    return Lattice(image.shape, tuple(side / radius for side in sides))


def body_features(pieces: Pieces, relief: Relief) -> Features:
    whole = {"field_skew": min(relief.skew, 0.6), "field_tails": min(relief.tails, 2.3)}
    features = {name: np.full(pieces.count, value) for name, value in whole.items()}
    return features | pieces.body_features() | relief.standing(pieces.bodies.mean("level"))


def typical_depth(depths: Floats, weights: Floats) -> float:
    return float(np.exp(np.average(np.log(depths), weights=weights)))
