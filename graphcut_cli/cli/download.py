"""The `download` command."""

import click

from graphcut_cli.cli.command import Command
from graphcut_cli.cli.terminal import mute_downloads, print_result
from graphcut_cli.feedback import printable


@click.command(cls=Command)
@click.argument("folder", required=False, type=click.Path(readable=False))
@click.option("-q", "--quiet", is_flag=True, help="Print only results and errors.")
def download(folder: str | None, quiet: bool) -> int:
    """Fetch and prepare the networks of --pretrained.

    \b
    Examples:
      graphcut download
      graphcut download models/

    Otherwise their first use does this. They are 244 MB, from huggingface.co. With a FOLDER they go
    there, for use without a connection through --models FOLDER. Prints where they are.
    """
    from graphcut_cli.files.networks import store

    mute_downloads(quiet)
    print_result(printable(str(store.download(folder))))
    return 0
