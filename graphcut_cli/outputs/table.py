"""Every output. The options, the plan, the job and the Python API all read this table.

An output's writer is `write_` and its name, in `outputs.graphs` or `outputs.images`. One
that can hold a whole run has a collector instead: see `outputs.collection`.
"""

from typing import NamedTuple

_TABLES = (".tsv", ".csv", ".json", ".txt")
_LOSSLESS = (".png", ".tif", ".tiff", ".npy")
LOSSY = (".jpg", ".jpeg")
_PICTURES = (*_LOSSLESS, *LOSSY, ".webp")


class Output(NamedTuple):
    name: str
    help: str
    suffixes: dict[str, tuple[str, ...]]  # for each kind of input; the first is a folder's
    short_flag: str | None = None
    commands: tuple[str, ...] = ()  # that have it, if not all do
    by_product: str | None = None  # the method's option that makes what it writes
    style: tuple[str, ...] = ()  # the fields of `Style` that it uses
    with_marks: bool = True  # whether an object that is cut from marks has it
    collector: str | None = None  # its module, if one file can hold all the inputs of a run

    @property
    def flag(self) -> str:
        return flag(self.name)


OUTPUTS = {
    output.name: output
    for output in [
        Output(
            "labels",
            "Each node's part (.tsv .csv .json .graphml), or a label map (.png .tif .npy).",
            {"graph": (*_TABLES, ".graphml"), "image": _LOSSLESS},
            short_flag="-o",
        ),
        Output(
            "overlay",
            "The image with its parts marked (.png .jpg), or a drawing of the graph (.png .svg).",
            {"graph": (".png", ".svg"), "image": _PICTURES},
        ),
        Output(
            "cut_edges",
            "A graph's edges between parts (.tsv .csv .json).",
            {"graph": (*_TABLES, ".edges")},
        ),
        Output(
            "mask",
            "255 on the kept parts of an image, and 0 elsewhere.",
            {"image": _LOSSLESS},
            style=("keep",),
        ),
        Output(
            "cutout",
            "The kept parts of an image, on transparency, with true opacity at the edge.",
            {"image": _PICTURES},
            style=("keep", "background", "hard"),
        ),
        Output(
            "alpha",
            "That opacity: from 0 to 255 (.png .tif), or from 0 to 1 (.npy).",
            {"image": _LOSSLESS},
            style=("keep", "hard"),
        ),
        Output(
            "table",
            "A row of measurements for each part (.tsv .csv .json). One file can hold all inputs.",
            {"graph": _TABLES, "image": _TABLES},
            collector="parts",
        ),
        Output(
            "outlines",
            "Each part's polygons: labelme .json, YOLO .txt, .geojson or .svg.",
            {"image": (".json", ".txt", ".geojson", ".svg")},
            style=("keep",),
        ),
        Output(
            "coco",
            "One COCO file for the run, with the ids and classes of the marks.",
            {"image": (".json",)},
            style=("keep",),
            collector="coco",
        ),
        Output(
            "save_graph",
            "An image's graph, as an edge list (.tsv .csv).",
            {"image": (".tsv", ".csv", ".txt", ".edges")},
            with_marks=False,
        ),
        Output(
            "flow",
            "Write a maximum flow, edge by edge (.tsv .csv .json).",
            {"graph": _TABLES},
            commands=("mincut",),
            by_product="flow",
        ),
        Output(
            "all",
            "List the distinct minimum cuts by their smaller sides (.tsv .csv .json).",
            {"graph": _TABLES},
            commands=("mincut", "karger", "karger-stein"),
            by_product="all_cuts",
        ),
        Output(
            "weak_points",
            "The light cuts, with their edges and how many nodes each cuts off (.tsv .csv .json).",
            {"graph": _TABLES},
            commands=("mincut",),
            by_product="weak_points",
        ),
        Output(
            "tree",
            "The Gomory-Hu tree, which gives the cut between any two nodes (.tsv .csv .json).",
            {"graph": _TABLES},
            commands=("mincut",),
            by_product="tree",
        ),
        Output(
            "pair_cuts",
            "Write the weights for --pairs here, instead of printing them (.tsv .csv .json).",
            {"graph": _TABLES},
            commands=("mincut",),
        ),
        Output(
            "eigenvectors",
            "Write the first six, as .npy or, for an image, as a picture.",
            {"graph": (".npy",), "image": _PICTURES},
            commands=("ncut",),
            by_product="eigenvectors",
        ),
    ]
}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")
