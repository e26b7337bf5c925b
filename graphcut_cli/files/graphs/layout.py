"""Working out how an edge list is laid out: its title, header and columns."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from graphcut_cli.feedback import InputError, note
from graphcut_cli.files.graphs.attributes import COLUMN_NAMES, simplified
from graphcut_cli.files.graphs.columns import (
    Columns,
    Table,
    are_twins,
    choose_columns,
    counts_rows,
    named_ends,
)
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import (
    TITLE_ROWS,
    Names,
    Rows,
    blocks,
    first_rows,
    is_number,
    is_too_wide,
    quoted,
    skip_rows,
)


class Layout(NamedTuple):
    skipped: int  # title and header rows
    width: int
    columns: Columns
    has_titles: bool
    are_ends_guessed: bool = False  # under titles that do not call them so


def find_layout(text: bytes, delimiter: str, options: GraphOptions, konect: bool) -> Layout:
    sample = first_rows(text, delimiter)
    if is_too_wide(sample):
        row = sample.widths.argmax()
        raise InputError(
            f"line {sample.line[row]} has {sample.widths[row]:,} fields, so it is not an edge. "
            "If it lists a node's neighbours, use --format adjacency."
        )
    table = sample.top_words()
    top = next((row for row, words in enumerate(table[:TITLE_ROWS]) if named_ends(words)), 0)
    if top and (options.header is False or not _is_title(table[:top], table[top])):
        top = 0
    header, skipped = table[top], top + 1
    if top:
        note(f"the lines above line {sample.line[top]} are read as a title.")
    elif not konect and (commented := _commented_header(sample, delimiter, table, options)):
        header, skipped = commented, 0
    elif options.header is False or not (
        options.header or (not konect and _is_header(text, delimiter, sample, table))
    ):
        header, skipped = [], 0

    below = table[skipped:]
    width = Counter(map(len, below or table)).most_common(1)[0][0]
    if options.format is None and not named_ends(header):
        _refuse_broken_matrix(header, below)
    if width == len(header) + 1 and _lacks_index_title(header, below, sample):
        # R writes no title over its row names, and an empty last title leaves no field.
        is_last = counts_rows(below, -1) and not counts_rows(below, 0) and delimiter != " "
        header = [*header, ""] if is_last and len(below) > 1 else ["", *header]
    if len(header) >= width or named_ends(header):
        width = len(header)
        columns = [column for column, title in enumerate(header) if title]
    else:
        header = []
        usual = next(words for words in below + table if len(words) == width)
        columns = list(range(next(at for at, word in enumerate(usual) if word), width))
    if len(columns) < 2:
        raise InputError(
            f"line {sample.line[top]}: {quoted(table[top][-1])} is not an edge. Each row needs two "
            "node names, separated by a tab, comma, semicolon or space."
        )
    titles = [] if numbers_columns(header) else header
    chosen = choose_columns(titles, columns, below, options)
    is_guessed = not (titles or konect or options.weight or options.unweighted)
    if is_guessed and chosen.spare > 1 and set(map(len, table)) == {width}:
        raise InputError(
            f"the rows have {width} columns and no header. Choose the weights with --weight N "
            "or --unweighted, or use --format adjacency or --format points."
        )
    return Layout(skipped, width, chosen, bool(titles), bool(titles) and not named_ends(titles))


def _lacks_index_title(header: list[str], below: Table, sample: Rows) -> bool:
    """A short header may also be a title, or leave only the weights without a name."""
    if named_ends(header) or numbers_columns(header):
        return True
    if len(header) < 2 or not below:
        return False
    starts = sample.span[sample.start[:-1], 0][:2].tolist()
    is_quoted = all(sample.text[start - 1] == ord('"') for start in starts)
    if is_quoted or (len(header) > 2 and simplified(header[-1]) in COLUMN_NAMES):
        return len({words[0] for words in below}) == len(below)
    is_counted = counts_rows(below, 0) or counts_rows(below, 0, start=1)
    return is_counted and are_twins(*header[:2]) and not _ends_with_fractions(header, below)


def _ends_with_fractions(header: list[str], below: Table) -> bool:
    """Under two titles, a third column of fractions holds weights, not nodes."""
    return len(header) == 2 and any(re.fullmatch(r"\d*[.,]\d+", words[-1]) for words in below)


def _refuse_broken_matrix(header: list[str], below: Table) -> None:
    """A whole one is read before it gets here."""
    names = {title for title in header if title and not is_number(title)}
    for end in (0, -1):
        if len(names & {words[end] for words in below}) > max(2, min(len(names), len(below)) / 2):
            raise InputError(
                "the titles name the rows too, as in a matrix, but the table is not square with "
                "the names in its first column. Remove any other rows and columns."
            )


def comment_above(rows: Rows) -> str:
    """The comment just before the first row, if there is one."""
    above = rows.text[: rows.span[0, 0]].rpartition(b"\n")[0].rstrip(b",; \t\n")
    line = above.rpartition(b"\n")[2].strip().decode()
    return line if line.startswith(("#", "%")) else ""


def _commented_header(
    sample: Rows, delimiter: str, table: Table, options: GraphOptions
) -> list[str]:
    """STRING and `numpy.savetxt` start their header with a comment mark."""
    line = comment_above(sample)
    if options.header is False or not line or named_ends(table[0]):
        return []
    for separator in (delimiter.strip(" ") or None, None):
        words = [word.strip(' "') for word in line.lstrip("#% ").split(separator)]
        is_wanted = options.weight in words and not any(map(is_number, words))
        if len(words) == max(map(len, table)) and (named_ends(words) or is_wanted):
            return words
    return []


def _is_title(above: Table, header: list[str]) -> bool:
    """Rows above a header are a title, unless that header may itself be one more edge."""
    if any(map(is_number, header)):
        return False
    return any(len(words) != len(header) for words in above) or (
        len(header) > 2 and not any(is_number(words[-1]) for words in above)
    )


def numbers_columns(words: list[str]) -> bool:
    """pandas heads columns that have no names with 0, 1, 2, and its index with nothing."""
    numbers = words[1:] if words and re.fullmatch(r"(Unnamed: 0)?", words[0]) else words
    return len(numbers) > 1 and numbers == list(map(str, range(len(numbers))))


def _is_numbered_header(delimiter: str, sample: Rows, first: list[str], below: Table) -> bool:
    if first[0] != "0":
        return all(words[0] for words in below)
    if counts_rows(below, 0) and {len(words) for words in below} == {len(first) + 1}:
        return True  # white space hides the index's empty title
    if not any(is_number(word) for words in below for word in words[:2]):
        return True
    if delimiter == ",":
        note(f"line {sample.line[0]} is read as an edge. If it numbers the columns, add --header.")
    return False


def _is_header(text: bytes, delimiter: str, sample: Rows, table: Table) -> bool:
    """Names that recur below are nodes, and text above numbers is a header."""
    first, below = table[0], [words for words in table[1:] if len(words) >= 2]
    if below and numbers_columns(first):
        return _is_numbered_header(delimiter, sample, first, below)
    ends = [column for column, word in enumerate(first) if word][:2]
    if len(ends) < 2 or (any(map(is_number, first)) and not named_ends(first)):
        return False
    over_numbers = [
        column
        for column, word in enumerate(first)
        if word and below and all(is_number(row[column]) for row in below if column < len(row))
    ]
    if named_ends(first) and (len(first) > 2 or over_numbers == ends):
        return not any(map(is_number, first)) or bool(over_numbers and not is_number(first[-1]))
    if _recurs(text, delimiter, sample, ends):
        return False
    if named_ends(first) or over_numbers or not below:
        return bool(named_ends(first) or over_numbers)
    if not first[0] and all(words[0] for words in below):
        return True  # an index has no title
    raise InputError(
        f"line {sample.line[0]}: {quoted(first[ends[0]])} and {quoted(first[ends[1]])} may be a "
        "header or an edge. Choose with --header or --no-header."
    )


def _recurs(text: bytes, delimiter: str, sample: Rows, ends: list[int]) -> bool:
    names = Names()
    count = names.number(sample, np.array(ends)).max() + 1
    for rows in skip_rows(blocks(text, delimiter), 1):
        fields = np.add.outer(rows.start[:-1][rows.widths > ends[1]], ends).ravel()
        fields = fields[rows.span[fields, 0] < rows.span[fields, 1]]
        if (names.number(rows, fields) < count).any():
            return True
    return False
