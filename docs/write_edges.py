"""Write the panels of the manual's picture of hair: `write_edges.py FOLDER`."""

import sys
from pathlib import Path

import numpy as np
import PIL.Image

import graphcut_cli as gc

PHOTO = Path(__file__).parents[1] / "images/astronaut.jpg"
HAIR = np.s_[5:125, 145:265]

cut = gc.cut_out(PHOTO, pretrained=True)
panels = {
    "photo": np.asarray(PIL.Image.open(PHOTO)),
    "hard": cut.cutout(background="black", hard=True),
    "black": cut.cutout(background="black"),
    "white": cut.cutout(background="white"),
}
for name, pixels in panels.items():
    doubled = pixels[HAIR].repeat(2, axis=0).repeat(2, axis=1)
    PIL.Image.fromarray(doubled).save(Path(sys.argv[1]) / f"{name}.png")
