"""Saving or copying any plot or grid as a picture for a slide."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QMessageBox, QPushButton, QWidget

from engine.common.errors import InputError
from engine.common.files import replacing
from engine.export.file_names import safe_part
from engine.qmatrix.descriptions import descriptions_of
from engine.tables.level_basis import marks_in_brief
from gui.actions.file_dialogs import ask_save_path
from gui.app.document import Document
from gui.widgets import theme
from gui.widgets.slides import SIZE, paint_slide, slide_of

PNG_ZOOM = 1.5  # 1920 x 1080
KINDS = {".png": "PNG picture (*.png)", ".svg": "SVG picture (*.svg)"}


def offer_picture(plot: QWidget) -> None:
    """Gives `plot` a context menu that copies or saves it. A pyqtgraph plot must have its own menu off."""

    def show_menu(position: QPoint) -> None:
        menu = QMenu(plot)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_picture_actions(menu, plot)
        menu.popup(plot.mapToGlobal(position))

    plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    plot.customContextMenuRequested.connect(show_menu)


def picture_button(plot: QWidget | Callable[[], QWidget]) -> QPushButton:
    picture = QPushButton("Picture")
    menu = QMenu(picture)
    add_picture_actions(menu, plot)
    picture.setMenu(menu)
    return picture


def add_picture_actions(menu: QMenu, plot: QWidget | Callable[[], QWidget]) -> None:
    def current() -> QWidget:
        return plot if isinstance(plot, QWidget) else plot()

    menu.addAction("Copy picture", lambda: QGuiApplication.clipboard().setImage(picture_of(current())))
    menu.addAction("Save as PNG…", lambda: ask_and_save_picture(current(), ".png"))
    menu.addAction("Save as SVG…", lambda: ask_and_save_picture(current(), ".svg"))


def descriptions_around(plot: QWidget) -> dict[str, str]:
    """Those of the skills in the plot's window."""
    document = plot.window().findChild(Document)
    return descriptions_of(document.project) if document else {}


def subtitle_of(plot: QWidget) -> str:
    """The filter, the test and its pass mark, unless the plot has the property "simulated"."""
    document = plot.window().findChild(Document)
    if document is None or document.project.results is None or plot.property("simulated"):
        return ""
    only = f"Only {document.filter.in_words}" if document.filter and not plot.property("unfiltered") else ""
    marks = marks_in_brief(document.grouping) if document.grouping else ""
    return " · ".join(filter(None, [only, document.title, marks]))


def paint(plot: QWidget, device: QPaintDevice, zoom: float = 1) -> None:
    with theme.on_white(), QPainter(device) as painter:
        painter.scale(zoom, zoom)
        paint_slide(painter, slide_of(plot), subtitle_of(plot))


def picture_of(plot: QWidget) -> QImage:
    image = QImage(SIZE * PNG_ZOOM, QImage.Format.Format_RGB32)
    paint(plot, image, PNG_ZOOM)
    return image


def save_picture(plot: QWidget, path: Path) -> None:
    written = QBuffer()
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(written)
        drawing.setResolution(plot.logicalDpiY())
        drawing.setSize(SIZE)
        drawing.setViewBox(QRect(QPoint(), SIZE))
        drawing.setTitle(slide_of(plot).title)
        drawing.setDescription(subtitle_of(plot) or "Made with Skill Profiler")
        paint(plot, drawing)
    else:
        picture_of(plot).save(written, "PNG")  # type: ignore[call-overload]
    with replacing(path) as scratch:
        scratch.write_bytes(written.data().data())


def ask_and_save_picture(plot: QWidget, suffix: str) -> None:
    name = safe_part(slide_of(plot).title or "plot") + suffix
    if path := ask_save_path(plot, "Save picture", name, KINDS[suffix]):
        try:
            if path.suffix.lower() not in KINDS:
                raise InputError(f"{path.name} was not written. The name must end in {' or '.join(KINDS)}.")
            save_picture(plot, path)
        except InputError as error:
            box = QMessageBox(QMessageBox.Icon.Warning, "Save picture", str(error), parent=plot)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
