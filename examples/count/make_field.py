"""Draw a 16-bit field of 60 nuclei, with their true labels: `python make_field.py FOLDER`."""

import sys
from pathlib import Path

import numpy as np
import tifffile
from scipy.ndimage import gaussian_filter

random = np.random.default_rng(0)
rows, columns = np.mgrid[:300, :400]
truth, light = np.zeros(rows.shape, np.uint16), np.zeros(rows.shape)
while truth.max() < 60:
    row, column = random.uniform(15, [285, 385])
    height, width = random.uniform(9, 13, 2)
    nucleus = np.hypot((rows - row) / height, (columns - column) / width) < 1
    if np.count_nonzero(truth[nucleus]) < 15:  # they may touch, but hardly overlap
        truth[nucleus], light[nucleus] = truth.max() + 1, random.uniform(150, 900)
counts = random.poisson(200 + columns / 2 + gaussian_filter(light, 1)).astype(np.uint16)

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
tifffile.imwrite(
    folder / "field.tif", counts, imagej=True, resolution=(2, 2), metadata={"unit": "um"}
)
tifffile.imwrite(folder / "truth.tif", truth)
