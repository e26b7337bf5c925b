"""The `ncut` command."""

from typing import Any

import click

from graphcut_cli.cli.options import cutting_command


def _number_or_word(text: str) -> int | str:
    """The method checks the word, as it does for the Python API."""
    try:
        return int(text)
    except ValueError:
        return text


@cutting_command(
    "ncut",
    click.option(
        "-k",
        "--parts",
        type=_number_or_word,
        metavar="K",
        help="Exactly this many parts, or auto: as many as there are.",
    ),
    click.option(
        "--max-ncut",
        type=float,
        metavar="T",
        help="Split while a split costs at most T; higher gives more parts.",
    ),
    click.option(
        "--criterion",
        type=click.Choice(["normalized", "average"]),
        metavar="NAME",
        help="normalized (cut/volume, the default) or average (cut/size).",
    ),
    click.option(
        "--threshold",
        type=float,
        metavar="T",
        help="One split, where the second eigenvector, scaled to 0..1, crosses T.",
    ),
)
def ncut(**options: Any) -> int:
    """Segment images, and cluster graphs and tables, by normalized cut.

    \b
    Examples:
      graphcut ncut photo.jpg --overlay segments.png
      graphcut ncut photos/ -o labels/ --overlay 'previews/{name}.jpg'
      graphcut ncut network.txt -k auto -o groups.csv
      graphcut ncut table.csv --format points -k auto -o groups.csv

    Prints the sum over parts of cut/volume. Unless told otherwise, an image gets as many
    segments as it seems to have, and a graph or a pixel graph is split in two.
    """
    from graphcut_cli.cli.running import run
    from graphcut_cli.methods.ncut import NormalizedCut

    return run(NormalizedCut, options)
