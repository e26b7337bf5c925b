import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from graphcut_cli.cli.main import main

# As the command does, but before NumPy loads: on busy cores, BLAS threads wait for each other.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the folder of public graphs and images")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def is_refusal(self, *words, status=1):
        """One line on standard error that holds all the words, and nothing else."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self
        assert all(word in self.err for word in words) and "internal" not in self.err, self.err
        return True


@pytest.fixture
def graphcut(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run
