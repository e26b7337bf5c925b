"""`graphcut mark` in Chromium: from a click on a 12-megapixel photo to the redrawn cut."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.generated import photo
from benchmarks.measuring import report, scratch
from tests.marking_page import Person, chromium, serving

BOX = (600, 420), (3720, 2740)
ON = [(2100, 1750), (2250, 1150), (1100, 1900), (3200, 2250), (1350, 1050), (2850, 900)]
OFF = [(800, 600), (2000, 2650), (3500, 700), (1750, 550)]
# Each time is taken in the page, in the task after the frame that shows the change.
STOPWATCH = """() => {
  addEventListener("pointerup", (event) => (window.watch = { start: event.timeStamp }), true);
  new MutationObserver(() => {
    const [own, state] = [window.watch, document.getElementById("stage").dataset.state];
    requestAnimationFrame(() => setTimeout(() => {
      own.first ??= performance.now() - own.start;
      if (state === "exact") own.exact = performance.now() - own.start;
    }));
  }).observe(document.getElementById("outlines"), { childList: true });
}"""


def timed(person: Person) -> tuple[float, float]:
    while "exact" not in (watch := person.page.evaluate("window.watch")):
        person.page.wait_for_timeout(200)
    return watch["first"], watch["exact"]


def clicks(person: Person) -> list[tuple[float, float]]:
    times = [timed(person.click(*place)) for place in ON]
    return times + [timed(person.click(*place, button="right")) for place in OFF]


def corrections(person: Person) -> list[tuple[float, float]]:
    """Each click denies what shows under it, as one that agrees costs nothing."""
    is_kept = "([x, y]) => outlines.firstChild?.isPointInFill(new DOMPoint(x, y))"
    buttons = ("right" if person.page.evaluate(is_kept, place) else "left" for place in ON + OFF)
    return [
        timed(person.click(*at, button=each)) for at, each in zip(ON + OFF, buttons, strict=True)
    ]


def run(data: Path) -> None:
    ways = [
        ("Built-in", [], 150),
        ("Pretrained", ["--pretrained"], 300),
        ("Correcting --auto, built-in", ["--auto"], 150),
        ("Correcting --auto, pretrained", ["--auto", "--pretrained"], 300),
    ]
    with chromium() as browser:
        for name, options, target in ways:
            shutil.rmtree(scratch("page"))
            with serving(photo(4000), "--marks", scratch("page"), *options) as server:
                person = Person(browser, server.address).wait()
                person.page.wait_for_selector("#stage[data-prepared]")
                person.page.evaluate(STOPWATCH)
                if "--auto" in options:
                    times = corrections(person)
                else:
                    times = clicks(person)
                    times += [timed(person.press("Shift+Delete").wait().drag(*BOX))]
                    times += clicks(person)
                person.page.close()
            first, exact = np.median(times, axis=0)
            detail = f"slowest {max(times)[0]:.0f} ms; the exact cut after {exact:.0f} ms"
            report(f"{name}, median ms from click to cut", first, detail, most=target)
