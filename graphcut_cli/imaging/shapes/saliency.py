"""Which of DINOv2's patches show a photo's subject."""

from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats
from graphcut_cli.imaging.filters import blur
from graphcut_cli.imaging.model import Features, family, fitted
from graphcut_cli.imaging.networks.running import Patches


@dataclass(frozen=True)
class Settings:
    """The `thing` and `subject` models are fitted with these: refit them after a change."""

    patches: int = 900
    sharpness: int = 4  # the power of two patches' cosine, in a mean over like patches
    joined_cosine: float = 0.3  # from which two patches are joined, in the graph that is split


SETTINGS = Settings()


def subject_chances(patches: Patches) -> Floats:
    """For each patch, by rows and columns."""
    things = fitted("thing").log_odds(patch_features(patches))
    chances = fitted("subject").probability(subject_features(patches, things))
    return chances.reshape(patches.features.shape[:2])


def patch_features(patches: Patches) -> Features:
    """What each patch shows, which tells a thing, such as a car, from stuff, such as a road."""
    width = patches.features.shape[-1]
    return family("dino", range(width), patches.features.reshape(-1, width).T)


def subject_features(patches: Patches, things: Floats) -> Features:
    """`things` are the patches' log odds of showing one. The rest is about this photo's layout."""
    rows, columns, width = patches.features.shape
    vectors = patches.features.reshape(-1, width)
    cosines = vectors @ vectors.T
    y, x = (axis.ravel() for axis in np.meshgrid(*map(_across, (rows, columns)), indexing="ij"))
    attention = np.log(patches.attention.reshape(len(vectors), -1).T + 0.05)
    focus = patches.attention.mean(axis=2).ravel()
    sides = {
        "top": y == y.min(),
        "bottom": y == y.max(),
        "left": x == x.min(),
        "right": x == x.max(),
    }
    to_sides = np.array(
        [np.sort(cosines[side], axis=0)[-3:].mean(axis=0) for side in sides.values()]
    )
    cues = {
        "thing": things,
        **family("attention", range(len(attention)), attention),
        "focus": np.log(focus + 0.05),
        "like_focus": cosines @ focus**2 / (focus**2).sum() - cosines.mean(axis=0),
        "row": y,
        "off_center": np.hypot(y, x),
        **family("like_side", ("least", "third", "second", "most"), np.sort(to_sides, axis=0)),
        "commonness": cosines.mean(axis=0),
        "split": _split(cosines, focus),
    }
    pooling = np.maximum(cosines, 0) ** SETTINGS.sharpness
    pooling /= pooling.sum(axis=0)
    pooled = family("pooled", cues, np.array(list(cues.values()), np.float32) @ pooling)
    relative = family("relative", cues, map(_standardised, pooled.values()))
    # The likeliest patches show what the rest of the subject looks like.
    lead = np.exp(2 * relative["relative_thing"] + relative["relative_focus"])
    like_lead = cosines @ lead / lead.sum()
    return {
        **cues,
        **pooled,
        **relative,
        "thing_near": blur(things.reshape(rows, columns), 1.5).ravel(),
        "thing_lag": pooled["pooled_thing"] - pooled["pooled_thing"].max(),
        "like_lead": like_lead,
        "relative_like_lead": _standardised(like_lead),
    }


def _across(count: int) -> Floats:
    return np.linspace(-1, 1, count, dtype=np.float32)


def _standardised(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-6)


def _split(cosines: Floats, focus: Floats) -> Floats:
    """Near the normalized cut's eigenvector: the focus, after a random walk has smoothed it."""
    walk = (cosines > SETTINGS.joined_cosine) + np.float32(1e-4)
    walk /= walk.sum(axis=1, keepdims=True)
    values = focus
    for _ in range(20):
        values = _standardised(walk @ values)
    return values
