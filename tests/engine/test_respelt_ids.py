"""An absentee has the roster's id, 00701, until a late file that Excel saved calls them 701."""

import numpy as np
import pytest

from engine.model.project import Project
from engine.model.settings import HandEdits, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.pipeline.assessments import with_empty_assessment
from engine.pipeline.build import build
from engine.pipeline.open_results import more_results, open_files
from engine.pipeline.year import analyse_standing, turned_to
from tests.reading_samples import write
from tests.years import all_or_nothing, one_skill_items, write_map, write_test

IDS = [str(701 + number) for number in range(30)]
LATE = 5


@pytest.fixture
def files(tmp_path):
    rng, q = np.random.default_rng(2), one_skill_items(3, 5)
    has = rng.random((len(IDS), 3)) < 0.5
    later = all_or_nothing(rng, ~has, q)
    write_test(tmp_path / "autumn.csv", all_or_nothing(rng, has, q), IDS)
    write_test(tmp_path / "winter.csv", later[LATE:], IDS[LATE:])
    write_test(tmp_path / "late.csv", later[:LATE], IDS[:LATE])
    write_map(tmp_path / "map.csv", q, ["Add", "Halve", "Round"])
    write(tmp_path, "|".join(["Student ID,Class", *(f"00{who},7A" for who in IDS)]), "roster.csv")
    return tmp_path


def opened(files, name, project):
    return open_files(
        [files / name], project, files / "map.csv", None if project.rosters else files / "roster.csv"
    )


def with_late(files, project):
    return build(more_results([files / "late.csv"], project), project)


def groups_of(analysis):
    ids = analysis.results.roster.ids
    return {int(ids[row]): group.name for group in analysis.teaching.groups for row in group.members}


def test_an_absentee_who_was_placed_by_hand_stays_there(files):
    project = opened(files, "winter.csv", Project()).edited(teaching=TeachingPlan("count", 3))
    keys = [group.key for group in analyse(project).teaching.groups if group.key]
    for key in keys:
        placed = project.edited(hand_edits=HandEdits(moves={"00701": (key,)}))
        assert groups_of(analyse(with_late(files, placed)))[701] == groups_of(analyse(placed))[701]
    assert len(keys) == 3


def test_the_standings_groups_stay_put_when_late_students_come(files):
    project = opened(files, "winter.csv", with_empty_assessment(opened(files, "autumn.csv", Project())))
    standing = analyse_standing(project).project.edited(teaching=TeachingPlan("count", 3))
    before = analyse(standing, earlier=[analyse_standing(project)])
    after = analyse_standing(with_late(files, turned_to(standing, project.chosen, before)))
    assert after.grouping.levels[:LATE].tolist() != before.grouping.levels[:LATE].tolist()
    assert groups_of(after) == groups_of(before)
