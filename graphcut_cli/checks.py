"""Checks on options' values. The commands and the Python API both get them by construction.

None, for an option that was not given, passes the checks on numbers.
"""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from graphcut_cli.feedback import UsageError


def require_choice(option: str, value: object, choices: Sequence[str | None]) -> None:
    if not (isinstance(value, str | None) and value in choices):
        offered = ", ".join(filter(None, choices))
        raise UsageError(f"{option} must be one of {offered}, not {value!r}.")


def require_switch(option: str, value: Any) -> None:
    """Any text is true in Python, "no" and "false" too."""
    if not (value is None or (not hasattr(value, "__len__") and value in (True, False))):
        raise UsageError(f"{option} must be True or False, not {value!r}.")


def require_number(
    option: str,
    value: Any,
    *,
    whole: bool = False,
    least: float | None = None,
    above: float | None = None,
    most: float | None = None,
    below: float | None = None,
) -> None:
    if value is None:
        return
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and (whole or -math.inf < value < math.inf)):
        kind = "whole" if whole else "finite"
        raise UsageError(f"{option} must be a {kind} number, not {value!r}.")
    limits = {"at least": least, "above": above, "at most": most, "below": below}
    is_within = (
        (least is None or value >= least)
        and (above is None or value > above)
        and (most is None or value <= most)
        and (below is None or value < below)
    )
    if not is_within:
        wanted = (f"{words} {limit}" for words, limit in limits.items() if limit is not None)
        raise UsageError(f"{option} must be {' and '.join(wanted)}, not {value}.")


def listed(option: str, values: Any, example: str, count: int | None = None) -> tuple[Any, ...]:
    """The items of a list, a tuple or an array. There must be `count` of them, if that is given."""
    is_list = not isinstance(values, str | bytes) and getattr(values, "ndim", 1) == 1
    items = tuple(values) if is_list and hasattr(values, "__iter__") else None
    if items is None or count not in (None, len(items)) or any(item is None for item in items):
        raise UsageError(f"{option} must be {example}, not {' '.join(repr(values).split())[:60]}.")
    return items
