"""GraphML. networkx's reader ignores default weights, and merges edges that share an id."""

import re
from dataclasses import replace
from itertools import compress

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.markup import DEFAULT, Attributes, Document
from graphcut_cli.files.graphs.naming import with_labels
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.signatures import xml_root
from graphcut_cli.kernels.template import read_repeats

_DRAWN_LABELS = ("NodeLabel", "EdgeLabel", "Label.Text")  # yEd's, inside a <data>
_DRAWN = "drawn label"
_KEY_DEFAULT = "\0"  # stands for the title while a <default> is open
_PLAIN_EDGE = re.compile(
    rb"""<edge((?:\s+[\w:.-]+="[^"<]*")+)\s*
    (?:/> | >((?:\s*<data\ key="[^"<&\t\n]*">\s*[!-%'-;=-~][^<]*</data>)*)\s*</edge>)""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(rb'([\w:.-]+)="([^"]*)"')
_DATA = re.compile(rb'<data key="([^"]*)">([^<]*)')
_SHORT_RUN = 4096  # bytes; after a shorter run of like edges, eight times as many go to the parser


def read_graphml(text: bytes, options: GraphOptions) -> Listing:
    return _GraphML(xml_root(text)[0]).read(text, options)


class _GraphML(Document):
    format, root = "GraphML", "graphml"

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._edge_tag, self._data_tag = prefix + "edge", prefix + "data"
        self._titles: dict[str, str] = {}
        self._key: Attributes = {}
        self._edge_defaults = [False]  # whether each open graph is directed
        # The <data> or <default> that is open: its title, its text, and the elements inside it.
        self._title: str | None = None
        self._text: list[str] = []
        self._collect = self._text.append
        self._inside: list[int | None] = []
        self._edge_start = -1  # of the last edge, in the bytes that the parser has had

    def parse(self, text: bytes) -> None:
        """The parser reads one edge, and a kernel all that follow it and differ only in values.

        As the parser took the first for an edge, they are in no comment, CDATA or value.
        """
        at = left_out = pause = 0
        while edge := _PLAIN_EDGE.search(text, at + pause):
            self.parser.Parse(text[at : edge.end()])
            at = edge.end()
            if self._edge_start + left_out == edge.start():
                at = self._add_repeats(text, edge)
                blanks = _blanks_for(text, edge.end(), at)
                self.parser.Parse(blanks)
                left_out += at - edge.end() - len(blanks)
            pause = 8 * _SHORT_RUN if at - edge.end() < _SHORT_RUN else 0
        self.parser.Parse(text[at:], True)

    def _add_repeats(self, text: bytes, edge: re.Match[bytes]) -> int:
        """Add the edges like this one that follow it, and return where they end."""
        own = [each for each in _ATTRIBUTE.finditer(text, *edge.span(1)) if each[1] != b"directed"]
        data = list(_DATA.finditer(text, *edge.span(2))) if edge[2] else []
        names, keys = ([each[1].decode() for each in found] for found in (own, data))
        titles = [self._titles.get(key, key) for key in keys]
        if len(set(titles)) < len(titles) or ("weight" in names and "weight" in titles):
            return edge.end()
        bounds = [edge.start(), *(at for each in own + data for at in each.span(2)), edge.end()]
        pieces = [text[begin:end] for begin, end in zip(bounds[::2], bounds[1::2], strict=True)]
        values, end = read_repeats(text, edge.end(), pieces)

        width = len(own) + len(data)
        numbers = range(len(self.tails), len(self.tails) + len(values) // width)
        self.tails += values[names.index("source") :: width]
        self.heads += values[names.index("target") :: width]
        self.is_arc += self.is_arc[-1:] * len(numbers)
        if "weight" in names:
            weights = values[names.index("weight") :: width]
            self.edge_columns["weight"].update(zip(numbers, weights, strict=True))
        for place, title in enumerate(titles, len(own)):
            column = list(map(str.strip, values[place::width]))
            self.edge_columns[title].update(compress(zip(numbers, column, strict=True), column))
        return end

    def start_key(self, attributes: Attributes) -> None:
        self._key = attributes
        self._titles[attributes["id"]] = attributes.get("attr.name", attributes["id"])

    def start_graph(self, attributes: Attributes) -> None:
        self.add_graph()
        declared = attributes.get("edgedefault")
        self._edge_defaults.append(declared == "directed" if declared else self._edge_defaults[-1])

    def end_graph(self) -> None:
        self._edge_defaults.pop()

    def start_hyperedge(self, attributes: Attributes) -> None:
        raise InputError("the graph has hyperedges, which cannot be cut.")

    def start_default(self, attributes: Attributes) -> None:
        self._title = _KEY_DEFAULT
        self.parser.CharacterDataHandler = self._collect

    # Edges and their values are nearly all of a file, so these two look for them first.
    def _start(self, tag: str, attributes: Attributes) -> None:
        if self._title is not None:  # whatever is inside a value is no part of the graph
            self._enter(tag, attributes)
        elif tag == self._data_tag:
            key = attributes["key"]
            self._title = self._titles.get(key, key)
            self.parser.CharacterDataHandler = self._collect
        elif tag == self._edge_tag:
            self._edge_start, own = self.parser.CurrentByteIndex, attributes.get("directed")
            is_arc = own.lower() in ("true", "1") if own else self._edge_defaults[-1]
            self.add_edge(attributes, is_arc)
        else:
            super()._start(tag, attributes)

    def _end(self, tag: str) -> None:
        title = self._title
        if title is None:
            if tag == self._edge_tag:
                self.open_edge = None
            else:
                super()._end(tag)
        elif self._inside:
            self._leave()
        else:
            self._title = self.parser.CharacterDataHandler = None
            value = "".join(self._text).strip()
            self._text.clear()
            if value and self.open_edge is not None:
                self.edge_columns[title][self.open_edge] = value
            elif value and title != _KEY_DEFAULT:
                self.add_value(title, value)
            elif value and self._key.get("for", "all") in ("edge", "all"):
                self.edge_columns[self._titles[self._key["id"]]][DEFAULT] = value

    def _enter(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(":")[2]
        self._inside.append(len(self._text) if name in _DRAWN_LABELS else None)
        if name == "Label":
            self._add_drawn_label(attributes.get("Text", ""))

    def _leave(self) -> None:
        if (label_start := self._inside.pop()) is not None:
            self._add_drawn_label("".join(self._text[label_start:]))
            del self._text[label_start:]

    def _add_drawn_label(self, label: str) -> None:
        if not (label := " ".join(label.split())):
            return
        if self.open_edge is not None:
            self.edge_columns["label"].setdefault(self.open_edge, label)
        elif self.open_nodes:
            self.node_columns[_DRAWN].setdefault(self.open_nodes[-1], label)

    def named(self, listing: Listing) -> Listing:
        """Ids are the names, as networkx means them, unless a program made them up."""
        titles = [title for title in ("name", "label", _DRAWN) if title in self.node_columns]
        labels = [self.labels(title, listing.names) for title in titles]
        # igraph and yEd count n0, n1. Cytoscape and Gephi count 0, 1, and use titles as keys.
        counts_plainly = "SUID" in self.node_columns or any(each in self._titles for each in titles)
        made_up = re.compile(r"n?\d+" if counts_plainly else r"n\d+(::n\d+)*")
        if _DRAWN in titles or all(map(made_up.fullmatch, listing.names)):
            return with_labels(listing, *labels)
        return with_labels(replace(listing, aliases=tuple(labels)))


def _blanks_for(text: bytes, begin: int, end: int) -> bytes:
    """White space that ends at the same line and column as this part, for the parser's errors."""
    last_line = text[max(begin, text.rfind(b"\n", begin, end) + 1) : end]
    return b"\n" * text.count(b"\n", begin, end) + b" " * len(last_line.decode())
