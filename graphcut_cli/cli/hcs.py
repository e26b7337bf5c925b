"""The `hcs` command."""

from typing import Any

import click

from graphcut_cli.cli.options import cutting_command


@cutting_command(
    "hcs",
    click.option(
        "--min-weight",
        type=float,
        metavar="W",
        help="Drop lighter edges. For an image, W is an affinity from 0 to 1.",
    ),
    click.option(
        "--adopt",
        is_flag=True,
        help="Let clusters take in singletons, which gives up the guarantee.",
    ),
    click.option(
        "--plain",
        is_flag=True,
        help="The bare textbook recursion: slower, and clusters fewer nodes.",
    ),
)
def hcs(**options: Any) -> int:
    """Cluster into highly connected subgraphs.

    \b
    Examples:
      graphcut hcs proteins.txt --min-weight 0.7 -o clusters.csv
      graphcut hcs photo.jpg --adopt --overlay segments.png

    Prints the number of clusters. Each has an edge connectivity above half its size; the other
    nodes are part 0. HCS counts edges, whatever their weights.
    """
    from graphcut_cli.cli.running import run
    from graphcut_cli.methods.hcs import HighlyConnected

    return run(HighlyConnected, options)
