"""The `mark` command."""

import threading
from contextlib import suppress
from typing import Any

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.mincut import mincut
from graphcut_cli.cli.options import path_option
from graphcut_cli.cli.terminal import (
    complain,
    mute_downloads,
    mute_image_libraries,
    print_result,
    tell,
)
from graphcut_cli.feedback import collect_notes, counted

# The options of `mincut` that the page cuts with, and repeats in the command that it shows.
_REPEATED = ("like", "auto", "pretrained", "models", "page", "channel", "range", "axes")


@click.command(cls=Command)
@path_option(
    "--marks",
    required=True,
    help="The labelme files to load and save: a folder/, a pattern with {name}, or one .json.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: a free one."
)
def mark(inputs: tuple[str, ...], marks: str, no_browser: bool, port: int, **options: Any) -> int:
    """Draw marks in the browser, and see the cut as you go.

    \b
    Examples:
      graphcut mark photo.jpg --marks photo.json
      graphcut mark photos/ --marks 'marks/{name}.json' --pretrained
      graphcut mark photos/ --marks fixes/ --auto --pretrained

    Prints the page's address, which only this computer can open, and runs until Ctrl-C. Every
    change is saved at once, for mincut --marks to read.
    """
    import webbrowser

    from graphcut_cli.page.album import Album
    from graphcut_cli.page.server import Server

    mute_image_libraries()
    mute_downloads(quiet=False)
    with collect_notes() as notes:
        album = Album.of(inputs, marks, options, _as_typed(options))
    for message in notes:
        tell(message)
    with Server(album, port) as server, album, suppress(KeyboardInterrupt):
        print_result(server.address)
        tell(f"Marking {counted(len(album.sources), 'image')}. Press Ctrl-C to finish.")
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    for problem in album.unsaved():
        complain(f"the last change was not saved: {problem}")
    return int(bool(album.unsaved()))


mark.params += [each for each in mincut.params if each.name in (*_REPEATED, "inputs", "jobs")]


def _as_typed(options: dict[str, Any]) -> list[str]:
    words = []
    for name in _REPEATED:
        flag, value = f"--{name}", options[name]
        if value is True:
            words.append(flag)
        elif name == "like":
            words += [word for pair in value for word in (flag, *pair)]
        elif name == "channel":
            words += [word for channel in value for word in (flag, str(channel))]
        elif name == "range" and value:
            words.append(f"{flag}={value[0]!r},{value[1]!r}")
        elif value:
            words += [flag, str(value)]
    return words
