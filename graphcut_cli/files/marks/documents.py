"""Opening the text and JSON files that hold marks."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graphcut_cli.feedback import InputError, reason

COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # a spreadsheet's #DIV/0! stands for a number


def read_text(path: str) -> str:
    try:
        return Path(path).read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as that.") from None


def read_json(path: str) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"it is not valid JSON. {error.msg}: {place}.") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be marks.") from None


@contextmanager
def named(kind: str, source: object) -> Iterator[None]:
    """Say which file a complaint is about."""
    try:
        yield
    except (InputError, OSError) as error:
        if not isinstance(source, str | os.PathLike):
            raise
        cause = reason(error) if isinstance(error, OSError) else error
        raise InputError(f"{kind} {os.fspath(source)}: {cause}") from error
