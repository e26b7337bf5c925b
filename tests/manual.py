"""The manual's pages, and running the commands that they show."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from support import ROOT

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def shell_in(folder):
    """Runs a command line beside copies of the bundled files, with graphcut on the path."""
    for name in ("images", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("out"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MAKEFLAGS": ""}
    return partial(
        subprocess.run, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )


def lines_of(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    return [line.strip() for block in blocks for line in block.splitlines()]


def runnable(page):
    """An `sh` block needs only the bundled files. Commands on other files are in `text` blocks."""
    return [line for line in lines_of(page, "sh") if line.startswith(("graphcut ", "python "))]


def check_command(shell, folder, line):
    """It succeeds, writes the outputs that it names, and prints what its comment says."""
    result = shell(line)
    assert result.returncode == 0, f"{line}\n{result.stderr}"
    for path in re.findall(r"out/[^\s']*", line):
        assert any(folder.glob(path.replace("{name}", "*"))), f"{line}\n{path}"
    if shown := re.search(r"# prints (\S+)", line):
        assert result.stdout == shown[1] + "\n", line
