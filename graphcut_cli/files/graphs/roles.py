"""What each column of a table of nodes is for: a coordinate, a name or a group."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.attributes import simplified
from graphcut_cli.files.graphs.columns import AXIS, COUNTER, INDEX
from graphcut_cli.files.graphs.rows import is_missing, quoted

if TYPE_CHECKING:
    from graphcut_cli.files.graphs.node_tables import NodeTable

_NAME = r"(node)?(name|id)|node|vertex"
_ID = (
    r"(?i:(.*[\W_])?(id|uid|key|code|zip)|(sample|customer|user|cell|point|row)(id)?)|.*[a-z]I[dD]"
)
_SERIAL = r"(?i:.*[\W_](no|nr|num|number)\.?|.*#|serial)"  # or a count, if its values repeat
_GROUP = (
    r"(true|ground)?(part|class|label|target|cluster|group|category|community|truth|species|type)"
    r"(e?s|id|label|no)?|gt"
)
# Money, percentages and thousands are meant as numbers, so they must not pass for text.
_SPELLED = re.compile(r"[-+\u2212(]?[$€£]? ?(\d{1,3}([,.' \u202f]\d{3})+|\d+)([.,]\d+)? ?[%€)]?")
_MEASURED = re.compile(r"[-+]?\d+([.,]\d+ ?| )°?[^\W\d_]{1,4}[²³]?(/\w{1,3})?")  # as 4.5 kg
MOST_DOSES = 12  # a column with no more values such as "10 mg" names groups
LEAST_COUNT = 5  # fewer rows may count up by chance
MOST_GROUPS = 50
SAMPLE_CELLS = 50


def is_known_title(word: str) -> bool:
    return re.fullmatch(f"{_NAME}|{_GROUP}", simplified(word)) is not None


def listed_columns(table: "NodeTable", columns: Sequence[int], most: int = 6) -> str:
    rest = f" and {len(columns) - most:,} more" * (len(columns) > most)
    return ", ".join(map(table.called, columns[:most])) + rest


def find_column(table: "NodeTable", wanted: str) -> int:
    """By its title, in any case, or else by its number from 1."""
    for spelled in (str, simplified):
        found = [at for at, title in enumerate(table.titles) if spelled(title) == spelled(wanted)]
        if len(found) == 1 and spelled(wanted):
            return found[0]
    if re.fullmatch(r"[0-9]{1,9}", wanted) and 1 <= int(wanted) <= len(table.titles):
        return int(wanted) - 1
    offered = listed_columns(table, range(len(table.titles)), 20)
    raise InputError(f"{quoted(wanted)} does not name one column. The table has {offered}.")


class Roles:
    """Each column is in one of these lists, or is empty."""

    def __init__(self, table: "NodeTable") -> None:
        self.table = table
        self.coordinates: list[int] = []
        self.ids: list[int] = []
        self.groups: list[int] = []
        self.texts: list[int] = []
        for column in range(len(table.titles)):
            self._add(column)
        if len(self.coordinates) > 2 and self._is_untitled_group(self.coordinates[-1]):
            self.groups.append(self.coordinates.pop())

    @cached_property
    def naming(self) -> tuple[int, list[Any]] | None:
        """The column that tells the rows apart, and its names. Row numbers are the last resort."""

        def rank(column: int) -> tuple[bool, bool, bool, int]:
            title = simplified(self.table.titles[column])
            is_index = column in self.ids and bool(re.fullmatch(f"{INDEX}|{COUNTER}", title))
            is_name = re.fullmatch(r".*name|label", title) and column not in self.ids
            return not is_name, is_index, column not in self.ids, column

        labels = [at for at in self.groups if simplified(self.table.titles[at]) == "label"]
        labels = [at for at in labels if np.isnan(self.table.numbers(at)).all()]
        for column in sorted(self.ids + self.texts + labels, key=rank):
            if _are_distinct(self.table.cells(column, slice(100))) and _are_distinct(
                names := self.table.cells(column)
            ):
                return column, names
        return None

    def _add(self, column: int) -> None:
        table, title = self.table, self.table.titles[column]
        numbers = table.numbers(column)
        found, others = numbers[~np.isnan(numbers)], np.flatnonzero(np.isnan(numbers))
        sample = table.cells(column, others[:: len(others) // SAMPLE_CELLS + 1])
        words = [str(cell) for cell in sample if not is_missing(cell)]
        if not (len(found) or words):
            return
        plain = [word for word in words if not _SPELLED.fullmatch(word)]
        if len(set(plain)) > MOST_DOSES:
            plain = [word for word in plain if not _MEASURED.fullmatch(word)]
        text_share = len(plain) / max(len(sample), 1)
        is_text = text_share * len(others) > len(found)
        is_whole = bool((found == np.floor(found)).all())
        if is_whole and self._is_group_title(simplified(title), found):
            self.groups.append(column)
        elif (is_text or is_whole) and is_id_title(title):
            self.ids.append(column)
        elif is_text:
            self.texts.append(column)
        elif is_whole and self._numbers_rows(column, numbers):
            self.ids.append(column)
        else:
            self.coordinates.append(column)

    def _is_group_title(self, title: str, found: Floats) -> bool:
        """In `x1, x2, y` the last is the class, as scikit-learn's users call it."""
        titles = list(map(simplified, self.table.titles)) if title == "y" else []
        is_answer = len(titles) > 2 and titles[-1] == "y" and "x" not in titles
        return bool(re.fullmatch(_GROUP, title)) or (is_answer and _are_few(found))

    def _numbers_rows(self, column: int, numbers: Floats) -> bool:
        titles = self.table.titles
        if any(titles) and not titles[column]:
            return True  # an index has no title
        if len(numbers) < LEAST_COUNT or len(titles) == 1:
            return False
        if re.fullmatch(_SERIAL, titles[column]) and len(np.unique(numbers)) == len(numbers):
            return True
        if re.fullmatch(AXIS, simplified(titles[column])):
            return False
        # A first column may have been shuffled with its rows.
        ordered = numbers if column else np.sort(numbers)
        return bool((ordered[1:] == ordered[:-1] + 1).all() and ordered[0] < ordered[-1])

    def _is_untitled_group(self, column: int) -> bool:
        """A few whole numbers, after columns of fractions."""
        if any(self.table.titles) or column < len(self.table.titles) - 1:
            return False
        *others, last = (self.table.numbers(at) for at in self.coordinates)
        has_fractions = any((each != np.floor(each)).any() for each in others)
        return has_fractions and bool((last == np.floor(last)).all()) and _are_few(last)


def is_id_title(title: str) -> bool:
    is_numbering = re.fullmatch(f"{_NAME}|{INDEX}|{COUNTER}", simplified(title))
    return bool(title and (re.fullmatch(_ID, title) or (is_numbering and title != "1")))


def _are_few(numbers: Floats) -> bool:
    return len(np.unique(numbers)) <= min(MOST_GROUPS, len(numbers) // 3)


def _are_distinct(names: list[Any]) -> bool:
    texts = set(map(str, names))
    return len(texts) == len(names) and texts.isdisjoint(("", "nan", "None"))
