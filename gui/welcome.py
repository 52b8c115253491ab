"""The first page: open a file, try an example, or go back to recent work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from engine.study.examples import EXAMPLES
from gui.actions.file_actions import FileActions, recent_files
from gui.widgets.basics import (
    STRETCH,
    button,
    column,
    heading,
    label,
    literal,
    panel,
    row,
    scrolling,
    tooltip,
)

SHOWN_RECENT = 4


class Welcome(QWidget):
    def __init__(self, files: FileActions) -> None:
        super().__init__()
        self.files = files
        self.open_button = button("Open results…", files.choose_results, "primary")
        self.examples = [
            tile(example.title, example.blurb, partial(files.open_example, example)) for example in EXAMPLES
        ]
        year = next(example for example in EXAMPLES if len(example.sittings) > 1)
        blurb = "The year group again: who gained what from reteaching"
        self.examples.append(tile("A year's progress", blurb, partial(files.open_example, year, True)))
        self.recent_heading = heading("Recent")
        self.recent = [button("", partial(self._open_recent, place)) for place in range(SHOWN_RECENT)]
        opening = row(
            self.open_button,
            button("Paste cells", files.paste_results),
            button("Open a saved project…", files.choose_project),
            label("or drop a file on this window", "muted", wrap=False),
            STRETCH,
        )
        introduction = "Turn test results into groups of students who need the same help."
        steps = row(
            step(
                "1  Open the results",
                "As your quiz tool saved them. Choose the blueprint and roster too, if you have them.",
            ),
            step("2  Say what each item tests", "Open a list of standards, or tick the skills by hand."),
            step("3  Hand over the groups", "Pages for each teacher and principal, or a table for Excel."),
            spacing=24,
        )
        page = panel(
            column(
                STRETCH,
                column(heading("Skill Profiler", 2.4), label(introduction), spacing=2),
                steps,
                opening,
                column(
                    heading("Or try an example, with simulated students"), row(*self.examples, spacing=12)
                ),
                column(self.recent_heading, row(*self.recent, STRETCH)),
                STRETCH,
                margin=16,
                spacing=28,
            )
        )
        page.setMaximumWidth(900)
        centred = row(STRETCH, page, STRETCH)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(panel(centred))))

    def showEvent(self, event: QShowEvent) -> None:
        paths = recent_files()
        self.recent_heading.setVisible(bool(paths))
        for place, link in enumerate(self.recent):
            link.setVisible(place < len(paths))
            if place < len(paths):
                name = link.fontMetrics().elidedText(paths[place].name, Qt.TextElideMode.ElideMiddle, 180)
                link.setText(literal(name))
                link.setToolTip(tooltip(str(paths[place])))

    def _open_recent(self, place: int) -> None:
        self.files.open_paths(recent_files()[place : place + 1])


def step(title: str, explanation: str) -> QWidget:
    return panel(column(heading(title, 1), label(explanation, "muted"), STRETCH, spacing=2))


def tile(title: str, blurb: str, clicked: Callable[[], object]) -> QPushButton:
    widget = button("", clicked, "tile")
    widget.setAccessibleName(f"Example: {title}")
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setLayout(column(heading(title, 1.05), label(blurb, "muted"), STRETCH, margin=14, spacing=4))
    widget.setMinimumHeight(widget.fontMetrics().height() * 4 + 36)
    return widget
