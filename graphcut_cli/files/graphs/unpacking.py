"""From a file's bytes to its text, within a limit on how far they may expand."""

import importlib
import io
import re
import sys
from pathlib import Path

from graphcut_cli.feedback import InputError, blamed_on_file

# Edge lists shrink up to tenfold and XML up to a hundredfold. Filler shrinks a thousandfold.
FREE_EXPANSION = 64_000_000
MAX_RATIO = 200
_NAME_IT = "Name its encoding with --encoding, such as utf-16 or cp1252."
_CHUNK = 1 << 20
_DECOMPRESSORS = {rb"\x1f\x8b": "gzip", rb"BZh\d(1AY|\x17rE)": "bz2", rb"\xfd7zXZ": "lzma"}


def read_bytes(path: str) -> bytes:
    """A file's content, or standard input's for `-`, decompressed."""
    data = decompressed(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    if not data or data.isspace():
        raise InputError("the file is empty.")
    return data


def decompressed(data: bytes) -> bytes:
    """Open gzip, bzip2 or xz. Anything else is returned as it is."""
    name = next((name for start, name in _DECOMPRESSORS.items() if re.match(start, data)), None)
    if name is None:
        return data
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    with blamed_on_file("a compressed file"), importlib.import_module(name).open(packed) as file:
        while unpacked.write(file.read(_CHUNK)):
            # Against the bytes used so far, so that a large file of filler is refused as soon.
            check_expansion(packed.tell(), unpacked.tell())
    return unpacked.getvalue()


def check_expansion(packed: int, unpacked: int, advice: str = "unpack it first") -> None:
    if unpacked > FREE_EXPANSION + MAX_RATIO * packed:
        raise InputError(
            f"the file expands past the limit of {FREE_EXPANSION // 10**6} MB plus {MAX_RATIO} "
            f"times its compressed size. If it is a real graph, {advice}."
        )


def as_text(data: bytes, encoding: str | None, advice: str = _NAME_IT) -> bytes:
    """Return UTF-8 whose lines all end with a line feed."""
    if encoding or not data.isascii():
        try:
            data = data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
        except (UnicodeError, LookupError):
            raise InputError(f"the file is not {encoding or 'UTF-8'} text. {advice}") from None
    if b"\0" in data:
        raise InputError(
            f"the file holds zero bytes, so it is not {encoding or 'UTF-8'} text. {advice}"
        )
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"
