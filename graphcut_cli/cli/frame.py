"""`graphcut frame`."""

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.options import path_option
from graphcut_cli.feedback import InputError, reason


@click.command("frame", cls=Command)
@click.argument("source", metavar="VIDEO/NUMBER", type=click.Path(readable=False))
@path_option("-o", "--output", required=True, help="The picture to write (.png .tif .jpg).")
def frame(source: str, output: str) -> int:
    """Save one frame of a video or an animation, to draw marks on.

    \b
    Examples:
      graphcut frame clip.mp4/12 -o frame.png

    Frames count from 1, and come out upright, as the other commands see them.
    """
    from graphcut_cli.files.atomic import Transaction
    from graphcut_cli.files.collisions import Write, check_writes
    from graphcut_cli.files.images.reader import AS_SAVED, read_raster
    from graphcut_cli.files.images.writer import write_raster
    from graphcut_cli.files.kinds import file_of
    from graphcut_cli.outputs.table import check_suffix, suffix_of

    check_suffix("-o", output, (".png", ".tif", ".tiff", ".jpg", ".jpeg"))
    check_writes([Write(output, "-o")], [file_of(source)])
    try:
        raster = read_raster(source, AS_SAVED, stack=False).in_colors()
        with Transaction() as transaction, transaction.open(output) as file:
            write_raster(file, suffix_of(output), raster)
    except (InputError, OSError) as error:
        problem = reason(error) if isinstance(error, OSError) else error
        raise InputError(f"{source}: {problem}") from error
    return 0
