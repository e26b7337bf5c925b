"""What each label's pixels look like, learned from the examples alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphcut_cli.core.arrays import Floats, Mask
from graphcut_cli.imaging.image import Image
from graphcut_cli.imaging.likeness.classifier import Classifier
from graphcut_cli.imaging.likeness.cues import cues_in, tiles_of
from graphcut_cli.imaging.likeness.examples import Example, Kind
from graphcut_cli.imaging.likeness.palettes import palette_of, resemblance
from graphcut_cli.imaging.likeness.samples import labelled_cues
from graphcut_cli.imaging.likeness.scale import Scale, Sizing, scale_of


@dataclass(frozen=True, eq=False)
class PixelLikeness:
    scale: Scale
    sizing: Sizing
    classifier: Classifier  # of the background, and then of each label
    palettes: list[Floats]  # some tones of each label

    @classmethod
    def learn(
        cls, examples: Sequence[Example], kinds: Sequence[Kind], sizing: Sizing
    ) -> "PixelLikeness":
        scale = scale_of(examples, has_background=not any(kind.is_region for kind in kinds))
        scaled = [(each, scale.suited_to(each.image)) for each in examples]
        cues, labels = labelled_cues(scaled, sizing, all(kind.is_object for kind in kinds))
        numbers = [kind.number for kind in kinds]
        classifier = Classifier.fit(cues, np.searchsorted([0, *numbers], labels), len(kinds) + 1)
        palettes = [
            np.concatenate(
                [palette_of(each.image, each.labels == number, own, sizing) for each, own in scaled]
            )
            for number in numbers
        ]
        return cls(scale, sizing, classifier, palettes)

    def suited_to(self, image: Image) -> "PixelLikeness":
        return replace(self, scale=self.scale.suited_to(image))

    def odds(self, image: Image) -> Floats:
        """Each label's log odds against its likeliest rival, for each pixel at the working size."""
        planes, shape = image.shape[:-2], self.sizing(image.shape[-2:])
        odds = np.empty((len(self.palettes), *planes, *shape), np.float32)
        for plane in np.ndindex(planes):
            tones = self.scale.tones(image, plane, shape)
            for tile in tiles_of(shape):
                scores = self.classifier.scores(cues_in(tones, tile, self.scale.is_lab))
                for index, own in enumerate(scores[1:]):
                    rivals = np.delete(scores, index + 1, axis=0)
                    odds[index, *plane, *tile] = own - rivals.max(axis=0)
        return odds

    def resemblance(self, index: int, image: Image, found: Mask) -> float:
        """From 0 to 1, how well these pixels' tones match a label's."""
        return resemblance(palette_of(image, found, self.scale, self.sizing), self.palettes[index])
