"""What separates a table's fields, and what marks its decimals."""

import re

import numpy as np

from graphcut_cli.core.arrays import Array, Floats
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.rows import Rows, first_lines, is_number, quoted


def find_delimiter(text: bytes) -> str:
    """Tab, semicolon or comma if most rows have one; else a space, for any white space."""
    lines = [line.decode(errors="ignore") for line in first_lines(text)]
    lines = [re.sub(r'"[^"]*"|\s#\s.*', "_", line).strip() for line in lines]
    lines = [line for line in lines if line.strip(",; \t")]
    for delimiter in "\t;,":
        if 2 * sum(delimiter in line for line in lines) <= len(lines):
            continue
        if delimiter == "," and all(
            re.fullmatch(r"([^\s,]+\s+){2}\d+(,\d+)?", x) for x in lines[1:] or lines
        ):
            break  # decimal commas
        if delimiter == "\t" and _tabs_only_align(lines):
            break
        return delimiter
    return " "


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether tabs are mixed with spaces, or repeated, as in a file typed by hand."""
    words = [line.split() for line in lines]
    if all(is_number(word) for row in words for word in row):
        return True
    tab_counts = {line.count("\t") for line in lines}
    return (
        len(set(map(len, words))) == 1
        and tab_counts != {len(words[0]) - 1}
        and (len(tab_counts) > 1 or "\t\t" in lines[0])
    )


class Decimals:
    """Reads numbers whose decimal mark is a point or a comma, though never both in one file."""

    def __init__(self, decimal_comma: bool | None, delimiter: str) -> None:
        self.usual = "," if decimal_comma or (decimal_comma is None and delimiter == ";") else "."
        self.point, self.is_settled = self.usual, decimal_comma is not None
        self.doubt = ""  # the first weight with the unusual mark, if it may separate thousands

    def read(self, rows: Rows, fields: Array) -> Floats:
        """NaN stands for a field that is not a number."""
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
        return values

    def _weigh_up(self, rows: Rows, odd_fields: Array, mark: str) -> None:
        for field in odd_fields:
            self.point, word = mark, rows.word(field)
            if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", word):
                self.is_settled, self.doubt = True, ""
                return
            self.doubt = self.doubt or f"line {rows.line_of(field)}: {quoted(word)}"

    def refuse_doubt(self) -> None:
        """Call this at the end, as any later number may settle what the mark means."""
        if self.doubt:
            option = "--decimal-comma" if self.point == "," else "--decimal-point"
            raise InputError(
                f"{self.doubt} may have a decimal mark or a thousands separator. "
                f"Add {option}, or remove the separators."
            )
