"""The manual's commands that need the real networks."""

import pytest
from manual import PAGES, check_command, runnable, shell_in

LINES = sorted({line for page in PAGES for line in runnable(page) if "--pretrained" in line})


@pytest.mark.parametrize("line", LINES)
def test_the_commands_shown_work(tmp_path, line):
    check_command(shell_in(tmp_path), tmp_path, line)
