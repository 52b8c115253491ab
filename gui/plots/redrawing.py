"""Drawing a pyqtgraph plot on a slide."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from gui.widgets import theme

ZOOM = 1.4  # so that text made for a desk can be read across a room


def draw_plot(make: Callable[[], pg.GraphicsView], painter: QPainter, area: QRect) -> None:
    """`make` builds a second plot, which is laid out at the slide's size and never shown."""
    plot = make()
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    plot.setPalette(theme.palette())
    plot.setFixedSize(area.size() / ZOOM)
    plot.show()
    QApplication.sendPostedEvents(plot.scene())
    for item in plot.scene().items():
        # Marks are then drawn as shapes, and not copied from bitmaps.
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True, "painter": painter})
    plot.render(painter, QRectF(area), plot.viewport().rect())
    plot.hide()
    plot.deleteLater()
