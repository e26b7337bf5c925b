"""The `graphcut` command."""

import atexit
import gc
import importlib
import os
import sys
import warnings
from contextlib import suppress

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.signals import Terminated, unwinding_on_termination
from graphcut_cli.cli.terminal import complain, escape_what_cannot_be_shown
from graphcut_cli.feedback import InputError, UsageError, reason
from graphcut_cli.version import VERSION

# Each command, and the module in this package that defines it under the same name.
COMMANDS = {
    "ncut": "ncut",
    "mincut": "mincut",
    "karger": "karger",
    "karger-stein": "karger",
    "hcs": "hcs",
    "mark": "mark",
    "score": "score",
    "frame": "frame",
    "download": "download",
}


class _Commands(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"graphcut_cli.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="graphcut")
def graphcut() -> None:
    """Cut graphs and segment images.

    \b
    Examples:
      graphcut mincut photos/ --auto --pretrained --cutout subjects/
      graphcut mincut photos/ --marks boxes.json --coco masks.json
      graphcut mincut plates/ --instances --table cells.csv
      graphcut ncut photo.jpg --overlay segments.png
      graphcut mincut roads.csv --weak-points weak.csv
      graphcut ncut network.txt -k auto -o groups.csv
      graphcut mark photos/ --marks marks/

    Each command has its own --help.
    """


def _prepare_process() -> None:
    """The command owns its process. The Python API changes nothing of this kind."""
    # Our own workers use the cores. One BLAS thread also starts faster, and rounds the same way.
    for library in ("OPENBLAS_NUM", "MKL_NUM", "OMP_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    atexit.register(gc.freeze)  # Python would spend a tenth of a short run on its last collections
    warnings.filterwarnings("ignore", "Glyph")  # a letter that a drawing's font lacks
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115  # None, if it was closed
    escape_what_cannot_be_shown()


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. Every error is one line."""
    _prepare_process()
    try:
        with unwinding_on_termination():
            return graphcut.main(arguments, "graphcut", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.message, err=True)
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "graphcut"
        complain(
            f"{error.format_message().rstrip('.')}. See '{command} --help'.".replace("?.", "?")
        )
        return 2
    except InputError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except (click.Abort, KeyboardInterrupt):
        complain("interrupted.")
        return 130
    except Terminated as stop:
        with suppress(OSError):  # the terminal may be gone
            complain(f"stopped by {stop.signal.name}.")
        return 128 + stop.signal
    except OSError as error:
        complain(f"{error.filename or 'standard output'}: {reason(error)}")
        # Python would try to flush it again on the way out.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
        return 1
