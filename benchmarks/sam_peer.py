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

    def cut(self, photo: object, box: list[int], *outputs: object) -> None:
        """Write its single mask, and to a second path, the one that it expects most of."""
        seen = self._embedded(photo)
        for is_choice, output in enumerate(outputs):
            [mask] = self._masks(*seen, [box], bool(is_choice))
            PIL.Image.fromarray(mask * np.uint8(255)).save(output)

    def cut_many(self, photo: object, boxes: list[list[int]]) -> list[np.ndarray]:
        return self._masks(*self._embedded(photo), boxes, is_choice=False)

    @torch.inference_mode()
    def _embedded(self, photo: object) -> tuple[object, tuple[int, int]]:
        pixels = torch.tensor(np.asarray(PIL.Image.open(photo).convert("RGB"))).permute(2, 0, 1)
        # As Sam2Processor does, which would also need torchvision.
        resized = interpolate(pixels[None] / 255, (SIDE, SIDE), mode="bilinear", antialias=True)
        return self.model.get_image_embeddings((resized - MEAN) / DEVIATION), pixels.shape[1:]

    @torch.inference_mode()
    def _masks(
        self, embeddings: object, shape: tuple[int, int], boxes: list[list[int]], is_choice: bool
    ) -> list[np.ndarray]:
        corners = torch.tensor([boxes]) * SIDE / torch.tensor(shape[::-1] * 2)
        answer = self.model(
            image_embeddings=embeddings, input_boxes=corners, multimask_output=is_choice
        )
        best = answer.pred_masks[0, range(len(boxes)), answer.iou_scores[0].argmax(dim=1)]
        return [
            (interpolate(each[None, None], shape, mode="bilinear")[0, 0] > 0).numpy()
            for each in best
        ]


if __name__ == "__main__":
    Sam().cut(sys.argv[1], list(map(int, sys.argv[2].split(","))), sys.argv[3])
