"""The page in Chromium. `make test-page` runs these."""

import json
import os
import shutil
import signal
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from marking_page import Person, box, chromium, click, output_of, serving, shapes_in
from playwright.sync_api import expect
from support import CASES, PHOTO, disc, make_photos, overlap, pixels_of, save

CUP, SAUCER = [(168, 14), (414, 308)], [(72, 80), (485, 392)]
DISC = [(12, 7), (52, 47)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def mark(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = []
    with ExitStack() as stack:

        def start(*arguments, **options):
            server = stack.enter_context(serving(*arguments))
            people.append(person := Person(browser, server.address, **options))
            stack.callback(person.page.close)
            person.server = server
            return person

        yield start
    for person in people:
        own = (person.server.address.removesuffix("/"), "blob:")
        assert not person.errors and all(url.startswith(own) for url in person.requests)


@pytest.fixture
def discs(mark):
    make_photos("in", 3)
    return mark("in", "--marks", "marks/").wait()


def summary(path):
    return [(each["label"], each["shape_type"], each["group_id"]) for each in shapes_in(path)]


def outlines(person):
    return person.page.inner_html("#outlines")


def test_every_kind_of_mark_is_saved_and_the_command_gives_what_shows(mark):
    person = mark(PHOTO, "--marks", "m.json").wait()
    seen = {outlines(person)}
    for step in [
        lambda: person.drag(*SAUCER).press("r").name("saucer"),
        lambda: person.press("n").name("cup").drag(*CUP),
        lambda: person.press("c").click(280, 250),
        lambda: person.press("1", "x").click(345, 270),
        lambda: person.press("g").drag((100, 220), (110, 260)),
        lambda: person.press("f", "]").drag((440, 150), (460, 170)),
    ]:
        step().wait()
        assert outlines(person) not in seen
        seen.add(outlines(person))
    assert summary("m.json") == [
        ("saucer", "rectangle", 1),
        ("_background_", "point", 1),
        ("_background_", "linestrip", 1),
        ("saucer", "linestrip", 1),
        ("cup", "rectangle", 2),
        ("cup", "point", 2),
    ]
    assert np.allclose(shapes_in("m.json")[0]["points"], SAUCER, atol=1)
    assert shapes_in("m.json")[3]["width"] > shapes_in("m.json")[2]["width"]
    assert person.download("s") == output_of(person.text("#command"))
    assert person.download("t") == output_of(person.text("#command"), "--cutout")
    last = outlines(person)
    person.page.reload()
    assert outlines(person.wait()) == last and person.page.locator("#marks > g").count() == 6


def test_undoing_redoing_and_deleting(discs):
    discs.drag(*DISC).click(30, 27).click(15, 44, button="right").wait()
    all_three = shapes_in("marks/0.json")
    for keys, kept in [
        (["z"], all_three[:2]),
        (["Control+z", "z", "z"], []),
        (["y", "Control+Shift+z", "y", "y"], all_three),
        (["Delete"], all_three[:2]),
        (["Shift+Delete"], []),
        (["ArrowRight"], []),
        (["ArrowLeft"], []),
        (["z", "z"], all_three),
    ]:
        discs.press(*keys).wait()
        assert shapes_in("marks/0.json") == kept
    discs.press("e").click(30, 27).wait().click(30, 7).wait_for_save()
    assert shapes_in("marks/0.json") == all_three[2:]
    expect(discs.page.locator("#hint")).to_contain_text("only background")


def test_a_box_replaces_the_one_under_it_or_starts_another_object(discs):
    discs.drag((5, 5), (50, 50)).drag(*DISC).drag((60, 5), (78, 25)).wait()
    assert summary("marks/0.json") == [("object", "rectangle", 1), ("object", "rectangle", 2)]
    assert shapes_in("marks/0.json")[0]["points"] == [[12, 7], [52, 47]]


def test_a_mark_lands_under_the_pointer_after_zooming_and_panning(discs):
    before = discs.on_screen(30, 27)
    discs.press("+", "Shift+ArrowLeft").page.mouse.move(*discs.on_screen(20, 20))
    discs.page.mouse.wheel(0, -200)
    discs.page.keyboard.down(" ")
    discs.drag((30, 27), (35, 30)).page.keyboard.up(" ")
    assert discs.on_screen(30, 27) != before
    discs.click(30.5, 27.5).wait()
    assert np.allclose(
        [each["points"] for each in shapes_in("marks/0.json")], (30.5, 27.5), atol=0.3
    )
    assert discs.press("0").on_screen(30, 27) == before


def test_the_cut_out_shows_on_white_and_black(discs):
    discs.drag(*DISC).wait().press("v")
    for shade in (255, 0):
        expect(discs.press("v").page.locator("#cutout")).to_be_visible()
        discs.page.screenshot(path="screen.png")
        places = (discs.on_screen(*place) for place in [(70, 50), (32, 27)])
        outside, inside = (pixels_of("screen.png")[int(y), int(x), 0] for x, y in places)
        assert outside == shade and 150 < inside < 230


def test_a_slow_answer_never_replaces_a_newer_one(discs):
    held = []
    discs.page.route("**/draft", lambda route: held.append((route, route.fetch())), times=1)
    discs.drag(*DISC)
    while not held:
        discs.page.wait_for_timeout(20)
    discs.press("z").wait()
    held[0][0].fulfill(response=held[0][1])
    discs.page.wait_for_timeout(300)
    assert outlines(discs) == ""


def test_closing_the_tab_at_once_loses_nothing(discs):
    discs.drag(*DISC).click(30, 27).click(32, 29).page.close()
    for _ in range(100):
        if Path("marks/0.json").exists() and len(shapes_in("marks/0.json")) == 3:
            return
        time.sleep(0.05)
    pytest.fail("the last click was not saved")


def test_a_failed_save_shows_and_can_be_tried_again(discs):
    Path("marks").write_text("in the way")
    expect(discs.drag(*DISC).page.locator("#alert")).to_contain_text("Not saved: cannot write")
    assert discs.text("#command") == ""
    expect(discs.press("ArrowRight").page.locator("#saved")).to_contain_text("not saved")
    os.remove("marks")
    discs.wait().press("ArrowLeft").page.get_by_text("Try again").click()
    expect(discs.page.locator("#saved")).to_have_text("Saved in marks/0.json")
    assert len(shapes_in("marks/0.json")) == 1
    discs.server.send_signal(signal.SIGINT)
    discs.server.wait()
    expect(discs.click(30, 27).page.locator("#alert")).to_contain_text("still running?")


@pytest.mark.parametrize(("choice", "kind"), [("Load that", "point"), ("Replace it", "rectangle")])
def test_a_second_tab_is_not_overwritten_unasked(discs, browser, choice, kind):
    Person(browser, discs.server.address).wait().click(30, 27).wait().page.close()
    expect(discs.drag(*DISC).page.locator("#alert")).to_contain_text("another program or tab")
    assert summary("marks/0.json") == [("object", "point", 1)]
    discs.page.get_by_text(choice).click()
    expect(discs.page.locator("#saved")).to_contain_text("Saved in")
    assert summary("marks/0.json") == [("object", kind, 1)]


def test_a_broken_file_locks_its_image(discs):
    Path("marks").mkdir()
    Path("marks/1.json").write_text("{")
    expect(discs.press("ArrowRight").page.locator("#alert")).to_contain_text("not valid JSON")
    discs.drag(*DISC).press("ArrowRight").wait()
    assert Path("marks/1.json").read_text() == "{"
    expect(discs.page.locator("#alert")).to_be_hidden()


def test_labelmes_own_shapes_take_further_marks(mark):
    corners = [[72, 200], [280, 80], [485, 200], [400, 380], [150, 380]]
    saucer = click(0, 0, "saucer", None) | {"shape_type": "polygon", "points": corners, "x": [1]}
    shapes = [box(168, 14, 414, 308, "cup", None), saucer, {"label": "odd", "points": "none"}]
    Path("m.json").write_text(json.dumps({"shapes": shapes, "flags": {"seen": True}}))
    person = mark(PHOTO, "--marks", "m.json").wait().press("2").click(120, 250).wait()
    first, second, added, last = shapes_in("m.json")
    assert [first, second, last] == [shapes[0], saucer | {"group_id": 2}, shapes[2]]
    assert (added["label"], added["group_id"]) == ("saucer", 2)
    assert person.download("s") == output_of(person.text("#command"))


def test_marks_from_before_the_exif_turn_stay_in_their_frame(mark):
    shutil.copy(CASES / "disc_exif6.jpg", "turned.jpg")
    height, width = pixels_of("turned.jpg").shape[:2]
    Path("m.json").write_text(
        json.dumps({"shapes": [], "imageWidth": width, "imageHeight": height})
    )
    mark("turned.jpg", "--marks", "m.json").wait().click(10.5, 20.5).wait()
    assert np.allclose(shapes_in("m.json")[0]["points"], [(20.5, height - 10.5)], atol=0.6)


def test_a_batch_is_reviewed_worst_first_and_touched_up(mark):
    make_photos("in", 2)
    save("in/2.png", disc(noise=70)[0])
    person = mark("in", "--marks", "fixes/", "--auto").wait()
    assert outlines(person) and person.download("s") == output_of(person.text("#command"))
    expect(person.page.locator("#images .confidence:empty")).to_have_count(0, timeout=120_000)
    person.press("l").wait()
    shown = list(map(float, person.page.locator("#images .confidence").all_text_contents()))
    assert shown == sorted(shown) and person.text("#name") == "2"
    mask = output_of(person.drag(*DISC).wait().text("#command"))
    assert mask == person.download("s") and overlap(pixels_of("masks/2.png") > 0, disc()[1]) > 0.7
    assert person.page.locator("#images .marked .name").all_text_contents() == ["2"]
    assert os.listdir("fixes") == ["2.json"] and person.text("#position") == "1 of 3"


def test_names_stay_text(mark):
    name = "<img src=x onerror=alert(1)> it's $HOME é"
    save(f"in/{name}.png", disc()[0])
    make_photos("in", 1)
    person = mark("in", "--marks", "marks/").wait().press("ArrowRight").wait()
    person.drag(*DISC).press("r").name("<b>zebra</b>").wait()
    assert person.text("#name") == name and person.page.locator("b, [src=x]").count() == 0
    assert summary(f"marks/{name}.json") == [("<b>zebra</b>", "rectangle", 1)]
    assert person.download("s") == output_of(person.text("#command"))
    person.press("z").wait()
    assert summary(f"marks/{name}.json") == [("object", "rectangle", 1)]


@pytest.mark.parametrize("width", [1440, 1024, 600, 380])
def test_nothing_is_wider_than_the_window(mark, width):
    make_photos("in", 1)
    save(f"in/{'0' * 150}.png", disc()[0])
    person = mark("in", "--marks", "marks/", width=width).wait().press("ArrowRight").wait()
    person.drag(*DISC).wait()
    for part in person.page.locator("html, header, aside, footer, #tools").all():
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")


def test_a_box_away_from_an_objects_polygon_or_clicks_starts_another(mark):
    outline = click(0, 0) | {"shape_type": "polygon", "points": [[12, 7], [52, 7], [32, 47]]}
    save("a.png", disc()[0])
    for first in (outline, click(30, 27)):
        Path("m.json").write_text(json.dumps({"shapes": [first]}))
        person = mark("a.png", "--marks", "m.json").wait().drag((60, 5), (78, 25)).wait()
        assert [each["group_id"] for each in shapes_in("m.json")] == [1, 2]
        person.press("z").drag(*DISC).wait()
        assert [each["group_id"] for each in shapes_in("m.json")] == [1, 1]


def test_a_stroke_does_not_cut_across_from_where_it_left_the_image(discs):
    discs.press("-", "-", "f").drag((20, 27), (-8, 27), (-8, -8), (32, -8), (32, 20)).wait()
    across, down = (np.array(each["points"]) for each in shapes_in("marks/0.json"))
    assert np.allclose(across[:, 1], 27, atol=0.5) and np.allclose(down[:, 0], 32, atol=0.5)
    discs.press("z").wait()
    assert shapes_in("marks/0.json") == []


@pytest.mark.parametrize(("typed", "key"), [("background", "Enter"), ("mug", "Escape")])
def test_a_refused_or_abandoned_name_leaves_the_old_one(discs, typed, key):
    discs.drag(*DISC).press("r").name("cup").press("r", *typed, key).wait()
    assert summary("marks/0.json") == [("cup", "rectangle", 1)]
    assert discs.page.input_value("#objects input") == "cup"


def test_each_naming_is_a_step_to_undo(discs):
    discs.drag(*DISC).press("r").name("cup").press("r").name("mug").press("z").wait()
    assert summary("marks/0.json") == [("cup", "rectangle", 1)]


def test_the_hint_says_what_keys_and_clicks_will_do(discs):
    hint = discs.page.locator("#hint")
    expect(hint).to_contain_text("Drag a box")
    discs.drag(*DISC).wait()
    expect(hint).to_contain_text("what is missing")
    for key, words in [("n", "Type its class"), ("Enter", "Drag a box"), ("h", "hidden")]:
        discs.press(key)
        expect(hint).to_contain_text(words)


def test_coming_back_to_the_tab_shows_what_another_program_saved(discs):
    discs.drag(*DISC).wait()
    Path("marks/0.json").write_text(json.dumps({"shapes": [click(30, 27, "theirs")]}))
    discs.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(discs.page.locator("#objects input")).to_have_value("theirs")
    assert discs.wait().download("s") == output_of(discs.text("#command"))


def test_marks_that_are_downloaded_are_a_whole_labelme_file(discs):
    Path("marks").write_text("in the way")
    with discs.drag(*DISC).page.expect_download() as download:
        discs.page.get_by_text("Download the marks").click()
    os.remove("marks")
    discs.page.get_by_text("Try again").click()
    expect(discs.page.locator("#saved")).to_contain_text("Saved in")
    rescued, saved = Path(download.value.path()), Path("marks/0.json")
    assert json.loads(rescued.read_text()) == json.loads(saved.read_text())


def test_the_brush_keys_work_where_they_need_alt(discs):
    before = int(discs.page.input_value("#brush"))
    assert int(discs.press("Control+Alt+]", "Alt+]").page.input_value("#brush")) == before + 6


def test_the_chosen_object_is_in_view_in_a_long_list(discs):
    for step in range(14):
        left, top = 2 + 10 * (step % 7), 2 + 25 * (step // 7)
        discs.drag((left, top), (left + 8, top + 20))
    expect(discs.page.locator("#objects li").nth(13)).to_be_in_viewport(ratio=0.9)


def test_an_image_that_fails_comes_first_with_no_confidence_even_after_a_reload(mark):
    make_photos("in", 2)
    Path("in/2.png").write_text("no")
    person = mark("in", "--marks", "fixes/", "--auto").wait()
    expect(person.page.locator("#images .failed")).to_have_text("2", timeout=120_000)
    person.press("l").page.reload()
    expect(person.page.locator("#images button").first).to_have_text("2")


def test_the_address_works_without_its_last_slash(discs):
    discs.page.goto(discs.server.address.removesuffix("/"))
    expect(discs.page.locator("#name")).to_have_text("0")
