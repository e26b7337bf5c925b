"""The marks that a user might give for an object, made from its true mask."""

import numpy as np
from scipy import ndimage


def box_around(mask, margin):
    """The mask's extent, grown on each side by a share of its size."""
    rows, columns = np.nonzero(mask)
    start, end = np.array([[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]])
    growth = np.ceil(margin * (end - start)).astype(int)
    corners = np.clip([start - growth, end + growth], 0, mask.shape[::-1])
    return tuple(corners.ravel().tolist())


def scribbles_for(mask):
    """A cross through the object's thickest place, and a loose frame around the object."""
    depth = ndimage.distance_transform_cdt(np.pad(mask, 1))[1:-1, 1:-1]
    row, column = np.unravel_index(depth.argmax(), mask.shape)
    y, x = np.indices(mask.shape, sparse=True)
    cross = (abs(y - row) <= 1) | (abs(x - column) <= 1)

    near = ndimage.maximum_filter(mask, 15)
    left, top, right, bottom = box_around(near, 0.2)
    frame = np.zeros_like(mask)
    frame[top:bottom, left:right] = True
    frame[top + 3 : bottom - 3, left + 3 : right - 3] = False

    # Both keep clear of the outline, which is for the cut to find.
    scribbles = np.zeros(mask.shape, np.uint8)
    scribbles[cross & (depth > depth.max() / 3)] = 1
    scribbles[frame & ~near] = 2
    return scribbles


def clicked(cut_out, mask, count):
    """The masks that `cut_out` gives after each click, made in the middle of the largest error."""
    clicks, results = {"point": [], "avoid": []}, [np.zeros_like(mask)]
    for _ in range(count):
        errors = {"point": mask & ~results[-1], "avoid": results[-1] & ~mask}
        depths = {
            option: ndimage.distance_transform_cdt(np.pad(error, 1))[1:-1, 1:-1]
            for option, error in errors.items()
        }
        option = max(depths, key=lambda option: depths[option].max())
        row, column = divmod(int(depths[option].argmax()), mask.shape[1])
        clicks[option].append((column, row))
        results.append(cut_out(**clicks).mask())
    return results[1:]
