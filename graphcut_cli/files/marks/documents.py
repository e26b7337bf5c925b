"""Opening the text and JSON files that hold marks."""

import json
import os
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from graphcut_cli.feedback import InputError, naming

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


def named(kind: str, source: object) -> AbstractContextManager[None]:
    """Say which file a complaint is about, if the marks are in one."""
    if isinstance(source, str | os.PathLike):
        return naming(f"{kind} {os.fspath(source)}")
    return nullcontext()
