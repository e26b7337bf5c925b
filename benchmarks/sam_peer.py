"""SAM 2.1 tiny as transformers runs it, at 1024 x 1024: `sam_peer.py PHOTO X0,Y0,X1,Y1 MASK`."""

import sys

import numpy as np
import PIL.Image
import torch
from torch.nn.functional import interpolate
from transformers import Sam2Model

SIDE = 1024
MEAN, DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]


class Sam:
    def __init__(self) -> None:
        torch.set_num_threads(1)
        self.model = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny")

    @torch.inference_mode()
    def cut(self, photo: object, box: list[int], *outputs: object) -> None:
        """Write its single mask, and to a second path, the one that it expects most of."""
        pixels = torch.tensor(np.asarray(PIL.Image.open(photo).convert("RGB"))).permute(2, 0, 1)
        height, width = pixels.shape[1:]
        # As Sam2Processor does, which would also need torchvision.
        resized = interpolate(pixels[None] / 255, (SIDE, SIDE), mode="bilinear", antialias=True)
        embeddings = self.model.get_image_embeddings((resized - MEAN) / DEVIATION)
        corners = torch.tensor([[box]]) * SIDE / torch.tensor([width, height] * 2)
        for is_choice, output in enumerate(outputs):
            answer = self.model(
                image_embeddings=embeddings, input_boxes=corners, multimask_output=bool(is_choice)
            )
            logits = answer.pred_masks[:, 0, [answer.iou_scores.argmax()]]
            mask = interpolate(logits, (height, width), mode="bilinear")[0, 0] > 0
            PIL.Image.fromarray(mask.numpy() * np.uint8(255)).save(output)


if __name__ == "__main__":
    Sam().cut(sys.argv[1], list(map(int, sys.argv[2].split(","))), sys.argv[3])
