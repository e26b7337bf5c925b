"""Runs of like edges skip the XML parser, and must read just as they do through it."""

import re

import numpy as np
import pytest

from graphcut_cli.feedback import InputError, collect_notes
from graphcut_cli.files.graphs import graphml
from graphcut_cli.files.graphs.options import GraphOptions

TOP = """<graphml><key id="w" for="edge" attr.name="weight"><default>7</default></key>
<key id="v" attr.name="weight"/><graph edgedefault="undirected"><node id="a1"/>"""
EDGES = [
    '<edge source="a{0}" target="é{1}"><data key="w">{2}</data></edge>',
    '<edge id="e{0}" target="a{1}" source="a{0}" directed="true" weight="{2}" />',
    '<edge source="a{0}" target="a{1}">\n<data key="c"> x </data><data key="w">{2}</data></edge>',
    '<edge source="a{0}" target="a{1}" weight="3"><data key="w">{2}</data></edge>',
    '<edge source="a{0}" target="a{1}"><data key="v">{0}</data><data key="w">{2}</data></edge>',
    '<edge source="a{0}" target="a{1}"/>',
]
WRAPPERS = [
    *["{}", "{}", "<!-- {} -->", "<![CDATA[{}]]>", "<?skip {} ?>", '<data key="w">{}</data>'],
    *['<node id="g"><graph edgedefault="directed">{}</graph></node>', "<desc>{}</desc>"],
]
ODD_VALUES = [
    *["", " ", "\u2003", " 4\n", "\t4", "&#52;", "&amp;", "&no;", "4<!-- -->5", "<![CDATA[4]]>"],
    *['"', "'", ">", "]]>", "<", "\x01", "\uffff", "\ufffd", "--", "?>", "1e3"],
]


def outcome(text):
    try:
        with collect_notes() as notes:
            listing = graphml.read_graphml(text, GraphOptions())
    except InputError as error:
        return str(error)
    arrays = listing.tail, listing.head, listing.weight, listing.two_way
    return listing.names, listing.directed, notes, [np.asarray(each).tolist() for each in arrays]


def random_document(rng):
    parts = []
    for _ in range(rng.integers(1, 4)):
        edge, values = rng.choice(EDGES), rng.integers(1, 9, (6, 3)).astype(object)
        if rng.random() < 0.4:
            values[rng.integers(6), rng.integers(3)] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
        run = str(rng.choice(["", "\n  "])).join(edge.format(*row) for row in values)
        parts.append(rng.choice(WRAPPERS).format(run))
    text = (TOP + "".join(parts) + "</graph></graphml>").encode()
    return (text[: text.rindex(b'"') + 1] if rng.random() < 0.1 else text) + b"\n"


def test_runs_read_as_the_parser_reads_them(monkeypatch):
    rng = np.random.default_rng(0)
    documents = [random_document(rng) for _ in range(1500)]
    monkeypatch.setattr(graphml, "_SHORT_RUN", 0)
    quick = list(map(outcome, documents))
    monkeypatch.setattr(graphml, "_PLAIN_EDGE", re.compile(b"(?!)"))
    assert quick == list(map(outcome, documents))
    assert 100 < sum(isinstance(each, str) for each in quick) < 750


@pytest.mark.parametrize("edge", [*EDGES[:3], EDGES[-1]])
def test_the_parser_reads_only_the_first_of_a_run(monkeypatch, edge):
    tags, start = [], graphml._GraphML._start

    def counting(self, tag, attributes):
        tags.append(tag)
        start(self, tag, attributes)

    monkeypatch.setattr(graphml._GraphML, "_start", counting)
    run = "\n".join(edge.format(row, row + 1, 2) for row in range(50))
    text = f"{TOP}{run}</graph></graphml>\n".encode()
    assert len(graphml.read_graphml(text, GraphOptions()).tail) == 50
    assert tags.count("edge") == 1
