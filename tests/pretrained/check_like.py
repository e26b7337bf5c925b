"""`--like` with the real networks, against the model-labelled maps of the bundled photos."""

import numpy as np
import pytest
from support import PHOTO, ROOT, overlap, pixels_of, save, tree

import graphcut_cli as gc

pytestmark = pytest.mark.filterwarnings("ignore::graphcut_cli.Note")
VIEW = np.s_[10:, :60:-1]


def parts(name, *numbers):
    return np.isin(pixels_of(ROOT / f"tests/quality/truth/{name}.png"), numbers)


def test_an_object_is_found_in_another_view_and_not_in_another_photo():
    cup = parts("coffee", 5, 6, 7)
    learned = gc.learn([(PHOTO, cup)], pretrained=True)
    found = gc.cut_out(pixels_of(PHOTO)[VIEW], like=learned, pretrained=True)
    assert overlap(found.mask(), cup[VIEW]) > 0.9 and found.confidence[0] > 0.7
    absent = gc.cut_out(ROOT / "images/chelsea.jpg", like=learned, pretrained=True)
    assert not absent.labels.any() and absent.confidence[0] < 0.25
    with pytest.raises(gc.InputError, match="both"):
        gc.cut_out(PHOTO, like=learned)


def test_several_labels_keep_their_numbers():
    photo = pixels_of(ROOT / "images/astronaut.jpg")
    labels = 4 * parts("astronaut", 5, 6, 7, 8, 10, 11) + 9 * parts("astronaut", 9)
    found = gc.cut_out(photo[:, ::-1], like=[(photo, labels)], pretrained=True).labels[:, ::-1]
    assert all(overlap(found == each, labels == each) > 0.8 for each in (4, 9))


def test_a_folder_is_the_same_on_any_number_of_workers(graphcut):
    save("cup.png", parts("coffee", 5, 6, 7))
    save("in/a.png", pixels_of(PHOTO)[VIEW])
    save("in/b.png", pixels_of(PHOTO)[20:, 30:])
    for jobs in (2, 1):
        arguments = "--like", PHOTO, "cup.png", "--pretrained", "--mask", f"{jobs}/"
        assert graphcut("mincut", "in", *arguments, "--jobs", jobs).status == 0
    assert pixels_of("1/a.png").any() and tree("1") == tree("2")
