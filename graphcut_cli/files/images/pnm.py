"""PGM and PPM whose white is not 255. Pillow would rescale their values."""

import re
from typing import BinaryIO

import numpy as np

from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.raster import Raster, check_size

HEADER = re.compile(rb"P([2356])" + rb"(?:\s|#[^\n\r]*)++(\d{1,10})" * 3 + rb"\s")


def read_pnm(file: BinaryIO, header: re.Match[bytes]) -> Raster:
    kind, width, height, white = map(int, header.groups())
    check_size((width, height))
    if not (0 < white < 2**16 and width and height):
        raise InputError("the PNM header is damaged.")
    shape = height, width, 3 if kind in (3, 6) else 1
    dtype, count = np.min_scalar_type(white), height * width * shape[2]
    file.seek(header.end())
    if kind in (2, 3):
        samples = np.array(re.sub(rb"#.*", b"", file.read()).split()[:count], dtype)
    else:
        data = file.read(count * dtype.itemsize)
        samples = np.frombuffer(data, dtype.newbyteorder(">"), len(data) // dtype.itemsize)
    if len(samples) < count:
        raise InputError("the file is cut short.")
    return Raster(
        samples=samples.astype(dtype).reshape(shape),
        is_color=shape[2] == 3,
        window=(0, white) if white < 255 else None,
    )
