import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, disc, make_photos, read_rows, save, tree

from graphcut_cli.batch import job

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the patch by fork")


def test_the_tree_is_mirrored_in_a_stable_order(graphcut):
    names = ["B.PNG", "a b.png", "sub/deep/c.d.jpg", "sub/写真.png"]
    for name in [*names, ".hidden.png", ".cache/e.png"]:
        save(f"in/{name}", disc()[0])
    Path("in/notes.txt").write_text("holiday")
    result = graphcut("ncut", "in", "-o", "out", "--overlay", "previews/{name}.jpg")
    assert result.status == 0 and "passed over 3 files" in result.err
    assert [line.split("\t")[0] for line in result.out.splitlines()] == [
        f"in/{name}" for name in names
    ]
    assert set(tree("out")) == {"B.png", "a b.png", "sub/deep/c.d.png", "sub/写真.png"}
    assert len(tree("previews")) == 4


def test_jobs_do_not_change_a_byte(graphcut):
    make_photos("in", 5)
    one, three = (
        graphcut("ncut", "in", "-o", f"out{jobs}/", "--jobs", jobs).out for jobs in (1, 3)
    )
    assert one == three and tree("out1") == tree("out3")


@pytest.mark.parametrize("pattern", ["in/labels/", "in/{name}_labels.png", "in/"])
def test_a_second_run_passes_over_its_own_outputs(graphcut, pattern):
    save("in/a.jpg", disc()[0])
    first, second = (
        graphcut("ncut", "in", "-o", pattern, "--report", "in/run.csv") for _ in range(2)
    )
    assert first.out == second.out and first.out.count("\n") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o in/", "would replace the input"),
        ("-o out/", "would both write"),
        ("-o one.png", "{name}"),
        ("-o link/", "would replace the input"),
    ],
)
def test_inputs_are_never_replaced_and_collisions_are_refused(graphcut, options, words):
    for name in ("a.jpg", "a.png"):
        save(f"in/{name}", disc()[0])
    os.symlink("in", "link")
    before = tree(".")
    assert (
        graphcut("ncut", "in", *options.split()).is_refusal(words, status=2) and tree(".") == before
    )


def test_marks_are_found_by_name(graphcut):
    make_photos("in", 2)
    Path("in/0.txt").write_text("10,5,55,50")
    result = graphcut("mincut", "in", "--box", "in/{name}.txt", "--mask", "out")
    assert result.status == 1 and "in/1.png: box in/1.txt: no such file" in result.err
    assert set(tree("out")) == {"0.png"}


@pytest.mark.parametrize("report", ["run.csv", "run.json", "run.jsonl"])
def test_a_bad_file_costs_only_itself(graphcut, report):
    make_photos("in", 2)
    Path("=bad\x1b.png").write_text("no")
    result = graphcut("ncut", "=bad\x1b.png", "in", "-o", "out", "--report", report)
    assert result.status == 1 and "=bad\\x1b.png: " in result.err and len(tree("out")) == 2
    if report.endswith("csv"):
        rows = read_rows(report, ",")
        assert rows[0]["input"] == "'=bad\x1b.png"
    else:
        text = Path(report).read_text()
        rows = (
            json.loads(text)
            if report.endswith("json")
            else list(map(json.loads, text.splitlines()))
        )
    assert [bool(row.get("error")) for row in rows] == [True, False, False] and int(
        rows[2]["parts"]
    ) == 2


@needs_fork
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_worker_that_dies_costs_only_its_file(graphcut, monkeypatch, jobs):
    make_photos("in", 6)
    usual = job._run

    def fatal(request, source):
        return (
            os.kill(os.getpid(), signal.SIGKILL) if source.name in "14" else usual(request, source)
        )

    monkeypatch.setattr(job, "_run", fatal)
    result = graphcut("ncut", "in", "-o", "out", "--jobs", jobs)
    assert result.status == 1 and result.err.count("worker died") == 2
    assert set(tree("out")) == {"0.png", "2.png", "3.png", "5.png"}


def test_resume_skips_only_what_still_stands(graphcut):
    make_photos("in", 4)
    command = ["ncut", "in", "-o", "out", "--report", "run.csv", "--resume"]
    first = graphcut(*command)
    assert "4 skipped" in graphcut(*command, "--jobs", 1).err
    Path("out/0.png").unlink()
    Path("out/1.png").write_text("damaged")
    os.utime("in/2.png", (0, 0))
    with open("out/.graphcut-journal", "a") as journal:
        journal.write('\n{"key": "cut sho')
    second = graphcut(*command)
    assert "3 done, 1 skipped" in second.err and second.out == first.out
    assert len(read_rows("run.csv", ",")) == 4
    assert "4 done" in graphcut(*command, "-k", 2).err


@needs_fork
def test_a_full_disk_leaves_no_partial_file(graphcut, monkeypatch):
    make_photos("in", 2)

    def full(file, *_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("graphcut_cli.outputs.images.write_labels", full)
        result = graphcut("ncut", "in", "-o", "out")
    assert result.status == 1 and "no space left" in result.err and not os.listdir("out")
    assert graphcut("ncut", "in", "-o", "out", "--resume").status == 0 and len(tree("out")) == 2


@pytest.mark.parametrize("stop", ["interrupt", "kill", "close the pipe"])
def test_a_stopped_run_is_completed_by_resume(graphcut, stop):
    make_photos("in", 24)
    arguments = ["ncut", "in", "-o", "out", "--report", "run.csv", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments], **pipes, start_new_session=True) as run:
        run.stdout.readline()
        if stop == "close the pipe":
            run.stdout.close()
        elif stop == "kill":
            run.kill()
        else:
            os.killpg(run.pid, signal.SIGINT)
        errors = run.stderr.read()  # ends only when no worker is left
    assert b"Traceback" not in errors and not Path("run.csv").exists()
    assert run.returncode == {"interrupt": 130, "kill": -9, "close the pipe": 1}[stop]
    assert errors == b"" or stop == "interrupt"
    partial = tree("out")
    assert "skipped" in graphcut(*arguments, "--resume").err
    assert len(tree("out")) == len(read_rows("run.csv", ",")) == 24
    assert partial.items() <= tree("out").items() and not list(Path().rglob(".graphcut-draft*"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address space limit")
def test_under_a_memory_cap_large_inputs_fail_alone(graphcut):
    import resource

    make_photos("in", 1)
    Path("in/claims.max").write_text("p max 499000000 499000000\n")
    Path("in/claims.pgm").write_bytes(b"P5 90000 90000 255\n")
    Path("in/huge.pbm").write_bytes(b"P4 20000 20000\n" + bytes(50_000_000))

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (800 << 20, 800 << 20))

    result = subprocess.run([*COMMAND, "ncut", "in", "--json"], capture_output=True, preexec_fn=cap)
    errors = [json.loads(line).get("error", "") for line in result.stdout.splitlines()]
    assert [
        word in error
        for word, error in zip(["", "far more", "limit", "memory"], errors, strict=True)
    ] == [True] * 4
    assert result.returncode == 1 and not errors[0]
