"""Finding the inputs in files and folders."""

import os
from collections.abc import Mapping, Sequence
from functools import cache

from graphcut_cli.batch.folders import Found, search
from graphcut_cli.batch.request import Request, Source, is_per_input
from graphcut_cli.feedback import InputError, UsageError, counted, note
from graphcut_cli.files import kinds
from graphcut_cli.files.images import clips
from graphcut_cli.methods.roads import GraphRoad, ObjectRoad, Road, kind_of_input


def find_sources(paths: Sequence[str], request: Request, report: str | None) -> Found:
    """Files stay in the order given, and each folder is searched in sorted order."""
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once.")
    sources, named, bystanders, doubtful = [], [], [], []
    for path in paths:
        if os.path.isdir(path):
            found = search(path, request, report)
            sources += found.sources
            bystanders += found.bystanders
            doubtful += found.doubtful
        else:
            name = "stdin" if path == "-" else kinds.name_of(path)
            sources.append(Source(path, name, kind_of_input(path, request.roads)))
            named.append(sources[-1])
    bystanders += _replaced_neighbors(named, request, report)
    if _takes_all_frames(request.roads):
        sources = [frame for source in sources for frame in _frames_of(source)]
    road = request.roads.get("image")
    if isinstance(road, ObjectRoad) and isinstance(road.marks.marks, str):
        from graphcut_cli.batch.marking import with_marks

        sources = with_marks(sources, road.marks.marks, request)
    if request.takes_corrections and request.mark_patterns():
        from graphcut_cli.batch.marking import check_corrections

        check_corrections(sources, request)
    return Found(sources, bystanders, doubtful)


def are_several(paths: Sequence[str], roads: Mapping[str, Road]) -> bool:
    """Whether these paths make a batch, as a folder or a clip does even if it holds one input."""
    if len(paths) > 1 or os.path.isdir(paths[0]):
        return True
    is_image = kind_of_input(paths[0], roads) == "image"
    return is_image and _takes_all_frames(roads) and clips.is_clip(paths[0])


def _takes_all_frames(roads: Mapping[str, Road]) -> bool:
    road = roads.get("image")
    return not (road is None or isinstance(road, GraphRoad) or road.reading.page)


def _frames_of(source: Source) -> list[Source]:
    """A still is its own frame. So is a clip that cannot be read, whose job then says why."""
    if source.kind != "image" or not clips.is_clip(source.path):
        return [source]
    if kinds.is_video(source.path):
        from graphcut_cli.files.images.video import library

        library()  # its lack is said once, before any work
    try:
        clip = clips.open_clip(source.path)
    except (InputError, OSError):
        return [source]
    if clip.is_cut_short:
        note(
            f"{source.path}: the video is shorter than its header says, and may be cut short. "
            f"It has {counted(clip.count, 'frame')}."
        )
    return [
        Source(kinds.in_clip(source.path, number), kinds.in_clip(source.name, number), "image")
        for number in range(1, clip.count + 1)
    ]


def outputs_beside(named: Sequence[Source], request: Request, report: str | None) -> list[str]:
    """The outputs in these inputs' own folders, which may replace no file of the user's.

    A single input may replace a file whose name was typed in full, as any command would.
    """
    paths = [
        path
        for source in named
        for option, path in request.outputs_of(source).items()
        if request.is_batch or is_per_input(request.outputs[option])
    ]
    if request.is_batch:
        paths += filter(None, [*request.collected_paths().values(), report])
    real_folder = cache(os.path.realpath)
    folders = {real_folder(os.path.dirname(each.path)) for each in named if each.path != "-"}
    return [path for path in paths if path != "-" and real_folder(os.path.dirname(path)) in folders]


def _replaced_neighbors(named: list[Source], request: Request, report: str | None) -> list[str]:
    """The user's files beside these inputs, as a.png is for `a.jpg -o .`, that are outputs too."""
    existing = list(filter(os.path.isfile, outputs_beside(named, request, report)))
    if not existing:
        return []
    from graphcut_cli.batch.journal import NAME
    from graphcut_cli.batch.ownership import Ownership

    ownership = cache(lambda folder: Ownership(folder, [NAME], request, report))
    return [path for path in existing if not ownership(os.path.dirname(path)).proves(path)]
