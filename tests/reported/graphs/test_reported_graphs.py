"""Files that were once misread: each gives its value, or a refusal that names the cause."""

from pathlib import Path

import pytest
from support import read_rows

HERE = Path(__file__).parent


@pytest.mark.parametrize("case", read_rows(HERE / "cases.tsv"), ids=lambda case: case["arguments"])
def test_reported_graph(graphcut, case):
    command, name, *options = case["arguments"].split()
    result = graphcut(command, HERE / name, *options)
    if case["answer"].startswith("refused: "):
        assert result.is_refusal(name, case["answer"].removeprefix("refused: "))
    else:
        assert (result.status, result.out) == (0, case["answer"] + "\n"), result.err
