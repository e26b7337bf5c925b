"""Joining the pieces that jobs return into the files that a whole run shares."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO

from graphcut_cli.batch.job import Outcome
from graphcut_cli.batch.request import Request, Source
from graphcut_cli.files.atomic import Transaction
from graphcut_cli.files.kinds import suffix_of
from graphcut_cli.outputs.collection import Collection, Piece, collector_of
from graphcut_cli.outputs.table import OUTPUTS


@contextmanager
def collecting(request: Request) -> Iterator[Callable[[Source, Outcome], None]]:
    """Yield a function that adds an outcome. The files appear when the run is complete."""
    with suppress(_NothingToJoin), Transaction(request.witness) as transaction, ExitStack() as held:
        # Opened now, so that a path that cannot be written costs no work.
        paths = request.collected_paths()
        files = {name: held.enter_context(transaction.open(path)) for name, path in paths.items()}
        spools = {name: _Spool(held.enter_context(TemporaryFile())) for name in paths}

        def add(source: Source, outcome: Outcome) -> None:
            for name, content in (outcome.pieces or {}).items():
                spools[name].add(Piece(source.path, source.name, content), source.kind)

        yield add
        for name, spool in spools.items():
            if spool.kind is None:
                raise _NothingToJoin
            suffix = suffix_of(paths[name]) or OUTPUTS[name].suffixes[spool.kind][0]
            collection = Collection(spool, request.roads[spool.kind], is_batch=True)
            collector_of(name).join(files[name], suffix, collection)


class _NothingToJoin(Exception):
    """Every input failed, which must not cost the user an earlier run's file."""


class _Spool:
    """Pieces wait on disk, so that memory does not grow with the run."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.kind: str | None = None  # of the inputs, once there is one

    def add(self, piece: Piece, kind: str) -> None:
        self._file.write(json.dumps(piece).encode() + b"\n")
        self.kind = kind

    def __iter__(self) -> Iterator[Piece]:
        place = 0  # its own, as two passes may be under way
        while True:
            self._file.seek(place)
            if not (line := self._file.readline()):
                return
            place += len(line)
            yield Piece(*json.loads(line))
