"""Teaching groups as a board of cards, one class at a time."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QMenu

from engine.common.words import counted
from engine.model.settings import HandEdits
from engine.model.teaching import TeachingGroup
from engine.pipeline.analysis import Analysis
from engine.tables.teaching_pages import Page, class_pages
from engine.teaching.groups import move_students, rename_group
from gui.app.document import Document
from gui.grids.grid import Cell, Grid, GridModel
from gui.tabs.base import View
from gui.tabs.groups.group_card import CHECK, MOVED, SPARE, GroupCard
from gui.tabs.groups.plan_controls import PlanControls
from gui.widgets.basics import STRETCH, column, label, literal, panel, row, scrolling
from gui.widgets.empty_state import EmptyState

COLUMNS = 3
MOST_IN_MENU = 60
KEY = (
    "Drag or right-click a student to move them. "
    f"  {MOVED} moved by hand   {SPARE} does not need the first lesson   {CHECK} has a skill to check"
)


class PagesModel(GridModel):
    def __init__(self, pages: list[Page], current: int) -> None:
        super().__init__(len(pages), ["Class"], [-60])
        self.pages, self.current = pages, current

    def cell(self, row: int, column: int) -> Cell:
        return Cell(self.pages[row].title)

    def selected_share(self, row: int) -> float:
        return float(row == self.current)


class TeachingPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.analysis: Analysis | None = None
        self._shown: tuple[object, ...] = ()
        self.pages = PagesModel([], 0)
        self.controls, self.empty = PlanControls(document), EmptyState()
        self.classes = Grid("Classes", header=False)
        self.classes.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.classes.setFixedWidth(150)
        self.classes.picked.connect(self._turn_to)
        self.cards: list[GroupCard] = []
        self._board = QGridLayout()
        for place in range(COLUMNS):
            self._board.setColumnStretch(place, 1)
        self._scroll = scrolling(panel(column(self._board, STRETCH)))
        self.content = panel(column(row(self.classes, self._scroll), label(KEY, "muted"), spacing=6))
        self.setLayout(column(self.controls, self.content, self.empty))

    @property
    def shown_cards(self) -> list[GroupCard]:
        return [card for card in self.cards if not card.isHidden()]

    def refresh(self) -> None:
        document, analysis = self.document, self.document.analysis
        last = document.last_analysis
        if (
            analysis is None
            and self.analysis
            and last
            and last.allocation_holds_for(document.project)
            and document.is_updating
        ):
            return  # a move or a new name is on its way
        teaching = analysis.teaching if analysis else None
        self.analysis = analysis if teaching else None
        wanted = teaching, document.roster, document.filter, document.project.skills
        if analysis and teaching and wanted != self._shown:
            self._shown = wanted
            pages = class_pages(analysis, document.names_hidden, document.students)
            self.pages = PagesModel(pages, max(0, min(self.pages.current, len(pages) - 1)))
            self.classes.show_model(self.pages)
            self.classes.setVisible(len(pages) > 1)
            self.classes.setCurrentIndex(self.pages.index(self.pages.current, 0))
            self._lay_out_cards()
        self.content.setVisible(bool(teaching and self.pages.rows))
        self.empty.setVisible(self.content.isHidden())
        if document.project.assessment.teaching is None:
            self.empty.say(
                "Groups of a size that can be taught",
                "Students with similar needs go together. Choose above how to form the groups.",
            )
        elif teaching:
            self.empty.say("Nobody needs these skills")
        elif document.is_updating:
            self.empty.say("Making teaching groups…")
        else:
            self.empty.say("The teaching groups are out of date", document.failure, "Make them", document.run)

    def show_selection(self) -> None:
        for card in self.shown_cards:
            card.highlight(self.document.selection)

    def _turn_to(self, rows: list[int]) -> None:
        if len(rows) and self.analysis:
            self.pages.current = int(rows[0])
            self.classes.viewport().update()
            self._lay_out_cards()
            self.show_selection()

    def _lay_out_cards(self) -> None:
        assert self.analysis is not None
        groups = self.pages.pages[self.pages.current].groups if self.pages.rows else ()
        while len(self.cards) < len(groups):
            self._add_card()
        for card, group in zip(self.cards, groups, strict=False):
            card.show_group(group, self.analysis.grouping, self.document.roster, self.document.project)
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(groups))

    def _add_card(self) -> None:
        card = GroupCard()
        self._board.addWidget(card, *divmod(len(self.cards), COLUMNS))
        self.cards.append(card)
        card.name.editingFinished.connect(partial(self._rename, card))
        card.members.picked.connect(lambda: self.document.select(card.members.chosen_students()))
        card.members.dragged.connect(partial(self._drag, card))
        card.members.dropped.connect(partial(self._drop, card))
        card.members.customContextMenuRequested.connect(partial(self._offer_moves, card))

    def _target(self, source: GroupCard, pointer: QPoint) -> GroupCard | None:
        under = (card for card in self.shown_cards if card.rect().contains(card.mapFromGlobal(pointer)))
        return next((card for card in under if card is not source and card.group.key), None)

    def _drag(self, source: GroupCard, pointer: QPoint) -> None:
        board = self._scroll.widget()
        assert board is not None
        place = board.mapFromGlobal(pointer)
        self._scroll.ensureVisible(place.x(), place.y(), 0, 20)
        target = self._target(source, pointer)
        for card in self.shown_cards:
            card.show_as_target(card is target)

    def _drop(self, source: GroupCard, pointer: QPoint) -> None:
        for card in self.cards:
            card.show_as_target(False)
        if target := self._target(source, pointer):
            self._move(source.members.chosen_students().tolist(), source.group, target.group)

    def _offer_moves(self, card: GroupCard, position: QPoint) -> None:
        students = card.members.chosen_students().tolist()
        if not students or self.analysis is None or self.analysis.teaching is None:
            return
        self.document.select(card.members.chosen_students())
        others = [
            g
            for g in self.analysis.teaching.groups
            if g.class_name == card.group.class_name and g is not card.group
        ]
        if len(others) > MOST_IN_MENU:
            others = [other.group for other in self.shown_cards if other is not card and other.group.key]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for group in others:
            text = self.fontMetrics().elidedText(
                f"Move to {group.name}: {group.title}", Qt.TextElideMode.ElideRight, 480
            )
            menu.addAction(literal(text), partial(self._move, students, card.group, group))
        menu.popup(card.members.mapToGlobal(position))

    def _move(self, students: list[int], source: TeachingGroup, target: TeachingGroup) -> None:
        if students and target.key and self.analysis and self.analysis.teaching:
            edits, roster = self.document.project.assessment.hand_edits, self.analysis.results.roster
            moved = move_students(edits, self.analysis.teaching, roster, students, source.key, target.key)
            self._edit(f"Move {counted(len(students), 'student')}", moved)

    def _rename(self, card: GroupCard) -> None:
        if self.analysis and card.group.key and card.name.isModified():
            card.name.setModified(False)
            self._edit(
                "Rename a group",
                rename_group(self.document.project.assessment.hand_edits, card.group.key, card.name.text()),
            )
            if not card.name.text().strip():
                card.name.setText(card.group.name)

    def _edit(self, step: str, edits: HandEdits) -> None:
        self.document.edit(step, self.document.project.edited(hand_edits=edits))
