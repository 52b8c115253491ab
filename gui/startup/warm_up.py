"""Loads the heavy libraries and the tabs once the window is up, so that the first file does not wait."""

import gc
import threading
import time
from collections.abc import Iterator
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

AFTER_FIRST_PAINT_MS = 150
SLICE_SECONDS = 0.01
QT_MODULES = ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest")
TAB_MODULES = [
    f"gui.tabs.{name}.tab"
    for name in ("data", "qmatrix", "cluster", "groups", "cutpoints", "breakdown", "progress", "compare")
]
MODULES = ("engine.pipeline.analysis", "pandas", "engine.project_file", "pyqtgraph", *TAB_MODULES)


def warm_up(parent: QObject) -> None:
    steps = warm_up_steps()

    def take_step() -> None:
        if (pause_ms := next(steps, None)) is not None:
            QTimer.singleShot(pause_ms, parent, take_step)

    QTimer.singleShot(AFTER_FIRST_PAINT_MS, parent, take_step)


def warm_up_steps() -> Iterator[int]:
    """Yields how long to leave the event loop to itself before the next step."""
    # PySide builds each class on first use, which is only safe on one thread, and pyqtgraph uses them all.
    deadline = time.monotonic() + SLICE_SECONDS
    for name in QT_MODULES:
        module = import_module(f"PySide6.{name}")
        for member in dir(module):
            getattr(module, member)
            if time.monotonic() > deadline:
                yield 0
                deadline = time.monotonic() + SLICE_SECONDS
    loader = threading.Thread(target=lambda: [import_module(name) for name in MODULES], name="warm-up")
    loader.start()
    while loader.is_alive():
        yield 50
    # What is loaded by now stays for good, so later collections need not walk through it.
    gc.freeze()
