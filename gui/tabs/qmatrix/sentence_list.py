"""A list of wrapped sentences, each under an optional title."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui.tabs.qmatrix.grid_model import Index
from gui.widgets import theme

TITLE, IS_WARNING = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
LONGEST_SENTENCE = 800
PADDING = 7
WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


class SentenceList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(SentenceDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setWordWrap(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)

    def add(self, title: str, sentence: str, is_warning: bool = False) -> None:
        entry = QListWidgetItem(sentence[:LONGEST_SENTENCE] + "…" * (len(sentence) > LONGEST_SENTENCE))
        entry.setData(TITLE, title)
        entry.setData(IS_WARNING, is_warning)
        self.addItem(entry)


class SentenceDelegate(QStyledItemDelegate):
    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self.view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics, width = QFontMetrics(option.font), self.view.viewport().width()
        text = metrics.boundingRect(QRect(0, 0, width - 2 * PADDING, 0), WRAPPED, index.data())
        return QSize(width, text.height() + metrics.height() * bool(index.data(TITLE)) + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.blend(theme.paper(), theme.accent(), 0.18))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.accent())
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        area = option.rect.adjusted(PADDING, PADDING, -PADDING, 0)
        if title := index.data(TITLE):
            bold = QFont(option.font)
            bold.setWeight(QFont.Weight.DemiBold)
            painter.setFont(bold)
            painter.setPen(theme.warning() if index.data(IS_WARNING) else theme.text())
            painter.drawText(area, Qt.AlignmentFlag.AlignLeft, title)
            area.setTop(area.top() + option.fontMetrics.height())
        painter.setFont(option.font)
        painter.setPen(theme.text())
        painter.drawText(area, WRAPPED, index.data())
        painter.restore()
