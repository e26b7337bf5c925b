"""Segmenting images from Python.

An image is a path, a Pillow image, or an array of rows, columns and channels.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from graphcut_cli.api.calling import public
from graphcut_cli.api.node_scores import NodeGroups, is_of_nodes, score_nodes
from graphcut_cli.api.results import ImageCut
from graphcut_cli.checks import listed, require_choice
from graphcut_cli.core.arrays import Array
from graphcut_cli.core.comparing import compare
from graphcut_cli.core.scores import Scores
from graphcut_cli.feedback import UsageError
from graphcut_cli.files.examples import Learned
from graphcut_cli.files.images.clips import open_clip
from graphcut_cli.files.images.label_maps import read_label_maps
from graphcut_cli.files.images.reader import AS_SAVED, ImageSource, read_raster
from graphcut_cli.files.kinds import in_clip
from graphcut_cli.files.marks.sources import MarkSources
from graphcut_cli.methods.hcs import HighlyConnected
from graphcut_cli.methods.karger import Karger, KargerStein
from graphcut_cli.methods.mincut import MinimumCut
from graphcut_cli.methods.ncut import NormalizedCut
from graphcut_cli.methods.objects import ObjectCut
from graphcut_cli.methods.roads import ObjectRoad, SegmentRoad, built_from, options_taken

_METHODS = {
    each.name: each for each in (NormalizedCut, HighlyConnected, MinimumCut, Karger, KargerStein)
}


@public
def segment(
    image: ImageSource,
    method: Literal["ncut", "hcs", "mincut", "karger", "karger-stein"] = "ncut",
    *,
    parts: int | Literal["auto"] | None = None,
    max_ncut: float | None = None,
    criterion: Literal["normalized", "average"] | None = None,
    threshold: float | None = None,
    eigenvectors: bool = False,
    min_weight: float | None = None,
    adopt: bool = False,
    plain: bool = False,
    trials: int | None = None,
    failure_probability: float | None = None,
    time_limit: float | None = None,
    pretrained: bool = False,
    models: str | os.PathLike[str] | None = None,
    graph: Literal["regions", "pixels"] = "regions",
    radius: float | None = None,
    sigma_color: float | None = None,
    sigma_space: float | None = None,
    page: int | None = None,
    channel: int | Sequence[int] | None = None,
    range: tuple[float, float] | None = None,
    axes: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> ImageCut:
    """Segment an image. An option of another method than the chosen one is refused.

    ncut
        `parts` is exactly how many. Or `max_ncut` splits while a split costs at most this, or
        `threshold` splits once, on the second eigenvector. By default the image gets as many
        segments as it seems to have. `criterion` divides each cut by volume or by size.
        `eigenvectors` keeps the first six.
    hcs
        `min_weight` is the affinity, from 0 to 1, that joins two nodes. `adopt` gives every
        pixel a part, and `plain` is the textbook recursion.
    karger, karger-stein
        `trials` or `failure_probability` runs the textbook algorithm, which is not certified.
        `time_limit` is in seconds.
    The graph
        `pretrained` judges the regions with DINOv2, from the folder `models` if that is given.
        `graph="pixels"` is Shi and Malik's, with its `radius`, `sigma_color` and `sigma_space`.
    Reading
        `page` and `channel` count from 1. `range` is the values that matter, as (low, high).
        `axes` names an array's, such as "CYX".

    >>> picture = np.zeros((40, 60), np.uint8)
    >>> picture[10:30, 20:40] = 200
    >>> result = segment(picture)
    >>> int(result.labels.max()), int(result.mask().sum())
    (2, 400)
    """
    options = _given(locals())
    require_choice("method", method, tuple(_METHODS))
    road = SegmentRoad.of(built_from(options, _METHODS[method]), options)
    if ignored := [
        name for name in options if name not in {"image", "method", *options_taken(road)}
    ]:
        raise UsageError(f"{ignored[0]} would be ignored, as it does not go with {method}.")
    return ImageCut(road.cut(road.read(image)), road, image)


@public
def cut_out(
    image: ImageSource,
    *,
    box: Sequence[float] | Sequence[Sequence[float]] | str | os.PathLike[str] | None = None,
    marks: str | os.PathLike[str] | None = None,
    point: Sequence[float] | Sequence[Sequence[float]] | None = None,
    avoid: Sequence[float] | Sequence[Sequence[float]] | None = None,
    scribbles: "ImageSource | None" = None,
    trimap: "ImageSource | None" = None,
    like: Sequence[tuple[ImageSource, ImageSource]] | Learned | None = None,
    pretrained: bool = False,
    models: str | os.PathLike[str] | None = None,
    auto: bool = False,
    exact: bool = False,
    instances: bool = False,
    diameter: float | None = None,
    page: int | None = None,
    channel: int | Sequence[int] | None = None,
    range: tuple[float, float] | None = None,
    axes: str | None = None,
    jobs: int | None = None,
) -> ImageCut:
    """Cut an object out of an image, or out of a volume (planes, rows, columns).

    `box` is (x0, y0, x1, y1), or a list with one for each object. `marks` is a COCO, labelme, YOLO
    or Pascal VOC file, or a folder or pattern of them.
    `point` is (x, y) on the object and `avoid` off it, or a list of
    them. `scribbles` and `trimap` are given as images are. With no marks, most of the border is
    taken as background. `pretrained` asks SAM 2 and DINOv2, which with no marks find the subject.
    `like` is a list of (image, labels) that show what to find, or what `learn` made of one.
    `instances` labels each separate object; alone, it finds many small ones, about `diameter`
    pixels across. `exact` cuts every pixel at once. The other options are those of `segment`.

    >>> picture = np.zeros((40, 60), np.uint8)
    >>> picture[10:30, 20:40] = 200
    >>> int(cut_out(picture, box=(15, 5, 45, 35)).mask().sum())
    400
    """
    options = _given(locals())
    _require_examples(like)
    is_marked = avoid is not None or built_from(options, MarkSources)
    if like is None and not (instances or is_marked):
        options["auto"] = True
    road = ObjectRoad.of(built_from(options, ObjectCut), options)
    return ImageCut(road.cut(road.read(image)), road, image)


@public
def learn(
    like: Sequence[tuple[ImageSource, ImageSource]],
    *,
    instances: bool = False,
    pretrained: bool = False,
    models: str | os.PathLike[str] | None = None,
    page: int | None = None,
    channel: int | Sequence[int] | None = None,
    range: tuple[float, float] | None = None,
    axes: str | None = None,
    jobs: int | None = None,
) -> Learned:
    """Learn pairs of an image and its labels once, for many calls of `cut_out(like=...)`.

    Give those calls the same `pretrained`, `channel` and `range`. With `instances`, a label for
    each object means one class.

    >>> picture = np.zeros((40, 60), np.uint8)
    >>> picture[10:30, 20:40] = 200
    >>> square = learn([(picture, picture > 0)])
    >>> int(cut_out(np.roll(picture, 12, axis=1), like=square).mask().sum())
    400
    """
    options = _given(locals())
    _require_examples(like)
    road = ObjectRoad.of(built_from(options, ObjectCut), options)
    return Learned(road.likeness(), pretrained, tuple(road.examples.paths()))


@public
def score(
    result: "ImageSource | NodeGroups",
    *truths: "ImageSource | NodeGroups",
    kind: Literal["labels", "masks", "instances", "opacity", "nodes"] | None = None,
    column: str | int | None = None,
) -> Scores:
    """Compare a label map or a mask with one or more truths, as arrays or paths.

    A truth with objects on a background of 0 adds the attributes `f1`, `precision` and `recall`,
    and the counts `matched`, `found` and `true`. Opacities get `sad` and `mse`.

    >>> score(np.array([[1, 1, 2, 2]]), np.array([[5, 5, 7, 7]]))
    RegionScores(covering=1.0, pri=1.0, vi=0.0)

    A `GraphCut`, a table of nodes or a mapping from node to group gets `ari` and `nmi`. Its truth
    may also be a list in the nodes' order. `column` chooses the truth's groups.

    >>> score({"a": 1, "b": 1, "c": 2}, ["x", "x", "y"])
    NodeScores(ari=1.0, nmi=1.0, nodes=3, only_result=0, only_truth=0)
    """
    require_choice("kind", kind, (None, "labels", "masks", "instances", "opacity", "nodes"))
    if not truths:
        raise UsageError("score needs a result and at least one truth.")
    if kind == "nodes" or (kind is None and is_of_nodes(result)):
        return score_nodes(result, truths, column)
    if column is not None:
        raise UsageError("column is for tables of nodes.")
    maps: list[Any] = [result, *truths]
    wanted = [labels for truth in maps[1:] for labels in read_label_maps(truth, kind)]
    return compare(read_label_maps(maps[0], kind)[0], wanted, kind)


@public
def frames(clip: str | os.PathLike[str]) -> list[str]:
    """The paths of a video's or an animation's frames, which stand wherever an image can."""
    path = os.fspath(clip)
    return [in_clip(path, number) for number in range(1, open_clip(path).count + 1)]


@public
def frame(path: str | os.PathLike[str]) -> Array:
    """The upright pixels of a frame such as "clip.mp4/12", as rows, columns and channels."""
    return read_raster(path, AS_SAVED, stack=False).in_colors().samples


@public
def download(folder: str | os.PathLike[str] | None = None) -> Path:
    """Fetch and prepare the networks of `pretrained=True` now, and return where they are.

    Otherwise their first use does this. With a folder they go there, for `models=`.
    """
    from graphcut_cli.files.networks import store

    return store.download(None if folder is None else os.fspath(folder))


def _require_examples(like: object) -> None:
    if isinstance(like, list | tuple) and not like:
        raise UsageError("like must have at least one (image, labels).")


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """The options that are neither None nor switched off, as the commands would give them."""
    options = {name: value for name, value in arguments.items() if value is not None}
    for switch in ("eigenvectors", "adopt", "plain"):
        if options.get(switch) is False:
            del options[switch]
    if "channel" in options:
        channel = options["channel"]
        is_one = isinstance(channel, int | np.integer)
        options["channel"] = listed("channel", [channel] if is_one else channel, "one or several")
        if not options["channel"]:
            raise UsageError("channel must name at least one.")
    if "range" in options:
        options["range"] = listed("range", options["range"], "(low, high)", count=2)
    return options
