"""Write commands.md from the commands' own help."""

from pathlib import Path

import click

from graphcut_cli.cli.main import COMMANDS, graphcut


def command_reference() -> str:
    root = click.Context(
        graphcut, info_name="graphcut", terminal_width=100, **graphcut.context_settings
    )
    pages = {"graphcut": root.get_help()}
    for name in COMMANDS:
        pages[name] = click.Context(graphcut.get_command(root, name), root, name).get_help()
    # The cutting commands end with the same options, which are listed once.
    shared = pages["ncut"][pages["ncut"].index("\n\nOutputs") :]
    pages = {name: page.removesuffix(shared) for name, page in pages.items()}
    pages["Options of all commands that cut"] = shared.strip()
    sections = (f"\n## {name}\n\n```text\n{page}\n```\n" for name, page in pages.items())
    return "# Commands\n\n`make docs` writes this page from `--help`.\n" + "".join(sections)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(command_reference(), "utf-8")
