"""Lay pictures out in titled columns: sheet.py SHEET "TITLE,TITLE" PICTURE..."""

import sys
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

GAP, TITLE = 8, 30


def sheet_of(titles: Sequence[str], panels: Sequence[Image.Image], height: int) -> Image.Image:
    columns = len(titles)
    panels = [ImageOps.contain(each.convert("RGBA"), (9999, height)) for each in panels]
    widths = [max(each.width for each in panels[at::columns]) + GAP for at in range(columns)]
    rows = len(panels) // columns
    sheet = Image.new("RGB", (sum(widths) - GAP, TITLE + rows * (height + GAP) - GAP), "white")
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        left = sum(widths[:column])
        sheet.paste(panel, (left, TITLE + row * (height + GAP)), panel)
        if row == 0:
            ImageDraw.Draw(sheet).text((left + 2, 4), titles[column], "black", font_size=18)
    return sheet


if __name__ == "__main__":
    target, heading, *paths = sys.argv[1:]
    sheet_of(heading.split(","), list(map(Image.open, paths)), 240).save(target, quality=88)
