"""Files that appear whole or not at all."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from graphcut_cli.feedback import InputError, reason
from graphcut_cli.files.drafts import open_draft
from graphcut_cli.files.permissions import copy_permissions
from graphcut_cli.files.stamps import stamp
from graphcut_cli.files.targets import (
    descriptor_of,
    is_stream,
    refusal_to_create,
    refusal_to_replace,
    status_of,
)

# Told of a draft that cannot be stamped, and of its path, before it is put in place.
Witness = Callable[[str, str], None]


class Transaction:
    """Writes hidden drafts, and puts them all in place only if every one was written."""

    def __init__(self, witness: Witness | None = None) -> None:
        self._witness = witness
        self._drafts: list[tuple[str, str, str]] = []
        self._streams: list[tuple[str, io.BytesIO]] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> "Transaction":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._cleanup:
            if failure:
                return
            # Streams go first, as they are the likelier to fail.
            for path, content in self._streams:
                with _explained(path):
                    _write_through(path, content)
            for path, draft, real_path in self._drafts:
                with _explained(path):
                    os.replace(draft, real_path)

    @contextmanager
    def open(self, path: str) -> Iterator[BinaryIO]:
        if is_stream(path):
            # Held in memory: some writers seek, and a reader should get all or nothing.
            self._streams.append((path, content := io.BytesIO()))
            yield content
            return
        # A link is written through, as a shell's `>` would.
        real_path = os.path.realpath(path)
        old = status_of(real_path)
        folder = os.path.dirname(real_path)
        if refusal := refusal_to_replace(path, old) if old else refusal_to_create(path, folder):
            raise refusal
        with _explained(path):
            with open_draft(real_path, 0o600 if old else 0o666, self._cleanup) as file:
                if old:
                    copy_permissions(real_path, old, file.fileno())
                yield file
            if not stamp(file.name, real_path) and self._witness:
                self._witness(file.name, real_path)
        self._drafts.append((path, file.name, real_path))


def _write_through(path: str, content: io.BytesIO) -> None:
    descriptor = descriptor_of(path)
    if descriptor == 1 and sys.stdout:
        sys.stdout.flush()  # what a caller has printed comes first
    # Opening /dev/stdout anew would empty a file that the shell appends to.
    with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
        stream.write(content.getvalue())


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from error
