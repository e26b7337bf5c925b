import subprocess
import sys

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
import tifffile
from scipy import ndimage
from support import ROOT, overlap, pixels_of, save

import graphcut_cli as gc
from graphcut_cli.files.images.reader import read_image
from graphcut_cli.imaging.matting import matte, solving
from graphcut_cli.imaging.matting.band import Band, padded, unpadded
from graphcut_cli.imaging.matting.mixes import distances

BROWN, SIDE, BOX = np.array([150, 80, 40]), 200, (15, 15, 185, 185)


def drawn(hairs):
    """A disc's true opacity, with or without fur."""
    rng, fine = np.random.default_rng(0), PIL.Image.new("L", (4 * SIDE,) * 2)
    pen = PIL.ImageDraw.Draw(fine)
    pen.circle((400, 400), 230, 255)
    for angle in rng.uniform(0, 2 * np.pi, hairs):
        ends = (
            400
            + 400j
            + np.exp(1j * (angle + rng.normal(0, 0.05, 2))) * (220, rng.uniform(250, 300))
        )
        pen.line(ends.view(float).tolist(), 255, 2)
    return np.asarray(fine.reduce(4)) / 255


def photo_of(opacity):
    rng, share = np.random.default_rng(1), opacity[..., None]
    sky = np.linspace((70, 150, 230), (120, 200, 180), len(opacity))[:, None]
    mixed = share * BROWN + (1 - share) * sky + rng.normal(0, 2, (*opacity.shape, 3))
    return mixed.clip(0, 255).round().astype(np.uint8)


def trimap_of(opacity):
    sure = [
        ndimage.binary_erosion(opacity == side, iterations=4, border_value=1) for side in (0, 1)
    ]
    return np.select(sure, [0, 255], 128).astype(np.uint8)


FUR, DISC = drawn(500), drawn(0)


@pytest.mark.parametrize("marks", [{"trimap": trimap_of(FUR)}, {"box": BOX}, {}])
def test_fur_gets_its_opacity_and_loses_the_sky(marks):
    cut = gc.cut_out(photo_of(FUR), **marks)
    assert np.abs(cut.alpha() - FUR).sum() < 0.35 * np.abs(cut.mask() - FUR).sum()
    for shade in (0, 255):
        wanted = FUR[..., None] * BROWN + (1 - FUR[..., None]) * shade
        soft, hard = (cut.cutout(background=(shade,) * 3, hard=each) for each in (False, True))
        edge = (FUR > 0) & (FUR < 1)
        assert np.abs(soft - wanted)[edge].mean() < 0.3 * np.abs(hard - wanted)[edge].mean()


def test_kept_segments_get_it_too():
    cut = gc.segment(photo_of(FUR), parts=2)
    assert np.abs(cut.alpha() - FUR).sum() < 0.7 * np.abs(cut.mask() - FUR).sum()


def test_a_crisp_edge_stays_narrow():
    cut = gc.cut_out(photo_of(DISC), box=BOX)
    alpha, near = cut.alpha(), ndimage.binary_dilation((DISC > 0) & (DISC < 1), iterations=2)
    assert np.abs(alpha - DISC)[~near].max() < 0.02
    assert overlap(alpha > 0.5, DISC > 0.5) > 0.995
    assert np.array_equal(cut.cutout()[alpha == 1][:, :3], photo_of(DISC)[alpha == 1])
    assert not cut.cutout()[alpha == 0].any()


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.87, 0.68)])
def test_a_texture_in_shades_of_one_colour_is_not_seen_through(tint):
    relief = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=DISC.shape), 1)
    coin = (90 + DISC * (80 + 90 * relief)).clip(0, 255)
    cut = gc.cut_out(np.rint(coin[..., None] * tint).astype(np.uint8), box=BOX)
    cut.labels = (DISC > 0.5).astype(np.int32)
    inner = ndimage.binary_erosion(DISC == 1, iterations=2)
    assert (1 - cut.alpha()[inner]).sum() < 10


def test_white_on_white_has_no_specks_or_pinholes():
    noise = np.random.default_rng(0).normal(0, 1.5, (SIDE, SIDE, 3))
    shades = 250 - DISC[..., None] * (6, 7, 10) + noise
    cut = gc.cut_out(shades.clip(0, 255).round().astype(np.uint8), box=BOX)
    cut.labels = (DISC > 0.5).astype(np.int32)
    near = ndimage.binary_dilation((DISC > 0) & (DISC < 1), iterations=3)
    assert np.abs(cut.alpha() - DISC)[~near].sum() < 2


def test_a_veil_is_solved_from_a_trimap():
    veil = np.maximum(DISC, np.pad(np.full((150, 150), 0.4), 25))
    alpha = gc.cut_out(photo_of(veil), trimap=trimap_of(veil)).alpha()
    assert np.abs(alpha - veil)[veil == 0.4].mean() < 0.1


def test_marks_hold():
    strokes = np.zeros(FUR.shape, np.uint8)
    strokes[100, 30:50], strokes[30:50, 100] = 1, 2
    alpha = gc.cut_out(photo_of(FUR), box=(32, 15, 165, 185), scribbles=strokes).alpha()
    assert (alpha[strokes == 1] == 1).all() and not alpha[strokes == 2].any()
    assert not alpha[:, 165:].any()
    trimap = trimap_of(FUR)
    alpha = gc.cut_out(photo_of(FUR), trimap=trimap).alpha()
    assert np.array_equal(alpha[trimap != 128], trimap[trimap != 128] / 255)


@pytest.mark.parametrize("smooth", [False, True])
def test_flat_art_keeps_exactly_its_own_edge(smooth):
    share = (DISC if smooth else DISC > 0.5)[..., None]
    logo = np.rint(share * BROWN + (1 - share) * 255).astype(np.uint8)
    cut = gc.cut_out(logo)
    assert np.abs(cut.alpha() - share[..., 0]).max() <= 0.02 * smooth
    assert np.abs(cut.cutout(background="black") - share * BROWN).max() <= 4 * smooth


def test_detail_that_the_working_size_lacks_comes_from_the_picture(monkeypatch):
    monkeypatch.setattr(matte, "SETTINGS", matte.Settings(trimap_area=70 * 70))
    cut = gc.cut_out(photo_of(FUR), trimap=trimap_of(FUR))
    assert np.abs(cut.alpha() - FUR).sum() < 0.45 * np.abs(cut.mask() - FUR).sum()


def test_an_images_own_transparency_is_kept():
    own = np.rint(255 * FUR).astype(np.uint8)
    cut = gc.cut_out(PIL.Image.fromarray(np.dstack([photo_of(FUR), own])), box=BOX)
    assert np.array_equal(cut.cutout()[..., 3], own * cut.mask())


@pytest.mark.parametrize("seed", range(40))
def test_any_mask_of_any_size_gets_an_opacity(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 2, 3, 5, 9, 40], 2)
    pixels = rng.integers(0, rng.choice([1, 3, 256]), (*shape, 3)).astype(np.uint8)
    trimap = rng.choice([0, 128, 255], shape).astype(np.uint8)
    has_trimap = seed % 2 and 0 in trimap and 255 in trimap
    cut = gc.cut_out(PIL.Image.fromarray(pixels), **({"trimap": trimap} if has_trimap else {}))
    cut.labels = (rng.random(shape) < rng.choice([0.02, 0.5, 0.98])).astype(np.int32)
    alpha = cut.alpha()
    assert alpha.shape == tuple(shape) and 0 <= alpha.min() <= alpha.max() <= 1


def test_the_solver_matches_the_papers_matrix():
    rng = np.random.default_rng(0)
    pixels, guess = rng.integers(0, 256, (7, 8, 3)).astype(np.uint8), rng.random((7, 8))
    unknown, matrix = rng.random((7, 8)) < 0.7, np.zeros((56, 56))
    for row, column in np.ndindex(5, 6):
        window = np.arange(56).reshape(7, 8)[row : row + 3, column : column + 3].ravel()
        colors = pixels.reshape(-1, 3)[window] - pixels.reshape(-1, 3)[window].mean(axis=0)
        inverse = np.linalg.inv(colors.T @ colors + solving.SETTINGS.ridge**2 * np.eye(3))
        matrix[np.ix_(window, window)] += np.eye(9) - 1 / 9 - colors @ inverse @ colors.T
    free, trust = unknown.ravel(), rng.uniform(0.01, 1, unknown.sum())
    system = matrix[np.ix_(free, free)] + np.diag(trust)
    load = trust * guess[unknown] - matrix[np.ix_(free, ~free)] @ guess[~unknown]
    band, plane = Band(padded(pixels), padded(unknown)), padded(guess.astype(np.float32))
    found = band.laid_on(plane, solving.minimum(band, plane, trust.astype(np.float32), 200))
    assert np.allclose(unpadded(found)[unknown], np.linalg.solve(system, load), atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_distances_are_scipys(seed):
    seeds = np.random.default_rng(seed).random((40, 50)) < 0.01
    assert np.abs(distances(seeds) - ndimage.distance_transform_edt(~seeds)).max() < 0.5


def test_the_outputs_agree(graphcut):
    save("a.png", photo_of(FUR))
    graphcut(
        "mincut", "a.png", "--auto", "--cutout", "c.png", "--alpha", "o.png", "--mask", "m.png"
    )
    graphcut("mincut", "a.png", "--auto", "--alpha", "o.npy")
    graphcut("mincut", "a.png", "--auto", "--alpha", "h.png", "--hard")
    assert np.array_equal(pixels_of("c.png")[..., 3], pixels_of("o.png"))
    assert np.allclose(np.load("o.npy"), pixels_of("o.png") / 255)
    assert (
        np.unique(pixels_of("m.png")).tolist() == [0, 255] != np.unique(pixels_of("o.png")).tolist()
    )
    assert np.array_equal(pixels_of("h.png"), pixels_of("m.png"))
    assert graphcut("mincut", "a.png", "--auto", "--mask", "m.png", "--hard").is_refusal(
        "--hard", status=2
    )


@pytest.mark.parametrize("is_color", [True, False])
def test_deep_cutouts_keep_their_values(graphcut, is_color):
    samples = (photo_of(FUR) if is_color else photo_of(FUR)[..., 2:]).astype(np.uint16) * 200 + 3
    tifffile.imwrite("a.tif", samples.squeeze())
    graphcut("mincut", "a.tif", "--auto", "--cutout", "c.tif")
    cutout = tifffile.imread("c.tif")
    shown = cutout[..., -1] > 0
    assert np.array_equal(cutout[shown][:, :-1], samples[shown]) and not cutout[~shown].any()
    assert (len(np.unique(cutout[..., -1])) > 2) == is_color


def test_a_run_without_opacity_loads_none_of_it(tmp_path):
    save(tmp_path / "a.png", photo_of(FUR))
    command = "-X importtime -m graphcut_cli mincut a.png --auto --mask m.png --cutout c.png --hard"
    run = subprocess.run([sys.executable, *command.split()], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0 and b"objects" in run.stderr and b".matting" not in run.stderr


def test_a_solid_object_stays_solid_where_it_has_the_backgrounds_colours():
    truth = pixels_of(ROOT / "tests/quality/truth/astronaut.png")
    mask = np.isin(truth, range(5, 12))  # with her black helmet, on a black stand
    image = read_image(ROOT / "images/astronaut.jpg")
    cutout = np.dstack([image.picture, mask * np.uint8(255)])
    matte.soften(image, mask, None, cutout)
    assert np.mean(cutout[ndimage.binary_erosion(mask, iterations=10), 3] < 200) < 0.001
    assert np.mean(cutout[~ndimage.binary_dilation(mask, iterations=10), 3] > 50) < 0.001
