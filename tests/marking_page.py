"""Running `graphcut mark`, and using its page in a browser as a person would."""

import http.client
import json
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
COMMAND = [sys.executable, "-P", "-m", "graphcut_cli"]


@contextmanager
def serving(*arguments, folder=None):
    """Yield the process, with the page's `address`. It is stopped as by Ctrl-C."""
    line = [*COMMAND, "mark", *map(str, arguments), "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def heed_interrupts():  # a shell's background job ignores them
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen(line, cwd=folder, preexec_fn=heed_interrupts, **pipes) as process:
        try:
            process.address = process.stdout.readline().strip()
            assert process.address, process.stderr.read()
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.messages = process.stderr.read()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
    assert found, "install Chromium, and put it on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=BROWSER_FLAGS)


class Person:
    """Places are in the image's pixels."""

    def __init__(self, browser, address, width=1440, height=900, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)

    def wait(self):
        """Until the exact cut shows, and is saved."""
        self.page.wait_for_selector("#stage[data-state=exact]:not(.empty)", timeout=120_000)
        return self.wait_for_save()

    def wait_for_save(self):
        self.page.locator("#saved", has_text="Saving").wait_for(state="detached")
        return self

    def on_screen(self, x, y):
        frame = self.page.locator("#sheet").bounding_box()
        zoom = frame["width"] / self.page.locator("#sheet").evaluate("sheet => sheet.offsetWidth")
        return frame["x"] + zoom * x, frame["y"] + zoom * y

    def click(self, x, y, **options):
        self.page.mouse.click(*self.on_screen(x, y), **options)
        return self

    def drag(self, first, *others):
        self.page.mouse.move(*self.on_screen(*first))
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*self.on_screen(*place), steps=4)
        self.page.mouse.up()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def name(self, text):
        self.page.keyboard.type(text)
        return self.press("Enter")

    def text(self, selector):
        return self.page.text_content(selector)

    def download(self, key):
        with self.page.expect_download() as download:
            self.press(key)
        return Path(download.value.path()).read_bytes()


class Client:
    """The page's requests, without the page."""

    def __init__(self, process):
        self.process, self.prefix = process, urlsplit(process.address).path
        self.place, self.version, self.turn = 0, "", 0

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.process.address).netloc)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            is_json = response.headers["Content-Type"] == "application/json"
            return response.status, json.load(response) if is_json else response.read()

    def ask(self, route, body=None):
        return self.request(
            "POST" if body else "GET", self.prefix + route, body and json.dumps(body)
        )

    def open(self):
        opened = self.ask(f"images/{self.place}/marks")[1]
        self.version = opened.get("version", "")
        return opened

    def save(self, shapes, **others):
        self.turn += 1
        size = self.ask(f"images/{self.place}/marks")[1]
        change = {"shapes": shapes, "version": self.version, "tab": "a", "turn": self.turn}
        change |= {"width": size["width"], "height": size["height"]}
        status, reply = self.ask(f"images/{self.place}/marks", change | others)
        self.version = reply.get("version", self.version)
        return status, reply

    def cut(self, step, shapes):
        status, reply = self.ask(f"images/{self.place}/{step}", {"shapes": shapes})
        assert status == 200, reply
        return reply


def click(x, y, label="object", group=1):
    return {"label": label, "points": [[x, y]], "group_id": group, "shape_type": "point"}


def box(left, top, right, bottom, label="object", group=1):
    corners = [[left, top], [right, bottom]]
    return {"label": label, "points": corners, "group_id": group, "shape_type": "rectangle"}


def stroke(points, label="object", group=1):
    return {"label": label, "points": points, "group_id": group, "shape_type": "linestrip"}


def output_of(command, option="--mask"):
    """Run the command that the page shows, and return the file that it writes."""
    *words, _, path = shlex.split(command)[1:]
    subprocess.run([*COMMAND, *words, option, path], check=True, capture_output=True)
    return Path(path).read_bytes()


def shapes_in(path):
    return json.loads(Path(path).read_text("utf-8"))["shapes"]
