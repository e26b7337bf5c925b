"""Every feature through the command, a folder run and the API, on inputs of three sizes.

`ONLY` in the environment is a regular expression for the jobs to run, as in `ONLY='photo.*box'`.
"""

import contextlib
import os
import re
import shutil
import sys
from pathlib import Path

from benchmarks.generated import COPIES, KINDS, case, photo
from benchmarks.jobs import JOBS, OBJECT, SEGMENTS, Job
from benchmarks.measuring import GRAPHCUT, MISSES, Process, process, report, scratch

MOST_GROWTH = 12  # of the command's time, for ten times the input
REPEATS, BUDGET = 3, 0.5  # a run is repeated while the runs so far took less than so many seconds
GRAPH_FLOOR = """import sys, numpy as np
nodes = np.unique(np.loadtxt(sys.argv[1], np.int64)[:, :2])
np.savetxt(sys.argv[2] + ".txt", np.c_[nodes, nodes % 2], "%d")"""
PHOTO_FLOOR = """import sys, numpy as np, PIL.Image
pixels = np.asarray(PIL.Image.open(sys.argv[1]))
mask = np.zeros(pixels.shape[:2], np.uint8)
mask[len(mask) // 3 :, len(mask) // 3 :] = 255
PIL.Image.fromarray(mask).save(sys.argv[2] + ".png")"""
# Prints the time of each statement on its input. The first, which imports, is run twice.
CALLS = f"""import os, sys, time, warnings, graphcut_cli as gc
warnings.simplefilter("ignore", gc.Note)
for turn, (file, statement) in enumerate(zip(sys.argv[1::2], sys.argv[2::2])):
    os.chdir(os.path.dirname(os.path.dirname(file)))
    times = []
    while len(times) < 1 + (turn == 0) or (len(times) < {REPEATS} and sum(times) < {BUDGET / 2}):
        start = time.perf_counter()
        for path in gc.frames(file) if file.endswith(".mp4") else [file]:
            exec(statement)
        times.append(time.perf_counter() - start)
    print(min(times))"""


def run(data: Path) -> None:
    jobs = [job for job in JOBS if re.search(os.environ.get("ONLY", ""), job.name)]
    kinds = list(dict.fromkeys(job.kind for job in jobs))
    for job in (SEGMENTS, OBJECT):
        if job in jobs:
            _at_12_megapixels(job)
    if any("--pretrained" in job.command for job in jobs):
        process(GRAPHCUT, "download", repeats=1)

    print("\n| Input | Small / usual / large |\n|---|---|")
    for kind in kinds:
        sizes = (re.sub(r"[()]", "", str(size)).replace(", ", " x ") for size in KINDS[kind].sizes)
        print(f"| {kind} | {' / '.join(sizes)} {KINDS[kind].unit} |")
    print("\nSeconds for a small / usual / large input, with reading and writing.")
    print("Peak memory is that of one process, on the large input.\n")
    print("| Job | Command | Folder, per input | Python | MB: command / folder / Python |")
    print("|---|---|---|---|---|")
    for kind, script in [("graph", GRAPH_FLOOR), ("photo", PHOTO_FLOOR)]:
        if kind in kinds:
            floors = [_floor(script, _first_input(case(kind, size))) for size in COPIES]
            seconds = _listed([each.seconds for each in floors], 2)
            print(
                f"| {kind}: only reading and writing | {seconds} | | | {floors[-1].megabytes:.0f} |"
            )
    for job in jobs:
        _measure(job)


def _at_12_megapixels(job: Job) -> None:
    floor = _floor(PHOTO_FLOOR, photo(4000))
    whole = _command(job, case("photo", "large"), budget=2)
    what = f"12 megapixels, `{job.command.split()[0]}`"
    report(
        f"{what} over the floor", whole.seconds / floor.seconds, f"{whole.seconds:.2f} s", most=5
    )
    report(f"{what} peak MB", whole.megabytes, most=600)


def _measure(job: Job) -> None:
    folders = [case(job.kind, size) for size in COPIES]
    commands = [_command(job, folder) for folder in folders]
    batches = [_command(job, folder, on_all=True, budget=0.01) for folder in folders]
    calls = _calls(job, folders)
    columns = [
        job.name,
        _listed([each.seconds for each in commands], 2),
        _listed([each.seconds / n for each, n in zip(batches, COPIES.values(), strict=True)], 2),
        _listed([float(line) for line in calls.output.split()], 3),
        _listed([each.megabytes for each in (commands[-1], batches[-1], calls)], 0),
    ]
    print(f"| {' | '.join(columns)} |", flush=True)
    _, usual, large = commands
    if (growth := large.seconds / usual.seconds) > MOST_GROWTH:
        MISSES.append(f"{job.name}, large over usual: {growth:.1f}, not at most {MOST_GROWTH}")


def _command(job: Job, folder: Path, on_all: bool = False, budget: float = BUDGET) -> Process:
    """On the first input in the folder, or on all."""
    file, out = "" if on_all else _first_input(folder).name, _emptied()
    command, *options = _filled(job.command, folder, file).split()
    options += [f"--{switch}" for switch in job.style.split()]
    for option, suffix in job.files:
        name = "all" if option in ("coco", "table") else "{name}"
        options += [f"--{option}", f"{out}/{option}/{name}.{suffix}"]
    with contextlib.chdir(folder):
        return process(
            GRAPHCUT, command, f"inputs/{file}", *options, repeats=REPEATS, budget=budget
        )


def _calls(job: Job, folders: list[Path]) -> Process:
    """One process makes the call on each size, and saves what the command does."""
    out, arguments = _emptied(), []
    keywords = {
        option.replace("-", "_"): f"{out}/{option}.{suffix}" for option, suffix in job.files
    }
    saving = f".save(**{keywords | dict.fromkeys(job.style.split(), True)})" if keywords else ""
    for folder in folders:
        file = _first_input(folder)
        arguments += [file, f"gc.{_filled(job.call, folder, file.name)}{saving}"]
    return process(sys.executable, "-c", CALLS, *arguments, repeats=1)


def _floor(script: str, path: Path) -> Process:
    return process(sys.executable, "-c", script, path, _emptied() / "floor", repeats=REPEATS)


def _filled(text: str, folder: Path, file: str) -> str:
    if "X,Y" in text:
        text = text.replace("X,Y", (folder / "click.txt").read_text())
    return text.replace("TRUTH", f"truths/{file}")


def _first_input(folder: Path) -> Path:
    return min((folder / "inputs").iterdir())


def _emptied() -> Path:
    shutil.rmtree(scratch("everything/out"))
    return scratch("everything/out")


def _listed(values: list[float], places: int) -> str:
    return " / ".join(f"{value:.{places}f}" for value in values)
