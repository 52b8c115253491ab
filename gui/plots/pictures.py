"""Saving or copying any plot as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from engine.common.errors import InputError
from engine.common.files import replacing
from gui.actions.file_dialogs import ask_save_path


def offer_picture(plot: QWidget) -> None:
    """Gives `plot` a context menu that copies or saves it. A pyqtgraph plot must have its own menu off."""

    def show_menu(position: object) -> None:
        menu = QMenu(plot)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_picture_actions(menu, plot)
        menu.popup(plot.mapToGlobal(position))  # type: ignore[call-overload]

    plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    plot.customContextMenuRequested.connect(show_menu)


def add_picture_actions(menu: QMenu, plot: QWidget) -> None:
    menu.addAction("Copy picture", lambda: copy_picture(plot))
    menu.addAction("Save picture…", lambda: ask_and_save_picture(plot))


def copy_picture(plot: QWidget) -> None:
    QGuiApplication.clipboard().setPixmap(plot.grab())


def save_picture(plot: QWidget, path: Path) -> None:
    png = QBuffer()
    plot.grab().save(png, "PNG")
    with replacing(path) as scratch:
        scratch.write_bytes(png.data().data())


def ask_and_save_picture(plot: QWidget) -> None:
    if path := ask_save_path(plot, "Save picture", "plot.png", "PNG picture (*.png)"):
        try:
            save_picture(plot, path)
        except InputError as error:
            box = QMessageBox(QMessageBox.Icon.Warning, "Save picture", str(error), parent=plot)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
