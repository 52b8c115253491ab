"""The self-test itself, and what only shows in a process of its own."""

import os
import subprocess
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog

from gui.app.bundled import ROOT
from gui.self_test.driver import Driver
from gui.self_test.runner import STEPS, run_steps


def run_python(home, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    environment |= {"HOME": str(home), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=900)


def test_it_passes_and_leaves_the_users_settings_alone(tmp_path):
    done = run_python(tmp_path, ROOT / "main.py", "--self-test", "report.txt")
    assert f"{len(STEPS)} passed, 0 failed" in (tmp_path / "report.txt").read_text(encoding="utf-8"), (
        done.stdout
    )
    assert done.returncode == 0, done.stderr
    assert not [path for path in tmp_path.rglob("*") if "SkillProfiler" in path.name]


def test_a_library_that_a_build_left_out_fails_it(tmp_path):
    script = """
import sys, main
from gui.self_test import runner
runner.STEPS = {"Workbook": runner.files.read_workbook}
sys.modules["python_calamine"] = None
sys.exit(main.main())
"""
    assert run_python(tmp_path, "-c", script, "--self-test", "report.txt").returncode == 1
    assert "python_calamine" in (tmp_path / "report.txt").read_text(encoding="utf-8")


def test_a_report_that_cannot_be_written_is_an_error(tmp_path):
    for arguments in ([], ["no folder/report.txt"]):
        done = run_python(tmp_path, ROOT / "main.py", "--self-test", *arguments)
        assert done.returncode == 2 and "report" in done.stderr


def test_every_kind_of_trouble_fails_its_step(window, tmp_path):
    report, midway = tmp_path / "report.txt", []
    steps = {
        "exception": lambda driver: 1 / 0,
        "banner": lambda driver: driver.document.problem.emit("No."),
        "dialog": lambda driver: QDialog(window).exec(),
        "button": lambda driver: driver.click("Not there"),
        "fine": lambda driver: QTimer.singleShot(
            0, lambda: midway.append(report.read_text(encoding="utf-8"))
        ),
    }
    assert not run_steps(Driver(window, tmp_path), steps, report)
    assert report.read_text(encoding="utf-8").endswith("1 passed, 4 failed\n")
    assert "the program stopped" in midway[0]


def test_heavy_libraries_load_only_after_the_window_is_up(tmp_path):
    script = """
import gc, pathlib, sys
from PySide6.QtCore import QTimer
from gui.startup import application

def say_what_is_loaded():
    print(*[name for name in ("numpy", "pandas", "pyqtgraph", "scipy", "sklearn") if name in sys.modules])

def watch(window, warm_up=application.warm_up):
    say_what_is_loaded()
    timer = QTimer(window, interval=20)
    timer.timeout.connect(lambda: gc.get_freeze_count() > frozen and window.close())
    timer.start()
    warm_up(window)

frozen, application.warm_up = gc.get_freeze_count(), watch
application.recovery_folder = lambda: pathlib.Path("recovery")
application.run_window([])
say_what_is_loaded()
"""
    assert run_python(tmp_path, "-c", script).stdout.splitlines() == ["", "numpy pandas pyqtgraph"]
