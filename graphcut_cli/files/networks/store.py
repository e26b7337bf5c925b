"""Prepared networks: made once from the published weights, and opened once in each process."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graphcut_cli.feedback import InputError, missing_extra, reason
from graphcut_cli.files.atomic import Transaction
from graphcut_cli.files.networks.options import DINO, SAM, Published
from graphcut_cli.files.networks.weights import fetched_weights, local_weights
from graphcut_cli.imaging.networks.running import SAM_SIDE, Networks

VERSION = 1  # of the prepared files: raise it with any change to a forward pass
PASSES = {"dino": DINO, "sam_encoder": SAM, "sam_decoder": SAM}
_CHECKSUM = ".crc32"
_EXTRA = ("onnxruntime", "onnx", "safetensors", "huggingface_hub", "filelock")


def cache_folder() -> Path:
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    stated = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(stated or os.path.expanduser(usual), "graphcut")


def download(folder: str | None) -> Path:
    """Fetch and prepare the networks. A folder also gets the weights, to prepare them again."""
    _require_extra()
    if folder is not None:
        with _locked(Path(folder)):
            for published in (DINO, SAM):
                fetched_weights(published, Path(folder))
    place = prepare(folder)
    for name in PASSES:
        _intact_pass(folder, place, name)
    return place


def prepare(models: str | None) -> Path:
    """Return the folder of the prepared networks. Only without `models` is anything fetched."""
    _require_extra()
    place = cache_folder() if models is None else Path(models)
    if models is not None and not _is_prepared(place):
        if not (place / SAM.name).is_dir():
            raise InputError(f"{place} has no networks. Fetch them with: graphcut download {place}")
        if not os.access(place, os.W_OK):
            place = cache_folder()
    if _is_prepared(place):
        return place
    # Of many processes that start at once, one does the work and the others find it done.
    with _locked(place):
        for name, published in PASSES.items():
            if not _path(place, name).exists():
                _write_pass(name, _weights(published, models), _path(place, name))
    return place


def open_networks(models: str | None, threads: int) -> Networks:
    # A forked process has its parent's sessions, but not the threads that they wait for.
    return _open_in_process(os.getpid(), models, threads)


@cache
def _open_in_process(process: int, models: str | None, threads: int) -> Networks:
    return Networks(partial(_open_session, models, prepare(models), threads))


def _open_session(models: str | None, place: Path, threads: int, name: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    # Between two passes our own code runs, and waiting threads would slow it.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = _intact_pass(models, place, name)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _intact_pass(models: str | None, place: Path, name: str) -> Path:
    """A damaged file may still load, and give wrong masks. As a cache, it is made again."""
    path = _path(place, name)
    with suppress(OSError):
        if path.with_suffix(_CHECKSUM).read_bytes() == _checksum(path.read_bytes()):
            return path
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} is damaged. Delete it, and it is prepared again.") from error
    return _path(prepare(models), name)


def _checksum(model: bytes) -> bytes:
    return b"%08x\n" % zlib.crc32(model)


def _require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        raise missing_extra("the pretrained networks need an extra", "pretrained")


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}-{PASSES[name].sha256[:8]}-{VERSION}.onnx"


def _is_prepared(folder: Path) -> bool:
    return all(_path(folder, name).is_file() for name in PASSES)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".graphcut-lock"):
            yield
    except OSError as error:
        raise InputError(
            f"cannot store the networks in {folder}: {reason(error)} They need 500 MB. "
            "To keep them elsewhere, run 'graphcut download FOLDER' and give --models FOLDER."
        ) from error


def _weights(published: Published, models: str | None) -> Path:
    return fetched_weights(published) if models is None else local_weights(published, Path(models))


def _write_pass(name: str, weights: Path, path: Path) -> None:
    from safetensors.numpy import load_file

    from graphcut_cli.imaging.networks.dino_pass import dino
    from graphcut_cli.imaging.networks.sam_decoder_pass import sam_decoder
    from graphcut_cli.imaging.networks.sam_encoder_pass import sam_encoder

    passes = {
        "dino": dino,
        "sam_encoder": partial(sam_encoder, side=SAM_SIDE),
        "sam_decoder": partial(sam_decoder, side=SAM_SIDE),
    }
    model = passes[name](load_file(weights))  # type: ignore[operator]
    with Transaction() as transaction:
        for place, content in [(path.with_suffix(_CHECKSUM), _checksum(model)), (path, model)]:
            with transaction.open(str(place)) as file:
                file.write(content)
