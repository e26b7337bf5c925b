"""The choices that a graph file can leave open."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphcut_cli.checks import listed, require_choice, require_number, require_switch
from graphcut_cli.feedback import UsageError

FORMATS = (
    *("edges", "adjacency", "matrix", "points", "metis", "dimacs", "mtx", "npz"),
    *("graphml", "gexf", "gml", "pajek", "sif", "xgmml", "gdf", "lgl"),
)
DUPLICATES = ("sum", "max", "min")
MAX_NEIGHBORS = 1000


@dataclass(frozen=True)
class GraphOptions:
    """Each field is the command-line option of the same name."""

    format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    weight: str | None = None
    unweighted: bool = False
    decimal_comma: bool | None = None
    duplicates: str | None = None
    largest_component: bool = False
    columns: Sequence[str | int] | None = None
    neighbors: int | None = None
    rescale: bool | None = None

    def __post_init__(self) -> None:
        require_choice("--format", self.format, (None, *FORMATS))
        require_choice("--duplicates", self.duplicates, (None, *DUPLICATES))
        require_switch("--header", self.header)
        require_switch("--unweighted", self.unweighted)
        require_switch("--decimal-comma", self.decimal_comma)
        require_switch("--largest-component", self.largest_component)
        try:
            "".encode(self.encoding or "utf-8")  # also refuses codecs that are not for text
        except (LookupError, TypeError, ValueError):
            raise UsageError(f"--encoding must be a known one, not {self.encoding!r}.") from None
        if isinstance(self.weight, int):
            object.__setattr__(self, "weight", str(self.weight))
        if not isinstance(self.weight, str | None):
            raise UsageError(f"--weight must be a name or a number, not {self.weight!r}.")
        self._check_points()
        if self.decimal_comma is not None and self.unweighted and self.format != "points":
            raise UsageError("the decimal mark would be ignored, as --unweighted reads no weights.")
        if self.weight is not None and self.unweighted:
            raise UsageError("--weight and --unweighted contradict each other. Choose one.")

    def _check_points(self) -> None:
        require_number("--neighbors", self.neighbors, whole=True, least=1, most=MAX_NEIGHBORS)
        require_switch("--rescale", self.rescale)
        if self.columns is not None:
            given = self.columns.split(",") if isinstance(self.columns, str) else self.columns
            names = tuple(str(each).strip() for each in listed("--columns", given, "a list"))
            if not (names and all(names)):
                raise UsageError("--columns must be names or numbers, such as x,y.")
            object.__setattr__(self, "columns", names)
        is_points = self.format == "points"
        for name in ("weight", "duplicates") if is_points else ("columns", "neighbors", "rescale"):
            if getattr(self, name) is not None:
                relation = "with" if is_points else "without"
                raise UsageError(f"--{name} would be ignored {relation} --format points.")
