"""Edge lists: two node names to a row, and perhaps a weight."""

import re
from dataclasses import replace

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.graphs.layout import Layout, find_delimiter, find_layout
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import Names, Rows, blocks, joined, quoted, skip_rows

UNIX_TIMES = (6e8, 2.2e9)  # 1989 to 2039, in seconds
KONECT = re.compile(rb"\s*% *(sym|asym|bip)\b")
_ATTRIBUTES = re.compile(rb"""(?m)^[^#%\n{]+[ \t,;]"?\{(?:\}|['"].*\})"?[ \t]*$""")


def read_edge_list(text: bytes, options: GraphOptions) -> Listing:
    konect = KONECT.match(text)
    kind = konect[1] if konect else None
    if b"{" in text[: 1 << 16] and _ATTRIBUTES.search(text, 0, 1 << 16):
        return read_edge_list(*_without_attributes(text, options))
    delimiter = " " if konect else find_delimiter(text)
    if delimiter == " " and not text.isascii():
        text = re.sub(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80", b" ", text)
    layout = find_layout(text, delimiter, options, bool(konect))

    names, weights = Names(), _Weights(options.decimal_comma, delimiter)
    ends, lines = [], []
    for rows in skip_rows(blocks(text, delimiter), layout.skipped):
        _check_widths(rows, layout)
        fields = np.stack([rows.column(layout.tail), rows.column(layout.head)], axis=1)
        ends.append(names.number(rows, fields.ravel()))
        lines.append(rows.line.astype(np.int32))
        if layout.weight is not None:
            weights.add(rows, rows.column(layout.weight))
    if not ends:
        raise InputError("the file has a header but no edges.")
    tail, head = (joined([part[side::2] for part in ends], np.int32) for side in (0, 1))
    del ends
    node_names = names.finish(tail, head)
    if kind == b"bip":
        node_names, tail, head = _two_id_ranges(node_names, tail, head)
    weight = None if layout.weight is None else weights.finish(layout)
    directed = {b"sym": False, b"asym": True, b"bip": False, None: None}[kind]
    listing = Listing(node_names, tail, head, weight, joined(lines, np.int32), directed)
    _check_for_totals(listing)
    _check_for_commented_edges(text, node_names)
    if options.header is None and not layout.skipped:
        _check_for_counts(listing)
    return listing


def _without_attributes(text: bytes, options: GraphOptions) -> tuple[bytes, GraphOptions]:
    """Replace the attribute dictionaries that networkx writes by their weight."""
    keys = [options.weight] if options.weight else ["weight", "capacity"]
    entries = [rb"""['"]%b['"]: *""" % re.escape(key.encode()) for key in keys]
    entry = next((entry for entry in entries if re.search(entry, text)), None)
    if entry is None and options.weight:
        raise InputError(f"--weight {options.weight} names no attribute of the edges.")
    if entry is None and not options.unweighted and re.search(rb"""['"]: *\d""", text):
        note("no edge has a 'weight', so each counts 1; --weight NAME picks another attribute.")
    value = rb"(?:.*, *)?%b(?:np\.\w+\()?([^,)}\n]+)" % (entry or b"(?!)")
    text = re.sub(rb'(?<=[ \t,;])"?\{(?:%b)?.*\}"?' % value, rb"\1", text)
    return text, replace(
        options, weight="3" if entry and not options.unweighted else None, header=False
    )


def _check_widths(rows: Rows, layout: Layout) -> None:
    needed = max(layout.tail, layout.head, layout.weight or 0) + 1
    wrong = (rows.widths < needed) | (rows.widths > layout.width)
    if wrong.any():
        row = int(wrong.argmax())
        words = rows.words(row)
        if len(words) > layout.width:
            advice = "Quote names that hold the delimiter, or use --format adjacency."
        elif len(words) == layout.weight:
            advice = "Its weight is missing."
        else:
            advice = "A node name or the weight is missing."
        raise InputError(
            f"line {rows.line[row]}: {quoted(' '.join(words))} has {len(words)} "
            f"field{'s' * (len(words) > 1)} where {layout.width} are expected. {advice} "
            "If it is a title, a count or a totals row, start it with #."
        )


class _Weights:
    """Reads a column whose decimal mark is a point or a comma, though never both in one file."""

    def __init__(self, decimal_comma: bool | None, delimiter: str) -> None:
        self.usual = "," if decimal_comma or (decimal_comma is None and delimiter == ";") else "."
        self.point, self.is_settled = self.usual, decimal_comma is not None
        self.doubt = ""  # the first weight with the unusual mark, if it may separate thousands
        self.parts: list[Floats] = []

    def add(self, rows: Rows, fields: Array) -> None:
        unusual = "." if self.usual == "," else ","
        values = rows.numbers(fields, self.point)
        if not self.is_settled:
            if (
                not self.doubt
                and (np.isnan(rows.numbers(fields, unusual)) > np.isnan(values)).any()
            ):
                self.is_settled = True
            elif self.doubt or np.isnan(values).any():
                self._weigh_up(rows, fields[np.isnan(rows.numbers(fields, self.usual))], unusual)
                values = rows.numbers(fields, self.point)
        self.parts.append(rows.weights(fields, values))

    def _weigh_up(self, rows: Rows, odd_fields: Array, mark: str) -> None:
        for field in odd_fields:
            self.point, word = mark, rows.word(field)
            if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", word):
                self.is_settled, self.doubt = True, ""
                return
            self.doubt = self.doubt or f"line {rows.line_of(field)}: {quoted(word)}"

    def finish(self, layout: Layout) -> Floats:
        if self.doubt:
            option = "--decimal-comma" if self.point == "," else "--decimal-point"
            raise InputError(
                f"{self.doubt} may have a decimal mark or a thousands separator. "
                f"Add {option}, or remove the separators."
            )
        weight = joined(self.parts, float)
        self.parts.clear()
        earliest, latest = UNIX_TIMES
        least, most = weight.min(), weight.max()
        if layout.weight_is_guessed and any(
            earliest * unit <= least < most <= latest * unit for unit in (1, 1000)
        ):
            raise InputError(
                "the third column looks like Unix times. Use --unweighted to ignore it, "
                "or --weight 3 if it holds weights."
            )
        return weight


def _two_id_ranges(names: list[str], tail: Ints, head: Ints) -> tuple[list[str], Ints, Ints]:
    """In a bipartite KONECT file, 1 on the left and 1 on the right are different nodes."""
    (left, one), (right, other) = (np.unique(end, return_inverse=True) for end in (tail, head))
    both = [f"left:{names[node]}" for node in left] + [f"right:{names[node]}" for node in right]
    return both, one.astype(np.int32), (other + len(left)).astype(np.int32)


def _check_for_totals(listing: Listing) -> None:
    last, node = len(listing.tail) - 1, listing.tail[-1]
    name = listing.names[node]
    is_total = last and re.fullmatch(r"(grand |sub)?(totals?|sum):?", name, re.IGNORECASE)
    if is_total and node not in listing.tail[:last] and node not in listing.head[:last]:
        raise InputError(
            f"{listing.places(last)}: {quoted(name)} looks like a totals row. "
            "Remove it, or move it up if it is an edge."
        )


def _check_for_counts(listing: Listing) -> None:
    """Course and contest files start with the numbers of nodes and edges."""
    nodes, edges = (listing.names[end[0]] for end in (listing.tail, listing.head))
    counts_edges = listing.weight is None and edges == str(len(listing.tail) - 1)
    if counts_edges and nodes == str(len(np.union1d(listing.tail[1:], listing.head[1:]))):
        raise InputError(
            f"{listing.places(0)}: '{nodes} {edges}' may count the nodes and edges, or be an "
            "edge. Choose with --header or --no-header."
        )


def _check_for_commented_edges(text: bytes, names: list[str]) -> None:
    """A row that starts with a node such as #hashtag would be skipped as a comment."""
    together = "\n" + "\n".join(names)
    if "\n#" not in together and "\n%" not in together:
        return
    marked = {name.encode() for name in names if name.startswith(("#", "%"))}
    for match in re.finditer(rb"(?m)^[ \t]*([#%][^\s,;]+)", text):
        if match[1] in marked:
            line = text.count(b"\n", 0, match.start()) + 1
            raise InputError(
                f"line {line}: {quoted(match[1].decode())} is a node, but also starts a comment. "
                'Put the name in quotes ("), or remove the line.'
            )
