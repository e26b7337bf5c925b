"""Which columns of a table of edges hold the nodes, the weight and the direction.

Files and data frames both ask here, with their titles and their first rows as text.
"""

import re
from typing import NamedTuple

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.attributes import (
    COLUMN_NAMES,
    RIVALS,
    SURE_NAMES,
    choose_weight,
    simplified,
)
from graphcut_cli.files.graphs.direction import IS_ARC
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import is_number, quoted

Table = list[list[str]]

END_NAMES = [
    *[("source", "target"), ("from", "to"), ("u", "v"), ("src", "dst"), ("tail", "head")],
    *[("source", "destination"), ("origin", "destination"), ("src", "dest"), ("src", "tgt")],
    *[("node1", "node2"), ("protein1", "protein2"), ("fromnodeid", "tonodeid")],
    *[("sourceid", "targetid"), ("fromid", "toid"), ("source", "sink")],
    *[("sourcenode", "targetnode"), ("fromnode", "tonode")],
]
INDEX = r"|unnamed\d+|index|level0|edgeid"  # as pandas and igraph title their row numbers
COUNTER = r"edge(no|number)?|row(id|no|number|names?)|idx|no|nr|1"  # readr writes ...1
AXIS = r"(pos|coord)?[xyz](pos|coord)?|x\d|lat(itude)?|lo?ng?|longitude|(east|north)ing"


class Columns(NamedTuple):
    tail: int
    head: int
    weight: int | None
    direction: int | None
    spare: int  # how many columns are neither nodes nor row numbers


def named_ends(titles: list[str]) -> tuple[int, int] | None:
    names = list(map(simplified, titles))
    for tail, head in END_NAMES:
        if tail in names and head in names:
            return names.index(tail), names.index(head)
    return None


def are_twins(one: str, other: str) -> bool:
    """Whether the second title follows the first, as in `gene1, gene2` or `i, j`."""
    one, other = simplified(one), simplified(other)
    return bool(one and other) and one[:-1] == other[:-1] and ord(other[-1]) == ord(one[-1]) + 1


def counts_rows(table: Table, column: int, start: int = 0) -> bool:
    return _cells(table, column) == [str(row + start) for row in range(len(table))]


def choose_columns(
    titles: list[str], columns: list[int], table: Table, options: GraphOptions
) -> Columns:
    """Choose among two or more columns. Without a header, there are no titles."""
    columns = _without_index(titles, columns, table)
    tail, head = named_ends(titles) or _without_weights(titles, columns, table, options)[:2]
    if not named_ends(titles) and options.format is None:
        _refuse_other_tables(titles, table, tail, head)
    if titles and simplified(titles[head]) in SURE_NAMES and titles[tail] != titles[head]:
        raise InputError("the header has weights, but only one column of nodes.")
    others = [column for column in columns if column not in (tail, head)]
    weight = _weight(titles, others, table, options)
    direction = next((at for at in others if titles and _is_direction(titles, table, at)), None)
    return Columns(tail, head, weight, direction, len(others))


def _cells(table: Table, column: int) -> list[str]:
    return [words[column] for words in table if column < len(words) and words[column]]


def _without_index(titles: list[str], columns: list[int], table: Table) -> list[int]:
    if titles:
        kept = [at for at in columns if not re.fullmatch(INDEX, simplified(titles[at]))]
        columns = kept if len(kept) >= 2 else columns
    if len(columns) < 3 or named_ends(titles):
        return columns
    # Under any other title, row numbers show by counting up beside two columns of names.
    first, second, third = (_cells(table, column) for column in columns[:3])
    counts = counts_rows(table, columns[0]) or counts_rows(table, columns[0], start=1)
    is_shared = bool(set(second) & set(third))
    is_index = counts and is_shared and not any(map(is_number, second + third))
    if titles and not is_index:
        # Beside numbered nodes, and for ids that do not count up, only the titles can tell.
        own, tail, head = (titles[column] for column in columns[:3])
        has_twins = is_shared and are_twins(tail, head) and not are_twins(own, tail)
        is_counter = re.fullmatch(COUNTER, simplified(own)) and simplified(head) not in COLUMN_NAMES
        is_apart = not set(first) & {*second, *third}
        is_index = bool(counts and is_counter) or (has_twins and (counts or is_apart))
    return columns[1:] if is_index else columns


def _without_weights(
    titles: list[str], columns: list[int], table: Table, options: GraphOptions
) -> list[int]:
    """The weight may stand before the nodes, or between them."""
    if not titles:
        return columns
    certain = {*RIVALS, simplified(options.weight or "weight")}
    kept = [at for at in columns if simplified(titles[at]) not in certain]
    # A title such as `value` may also stand over nodes, so the other columns must link up.
    linked = [
        at for at in kept if simplified(titles[at]) not in ("combinedscore", "value", "score")
    ]
    if len(linked) >= 2 and set(_cells(table, linked[0])) & set(_cells(table, linked[1])):
        first, second = (set(_cells(table, at)) for at in kept[:2])
        kept = kept if first & second else linked
    return kept if len(kept) >= 2 else columns


def _weight(
    titles: list[str], others: list[int], table: Table, options: GraphOptions
) -> int | None:
    numbers = [str(column + 1) for column in others]
    if options.weight in numbers:
        return int(options.weight) - 1
    if not titles and options.weight is None:
        return others[0] if others and not options.unweighted else None
    numeric = [any(map(is_number, _cells(table, column))) for column in others]
    offered = [titles[column] for column in others] if titles else numbers
    chosen = choose_weight(offered, numeric, options, in_table=True)
    return None if chosen is None else others[chosen]


def _is_direction(titles: list[str], table: Table, column: int) -> bool:
    title = simplified(titles[column])
    if title == "directed":
        return any(word.casefold() in IS_ARC for word in _cells(table, column))
    if title not in ("type", "edgetype", "direction"):
        return False
    words = {word.casefold() for word in _cells(table, column)}
    # Among relations such as "acted in" and "wrote", "directed" is one more.
    is_relation = any(word not in IS_ARC and not re.match("un|dir|bi|both", word) for word in words)
    return "undirected" in words or ("directed" in words and not is_relation)


def _refuse_other_tables(titles: list[str], table: Table, tail: int, head: int) -> None:
    """A row for each node, such as its coordinates, would pass for an edge."""
    advice = "If they do name the ends of edges, use --format edges."
    names = list(map(simplified, titles))
    if names and names[tail] == "id" and names[head] in ("label", "name"):
        raise InputError(
            f"the columns {quoted(titles[tail])} and {quoted(titles[head])} make this a table of "
            f"nodes, not an edge list. {advice}"
        )
    if {"interaction", "sharedname"} <= set(names) or (
        {"interaction", "name"} <= set(names)
        and any(re.search(r" \(.+\) ", word) for word in _cells(table, names.index("name")))
    ):
        raise InputError(
            "this is Cytoscape's edge table, which has no columns for the ends of the edges. "
            "Export the network instead, as GraphML, XGMML or SIF."
        )
    axes = [
        at
        for at, name in enumerate(names)
        if re.fullmatch(AXIS, name) and all(map(is_number, _cells(table, at)))
    ]
    tails, heads = _cells(table, tail), _cells(table, head)
    is_titled_so = len(axes) > 1 and (tail in axes or head in axes)
    if is_titled_so and all(map(str.isdecimal, tails + heads)) and set(tails) & set(heads):
        # Whole numbers link the rows: R titles an edge list X1, X2, and people write x, y, weight.
        ends = names[tail], names[head]
        is_titled_so = not (ends == ("x1", "x2") or (ends == ("x", "y") and {*names} & {*RIVALS}))
    if table and (is_titled_so or _are_measurements(tails, heads)):
        first = " and ".join(quoted(word) for at in (tail, head) for word in _cells(table, at)[:1])
        raise InputError(
            f"values such as {first} look like coordinates or measurements, so this is no edge "
            f"list. For a table of points, use --format points. {advice}"
        )


def _are_measurements(tails: list[str], heads: list[str]) -> bool:
    """Nodes may be called 1.1 and 1.2, but then the same ones turn up at both ends."""
    fractions = [value for end in (tails, heads) for value in _quantities(end) if value % 1 > 0]
    if not fractions or len(tails) < 2:
        return False
    distinct, shared = {*tails, *heads}, set(tails) & set(heads)
    if min(fractions) < 0 or len(distinct) == len(tails + heads):
        return True
    return len(tails) > 5 and 2 * len(shared) < len(distinct)


def _quantities(words: list[str]) -> list[float]:
    """The column's values, if all are numbers. Versions and addresses have several points."""
    if not all(is_number(word) and word.count(".") + word.count(",") < 2 for word in words):
        return []
    return [float(word.replace(",", ".")) for word in words]
