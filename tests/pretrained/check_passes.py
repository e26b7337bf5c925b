"""Each forward pass gives what transformers gives."""

import numpy as np
import onnxruntime
import pytest
import torch
from safetensors.numpy import load_file
from support import PHOTO, pixels_of
from transformers import Dinov2Model, Sam2Model

from graphcut_cli.files.networks.options import DINO, SAM
from graphcut_cli.files.networks.store import open_networks
from graphcut_cli.files.networks.weights import fetched_weights
from graphcut_cli.imaging.networks import running
from graphcut_cli.imaging.networks.sam_decoder_pass import sam_decoder
from graphcut_cli.imaging.networks.sam_encoder_pass import sam_encoder

PIXELS = pixels_of(PHOTO)


def standardised(height, width):
    return torch.tensor(running._standardised(PIXELS, height, width))


@pytest.fixture(autouse=True)
def without_gradients():
    with torch.inference_mode():
        yield


@pytest.fixture(scope="module")
def sam():
    return Sam2Model.from_pretrained(SAM.repository, revision=SAM.revision)


@pytest.mark.parametrize("count", [150, 1600])
def test_dino(count):
    ours = open_networks(None, 2).patches(PIXELS, count)
    model = Dinov2Model.from_pretrained(
        DINO.repository, revision=DINO.revision, attn_implementation="eager"
    )
    theirs = model(standardised(*np.multiply(ours.features.shape[:2], 14)), output_attentions=True)
    features = torch.nn.functional.normalize(theirs.last_hidden_state[0, 1:])
    attention = theirs.attentions[-1][0, :, 0, 1:]
    attention = attention / attention.mean(dim=1, keepdim=True)
    np.testing.assert_allclose(ours.features.reshape(-1, 384), features, atol=1e-4)
    np.testing.assert_allclose(ours.attention.reshape(-1, 6), attention.T, rtol=1e-2, atol=1e-3)


def test_the_encoder_at_the_size_that_we_use(sam):
    ours = open_networks(None, 2).embed(PIXELS)
    side = running.SAM_SIDE
    fine, middle, coarse = sam.vision_encoder(standardised(side, side)).fpn_hidden_states
    theirs = [
        coarse + sam.no_memory_embedding.reshape(1, -1, 1, 1),
        sam.mask_decoder.conv_s1(middle),
        sam.mask_decoder.conv_s0(fine),
    ]
    for found, wanted in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(found, wanted.permute(0, 2, 3, 1), atol=2e-3)


def test_encoder_and_decoder_as_published(sam, monkeypatch):
    """transformers' decoder knows only 1024, so ours is traced for that size too."""
    monkeypatch.setattr(running, "SAM_SIDE", 1024)
    weights, passes = (
        load_file(fetched_weights(SAM)),
        {"sam_encoder": sam_encoder, "sam_decoder": sam_decoder},
    )
    networks = running.Networks(
        lambda name: onnxruntime.InferenceSession(passes[name](weights, 1024))
    )
    embedding, their_embedding = (
        networks.embed(PIXELS),
        sam.get_image_embeddings(standardised(1024, 1024)),
    )
    points, box, hint = (
        np.array([[500.0, 380], [90, 900]]),
        np.array([[110.0, 25], [836, 1019]]),
        None,
    )
    for has_box in (False, True):
        on, off = np.split((points + 0.5) / 1024, 2)
        ours = networks.answer(
            embedding, running.Prompt(on, off, (box + 0.5) / 1024 if has_box else None, hint)
        )
        theirs = sam(
            image_embeddings=their_embedding,
            input_points=torch.tensor(points[None, None]).float(),
            input_labels=torch.tensor([[[1, 0]]]),
            input_boxes=torch.tensor(box.reshape(1, 1, 4)).float() if has_box else None,
            input_masks=None if hint is None else torch.tensor(hint[None, None]),
        )
        np.testing.assert_allclose(ours.logits[1:], theirs.pred_masks[0, 0], atol=5e-3)
        np.testing.assert_allclose(ours.overlaps[1:], theirs.iou_scores[0, 0], atol=1e-4)
        hint = ours.logits[0]
