"""Tables: `.tsv` and `.json` give names back exactly, and `.csv` is safe in a spreadsheet."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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


Column = Nodes | Array | list[Any]  # a list holds numbers, text, or None for an empty cell


def write_table(file: BinaryIO, suffix: str, columns: Mapping[str, Column]) -> None:
    """`.json` is a list with an object per row; anything but `.csv` is tab-separated."""
    write_blocks(file, suffix, list(columns), [list(columns.values())])


def write_blocks(
    file: BinaryIO, suffix: str, titles: Sequence[str], blocks: Iterable[Sequence[Column]]
) -> None:
    """A table whose rows come a block at a time, each with a column for every title."""
    suffix = suffix if suffix in (".json", ".csv") else ".tsv"
    delimiter = "," if suffix == ".csv" else "\t"
    opening, between, closing = delimiter.join(titles), "\n", "\n"
    if suffix == ".json":
        opening, between, closing = "[", ",\n ", "]\n"
    as_object = "{{" + ", ".join(f'"{title}": {{}}' for title in titles) + "}}"
    file.write(opening.encode())
    for number, cells in enumerate(_chunks(blocks, suffix)):
        if suffix == ".json":
            text = between * (number > 0) + between.join(map(as_object.format, *cells))
        else:
            text = between + between.join(map(delimiter.join, zip(*cells, strict=True)))
        file.write(text.encode(errors="backslashreplace"))  # a file's name need not be UTF-8
    file.write(closing.encode())


def text_cell(text: str, suffix: str) -> str:
    if suffix == ".json":
        return json.dumps(text, ensure_ascii=False)
    if suffix == ".csv" and _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES[suffix].search(text) else text


def without_formula_guard(text: str) -> str:
    """A name as it was before `text_cell` made it safe for a spreadsheet."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _chunks(blocks: Iterable[Sequence[Column]], suffix: str) -> Iterator[list[list[str]]]:
    for columns in blocks:
        spellers = [_speller(column, suffix) for column in columns]
        for begin in range(0, len(columns[0]), _CHUNK):
            yield [spell(slice(begin, begin + _CHUNK)) for spell in spellers]


def _speller(column: Column, suffix: str) -> Callable[[slice], list[str]]:
    """A function from some rows to their cells."""
    if isinstance(column, list):
        return lambda rows: _plain_cells(column[rows], suffix)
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
    return np.array(list(map(_number_cell, distinct.tolist())), object)[index].tolist()


def _number_cell(number: float) -> str:
    return str(int(number) if number % 1 == 0 and abs(number) <= 2**53 else number)


def _plain_cells(values: list[Any], suffix: str) -> list[str]:
    cells = {
        value: text_cell(value, suffix) if isinstance(value, str) else _number_cell(value)
        for value in set(values) - {None}
    }
    cells[None] = "null" if suffix == ".json" else ""
    return list(map(cells.__getitem__, values))


def _name_cells(all_names: Sequence[Any], nodes: Iterable[int], suffix: str) -> list[str]:
    names = list(map(str, map(all_names.__getitem__, nodes)))
    together = "\0" + "\0".join(names)
    if re.search(r'[\x01-\x1f",;\\]|\0[-+=@#%]', together):
        return [text_cell(name, suffix) for name in names]
    return [f'"{name}"' for name in names] if suffix == ".json" else names
