"""Asking for files. The dialogs start in the folder that was used last."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.common.paths import PROJECT_SUFFIX, full_path

TABLE_FILES = "Spreadsheets and text (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods);;All files (*)"
PROJECT_FILES = f"Skill Profiler projects (*{PROJECT_SUFFIX})"


def ask_open_paths(
    parent: QWidget, title: str, kinds: str = TABLE_FILES, several: bool = False
) -> list[Path]:
    dialog = QFileDialog(parent, title, _last_folder(), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Suggests `name`, adds its suffix where the user types none, and asks before replacing a file."""
    dialog = QFileDialog(parent, title, _last_folder(), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_ask(dialog)), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, _last_folder())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_ask(dialog)), None)


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(full_path(path) if path.is_dir() else full_path(path).parent))


def _last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _ask(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        remember_folder(paths[0])
    return paths
