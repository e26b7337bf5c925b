"""What an output's path may lead to, for the commands and for `save` alike."""

import io
import json
import os
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import tifffile
from support import COMMAND, disc, make_photos, pixels_of, tree

import graphcut_cli
from graphcut_cli.feedback import InputError
from graphcut_cli.files import collisions

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and modes")
PARTS = b"node\tpart\na\t1\nb\t1\nc\t2\nd\t2\n"
NOBODY = 65534


@pytest.fixture(params=["command", "save"])
def write(request, graphcut, roads):
    """Write the outputs of a cut, and return the refusal if there is one."""

    def by_command(**paths):
        options = [f"--{name.replace('_', '-')}={path}" for name, path in paths.items()]
        result = graphcut("mincut", roads, *options)
        return result.err if result.status and result.is_refusal(status=2) else ""

    def by_save(**paths):
        try:
            graphcut_cli.mincut(roads).save(**paths)
        except InputError as error:
            return str(error)
        return ""

    return by_command if request.param == "command" else by_save


@pytest.mark.parametrize("path", ["soft.csv", "hard.csv", "missing/../d/roads.csv"])
def test_an_input_is_known_by_any_name(write, roads, path):
    os.symlink(roads, "soft.csv")
    os.link(roads, "hard.csv")
    before = tree(".")
    assert "would replace the input" in write(labels=path) and tree(".") == before


@pytest.mark.parametrize(
    "arguments",
    [
        "- -o d/roads.csv < d/roads.csv",
        "- --report d/roads.csv < d/roads.csv",
        "/dev/stdin -o d/roads.csv < d/roads.csv",
        "d/roads.csv -o /dev/stdout >> d/roads.csv",
    ],
)
def test_a_redirected_input_is_not_replaced(roads, arguments):
    before = roads.read_bytes()
    line = ["sh", "-c", f'"$@" mincut {arguments}', "sh", *COMMAND]
    result = subprocess.run(line, capture_output=True, text=True)
    assert result.returncode == 2 and "would replace the input" in result.stderr
    assert roads.read_bytes() == before


def test_the_file_behind_a_pillow_image_is_an_input(graphcut):
    make_photos(".", 1)
    with PIL.Image.open("0.png") as picture, pytest.raises(InputError, match="replace the input"):
        graphcut_cli.segment(picture).save(labels="0.png")


def test_a_replaced_file_keeps_its_permissions_and_its_link(write):
    Path("parts.tsv").write_text("old")
    os.chmod("parts.tsv", 0o640)
    if os.geteuid() == 0:
        os.chown("parts.tsv", NOBODY, NOBODY)
    os.symlink("parts.tsv", "link.tsv")
    old = os.stat("parts.tsv")
    assert not write(labels="link.tsv") and Path("parts.tsv").read_bytes() == PARTS
    new = os.stat("parts.tsv")
    assert (new.st_mode, new.st_uid, new.st_gid) == (old.st_mode, old.st_uid, old.st_gid)
    assert os.path.islink("link.tsv")


def test_a_read_only_file_is_refused_with_nothing_written(write):
    Path("kept.tsv").write_text("old")
    os.chmod("kept.tsv", 0o444)
    before = tree(".")
    assert "kept.tsv is read-only" in write(labels="new.tsv", cut_edges="kept.tsv")
    assert tree(".") == before


@pytest.mark.parametrize("path", ["out/parts.tsv", "out/deeper/parts.tsv"])
def test_a_file_in_the_place_of_a_folder_is_named(write, path):
    Path("out").touch()
    assert f"cannot write {path}: out is a file, not a folder" in write(labels=path)


def test_resuming_leaves_read_only_outputs_alone(graphcut):
    make_photos("in", 2)
    graphcut("ncut", "in", "-o", "out")
    for path in Path("out").glob("*.png"):
        path.chmod(0o444)
    os.utime("in/1.png", (0, 0))
    result = graphcut("ncut", "in", "-o", "out", "--resume")
    assert "out/1.png is read-only" in result.err and "1 skipped, 1 failed" in result.err


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="changes the user")
def test_another_users_file_is_replaced_only_if_it_may_be_written():
    script = f"""
import os, graphcut_cli
cut = graphcut_cli.mincut([("a", "b")])
cut.save(labels="warm.tsv")
os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})
cut.save(labels="open.tsv")
cut.save(labels="closed.tsv")
"""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        os.chmod(folder, 0o777)
        for name, mode in (("open.tsv", 0o676), ("closed.tsv", 0o644)):
            Path(folder, name).write_text("old")
            Path(folder, name).chmod(mode)
        result = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True)
        files = tree(folder)
        assert b"closed.tsv is read-only" in result.stderr and files["closed.tsv"] == b"old"
        assert files["open.tsv"] == files["warm.tsv"]
        assert stat.S_IMODE(Path(folder, "open.tsv").stat().st_mode) == 0o666


@pytest.mark.parametrize(
    ("name", "wanted"), [("pipe", PARTS), ("p.csv", PARTS.replace(b"\t", b","))]
)
def test_a_named_pipe_is_written_through(write, name, wanted):
    os.mkfifo(name)
    with open(os.open(name, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert not write(labels=name) and pipe.read() == wanted
    assert Path(name).is_fifo()


def test_process_substitution_is_written_through(write):
    reading, writing = os.pipe()
    assert not write(labels=f"/dev/fd/{writing}")
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert pipe.read() == PARTS
    assert "not open" in write(labels="/dev/fd/987")


@pytest.mark.parametrize(
    ("name", "read"), [("pipe", pixels_of), ("p.tif", tifffile.imread), ("p.npy", np.load)]
)
def test_writers_that_seek_reach_a_pipe(graphcut, name, read):
    make_photos(".", 1)
    os.mkfifo(name)
    with open(os.open(name, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert graphcut("ncut", "0.png", "-o", name).status == 0
        content = pipe.read()
    graphcut("ncut", "0.png", "-o", "file.png")
    assert np.array_equal(read(io.BytesIO(content)), pixels_of("file.png"))


def test_a_volume_reaches_a_pipe_as_a_tiff():
    cut = graphcut_cli.cut_out(np.stack([disc()[0]] * 3), axes="ZYX")
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe, ThreadPoolExecutor() as executor:
        content = executor.submit(pipe.read)
        with open(writing, "wb"):
            cut.save(labels=f"/dev/fd/{writing}")
        assert np.array_equal(tifffile.imread(io.BytesIO(content.result())), cut.labels)


@pytest.mark.parametrize("source", ["d/roads.csv", "d"])
def test_standard_output_holds_only_the_file_sent_to_it(roads, source):
    Path("log").write_bytes(b"earlier\n")
    with open("log", "ab") as log:
        command = [*COMMAND, "mincut", source, "-o", "/dev/stdout", "--json", "-q"]
        result = subprocess.run(command, stdout=log, stderr=subprocess.PIPE)
    assert Path("log").read_bytes() == b"earlier\n" + PARTS
    assert json.loads(result.stderr)["value"] == 2


def test_a_closed_standard_output_costs_no_file(roads):
    line = ["sh", "-c", f'"$@" mincut {roads} -o parts.tsv >&-', "sh", *COMMAND]
    assert subprocess.run(line).returncode == 0 and Path("parts.tsv").read_bytes() == PARTS


def test_the_null_device_takes_any_number_of_outputs(graphcut):
    make_photos("in", 2)
    os.symlink(os.devnull, "null")  # a fault would then leave its files here, not in /dev
    result = graphcut("ncut", "in", "-o", "null", "--mask", "null", "--report", "null")
    assert "2 done" in result.err and sorted(os.listdir()) == ["in", "null"]


def test_names_that_differ_in_case_collide_only_where_they_are_one_file(write):
    Path("trial").touch()
    refusal = write(labels="out/a.tsv", cut_edges="out/A.tsv")
    assert "both write" in refusal if Path("TRIAL").exists() else len(tree("out")) == 2
    assert not list(Path().glob(".graphcut*"))


def test_a_file_system_that_ignores_case_is_believed(write, monkeypatch):
    exists = os.path.exists

    def exists_in_any_case(path):
        folder, name = os.path.split(path)
        return exists(folder) and name.lower() in map(str.lower, os.listdir(folder))

    monkeypatch.setattr(collisions.os.path, "exists", exists_in_any_case)
    assert "both write" in write(labels="a.tsv", cut_edges="A.tsv") and os.listdir() == ["d"]
