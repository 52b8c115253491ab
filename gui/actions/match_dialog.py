"""Shows which row of the skill map each item was matched to, and lets the user change it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from engine.model.qmatrix import SkillMap
from engine.qmatrix.matching import match_in_order, match_items
from gui.widgets import theme
from gui.widgets.basics import STRETCH, button, label, row, tooltip
from gui.widgets.question import Question

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
HEADERS = ("Item in the results", "Item in the skill map", "Its skills")
MATCH_COLUMN = 1
NO_MATCH = "(not matched)"


class MatchModel(QAbstractTableModel):
    def __init__(self, items: Sequence[str], skill_map: SkillMap, matches: Mapping[str, str]) -> None:
        super().__init__()
        self.items, self.skill_map, self.matches = items, skill_map, dict(matches)
        self.row_in_map = {item: number for number, item in enumerate(skill_map.items)}

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        return (
            HEADERS[section]
            if role == Role.DisplayRole and orientation is Qt.Orientation.Horizontal
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == MATCH_COLUMN else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        item = self.items[index.row()]
        match = self.matches.get(item)
        if role == Role.ForegroundRole and match is None and index.column() == MATCH_COLUMN:
            return theme.warning()
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        skills = (
            compress(self.skill_map.skills, self.skill_map.ticks[self.row_in_map[match]]) if match else ()
        )
        text = (item, match or NO_MATCH, "; ".join(skills))[index.column()]
        return text if role == Role.DisplayRole else tooltip(text)

    def show_matches(self, matches: Mapping[str, str]) -> None:
        self.matches = dict(matches)
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.items) - 1, len(HEADERS) - 1))


class MatchDelegate(QStyledItemDelegate):
    def __init__(self, model: MatchModel) -> None:
        super().__init__(model)
        self.model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        choices = QComboBox(parent)
        choices.setAccessibleName(HEADERS[MATCH_COLUMN])
        choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choices.setStyleSheet("combobox-popup: 0")
        choices.addItems([NO_MATCH, *self.model.skill_map.items])
        choices.activated.connect(lambda: self.commitData.emit(choices))
        return choices

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        match = self.model.matches.get(self.model.items[index.row()])
        editor.setCurrentIndex(self.model.row_in_map[match] + 1 if match else 0)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        item = self.model.items[index.row()]
        matches = {ours: theirs for ours, theirs in self.model.matches.items() if ours != item}
        if editor.currentIndex() > 0:
            matches[item] = self.model.skill_map.items[editor.currentIndex() - 1]
        self.model.show_matches(matches)


class MatchDialog(Question):
    def __init__(
        self,
        parent: QWidget | None,
        items: Sequence[str],
        skill_map: SkillMap,
        matches: Mapping[str, str],
        use: Callable[[Mapping[str, str]], object],
        problem: str = "",
    ) -> None:
        super().__init__(parent, "Match the items", "Use these matches", lambda: use(self.model.matches))
        self.model = model = MatchModel(items, skill_map, matches)
        self.table = table = QTableView(wordWrap=False)
        table.setAccessibleName("Matches")
        table.setTabKeyNavigation(False)
        table.setModel(model)
        table.setItemDelegateForColumn(MATCH_COLUMN, MatchDelegate(model))
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableView.EditTrigger.EditKeyPressed | QTableView.EditTrigger.AnyKeyPressed)
        table.clicked.connect(lambda index: index.column() == MATCH_COLUMN and table.edit(index))
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        unmatched = next((number for number, item in enumerate(items) if item not in matches), 0)
        table.setCurrentIndex(model.index(unmatched, MATCH_COLUMN))

        self.count = label(role="muted", wrap=False)
        by_name = button("Match by &name", lambda: model.show_matches(match_items(items, skill_map)))
        in_order = button(
            "Match in &order",
            lambda: model.show_matches(match_in_order(items, skill_map)),
            tip="The first item with the first, the second with the second, and so on",
        )
        by_name.setEnabled(skill_map.items_named)
        lead = [label(problem, "warning")] if problem else []
        hint = label(f"Click in the middle column to choose an item of {skill_map.source}.")
        self.fill(*lead, hint, table, row(by_name, in_order, STRETCH, self.count))
        model.dataChanged.connect(self._count)
        self._count()
        self.resize(820, 520)
        table.setFocus()

    def _count(self) -> None:
        model = self.model
        unused = len(model.skill_map.items) - len(set(model.matches.values()))
        self.count.setText(
            f"{len(model.matches):,} of {len(model.items):,} matched; {unused:,} unused in the map"
        )
        self.agree.setEnabled(bool(model.matches))
