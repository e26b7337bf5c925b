"""Which of the edges' columns or attributes is the weight. Every format asks here."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import is_number, quoted

RIVALS = ("weight", "weights", "capacity")  # none of these outranks another
ATTRIBUTE_NAMES = (*RIVALS, "value")
SURE_NAMES = (*RIVALS, "combinedscore")  # never the title of a node, or of a column of nodes
COLUMN_NAMES = (*SURE_NAMES, "w", "value", "score")
_BOOKKEEPING = r"(edge|networkx)?(id|key|index|type|name)?|suid|directed"  # not worth a note
_UNLIKELY = r"(edge)?label|(unix)?time(stamp)?|date|year"  # a weight only if --weight says so


def simplified(title: object) -> str:
    return re.sub(r"[\W_]", "", str(title).casefold())


def is_numeric(value: Any) -> bool:
    if isinstance(value, str):
        return is_number(value.strip())
    return isinstance(value, Real) and not isinstance(value, bool)


def weight_attribute(examples: dict[Any, Any], options: GraphOptions) -> Any:
    """Choose among attributes, each given with one of its values."""
    keys = list(examples)
    chosen = choose_weight(keys, list(map(is_numeric, examples.values())), options)
    return None if chosen is None else keys[chosen]


def choose_weight(
    titles: Sequence[Any], numeric: Sequence[bool], options: GraphOptions, in_table: bool = False
) -> int | None:
    """The weight's place among the titles. In a table, a lone numeric column needs no name."""
    names = list(map(simplified, titles))
    if options.weight is not None:
        return _named(options.weight, titles, names, "column" if in_table else "attribute")
    if options.unweighted:
        return None
    candidates = [
        at for at, name in enumerate(names) if numeric[at] and not re.fullmatch(_BOOKKEEPING, name)
    ]
    _refuse_several([titles[at] for at in candidates if names[at] in RIVALS])
    usual = [
        names.index(name)
        for name in (COLUMN_NAMES if in_table else ATTRIBUTE_NAMES)
        if name in names
    ]
    # A column of weights that is empty does not hide a full one.
    chosen = next(
        (at for at in usual if numeric[at] and names[at] in RIVALS), next(iter(usual), None)
    )
    guesses = [at for at in candidates if not re.fullmatch(_UNLIKELY, names[at])]
    if chosen is None and in_table and guesses:
        _refuse_several([titles[at] for at in guesses], " For points, use --format points.")
        note(f"the column {quoted(titles[guesses[0]])} is the weight; --unweighted ignores it.")
        return guesses[0]
    if unused := [titles[at] for at in candidates if at != chosen]:
        used = "each edge counts 1" if chosen is None else f"the weight is {quoted(titles[chosen])}"
        note(f"{used}, and the numbers in {_listed(unused)} go unused. --weight NAME chooses.")
    return chosen


def _named(choice: str, titles: Sequence[Any], names: list[str], noun: str) -> int:
    texts = list(map(str, titles))
    if choice in texts:
        return texts.index(choice)
    if simplified(choice) and simplified(choice) in names:
        return names.index(simplified(choice))
    offered = f"The choices are {_listed(titles, 12)}." if titles else "They have only their ends."
    raise InputError(f"the edges have no {noun} {quoted(choice)} for --weight. {offered}")


def _refuse_several(titles: Sequence[Any], advice: str = "") -> None:
    if len(titles) > 1:
        raise InputError(
            f"{_listed(titles, 12)} could each be the weight. "
            f"Choose with --weight NAME or --unweighted.{advice}"
        )


def _listed(titles: Sequence[Any], most: int = 3) -> str:
    words = list(map(quoted, titles[:most]))
    if len(titles) > most:
        words.append(f"{len(titles) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
