"""GEXF, Gephi's format. networkx's reader refuses mixed graphs and keeps groups as nodes."""

from graphcut_cli.feedback import note
from graphcut_cli.files.graphs.direction import IS_ARC
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.markup import DEFAULT, Attributes, Document
from graphcut_cli.files.graphs.options import GraphOptions


def read_gexf(text: bytes, options: GraphOptions) -> Listing:
    return _Gexf().read(text, options)


class _Gexf(Document):
    format, root = "GEXF", "gexf"

    def __init__(self) -> None:
        super().__init__()
        self._is_directed = self._declares_for_edges = False
        self._titles: dict[str, str] = {}  # of the edges' attributes
        self._title = ""
        self._text: list[str] = []
        self._values: dict[str, str] = {}  # of the open edge

    def start_graph(self, attributes: Attributes) -> None:
        self.add_graph()
        self._is_directed = attributes.get("defaultedgetype") == "directed"
        if attributes.get("mode") == "dynamic":
            note("the graph changes over time, and is cut with the edges of all times together.")

    def end_graph(self) -> None:
        if "weight" in self.edge_columns:  # Gephi leaves out a weight of 1
            self.edge_columns["weight"].setdefault(DEFAULT, "1")

    def start_attributes(self, attributes: Attributes) -> None:
        self._declares_for_edges = attributes.get("class") == "edge"

    def start_attribute(self, attributes: Attributes) -> None:
        title = attributes.get("title", attributes["id"])
        self._title = "weight" if title == "Weight" else title
        if self._declares_for_edges:
            self._titles[attributes["id"]] = self._title

    def start_default(self, attributes: Attributes) -> None:
        self.parser.CharacterDataHandler = self._text.append

    def end_default(self) -> None:
        if self._declares_for_edges:
            self.edge_columns[self._title][DEFAULT] = "".join(self._text)
        self._text.clear()
        self.listen()

    def start_node(self, attributes: Attributes) -> None:
        super().start_node(attributes)
        if "pid" in attributes:
            self.groups.add(attributes["pid"])

    def start_parent(self, attributes: Attributes) -> None:
        self.groups.add(attributes["for"])

    def start_edge(self, attributes: Attributes) -> None:
        self.add_edge(attributes, IS_ARC.get(attributes.get("type", "").lower(), self._is_directed))
        self._values.clear()

    def start_attvalue(self, attributes: Attributes) -> None:
        if self.open_edge is not None:
            key, value = attributes.get("id") or attributes["for"], attributes["value"]
            if self._values.setdefault(key, value) != value:
                value = self._values[key] = "changing over time"
            self.add_value(self._titles.get(key, key), value)
