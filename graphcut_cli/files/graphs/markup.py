"""What the XML formats share: the parser, and the nodes and edges that it collects."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from xml.parsers import expat

from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.graphs.attributes import weight_attribute
from graphcut_cli.files.graphs.direction import with_arcs
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.naming import with_labels, without_groups
from graphcut_cli.files.graphs.objects import from_columns
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import quoted
from graphcut_cli.files.graphs.signatures import xml_root

Attributes = dict[str, str]
DEFAULT = "\0"  # the key of a column's default, which no node can have as its id


class Document:
    """A subclass handles the element `node` with `start_node`, and so on.

    A column maps a node's id, or an edge's number, to its value.
    """

    format: str
    root: str

    def __init__(self) -> None:
        self.nodes: list[str] = []
        self.groups: set[str] = set()
        self.tails: list[str] = []
        self.heads: list[str] = []
        self.is_arc: list[bool] = []
        self.node_columns: dict[str, dict[int | str, str]] = defaultdict(dict)
        self.edge_columns: dict[str, dict[int | str, str]] = defaultdict(dict)
        self.open_nodes: list[str] = []
        self.open_edge: int | None = None
        self.parser = expat.ParserCreate("utf-8")
        self._graphs = 0

    def read(self, text: bytes, options: GraphOptions) -> Listing:
        prefix, root = xml_root(text)
        if root != self.root:
            raise InputError(f"the root is {quoted(root)}, so this is not {self.format}.")
        self._starts, self._ends = (
            {
                prefix + name[len(event) :]: getattr(self, name)
                for name in dir(self)
                if name.startswith(event)
            }
            for event in ("start_", "end_")
        )
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = refuse_definitions
        self.listen()
        with blamed_on_file(self.format):
            try:
                self.parse(text.lstrip())
            except KeyError as missing:
                line = self.parser.CurrentLineNumber
                raise InputError(f"line {line}: the attribute {missing} is missing.") from None
        return self._listing(options)

    def parse(self, text: bytes) -> None:
        self.parser.Parse(text, True)

    def listen(self) -> None:
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = None

    def _start(self, tag: str, attributes: Attributes) -> None:
        if handler := self._starts.get(tag):
            handler(attributes)

    def _end(self, tag: str) -> None:
        if handler := self._ends.get(tag):
            handler()

    def add_graph(self) -> None:
        """One inside a node makes that node a group."""
        self.groups.update(self.open_nodes)
        self._graphs += not self.open_nodes and self.open_edge is None
        if self._graphs > 1:
            raise InputError("the file holds several graphs. Save the one to cut on its own.")

    def start_node(self, attributes: Attributes) -> None:
        self.groups.update(self.open_nodes[-1:])
        self.nodes.append(node := attributes["id"])
        self.open_nodes.append(node)
        if "label" in attributes:
            self.node_columns["label"][node] = attributes["label"]

    def end_node(self) -> None:
        self.open_nodes.pop()

    def add_edge(self, attributes: Attributes, is_arc: bool) -> None:
        self.open_edge = edge = len(self.tails)
        self.tails.append(attributes["source"])
        self.heads.append(attributes["target"])
        self.is_arc.append(is_arc)
        if "weight" in attributes:
            self.edge_columns["weight"][edge] = attributes["weight"]

    def end_edge(self) -> None:
        self.open_edge = None

    def add_value(self, title: str, value: str) -> None:
        """Give it to the edge or node that is open. The graph's own values are not needed."""
        if self.open_edge is not None:
            self.edge_columns[title][self.open_edge] = value
        elif self.open_nodes:
            self.node_columns[title][self.open_nodes[-1]] = value

    def named(self, listing: Listing) -> Listing:
        return with_labels(listing, self.labels("label", listing.names))

    def labels(self, title: str, nodes: Sequence[str]) -> list[str]:
        """A node without a label keeps its id. Empty if no node has one."""
        column = self.node_columns.get(title)
        return [column.get(node, "").strip() or node for node in nodes] if column else []

    def _listing(self, options: GraphOptions) -> Listing:
        examples = {
            title: next(reversed(column.values())) for title, column in self.edge_columns.items()
        }
        weights = None
        if (title := weight_attribute(examples, options)) is not None:
            column = self.edge_columns[title]
            default = column.get(DEFAULT)
            weights = list(map(column.get, range(len(self.tails)), repeat(default)))
        nodes = list(dict.fromkeys(self.nodes))
        try:
            listing = from_columns(nodes, self.tails, self.heads, weights)
        except KeyError:  # an edge ends at an undeclared node, which is too rare to look for first
            nodes = list(dict.fromkeys(chain(nodes, self.tails, self.heads)))
            listing = from_columns(nodes, self.tails, self.heads, weights)
        listing = with_arcs(listing, self.is_arc)
        groups = [number for number, node in enumerate(nodes) if node in self.groups]
        return self.named(without_groups(listing, groups)[0])


def refuse_definitions(name: str, system: str | None, public: str | None, has_own: int) -> None:
    if has_own:
        raise InputError(
            "the DOCTYPE has definitions of its own, such as entities, which can expand without "
            "limit. Write them out, as `xmllint --noent --dropdtd` does."
        )
