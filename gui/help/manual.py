"""The manual: every page of docs/, in a window of its own."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from gui.app.bundled import MANUAL
from gui.help.browser import Browser

# In the order of the work, then any page that is not named here, then the pages for programmers.
FIRST = (
    "walkthrough", "results-files", "q-matrix", "prerequisites", "empty-k-means", "refinement",
    "subspace", "breakdown", "year", "exports", "studies",
)  # fmt: skip
LAST = ("project-file", "performance", "building", "architecture")


def manual_pages() -> list[Path]:
    pages = {path.stem: path for path in sorted(MANUAL.glob("*.md"))}
    others = [name for name in pages if name not in FIRST + LAST]
    return [pages[name] for name in (*FIRST, *others, *LAST) if name in pages]


class Manual(Browser):
    def __init__(self, window: QWidget) -> None:
        super().__init__(manual_pages())
        self.setParent(window, Qt.WindowType.Window)
        self.setWindowTitle("Manual – Skill Profiler")
        self.resize(QSize(1060, 760).boundedTo(window.screen().availableSize() * 0.88))
        self.move(window.geometry().center() - self.rect().center())
        self.contents.setFocus()
        QShortcut(QKeySequence("Esc"), self, self.close)
