"""Getting the networks, from a stand-in for Hugging Face on this machine."""

import os
import resource
import subprocess
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import COMMAND, make_photos

from graphcut_cli.files.networks.options import DINO, SAM
from graphcut_cli.files.networks.weights import fetched_weights

CUT = ["mincut", "in/0.png", "--box", "10,5,55,50", "--pretrained"]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        published = DINO if DINO.repository in self.path else SAM
        self.body = (
            b"rubbish" if self.server.is_broken else self.server.files[published].read_bytes()
        )
        self.send_response(200 if self.server.is_up else 403)
        self.send_header("X-Repo-Commit", published.revision)
        self.send_header("ETag", f'"{published.sha256}"')
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.downloads[self.path] += self.path.endswith("safetensors")
        self.wfile.write(self.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A server, and commands that start with empty caches and know no other."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files = {published: fetched_weights(published) for published in (DINO, SAM)}
    server.is_up, server.is_broken, server.downloads = True, False, Counter()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_XET": "1",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    server.start = lambda *words, **more: subprocess.Popen(
        [*COMMAND, *words], env=environment, **pipes, **more
    )
    monkeypatch.chdir(tmp_path)
    make_photos("in", 3)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def result_of(run):
    out, errors = run.communicate()
    assert (run.returncode, errors) == (0, "")
    return out


def refusal_of(run):
    out, errors = run.communicate()
    assert (run.returncode, out, errors.count("\n")) == (1, "", 1), errors
    return errors


def test_many_first_runs_download_once(hub):
    runs = [hub.start(*CUT) for _ in range(3)]
    assert len(set(map(result_of, runs))) == 1
    assert sorted((+hub.downloads).values()) == [1, 1]


def test_a_folder_needs_no_connection_and_mends_itself(hub):
    assert result_of(hub.start("download", "models")) == "models\n"
    hub.is_up = False
    first = result_of(hub.start(*CUT, "--models", "models"))
    [prepared] = Path("models").glob("sam_encoder*.onnx")
    with prepared.open("r+b") as file:
        file.seek(4 << 20)
        file.write(bytes(1 << 20))
    assert result_of(hub.start(*CUT, "--models", "models")) == first
    prepared.unlink()
    os.truncate("models/sam2.1-hiera-tiny/model.safetensors", 5000)
    assert "is damaged" in refusal_of(hub.start(*CUT, "--models", "models"))
    hub.is_up = True
    result_of(hub.start("download", "models"))
    assert result_of(hub.start(*CUT, "--models", "models")) == first


def test_an_empty_folder_fetches_nothing(hub):
    assert "graphcut download" in refusal_of(hub.start(*CUT, "--models", "in"))
    assert not hub.downloads


def test_no_connection_is_told_once_for_a_folder_run(hub):
    hub.is_up = False
    assert "--models FOLDER" in refusal_of(hub.start("mincut", "in", "--auto", "--pretrained"))


def test_a_broken_download_is_not_kept(hub):
    hub.is_broken = True
    assert "known hash" in refusal_of(hub.start(*CUT))
    hub.is_broken = False
    assert float(result_of(hub.start(*CUT))) > 0


def test_a_full_disk_says_how_much_is_needed(hub):
    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    assert "500 MB" in refusal_of(hub.start("download", preexec_fn=cap))
