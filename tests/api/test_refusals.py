"""The API refuses what the commands refuse, in its own words, and nothing can crash it."""

import ast
import inspect
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from scipy import sparse
from support import CASES, disc, pixels_of, read_rows, save

import graphcut_cli as gc
from graphcut_cli.api.calling import respelled
from graphcut_cli.files.images.options import ImageOptions
from graphcut_cli.files.networks.options import NetworkOptions
from graphcut_cli.imaging.segments.recipe import GraphRecipe
from graphcut_cli.methods.hcs import HighlyConnected
from graphcut_cli.methods.karger import Karger
from graphcut_cli.methods.ncut import NormalizedCut

PICTURE, INSIDE = disc()
SQUARE = [(0, 1), (1, 2), (2, 3), (3, 0)]
NAN = float("nan")


@pytest.mark.parametrize(
    ("command", "option", "value"),
    [
        ("karger", "failure_probability", 5),
        ("karger", "trials", 0),
        ("karger", "time_limit", float("inf")),
        ("karger", "seed", -1),
        ("karger", "jobs", 0),
        ("ncut", "max_ncut", NAN),
        ("ncut", "max_ncut", -1),
        ("ncut", "parts", 2.5),
        ("ncut", "parts", 0),
        ("ncut", "threshold", 1),
        ("ncut", "criterion", "ratio"),
        ("hcs", "min_weight", NAN),
    ],
)
def test_a_bad_value_is_refused_in_each_caller_s_spelling(graphcut, command, option, value):
    flag = "--" + option.replace("_", "-")
    result = graphcut(command, CASES / "two_nodes.edges", flag, value)
    assert result.is_refusal("-k" if option == "parts" else flag, status=2)
    with pytest.raises(gc.InputError, match=f"^{option} must"):
        getattr(gc, command)(SQUARE, **{option: value})
    with pytest.raises(gc.InputError, match=f"^{option} must"):
        gc.segment(PICTURE, command, **{option: value})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: gc.score(INSIDE, INSIDE, kind="mask"), "kind must be one of labels, masks"),
        (lambda: gc.score(INSIDE), "at least one truth"),
        (lambda: gc.score(INSIDE, INSIDE, INSIDE, kind="masks"), "one truth"),
        (lambda: gc.segment(PICTURE, "hcs", parts=2), "parts would be ignored"),
        (lambda: gc.segment(PICTURE, "hcs", adopt="no"), "adopt must be True or False"),
        (lambda: gc.segment(PICTURE, radius=2), 'need graph="pixels"'),
        (lambda: gc.segment(PICTURE, graph="pixels", radius=0.5), "radius must be at least 1"),
        (lambda: gc.segment(PICTURE, parts=2, max_ncut=1), "parts, max_ncut and threshold"),
        (lambda: gc.segment(PICTURE, page=2), "page=N"),
        (lambda: gc.segment(PICTURE, channel=2), "only 1 channel"),
        (lambda: gc.segment(PICTURE, range=5), "range must be"),
        (lambda: gc.segment(None), "not an image"),
        (lambda: gc.segment("missing.png"), "missing.png: no such file"),
        (lambda: gc.cut_out(PICTURE, box=(1, 2, 3)), "box must be the four numbers"),
        (lambda: gc.cut_out(PICTURE, box=(0, 0, NAN, 9)), "box must be a finite number"),
        (lambda: gc.segment(PICTURE).mask([-1]), "keep must be at least 0"),
        (lambda: gc.segment(PICTURE).cutout(background=(1, 2)), "background must be a colour"),
        (lambda: gc.mincut(SQUARE, flow=True), "flow needs source and sink"),
        (lambda: gc.mincut(SQUARE, format="gml"), "format is for files"),
        (lambda: gc.mincut(SQUARE * 2), 'duplicates="sum", "max" or "min"'),
        (lambda: gc.mincut(SQUARE, "--box", 1), "no node '--box'"),
        (lambda: gc.mincut(5), "cannot be read as a graph"),
    ],
)
def test_bad_calls(call, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        call()


def test_a_missing_file_is_still_python_s_own_error():
    with pytest.raises(FileNotFoundError):
        gc.mincut("missing.csv")


def test_no_message_keeps_a_command_s_spelling():
    package = Path(gc.__file__).parent
    below_the_api = [
        path
        for name in ("core", "files", "imaging", "methods")
        for path in (package / name).rglob("*.py")
    ]
    texts = [
        node.value
        for path in below_the_api
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "`" not in node.value
    ]
    with_flags = [text for text in texts if re.search(r"(^|\s)--[a-z]", text)]
    assert len(with_flags) > 40
    assert [text for text in with_flags if re.search(r"--[a-z]", respelled(text))] == []


def test_notes_are_respelled_and_point_at_the_caller():
    with pytest.warns(gc.Note, match="largest_component=True") as caught:
        gc.mincut([(1, 2), (3, 4)])
    assert caught[0].filename == __file__


def test_help_lists_the_real_options():
    kinds = NormalizedCut, HighlyConnected, Karger, GraphRecipe, ImageOptions, NetworkOptions
    options = {field.name for kind in kinds for field in fields(kind)} - {"all_cuts", "identity"}
    assert set(inspect.signature(gc.segment).parameters) == options | {"image", "method"}


@pytest.mark.parametrize("value", [-1, -(2**31), 2**31 - 1])
def test_labels_out_of_range_reach_no_kernel(value):
    image, graph = gc.segment(PICTURE), gc.mincut(SQUARE)
    image.labels[0, 0] = graph.labels[0] = value
    for use in (image.mask, image.cutout, image.overlay, lambda: graph.cut_edges):
        with pytest.raises(gc.InputError, match="labels must stay"):
            use()


def test_edited_labels_are_used():
    cut = gc.segment(PICTURE)
    cut.labels[cut.labels == 2] = 5
    assert np.array_equal(cut.mask(), cut.labels == 5)


@pytest.mark.parametrize("value", [-1, 4, 10**9])
@pytest.mark.parametrize(
    ("kind", "part"), [("coo", "row"), ("coo", "col"), ("csr", "indices"), ("csc", "indptr")]
)
def test_a_damaged_matrix_is_refused(kind, part, value):
    matrix = sparse.coo_array(np.roll(np.eye(4), 1, 0)).asformat(kind)
    getattr(matrix, part)[1] = value
    with pytest.raises(gc.InputError):
        gc.mincut(matrix)


def test_threads_change_no_global_setting(tmp_path):
    path = save(tmp_path / "a.png", np.tile(INSIDE, (8, 8)))
    before = PIL.Image.MAX_IMAGE_PIXELS, list(warnings.filters)
    with ThreadPoolExecutor(4) as threads:
        scores = [threads.submit(gc.score, path, path) for _ in range(60)]
        while not scores[-1].done():
            assert (PIL.Image.MAX_IMAGE_PIXELS, warnings.filters) == before
    assert {each.result().iou for each in scores} == {1}
    assert (PIL.Image.MAX_IMAGE_PIXELS, warnings.filters) == before


def test_pillow_s_own_limit_is_not_ours(tmp_path, monkeypatch):
    monkeypatch.setattr(PIL.Image, "MAX_IMAGE_PIXELS", 1000)
    assert gc.segment(save(tmp_path / "a.png", PICTURE)).labels.max() == 2


def test_save_writes_what_the_command_writes(graphcut):
    path = save("a.png", PICTURE)
    graphcut("ncut", path, "-o", "l.tif", "--cutout", "c.png", "--background", "red")
    gc.segment(path).save(labels="api/l.tif", cutout="api/c.png", background="red")
    assert all(
        Path(name).read_bytes() == Path("api", name).read_bytes() for name in ("l.tif", "c.png")
    )
    gc.mincut(SQUARE, 0, 2, flow=True).save(flow="f.tsv")
    assert len(read_rows("f.tsv")) == 4
    for paths, words in [
        ({"labels": path}, "replace the input"),
        ({"flow": "f.tsv"}, "no output flow"),
        ({"eigenvectors": "e.npy"}, "eigenvectors=True"),
        ({"labels": "l.jpg"}, "lossy"),
    ]:
        with pytest.raises(gc.InputError, match=words):
            gc.segment(path).save(**paths)
    assert np.array_equal(pixels_of(path), PICTURE)
