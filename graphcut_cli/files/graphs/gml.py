"""GML: nested lists of keys and values. networkx's reader is fifty times slower than this one."""

import re
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.attributes import weight_attribute
from graphcut_cli.files.graphs.direction import with_arcs
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.naming import with_labels, without_groups
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import Names, Rows, blocks


def read_gml(text: bytes, options: GraphOptions) -> Listing:
    document = _Document(text)
    rows, ids = document.rows, Names()
    declared = ids.number(rows, document.required("node", "id"))
    rows.require(
        declared == np.arange(len(declared)),
        document.required("node", "id"),
        "the id {} is used twice.",
    )
    ends = [document.required("edge", key) for key in ("source", "target")]
    tail, head = (ids.number(rows, fields) for fields in ends)
    for numbers, fields in zip((tail, head), ends, strict=True):
        rows.require(numbers < len(declared), fields, "no node has the id {}.")
    weight = _weights(document, options)
    names = [_unmarked(name) for name in ids.finish(tail, head)]
    listing = Listing(names, tail, head, weight, rows.line_of(ends[0]))

    directed = any(rows.word(field) == "1" for field in document.values("directed", depth=1))
    is_arc = np.full(len(tail), directed)
    fields, edges = document.numbered("edge", "directed")  # Gephi's mixed graphs
    is_arc[edges] = rows.numbers(fields) == 1
    fields, nodes = document.numbered("node", "isGroup")  # yEd's
    listing, kept = without_groups(
        with_arcs(listing, is_arc), nodes[rows.numbers(fields) == 1].tolist()
    )
    return with_labels(listing, *(_labels(document, key, kept) for key in ("label", "name")))


def _weights(document: "_Document", options: GraphOptions) -> Floats | None:
    rows, keys = document.rows, sorted(document.keys_of("edge") - {"source", "target"})
    examples = {key: _unmarked(rows.word(document.numbered("edge", key)[0][0])) for key in keys}
    if (key := weight_attribute(examples, options)) is None:
        return None
    fields = document.required("edge", key)
    # networkx writes an integer beyond 32 bits as a string.
    begin = rows.span[fields, 0]
    rows.span[fields, 0] += np.frombuffer(rows.text, np.uint8)[begin] == ord("_")
    return rows.weights(fields)


def _labels(document: "_Document", key: str, nodes: list[int]) -> list[str]:
    fields, owners = document.numbered("node", key)
    if not len(fields):
        return []
    field_of = dict(zip(owners.tolist(), fields.tolist(), strict=True))
    return [_unmarked(document.rows.word(field_of[node])) for node in nodes if node in field_of]


def _unmarked(word: str) -> str:
    if "&" in word:
        from html import unescape

        word = unescape(word)
    return word.removeprefix("_")


class _Items(NamedTuple):
    """All the nodes, or all the edges, and the entries directly inside them."""

    brackets: Array  # the field that opens each one
    key: Array
    value: Array
    owner: Array


class _Document:
    """Every key and value in the file, with its depth and the node or edge that it is in."""

    def __init__(self, text: bytes) -> None:
        # Brackets need no spaces around them. Strings get a mark, so none is empty or a bracket.
        pieces = re.sub(rb"\n[ \t]*#.*", b"\n", b"\n" + text)[1:].split(b'"')
        bare = b" \0 ".join(pieces[::2]).replace(b"[", b" [ ").replace(b"]", b" ] ")
        if b"(" in bare:
            bare = re.sub(rb"NP\.\w+\(([^()\0]*)\)", rb"\1", bare)  # networkx's NumPy numbers
        pieces[::2] = bare.split(b"\0")
        pieces[1::2] = [b"_" + piece for piece in pieces[1::2]]
        text = b'"'.join(pieces) + b"\n"
        parts = list(blocks(text, comments=b"", size=len(text)))
        if not parts:
            raise InputError("the file has no graph, only comments.")
        self.rows: Rows = parts[0]
        first = np.frombuffer(text, np.uint8)[self.rows.span[:, 0]]
        nesting = np.cumsum((first == ord("[")).view(np.int8) - (first == ord("]")), dtype=np.int32)
        fields = np.flatnonzero(first != ord("]"))
        keys, self._values = fields[::2], fields[1::2]
        if len(fields) % 2 or nesting[-1] or nesting.min() < 0:
            raise InputError("this GML file is cut short, or its brackets do not match.")
        initial = first[keys]
        is_word = (initial | 32) - ord("a") < 26
        marked = np.flatnonzero(initial == ord("_"))  # a key, unless it is a string's mark
        before = np.frombuffer(text, np.uint8)[self.rows.span[keys[marked], 0] - 1]
        is_word[marked] = before != ord('"')
        is_key = is_word & (self._values == keys + 1)
        self.rows.require(is_key, keys, "expected a key and its value at {}.")
        names = Names()
        self._key = names.number(self.rows, keys)
        self._key_names, self._depth = names.finish(self._key), nesting[keys]
        if len(self.values("graph", depth=0)) != 1:
            raise InputError("a GML file must hold one 'graph [ ... ]'.")
        is_outer = self._depth == 1
        outer, owner = np.flatnonzero(is_outer), np.cumsum(is_outer, dtype=np.int32) - 1
        inner = np.flatnonzero(self._depth == 2)
        self._items = {
            kind: self._gather(kind, outer, inner, owner[inner]) for kind in ("node", "edge")
        }

    def _gather(self, kind: str, outer: Array, inner: Array, owner: Array) -> _Items:
        is_kind = self._key[outer] == self._number(kind)
        is_inside = is_kind[owner]
        inner, number = inner[is_inside], np.cumsum(is_kind) - 1
        return _Items(
            self._values[outer[is_kind]],
            self._key[inner],
            self._values[inner],
            number[owner[is_inside]],
        )

    def values(self, key: str, depth: int) -> Array:
        return self._values[(self._key == self._number(key)) & (self._depth == depth)]

    def keys_of(self, kind: str) -> set[str]:
        return {self._key_names[key] for key in np.flatnonzero(np.bincount(self._items[kind].key))}

    def numbered(self, kind: str, key: str) -> tuple[Array, Array]:
        """The fields with this key's values, and the number of each one's node or edge."""
        items = self._items[kind]
        found = np.flatnonzero(items.key == self._number(key))
        return items.value[found], items.owner[found]

    def required(self, kind: str, key: str) -> Array:
        fields, owners = self.numbered(kind, key)
        brackets = self._items[kind].brackets
        once = np.bincount(owners, minlength=len(brackets)) == 1
        self.rows.require(once, brackets, f"this {kind} needs one '{key}'.")
        return fields

    def _number(self, key: str) -> int:
        return self._key_names.index(key) if key in self._key_names else -1
