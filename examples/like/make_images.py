"""Write six trays of red and green beads, and a label map of the first: make_images.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
import PIL.Image

COLORS = np.array([(150, 135, 110), (175, 80, 70), (95, 140, 85)])  # the tray, and labels 1 and 2


def tray(seed: int, beads: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    y, x = np.indices((240, 320))
    labels = np.zeros(y.shape, np.uint8)
    for bead in range(beads):
        row, column = rng.uniform(0, 1, 2) * labels.shape
        labels[np.hypot(y - row, x - column) < rng.uniform(7, 13)] = 1 + bead % 2
    light = rng.uniform(0.85, 1.1) + 0.1 * np.sin(x / 70 + seed)
    pixels = COLORS[labels] * light[..., None] + rng.normal(0, 12, (*y.shape, 3))
    return pixels.clip(0, 255).astype(np.uint8), labels


def main(folder: Path) -> None:
    (folder / "trays").mkdir(parents=True, exist_ok=True)
    for seed, beads in enumerate([24, 30, 12, 40, 18, 0]):
        pixels, labels = tray(seed, beads)
        PIL.Image.fromarray(pixels).save(folder / f"trays/{seed}.png")
        if seed == 0:
            PIL.Image.fromarray(labels).save(folder / "labels.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
