"""Refusing an output's name or style before any work, for the commands and `save` alike."""

from collections.abc import Collection, Sequence

from graphcut_cli.feedback import UsageError
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.files.targets import is_stream
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.table import LOSSY, OUTPUTS, flag


def check_format(name: str, path: str, kind: str, style: Style) -> None:
    """Refuse a file name whose format cannot hold this output."""
    if is_bare_stream(path):
        return
    output = OUTPUTS[name]
    check_suffix(output.flag, path, output.suffixes[kind], f" for {with_article(kind)}")
    if "background" in output.style and suffix_of(path) in LOSSY and style.background is None:
        raise UsageError(
            f"JPEG has no transparency. Write {output.flag} as .png, or add --background."
        )


def check_suffix(option: str, path: str, allowed: Sequence[str], context: str = "") -> None:
    if suffix_of(path) not in allowed:
        lossy = "a lossy format would change the values; " * (suffix_of(path) in LOSSY)
        raise UsageError(
            f"{option} cannot write {path}: {lossy}the name must end in "
            f"{', '.join(allowed)}{context}."
        )


def check_style(style: Style, names: Collection[str]) -> None:
    """Refuse an option of the style that none of these outputs uses."""
    for option, value in vars(style).items():
        users = [name for name, output in OUTPUTS.items() if option in output.style]
        if value and not any(name in names for name in users):
            wanted = " or ".join(map(flag, users))
            raise UsageError(f"{flag(option)} would be ignored without {wanted}.")


def is_bare_stream(path: str) -> bool:
    """A pipe or a device, such as /dev/stdout, needs no extension."""
    return not suffix_of(path) and is_stream(path)


def with_article(kind: str) -> str:
    return "an image" if kind == "image" else "a graph"
