"""Videos and animations, as folders of frames."""

import json
import os
import re
import sys
from itertools import accumulate
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from filming import film, played, scene
from support import make_photos, pixels_of, read_rows, save, tree

from graphcut_cli.files.images import clips, video
from graphcut_cli.files.images.reader import read_image

UNEVEN = list(accumulate([1, 1, 7, 1, 2, 1, 1, 12] * 5))
FILMS = {
    "a.mp4": {},
    "uneven.mp4": {"times": UNEVEN},
    "trimmed.mp4": {"times": range(-3, 37)},
    "uneven.mkv": {"times": UNEVEN},
    "a.MOV": {"codec": "mjpeg", "layout": "yuvj420p"},
    "a.webm": {"codec": "libvpx-vp9", "times": UNEVEN},
    "hevc.mov": {"codec": "libx265", "layout": "yuv420p10le"},
    "a.avi": {},
    "divx.avi": {"codec": "mpeg4"},
    "gaps.avi": {"codec": "mjpeg", "layout": "yuvj420p", "times": UNEVEN},
    "a.ts": {"times": range(1000, 1040)},
    "open_groups.ts": {"codec": "mpeg2video"},
    "a.mpg": {"codec": "mpeg2video"},
    "a.wmv": {"codec": "wmv2"},
    "a.flv": {},
    "a.h264": {},
}


def inputs_of(result):
    return [json.loads(line)["input"] for line in result.out.splitlines()]


@pytest.mark.parametrize("name", FILMS)
def test_frames_in_any_order_are_those_that_a_player_shows(tmp_path, name):
    wanted = played(path := film(tmp_path / name, **FILMS[name]))
    assert clips.open_clip(path).count == len(wanted) > 30
    assert not clips.open_clip(path).is_cut_short
    for index in [*np.random.default_rng(0).permutation(len(wanted)), *range(len(wanted))]:
        assert np.array_equal(read_image(f"{path}/{index + 1}").samples, wanted[index]), index


def test_a_tag_need_not_be_utf8(tmp_path):
    path = Path(film(tmp_path / "a.mp4", 3))
    content = path.read_bytes()
    assert b"Lavf" in content  # the encoder's name
    path.write_bytes(content.replace(b"Lavf", b"L\xe4vf"))
    assert clips.open_clip(str(path)).count == 3


def test_no_frame_is_decoded_from_the_start(tmp_path, monkeypatch):
    clips.open_clip(path := film(tmp_path / "a.mp4", times=UNEVEN))
    decoded, decode = [], video._decoded
    monkeypatch.setattr(video, "_decoded", lambda p: (decoded.append(1) or f for f in decode(p)))
    read_image(f"{path}/38")
    assert len(decoded) <= 8
    for number in range(1, 41):
        read_image(f"{path}/{number}")
    assert len(decoded) <= 48


@pytest.mark.parametrize("turn", [90, 180, -90])
def test_a_phones_video_is_upright(graphcut, turn):
    stored = played(film("a.mov", 12, turn=turn))[9]
    assert graphcut("frame", "a.mov/10", "-o", "f.png").status == 0
    assert np.array_equal(pixels_of("f.png"), np.rot90(stored, turn // 90))


def test_deep_grey_stays_deep(tmp_path):
    samples = read_image(film(tmp_path / "a.mkv", 2, "ffv1", layout="gray16le") + "/2").samples
    assert samples.dtype == np.uint16 and samples.shape == (48, 96, 1)


def test_a_video_is_cut_as_the_folder_of_its_frames(graphcut):
    for number, pixels in enumerate(played(film("clip.mp4", 12)), 1):
        save(f"stills/clip/{number:06}.png", pixels)
    assert graphcut("ncut", "stills", "-o", "wanted/").status == 0
    assert graphcut("ncut", "clip.mp4", "-o", "found", "-j", 2, "--table", "t.tsv").status == 0
    assert tree("found") == tree("wanted") and len(tree("found")) == 12
    assert read_rows("t.tsv")[-1]["input"] == "clip.mp4/000012"
    for one in (["clip.mp4/12"], ["clip.mp4", "--page", 12]):
        assert graphcut("ncut", *one, "-o", "one.png").status == 0
        assert Path("one.png").read_bytes() == tree("found")["clip/000012.png"]


def test_resume_follows_the_video_and_each_frames_marks(graphcut):
    film("clip.mp4", 3)
    Path("boxes/clip").mkdir(parents=True)
    for number in (1, 2, 3):
        Path(f"boxes/clip/00000{number}.txt").write_text("1,2,40,40")
    command = "mincut", "clip.mp4", "--box", "boxes", "--mask", "out/", "--resume"
    assert "3 done" in graphcut(*command).err
    Path("boxes/clip/000002.txt").write_text("1,2,44,40\n")
    assert "1 done, 2 skipped" in graphcut(*command).err
    os.utime("clip.mp4", (1, 1))
    assert "3 done" in graphcut(*command).err


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png", "a.avif"])
def test_an_animation_needs_no_extra(graphcut, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "av", None)
    rest = [PIL.Image.fromarray(scene(9 * number)) for number in range(1, 4)]
    save(f"in/{name}", scene(0), save_all=True, append_images=rest, lossless=True)
    save("in/still.gif", scene(0))
    assert graphcut("ncut", "in", "-o", "out").status == 0
    assert sorted(tree("out")) == [*(f"a/00000{n}.png" for n in (1, 2, 3, 4)), "still.png"]
    for index in (2, 0, 3, 3, 1):
        found = read_image(f"in/{name}/{index + 1}").samples
        assert abs(found - scene(9 * index).astype(int)).mean() < 3


def test_videos_count_only_in_a_folder_with_nothing_else(graphcut):
    film("in/day/clip.mov", 2)
    frames = ["in/day/clip.mov/000001", "in/day/clip.mov/000002"]
    assert inputs_of(graphcut("ncut", "in", "--json")) == frames
    make_photos("in", 1)
    result = graphcut("ncut", "in", "--json")
    assert inputs_of(result) == ["in/0.png"] and "in/day/clip.mov" in result.err


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_truncated_video_gives_its_frames_and_says_so(graphcut, name):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    whole = Path(film(name, 60, "mpeg4" if options else "ffv1", **options)).read_bytes()
    Path(name).write_bytes(whole[: len(whole) * 2 // 3])
    result = graphcut("mincut", name, "--auto", "--mask", "out/")
    assert "cut short" in result.err and "internal" not in result.err
    assert 15 < len(tree("out")) < 60


def test_a_damaged_frame_fails_alone_and_moves_no_other(graphcut):
    wanted = played(film("a.mov", 10, "mjpeg", layout="yuvj420p"))
    content = bytearray(Path("a.mov").read_bytes())
    starts = [found.start() for found in re.finditer(b"\xff\xd8", content)]
    content[starts[6] : starts[7]] = bytes(starts[7] - starts[6])
    Path("b.mov").write_bytes(content)
    result = graphcut("ncut", "b.mov")
    assert "b.mov/000007: the video is damaged" in result.err and "9 done, 1 failed" in result.err
    assert np.array_equal(read_image("b.mov/8").samples, wanted[7])


def test_what_cannot_be_read_gets_one_line(graphcut, monkeypatch):
    film("a.mp4", 3)
    Path("bad.mp4").write_bytes(Path("a.mp4").read_bytes()[:600])
    assert graphcut("ncut", "bad.mp4", "-q").is_refusal("bad.mp4", "damaged")
    assert graphcut("ncut", "missing.mp4/3").is_refusal("missing.mp4")
    for number in (0, 4):
        assert graphcut("ncut", f"a.mp4/{number}").is_refusal("3 frames", "from 1")
    assert graphcut("frame", "a.mp4", "-o", "f.png").is_refusal("3 frames", "a.mp4/1")
    monkeypatch.setitem(sys.modules, "av", None)
    assert graphcut("ncut", "bad.mp4", "-o", "out/").is_refusal("[video]")


def test_a_frame_does_not_replace_its_animation(graphcut):
    save("a.png", scene(0), save_all=True, append_images=[PIL.Image.fromarray(scene(5))])
    for command in ("frame", "ncut"):
        assert graphcut(command, "a.png/1", "-o", "a.png").is_refusal("replace", status=2)


@pytest.mark.parametrize(
    ("shape", "dtype"), [((9, 12, 3), "u2"), ((9, 12), "i8"), ((9, 12), "i4"), ((20, 20, 5), "u1")]
)
def test_a_frame_that_a_png_cannot_hold_needs_a_tiff(graphcut, shape, dtype):
    np.save("a.npy", samples := np.full(shape, np.iinfo(dtype).max, dtype))
    assert graphcut("frame", "a.npy", "-o", "a.png").is_refusal("cannot hold", ".tif")
    assert graphcut("frame", "a.npy", "-o", "a.tif").status == 0
    assert np.array_equal(read_image("a.tif").samples, np.atleast_3d(samples))


def test_frames_from_python(tmp_path):
    from graphcut_cli import cut_out, frame, frames

    paths = frames(path := film(tmp_path / "a.mp4", 5))
    assert np.array_equal(list(map(frame, paths)), played(path))
    assert cut_out(paths[4], box=(2, 2, 40, 40)).table()["x0"] == [8]
