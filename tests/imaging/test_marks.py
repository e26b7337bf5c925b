import numpy as np
import pytest
from support import disc, overlap

from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.objects import priors
from graphcut_cli.imaging.objects.cutting import cut_objects
from graphcut_cli.imaging.objects.ladder import Ladder
from graphcut_cli.imaging.objects.marks import Marks
from graphcut_cli.imaging.objects.places import Box, Point

PIXELS, INSIDE = disc()
BOX = Box(10, 5, 55, 50)


def painted(*labels):
    layer = np.zeros(INSIDE.shape, np.uint8)
    layer[27, 25:40], layer[57] = (label * (label in labels) for label in (1, 2))
    return layer


@pytest.mark.parametrize(
    ("marks", "prior"),
    [
        ({}, priors.BorderPrior),
        ({"boxes": (Box(-5, 0, 80, 99),)}, priors.BorderPrior),
        ({"boxes": (BOX,)}, priors.BoxPrior),
        ({"boxes": (BOX,), "painted": painted(1, 2)}, priors.BoxPrior),
        ({"points": (Point(30, 27),)}, priors.ClicksPrior),
        ({"points": (Point(30, 27),), "avoided": (Point(3, 3),)}, priors.ClicksPrior),
        ({"points": (Point(30, 27),), "boxes": (BOX,)}, priors.BoxPrior),
        ({"painted": painted(1, 2)}, priors.StrokesPrior),
        ({"painted": painted(1, 2), "is_trimap": True}, priors.TrimapPrior),
        ({"painted": painted(2), "is_trimap": True}, priors.BoxPrior),
    ],
)
def test_the_marks_choose_the_prior(marks, prior):
    own = Marks.typed(INSIDE.shape, **marks).of_object(1)
    assert type(priors.prior_for(own, Ladder.around(read_image(PIXELS).picture, own))) is prior


def test_each_object_gets_its_own_label():
    strokes = np.hstack([painted(1, 2), np.where(painted(1), 3, 0).astype(np.uint8)])
    image = read_image(np.hstack([PIXELS, PIXELS]))
    for given in ({"boxes": (BOX, Box(90, 5, 135, 50))}, {"painted": strokes}):
        labels = cut_objects(image, Marks.typed(image.shape, **given)).labels
        assert overlap(labels == 1, np.hstack([INSIDE, INSIDE & False])) > 0.98
        assert overlap(labels == 2, np.hstack([INSIDE & False, INSIDE])) > 0.98
