"""What a TIFF says about its place and scale: reading it, and writing it again."""

from contextlib import suppress
from typing import Any

import tifffile
from tifffile import RESUNIT

from graphcut_cli.core.arrays import Array
from graphcut_cli.imaging.image import Metadata, Spacing

# Pixel scale, tie points, transformation, the three tags of keys, and a satellite's RPC model.
_GEOREFERENCE = (33550, 33922, 34264, 34735, 34736, 34737, 50844)
_NO_DATA = 42113
_PER_INCH = {RESUNIT.INCH: 1, RESUNIT.CENTIMETER: 2.54}
_IN_MICRONS = {"nm": 1e-3, "Å": 1e-4, "µm": 1.0, "mm": 1e3, "cm": 1e4, "m": 1e6}
_OME_UNITS = {"um": "µm", "micron": "µm", "microns": "µm", r"\u00B5m": "µm", "inch": "in"}


def metadata_of(file: tifffile.TiffFile, source: Any) -> Metadata:
    """`source` is one of the file's series, or a page."""
    page = source.keyframe
    across, down = _resolution(page)
    scale = _PER_INCH.get(page.tags.valueof("ResolutionUnit", RESUNIT.INCH))
    tags = [page.tags[code] for code in _GEOREFERENCE if code in page.tags]
    return Metadata(
        profile=page.tags.valueof("InterColorProfile"),
        dpi=(across * scale, down * scale) if scale and min(across, down) > 1 else None,
        spacing=_ome_spacing(file, source) or _imagej_spacing(file, across, down),
        georeference=tuple((tag.code, int(tag.dtype), *_count_and_value(tag)) for tag in tags),
    )


def no_data_of(page: Any) -> float | None:
    with suppress(ValueError):
        return float(page.tags.valueof(_NO_DATA, "").replace(",", "."))
    return None


def writing_options(metadata: Metadata, samples: Array, axes: str) -> dict[str, Any]:
    """The arguments of `tifffile.imwrite` that store the scale and the place."""
    options: dict[str, Any] = {"extratags": list(metadata.georeference), "metadata": {"axes": axes}}
    if metadata.dpi:
        options |= {"resolution": metadata.dpi, "resolutionunit": RESUNIT.INCH}
    if (spacing := metadata.spacing) is None:
        return options
    fits_imagej = "S" not in axes and samples.dtype.char in "BHhf"
    if spacing.convention == "imagej" and fits_imagej:
        options["resolution"] = 1 / spacing.column, 1 / spacing.row
        options["resolutionunit"] = RESUNIT.NONE
        options["metadata"]["unit"] = spacing.unit
        if spacing.plane:
            options["metadata"]["spacing"] = spacing.plane
        return options | {"imagej": True}
    unit = _OME_UNITS.get(spacing.unit, spacing.unit if spacing.unit in _IN_MICRONS else "pixel")
    for axis, size in zip("XYZ", spacing[:3], strict=True):
        if size:
            options["metadata"][f"PhysicalSize{axis}"] = size
            options["metadata"][f"PhysicalSize{axis}Unit"] = (
                spacing.unit if spacing.convention == "ome" else unit
            )
    # A random identifier would make two runs differ.
    options["metadata"]["UUID"] = "00000000-0000-0000-0000-000000000000"
    return options | {"ome": True}


def _resolution(page: Any) -> tuple[float, float]:
    """Pixels per unit, across and down; 0 if not stated."""
    fractions = (page.tags.valueof(name, (0, 1)) for name in ("XResolution", "YResolution"))
    across, down = (fraction[0] / (fraction[1] or 1) for fraction in fractions)
    return across, down


def _count_and_value(tag: Any) -> tuple[int, Any]:
    value = tag.value
    return (0, value.encode()) if isinstance(value, str) else (tag.count, value)


def _imagej_spacing(file: tifffile.TiffFile, across: float, down: float) -> Spacing | None:
    stated = file.imagej_metadata or {}
    if "unit" not in stated and "spacing" not in stated:
        return None
    plane = stated.get("spacing")
    return Spacing(
        column=1 / (across or 1),
        row=1 / (down or 1),
        plane=plane if isinstance(plane, int | float) else None,
        unit=str(stated.get("unit", "pixel")).replace("µ", "u").encode("ascii", "replace").decode(),
        convention="imagej",
    )


def _ome_spacing(file: tifffile.TiffFile, source: Any) -> Spacing | None:
    if not file.ome_metadata:
        return None
    from xml.etree import ElementTree

    # Each image has its own scale, as an overview and a close-up do.
    images = ElementTree.fromstring(file.ome_metadata).findall(".//{*}Pixels")
    own = (image for image, series in zip(images, file.series, strict=False) if series is source)
    pixels = next(own, images[0] if images else None)
    if pixels is None or "PhysicalSizeX" not in pixels.attrib:
        return None
    stated, unit = pixels.attrib, pixels.get("PhysicalSizeXUnit", "µm")

    def size_along(axis: str) -> float:
        own_unit = stated.get(f"PhysicalSize{axis}Unit", "µm")
        scale = _IN_MICRONS.get(own_unit, 1) / _IN_MICRONS.get(unit, 1)
        return float(stated.get(f"PhysicalSize{axis}", 0)) * scale

    column = size_along("X")
    return Spacing(column, size_along("Y") or column, size_along("Z") or None, unit, "ome")
