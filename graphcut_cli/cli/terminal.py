"""Messages and progress, on standard error."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from graphcut_cli.feedback import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(message: str) -> None:
    prefix = "\x1b[31mgraphcut:\x1b[0m" if _is_colorful() else "graphcut:"
    print(prefix, printable(message), file=sys.stderr)


def escape_what_cannot_be_shown() -> None:
    """A name that the terminal's encoding lacks must not end a run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def mute_image_libraries() -> None:
    """They report what they work around in a file. Only runs on images pay for this import."""
    import logging
    import warnings

    logging.getLogger("tifffile").disabled = True
    warnings.filterwarnings("ignore", module="PIL|tifffile")


def mute_downloads(quiet: bool) -> None:
    """Hugging Face's client has its own progress bar, and a warning for each retry."""
    import warnings

    os.environ["HF_HUB_VERBOSITY"] = "error"
    warnings.filterwarnings("ignore", module="huggingface_hub")
    if quiet or not sys.stderr.isatty():
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"


def _is_colorful() -> bool:
    return (
        sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


@contextmanager
def progress_bar(unit: str, quiet: bool) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of the work done and its total. A short run never shows anything.

    A terminal gets a bar, and a log gets a line now and then.
    """
    started, is_terminal = time.monotonic(), sys.stderr.isatty()
    due = started + (0.5 if is_terminal else 10)
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal due, bar
        now = time.monotonic()
        if quiet or now < due:
            return
        # Results on the same terminal wipe the bar, so it is drawn again after each.
        pause = 0 if unit == "files" and sys.stdout.isatty() else 0.1
        due = now + (pause if is_terminal else max(10, (now - started) / 4))
        rate = done / (now - started)
        left = int((total - done) / rate) if rate else 0
        clock = f"{left // 3600}:{left // 60 % 60:02}:{left % 60:02}"
        text = f"{done:,} of {total:,} {unit}, {rate:,.1f}/s, {clock} left"
        if not is_terminal:
            tell(text)
            return
        bar = bar or _start_bar()
        bar.update(bar.task_ids[0], completed=done, total=total, description=text, refresh=True)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()


def _start_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    # No refresh thread, as workers may be forked while the bar shows.
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}"),
        console=Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("")
    bar.start()
    return bar


def print_result(line: str, stream: TextIO | None = None) -> None:
    """On a terminal that it shares with a progress bar, a result first wipes the bar's line."""
    stream = stream or sys.stdout
    wipe = "\r\x1b[K" if stream.isatty() and _is_colorful() else ""
    print(wipe + line, file=stream, flush=True)
