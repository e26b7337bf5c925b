"""The options that shape an image's outputs, rather than its cut."""

from dataclasses import dataclass

from graphcut_cli.checks import listed, require_number, require_switch
from graphcut_cli.feedback import UsageError


@dataclass(frozen=True, kw_only=True)
class Style:
    keep: tuple[int, ...] | None = None
    background: tuple[int, ...] | None = None  # red, green and blue; a name becomes those
    hard: bool = False  # whether the opacity is the mask's own

    def __post_init__(self) -> None:
        require_switch("--hard", self.hard)
        if self.keep is not None:
            object.__setattr__(self, "keep", listed("--keep", self.keep, "a list of parts"))
            for part in self.keep:
                require_number("--keep", part, whole=True, least=0)
        if self.background is not None:
            object.__setattr__(self, "background", _color(self.background))


def _color(given: object) -> tuple[int, ...]:
    example = "a colour such as white, '#ffcc00' or 255,204,0"
    if isinstance(given, str):
        from PIL import ImageColor

        try:
            given = ImageColor.getrgb(f"rgb({given})" if given[:1].isdigit() else given)
        except ValueError:
            raise UsageError(f"--background must be {example}, not {given!r}.") from None
    color = listed("--background", given, example, count=3)
    for shade in color:
        require_number("--background", shade, whole=True, least=0, most=255)
    return tuple(map(int, color))
