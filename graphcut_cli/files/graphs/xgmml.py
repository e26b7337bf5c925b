"""XGMML, as Cytoscape exports it."""

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.markup import Attributes, Document
from graphcut_cli.files.graphs.options import GraphOptions


def read_xgmml(text: bytes, options: GraphOptions) -> Listing:
    if b"xgmml" not in text[: 1 << 16].lower() and options.format is None:
        raise InputError(
            "the file is XML with the root 'graph', but does not declare itself XGMML. "
            "If it is, use --format xgmml."
        )
    return _Xgmml().read(text, options)


class _Xgmml(Document):
    format, root = "XGMML", "graph"

    def __init__(self) -> None:
        super().__init__()
        self._is_directed = False
        self._drawing = 0  # how many <graphics> are open, whose values are only looks

    def start_graph(self, attributes: Attributes) -> None:
        self.add_graph()
        if not self.open_nodes:
            self._is_directed = attributes.get("directed") == "1"

    def start_node(self, attributes: Attributes) -> None:
        # A group may only refer to a node that is declared elsewhere.
        link = attributes.get("xlink:href")
        super().start_node({"id": link.rpartition("#")[2]} if link else attributes)

    def start_edge(self, attributes: Attributes) -> None:
        if "xlink:href" not in attributes:
            own = attributes.get("cy:directed")
            self.add_edge(attributes, own == "1" if own else self._is_directed)

    def start_graphics(self, attributes: Attributes) -> None:
        self._drawing += 1

    def end_graphics(self) -> None:
        self._drawing -= 1

    def start_att(self, attributes: Attributes) -> None:
        is_data = not self._drawing and attributes.get("type") != "boolean"
        if is_data and self.open_edge is not None and {"name", "value"} <= attributes.keys():
            self.add_value(attributes["name"], attributes["value"])
