"""What a file's name says it holds."""

import os

JPEG_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif"}
IMAGE_SUFFIXES = {
    *JPEG_SUFFIXES,
    *(".png", ".tif", ".tiff", ".webp", ".bmp", ".gif"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".npy", ".heic", ".heif", ".avif", ".apng"),
}
VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv"),
    *(".3gp", ".mts", ".m2ts", ".ts", ".mxf", ".y4m", ".h264"),
}
CLIP_SUFFIXES = {*VIDEO_SUFFIXES, ".gif", ".png", ".apng", ".webp", ".avif"}  # may hold frames
FRAME_SUFFIX = ".png"  # of a frame that is saved into a folder, and that outputs refer to
GRAPH_FORMAT_OF_SUFFIX = {
    ".adj": "adjacency",
    ".adjlist": "adjacency",
    ".dimacs": "dimacs",
    ".gdf": "gdf",
    ".gexf": "gexf",
    ".gml": "gml",
    ".graph": "metis",
    ".graphml": "graphml",
    ".lgl": "lgl",
    ".max": "dimacs",
    ".metis": "metis",
    ".mtx": "mtx",
    ".npz": "npz",
    ".sif": "sif",
    ".xgmml": "xgmml",
}
GRAPH_SUFFIXES = {
    *GRAPH_FORMAT_OF_SUFFIX,
    *(".edges", ".edgelist", ".el", ".ncol", ".konect", ".net", ".paj", ".col", ".gr"),
}
TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".dat"}  # often graphs, but as often notes beside photos
TABLE_SUFFIXES = {*TEXT_SUFFIXES, ".json"}
_COMPRESSED = {".gz", ".bz2", ".xz"}
_IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a")


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def split_suffix(path: str) -> tuple[str, str]:
    """Split off the lower-case extension, and a compression's too: `a.TXT.gz` is `a`, `.txt`."""
    stem, suffix = os.path.splitext(path)
    if suffix.lower() in _COMPRESSED:
        stem, suffix = os.path.splitext(stem)
    return stem, suffix.lower()


def is_table(path: str) -> bool:
    """Whether `score` takes it for a table of nodes, as it does standard input."""
    return path == "-" or split_suffix(path)[1] in TABLE_SUFFIXES


def is_video(path: str) -> bool:
    return split_suffix(path)[1] in VIDEO_SUFFIXES


def split_frame(path: str) -> tuple[str, int | None]:
    """The file behind a path, and the frame that it names, as `clip.mp4/000012` does."""
    file, number = os.path.split(path)
    is_numbered = number.isdecimal() and len(number) < 20
    if is_numbered and split_suffix(file)[1] in CLIP_SUFFIXES and not os.path.isdir(file):
        return file, int(number)
    return path, None


def file_of(path: str) -> str:
    return split_frame(path)[0]


def path_of(source: object) -> str:
    """Empty for an input in memory, though a Pillow image and a NumPy memory map know theirs."""
    path = getattr(source, "filename", source)
    return os.fspath(path) if isinstance(path, str | os.PathLike) else ""


def in_clip(clip: str, number: int) -> str:
    """A frame's path from its clip's, or its name from its clip's."""
    return os.path.join(clip, f"{number:06}")


def name_of(path: str) -> str:
    """What {name} stands for, for an input that is not found in a folder."""
    file, number = split_frame(path)
    name = split_suffix(os.path.basename(file))[0]
    return name if number is None else in_clip(name, number)


def is_image(path: str) -> bool:
    """Judge by the extension, or by the first bytes of a file that has no known one."""
    suffix = split_suffix(path)[1]
    if suffix in VIDEO_SUFFIXES or file_of(path) != path:
        return True
    if suffix == ".npy":
        return not _holds_weights(path)
    if suffix in IMAGE_SUFFIXES or suffix in GRAPH_SUFFIXES | TEXT_SUFFIXES:
        return suffix in IMAGE_SUFFIXES
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(8).startswith(_IMAGE_SIGNATURES)


def _holds_weights(path: str) -> bool:
    import numpy as np

    from graphcut_cli.files.graphs.dense import is_weights_not_picture

    try:
        return os.path.isfile(path) and is_weights_not_picture(np.lib.format.open_memmap(path, "r"))
    except Exception:  # the image reader says what is wrong with a damaged file
        return False
