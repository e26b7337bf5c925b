from dataclasses import replace

import numpy as np
import pytest
from support import PHOTO, pixels_of

from graphcut_cli.imaging.model import fitted
from graphcut_cli.imaging.objects.confidence import signs_of_success
from graphcut_cli.imaging.objects.evidence import Evidence
from graphcut_cli.imaging.objects.scene import Scene
from graphcut_cli.imaging.regions.border_features import border_features
from graphcut_cli.imaging.regions.pair_features import pair_features
from graphcut_cli.imaging.regions.view import View

PIXELS = pixels_of(PHOTO)[::5, ::5].copy()


@pytest.fixture(scope="module")
def measured():
    view = View(area=6000, superpixels=300, regions=50)
    cues, patches = view.measure([PIXELS])
    marks = np.zeros(PIXELS.shape[:2], np.uint8)
    marks[30, 50:70], marks[2] = 1, 2
    scene, nothing = Scene(PIXELS, marks), np.zeros(marks.size, np.float32)
    evidence = Evidence(scene)
    colors = evidence.from_colors(nothing)
    return {
        "boundary": border_features(cues, patches),
        "same_segment": pair_features(view.judge([PIXELS]).regions, cues.shape),
        "box": colors | evidence.from_box(),
        "clicks": colors | evidence.from_clicks(),
        "confidence": signs_of_success(scene, "box", scene.colors[0] > 0, nothing, nothing),
        "strokes": colors | evidence.from_strokes(),
    }


@pytest.mark.parametrize(
    "name", ["boundary", "same_segment", "box", "strokes", "clicks", "confidence"]
)
def test_a_model_takes_what_is_measured_in_any_order(measured, name):
    model, features = fitted(name), measured[name]
    assert set(model.features) == set(features)
    reordered = dict(reversed(features.items()))
    assert np.array_equal(model.log_odds(reordered), model.log_odds(features))


def test_names_that_do_not_fit_are_noticed(measured):
    model = fitted("box")
    with pytest.raises(ValueError, match="one distinct name"):
        replace(model, features=model.features[1:])
    with pytest.raises(LookupError, match="standardised"):
        model.log_odds(measured["strokes"])
