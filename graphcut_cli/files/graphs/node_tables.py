"""Tables with a row for each node, such as its coordinates or its group: in text or in memory."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Mask
from graphcut_cli.feedback import InputError, counted, note
from graphcut_cli.files.graphs.columns import Table
from graphcut_cli.files.graphs.delimiters import Decimals, find_delimiter
from graphcut_cli.files.graphs.layout import comment_above, numbers_columns
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.roles import is_id_title, is_known_title
from graphcut_cli.files.graphs.rows import (
    TITLE_ROWS,
    Rows,
    all_rows,
    clean_name,
    doubtful_comment,
    first_lines,
    is_missing,
    is_number,
    numbers_in,
    quoted,
    refuse_long_rows,
    unquoted,
)


class NodeTable(ABC):
    titles: list[str]  # empty for a column that has none
    row_count: int

    @abstractmethod
    def cells(self, column: int, rows: Array | slice = slice(None)) -> list[Any]: ...

    @abstractmethod
    def numbers(self, column: int) -> Floats:
        """NaN stands for what is no number, whichever the decimal mark."""

    def values(self, columns: Sequence[int]) -> Floats:
        """These columns side by side, with one decimal mark for all."""
        return np.stack([self.numbers(column) for column in columns], axis=1)

    def has_fractions(self, column: int) -> bool:
        numbers = self.numbers(column)
        return bool((numbers > np.floor(numbers)).any())

    def place(self, row: int) -> str:
        return f"row {row + 1}"

    def called(self, column: int) -> str:
        return quoted(self.titles[column]) if self.titles[column] else f"column {column + 1}"


class MemoryTable(NodeTable):
    def __init__(self, titles: Sequence[Any], columns: Sequence[Array]) -> None:
        self.titles, self._columns = list(map(str, titles)), columns
        self.row_count = len(columns[0]) if columns else 0
        if not self.row_count:
            raise InputError("the table is empty.")

    @classmethod
    def of_frame(cls, frame: Any) -> "MemoryTable":
        """An index is a column too, unless it only counts the rows."""
        titles = [] if numbers_columns(list(map(str, frame.columns))) else list(frame.columns)
        titles = titles or [""] * frame.shape[1]
        columns = [series.to_numpy() for _, series in frame.items()]
        if frame.index.name is None and list(frame.index) == list(range(len(frame))):
            return cls(titles, columns)
        # It comes last, so that the other columns keep their numbers.
        return cls([*titles, "index"], [*columns, frame.index.to_numpy()])

    def cells(self, column: int, rows: Array | slice = slice(None)) -> list[Any]:
        values = self._columns[column][rows]
        return (values.astype(str) if values.dtype.kind in "mM" else values).tolist()

    def numbers(self, column: int) -> Floats:
        values = self._columns[column]
        if values.dtype.kind in "iuf":
            return values.astype(float)
        return numbers_in(list(map(str, self.cells(column))))


class TextTable(NodeTable):
    def __init__(self, text: bytes, options: GraphOptions) -> None:
        refuse_long_rows(text)
        self._delimiter, self._decimal_comma = _delimiter(text), options.decimal_comma
        rows = all_rows(text, self._delimiter)
        header, skipped = _find_header(rows, self._delimiter, options.header)
        self._rows = rows = rows.after(skipped)
        self._numbers: dict[int, Floats] = {}
        self._has_commas = False  # in the numbers that were read so far
        self.row_count = len(rows)
        if not self.row_count:
            advice = ' Put a first cell that starts with # or % in quotes (").'
            has_comments = re.search(rb"\n[#%]", text) is not None
            raise InputError("the table has a header but no rows." + advice * has_comments)
        usual = int(np.bincount(rows.widths).argmax())
        if header and usual == len(header) + 1:
            header = ["", *header]  # R writes no title over its row names
        self.titles = header or [""] * (usual if self._delimiter == " " else rows.widths.max())
        self._check_widths()
        self._check_for_commented_rows()

    def cells(self, column: int, rows: Array | slice = slice(None)) -> list[Any]:
        text, spans = self._rows.text, self._rows.span[self._fields(column)[rows]].tolist()
        return [clean_name(unquoted(text[begin:end].decode())) for begin, end in spans]

    def numbers(self, column: int) -> Floats:
        if column not in self._numbers:
            fields = self._fields(column)
            self._numbers[column] = values = self._rows.numbers(fields)
            others: Mask = np.isnan(values)
            values[others] = self._rows.numbers(fields[others], ",")
            self._has_commas |= not np.isnan(values[others]).all()
        return self._numbers[column]

    def values(self, columns: Sequence[int]) -> Floats:
        values, decimals = super().values(columns), Decimals(self._decimal_comma, self._delimiter)
        if self._has_commas or decimals.usual == ",":
            fields = np.stack([self._fields(column) for column in columns], axis=1)
            filled = ~np.isnan(values)
            values[filled] = decimals.read(self._rows, fields[filled])
            decimals.refuse_doubt()
        return values

    def place(self, row: int) -> str:
        return f"line {self._rows.line[row]}"

    @property
    def has_gaps(self) -> bool:
        return bool(np.ptp(self._rows.line) >= self.row_count)

    def _fields(self, column: int) -> Array:
        """A row that ends early gets the empty field that `all_rows` puts last."""
        return np.where(self._rows.widths > column, self._rows.column(column), -1)

    def _check_widths(self) -> None:
        rows, width = self._rows, len(self.titles)
        # White space cannot show which cells are empty.
        wrong = rows.widths != width if self._delimiter == " " else rows.widths > width
        if wrong.any():
            words = rows.words(row := int(wrong.argmax()))
            raise InputError(
                f"{self.place(row)}: {quoted(' '.join(words))} has {counted(len(words), 'field')} "
                f"where {width:,} are expected. Quote text that holds the delimiter, and write NA "
                "for a missing value."
            )

    def _check_for_commented_rows(self) -> None:
        """A row that starts with #hashtag or #N/A would be skipped as a comment."""
        text, delimiter = self._rows.text, self._delimiter.strip(" ") or None
        start = 0 if any(self.titles) else self._rows.span[self._rows.start[0], 0]
        for comment in re.compile(rb"\n[#%]\S.*").finditer(text, start):
            words = comment[0][1:].decode().split(delimiter)
            if len(words) == len(self.titles) and any(map(is_number, words)):
                raise doubtful_comment(text, comment.end(), words[0], "cell")


def _delimiter(text: bytes) -> str:
    """In `1,5 2,5` the commas are decimal marks."""
    delimiter, lines = find_delimiter(text), first_lines(text)[1:]
    spaced = rb"([^\s,]+\s+)*(-?\d+(,\d+)?\s+)+-?\d+(,\d+)?(\s+[^\s,]+)*"
    is_spaced = delimiter == "," and lines and all(re.fullmatch(spaced, line) for line in lines)
    return " " if is_spaced else delimiter


def _find_header(rows: Rows, delimiter: str, has_header: bool | None) -> tuple[list[str], int]:
    """The titles, if any, and how many rows stand above the first node's."""
    sample = rows.top_words()
    width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
    top = 0
    while top < min(TITLE_ROWS, len(sample) - 1) and _is_title(sample[top:], width):
        top += 1
    if top:
        note(f"the lines above line {rows.line[top]} are read as a title.")
    first, below = [clean_name(unquoted(word)) for word in sample[top]], sample[top + 1 :]
    if has_header is False:
        return [], top
    if first == ["", "0"]:  # as pandas heads a Series that has no name
        return ["", ""], top + 1
    if has_header or _is_header(first, below, width):
        return ["" if numbers_columns(first) else word for word in first], top + 1
    if numbers_columns(first):
        note(f"line {rows.line[top]} is read as a node. If it numbers the columns, add --header.")
    commented = comment_above(rows).lstrip("#% ")  # as `numpy.savetxt` writes its header
    for separator in (delimiter.strip(" ") or None, ",", None):
        words = [word.strip(' "') for word in commented.split(separator)]
        if len(words) == width and not any(map(is_number, words)):
            return words, top
    return [], top


def _is_title(sample: Table, width: int) -> bool:
    """Text that is too short for a header, or that has another row of text below it."""
    words, following = ([word for word in row if word] for row in sample[:2])
    if is_number(words[0]) or (len(words) > 1 and all(map(is_number, words[1:]))):
        return False
    if len(words) < width - 1 or (len(words) == 1 < width and bool(sample[0][0])):
        return True
    return len(words) != width == len(following) and _is_header(sample[1], sample[2:], width)


def _is_header(first: list[str], below: Table, width: int) -> bool:
    """Text above numbers is a header. So are 0, 1, 2 or a series, above other kinds of numbers."""
    if not any(map(is_number, first)) and any(map(is_known_title, first[:1] + first[-1:])):
        return not any(first[-1] == words[-1] for words in below)
    shift = int(len(first) == width - 1 and not any(map(is_number, first)))
    for column, word in enumerate(first, shift):
        cells = [row[column] for row in below if column < len(row) and not is_missing(row[column])]
        is_text = not (is_number(word) or is_missing(word))
        if is_text and 2 * sum(map(is_number, cells)) > len(cells):
            return True
    has_fractions = any(re.fullmatch(r"-?\d*[.,]\d+.*", word) for row in below for word in row)
    if numbers_columns(first) or _are_years(first[1:]):
        return has_fractions or first[0] != "0" or len(first) > 3
    return _is_series(first, has_fractions)


def _is_series(first: list[str], has_fractions: bool) -> bool:
    """Years, doses or wavelengths rise, evenly or beside a title such as `sample`."""
    words = [word for word in first if is_number(word)]
    steps = np.diff(numbers_in(words))
    if not len(steps) or not (steps > 0).all():
        return False
    is_even = len(steps) > 2 and np.ptp(steps) == 0 and all(map(str.isdigit, words))
    is_titled = not is_number(first[0]) and is_id_title(first[0])
    return is_titled or _are_years(words) or bool(is_even and has_fractions)


def _are_years(words: list[str]) -> bool:
    are_years = all(re.fullmatch(r"(19|20)\d\d", word) for word in words)
    return are_years and len(words) > 2 and words == sorted(set(words))
