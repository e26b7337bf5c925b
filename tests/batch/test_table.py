"""`--table`, and the collecting of a run in one file."""

import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
from scipy import ndimage
from skimage.measure import regionprops
from support import disc, make_photos, pixels_of, save, tree

from graphcut_cli.cli import running
from graphcut_cli.imaging.image import Image, Metadata, Spacing
from graphcut_cli.imaging.objects.marks import Identity
from graphcut_cli.imaging.segmentation import Objects
from graphcut_cli.outputs.measurements import measurements
from graphcut_cli.outputs.style import Style
from graphcut_cli.outputs.writing import write_outputs

BOX = "--box", "8,5,56,50"


def objects(labels, samples=None, spacing=None, **others):
    samples = np.ones((*labels.shape, 1), np.uint8) if samples is None else samples
    image = Image(samples=samples, metadata=Metadata(spacing=spacing))
    return Objects(image=image, labels=labels, value=0, node_count=0, edge_count=0, **others)


@pytest.mark.parametrize("blur", [0, 1.5])
@pytest.mark.parametrize("sides", [(1, 1), (0.3, 0.3), (0.5, 2), (3, 0.5, 0.25)])
def test_the_measurements_are_scikit_images(sides, blur):
    """Of parts that touch, have holes and pieces, and skip labels."""
    rng, shape = np.random.default_rng(0), (7, 90, 110)[-len(sides) :]
    field = ndimage.gaussian_filter(rng.normal(size=shape), blur)
    labels = np.where(field > 0, 2 * ndimage.label(field > 0)[0], field < -field.std())
    samples = rng.integers(0, 65536, (*shape, 2), np.uint16)
    spacing = Spacing(sides[-1], sides[-2], sides[0], "micron", "imagej")
    table = pd.DataFrame(measurements(objects(labels.astype(np.int32), samples, spacing)))
    regions, axes = regionprops(labels, samples, spacing=sides), "zyx"[-len(sides) :]
    wanted = {
        "label": ["part"],
        "area": ["area" if len(sides) == 2 else "volume"],
        "num_pixels": ["pixels"],
        "centroid": [f"centroid_{axis}" for axis in axes],
        "bbox": [axis + end for end in "01" for axis in axes],
        "equivalent_diameter_area": ["diameter"],
        "axis_major_length": ["major_axis"],
        **{f"intensity_{name}": [f"{name}_1", f"{name}_2"] for name in ("mean", "min", "max")},
    }
    if len(sides) == 2:
        wanted |= {"axis_minor_length": ["minor_axis"], "eccentricity": ["eccentricity"]}
        turns = np.degrees([region.orientation for region in regions]) - table.orientation
        assert np.allclose(np.sin(np.radians(turns[table.eccentricity > 0.01])), 0, atol=1e-6)
    if len(set(sides)) == 1:
        wanted["perimeter"] = ["perimeter"]
    for name, titles in wanted.items():
        values = np.reshape([region[name] for region in regions], (len(regions), -1))
        assert np.allclose(table[titles], values, atol=1e-6), name
    assert set(table.unit) == {"um"} and np.allclose(table.sum_2, table.mean_2 * table.pixels)


def test_the_perimeter_follows_pixels_that_are_not_square():
    labels = np.zeros((30, 40), np.int32)
    labels[0:11, 3:24] = 1
    labels[(abs(np.indices(labels.shape) - 20)).sum(axis=0) <= 5] = 2
    table = measurements(objects(labels, spacing=Spacing(2, 0.5, None, "mm", "ome")))
    assert table["perimeter"] == pytest.approx([2 * (10 * 0.5 + 20 * 2), 20 * math.hypot(2, 0.5)])
    assert table["on_border"] == [1, 0]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json"])
def test_classes_stay_text(tmp_path, suffix):
    names = ["=SUM(A1)", 'a,"b"\n\tç']
    identities = (*map(Identity, names), Identity(category=0))
    confidence = {"confidence": [0.5, 0.25, 1, 0.75]}
    result = objects(np.array([[1, 2, 3, 4]], np.int32), identities=identities, details=confidence)
    write_outputs({"table": (path := f"{tmp_path}/t{suffix}")}, result, Style())
    separator = "," if suffix == ".csv" else "\t"
    table = pd.read_json(path) if suffix == ".json" else pd.read_csv(path, sep=separator)
    assert table["class"].fillna("").tolist() == [
        "'" * (suffix == ".csv") + names[0],
        names[1],
        "0",
        "",
    ]
    assert table.confidence.tolist() == confidence["confidence"]


def test_no_parts_make_a_table_without_rows(tmp_path):
    result = objects(np.zeros((3, 4), np.int32))
    write_outputs({"table": f"{tmp_path}/t.csv"}, result, Style())
    table = pd.read_csv(tmp_path / "t.csv")
    assert table.empty and "area" in table


def test_one_table_holds_inputs_of_any_channels_and_units(graphcut):
    grey = disc()[0]
    save("in/a.png", np.dstack([grey] * 3))
    deep = np.stack([grey, grey // 2]).astype(np.uint16) * 10
    stated = {"unit": "um", "axes": "CYX"}
    tifffile.imwrite("in/b.tif", deep, imagej=True, resolution=(2, 4), metadata=stated)
    keys = (1, 1, 0, 1, 3076, 0, 1, 9001)
    tags = [(33550, "d", 3, (10, 10, 0)), (33922, "d", 6, (0,) * 6), (34735, "H", 8, keys)]
    tifffile.imwrite("in/c.tif", grey, extratags=tags)
    Path("in/d.png").write_text("no")
    assert graphcut("mincut", "in", *BOX, "--table", "t.csv", "--mask", "masks").status == 1
    table = pd.read_csv("t.csv")
    assert table.input.tolist() == ["in/a.png", "in/b.tif", "in/c.tif"]
    assert table.unit.tolist() == ["pixel", "um", "m"]
    assert (table.area / table.pixels).tolist() == [1, 1 / 8, 100]
    assert table.mean_2[1] == pytest.approx(deep[1][pixels_of("masks/b.png") > 0].mean())
    assert table.mean_red.notna().tolist() == [True, False, False]

    graphcut("mincut", "in", *BOX, "--table", "each/{name}.csv")
    alone = pd.read_csv("each/b.csv")
    assert "input" not in alone and alone.mean_2[0] == table.mean_2[1]


def test_channels_that_the_cut_leaves_out_are_measured_too(graphcut):
    grey = disc()[0]
    np.save("a.npy", np.stack([np.full(grey.shape, 7.5), grey, grey * np.nan]))
    graphcut("mincut", "a.npy", "--axes", "CYX", "--channel", 2, *BOX, "--table", "t.json")
    [row] = pd.read_json("t.json").itertuples()
    assert row.mean_red == 7.5 and 180 < row.mean_green < 200 and math.isnan(row.mean_blue)


def test_a_stopped_run_leaves_no_table_and_resumes_to_the_same_one(graphcut, monkeypatch):
    make_photos("in", 4)
    graphcut("ncut", "in", "--table", "whole/t.json")

    def stop_at_the_third(outcome, *_, **__):
        if outcome.record["input"] == "in/2.png":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(running, "_show", stop_at_the_third)
        assert graphcut("ncut", "in", "--table", "out/t.json").status == 130
    assert os.listdir("out") == [".graphcut-journal"]
    assert "1 done, 3 skipped" in graphcut("ncut", "in", "--table", "out/t.json", "--resume").err
    assert tree("out") == tree("whole")


def test_a_table_among_the_inputs_replaces_only_its_own(graphcut):
    make_photos("in", 2)
    for _ in range(2):
        result = graphcut("ncut", "in", "--table", "in/t.csv", "--json")
        assert result.status == 0 and "centroid" not in result.out
    Path("in/t.csv").write_text("my notes")
    assert graphcut("ncut", "in", "--table", "in/t.csv").is_refusal("in/t.csv", status=2)


def test_a_run_in_which_all_fails_keeps_the_old_table(graphcut):
    Path("out").mkdir()
    Path("out/t.csv").write_text("old")
    assert graphcut("ncut", "a.png", "b.png", "--table", "out/t.csv").status == 1
    assert Path("out/t.csv").read_text() == "old"
