"""Checks on public files that the repository does not hold. Run by `make test-data DATA=...`."""

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from support import read_rows

from graphcut_cli.feedback import InputError
from graphcut_cli.files.images.reader import read_image


@pytest.fixture
def data(request):
    return request.config.invocation_params.dir / request.config.getoption("data")


def pytest_generate_tests(metafunc):
    data = metafunc.config.getoption("data")
    if "graph" in metafunc.fixturenames:
        metafunc.parametrize(
            "graph", read_rows(data / "graphs/expected.tsv"), ids=lambda row: row["file"]
        )
    if "picture" in metafunc.fixturenames:
        paths = sorted(path for path in data.resolve().glob("images/*/*") if path.name != "LICENSE")
        metafunc.parametrize("picture", paths, ids=lambda path: path.name)


def shown_by_pillow(picture):
    """RGBA, or for deep data one grey channel."""
    picture = PIL.ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        return np.asarray(picture, float)
    return np.asarray(
        (picture.convert("RGB") if picture.mode == "LAB" else picture).convert("RGBA")
    )


def test_real_image(graphcut, picture):
    with PIL.Image.open(picture) as opened:
        if getattr(opened, "n_frames", 1) > 1:
            with pytest.raises(InputError, match="--page"):
                read_image(str(picture))
            return
        shown = shown_by_pillow(opened)
    image = read_image(str(picture))
    assert graphcut("ncut", picture, "-o", "labels.npy").status == 0
    labels = np.load("labels.npy")
    assert labels.shape == shown.shape[:2]
    if shown.ndim == 2:
        seen = labels > 0
        assert np.isnan(shown[~seen]).all() or "transparency" in opened.info
        assert np.corrcoef(shown[seen], image.picture[seen][:, 0])[0, 1] > 0.99
    else:
        assert np.array_equal(labels > 0, shown[..., 3] > 0)
        assert np.abs(image.picture - shown[..., :3].astype(int))[labels > 0].max() <= 1


def test_real_graph(graphcut, data, graph):
    record = graphcut(
        "mincut", data / "graphs" / graph["file"], *graph["options"].split(), "--json"
    ).json
    assert (record["nodes"], record["edges"]) == (int(graph["nodes"]), int(graph["edges"]))
    assert record["value"] == pytest.approx(float(graph["value"]), rel=1e-9, abs=0)


@pytest.mark.parametrize("command", ["mincut", "karger", "karger-stein"])
def test_every_bridge_of_the_power_grid_is_listed(graphcut, data, command):
    record = graphcut(command, data / "graphs/power.graph", "--all", "cuts.tsv", "--json").json
    assert record["cuts"] == len({row["cut"] for row in read_rows("cuts.tsv")}) == 1611
