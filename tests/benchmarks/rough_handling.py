"""A long random walk over the window, and whether memory grows on the way."""

import gc
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QApplication

from engine.study.examples import EXAMPLES
from gui.startup.application import open_window, prepare
from gui.startup.crash import surviving_faults
from tests.gui.driving import load, open_tab
from tests.gui.errands import ErrandWalker
from tests.samples import ROOT

LAPS, STEPS, BASELINE_LAP = 10, 1000, 2
MOST_GROWTH = 1.1


def load_all_code():
    """Chance can take thousands of steps to first need SciPy, whose 25 MB would then look like a leak."""
    own = (
        each.name for top in ("engine", "gui") for each in pkgutil.walk_packages([str(ROOT / top)], f"{top}.")
    )
    for name in (*own, "scipy.special", "scipy.sparse.csgraph", "scipy.sparse.linalg"):
        import_module(name)


def memory_at_rest(window):
    """Megabytes in use and Qt objects, with the same work open every time."""
    load(window, EXAMPLES[0].project())
    for title in window.views:
        open_tab(window, title)
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256, len(window.findChildren(QObject))


def main(seed=1):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application, errors = QApplication([]), []
    prepare(application)
    load_all_code()
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = open_window()
        walker, used = ErrandWalker(window, Path(folder), seed), []
        for lap in range(1, LAPS + 1):
            walker.walk(STEPS)
            used.append(memory_at_rest(window))
            print(f"{lap * STEPS:,} steps: {used[-1][0]:.0f} MB, {used[-1][1]:,} Qt objects", flush=True)
        window.document.jobs.shut_down()
    growth = used[-1][0] / used[BASELINE_LAP - 1][0]
    print(f"{len(errors)} errors; memory is {growth:.2f} of what it was after {BASELINE_LAP * STEPS:,} steps")
    return bool(errors) or growth > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(surviving_faults(lambda: main(*map(int, sys.argv[1:]))))
