"""The pairs of nodes of `--pairs`: a table like an edge list, or pairs from Python."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from graphcut_cli.checks import listed
from graphcut_cli.core.arrays import Array
from graphcut_cli.feedback import InputError, UsageError, collect_notes, note, reason
from graphcut_cli.files.graphs.delimiters import find_delimiter
from graphcut_cli.files.graphs.edge_list import read_edge_list
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import first_rows, quoted
from graphcut_cli.files.graphs.terminals import find_nodes
from graphcut_cli.files.graphs.unpacking import as_text, decompressed
from graphcut_cli.files.tables import without_formula_guard


@dataclass(frozen=True)
class NodePairs:
    """A file is read once for all inputs. Its digest tells `--resume` when it has changed."""

    path: str = ""
    digest: str = ""
    text: bytes = field(default=b"", repr=False)
    given: tuple[tuple[Any, ...], ...] = ()

    @classmethod
    def of(cls, source: Any, encoding: str | None = None) -> "NodePairs":
        if not isinstance(source, str | os.PathLike):
            rows = source.to_numpy() if hasattr(source, "to_numpy") else source
            rows = rows.tolist() if isinstance(rows, np.ndarray) else rows
            example = "a path, or a list of pairs of nodes"
            pairs = listed("--pairs", rows, example)
            return cls(given=tuple(listed("--pairs", pair, example, 2) for pair in pairs))
        path = os.fspath(source)
        try:
            data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        except OSError as error:
            raise UsageError(f"--pairs {path}: {reason(error)}") from None
        with _blamed_on(path):
            text = as_text(decompressed(data), encoding)
        return cls(path, hashlib.sha256(text).hexdigest(), text)

    def find(self, names: Sequence[Any], graph: Listing) -> Array:
        """A row of two node numbers for each pair."""
        with _blamed_on(self.path):
            if self.path:
                table = self._table(set(map(str, graph.names)).union(*graph.aliases))
                nodes = np.array(find_nodes(names, table.names, graph))
                pairs = np.stack([nodes[table.tail], nodes[table.head]], axis=1)
            else:
                wanted = [name for pair in self.given for name in pair]
                pairs = np.array(find_nodes(names, wanted, graph), int).reshape(-1, 2)
            for node in pairs[pairs[:, 0] == pairs[:, 1], 0][:1]:
                raise InputError(f"{quoted(names[node])} is paired with itself. Remove that pair.")
        return pairs

    def _table(self, known: set[str]) -> Listing:
        """The first row is a header unless it names a node."""
        with suppress(InputError), collect_notes():
            table = self._read(known, header=False)
            if table.names[table.tail[0]] in known or table.names[table.head[0]] in known:
                return table
        with suppress(InputError):
            return self._read(known, header=None)
        table = self._read(known, header=True)
        first = first_rows(self.text, find_delimiter(self.text))
        note(f"line {first.line[0]} of {self.path} names no node, so it is read as a header.")
        return table

    def _read(self, known: set[str], header: bool | None) -> Listing:
        options = GraphOptions(format="edges", header=header, unweighted=True)
        table = read_edge_list(self.text, options)
        names = [name if name in known else without_formula_guard(name) for name in table.names]
        return replace(table, names=names)


@contextmanager
def _blamed_on(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"--pairs{' ' * bool(path)}{path}: {error}") from None
