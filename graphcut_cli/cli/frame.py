"""`graphcut frame`."""

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.options import path_option
from graphcut_cli.cli.terminal import progress_bar
from graphcut_cli.feedback import naming


@click.command("frame", cls=Command)
@click.argument("source", metavar="VIDEO[/NUMBER]", type=click.Path(readable=False))
@path_option(
    "-o",
    "--output",
    required=True,
    help="The picture to write (.png .tif .jpg), a folder/, or a pattern with {name}.",
)
def frame(source: str, output: str) -> int:
    """Save frames of a video or an animation, to mark or to train on.

    \b
    Examples:
      graphcut frame clip.mp4/12 -o frame.png
      graphcut frame clip.mp4 -o frames/

    Frames count from 1, and come out upright, as the other commands see them.
    """
    from graphcut_cli.files.collisions import Write, check_writes
    from graphcut_cli.files.kinds import file_of

    paths = _paths_of_frames(source, output)
    check_writes([Write(path, "-o") for path in paths.values()], [file_of(source)])
    with progress_bar("frames", quiet=False) as advance:
        for done, (each, path) in enumerate(paths.items(), 1):
            with naming(each):
                _save(each, path)
            advance(done, len(paths))
    return 0


def _paths_of_frames(source: str, output: str) -> dict[str, str]:
    from graphcut_cli.batch.plan import as_output_path
    from graphcut_cli.batch.request import is_folder
    from graphcut_cli.files.images.clips import is_clip, open_clip
    from graphcut_cli.files.kinds import FRAME_SUFFIX, in_clip, name_of
    from graphcut_cli.outputs.checks import check_suffix

    is_whole = is_clip(source)
    output = as_output_path(output, is_whole)
    pattern = output + "{name}" + FRAME_SUFFIX if is_folder(output) else output
    check_suffix("-o", pattern, (".png", ".tif", ".tiff", ".jpg", ".jpeg"))
    frames = [source]
    if is_whole and "{name}" in pattern:
        with naming(source):
            frames = [in_clip(source, number + 1) for number in range(open_clip(source).count)]
    return {each: pattern.replace("{name}", name_of(each)) for each in frames}


def _save(source: str, path: str) -> None:
    from graphcut_cli.files.atomic import Transaction
    from graphcut_cli.files.images.reader import AS_SAVED, read_raster
    from graphcut_cli.files.images.writer import write_raster
    from graphcut_cli.files.kinds import suffix_of

    raster = read_raster(source, AS_SAVED, stack=False).in_colors()
    with Transaction() as transaction, transaction.open(path) as file:
        write_raster(file, suffix_of(path), raster)
