"""The questions that come before something could be lost."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.common.overwriting import is_input
from engine.common.words import counted, listed
from gui.actions.file_dialogs import ask_save_path
from gui.app.document import Document

Button = QMessageBox.StandardButton


def ask(
    window: QWidget, title: str, question: str, detail: str, answers: dict[Button, str], usual: Button
) -> int:
    """Cancel is always on offer, and is what Esc gives."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, f"{question}\n\n{detail}", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for answer, text in {**answers, Button.Cancel: "Cancel"}.items():
        box.addButton(answer).setText(text)
    box.setDefaultButton(usual)
    answer_given = box.exec()
    box.deleteLater()
    return answer_given


def agrees_to_replace(window: QWidget, question: str, detail: str) -> bool:
    return ask(window, "Replace", question, detail, {Button.Yes: "&Replace"}, Button.Cancel) == Button.Yes


def choose_file(window: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """The path always ends in the suffix of `name`, even where the user types "Unit 3.1"."""
    path, suffix = ask_save_path(window, title, name, kinds), Path(name).suffix
    if path is None or path.suffix.lower() == suffix:
        return path
    path = path.with_name(path.name + suffix)
    return path if not os.path.lexists(path) or may_replace_files(window, [path]) else None


def spared_files(document: Document) -> list[Path]:
    return [*document.project.input_paths, *filter(None, [document.path])]


def may_replace_inputs(window: QWidget, inputs: Sequence[Path], paths: Sequence[Path]) -> bool:
    """A file dialog's own question does not say that the file is where the data came from."""
    names = [path.name for path in paths if os.path.lexists(path) and is_input(path, inputs)]
    return not names or agrees_to_replace(
        window, f"Your data came from {listed(names)}.", "If you replace it, what it holds now will be lost."
    )


def may_replace_files(window: QWidget, existing: Sequence[Path]) -> bool:
    names = [path.name for path in existing]
    question = f"The folder already has {counted(len(names), 'file')} of the same name. Replace?"
    return not names or agrees_to_replace(window, question, listed(names))
