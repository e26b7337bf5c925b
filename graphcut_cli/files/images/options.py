"""The choices that an image file can leave open."""

import re
from dataclasses import dataclass

from graphcut_cli.checks import require_number
from graphcut_cli.feedback import UsageError


@dataclass(frozen=True, kw_only=True)
class ImageOptions:
    """Each field is the command-line option of the same name."""

    page: int | None = None
    channel: tuple[int, ...] = ()
    range: tuple[float, float] | None = None
    axes: str | None = None

    def __post_init__(self) -> None:
        require_number("--page", self.page, whole=True, least=1)
        for channel in self.channel:
            require_number("--channel", channel, whole=True, least=1)
        if len(set(self.channel)) < len(self.channel):
            raise UsageError("--channel names one channel twice.")
        if self.range is not None:
            for end in self.range:
                require_number("--range", end, least=-1e300, most=1e300)
            if self.range[0] >= self.range[1]:
                raise UsageError("--range must have the low value first, and a higher one second.")
        if self.axes is not None and not _are_axes(self.axes):
            raise UsageError(
                "--axes must have Y for rows and X for columns, and may have Z for planes and C "
                f"for channels, as in CYX; not {self.axes!r}."
            )


def _are_axes(axes: object) -> bool:
    return isinstance(axes, str) and bool(re.fullmatch("C?XYZ?", "".join(sorted(axes.upper()))))
