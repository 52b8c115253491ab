"""The steps for what surrounds the work: the command line, help and errors."""

import io
import pkgutil
import sys
import time
from contextlib import redirect_stdout
from importlib import import_module
from subprocess import PIPE, STDOUT, Popen

from PySide6.QtGui import QAction, QImage, QKeySequence
from PySide6.QtWidgets import QApplication

import engine
import gui
from engine.cli.commands import run_command
from engine.common.paths import PROJECT_SUFFIX
from gui.app.bundled import MANUAL, ROOT
from gui.help.about import About
from gui.help.browser import Browser
from gui.help.manual import Manual
from gui.help.menu import show_about
from gui.self_test.corrections import LATE, ON_TIME, answer_sheet
from gui.self_test.driver import Driver, require
from gui.self_test.files import GRID, SKILL_MAP, require_sound, write_text_table
from gui.startup.crash import CrashReporter
from gui.startup.warm_up import warm_up_steps


def command_line(driver: Driver) -> None:
    results = str(write_text_table(driver.folder / "results.csv", GRID))
    skills = str(write_text_table(driver.folder / "skills.csv", SKILL_MAP))
    summary = str(driver.folder / "summary.json")
    for command in (
        ["run", results, "--q", skills, "--teach", "2", "--suggest", "--summary", summary],
        ["read", results],
        ["read-q", skills],
        ["study", "q2-five-profiles", "--repetitions", "1"],
    ):
        out = driver.folder / f"from {command[0]}.csv"
        with redirect_stdout(io.StringIO()):
            require(run_command([*command, "--out", str(out)]) == 0, f"The command {command[0]} failed.")
        require_sound(out)


def year_of_commands(driver: Driver) -> None:
    """Each in a process of its own, as a script starts them: a PDF is then drawn with no window."""
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, str(ROOT / "main.py")]
    folder, project = driver.folder / "commands", f"année 成績{PROJECT_SUFFIX}"
    folder.mkdir()
    answer_sheet(folder / "first.csv", ON_TIME)
    answer_sheet(folder / "late.csv", LATE)
    answer_sheet(folder / "second.csv", [*ON_TIME, *LATE], sitting=2)
    for command in (
        ["run", "first.csv", "--teach", "3", "--out", "groups.csv", "--save", project],
        ["late", project, "late.csv"],
        ["add", project, "second.csv"],
        ["export", project, "--what", "folder", "--out", "hand-outs"],
    ):
        with Popen([*program, *command], cwd=folder, stdin=PIPE, stdout=PIPE, stderr=STDOUT) as process:
            said = process.communicate()[0].decode(errors="replace")
        require(process.returncode == 0, f"The command {command[0]} failed: {said}")
        driver.settle()
    require_sound(folder / "hand-outs")
    driver.open_file(folder / project)
    sizes = [len(each.results.roster) for each in driver.document.project.assessments if each.results]
    require(sizes == [len(ON_TIME) + len(LATE)] * 2, f"The project's tests have {sizes} students.")


def read_every_page(browser: Browser) -> None:
    for place, path in enumerate(browser.paths):
        browser.contents.setCurrentRow(place)
        require(browser.page.path == path and browser.page.toPlainText(), f"{path.name} did not open.")
        browser.grab()


def help_and_about(driver: Driver) -> None:
    window = driver.window
    require(not window.windowIcon().pixmap(32).isNull(), "The icon is missing.")
    [f1] = [action for action in window.findChildren(QAction) if action.shortcut() == QKeySequence("F1")]
    f1.trigger()
    [manual] = window.findChildren(Manual)
    read_every_page(manual)
    manual.close()
    for picture in MANUAL.rglob("*.png"):
        require(not QImage(str(picture)).isNull(), f"{picture.name} cannot be shown.")
    driver.answer_dialog(lambda: show_about(window))
    [about] = window.findChildren(About)
    read_every_page(about.licences)
    require(any(path.stem == "LGPL-3" for path in about.licences.paths), "Qt's licence is missing.")


def crash_dialog(driver: Driver) -> None:
    log = driver.folder / "errors.log"
    reporter = CrashReporter(driver.window, log)

    def go_wrong() -> None:
        reporter.catch(KeyError("a student's name"))
        QApplication.processEvents()

    driver.answer_dialog(go_wrong)
    logged = log.read_text(encoding="utf-8")
    require("KeyError" in logged and "student's" not in logged, "The log is wrong.")


def load_everything(driver: Driver) -> None:
    for pause_ms in warm_up_steps():
        time.sleep(pause_ms / 1000)
    for package in (engine, gui):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
