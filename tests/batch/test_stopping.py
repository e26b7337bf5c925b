"""Drafts, when runs overlap or are told to end; and terminals that lack a letter."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, disc, make_photos, read_rows, save, tree

from graphcut_cli.files import drafts
from graphcut_cli.files.atomic import Transaction

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit patches by fork")

# The command, with a writer that reports its process from the middle of a file, and stays there.
STUCK = """
import os, sys, time
from graphcut_cli.cli.main import main
from graphcut_cli.outputs import images

def stay(file, *_):
    file.write(b"half")
    os.write(1, b"%d\\n" % os.getpid())
    while True:
        time.sleep(0.05)

images.write_mask = stay
sys.exit(main())
"""
OUTPUTS = ["-o", "out/", "--mask", "out/{name}_mask.png", "--report", "out/run.csv"]


def drafts_left():
    return sorted(Path().rglob(".graphcut-draft*"))


@pytest.fixture
def stuck(graphcut):
    make_photos("in", 1)
    runs = []

    def start(source, *before):
        command = [*before, sys.executable, "-c", STUCK, "ncut", source, *OUTPUTS]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        runs.append(run := subprocess.Popen(command, **pipes, start_new_session=True))
        writer = int(run.stdout.readline())
        assert len(drafts_left()) == 3
        return run, writer

    yield start
    for run in runs:
        run.kill()
        run.communicate()


@pytest.mark.parametrize("source", ["in/0.png", "in"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_run_that_is_told_to_end_leaves_no_drafts(stuck, source, name, send):
    run, _ = stuck(source, "env", "--default-signal")
    send(run.pid, signal.Signals[name])
    assert run.communicate()[1].decode() == f"graphcut: stopped by {name}.\n"
    assert run.returncode == 128 + signal.Signals[name] and not os.listdir("out")


def test_a_signal_that_lands_in_a_fork_is_not_lost(graphcut):
    make_photos("in", 1)
    hook = "import os, signal\nos.register_at_fork(before=lambda: signal.raise_signal(15))"
    command = [sys.executable, "-c", hook + STUCK, "ncut", "in", *OUTPUTS]
    run = subprocess.run(command, capture_output=True, timeout=60)
    assert run.stderr == b"graphcut: stopped by SIGTERM.\n" and not drafts_left()


def test_nohup_is_honoured(stuck):
    run, _ = stuck("in", "nohup")
    os.killpg(run.pid, signal.SIGHUP)
    run.terminate()
    assert run.wait() == 128 + signal.SIGTERM


def test_the_drafts_of_a_terminated_worker_are_removed(stuck):
    run, worker = stuck("in")
    os.kill(worker, signal.SIGTERM)
    os.kill(int(run.stdout.readline()), signal.SIGTERM)  # the file is tried again, alone
    assert b"worker died" in run.communicate()[1] and not drafts_left()


def test_drafts_are_removed_only_when_their_run_is_dead(graphcut, stuck):
    run, _ = stuck("in")
    before = drafts_left()
    assert graphcut("ncut", "in", *OUTPUTS, "--resume").status == 0 and drafts_left() == before
    run.kill()
    run.communicate()
    assert graphcut("ncut", "in", *OUTPUTS, "--resume").status == 0 and not drafts_left()


def test_without_locks_a_run_removes_only_its_own_drafts(graphcut, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(drafts.fcntl, "flock", unsupported)
    with Transaction() as transaction, transaction.open("a.tsv") as file:
        file.write(b"whole")
        monkeypatch.setattr(drafts, "_RUN", "another")
        own = Path(f"{drafts._prefix('a.tsv')}-another-0")
        own.touch()
        drafts.remove_abandoned_drafts(["a.tsv"])
    assert Path("a.tsv").read_bytes() == b"whole" and not own.exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"PYTHONIOENCODING": "cp1252"},
        {"PYTHONIOENCODING": "utf-8"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    ],
)
def test_no_name_ends_a_batch_on_any_terminal(graphcut, settings):
    names = ["写真.png", os.fsdecode(b"caf\xe9.png"), "z.png"]
    for name in names:
        save(f"in/{name}", disc()[0])
    for line in ("ncut in -o out --report run.csv", "ncut in -o out --resume", "score out out"):
        run = subprocess.run(
            [*COMMAND, *line.split()], env=os.environ | settings, capture_output=True
        )
        assert run.returncode == 0 and run.stdout.count(b".png\t") == 3, run.stderr
    assert set(tree("out")) == set(names) and len(read_rows("run.csv", ",")) == 3
