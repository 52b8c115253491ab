"""A list of pages beside the open one, with a search and a way back."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from gui.help.page import Page
from gui.widgets.basics import button, column, label, panel, row

LIST_WIDTH_IN_LETTERS = 34


def title_of(path: Path, text: str) -> str:
    first_line = text.partition("\n")[0]
    is_heading = path.suffix == ".md" and first_line.startswith("# ")
    return first_line[2:].replace("`", "").strip() if is_heading else path.stem


class Browser(QWidget):
    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self.paths = list(paths)
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
        self._searchable = [" ".join(text.casefold().split()) for text in texts]
        self._history: list[tuple[Path, int]] = []  # earlier pages, and how far each was scrolled

        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the pages")
        self.nothing_found = label("No page has those words.", "muted")
        self.nothing_found.hide()
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setSpacing(3)
        self.contents.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.contents.setAccessibleName("Pages")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([title_of(path, text) for path, text in zip(paths, texts, strict=True)])
        self.back = button("Back", self._go_back, tip="The page before (Alt+Left)")
        self.back.setShortcut(QKeySequence("Alt+Left"))
        self.back.setAutoDefault(False)
        self.page = Page()
        side = panel(column(row(self.search, self.back), self.nothing_found, self.contents))
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * LIST_WIDTH_IN_LETTERS + 30)
        self.setLayout(row(side, self.page, margin=10, spacing=10))

        self.search.textChanged.connect(self._filter)
        self.contents.currentRowChanged.connect(self._open_row)
        self.page.link_followed.connect(self.go_to)
        QShortcut(QKeySequence("Ctrl+F"), self, self.search.setFocus)
        self._show(self.paths[0])

    def go_to(self, path: Path, section: str = "") -> None:
        if path.is_file():
            self._history.append((self.page.path, self.page.verticalScrollBar().value()))
            self._show(path, section)

    def _show(self, path: Path, section: str = "") -> None:
        self.page.show_file(path, section)
        self.contents.setCurrentRow(self.paths.index(path) if path in self.paths else -1)
        self.back.setEnabled(bool(self._history))

    def _open_row(self, place: int) -> None:
        if place >= 0 and self.paths[place] != self.page.path:
            self.go_to(self.paths[place])

    def _go_back(self) -> None:
        path, scrolled = self._history.pop()
        self._show(path)
        self.page.document().size()  # lays out the whole page, so that the scroll bar reaches far enough
        self.page.verticalScrollBar().setValue(scrolled)

    def _filter(self, typed: str) -> None:
        words = " ".join(typed.casefold().split())
        matching = [place for place, text in enumerate(self._searchable) if words in text]
        for place in range(len(self.paths)):
            self.contents.setRowHidden(place, place not in matching)
        self.nothing_found.setVisible(not matching)
        if matching and self.contents.currentRow() not in matching:
            self.contents.setCurrentRow(matching[0])
        self.page.highlight(words)
