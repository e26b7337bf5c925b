"""Reading label maps and masks, for scoring."""

import os

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.images.raster import check_size
from graphcut_cli.files.images.reader import AS_SAVED, ImageSource, read_raster
from graphcut_cli.files.kinds import JPEG_SUFFIXES, split_suffix


def read_label_maps(source: ImageSource, kind: str | None = None) -> list[Array]:
    """One map or volume, or one map per person from a BSDS500 `.mat` file.

    For the `kind` "opacity", a cut-out stands for its alpha.
    """
    if isinstance(source, str | os.PathLike):
        suffix = split_suffix(os.fspath(source))[1]
        if suffix == ".mat":
            return _read_bsds(os.fspath(source))
        if suffix in JPEG_SUFFIXES:
            raise InputError("JPEG is lossy, so it cannot hold labels. Use a PNG or TIFF.")
    elif isinstance(source, np.ndarray | list | tuple):
        return [_checked(source)]
    values, alpha = read_raster(source, AS_SAVED, stack=True).values_and_alpha()
    if alpha is not None and kind == "opacity" and alpha.min() < alpha.max():
        return [alpha]
    if alpha is not None:
        values = values * (alpha[..., None] > 0)
    _refuse_nan(values)
    if (values == values[..., :1]).all():
        return [values[..., 0]]
    if values.shape[-1] != 3:
        raise InputError(f"it has {values.shape[-1]} channels, so it is not a label map.")
    # Each colour is a label.
    return [values @ np.array([1 << 32, 1 << 16, 1])]


def _checked(source: object) -> Array:
    """An array in memory holds a label for each of its entries, whatever its shape."""
    with blamed_on_file("a label map"):
        labels = np.asarray(source)
    if labels.dtype.kind not in "biuf" or not (labels.ndim and labels.size):
        raise InputError("this array is not a label map.")
    check_size(labels.shape)
    _refuse_nan(labels)
    return labels


def _refuse_nan(values: Array) -> None:
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError("it holds NaN, which is no label and no opacity. Give those pixels 0.")


def _read_bsds(path: str) -> list[Array]:
    from scipy.io import loadmat

    with open(path, "rb") as file, blamed_on_file("BSDS500 truth"):
        people = loadmat(file)["groundTruth"].ravel()
        if not len(people):
            raise InputError("its groundTruth has no segmentation.")
        return [_checked(person["Segmentation"][0, 0]) for person in people]
