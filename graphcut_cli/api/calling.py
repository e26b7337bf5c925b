"""What every call shares: errors and notes that name options as Python spells them."""

import re
import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from graphcut_cli.feedback import InputError, Note, collect_notes, reason

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SPELLINGS = {
    "mincut with --box or --auto": "cut_out",
    "-k": "parts",
    "--all": "all_cuts",
    "--directed": "directed=True",
    "--undirected": "directed=False",
    "--header": "header=True",
    "--no-header": "header=False",
    "--decimal-comma": "decimal_comma=True",
    "--decimal-point": "decimal_comma=False",
    "--unweighted": "unweighted=True",
    "--largest-component": "largest_component=True",
    "--duplicates sum, max or min": 'duplicates="sum", "max" or "min"',
}
_CHOICES = r"(?<=--format )[a-z]+\b(?<!must)|(?<=--graph )(?:pixels|regions)|(?<=--axes )[CZYX]+\b"
# A user's own text is in quotes, and stays as it is.
_QUOTED = r"(?<!\w)'[^']*'(?!\w)"
_PHRASE = re.compile(
    rf"{_QUOTED}|(?<![^\s(])(?:(?P<known>{'|'.join(_SPELLINGS)})(?![\w-])(?! must)"
    r"|(?P<flag>--[a-z]+(?:-[a-z]+)*|-k)(?![\w-]|\.\w)(?: (?P<value>[A-Z]+\b|\d+\b))?)"
)


class _UnreadableFile(InputError, OSError):
    """Bad input, which a caller may also catch as Python's own error."""


class _MissingFile(_UnreadableFile, FileNotFoundError):
    pass


def respelled(message: str) -> str:
    """`--max-ncut` becomes `max_ncut`, and `--graph pixels` becomes `graph="pixels"`."""

    def keyword(match: re.Match[str]) -> str:
        if match["known"]:
            return _SPELLINGS[match["known"]]
        if not match["flag"]:
            return match[0]
        name = _SPELLINGS.get(match["flag"], match["flag"][2:].replace("-", "_")).split("=")[0]
        return f"{name}={match['value']}" if match["value"] else name

    with_choices = re.sub(_CHOICES, '\0"\\g<0>"', message)
    return _PHRASE.sub(keyword, with_choices).replace(" \0", "=")


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Respell what a function raises, and give its notes as warnings from the caller's line."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            with collect_notes() as notes:
                result = function(*arguments, **keywords)
        except InputError as error:
            error.args = (respelled(str(error)),)
            raise
        except OSError as error:
            kind = _MissingFile if isinstance(error, FileNotFoundError) else _UnreadableFile
            raise kind(f"{error.filename}: {reason(error)}") from error
        for message in notes:
            warnings.warn(respelled(message), Note, stacklevel=2)
        return result

    return call
