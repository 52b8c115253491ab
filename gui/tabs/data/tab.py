"""The Data tab: was my file read correctly?"""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from engine.common.words import counted
from engine.model.results import Results, Unmatched
from engine.qmatrix.matching import points_by_item
from engine.reading.results.accounting import sum_note
from engine.reading.results.item_summary import item_summaries
from engine.reading.results.redetect import unanswered
from engine.tables.corrections import list_corrections
from engine.tables.hidden_names import (
    files_may_name_students,
)
from gui.actions.file_actions import FileActions
from gui.actions.results import READING, Draft
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.data.account import AccountPage
from gui.tabs.data.corrections import CorrectionsPage
from gui.tabs.data.corrector import Corrector
from gui.tabs.data.items import ItemsPage
from gui.tabs.data.options import Options
from gui.tabs.data.preview import Preview
from gui.tabs.data.roster import UnmatchedPage
from gui.tabs.data.scores import ScoresPage
from gui.tabs.data.trouble import TroubleBar
from gui.widgets.basics import (
    PAGE_MARGIN,
    STRETCH,
    ElidedLabel,
    button,
    card,
    column,
    embolden,
    heading,
    label,
    panel,
    row,
    scrolling,
)

SIDE_WIDTH = 370


class DataTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.corrector = corrector = Corrector(document)
        self.title, self.counts = ElidedLabel(), ElidedLabel(role="muted")
        embolden(self.title, 1.25)
        self.adders = (
            button("Add another class, or late students…", files.choose_more_results, tip="Of the same test"),
            button("Add a roster…", files.choose_roster, tip="Names and classes, matched by id"),
        )
        opener = button("Open other results…", files.choose_results)
        self.trouble = TroubleBar(corrector, files.open_q, files.choose_q)

        self.scores, self.preview = ScoresPage(corrector), Preview(corrector)
        self.items, self.unmatched = ItemsPage(corrector), UnmatchedPage()
        self.pages = QTabWidget()
        self.pages.setAccessibleName("Views of the data")
        self.pages.setProperty("role", "spaced")
        self.pages.addTab(self.scores, "Scores as read")
        self.pages.addTab(self.preview, "Rows and columns")
        self.pages.addTab(self.items, "Points and key")
        self.account = AccountPage()
        self.pages.addTab(self.account, "Left out")
        self.corrections = CorrectionsPage(corrector)
        self.pages.addTab(self.corrections, "Corrections")
        self.pages.addTab(self.unmatched, "Unmatched ids")

        self.options, self.notes, self.warnings = Options(corrector), label(), label(role="warning")
        self.options.file.activated.connect(self._choose_file)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.options_card = card(heading("How to read it", 1), self.options)
        self.ask_again = button(
            "Ask me again",
            lambda: corrector.correct("Take back the answers", unanswered, True),
            tip="Go back to the first guess at the rows and columns, and answer its questions anew",
        )
        self.notes_card = card(
            heading("What was assumed", 1), self.warnings, self.notes, row(self.ask_again, STRETCH)
        )
        side = scrolling(panel(column(self.options_card, self.notes_card, STRETCH)))
        side.setFixedWidth(SIDE_WIDTH)
        top = row(column(self.title, self.counts, spacing=2), *self.adders, opener)
        top.setStretch(0, 1)
        page = column(top, self.trouble, row(self.pages, side), margin=PAGE_MARGIN)
        page.setStretch(2, 1)
        self.setLayout(page)

        self._shown: tuple[object, ...] = ()
        self._draft: Draft | None = None
        document.jobs.changed.connect(self._restore_controls)
        document.started.connect(self._begin_anew)
        self._was_reading = False

    def refresh(self) -> None:
        document, draft = self.document, self.corrector.draft
        results = None if draft else document.project.results
        state = (
            draft,
            results,
            document.project.assessment.sources,
            document.names_hidden,
            self.corrector.chosen,
        )
        if not (draft or results) or (
            self._shown and all(a is b for a, b in zip(state, self._shown, strict=True))
        ):
            return
        if draft and draft is not self._draft:
            self.corrector.chosen = draft.trouble.source
        source = self.corrector.source
        unmatched = results.unmatched if results else Unmatched()
        strangers = len(unmatched.not_in_roster) + len(unmatched.not_in_results)
        corrections = list_corrections(document.project.assessment, document.roster) if results else []
        self._show_account(results)
        for page, is_shown in (
            (self.preview, source is not None),
            (self.scores, results is not None),
            (self.unmatched, strangers > 0),
            (self.corrections, bool(corrections)),
        ):
            self.pages.setTabVisible(self.pages.indexOf(page), is_shown)
        self.trouble.setVisible(draft is not None)
        names_files = document.names_hidden and files_may_name_students(document.project)
        self.options_card.setVisible(source is not None and not names_files)
        self.notes_card.setVisible(results is not None)
        for adder in self.adders:
            adder.setEnabled(results is not None)
        if source:
            is_troubled = draft is not None and source is draft.troubled
            self.preview.show_source(
                source, draft.trouble if draft and is_troubled else None, document.names_hidden
            )
            self.options.show_source(source)
        mapped = points_by_item(document.project.q, document.project.assessment.skill_map)
        self.items.show_items(item_summaries(draft.items if draft else (), results, source, mapped))
        self.unmatched.show_unmatched(unmatched, document.names_hidden)
        self.pages.setTabText(self.pages.indexOf(self.unmatched), f"Unmatched ids ({strangers:,})")
        self.corrections.show_corrections(corrections)
        self.pages.setTabText(self.pages.indexOf(self.corrections), f"Corrections ({len(corrections):,})")
        if draft:
            self._show_draft(draft)
        elif results:
            self._show_results(results)
        self._shown, self._draft = (*state[:-1], self.corrector.chosen), draft

    def show_selection(self) -> None:
        if self.document.draft is None:
            self.scores.show_selection()

    def _show_account(self, results: Results | None) -> None:
        source, page = self.corrector.source, self.pages.indexOf(self.account)
        accounts = {account.source_id: account for account in (results.accounts if results else ())}
        self.pages.setTabVisible(page, source is not None and source.id in accounts)
        if source and source.id in accounts:
            self.account.show_account(accounts[source.id], source, self.document.names_hidden)
            self.pages.setTabText(page, f"Left out ({self.account.model.rowCount():,})")

    def _show_draft(self, draft: Draft) -> None:
        source = draft.troubled
        self.title.setText(
            f"{'This file' if self.document.names_hidden else source.table.title} needs your help"
        )
        unchanged = (
            " Until then, the open results stay as they were." if self.document.project.results else ""
        )
        self.counts.setText(f"Answer the question, or correct how the file is read.{unchanged}")
        self.trouble.show_draft(draft)
        if self._draft is None:
            needs_key = draft.needs_key
            if needs_key or self.pages.currentWidget() is not self.items or draft.edit is None:
                self.pages.setCurrentWidget(self.items if needs_key else self.preview)
            if needs_key:
                self.items.key.setFocus()

    def _show_results(self, results: Results) -> None:
        self.scores.show_results(results, self.document.roster)
        if self._draft and self._draft.takes_a_map:
            self.pages.setCurrentWidget(self.scores)
        document = self.document
        self.title.setText(document.title)
        notes = [
            replace(note, text=note.without_names) if document.names_hidden else note
            for note in results.notes
        ]
        size = f"{counted(len(results.roster), 'student')} and {counted(len(results.items), 'item')}."
        sums = [f"The file has {account.sum_of_rows}." for account in results.accounts]
        if len(sums) == 1:
            notes = [note for note in notes if note != sum_note(results.accounts[0])]
        self.counts.setText(f"{size} {sums[0]}" if len(sums) == 1 else size)
        self.ask_again.setVisible(any(source.rulings.answers for source in self.corrector.sources))
        warnings = [f"Warning: {note.text}" for note in notes if note.is_warning]
        self.warnings.setText("\n".join(warnings))
        self.warnings.setVisible(bool(warnings))
        self.notes.setText("\n".join(f"• {note.text}" for note in notes if not note.is_warning) or "Nothing.")

    def _choose_file(self, place: int) -> None:
        self.corrector.chosen = place
        if self.pages.currentWidget() is not self.account:
            self.pages.setCurrentWidget(self.preview)
        self.redraw()

    def _begin_anew(self) -> None:
        self.corrector.chosen = 0
        self.redraw()
        self.pages.setCurrentWidget(self.scores)

    def _restore_controls(self) -> None:
        """After a correction that failed or was cancelled, the controls must show what still holds."""
        is_reading = self.document.jobs.is_running(READING)
        if self._was_reading and not is_reading:
            self._shown = ()
            self.redraw()
        self._was_reading = is_reading
