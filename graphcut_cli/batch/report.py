"""`--report`: one row per input, written as the outcomes come."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from graphcut_cli.files.atomic import Transaction
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.files.tables import text_cell

_COMMON = ["input", "command", "value", "nodes", "edges", "parts", "sizes"]
_STEPS = ["read", "solve", "write"]
_CLOSING = [*(f"seconds_{step}" for step in _STEPS), "error"]
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_JSON_TEXT = r'"(?:[^"\\]|\\.)*"'
_FIRST_LINE = (
    "[,\t]".join([*_COMMON, r"(\w+[,\t])*" + _CLOSING[0], *_CLOSING[1:]])
    + rf'|\[?{{"input": {_JSON_TEXT}, '
    rf'("error": {_JSON_TEXT}|"command": .*, "seconds": {{"read": [^{{}}]*}})}}[,\]]?'
)


@contextmanager
def reporting(
    path: str | None, details: tuple[str, ...]
) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Yield a function that adds a record. The file appears when the run is complete."""
    if path is None:
        yield lambda record: None
        return
    suffix = suffix_of(path) or (".tsv" if path == "-" else ".csv")  # a stream needs none
    columns = [*_COMMON, *details, *_CLOSING]
    lead, between, closing = {
        ".csv": (",".join(columns) + "\n", "\n", "\n"),
        ".tsv": ("\t".join(columns) + "\n", "\n", "\n"),
        ".json": ("[", ",\n ", "]\n"),
        ".jsonl": ("", "\n", "\n"),
    }[suffix]
    with Transaction() as transaction, transaction.open(path) as file:

        def add(record: dict[str, Any]) -> None:
            nonlocal lead
            row = _row(record, columns, suffix) if suffix in _DELIMITERS else json.dumps(record)
            file.write((lead + row).encode(errors="backslashreplace"))
            lead = between

        yield add
        file.write(closing.encode())


def is_report(path: str) -> bool:
    """Whether a file starts exactly as a report does, which no other table would."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                return bool(re.fullmatch(_FIRST_LINE, file.readline(1 << 24).rstrip("\n")))
    return False


def _row(record: dict[str, Any], columns: list[str], suffix: str) -> str:
    flat = record | {f"seconds_{step}": spent for step, spent in record.get("seconds", {}).items()}
    cells = (flat.get(column, "") for column in columns)
    return _DELIMITERS[suffix].join(
        text_cell(cell if isinstance(cell, str) else json.dumps(cell), suffix) for cell in cells
    )
