import sys
import threading

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from engine.project_file import load_project
from engine.study.examples import EXAMPLES
from gui.startup import crash
from gui.startup.crash import CrashReporter, append_to_log, describe, surviving_faults
from gui.widgets.basics import button
from tests.gui.driving import answering, click, click_button, load, press, settle, type_path, visible_text

pytestmark = pytest.mark.qt_no_exception_capture
STUDENT = "Amara Okafor"


@pytest.fixture
def reporter(window, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    reporter = CrashReporter(window, tmp_path / "logs" / "errors.log")
    reporter.install()
    return reporter


def go_wrong(*_):
    try:
        {}[STUDENT]
    except KeyError as error:
        error.add_note(STUDENT)
        raise FileNotFoundError(2, f"No marks for {STUDENT}", f"/home/{STUDENT}.csv") from error


def click_faulty_button(window):
    faulty = button("Faulty", go_wrong)
    faulty.setParent(window)
    faulty.show()
    click(faulty)
    settle(window)


def test_after_a_fault_the_work_can_be_saved(window, reporter, tmp_path):
    load(window, EXAMPLES[0].project())
    path = tmp_path / "rescued.skillprofile"
    click_faulty_button(window)
    assert "Something went wrong" in visible_text(reporter.dialog)
    with answering(press("Save project as"), type_path(path)):
        pass
    settle(window)
    assert load_project(path)[0].results.roster.ids == window.document.roster.ids


def test_the_log_gives_the_place_but_no_message_or_path(window, reporter, capsys):
    click_faulty_button(window)
    logged = reporter.log.read_text(encoding="utf-8")
    assert "FileNotFoundError" in logged and "after builtins.KeyError" in logged and "in go_wrong" in logged
    assert "Okafor" not in logged + capsys.readouterr().err + reporter.dialog.detailedText()
    assert ".py" not in logged and "/home" not in logged
    assert not any("Save" in each.text() for each in reporter.dialog.buttons())
    click_button(reporter.dialog, "Carry on")


def test_faults_in_jobs_and_other_threads_are_reported(window, reporter):
    window.document.jobs.start("faulty", "", go_wrong, print)
    settle(window)
    click_button(reporter.dialog, "Carry on")
    thread = threading.Thread(target=go_wrong)
    thread.start()
    thread.join()
    settle(window)
    click_button(reporter.dialog, "Carry on")
    assert reporter.log.read_text(encoding="utf-8").count("FileNotFoundError") == 2


def test_a_fault_in_painting_gets_one_dialog_and_then_the_banner(window, reporter):
    class Faulty(QWidget):
        def paintEvent(self, event):
            go_wrong()

    faulty = Faulty(window)
    faulty.show()
    for _ in range(3):
        faulty.update()
        # In an event loop, as in the program: PySide 6.9 raises the fault out of processEvents.
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        surviving_faults(loop.exec)
        settle(window)
        if reporter.dialog:
            click_button(reporter.dialog, "Carry on")
    faulty.hide()
    assert not isinstance(QApplication.activeModalWidget(), QMessageBox)
    assert reporter.log.read_text(encoding="utf-8").count("FileNotFoundError") == 1
    assert "went wrong again" in visible_text(window.banner)


def test_a_fault_that_python_raises_itself_in_an_event_handler_is_survived(window, reporter):
    class Faulty(QWidget):
        def showEvent(self, event):
            print([][len(self.objectName())])

    loop = QEventLoop()
    QTimer.singleShot(0, lambda: Faulty(window).show())
    QTimer.singleShot(0, loop.quit)
    surviving_faults(loop.exec)
    settle(window)
    click_button(reporter.dialog, "Carry on")
    logged = reporter.log.read_text(encoding="utf-8")
    assert "IndexError" in logged and "after" not in logged


def test_the_dialog_shows_even_if_the_log_cannot_be_written(window, reporter):
    reporter.log.parent.touch()
    click_faulty_button(window)
    assert "could not be written" in visible_text(reporter.dialog)
    click_button(reporter.dialog, "Carry on")


def test_the_log_does_not_grow_without_end(tmp_path):
    for _ in range(20):
        append_to_log(tmp_path / "errors.log", "x" * (crash.LARGEST_LOG // 2))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 3 * crash.LARGEST_LOG


def test_an_error_that_causes_itself_is_described_once():
    error = ValueError()
    error.__cause__ = error
    assert describe(error) == "builtins.ValueError"
