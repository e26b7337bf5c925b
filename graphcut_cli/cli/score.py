"""The `score` command."""

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.terminal import complain, mute_image_libraries, print_result
from graphcut_cli.feedback import printable


@click.command(cls=Command)
@click.argument("result", type=click.Path(readable=False))
@click.argument("truth", type=click.Path(readable=False))
@click.option(
    "--kind",
    type=click.Choice(["labels", "masks", "instances"]),
    help="Default: masks if both hold only 0 and one other value; else instances if the truth "
    "has a background of 0.",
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
    result: str, truth: str, kind: str | None, as_json: bool, jobs: int | None, **_: object
) -> int:
    """Compare label maps or masks with the truth.

    \b
    Examples:
      graphcut score labels.png truth.png
      graphcut score labels/ BSDS500/groundTruth/val/
      graphcut score masks/ truth/ --json
      graphcut score nuclei/ truth/ --kind instances

    Label maps get covering and PRI (higher is better) and VI (lower is better); their truth may
    be a BSDS500 .mat file. Instances also get F1, precision and recall at IoU 0.5, with the counts
    of objects. Masks get IoU and error, the share of wrong pixels; grey (128) in the truth is not
    scored, nor is 255 among class numbers. Folders are matched by name, and end with the mean.
    """
    import json
    import os

    from graphcut_cli.batch.scoring import score_paths

    mute_image_libraries()
    failed = False
    for record in score_paths(result, truth, kind, jobs):
        numbers = [
            f"{name} {value:.4f}" if isinstance(value, float) else f"{name} {value}"
            for name, value in record.items()
            if isinstance(value, int | float) and name != "files"
        ]
        if not numbers:
            failed = True
            complain(f"{record['input']}: {record['error']}")
        if as_json:
            print_result(json.dumps(record))
        elif numbers:
            label = [printable("mean" if "files" in record else record["input"])] * os.path.isdir(
                result
            )
            print_result("\t".join(label + numbers))
    return int(failed)
