"""Tables: `.tsv` and `.json` give names back exactly, and `.csv` is safe in a spreadsheet."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Array

_CHUNK = 1 << 16
_FORMULA = re.compile(r"[=@\t\r]|[-+](?!\d+(\.\d+)?$)")
# A leading # or % would make the row a comment when the table is read as an edge list.
_NEEDS_QUOTES = {".csv": re.compile(r'[,;"\t\n\r]|^[#%]'), ".tsv": re.compile(r'[\t\n\r]|^["#%]')}


@dataclass(frozen=True, eq=False)
class Nodes:
    """A column of nodes, written by name."""

    names: Sequence[Any]
    numbers: Array

    def __len__(self) -> int:
        return len(self.numbers)


def write_table(file: BinaryIO, suffix: str, columns: Mapping[str, Nodes | Array]) -> None:
    """`.json` is a list with an object per row; anything but `.csv` is tab-separated."""
    suffix = suffix if suffix in (".json", ".csv") else ".tsv"
    delimiter = "," if suffix == ".csv" else "\t"
    opening, between, closing = delimiter.join(columns), "\n", "\n"
    if suffix == ".json":
        opening, between, closing = "[", ",\n ", "]\n"
    as_object = "{{" + ", ".join(f'"{title}": {{}}' for title in columns) + "}}"
    spellers = [_speller(column, suffix) for column in columns.values()]
    file.write(opening.encode())
    for begin in range(0, len(next(iter(columns.values()))), _CHUNK):
        cells = [spell(slice(begin, begin + _CHUNK)) for spell in spellers]
        if suffix == ".json":
            text = between * (begin > 0) + between.join(map(as_object.format, *cells))
        else:
            text = between + between.join(map(delimiter.join, zip(*cells, strict=True)))
        file.write(text.encode())
    file.write(closing.encode())


def text_cell(text: str, suffix: str) -> str:
    if suffix == ".json":
        return json.dumps(text, ensure_ascii=False)
    if suffix == ".csv" and _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES[suffix].search(text) else text


def _speller(column: Nodes | Array, suffix: str) -> Callable[[slice], list[str]]:
    """A function from some rows to their cells."""
    if not isinstance(column, Nodes):
        return lambda rows: _number_cells(column[rows])
    names, numbers = column.names, column.numbers
    if len(numbers) <= len(names):
        return lambda rows: _name_cells(names, numbers[rows].tolist(), suffix)
    # Names repeat, so each is spelled once.
    cells = np.array(_name_cells(names, range(len(names)), suffix), object)
    return lambda rows: cells[numbers[rows]].tolist()


def _number_cells(values: Array) -> list[str]:
    """All digits are kept, so that a graph reads back the same and no flow passes its capacity."""
    distinct, index = np.unique(values, return_inverse=True)
    numbers = [int(x) if x % 1 == 0 and abs(x) <= 2**53 else x for x in distinct.tolist()]
    return np.array(list(map(str, numbers)), object)[index].tolist()


def _name_cells(all_names: Sequence[Any], nodes: Iterable[int], suffix: str) -> list[str]:
    names = list(map(str, map(all_names.__getitem__, nodes)))
    together = "\0" + "\0".join(names)
    if re.search(r'[\x01-\x1f",;\\]|\0[-+=@#%]', together):
        return [text_cell(name, suffix) for name in names]
    return [f'"{name}"' for name in names] if suffix == ".json" else names
