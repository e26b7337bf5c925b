"""`graphcut mark` without a browser."""

import http.client
import io
import json
import os
import signal
import socket
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import PIL.Image
import pytest
from marking_page import Client, box, click, output_of, serving, shapes_in, stroke
from support import PHOTO, ROOT, disc, make_photos, overlap, pixels_of, save

from graphcut_cli.files.images.reader import read_image
from graphcut_cli.page.server import LARGEST_REQUEST

CUP = [box(168, 14, 414, 308, "cup"), click(290, 150, "cup")]
SAUCER = [box(72, 80, 485, 392, "saucer", 2), stroke([[20, 20], [120, 40]], "_background_", 2)]
DISC = [box(12, 7, 52, 47)]


@pytest.fixture
def mark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:
        yield lambda *arguments: Client(stack.enter_context(serving(*arguments)))


@pytest.fixture
def discs(mark):
    make_photos("in", 3)
    return mark("in", "--marks", "marks/")


def as_pixels(content):
    return pixels_of(io.BytesIO(content))


@pytest.mark.parametrize(
    "options", [[], ["--auto"], ["--channel", "3", "--range", "10,240"], ["--like", PHOTO, "m.png"]]
)
def test_the_shown_command_gives_the_same_bytes_whatever_came_before(mark, options):
    save("m.png", np.uint8(255) * (pixels_of(PHOTO)[..., 2] > 140))
    client = mark(PHOTO, "--marks", "my marks/{name}.json", *options)
    steps = [CUP[1:], CUP[1:] + SAUCER, [*CUP[1:], click(345, 270, "_background_"), *SAUCER]]
    masks = set()
    for shapes in [*steps, steps[0]]:
        command = client.save(shapes)[1]["command"]
        masks.add(mask := client.cut("mask", shapes))
        assert mask == output_of(command)
    assert len(masks) > 1
    assert client.cut("cutout", shapes) == output_of(command, "--cutout")


@pytest.mark.parametrize("options", [[], ["--auto"]])
def test_a_large_photo_gets_a_draft_that_is_like_its_cut(mark, options):
    save("large.jpg", disc(1200, 1600)[0])
    client, shapes = mark("large.jpg", "--marks", "m.json", *options), [click(640, 540)]
    client.cut("cut", [])
    draft, exact = client.cut("draft", shapes), client.cut("cut", shapes)
    assert (draft["isExact"], exact["isExact"]) == (False, True)
    for reply in (draft, exact):
        ring = np.reshape(reply["outlines"]["1"][0], (-1, 2))
        assert np.allclose([ring.min(0), ring.max(0)], [(316, 216), (964, 864)], atol=6)


def test_only_the_page_itself_is_answered(discs):
    token = discs.prefix
    assert discs.request("GET", token)[0] == 200
    assert discs.request("GET", token, Host="localhost:9000")[0] == 200  # through a tunnel
    for path in ["/", "/main.js", "/images/0/picture", f"{token[:-2]}/", f"/x{token}"]:
        assert discs.request("GET", path)[0] == 403
    for host in ["example.com", "127.0.0.1.example.com", ""]:
        assert discs.request("GET", token, Host=host)[0] == 403
    assert discs.request("POST", f"{token}images/0/marks", b"{}", Origin="null")[0] == 403
    for route in ["../server.py", "in/0.png", "images/3/picture", "images/-1/picture"]:
        assert discs.request("GET", token + route)[0] == 404
    assert urlsplit(discs.process.address).hostname == "127.0.0.1"


def test_bad_requests_are_refused_and_write_nothing(discs):
    route, too_long = f"{discs.prefix}images/0/marks", {"Content-Length": LARGEST_REQUEST + 1}
    assert discs.request("POST", route, b"", **too_long)[0] == 413
    for body in [b"{", b"[]", b"\xff", b"{}", b'{"shapes": []}', b'{"shapes": [1]}']:
        assert discs.request("POST", route, body)[0] in (400, 422)
    assert not Path("marks").exists()


def test_a_file_from_labelme_keeps_all_that_is_not_ours(discs):
    theirs = box(12, 7, 52, 47, "円盤", None) | {"description": "x", "id": 2**60 + 1}
    document = {
        "version": "5.2.1",
        "flags": {"seen": True},
        "shapes": [theirs],
        "imageData": "QQ==",
    }
    Path("marks").mkdir()
    Path("marks/0.json").write_text(json.dumps(document), "utf-8-sig")
    opened = discs.open()
    assert opened["owners"] == [1] and "imageData" not in opened["document"]
    discs.save([theirs | {"id": float(2**60)}, click(30, 27)])  # as JavaScript returns it
    assert json.loads(Path("marks/0.json").read_bytes()) == document | {
        "shapes": [theirs, click(30, 27)]
    }


def test_a_new_file_leads_labelme_to_its_image(discs):
    discs.save(DISC)
    document = json.loads(Path("marks/0.json").read_bytes())
    assert Path("marks", document["imagePath"]).samefile("in/0.png")
    assert (document["imageWidth"], document["imageHeight"], document["imageData"]) == (
        80,
        60,
        None,
    )


@pytest.mark.parametrize("text", ['{"shapes": [', '{"images": []}', "", '{"shapes": [[NaN]]}'])
def test_a_broken_file_is_named_and_never_replaced(discs, text):
    Path("marks").mkdir()
    Path("marks/0.json").write_text(text)
    assert "marks/0.json" in discs.open()["problem"]
    assert discs.save(DISC, overrules=True)[0] == 422
    assert Path("marks/0.json").read_text() == text


def test_a_change_from_elsewhere_is_replaced_only_on_request(discs):
    discs.save(DISC)
    assert discs.save([], tab="another", version="")[0] == 409
    Path("marks/0.json").write_text('{"shapes": [], "by": "labelme"}')
    assert discs.save(DISC)[0] == 409 and shapes_in("marks/0.json") == []
    assert discs.save(DISC, overrules=True)[0] == 200 and shapes_in("marks/0.json") == DISC


def test_a_late_save_does_not_undo_a_newer_one(discs):
    assert discs.save(DISC, turn=2, version="")[0] == discs.save([], turn=1, version="")[0] == 200
    assert shapes_in("marks/0.json") == DISC


def test_a_failed_save_is_told_on_the_page_and_at_the_end(discs):
    discs.save([])
    os.chmod("marks/0.json", 0o444)
    status, reply = discs.save(DISC)
    assert status == 422 and "read-only" in reply["error"]
    assert discs.cut("cut", DISC)["outlines"]
    discs.process.send_signal(signal.SIGINT)
    assert discs.process.wait() == 1 and "not saved" in discs.process.stderr.read()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_among_saves_leaves_the_last_one_whole(discs, stop):
    saved = []

    def keep_saving():
        with suppress(OSError, http.client.HTTPException):
            while discs.save([click(30, 27)] * (500 + len(saved)))[0] == 200:
                saved.append(500 + len(saved))

    (saver := threading.Thread(target=keep_saving)).start()
    while len(saved) < 3 and saver.is_alive():
        time.sleep(0.01)
    discs.process.send_signal(stop)
    assert discs.process.wait() == (0 if stop == signal.SIGINT else 143)
    saver.join()
    assert len(shapes_in("marks/0.json")) - saved[-1] in (0, 1)
    assert os.listdir("marks") == ["0.json"] and "Traceback" not in discs.process.stderr.read()


def test_a_folder_is_rated_as_mincut_rates_it(mark, graphcut):
    make_photos("in", 2)
    save("in/2.png", disc(noise=70)[0])
    client = mark("in", "--marks", "marks", "--auto")
    while (progress := client.ask("progress")[1])["isRanking"]:
        time.sleep(0.1)
    records = map(json.loads, graphcut("mincut", "in", "--auto", "--json").out.splitlines())
    assert progress["confidences"] == [record["confidence"][0] for record in records]


def test_images_show_as_the_commands_see_them(mark):
    import pillow_heif

    grey = disc()[0]
    save("in/deep.png", grey.astype(np.uint16) * 9)
    save("in/clear.png", np.dstack([grey] * 3 + [np.uint8(255) * (grey > 60)]))
    pillow_heif.from_pillow(PIL.Image.fromarray(grey).convert("RGB")).save("in/phone.heic")
    paths = [*sorted(Path("in").iterdir()), ROOT / "tests/cases/disc_exif6.jpg"]
    client = mark(*paths, "--marks", "marks/")
    for place, path in enumerate(paths):
        shown, image = as_pixels(client.ask(f"images/{place}/picture")[1]), read_image(path)
        assert np.array_equal(shown[..., :3], image.picture)
        assert image.opacity is None or np.array_equal(shown[..., 3], image.opacity)


def test_an_animation_is_a_folder_of_frames(mark):
    first, second = (PIL.Image.fromarray(disc(seed=seed)[0]) for seed in range(2))
    first.save("clip.gif", save_all=True, append_images=[second])
    client = mark("clip.gif", "--marks", "marks/")
    assert client.ask("overview")[1]["names"] == ["clip/000001", "clip/000002"]
    client.place = 1
    mask = output_of(client.save(DISC)[1]["command"])
    assert mask == client.cut("mask", DISC) and overlap(as_pixels(mask) > 0, disc()[1]) > 0.9
    assert shapes_in("marks/clip/000002.json") == DISC


def test_a_broken_image_costs_only_itself(discs):
    Path("in/0.png").write_text("no")
    assert discs.ask("images/0/marks")[0] == 422 and discs.ask("images/1/marks")[0] == 200


@pytest.mark.parametrize(
    ("arguments", "words", "status"),
    [
        ("in --marks one.json", "folder or a pattern", 2),
        ("in --marks {name}.txt", "end in .json", 2),
        ("in/0.png other/0.png --marks m/", "both write", 2),
        ("in/9.png --marks m/", "no such file", 1),
        ("roads.csv --marks m/", "not an image", 1),
        ("in --marks roads.csv/", "roads.csv is a file, not a folder", 2),
        ("- --marks m/", "standard input", 2),
        ("in", "--marks", 2),
        ("in --marks m/ --auto --like in/0.png in/1.png", "drop --auto", 2),
    ],
)
def test_what_cannot_work_is_refused_at_once(graphcut, arguments, words, status):
    make_photos("in", 2)
    make_photos("other", 1)
    Path("roads.csv").write_text("a,b\n")
    assert graphcut("mark", *arguments.split(), "--no-browser").is_refusal(words, status=status)


def test_a_port_that_is_taken_is_named(graphcut):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = graphcut("mark", PHOTO, "--marks", "m/", "--port", taken.getsockname()[1])
    assert result.is_refusal("cannot listen on port")


def test_every_file_of_the_page_is_installed(discs):
    for path in (ROOT / "graphcut_cli/page/static").iterdir():
        assert discs.ask(path.name) == (200, path.read_bytes())
