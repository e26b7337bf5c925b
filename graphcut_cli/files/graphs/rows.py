"""Text as rows of fields, a block at a time, for all the line-based formats."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from graphcut_cli.core.arrays import Array, Floats, Ints
from graphcut_cli.feedback import InputError
from graphcut_cli.kernels.names import NameTable
from graphcut_cli.kernels.text import parse_numbers, split_rows

BLOCK_FIELDS = 1 << 15  # small enough for a block's arrays to stay in the cache
MAX_ROW_BYTES = 1_000_000  # in a table; only a list of neighbours has reason to be longer
SPREADSHEET_COLUMNS = 16_384  # a spreadsheet may pad its rows with this many empty fields
SAMPLE_ROWS = 50  # from which a table's layout is told
TITLE_ROWS = 10  # how many may stand above a table
TOTALS = r"(?i)(grand |sub)?(totals?|sum):?"
_NUMBER = r"(?ai)[-+]?(?:(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?)"


@dataclass(frozen=True, eq=False)
class Rows:
    """Row r has the fields `start[r]:start[r + 1]`; `span` gives each field's place in `text`."""

    text: bytes
    span: Array
    start: Array
    line: Array

    def __len__(self) -> int:
        return len(self.line)

    @cached_property
    def widths(self) -> Array:
        return np.diff(self.start)

    def after(self, count: int) -> "Rows":
        return Rows(self.text, self.span, self.start[count:], self.line[count:])

    def column(self, index: int) -> Array:
        """The field in this column of each row. Every row must reach that far."""
        return self.start[:-1] + index

    def beyond(self, index: int, step: int = 1) -> tuple[Array, Array]:
        """The fields from this column on, or every `step`th of them, and the row of each."""
        counts = np.maximum(self.widths - index + step - 1, 0) // step
        row = np.repeat(np.arange(len(self)), counts)
        offsets = self.column(index) - step * (counts.cumsum() - counts)
        return offsets.take(row) + np.arange(0, step * len(row), step), row

    def word(self, field: int) -> str:
        begin, end = self.span[field]
        return self.text[begin:end].decode()

    def words(self, row: int) -> list[str]:
        return [self.word(field) for field in range(self.start[row], self.start[row + 1])]

    def top_words(self) -> list[list[str]]:
        return [self.words(row) for row in range(min(len(self), SAMPLE_ROWS))]

    def letters(self, fields: Array) -> Array:
        """The byte of each field that has just one, and 0 for the others."""
        begin, end = self.span.take(fields, axis=0).T
        return np.frombuffer(self.text, np.uint8)[begin] * (end - begin == 1)

    def numbers(self, fields: Array, point: str = ".") -> Floats:
        """NaN stands for a field that is not a number."""
        return parse_numbers(self.text, self.span.take(fields, axis=0), ord(point))

    def weights(self, fields: Array, numbers: Floats | None = None, of_words: str = "") -> Floats:
        """Check the fields as weights. `numbers` are their values, if already read.

        `of_words` is the advice for a field that is a word.
        """
        weights = self.numbers(fields) if numbers is None else numbers
        if not (valid := weights >= 0).all():
            word = self.word(fields[valid.argmin()])
            is_spelled = re.fullmatch(r"\d[\d.,'\s]*", word)
            advice = " Use one decimal mark, and no thousands separators." if is_spelled else ""
            advice += of_words * word[:1].isalpha()
            self.require(valid, fields, "the weight {} is not a number, 0 or above." + advice)
        return weights

    def node_numbers(self, fields: Array, count: int) -> Ints:
        """Read nodes that are numbered 1..count, as 0..count-1."""
        numbers = self.numbers(fields)
        valid = (numbers >= 1) & (numbers <= count) & (numbers == np.floor(numbers))
        self.require(valid, fields, f"{{}} is not a node number from 1 to {count}.")
        return numbers.astype(np.int32) - 1

    def require(self, valid: Array, fields: Array, complaint: str) -> None:
        """Refuse the first field that is not valid; `{}` in the complaint stands for its text."""
        if not valid.all():
            field = int(fields[valid.argmin()])
            complaint = complaint.replace("{}", quoted(self.word(field)))
            raise InputError(f"line {self.line_of(field)}: {complaint}")

    def line_of(self, fields: Array | int) -> Array:
        return self.line[np.searchsorted(self.start, fields, "right") - 1]


def blocks(
    text: bytes,
    delimiter: str = " ",
    comments: bytes = b"#%",
    size: int = BLOCK_FIELDS,
    line: int = 1,
) -> Iterator[Rows]:
    """Split text that ends with a newline. A space as delimiter means any white space."""
    at = 0
    while at < len(text):
        span, start, lines, at, line = split_rows(text, at, line, size, ord(delimiter), comments)
        if len(lines):
            yield Rows(text, span, start, lines)
        if at < 0:
            raise InputError(f'line {line}: a quote (") is not closed where its field ends.')


def all_rows(text: bytes, delimiter: str) -> Rows:
    """The whole table at once. Field -1 is empty."""
    parts = list(blocks(text, delimiter))
    if not parts:
        raise InputError("the file has only comments or empty rows.")
    span = np.concatenate([*(rows.span for rows in parts), np.zeros((1, 2), np.int64)])
    start = np.cumsum(np.concatenate([[0], *(rows.widths for rows in parts)]))
    return Rows(text, span, start, np.concatenate([rows.line for rows in parts]))


def line_at(text: bytes, at: int) -> int:
    return text.count(b"\n", 0, at) + 1


def doubtful_comment(text: bytes, at: int, word: str, noun: str) -> InputError:
    """For a row that would be skipped as a comment, though it looks like the others."""
    return InputError(
        f"line {line_at(text, at)}: {quoted(word)} may be a {noun}, or start a comment. "
        f'Put a {noun} in quotes ("), or a space after the {word[0]} of a comment.'
    )


def first_lines(text: bytes, count: int = SAMPLE_ROWS) -> list[bytes]:
    """The starts of the first lines that are neither empty nor comments."""
    found = re.finditer(rb"(?:\s+|[#%].*)*+(.{0,2000}).*", text)
    return [line[1].rstrip() for line in islice(found, count) if line[1]]


def first_rows(text: bytes, delimiter: str = " ", comments: bytes = b"#%") -> Rows:
    """A sample from the top, to tell formats and layouts apart."""
    for rows in blocks(text, delimiter, comments, size=400):
        return rows
    raise InputError("the file has no edges, only comments or empty rows.")


def long_row_start(text: bytes) -> int | None:
    """Where the first row that is too long for a table starts."""
    at = 0
    while len(text) - at > MAX_ROW_BYTES:
        if (end := text.rfind(b"\n", at, at + MAX_ROW_BYTES + 1)) < 0:
            return at
        at = end + 1
    return None


def refuse_long_rows(text: bytes) -> None:
    """Tables are told apart field by field, which would take minutes on a row of filler."""
    if (start := long_row_start(text)) is not None:
        line = line_at(text, start)
        raise InputError(
            f"line {line} is longer than {MAX_ROW_BYTES // 10**6} MB, the limit for a row of a "
            "table. If it lists a node's neighbours, use --format adjacency or metis."
        )


def is_too_wide(rows: Rows) -> bool:
    """For a matrix or a full adjacency list, which have a row for each field of a row."""
    width = int(rows.widths.max())
    return width > SPREADSHEET_COLUMNS and width > 2 * rows.text.count(b"\n")


def skip_rows(parts: Iterator[Rows], count: int) -> Iterator[Rows]:
    for rows in parts:
        if count < len(rows):
            yield rows.after(count)
        count = max(count - len(rows), 0)


def joined(parts: list[Array], dtype: type) -> Array:
    return np.concatenate([np.zeros(0, dtype), *parts], dtype=dtype)


def is_number(word: str) -> bool:
    return re.fullmatch(_NUMBER, word) is not None


def is_missing(cell: object) -> bool:
    """Whether this is how a program or a person says that there is no value."""
    return re.fullmatch(r"(?i)|#?n/?a|<na>|na[nt]|null|none|[-?.\u2013]", str(cell)) is not None


def numbers_in(words: list[str]) -> Floats:
    """Read words as `Rows.numbers` reads fields."""
    fields = list(map(str.encode, map(str.strip, words)))
    end = np.cumsum(np.fromiter(map(len, fields), np.int64, len(fields)) + 1) - 1
    begin = np.concatenate([[0], end + 1])[:-1]
    return parse_numbers(b"\n".join([*fields, b""]), np.stack([begin, end], axis=1), ord("."))


def quoted(text: object) -> str:
    """A user's text, short enough for a message."""
    text = str(text)
    return f"'{text if len(text) <= 40 else text[:37] + '...'}'"


def unquoted(word: str) -> str:
    """A field keeps its quotes when it holds doubled ones."""
    return word[1:-1].replace('""', '"') if word.startswith('"') else word


def clean_name(name: str) -> str:
    """One spelling for names that look the same."""
    return unicodedata.normalize("NFC", name.strip().strip("\ufeff\u200b").replace("\u00a0", " "))


class Names:
    """Numbers the node names in rows, in order of appearance."""

    def __init__(self) -> None:
        self._table = NameTable()

    def number(self, rows: Rows, fields: Array) -> Ints:
        span = rows.span.take(fields, axis=0)
        complaint = "a node name is missing. If this is a title or a totals row, remove it."
        rows.require(span[:, 0] < span[:, 1], fields, complaint)
        return self._table.number(rows.text, span)

    def finish(self, *numbers: Ints) -> list[str]:
        """Return the names. Spellings of one name become one node, in `numbers` too."""
        names = self._table.names()
        together = "".join(names)
        if together.isascii() and '"' not in together:
            return names
        merged: dict[str, int] = {}
        cleaned = map(clean_name, map(unquoted, names))
        new = np.array([merged.setdefault(name, len(merged)) for name in cleaned])
        for array in numbers:
            array[...] = new[array]
        return list(merged)
