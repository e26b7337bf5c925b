"""The manual and the examples do what they say."""

import doctest
import fnmatch
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from manual import PAGES, check_command, lines_of, runnable, shell_in
from support import ROOT, make_photos, pixels_of, tree

from graphcut_cli.api import graphs, images
from graphcut_cli.cli import main
from graphcut_cli.cli.main import COMMANDS
from graphcut_cli.version import VERSION


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shell_in(tmp_path)


def test_the_command_reference_is_current():
    written = runpy.run_path(ROOT / "docs/write_commands.py")["command_reference"]()
    assert (ROOT / "docs/commands.md").read_text("utf-8") == written, "run `make docs`"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_starts_with_examples(graphcut, command):
    assert graphcut(*command.split(), "--help").out.splitlines()[2] == "Examples:"


def test_no_help_loads_numpy():
    asking = f"[main([command, '--help']) for command in {list(COMMANDS)}], main(['--help'])"
    script = f"import sys; from graphcut_cli.cli.main import main; {asking}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", script], text=True)
    modules = loaded.splitlines()[-1].split()
    assert "click" in modules and "numpy" not in modules


def test_each_option_of_mincut_stands_under_a_job(graphcut):
    shown = graphcut("mincut", "--help").out
    assert "\nOptions:" not in shown
    assert re.search(r"^Count cells.*:\n  --instances ", shown, re.MULTILINE)
    assert shown.count("\n  --instances ") == 1


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)])
def test_the_commands_shown_work(shell, tmp_path, page):
    """Those with the networks run as they stand in pretrained/check_manual.py."""
    for line in runnable(page):
        check_command(shell, tmp_path, line.replace(" --pretrained", ""))


def test_the_commands_on_other_files_and_in_the_help_can_be_parsed():
    lines = [line for page in PAGES for line in lines_of(page, "text")]
    commands = [line for line in lines if line.startswith("graphcut ")]
    assert len(commands) > 30
    root = click.Context(main.graphcut)
    for line in commands:
        _, name, *arguments = shlex.split(line, comments=True)
        main.graphcut.get_command(root, name).make_context(name, arguments, root)


def test_the_changelog_starts_with_this_version():
    newest = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert newest == ("Unreleased" if "dev" in VERSION else VERSION)


def test_the_python_examples_work(shell):
    results = [
        doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8"),
        *map(doctest.testmod, (graphs, images)),
    ]
    assert all(result.attempted and not result.failed for result in results)


def anchors_in(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in [ROOT / name for name in [*PAGES, "CHANGELOG.md"]]:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"]({page})" not in readme] == []
    manual = "".join((ROOT / page).read_text("utf-8") for page in PAGES)
    pictures = {picture.name for picture in ROOT.glob("docs/pictures/*")}
    assert set(re.findall(r"pictures/(.*?)\)", manual)) == pictures


def test_the_terms_of_every_shipped_model_are_stated():
    names = re.findall(r"`([\w*]+)`", (ROOT / "docs/models.md").read_text("utf-8"))
    models = [model.stem for model in ROOT.glob("graphcut_cli/imaging/models/*.json")]
    stated = {model for name in names for model in fnmatch.filter(models, name)}
    assert models and stated == set(models)


def test_the_batch_script_lists_failures_and_resumes(shell):
    make_photos("in", 2)
    Path("in/bad.png").write_text("no")
    result = shell("examples/batch.sh in out")
    assert result.returncode == 1 and "bad.png" in result.stdout and len(tree("out")) == 5
    assert "2 skipped" in shell("examples/batch.sh in out").stderr


def test_the_pipeline_does_nothing_the_second_time(shell):
    assert shell("make -j4 -C examples/pipeline").returncode == 0
    assert len(tree("examples/pipeline/out")) == 8
    assert shell("make --question -C examples/pipeline").returncode == 0


def test_the_comparison_makes_its_picture(shell):
    assert shell("make -j4 -C examples/compare NAMES=coffee").returncode == 0
    assert pixels_of("examples/compare/out/criteria.jpg").shape[1] > 1400


def test_shell_completion(shell):
    line = (
        "_GRAPHCUT_COMPLETE=bash_complete COMP_WORDS='graphcut ncut --over' COMP_CWORD=2 graphcut"
    )
    assert shell(line).stdout == "plain,--overlay\n"
