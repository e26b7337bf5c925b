"""The `mincut` command."""

from typing import Any

import click

from graphcut_cli.cli.options import cutting_command, path_option
from graphcut_cli.feedback import UsageError

_MARKS = ("box", "marks", "point", "avoid", "scribbles", "trimap")
_FOR_OBJECTS = (*_MARKS, "like", "auto", "exact", "instances")
_SECTIONS = {
    "Cut out objects": ("auto", *_MARKS, "like", "exact"),
    "Count cells, grains and coins": ("instances", "diameter"),
    "Find a network's weak points": (
        "weak_points",
        "min_side",
        "all",
        "vertex_cut",
        "pairs",
        "pair_cuts",
        "tree",
    ),
    "Cut between sources and sinks": ("source", "sink", "directed", "flow"),
}


@cutting_command(
    "mincut",
    click.option(
        "--source",
        multiple=True,
        metavar="NODE",
        help="A node to cut from the sinks. Repeatable.",
    ),
    click.option(
        "--sink",
        multiple=True,
        metavar="NODE",
        help="A node to cut from the sources. Repeatable.",
    ),
    click.option(
        "--directed/--undirected",
        default=None,
        help="Whether edges run one way. Default: as the file declares, or else undirected.",
    ),
    click.option(
        "--vertex-cut",
        is_flag=True,
        help="Remove the fewest nodes instead of edges. They are part 0.",
    ),
    path_option(
        "--pairs",
        metavar="FILE",
        help="Print the cut's weight for each pair of nodes in this table.",
    ),
    click.option(
        "--min-side",
        type=int,
        metavar="N",
        help="List only the weak points that cut off at least N nodes. The first is the result.",
    ),
    click.option(
        "--box",
        multiple=True,
        metavar="X0,Y0,X1,Y1",
        help="An object lies in this box, right and bottom edges excluded. Repeatable. Or a file "
        "with a box on each line.",
    ),
    path_option(
        "--marks",
        help="Objects with their classes: a COCO file, or labelme, YOLO or Pascal VOC files.",
    ),
    click.option(
        "--point", multiple=True, metavar="X,Y", help="A click on the object. Repeatable."
    ),
    click.option("--avoid", multiple=True, metavar="X,Y", help="A click off it. Repeatable."),
    path_option(
        "--scribbles",
        help="Strokes: green or 1 on the object, red or 2 on the background, 3, 4, ... on "
        "further objects. A stack, for a volume.",
    ),
    path_option(
        "--trimap", help="0 for background, 255 for object, and anything between for unknown."
    ),
    click.option(
        "--like",
        nargs=2,
        multiple=True,
        type=click.Path(readable=False),
        metavar="IMAGE LABELS",
        help="Find what this mask, cut-out or label map shows in this example. Repeatable.",
    ),
    click.option(
        "--auto",
        is_flag=True,
        help="Find the subject unaided: by the border's colours, or far better with "
        "--pretrained. Any marks correct the result.",
    ),
    click.option(
        "--instances",
        is_flag=True,
        help="A label for each separate object, with touching ones parted. Alone, it finds many "
        "small objects on a background.",
    ),
    click.option(
        "--diameter",
        type=float,
        metavar="PIXELS",
        help="A typical instance's width. Default: estimated.",
    ),
    click.option(
        "--exact",
        is_flag=True,
        help="Minimise the final energy on every pixel, not only near the border.",
    ),
    sections=_SECTIONS,
)
def mincut(**options: Any) -> int:
    """Cut out or count objects, or find a graph's exact minimum cuts.

    \b
    Examples:
      graphcut mincut photos/ --auto --pretrained --cutout subjects/
      graphcut mincut photo.jpg --box 40,30,400,280 --cutout object.png
      graphcut mincut photos/ --marks boxes.json --pretrained --coco masks.json
      graphcut mincut photos/ --like first.jpg first_mask.png --mask masks/
      graphcut mincut plates/ --instances --table cells.csv
      graphcut mincut roads.csv --cut-edges weakest.csv -o sides.csv
      graphcut mincut grid.csv --weak-points weak.csv --min-side 10
      graphcut mincut pipes.txt --source well --sink town --flow flow.tsv

    Prints the cut's weight, which for objects is an energy, or with --instances their number.
    With no terminals or marks, the cut is the lightest of the whole graph.
    """
    from graphcut_cli.cli.running import run
    from graphcut_cli.methods.mincut import MinimumCut, VertexCut
    from graphcut_cli.methods.objects import ObjectCut

    is_object = options["diameter"] is not None or any(
        options[name] not in (None, (), False) for name in _FOR_OBJECTS
    )
    if is_object:
        return run(ObjectCut, options)
    return run(VertexCut if options["vertex_cut"] else MinimumCut, _with_pairs(options))


def _with_pairs(options: dict[str, Any]) -> dict[str, Any]:
    """Read the file of `--pairs`. Their weights are printed, unless they go elsewhere."""
    if options["pairs"] is None:
        if options["pair_cuts"] is not None:
            raise UsageError("--pair-cuts needs --pairs, the table of the pairs.")
        return options
    from graphcut_cli.files.graphs.pairs import NodePairs

    pairs = NodePairs.of(options["pairs"], options["encoding"])
    is_printed = options["pair_cuts"] is None and not options["as_json"]
    return options | {"pairs": pairs} | ({"pair_cuts": "-"} if is_printed else {})
