"""The ids that a roster and the results do not share."""

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QListView, QWidget

from engine.common.words import counted
from engine.model.results import Unmatched
from gui.widgets.basics import column, label, row


class UnmatchedPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.titles, self.lists = (label(), label()), (QListView(), QListView())
        self.models = (QStringListModel(self), QStringListModel(self))
        self._shown: tuple[Unmatched, bool] | None = None
        for view, model in zip(self.lists, self.models, strict=True):
            view.setModel(model)
            view.setUniformItemSizes(True)
            view.setLayoutMode(QListView.LayoutMode.Batched)
            view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setLayout(row(*map(column, self.titles, self.lists)))

    def show_unmatched(self, unmatched: Unmatched, names_hidden: bool) -> None:
        if self._shown == (unmatched, names_hidden):
            return
        self._shown = unmatched, names_hidden
        places = ("in the results but not in the roster", "in the roster but not in the results")
        for ids, place, title, view, model in zip(
            (unmatched.not_in_roster, unmatched.not_in_results),
            places,
            self.titles,
            self.lists,
            self.models,
            strict=True,
        ):
            title.setText(f"{counted(len(ids), 'id')} {place}")
            view.setAccessibleName(title.text())
            model.setStringList(["Hidden while names are hidden"] if names_hidden and ids else ids)
