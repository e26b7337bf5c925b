import numpy as np
import pytest
from scipy import ndimage

from graphcut_cli.imaging.filters import depths


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (7, 1), (40, 55)])
@pytest.mark.parametrize("share", [0, 0.6, 0.99, 1])
def test_depths_are_chessboard_distances(shape, share):
    mask = (np.random.default_rng(0).random(shape) < share).T
    wanted = ndimage.distance_transform_cdt(np.pad(mask, 1))[1:-1, 1:-1]
    assert np.array_equal(depths(mask), wanted)
