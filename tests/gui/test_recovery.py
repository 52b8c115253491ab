"""Work is not lost to a crash, or to another window's save."""

import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtPrintSupport import QPrinter

from engine.project_file import load_project, save_project
from gui.actions import printing
from gui.actions.recovery import Recovery
from gui.app.recovery_copies import RecoveryCopy
from tests.gui.driving import answering, drop_files, load, press, settle, shortcut, type_path
from tests.handouts import school, taught
from tests.samples import ROOT

EDIT_AND_WAIT = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings
from gui.actions import recovery
from gui.startup import application

def edit_once_open(window):
    document = window.document
    document.started.connect(lambda: document.edit("Focus", document.project.edited(focus=("Ratio",))))

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
recovery.DELAY_MS = 0
application.recovery_folder = lambda: Path(sys.argv[1]) / "recovery"
application.warm_up = edit_once_open
application.run_window(sys.argv[2:])
"""


def focus_on(window, skill):
    window.document.edit("Focus", window.document.project.edited(focus=(skill,)))
    settle(window)


def saved_focus(path):
    return load_project(path)[0].assessment.focus


def save_elsewhere(path):
    save_project(path, school().edited(focus=("Area",)))


def copies(recovery):
    return list(recovery.root.glob("*/*.skillprofile"))


@pytest.fixture
def path(tmp_path):
    analysis = taught(school())
    save_project(tmp_path / "Year 7.skillprofile", analysis.project, [analysis])
    return tmp_path / "Year 7.skillprofile"


@pytest.fixture
def recovery(window, tmp_path):
    recovery = Recovery(window.files, tmp_path / "recovery")
    recovery.timer.setInterval(0)
    yield recovery
    recovery.finish()


@pytest.fixture
def edited(window, path):
    drop_files(window, path)
    settle(window)
    focus_on(window, "Ratio")
    return window


@pytest.fixture
def killed(recovery, path, qtbot):
    """Another process edits the project, and is killed."""
    command = [sys.executable, "-c", EDIT_AND_WAIT, path.parent, path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as other:
        try:
            qtbot.waitUntil(lambda: bool(copies(recovery)), timeout=60_000)
            with answering():
                assert not recovery.offer(), "a running window's copy was offered"
        finally:
            other.kill()
            other.stdout.read()  # on Windows a launcher dies first, and Python a moment later


def test_work_survives_a_kill_and_counts_as_unsaved(window, recovery, killed, path, qtbot):
    with answering(press("Cancel")):
        assert not recovery.offer()
    with answering(press("Recover")):
        assert recovery.offer()
    settle(window)
    assert window.document.project.assessment.focus == ("Ratio",) and window.is_on("Groups")
    assert window.isWindowModified() and saved_focus(path) != ("Ratio",) and copies(recovery)
    shortcut(window, "Ctrl+S")
    settle(window)
    assert saved_focus(path) == ("Ratio",)
    qtbot.waitUntil(lambda: not list(recovery.root.iterdir()))


def test_recovered_work_does_not_erase_a_later_save(window, recovery, killed, path):
    save_elsewhere(path)
    with answering(press("Recover")):
        recovery.offer()
    settle(window)
    with answering(press("Cancel")):
        shortcut(window, "Ctrl+S")
        settle(window)
    assert saved_focus(path) == ("Area",)


def test_a_discarded_copy_is_gone(recovery, killed):
    with answering(press("Discard")):
        assert not recovery.offer()
    assert not list(recovery.root.iterdir())


def test_the_copy_is_private_and_goes_on_undo_and_on_a_clean_close(recovery, edited, qtbot):
    qtbot.waitUntil(lambda: bool(copies(recovery)))
    assert os.name == "nt" or recovery.root.stat().st_mode & 0o077 == 0
    shortcut(edited, "Ctrl+Z")
    qtbot.waitUntil(lambda: not list(recovery.root.iterdir()))
    focus_on(edited, "Area")
    qtbot.waitUntil(lambda: bool(copies(recovery)))
    with answering(press("Discard")):
        edited.close()
    recovery.finish()
    assert not list(recovery.root.iterdir())


def test_a_slow_copy_is_unseen_and_does_not_hold_up_a_save(window, recovery, path, monkeypatch, qtbot):
    begun, release = threading.Event(), threading.Event()
    monkeypatch.setattr(RecoveryCopy, "write", lambda *_: (begun.set(), release.wait(60)))
    drop_files(window, path)
    settle(window)
    focus_on(window, "Ratio")
    qtbot.waitUntil(begun.is_set)
    assert not window.document.jobs.active and not window.result_bar.work.isVisible()
    shortcut(window, "Ctrl+S")
    settle(window)
    assert saved_focus(path) == ("Ratio",) and recovery.jobs.active
    release.set()


def test_the_user_is_told_once_if_no_copy_can_be_kept(window, recovery, qtbot):
    recovery.root.write_text("in the way")
    problems = []
    window.document.problem.connect(problems.append)
    load(window, school())
    for skill in ("Ratio", "Area"):
        focus_on(window, skill)
        qtbot.waitUntil(lambda: not recovery.timer.isActive() and not recovery.jobs.active)
    assert len(problems) == 1 and "save your work often" in problems[0]


@pytest.mark.parametrize(("answer", "kept"), [("Cancel", "Area"), ("Replace", "Ratio")])
def test_saving_over_another_windows_save_asks_first(edited, path, answer, kept):
    save_elsewhere(path)
    with answering(press(answer)):
        shortcut(edited, "Ctrl+S")
        settle(edited)
    assert saved_focus(path) == (kept,) and edited.isWindowModified() == (answer == "Cancel")


def test_both_versions_can_be_kept_on_closing(edited, path):
    save_elsewhere(path)
    with answering(press("Save"), press("Save as"), type_path(path.with_name("mine"))):
        edited.close()
        settle(edited)
    assert saved_focus(path) == ("Area",) and saved_focus(path.with_stem("mine")) == ("Ratio",)
    assert not edited.isVisible()


def test_ones_own_saves_in_a_row_ask_nothing(edited, path):
    with answering():
        shortcut(edited, "Ctrl+S")
        edited.document.edit("Focus", edited.document.project.edited(focus=("Area",)))
        shortcut(edited, "Ctrl+S")
        settle(edited)
    assert saved_focus(path) == ("Area",)


def test_print_to_file_on_windows_asks_for_a_name(edited, tmp_path, monkeypatch):
    printer = QPrinter()
    printer.setOutputFileName("FILE:")
    monkeypatch.setattr(printing, "choose_printer", lambda _: printer)
    monkeypatch.chdir(tmp_path)
    with answering(press("Print"), type_path(tmp_path / "pages")):
        shortcut(edited, "Ctrl+P")
    settle(edited)
    assert (tmp_path / "pages.pdf").read_bytes().startswith(b"%PDF") and not list(tmp_path.glob("FILE*"))
