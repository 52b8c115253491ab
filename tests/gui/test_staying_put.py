"""Late students, a changed key and Regroup, in the window."""

import pytest
from PySide6.QtWidgets import QApplication

from gui.grids.grid import Grid
from tests.engine.test_staying_put import members, rows, sheet
from tests.gui.driving import (
    answering,
    choose_from_menu,
    click_button,
    drop_files,
    open_tab,
    press,
    settle,
    shortcut,
    type_path,
    visible_text,
)
from tests.gui.test_data_tab import turn_to, type_into
from tests.reading_samples import write


def teaching_page(window):
    tab = open_tab(window, "Groups")
    tab.show_part("Teaching groups")
    settle(window)
    return tab


@pytest.fixture
def handed_out(window, tmp_path):
    drop_files(window, write(tmp_path, sheet(range(75))))
    settle(window)
    click_button(teaching_page(window), "Make teaching groups")
    settle(window)
    assert window.focusWidget().text() == "Regroup…"
    return window.document.analysis


def add_late(window, folder, students):
    with answering(type_path(write(folder, sheet(students), "late.csv"))):
        choose_from_menu(window, "Add more results")
    settle(window)


def test_late_students_move_nobody_until_the_user_fits_again_and_undo_goes_back(window, handed_out, tmp_path):
    add_late(window, tmp_path, range(75, 84))
    placed = window.document.analysis
    assert rows(handed_out).items() < rows(placed).items()
    window.document.edit("Focus", window.document.project.edited(focus=("Add",)))
    shortcut(window, "Ctrl+Z")
    settle(window)
    assert rows(window.document.analysis) == rows(placed)
    shortcut(window, "F5")
    settle(window)
    assert not window.document.analysis.judged_late and members(window.document.analysis) == members(placed)
    shortcut(window, "Ctrl+Z")
    settle(window)
    assert rows(window.document.analysis) == rows(handed_out)


def test_a_key_keeps_the_groups_and_regroup_shows_who_would_move_first(window, handed_out):
    data = open_tab(window, "Data")
    turn_to(data, data.items)
    type_into(window, data.items.key, "A" * 16)
    kept = members(window.document.analysis)
    assert kept == members(handed_out)
    assert "no longer fit" in window.result_bar.result.text()
    tab = teaching_page(window)
    click_button(tab, window.document.analysis.misfit_words)
    assert window.document.selection.tolist() == window.document.analysis.allocation.misfits.tolist()

    shown = []

    def look_and_cancel(dialog):
        model = dialog.findChild(Grid).model()
        shown.extend(model.index(row, 0).data() for row in range(model.rowCount()))
        assert f"{len(shown)} students would move" in visible_text(dialog)
        click_button(dialog, "Cancel")

    for answer in (look_and_cancel, press("Move")):
        assert members(window.document.analysis) == kept
        with answering(answer):
            click_button(tab, "Regroup")
        settle(window)
    QApplication.processEvents()
    now = members(window.document.analysis)
    assert sorted(who for key, own in now.items() for who in own - kept[key]) == sorted(shown)
    shortcut(window, "Ctrl+Z")
    settle(window)
    assert members(window.document.analysis) == kept


def test_levels_handed_out_between_undo_and_redo_outlast_both(window, tmp_path):
    drop_files(window, write(tmp_path, sheet(range(75))))
    settle(window)
    add_late(window, tmp_path, range(75, 84))
    document, seen = window.document, []
    for keys in ("Ctrl+Z", "Ctrl+Y") * 2:
        shortcut(window, keys)
        settle(window)
        assert document.analysis.is_handed_out or len(seen) < 2
        document.keep_levels()
        seen.append(document.analysis.estimate)
    assert seen[2:] == seen[:2]
