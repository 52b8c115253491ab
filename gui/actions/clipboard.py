"""Copying a table, to paste into a spreadsheet or an e-mail."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication

from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.export.csv_file import clipboard_text
from engine.tables.groups_table import groups_table
from engine.tables.handout import Handout, hand_out
from engine.tables.table import Table
from gui.actions.number_formats import number_format
from gui.app.document import Document

COPYING = "copying"


def copy_students(document: Document) -> None:
    """The selection, or all who pass the filter."""
    if analysis := document.analysis:
        selection = document.selection if len(document.selection) else document.students
        only = f", filtered to {document.filter.in_words}" if document.filter else ""
        copy_table(
            document, groups_table, partial(hand_out, analysis, document.names_hidden, selection), only
        )


def copy_table(
    document: Document, make: Callable[[Handout], Table], handout: Callable[[], Handout], note: str = ""
) -> None:
    numbers = number_format()

    def work(progress: Progress) -> tuple[str, int]:
        table = make(replace(handout(), progress=portion(progress, 0, 0)))
        return clipboard_text(table, progress, numbers), len(table.rows)

    def done(copied: tuple[str, int]) -> None:
        QGuiApplication.clipboard().setText(copied[0])
        document.notice.emit(f"Copied {counted(copied[1], 'row')}{note}")

    document.jobs.start(COPYING, "Copying", work, done)
