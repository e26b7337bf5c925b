"""Giving a new file the permissions of the one that it replaces."""

import os
import stat
import sys
from contextlib import suppress

_ACCESS_LIST = "system.posix_acl_access"


def copy_permissions(old_path: str, old: os.stat_result, descriptor: int) -> None:
    """As far as this user and this file system allow."""
    if sys.platform == "win32":
        return
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    if sys.platform == "linux":
        with suppress(OSError):
            os.removexattr(descriptor, _ACCESS_LIST)  # the folder's default
        with suppress(OSError):
            os.setxattr(descriptor, _ACCESS_LIST, os.getxattr(old_path, _ACCESS_LIST))
    mode = stat.S_IMODE(old.st_mode) & 0o777
    if os.fstat(descriptor).st_gid != old.st_gid:
        # Another group gets only what everyone had.
        mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(OSError):
        os.fchmod(descriptor, mode)
