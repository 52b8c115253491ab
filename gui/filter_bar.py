"""The strip that shows the filter while there is one."""

from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from engine.common.errors import InputError
from engine.common.words import counted
from gui.app.document import Document
from gui.widgets.basics import ElidedLabel, button, embolden, label, literal, row

LONGEST_CHIP = 40


class FilterBar(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._shown = document, document.filter
        self.setProperty("role", "filter")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.count, self.note, self._chips = label(wrap=False), ElidedLabel(role="muted"), row(spacing=4)
        embolden(self.count)
        self.change = button("Change…", lambda: self.open_picker(self.change))
        layout = row(
            self.count, self._chips, self.note, self.change, button("Show everyone", document.set_filter)
        )
        layout.setContentsMargins(12, 3, 12, 3)
        layout.setStretchFactor(self.note, 1)
        self.setLayout(layout)
        self.hide()
        document.changed.connect(self._refresh)

    def open_picker(self, under: QWidget) -> None:
        from gui.actions.filter_picker import FilterPicker

        FilterPicker(self.window(), self.document).open_under(under)

    def say_whether_it_applies(self, applies: bool) -> None:
        self.note.setText(
            "" if applies else "Checks and figures about the whole test still rest on everyone."
        )

    def _refresh(self) -> None:
        current = self.document.filter
        if current is self._shown:
            return
        self._shown = current
        self.setVisible(current is not None)
        while (entry := self._chips.takeAt(0)) and (chip := entry.widget()):
            chip.hide()
            chip.deleteLater()
        if current:
            self.count.setText(
                f"Showing {len(current.students):,} of {counted(len(current.roster), 'student')}"
            )
            for condition in current.conditions:
                words = condition.in_words
                text = literal(words[:LONGEST_CHIP] + "…" * (len(words) > LONGEST_CHIP))
                drop = partial(self._drop, condition.column)
                self._chips.addWidget(button(f"{text}  ×", drop, tip=f"{words}\nClick to take this away"))

    def _drop(self, column: str) -> None:
        conditions = self._shown.conditions if self._shown else ()
        try:
            self.document.set_filter([condition for condition in conditions if condition.column != column])
        except InputError as error:
            self.document.problem.emit(str(error))
