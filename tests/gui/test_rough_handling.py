import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from engine.model.settings import Settings, TeachingPlan
from engine.study.examples import EXAMPLES
from gui.tabs import lazy_view
from tests.gui.awkward import awkward_projects
from tests.gui.driving import load, open_tab
from tests.gui.errands import ErrandWalker


@pytest.mark.parametrize(("seed", "many_scores"), [(1, 10**6), (2, 0)])
def test_a_random_walk_neither_crashes_nor_shows_a_stale_result(
    window, tmp_path, monkeypatch, seed, many_scores
):
    monkeypatch.setattr(lazy_view, "MOST_STALE_CELLS", many_scores)
    walker = ErrandWalker(window, tmp_path, seed)
    walker.load()
    walker.walk(200)
    assert window.isVisible()


@pytest.mark.parametrize("method", ["kmeans", "subspace"])
@pytest.mark.parametrize("name", awkward_projects())
def test_awkward_data_shows_on_every_tab_within_the_window(window, name, method):
    size, project = window.size(), awkward_projects()[name]
    load(window, project.edited(settings=Settings(method), teaching=TeachingPlan("count", 50)))
    window.document.select([0])
    for title in window.views:
        assert open_tab(window, title).isVisible()
        window.grab()
    for part in ("Teaching groups", "Scatter plot"):
        window.go_to("Groups", part)
        window.grab()
    tested = window.document.grouping.scores.tested.sum()
    assert sum(len(group.members) for group in window.document.analysis.teaching.groups) == tested
    assert window.size() == size


def test_tabs_out_of_sight_let_go_of_large_work_that_is_no_longer_open(window, monkeypatch):
    monkeypatch.setattr(lazy_view, "MOST_STALE_CELLS", 0)
    load(window, EXAMPLES[1].project(tests=2))
    for title in [*window.views, "Data"]:
        open_tab(window, title)
    scores = weakref.ref(window.document.project.results.shares)
    load(window, EXAMPLES[0].project())
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert scores() is None
    assert all(open_tab(window, title).isVisible() for title in window.views)
