import pytest

from engine.model.settings import Settings, TeachingPlan
from tests.gui.awkward import awkward_projects
from tests.gui.driving import load, open_tab
from tests.gui.errands import ErrandWalker


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk_neither_crashes_nor_shows_a_stale_result(window, tmp_path, seed):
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
