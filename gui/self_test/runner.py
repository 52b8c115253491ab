"""--self-test: runs each step on the real window, and keeps a report.

It shows what a build has left out, since most of the program is only imported when it is first used.
"""

import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from engine.common.errors import InputError
from engine.common.files import replacing
from gui.self_test import corrections, files, groups, program
from gui.self_test.driver import Driver, Failure
from gui.startup.application import open_window, prepare
from gui.startup.crash import surviving_faults, versions

Step = Callable[[Driver], None]

STEPS: dict[str, Step] = {
    "Open an example": groups.open_example,
    "Empty k-means, refined and as published": groups.empty_kmeans,
    "Subspace clustering, each way within the bands": groups.subspace,
    "Move a cutpoint, undo and redo": groups.move_cutpoint,
    "Teaching groups": groups.teaching_groups,
    "Every tab": groups.every_tab,
    "Breakdown, saved as PNG and SVG": groups.breakdown,
    "Every export": files.every_export,
    "Copy and print": files.copy_and_print,
    "Save and reopen the project": files.save_and_reopen,
    "Read a Windows-1252 file and a Q-matrix": files.read_windows_1252,
    "Read a workbook": files.read_workbook,
    "Read a large log of answers with dates": files.read_log,
    "Answer a question about a file": corrections.reading_question,
    "Both models and a pass mark": corrections.models_and_pass_mark,
    "A prerequisite": corrections.prerequisites,
    "Late students and Regroup": corrections.late_students_and_regroup,
    "Reopen, type a correction and save over the project": corrections.correct_after_reopening,
    "Recover unsaved work": files.recover,
    "Clear away what a killed save left": files.clear_after_a_kill,
    "Progress and the current standing": groups.whole_year,
    "Look for wrong ticks": groups.suggestions,
    "Compare methods, check a test and start a study": groups.compare,
    "The command line": program.command_line,
    "The commands run, late, add and export": program.year_of_commands,
    "Help and About": program.help_and_about,
    "The dialog for unexpected errors": program.crash_dialog,
    "Load every part of the program": program.load_everything,
}
UNFINISHED = "FAILED: the program stopped during the next step."


def self_test(report: Path) -> int:
    """Returns 0 if every step passed, 1 if any failed, and 2 if the report cannot be written."""
    try:
        write_report(report, [UNFINISHED])
        with tempfile.TemporaryDirectory(
            prefix="Zoë's self-test 成績 ", ignore_cleanup_errors=True
        ) as scratch:
            return int(not run_apart(Path(scratch), report))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2


def run_apart(folder: Path, report: Path) -> bool:
    """Leaves the user's settings, recent files and recovery copies as they were."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    driver = Driver(open_window(), folder)
    sys.excepthook = lambda kind, error, trace: driver.problems.append(told(error))
    threading.excepthook = lambda caught: driver.problems.append(told(caught.exc_value))
    try:
        return run_steps(driver, STEPS, report)
    finally:
        driver.document.jobs.shut_down()
        driver.window.hide()


def run_steps(driver: Driver, steps: dict[str, Step], report: Path) -> bool:
    lines, failed = [], 0
    for title, step in steps.items():
        started = time.monotonic()
        try:
            step(driver)
            driver.settle()
        except Exception as error:
            driver.problems.append(told(error))
        outcome = "FAILED" if driver.problems else "ok"
        lines += [f"{outcome:7}{title} ({time.monotonic() - started:.1f} s)", *dict.fromkeys(driver.problems)]
        failed += bool(driver.problems)
        driver.problems.clear()
        # After every step, so that the report tells the truth even if the process dies.
        write_report(report, [*lines, UNFINISHED])
    print(write_report(report, [*lines, "", f"{len(steps) - failed} passed, {failed} failed"]))
    return not failed


def write_report(report: Path, lines: Sequence[str]) -> str:
    text = "\n".join([f"Self-test of {versions()}", "", *lines, ""])
    with replacing(report) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")
    return text


def told(error: BaseException | None) -> str:
    return str(error) if isinstance(error, Failure) else "".join(traceback.format_exception(error))


def run_self_test(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("Error: name one file for the report, as in --self-test REPORT.txt", file=sys.stderr)
        return 2
    application = QApplication(sys.argv[:1])
    prepare(application)
    return surviving_faults(lambda: self_test(Path(arguments[0])))
