import errno
import os
from pathlib import Path

import pytest


@pytest.fixture
def roads(graphcut):
    """A graph in a folder of its own. Its minimum cut is 2."""
    Path("d").mkdir()
    Path("d/roads.csv").write_text("source,target,weight\na,b,5\nb,c,2\nc,d,4\n")
    return Path("d/roads.csv")


@pytest.fixture
def no_stamps(monkeypatch):
    """A file system without extended attributes."""

    def unsupported(*_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(os, "setxattr", unsupported, raising=False)
