"""Among the inputs, only a file that is proven to be an output is passed over or replaced."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import disc, make_photos, save, tree

from graphcut_cli.batch.journal import Journal
from graphcut_cli.files.stamps import stamp

JOURNAL = Path("in/labels/.graphcut-journal")
INTO_INPUTS = ("ncut", "in", "-o", "in/labels/")


@pytest.fixture
def stamps(graphcut):
    Path(".trial").touch()
    if not stamp(".trial", ".trial"):
        pytest.skip("needs extended attributes")


@pytest.fixture
def refused(graphcut):
    def run(*arguments):
        before = tree(".")
        return graphcut(*arguments).is_refusal("another path", status=2) and tree(".") == before

    return run


def write_old_journal(outputs):
    """As version 0.1.0 did, for each input as it was typed."""
    with JOURNAL.open("w") as journal:
        for source, path in outputs.items():
            status = os.stat(path)
            states = [[os.path.basename(path), status.st_size, status.st_mtime_ns]]
            entry = {"key": source, "outputs": states, "record": {"input": source}}
            journal.write("\n" + json.dumps(entry))


@pytest.mark.parametrize(
    ("own_file", "options"),
    [
        ("roads_2024.csv", "-o d/{name}_2024.csv"),
        ("rails_2024.csv", "-o d/{name}_2024.csv"),
        ("south.csv", "--report d/south.csv"),
        ("south.json", "--report d/south.json"),
        ("roads.json", "-o d/{name}.json"),
        (".roads.csv", "-o d/.{name}.csv"),
        ("2024/roads.tsv", "-o d/2024/"),
        ("2024/roads.tsv", "-o d/2024/ --resume"),
        ("roads.json", "-o missing/../d/{name}.json"),
    ],
)
def test_a_name_is_no_proof(refused, roads, own_file, options):
    Path("d/2024").mkdir()
    Path("d", own_file).write_text("node,part\na,1\nb,2\n")
    assert refused("mincut", "d", *options.split())


def test_photos_notes_and_marks_are_kept(refused):
    make_photos("in", 1)
    make_photos("in/2024", 1)
    Path("in/notes.csv").write_text("photo,place\n0.png,home\n")
    assert refused("ncut", "in", "-o", "in/2024/")
    assert refused("ncut", "in", "--report", "in/notes.csv")
    make_photos("marks", 1)
    assert refused("mincut", "in", "--scribbles", "marks", "--mask", "marks")
    assert refused("mincut", "in/0.png", "--trimap", "marks/0.png", "--mask", "marks/0.png")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_file_among_the_inputs_is_known_by_any_name(refused, roads, link):
    Path("d/notes.json").write_text("{}")
    link(os.path.abspath("d/notes.json"), "roads.json")
    assert refused("mincut", "d", "-o", "{name}.json")


def test_a_stamp_proves_the_output_of_a_single_run(graphcut, stamps):
    make_photos("in", 2)
    graphcut("ncut", "in/0.png", "-o", "in/labels/0.png")
    assert os.listdir("in/labels") == ["0.png"] and "2 done" in graphcut(*INTO_INPUTS).err


@pytest.mark.parametrize("report", ["run.csv", "run.json", "run.jsonl"])
@pytest.mark.parametrize("first", ["0.png", "bad.png"])
def test_a_report_proves_itself(graphcut, no_stamps, report, first):
    make_photos("in", 1)
    graphcut("karger", f"in/{first}", "--report", f"in/{report}")
    assert "1 done" in graphcut("ncut", "in", "--report", f"in/{report}").err


def test_a_report_with_a_column_of_the_users_does_not(graphcut, refused, roads):
    graphcut("mincut", "d", "--report", "d/run.csv")
    Path("d/run.csv").write_text(Path("d/run.csv").read_text().replace("\n", ",checked\n"))
    assert refused("mincut", "d", "--report", "d/run.csv")


def test_the_journal_proves_outputs_after_their_folder_has_moved(graphcut):
    make_photos("first/sub", 2)
    graphcut("ncut", "first", "-o", "first/labels/", "--overlay", "first/{name}_seen.jpg")
    os.rename("first", "in")
    assert "2 done" in graphcut(*INTO_INPUTS, "--overlay", "in/{name}_seen.jpg").err


def test_outputs_are_known_though_the_run_was_killed_before_noting_them(
    graphcut, no_stamps, monkeypatch
):
    make_photos("in", 2)
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "finish", lambda *_: None)
        graphcut(*INTO_INPUTS)
    assert "2 done" in graphcut(*INTO_INPUTS, "--resume").err


def test_without_a_journal_or_stamps_a_second_run_is_refused(graphcut, refused, no_stamps):
    make_photos("in", 1)
    graphcut(*INTO_INPUTS)
    JOURNAL.write_text('[]\n7\n{"files": 1}\n{"files": {"0.png": null}}\n{"record": {}}\n{"fi')
    assert refused(*INTO_INPUTS)


def test_an_edited_output_is_the_users(graphcut, refused):
    make_photos("in", 1)
    graphcut(*INTO_INPUTS)
    save("in/labels/0.png", disc()[0])
    assert refused(*INTO_INPUTS) and refused(*INTO_INPUTS, "--resume")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize(("made", "copied"), [("", "sub/"), ("sub/", "")])
def test_the_same_name_size_and_time_elsewhere_is_no_proof(graphcut, refused, is_old, made, copied):
    make_photos(f"in/{made}", 1)
    graphcut(*INTO_INPUTS)
    if is_old:
        write_old_journal({f"in/{made}0.png": f"in/labels/{made}0.png"})
    make_photos(f"in/{copied}", 1)
    os.makedirs("in/labels/sub", exist_ok=True)
    shutil.copy2(f"in/labels/{made}0.png", f"in/labels/{copied}0.png")
    assert refused(*INTO_INPUTS)


@pytest.mark.parametrize("typed", ["in/", "./in/", "../in/", "/moved/from/here/", ""])
def test_the_journal_of_the_first_release_is_proof(graphcut, typed):
    for folder in ("in", "in/sub", "in/labels", "in/labels/sub"):
        make_photos(folder, 1)
    write_old_journal({typed + name: f"in/labels/{name}" for name in ("0.png", "sub/0.png")})
    assert "2 done" in graphcut(*INTO_INPUTS, "--resume").err


def test_files_beside_several_named_inputs_are_kept(graphcut, refused, no_stamps):
    for name in ("a.jpg", "b.jpg", "a.png"):
        save(name, disc()[0])
    Path("notes.csv").write_text("photo,place\na.jpg,home\n")
    photos = ("ncut", "a.jpg", "b.jpg")
    assert refused(*photos, "-o", ".")
    assert refused(*photos, "--cutout", "{name}.png")
    assert refused(*photos, "--report", "notes.csv")
    os.remove("a.png")
    for _ in range(2):
        assert "2 done" in graphcut(*photos, "-o", ".", "--report", "run.csv").err


def test_a_table_of_the_users_beside_several_named_inputs_is_kept(graphcut, refused, no_stamps):
    make_photos(".", 2)
    Path("notes.csv").write_text("photo,place\n0.png,home\n")
    assert refused("ncut", "0.png", "1.png", "--table", "notes.csv")
    for _ in range(2):
        assert "2 done" in graphcut("ncut", "0.png", "1.png", "--table", "parts.csv").err


@pytest.mark.parametrize("file_system", ["stamps", "no_stamps"])
@pytest.mark.parametrize("output", ["in", "in/{name}.png"])
def test_a_file_beside_one_input_is_replaced_only_by_its_full_name(
    graphcut, refused, request, file_system, output
):
    request.getfixturevalue(file_system)
    for name in ("in/a.jpg", "in/a.png"):
        save(name, disc()[0])
    assert refused("ncut", "in/a.jpg", "-o", output)
    assert graphcut("ncut", "in/a.jpg", "-o", "in/a.png").status == 0
    os.remove("in/a.png")
    for _ in range(2):
        assert graphcut("ncut", "in/a.jpg", "-o", output).status == 0
    assert (JOURNAL.name in os.listdir("in")) == (file_system == "no_stamps")
