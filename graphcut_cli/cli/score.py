"""The `score` command."""

from typing import Any

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.terminal import complain, mute_image_libraries, print_result, tell
from graphcut_cli.feedback import printable


@click.command(cls=Command)
@click.argument("result", type=click.Path(readable=False))
@click.argument("truth", type=click.Path(readable=False))
@click.option(
    "--kind",
    type=click.Choice(["labels", "masks", "instances", "opacity", "nodes"]),
    help="Default: nodes for tables, masks if both hold only 0 and one other value, "
    "opacity if either has soft edges, or else labels.",
)
@click.option(
    "--column",
    metavar="NAME",
    help="The truth's column of groups, by name or number from 1. Default: class or the like.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print one JSON object per result; for folders, the mean comes last.",
)
@click.option("-q", "--quiet", is_flag=True, help="Print only results and errors.")
@click.option("--seed", type=int, metavar="N", help="Has no effect: scores are not random.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cores to use. Default: all."
)
def score(
    result: str,
    truth: str,
    kind: str | None,
    column: str | None,
    as_json: bool,
    quiet: bool,
    jobs: int | None,
    **_: object,
) -> int:
    """Compare label maps, masks or tables of nodes with the truth.

    \b
    Examples:
      graphcut score labels.png truth.png
      graphcut score labels/ BSDS500/groundTruth/val/
      graphcut score masks/ truth/ --json
      graphcut score nuclei/ truth/ --kind instances
      graphcut score parts.tsv iris.csv --column species

    Label maps get covering and PRI (higher is better) and VI (lower is better); their truth may
    be a BSDS500 .mat file. Instances also get F1, precision and recall at IoU 0.5, with the counts
    of objects. Masks get IoU and error, the share of wrong pixels; grey (128) in the truth is not
    scored, nor is 255 among class numbers. Opacities get the summed absolute and the mean squared
    difference. Tables of nodes are matched by node, and get ARI and NMI; - is standard input.
    Folders are matched by name, and end with the mean.
    """
    import json
    import os

    from graphcut_cli.batch.scoring import score_paths
    from graphcut_cli.core.scores import COUNTS, SHARES, MaskScores, OpacityScores, RegionScores

    mute_image_libraries()
    # Scripts count on the columns, so the truth's content does not add any.
    names: tuple[str, ...] = RegionScores._fields + MaskScores._fields + OpacityScores._fields
    names += ("ari", "nmi")
    names += (SHARES + COUNTS) * (kind == "instances")
    failed, is_folder = False, os.path.isdir(result)
    for record in score_paths(result, truth, kind, jobs, column):
        for message in record.pop("notes", ()):
            if not quiet:
                tell(f"{record['input']}: note: {message}")
        if "command" not in record:
            failed = True
            complain(f"{record['input']}: {record['error']}")
        if as_json:
            print_result(json.dumps(record))
        elif "command" in record:
            label = [printable("mean" if "files" in record else record["input"])] * is_folder
            print_result("\t".join(label + _columns(record, names)))
    if "f1" in record and not (kind or as_json or quiet):
        matches = ", ".join(_columns(record, SHARES + COUNTS))
        tell(f"As instances: {matches}. --kind instances prints these as columns.")
    return int(failed)


def _columns(record: dict[str, Any], names: tuple[str, ...]) -> list[str]:
    values = {name: record[name] for name in names if name in record}
    return [
        f"{name} {value:.{6 if name == 'mse' else 4}f}"
        if isinstance(value, float)
        else f"{name} {value}"
        for name, value in values.items()
    ]
