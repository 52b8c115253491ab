"""The strip under the histograms: which method is current, and its largest groups."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from engine.common.words import counted
from engine.methods.catalogue import METHODS
from engine.model.grouping import Grouping
from engine.model.settings import Settings
from engine.tables.group_rows import GroupRows
from engine.tables.skill_labels import SkillLabels
from gui.app.document import Document
from gui.plots.histogram_labels import LEFT, sized, write
from gui.tabs.base import View
from gui.tabs.cutpoints.controls import catch_up, change_subspace
from gui.widgets import theme
from gui.widgets.basics import ElidedLabel, button, column, heading, row, tooltip

GROUPS_SHOWN = 7


class GroupCard(QPushButton):
    """A group's size and needs, over a bar that compares it with the largest group."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title, self.needs, self.fullness = "", [""], 0.0

    def show_group(
        self, grouping: Grouping, group: int, size: int, largest: int, labels: SkillLabels
    ) -> None:
        self.title = f"{grouping.groups.name(group)} · {counted(size, 'student')}"
        needs, self.fullness = labels.reworded(grouping.describe(group)), size / largest
        needed = int(grouping.groups.shared_needs(group).sum())
        # Cut short, the lists of several groups would look alike.
        self.needs = [needs, f"Needs {needed} skills"] if needed > 1 else [needs]
        self.setAccessibleName(f"Select {self.title}. {needs}")
        self.setToolTip(tooltip(f"{self.title}\n{needs}"))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 17)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        line = QRectF(8, 4, self.width() - 16, self.fontMetrics().height())
        current = self.isEnabled()
        with QPainter(self) as painter:
            ink = theme.text() if current else theme.line()
            write(painter, line, [self.title], sized(self.font(), 1, bold=True), ink, LEFT)
            line.translate(0, line.height())
            write(painter, line, self.needs, sized(self.font(), 0.9), theme.muted() if current else ink, LEFT)
            bar = QRectF(line.left(), line.bottom() + 3, line.width() * self.fullness, 3)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.fillRect(bar, theme.accent() if current else ink)


class Outcome(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._earlier_method = Settings().method
        self._lines: GroupRows | None = None
        self._largest: list[int] = []  # the groups on the cards
        self.count, self.sentence = heading(scale=1, wrap=False), ElidedLabel()
        self.switch = button("", self._switch)
        self.cards = [GroupCard() for _ in range(GROUPS_SHOWN)]
        cards = row()
        for place, card in enumerate(self.cards):
            card.clicked.connect(partial(self._select, place))
            policy = card.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            card.setSizePolicy(policy)
            card.hide()
            cards.addWidget(card, 1)
        words = row(self.count, self.sentence, self.switch)
        words.setStretchFactor(self.sentence, 1)
        self.setLayout(column(words, cards, spacing=4))

    def refresh(self) -> None:
        document, method = self.document, self.document.project.settings.method
        grouping = document.grouping
        if method == "subspace":
            self.sentence.setText("The lines are the cutpoints of conditional subspace clustering.")
            self.switch.setText(f"Back to {named(self._earlier_method)}")
        else:
            self._earlier_method = method
            self.sentence.setText(
                "The lines are the pass marks. To look for natural breaks in the scores instead:"
            )
            self.switch.setText("Use subspace clustering")
        if grouping:
            self._show_groups(grouping)
        else:
            self.count.setText("Finding groups…" if document.is_updating else "No groups yet.")
            if document.failure:
                self.sentence.setText(document.failure)
        for place, card in enumerate(self.cards):
            # While new groups are found the old ones stay, greyed out, so that the strip does not flash.
            card.setEnabled(grouping is not None)
            if grouping or not document.is_updating:
                card.setVisible(grouping is not None and place < len(self._largest))

    def _show_groups(self, grouping: Grouping) -> None:
        if not (
            self._lines
            and self._lines.groups is grouping.groups
            and self._lines.among is self.document.students
        ):
            self._lines = GroupRows(grouping.groups, self.document.students)
        lines = self._lines
        self._largest = lines.listed[:GROUPS_SHOWN].tolist()
        is_part = lines.sizes[self._largest].sum() < lines.sizes.sum()
        self.count.setText(lines.in_words + ", the largest below" * bool(is_part and self._largest) + ".")
        labels = SkillLabels(self.document.project, grouping.skills)
        for card, group in zip(self.cards, self._largest, strict=False):
            card.show_group(grouping, group, int(lines.sizes[group]), int(lines.sizes.max()), labels)

    def _switch(self) -> None:
        settings = self.document.project.settings
        if settings.method == "subspace":
            method = self._earlier_method
            self.document.change_settings(f"Use {named(method)}", replace(settings, method=method))
            catch_up(self.document)
        else:
            change_subspace(self.document, "Use subspace clustering")

    def _select(self, place: int) -> None:
        if self._lines:
            self.document.select(self._lines.groups.members(self._largest[place]))


def named(method: str) -> str:
    """The method's title as it reads inside a sentence."""
    title = METHODS[method].title
    return title if title.startswith("Gauss") else title[0].lower() + title[1:]
