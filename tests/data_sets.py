"""A small detection data set with known masks, written in each format."""

import json
from pathlib import Path

import numpy as np
from support import overlap, pixels_of, save

WIDTH, HEIGHT = 120, 80
BOXES = [(8, 12, 54, 58), (66, 20, 112, 70)]
NAMES = ["ring", "tile"]


def scene(seed=0):
    """An orange ring and a blue tile, and their labels."""
    y, x = np.indices((HEIGHT, WIDTH))
    labels = np.zeros((HEIGHT, WIDTH), np.uint8)
    labels[np.abs(np.hypot(y - 35, x - 31) - 13) < 6] = 1
    labels[25:65, 71:107] = 2
    colors = np.array([(70, 70, 70), (230, 140, 40), (60, 120, 240)])[labels]
    noise = np.random.default_rng(seed).normal(0, 4, colors.shape)
    return (colors + noise).clip(0, 255).astype(np.uint8), labels


def photos(*paths):
    for seed, path in enumerate(paths):
        save(path, scene(seed)[0])


def is_cut_well(path, parts=(1, 2)):
    found, wanted = pixels_of(path), scene()[1]
    overlaps = [overlap(found == part, wanted == own) for own, part in enumerate(parts, 1)]
    return min(overlaps) > 0.9 and set(np.unique(found)) == {0, *parts}


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def coco(*file_names):
    images = [
        {"id": 10 * place, "file_name": name, "width": WIDTH, "height": HEIGHT, "license": 3}
        for place, name in enumerate(file_names, 1)
    ]
    annotations = [
        {
            "id": image["id"] + place,
            "image_id": image["id"],
            "category_id": (18, 7)[place],
            "bbox": [left, top, right - left, bottom - top],
            "segmentation": [],
            "attributes": {"worn": True},
        }
        for image in images
        for place, (left, top, right, bottom) in enumerate(BOXES)
    ]
    categories = [{"id": 18, "name": "ring"}, {"id": 7, "name": "tile"}, {"id": 2, "name": "cup"}]
    return {
        "info": {"year": 2020},
        "images": images,
        "annotations": annotations,
        "categories": categories,
    }


def shape(label, kind, points, group=None, **others):
    return {"label": label, "shape_type": kind, "points": points, "group_id": group, **others}


def labelme(*shapes):
    boxes = [
        shape(name, "rectangle", [[right, top], [left, bottom]])
        for name, (left, top, right, bottom) in zip(NAMES, BOXES, strict=True)
    ]
    return {"shapes": list(shapes) or boxes, "imageWidth": WIDTH, "imageHeight": HEIGHT}


def yolo():
    corners = np.reshape(BOXES, (-1, 2, 2)) / (WIDTH, HEIGHT)
    rows = np.hstack([corners.mean(axis=1), np.ptp(corners, axis=1)])
    return "".join(
        f"{place} {' '.join(f'{value:.6f}' for value in row)}\n" for place, row in enumerate(rows)
    )


def voc():
    def box(left, top, right, bottom):
        sides = {"xmin": left + 1, "ymin": top + 1, "xmax": right, "ymax": bottom}
        return f"<bndbox>{''.join(f'<{k}>{v}</{k}>' for k, v in sides.items())}</bndbox>"

    part = f"<part><name>hand</name>{box(1, 1, 5, 5)}</part>"
    objects = "".join(
        f"<object>{part}<name>{name}</name><difficult>1</difficult>{box(*corners)}</object>\n"
        for name, corners in zip(NAMES, BOXES, strict=True)
    )
    size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
    return f"<annotation>\n{size}\n{objects}</annotation>\n"
