"""Every feature, as a command and as a call of the API, on the inputs of `generated`."""

from typing import NamedTuple


class Job(NamedTuple):
    """In the command and the call, X,Y is a click on the object, and TRUTH the input's truth."""

    kind: str
    command: str
    call: str  # on `path`
    outputs: str = ""  # each is an option's name, and the extension to write
    style: str = ""  # a switch of the command that the API takes in `save`

    @property
    def files(self) -> list[list[str]]:
        return [output.split(".") for output in self.outputs.split()]

    @property
    def name(self) -> str:
        shown = [option for option, _ in self.files if option != "labels"] + self.style.split()
        return f"{self.kind}: `{self.command}{''.join(f' --{option}' for option in shown)}`"


def _on_graph(command: str, call: str, output: str = "labels.tsv") -> Job:
    return Job("graph", command, call, output)


def _on_photo(command: str, call: str, outputs: str = "labels.png", style: str = "") -> Job:
    return Job("photo", command, call, outputs, style)


_IN_BOX = "mincut --box box.txt", "cut_out(path, box='box.txt')"
_BY_TRIMAP = "mincut --trimap trimap.png", "cut_out(path, trimap='trimap.png')"
_COUNTING = "mincut --instances", "cut_out(path, instances=True)", "labels.tif table.csv"
SEGMENTS = _on_photo("ncut", "segment(path)")
OBJECT = _on_photo(*_IN_BOX, "mask.png")
JOBS = [
    _on_graph("mincut", "mincut(path)"),
    _on_graph("mincut --source 0 --sink 9", "mincut(path, 0, 9, flow=True)", "labels.tsv flow.tsv"),
    _on_graph("mincut", "mincut(path, all_cuts=True)", "all.tsv"),
    _on_graph("karger", "karger(path)"),
    _on_graph("karger-stein", "karger(path, recursive=True)"),
    _on_graph("ncut", "ncut(path)"),
    _on_graph("ncut -k 32", "ncut(path, 32)"),
    _on_graph("hcs", "hcs(path)", "labels.tsv cut-edges.tsv"),
    Job("network", "mincut", "mincut(path, tree=True)", "tree.tsv"),
    Job("network", "mincut --pairs pairs.txt", "mincut(path, pairs='pairs.txt')", "pair-cuts.tsv"),
    Job("network", "mincut", "mincut(path, weak_points=True)", "weak-points.tsv"),
    Job("network", "mincut --vertex-cut", "mincut(path, vertex_cut=True)", "labels.tsv"),
    Job("network", "ncut -k auto", "ncut(path, 'auto')", "labels.tsv"),
    Job("small graph", "mincut", "mincut(path)", "overlay.png"),
    Job("points", "ncut --format points -k 6", "ncut(path, 6, format='points')", "labels.csv"),
    Job(
        "points",
        "ncut --format points -k auto",
        "ncut(path, 'auto', format='points')",
        "labels.csv",
    ),
    Job("groups", "score TRUTH", "score(path, 'TRUTH')"),
    SEGMENTS,
    _on_photo("ncut", "segment(path)", "labels.png mask.png cutout.png overlay.jpg"),
    _on_photo("ncut -k 100", "segment(path, parts=100)"),
    _on_photo("ncut --graph pixels", "segment(path, graph='pixels')"),
    _on_photo("hcs --adopt", "segment(path, 'hcs', adopt=True)"),
    _on_photo("karger-stein", "segment(path, 'karger-stein')"),
    _on_photo("mincut --auto", "cut_out(path)"),
    OBJECT,
    _on_photo(*_IN_BOX, "cutout.png"),
    _on_photo(*_IN_BOX, "cutout.png", style="hard"),
    _on_photo("mincut --box five_boxes.txt", "cut_out(path, box='five_boxes.txt')"),
    _on_photo(
        "mincut --marks five_boxes.json",
        "cut_out(path, marks='five_boxes.json')",
        "coco.json outlines.json",
    ),
    _on_photo("mincut --point X,Y", "cut_out(path, point=(X,Y))"),
    _on_photo("mincut --scribbles strokes.png", "cut_out(path, scribbles='strokes.png')"),
    _on_photo(*_BY_TRIMAP),
    _on_photo(*_BY_TRIMAP, "alpha.png"),
    _on_photo(
        "mincut --like example.jpg mask.png", "cut_out(path, like=[('example.jpg', 'mask.png')])"
    ),
    _on_photo("mincut --box box.txt --pretrained", "cut_out(path, box='box.txt', pretrained=True)"),
    _on_photo("mincut --auto --pretrained", "cut_out(path, pretrained=True)"),
    _on_photo("ncut --pretrained", "segment(path, pretrained=True)"),
    Job("video", "mincut --auto", "cut_out(path)", "mask.png"),
    Job("nuclei", *_COUNTING),
    Job(
        "nuclei",
        "mincut --like example.tif mask.png",
        "cut_out(path, like=[('example.tif', 'mask.png')])",
        "labels.tif",
    ),
    Job("volume", *_COUNTING),
    Job("label map", "score TRUTH", "score(path, 'TRUTH')"),
]
