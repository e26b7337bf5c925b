"""A stamp, in an extended attribute, by which a file shows that graphcut wrote it.

It holds the file's place, size and time, so an edited, copied or moved file loses its claim.
"""

import os
import sys
import zlib
from contextlib import suppress

_ATTRIBUTE = "user.graphcut"


def stamp(draft: str, real_path: str) -> bool:
    """Stamp a finished draft for its place. Return False where files cannot hold a stamp."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(draft, _ATTRIBUTE, _stamp_for(real_path, os.stat(draft)))
            return True
    return False


def is_stamped(real_path: str) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(real_path, _ATTRIBUTE) == _stamp_for(real_path, os.stat(real_path))
    return False


def _stamp_for(real_path: str, status: os.stat_result) -> bytes:
    place = zlib.crc32(os.fsencode(real_path))
    return f"{place:08x} {status.st_size} {status.st_mtime_ns}".encode()
