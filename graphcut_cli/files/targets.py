"""What an output's path leads to: a file to replace, or a pipe or device to write through."""

import os
import stat

from graphcut_cli.feedback import UsageError

_MOST_LINKS = 40  # as many as Linux follows


def status_of(path: str | int) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, OverflowError):
        return None


def descriptor_of(path: str) -> int | None:
    """The file of this process that a path such as -, /dev/stdout or /dev/fd/63 stands for."""
    if path == "-":
        return 1
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) in ("/dev/fd", f"/proc/{os.getpid()}/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def is_stream(path: str) -> bool:
    """/dev/stdout is one even if it leads to a file, to which the shell may be appending."""
    return descriptor_of(path) is not None or is_pipe_or_device(status_of(path))


def is_pipe_or_device(status: os.stat_result | None) -> bool:
    return status is not None and (stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode))


def is_null(path: str) -> bool:
    return os.path.realpath(path) == os.devnull


def refusal_to_replace(path: str, status: os.stat_result) -> UsageError | None:
    """Renaming needs only the folder's permission, so the file's own is checked here."""
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a disk or a socket"
        return UsageError(f"cannot write {path}: it is {kind}. Choose another path.")
    # The system lets root write anything, so the mode counts too.
    if not (status.st_mode & 0o222 and os.access(os.path.realpath(path), os.W_OK)):
        return UsageError(f"{path} is read-only. Choose another path, or make it writable.")
    return None


def refusal_to_create(path: str, real_folder: str) -> UsageError | None:
    """Missing folders are made, unless a file has the name of one."""
    if not os.path.isdir(blocker := existing_part(real_folder)):
        name = os.path.basename(blocker)
        return UsageError(
            f"cannot write {path}: {name} is a file, not a folder. Choose another path, or move "
            "that file away."
        )
    return None


def existing_part(path: str) -> str:
    """The longest start of an absolute path that exists."""
    while not os.path.exists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path
