"""What is kept between clicks."""

import numpy as np
import pytest
from support import PHOTO

from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.objects import cutting
from graphcut_cli.imaging.objects.marks import Marks
from graphcut_cli.imaging.objects.memory import Memory, Unwanted
from graphcut_cli.imaging.objects.places import Box, Point

BOXES = [Box(168, 14, 414, 308), Box(430, 250, 590, 390)]


def test_only_the_object_that_changed_is_cut_again(monkeypatch):
    image, memory, cuts, cut_with = read_image(PHOTO), Memory(), [], cutting.cut_with
    monkeypatch.setattr(cutting, "cut_with", lambda *a, **k: cuts.append(1) or cut_with(*a, **k))
    for points, count in [([], 2), ([Point(200, 60)], 3)]:
        marks = Marks.typed(image.shape, BOXES, points)
        with memory.in_use(lambda: True):
            labels = cutting.cut_objects(image, marks).labels
        assert len(cuts) == count
    assert np.array_equal(labels, cutting.cut_objects(image, marks).labels)


def test_a_cut_that_is_no_longer_wanted_stops():
    image, answers = read_image(PHOTO), iter([True, True, False])
    with pytest.raises(Unwanted), Memory().in_use(answers.__next__):
        cutting.cut_objects(image, Marks.typed(image.shape, BOXES))
