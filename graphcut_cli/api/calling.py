"""What every call shares: errors and notes that name options as Python spells them."""

import re
import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from graphcut_cli.feedback import InputError, Note, collect_notes, reason
from graphcut_cli.files.graphs.options import FORMATS

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Whole phrases that Python says otherwise. Any other flag only loses its dashes.
_PHRASES = {
    "mincut with --box or --auto": "cut_out",
    "--duplicates sum, max or min": 'duplicates="sum", "max" or "min"',
    "--directed": "directed=True",
    "--undirected": "directed=False",
    "--header": "header=True",
    "--no-header": "header=False",
    "--decimal-comma": "decimal_comma=True",
    "--decimal-point": "decimal_comma=False",
    "--pretrained": "pretrained=True",
    "--rescale": "rescale=True",
    "--no-rescale": "rescale=False",
    "--unweighted": "unweighted=True",
    "--largest-component": "largest_component=True",
}
_KEYWORDS = {"-k": "parts", "--all": "all_cuts"}
_MENTION = re.compile(
    rf"""
    (?<!\w)'[^']*'(?!\w)  # a user's own text, which stays as it is
    | (?<![^\s(])(?:
        (?P<phrase>{"|".join(map(re.escape, _PHRASES))})(?![\w-]|\ must)
        | (?P<flag>--[a-z]+(?:-[a-z]+)*|-k)(?![\w-]|\.\w)
          (?:\ (?:(?P<text>{"|".join(FORMATS)}|pixels|[CZYX]{{2,4}})|(?P<number>[A-Z]+|\d+))\b)?
    )""",
    re.VERBOSE,
)


class _UnreadableFile(InputError, OSError):
    """Bad input, which a caller may also catch as Python's own error."""


class _MissingFile(_UnreadableFile, FileNotFoundError):
    pass


def respelled(message: str) -> str:
    """`--max-ncut` becomes `max_ncut`, and `--graph pixels` becomes `graph="pixels"`."""

    def in_python(mention: re.Match[str]) -> str:
        if not (flag := mention["flag"]):
            return _PHRASES.get(mention["phrase"], mention[0])
        keyword = _KEYWORDS.get(flag, flag[2:].replace("-", "_"))
        value = f'"{mention["text"]}"' if mention["text"] else mention["number"]
        return f"{keyword}={value}" if value else keyword

    return _MENTION.sub(in_python, message)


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
