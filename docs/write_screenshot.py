"""Write the manual's picture of `graphcut mark`: `python -m docs.write_screenshot FILE`."""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.marking_page import Person, chromium, serving

with tempfile.TemporaryDirectory() as folder, chromium() as browser:
    photos = Path(__file__).parents[1] / "images"
    shutil.copytree(photos, Path(folder, "photos"))
    with serving("photos/", "--marks", "marks/", "--pretrained", folder=folder) as server:
        person = Person(browser, server.address, 1440, 860, device_scale_factor=1.25).wait()
        person.drag((18, 12), (368, 511)).wait().press("ArrowRight").wait()
        person.page.get_by_title("coffee").click()
        person.wait().drag((70, 76), (486, 394)).press("r").name("saucer")
        person.press("n").name("cup").drag((166, 12), (416, 310))
        person.press("f").drag((205, 250), (207, 272), (222, 292))
        person.press("n").name("spoon").press("c").click(362, 282).click(405, 85).wait()
        person.page.screenshot(path=sys.argv[1], quality=85)
