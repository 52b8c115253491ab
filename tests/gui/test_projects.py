import threading

import pytest

from engine.project_file import load_project
from gui.app.jobs import WRITING
from tests.gui.driving import answering, drop_files, load, press, settle, shortcut, type_path
from tests.handouts import VERSION_1, school, taught


def change_focus(window, skill):
    window.document.edit("Focus", window.document.project.edited(focus=(skill,)))


@pytest.fixture
def edited(window):
    load(window, taught(school()).project)
    change_focus(window, "Ratio")
    settle(window)
    return window


@pytest.fixture
def slow_disk(edited):
    """Holds up every save until it is set."""
    release = threading.Event()
    edited.document.jobs.start(WRITING, "", lambda _: release.wait(20), lambda _: None)
    yield release
    release.set()


def test_saving_asks_for_a_name_once(edited, tmp_path):
    with answering(type_path(tmp_path / "Year 7.1")):
        shortcut(edited, "Ctrl+S")
    settle(edited)
    path = tmp_path / "Year 7.1.skillprofile"
    assert edited.document.path == path and not edited.isWindowModified()
    change_focus(edited, "Area")
    shortcut(edited, "Ctrl+S")
    settle(edited)
    assert load_project(path)[0].assessment.focus == ("Area",)


def test_a_saved_project_opens_on_its_groups_without_a_run(window):
    steps = []
    window.document.jobs.changed.connect(
        lambda: steps.extend(job.kind for job in window.document.jobs.active)
    )
    drop_files(window, VERSION_1)
    settle(window)
    assert window.is_on("Groups") and not window.document.has_unsaved_work
    assert window.document.analysis.teaching.groups[1].name == "Red table"
    assert not {"scoring", "analysing"} & set(steps)


def test_a_damaged_project_leaves_the_open_work(window, tmp_path):
    load(window, school())
    before = window.document.project
    (tmp_path / "cut.skillprofile").write_bytes(VERSION_1.read_bytes()[:2000])
    drop_files(window, tmp_path / "cut.skillprofile")
    settle(window)
    assert "cut.skillprofile is damaged" in window.banner.message.text()
    assert window.document.project is before


def test_closing_with_unsaved_work_can_be_cancelled_or_discard_it(edited):
    with answering(press("Cancel")):
        edited.close()
    with answering(press("Save"), press("Cancel")):
        edited.close()
    assert edited.isVisible()
    with answering(press("Discard")):
        edited.close()
    assert not edited.isVisible()


def test_closing_saves_first_if_asked(edited, tmp_path):
    with answering(press("Save"), type_path(tmp_path / "work")):
        edited.close()
    settle(edited)
    assert not edited.isVisible()
    assert load_project(tmp_path / "work.skillprofile")[0].assessment.focus == ("Ratio",)


def test_a_failed_save_keeps_the_window_and_the_work(edited, tmp_path):
    edited.document.path = tmp_path / "unplugged" / "work.skillprofile"
    with answering(press("Save")):
        edited.close()
    settle(edited)
    assert edited.isVisible() and edited.document.has_unsaved_work
    assert "the folder does not exist" in edited.banner.message.text()


def test_an_edit_during_the_save_is_asked_about_again(edited, slow_disk, tmp_path):
    edited.document.path = tmp_path / "work.skillprofile"
    with answering(press("Save"), press("Cancel")):
        drop_files(edited, VERSION_1)
        change_focus(edited, "Area")
        slow_disk.set()
        settle(edited)
    assert edited.document.project.assessment.focus == ("Area",) and edited.document.has_unsaved_work


def test_work_opened_during_a_save_does_not_take_its_path(edited, slow_disk, tmp_path):
    edited.document.path = tmp_path / "work.skillprofile"
    shortcut(edited, "Ctrl+S")
    edited.document.start(school(seed=1))
    slow_disk.set()
    settle(edited)
    assert edited.document.path is None
    assert load_project(tmp_path / "work.skillprofile")[0].assessment.focus == ("Ratio",)
