"""A file for each pupil, called after them, is the worst case: the name is in classes, titles and notes."""

import re
from dataclasses import replace
from zipfile import ZipFile

import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QTabBar, QTextEdit

from engine.export.catalogue import EXPORTS, write_export
from engine.model.project import Project
from engine.model.settings import TeachingPlan
from engine.pipeline.analysis import analyse
from engine.pipeline.open_results import open_files
from engine.pipeline.year import analyse_standing
from engine.tables.handout import hand_out
from gui.pdf.report import write_pdf
from tests.gui.driving import click, load, open_tab, settle
from tests.gui.test_hand_outs import text_of

PRIVATE = re.compile(r"Annika|Bogdan|Cyrille|Quist|8150\d")


@pytest.fixture
def project(tmp_path):
    paths = [tmp_path / f"{name} Quist.csv" for name in ("Annika", "Bogdan", "Cyrille")]
    for number, path in enumerate(paths):
        path.write_text(f"Student ID,Name,Q1,Q2,Q3\n8150{number},{path.stem},1,{number % 2},0\n")
    (tmp_path / "q.csv").write_text("item,Add,Divide\nQ1,1,0\nQ2,1,0\nQ3,0,1\n")
    first = open_files(paths, Project(), tmp_path / "q.csv").edited(
        teaching=TeachingPlan("count", 1, "Class")
    )
    return replace(first, assessments=(first.assessment, replace(first.assessment, id=1)), chosen=1)


def contents(path):
    if path.is_dir():
        return " ".join(f"{part.name} {contents(part)}" for part in path.iterdir())
    if path.suffix != ".xlsx":
        return text_of(path)
    with ZipFile(path) as book:
        return " ".join(book.read(name).decode() for name in book.namelist())


@pytest.mark.parametrize("make", [analyse, analyse_standing])
def test_no_export_names_a_pupil(application, project, tmp_path, make):
    analysis, folder = make(project), tmp_path / "out"
    folder.mkdir()
    handout = hand_out(analysis, hide_names=True, class_column="Class", by=["Class"])
    for export in [each for each in EXPORTS.values() if not each.obstacle(analysis)]:
        write_export(export, folder / export.name_for(analysis, export.suffixes[0], True), handout, write_pdf)
    assert "Student 3" in contents(folder) and PRIVATE.findall(contents(folder)) == []


def texts_in(window):
    yield window.windowTitle()
    for kind in (QLabel, QAbstractButton, QTextEdit, QComboBox, QAbstractItemView):
        for widget in filter(kind.isVisible, window.findChildren(kind)):
            yield widget.toolTip()
            if kind in (QLabel, QAbstractButton):
                yield widget.text()
            elif kind is QTextEdit:
                yield widget.toPlainText()
            elif model := widget.model():
                cells = (model.index(row, place) for row in range(model.rowCount()) for place in range(12))
                yield from (str(cell.data()) for cell in cells if cell.isValid())


def test_no_view_names_a_pupil(window, project):
    load(window, project)
    assert PRIVATE.search(" ".join(texts_in(window)))
    click(window.hide_names)
    window.document.select([1])
    for title in window.views:
        view = open_tab(window, title)
        for bar in view.findChildren(QTabBar) or [window.tabs.tabBar()]:
            for page in [page for page in range(bar.count()) if bar.isTabVisible(page)]:
                bar.setCurrentIndex(page)
                settle(window)
                assert list(filter(PRIVATE.search, texts_in(window))) == [], (title, bar.tabText(page))
