"""Runs on a real Dask cluster, on this machine only."""

import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from data_sets import coco, photos, voc, write
from distributed import Client
from filming import film
from support import COMMAND, ROOT, make_photos, save, tree
from threadpoolctl import threadpool_info

from graphcut_cli.batch import remote

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
LOCAL = "--host 127.0.0.1 --scheduler-file scheduler.json --no-dashboard"
# What a server has in the place of this graphcut.
OTHERS = {
    "has no graphcut": "sys.modules['graphcut_cli'] = None",
    "has graphcut 9.9": "import graphcut_cli.version as v; v.VERSION = '9.9'",
    "cannot run": "sys.modules['graphcut_cli.batch.remote'] = None",
}
# Set from a thread that ends, as threadpoolctl lets no other change a living thread's limit.
THREE_THREADS = """
import scipy.linalg, threading, threadpoolctl
setter = threading.Thread(target=threadpoolctl.threadpool_limits, args=[3])
setter.start()
setter.join()  # listing the loaded libraries while another one loads can deadlock
"""


class Cluster:
    def __init__(self):
        self.processes = []
        self.scheduler = self._serve("scheduler --port 0", OTHERS["has no graphcut"])
        with self.client() as client:
            self.address = client.scheduler.address

    def client(self):
        return Client(scheduler_file="scheduler.json", timeout=60, set_as_default=False)

    def add_worker(self, setup=""):
        return self._serve("worker --no-nanny --nthreads 2", setup)

    def wait_for_workers(self, count):
        with self.client() as client:
            client.wait_for_workers(count, timeout=60)

    def run(self, *options):
        """From another folder than the workers', so that relative paths must travel."""
        command = [*COMMAND, "ncut", ".", "-o", "../far", "-q", "--scheduler", self.address]
        self.processes.append(subprocess.Popen([*command, *options], cwd="in", **PIPES))
        return self.processes[-1]

    def _serve(self, role, setup):
        script = f"import sys\n{setup}\nfrom dask.__main__ import main\nmain()"
        options = f"{role} {LOCAL} --dashboard-address 127.0.0.1:0".split()
        self.processes.append(subprocess.Popen([sys.executable, "-c", script, *options], **QUIET))
        return self.processes[-1]


@pytest.fixture
def cluster(graphcut):
    make_photos("in", 40)
    yield (cluster := Cluster())
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(graphcut, cluster):
    workers = [cluster.add_worker() for _ in range(2)]
    cluster.wait_for_workers(2)
    run = cluster.run()
    run.stdout.readline()
    workers[0].kill()
    assert len(run.stdout.readlines()) == 39 and run.wait() == 0
    graphcut("ncut", "in", "-o", "near")
    assert tree("far") == tree("near")


def test_marks_travel_with_their_jobs(graphcut, cluster):
    photos("set/in/a.png")
    cluster.add_worker()
    cluster.wait_for_workers(1)
    os.chdir("set")  # not the workers' folder
    for marks in (write("m.json", coco("a.png")), write("a.xml", voc())):
        for out, more in [("near", []), ("far", ["--scheduler", cluster.address])]:
            outputs = ["--coco", f"{out}/all.json", "--outlines", f"{out}/"]
            command = [*COMMAND, "mincut", "in", "--marks", marks, *outputs, *more]
            subprocess.run(command, check=True)
        assert tree("far") == tree("near") and len(tree("far")) == 2


def test_points_are_cut_and_measured_on_the_workers(graphcut, cluster):
    os.mkdir("points")
    for name in ("a", "b"):
        shutil.copy(ROOT / "examples/shapes.csv", f"points/{name}.csv")
    cluster.add_worker()
    cluster.wait_for_workers(1)
    command = [*COMMAND, "ncut", "points", "--format", "points", "--columns", "x,y", "--table", "-"]
    near, far = (
        subprocess.check_output([*command, "-o", f"{out}/{{name}}.graphml", *more])
        for out, more in [("near", []), ("far", ["--scheduler", cluster.address])]
    )
    assert near == far and near.count(b"\n") == 5
    assert tree("far") == tree("near") and len(tree("far")) == 2


def test_examples_are_learned_on_the_workers(graphcut, cluster):
    tray = runpy.run_path(ROOT / "examples/like/make_images.py")["tray"]
    for seed in range(3):
        save(f"set/in/{seed}.png", tray(seed, 20)[0])
    save("set/labels.png", 3 * tray(0, 20)[1])
    cluster.add_worker()
    cluster.wait_for_workers(1)
    os.chdir("set")
    command = [*COMMAND, "mincut", "in", "--like", "in/0.png", "labels.png", "--instances"]
    for out, more in [("near", []), ("far", ["--scheduler", cluster.address])]:
        outputs = ["--coco", f"{out}/all.json", "--table", f"{out}/all.csv"]
        subprocess.run([*command, *outputs, *more], check=True)
    assert tree("far") == tree("near") and len(tree("far")) == 2


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_lost_scheduler_gets_one_line_and_the_run_can_be_resumed(graphcut, cluster, stop):
    os.mkdir("far")
    os.mkfifo("far/9.png")  # the last output, which holds the run open
    worker = cluster.add_worker()
    cluster.wait_for_workers(1)
    run = cluster.run()
    run.stdout.readline()
    getattr(cluster.scheduler, stop)()
    [line] = run.stderr.readlines()
    assert "lost the Dask scheduler" in line and "--resume" in line and run.wait() == 1
    worker.kill()
    os.remove("far/9.png")
    os.chdir("in")
    result = graphcut("ncut", ".", "-o", "../far", "--resume")
    assert result.status == 0 and "skipped" in result.err and len(tree("../far")) == 40


@pytest.mark.parametrize("problem", OTHERS)
def test_an_unfit_worker_gets_one_line_whether_it_comes_late_or_early(cluster, problem):
    late = cluster.run()
    assert "has no workers" in late.stderr.readline()
    worker = cluster.add_worker(OTHERS[problem])
    late.wait()
    for run in (late, cluster.run()):
        [line] = run.stderr.readlines()
        assert problem in line and "--resume" in line and run.wait() == 1
    assert worker.poll() is None and not tree("far")


def test_a_run_waits_for_a_worker_and_leaves_its_threads_as_they_were(cluster):
    run = cluster.run()
    assert "has no workers" in run.stderr.readline()
    cluster.add_worker(THREE_THREADS)
    assert len(run.stdout.readlines()) == 40 and run.wait() == 0
    with cluster.client() as client:
        [pools] = client.run(threadpool_info).values()
    assert {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"} <= {3}


def test_overlapping_jobs_have_one_thread_until_the_last_one_leaves():
    def threads():
        return {pool["num_threads"] for pool in remote._thread_pools().info()}

    before, jobs = threads(), [remote._ONE_THREAD.held() for _ in range(2)]
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        first.submit(jobs[0].__enter__).result()
        second.submit(jobs[1].__enter__).result()
        first.submit(jobs[0].__exit__, None, None, None).result()
        assert second.submit(threads).result() <= {1}
        second.submit(jobs[1].__exit__, None, None, None).result()
    assert threads() == before


def test_without_dask_the_error_says_how_to_get_it(graphcut, monkeypatch):
    make_photos("in", 1)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert graphcut("ncut", "in", "--scheduler", "127.0.0.1:1").is_refusal("pip install", "cluster")


def test_a_videos_table_is_that_of_a_local_run(cluster, graphcut):
    cluster.add_worker()
    command = "ncut", film("clip.mp4", 20), "--table"
    assert graphcut(*command, "near/t.csv").status == 0
    far = [*COMMAND, *command, "far/t.csv", "--scheduler", cluster.address]
    assert subprocess.run(far, timeout=120, **QUIET).returncode == 0
    assert tree("far") == tree("near")
