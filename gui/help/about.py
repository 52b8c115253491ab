"""About: the version, the papers behind the methods, and the licences of what the program is built on."""

import platform
from pathlib import Path

from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLabel, QTabWidget, QWidget

from engine import __version__
from gui.app.bundled import LICENCES
from gui.help.browser import Browser
from gui.widgets.basics import STRETCH, column, heading, label, panel, row

PAPERS = (
    "Rebecca Nugent, Nema Dean and Elizabeth Ayers (2010). Skill Set Profile Clustering: The Empty K-Means "
    "Algorithm with Automatic Specification of Starting Cluster Centers. Educational Data Mining 2010.",
    "Rebecca Nugent, Elizabeth Ayers and Nema Dean (2009). Conditional Subspace Clustering of Skill Mastery: "
    "Identifying Skills that Separate Students. Educational Data Mining 2009.",
)
OWN_ADDITIONS = (
    "The refinement, the teaching groups and the Q-matrix suggestions are this program's own additions. "
    "The papers' authors had no part in the program."
)
PRIVACY = "It works without a network. Students' data stays on this PC, in the files that you open and save."
BUILT_ON = (
    "Python {python} and Qt {qt}, with the other open-source software listed under Licences. "
    "Qt and PySide6 are © The Qt Company Ltd and others, and are used under the GNU LGPL, version 3."
)


def licence_files() -> list[Path]:
    """The overview, then each text. A build adds those of the libraries that it packs."""
    return [*LICENCES.glob("*.md"), *sorted(LICENCES.glob("*.txt"), key=lambda path: path.name.casefold())]


class About(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("About Skill Profiler")
        self.licences = Browser(licence_files())
        self.tabs = QTabWidget()
        self.tabs.setProperty("role", "main")
        self.tabs.addTab(overview(), "&About")
        self.tabs.addTab(self.licences, "&Licences")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.tabs, buttons, margin=10))
        self.resize(QSize(940, 560).boundedTo(window.screen().availableSize() * 0.88))


def overview() -> QWidget:
    icon = QLabel(pixmap=QApplication.windowIcon().pixmap(96))
    name = column(heading("Skill Profiler", 2), selectable(f"Version {__version__}"), spacing=2)
    purpose = label(f"Turns test results into groups of students who need the same help. {PRIVACY}")
    papers = column(heading("The papers"), *map(selectable, PAPERS), label(OWN_ADDITIONS, "muted"))
    built_on = selectable(BUILT_ON.format(python=platform.python_version(), qt=qVersion()))
    text = column(name, purpose, papers, column(heading("Built on"), built_on), STRETCH, spacing=20)
    page = row(column(icon, STRETCH), text, margin=24, spacing=24)
    page.setStretch(1, 1)
    return panel(page)


def selectable(text: str) -> QLabel:
    widget = label(text)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget
