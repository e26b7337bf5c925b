"""Finding the inputs in files and folders."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from graphcut_cli.batch.request import Request, Source
from graphcut_cli.feedback import InputError, UsageError, counted, note
from graphcut_cli.files import kinds
from graphcut_cli.files.images import clips
from graphcut_cli.methods.roads import GraphRoad, ObjectRoad, Road, kind_of_input
from graphcut_cli.outputs.table import OUTPUTS, flag


class Found(NamedTuple):
    sources: list[Source]
    bystanders: list[str]  # the other files in the input folders, but for our own outputs
    doubtful: list[str]  # sources that are named as outputs are, with no proof that they are


def find_sources(paths: Sequence[str], request: Request, report: str | None) -> Found:
    """Files stay in the order given, and each folder is searched in sorted order."""
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once.")
    sources, named, bystanders, doubtful = [], [], [], []
    for path in paths:
        if os.path.isdir(path):
            found = _search(path, request, report)
            sources += found.sources
            bystanders += found.bystanders
            doubtful += found.doubtful
        else:
            name = "stdin" if path == "-" else kinds.name_of(path)
            sources.append(Source(path, name, kind_of_input(path, request.roads)))
            named.append(sources[-1])
    if len(paths) > 1:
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


def walk(folder: str) -> Iterator[tuple[str, bool]]:
    """Each entry's path below the folder, and whether it is a file that is not hidden."""
    visited = {os.path.realpath(folder)}

    def below(prefix: str) -> Iterator[tuple[str, bool]]:
        try:
            names = sorted(os.listdir(os.path.join(folder, prefix)))
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be searched: {error.strerror}.") from None
        for name in names:
            path = os.path.join(folder, prefix, name)
            if name.startswith("."):
                yield prefix + name, False
            elif not os.path.isdir(path):
                # A broken link is kept, so that it is reported; a pipe would block.
                yield prefix + name, os.path.isfile(path) or not os.path.exists(path)
            elif (real := os.path.realpath(path)) not in visited:
                visited.add(real)
                yield from below(prefix + name + os.sep)

    return below("")


def _search(folder: str, request: Request, report: str | None) -> Found:
    from graphcut_cli.batch.ownership import Ownership

    wanted = set(request.roads)
    for option in request.outputs:
        wanted &= set(OUTPUTS[option].suffixes)
    contents = dict(walk(folder))
    ownership = Ownership(folder, contents, request, report)
    outputs = [*request.patterns("image").values(), *request.patterns("graph").values(), report]
    is_named_as_output = _matcher(_inside(folder, filter(None, outputs)))
    marks = _inside(folder, request.mark_patterns().values())
    # Marks named just like their image could as well be another image.
    marks = [each for each in marks if os.path.splitext(each)[0] != "{name}"]
    shared = request.examples.label_paths() + request.pairs_paths()
    is_marks = _matcher(marks + _inside(folder, shared))
    sources, videos, bystanders, unproven = [], [], [], set()
    for relative, is_plain_file in contents.items():
        (name, suffix), path = kinds.split_suffix(relative), os.path.join(folder, relative)
        if is_named_as_output(relative):
            if ownership.proves(path):
                continue
            unproven.add(path)
        kind = "image" if suffix in kinds.IMAGE_SUFFIXES else "graph"
        known = kind == "image" or suffix in kinds.GRAPH_SUFFIXES or suffix in kinds.TEXT_SUFFIXES
        if is_plain_file and suffix == ".npy":
            kind = kind_of_input(path, request.roads)
        if is_plain_file and known and kind in wanted and not is_marks(relative):
            sources.append(Source(path, name, kind))
        else:
            bystanders.append(path)
            if is_plain_file and suffix in kinds.VIDEO_SUFFIXES and "image" in wanted:
                videos.append(Source(path, name, "image"))
    if any(source.kind == "image" for source in sources):
        bystanders += [source.path for source in sources if _is_text(source)]
        sources = [source for source in sources if not _is_text(source)]
    if videos and sources:  # one clip from a phone would outnumber all of its photos
        note(
            f"{folder}: passed over {counted(len(videos), 'video')} among other inputs. To cut "
            f"its frames, name a video as an input: {videos[0].path}"
        )
    sources = sources or videos
    if not sources:
        sought = " or ".join(f"{kind}s" for kind in sorted(wanted))
        if not wanted:
            raise UsageError(f"no input suits all of {', '.join(map(flag, request.outputs))}.")
        raise InputError(f"{folder}: the folder has no {sought}.")
    files = sum(not os.path.basename(path).startswith(".graphcut-") for path in contents)
    if passed := files - len({*sources, *videos}):
        note(
            f"{folder}: passed over {counted(passed, 'file')}: hidden, of another kind, or "
            "this run's own."
        )
    return Found(sources, bystanders, [each.path for each in sources if each.path in unproven])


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


def _replaced_neighbors(named: list[Source], request: Request, report: str | None) -> Iterator[str]:
    """The user's files beside these inputs, as a.png is for `*.jpg -o .`, that are outputs too."""
    from graphcut_cli.batch.journal import NAME
    from graphcut_cli.batch.ownership import Ownership

    real_folder = cache(os.path.realpath)
    ownership = cache(lambda folder: Ownership(folder, [NAME], request, report))
    folders = {real_folder(os.path.dirname(each.path)) for each in named if each.path != "-"}
    outputs = (path for source in named for path in request.outputs_of(source).values())
    for path in filter(None, chain(outputs, [report])):
        folder = real_folder(os.path.dirname(path))
        if folder in folders and os.path.isfile(path) and not ownership(folder).proves(path):
            yield path


def _is_text(source: Source) -> bool:
    return kinds.split_suffix(source.path)[1] in kinds.TEXT_SUFFIXES


def _inside(folder: str, patterns: Iterable[str]) -> list[str]:
    """The patterns that lead into the folder, spelled from there."""
    start = os.path.join(os.path.realpath(folder), "")
    real = map(os.path.realpath, patterns)
    return [pattern.removeprefix(start) for pattern in real if pattern.startswith(start)]


def _matcher(patterns: Iterable[str]) -> Callable[[str], object]:
    expressions = (re.escape(each).replace(re.escape("{name}"), ".+") for each in patterns)
    return re.compile("|".join(expressions), re.DOTALL).fullmatch
