"""What every tab builds on."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.app.document import Document


class View(QWidget):
    """A view of the document that does no work while it is out of sight.

    `refresh` runs when the view appears and on every change while it shows, the palette's included, so it
    should skip whatever still rests on the same objects. Models keep their own references to what they
    show: the document may move on before the next `refresh`.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        document.changed.connect(self.redraw)
        document.selection_changed.connect(self._show_selection_if_visible)

    def refresh(self) -> None:
        """Brings the view into line with the document."""

    def show_selection(self) -> None:
        """Highlights `document.selection`. It also runs after every `refresh`."""

    def show_part(self, title: str) -> None:
        """Turns to one of the view's own pages, where it has several."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def redraw(self) -> None:
        if self.isVisible():
            self.refresh()
            self.show_selection()

    def _show_selection_if_visible(self) -> None:
        if self.isVisible():
            self.show_selection()
