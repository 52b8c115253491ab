from dataclasses import replace

import numpy as np

from engine.pipeline.year import analyse_standing
from engine.project_file import load_project, save_project
from tests.samples import project_of
from tests.years import one_skill_items, project_of_tests


def test_a_standing_that_is_out_of_date_does_not_stop_a_save(tmp_path):
    rng, q = np.random.default_rng(0), one_skill_items(2, 3)
    tests = [project_of(rng.integers(0, 2, (students, 6)), q) for students in (30, 20)]
    handed_out = replace(analyse_standing(project_of_tests(*tests)), is_handed_out=True)
    gathered_again = analyse_standing(handed_out.project).project
    project = replace(gathered_again, assessments=gathered_again.assessments[1:], chosen=1)
    save_project(tmp_path / "work", project, [handed_out])
    reopened, analyses = load_project(tmp_path / "work")
    assert len(reopened.results.roster) == 20 and not analyses
