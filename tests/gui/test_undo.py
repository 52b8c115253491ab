import weakref

import pytest

from gui.app import undo
from tests.gui.driving import load, open_tab, settle, shortcut
from tests.samples import project_of


@pytest.mark.parametrize(("room", "steps"), [(1000, 5), (3 * 8, 3), (1, 1)])
def test_the_history_lets_go_of_the_oldest_scores_when_it_holds_too_many(window, monkeypatch, room, steps):
    monkeypatch.setattr(undo, "MOST_OLD_SCORES", room)
    load(window, project_of([[0, 0], [0, 0], [0, 0], [1, 1]], [[1], [1]]))
    document, model, tables = window.document, open_tab(window, "Data").scores.model, []
    for cell in range(5):
        model.setData(model.index(cell // 2, model.columnCount() - 1 - cell % 2), "1")
        settle(window)
        tables.append(weakref.ref(document.project.results.shares))
    assert document.undo_stack.count() == steps
    assert (tables[0]() is None) == (steps < 5)
    for keys, right in (("Ctrl+Z", 7 - steps), ("Ctrl+Y", 7)):
        for _ in range(5):
            shortcut(window, keys)
        assert document.project.results.shares.sum() == right
