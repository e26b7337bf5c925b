"""The Python that networkx writes into edge lists: tuples as nodes, and attribute dictionaries."""

import re

from graphcut_cli.files.graphs.attributes import ATTRIBUTE_NAMES, weight_attribute
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import first_lines

_DICTIONARY = rb"""(?<=[ \t,;])"?\{(?:\}|['"])"""
_WRAPPER = rb"""(?:np\.\w+\(|['"](?=[\d.]))?"""  # NumPy's repr, or a number kept as text
_TUPLES = rb"(?m)^(\([^()\n\"]*,[^()\n\"]*\))([ \t,;])(\([^()\n\"]*,[^()\n\"]*\))"


def has_dictionaries(text: bytes) -> bool:
    return any(b"{" in line and re.search(_DICTIONARY, line) for line in first_lines(text, 1))


def has_tuples(text: bytes) -> bool:
    return any(line[:1] == b"(" and re.match(_TUPLES, line) for line in first_lines(text, 1))


def with_quoted_tuples(text: bytes) -> bytes:
    return re.sub(_TUPLES, rb'"\1"\2"\3"', text)


def without_dictionaries(text: bytes, options: GraphOptions) -> tuple[bytes, bool]:
    """Replace each dictionary by its weight. Also say whether there are weights."""
    entries = re.findall(rb"""['"]([^'"\n]+)['"]: *%b([^,)}'"\n]*)""" % _WRAPPER, text[: 1 << 16])
    examples = {
        key.decode(errors="ignore"): value.decode(errors="ignore") for key, value in entries
    }
    for name in filter(None, [*ATTRIBUTE_NAMES, options.weight]):
        if name not in examples and f"'{name}':".encode() in text:
            examples[name] = "1"  # it starts further down
    key = weight_attribute(examples, options)
    entry = b"(?!)" if key is None else rb"""['"]%b['"]: *""" % re.escape(key.encode())
    value = rb"""(?:.*, *)?%b%b([^,)}"'\n]+)""" % (entry, _WRAPPER)
    return re.sub(rb'(?<=[ \t,;])"?\{(?:%b)?.*\}"?' % value, rb"\1", text), key is not None
