"""The `karger` and `karger-stein` commands."""

from typing import Any

import click

from graphcut_cli.cli.options import cutting_command

_OPTIONS = [
    click.option(
        "--trials",
        type=int,
        metavar="N",
        help="Run exactly N trials, unchecked, and count those that find the best cut.",
    ),
    click.option(
        "--failure-probability",
        type=float,
        metavar="P",
        help="Run, unchecked, enough trials to be wrong with a chance of at most P.",
    ),
    click.option(
        "--time-limit",
        type=float,
        metavar="S",
        help="After S seconds of cutting, as after Ctrl-C, give the best cut so far, not "
        "certified. Reading and writing are not counted.",
    ),
]
_HELP = """{summary}

\b
Examples:
  graphcut {name} roads.csv -o sides.csv
  graphcut {name} roads.csv --failure-probability 1e-6 --seed 7 --json
  graphcut {name} roads.csv --all cuts.tsv

Prints the cut's weight. By default the answer is certified: trials run until one matches the exact
solver, and if none does in a few seconds' work, that solver's cut is returned with a note. With
--trials or --failure-probability this is the textbook Monte Carlo algorithm, which can be wrong.
A certified --all is complete. For the answer alone, mincut is faster.
"""


@cutting_command(
    "karger",
    *_OPTIONS,
    help=_HELP.format(name="karger", summary="Find a minimum cut by random contraction."),
)
def karger(**options: Any) -> int:
    from graphcut_cli.cli.running import run
    from graphcut_cli.methods.karger import Karger

    return run(Karger, options)


@cutting_command(
    "karger-stein",
    *_OPTIONS,
    help=_HELP.format(
        name="karger-stein", summary="Find a minimum cut by recursive random contraction."
    ),
)
def karger_stein(**options: Any) -> int:
    from graphcut_cli.cli.running import run
    from graphcut_cli.methods.karger import KargerStein

    return run(KargerStein, options)
