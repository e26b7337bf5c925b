"""The published weights, from Hugging Face or from a folder, checked against their hashes."""

import errno
import hashlib
from pathlib import Path

from graphcut_cli.feedback import InputError
from graphcut_cli.files.networks.options import Published

FILE = "model.safetensors"
_OFFLINE = "Or run 'graphcut download FOLDER' on another machine, and give --models FOLDER."
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.EFBIG, errno.ENOTDIR)


def local_weights(published: Published, folder: Path) -> Path:
    path = folder / published.name / FILE
    if not _is_intact(path, published):
        problem = "damaged, or another network" if path.exists() else "missing"
        raise InputError(f"{path} is {problem}. Fetch it with: graphcut download {folder}")
    return path


def fetched_weights(published: Published, folder: Path | None = None) -> Path:
    """Into the folder, or else Hugging Face's own cache. A damaged copy is fetched again."""
    if folder and _is_intact(path := folder / published.name / FILE, published):
        return path
    for again in (False, True):
        if _is_intact(path := _fetch(published, folder, again), published):
            return path
    raise InputError(
        f"the download of {published.repository} is damaged: it does not have the known hash. "
        f"Try again later. {_OFFLINE}"
    )


def _fetch(published: Published, folder: Path | None, again: bool) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(
            hf_hub_download(
                published.repository,
                FILE,
                revision=published.revision,
                local_dir=folder and folder / published.name,
                force_download=again,
            )
        )
    except Exception as error:  # the client has many kinds, and its HTTP library more
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise
        raise InputError(
            f"cannot download {published.repository} from huggingface.co "
            f"({type(error).__name__}). Check the connection and try again. {_OFFLINE}"
        ) from error


def _is_intact(path: Path, published: Published) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == published.sha256
