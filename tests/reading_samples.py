"""Tables for the readers' tests, written on one line with | between rows."""

import numpy as np
import pytest

from engine.model.project import Project
from engine.pipeline.build import Inputs, build
from engine.pipeline.open_results import open_files, pasted_results
from engine.reading.ambiguous import AmbiguousLayout


def write(folder, text, name="results.csv"):
    path = folder / name
    path.write_text(text.replace("|", "\n") + "\n", encoding="utf-8")
    return path


def sources_of(text, skill_map=None):
    return pasted_results(text.replace("|", "\n"), Project.of(skill_map=skill_map)).sources


def read_sources(sources, project):
    return build(Inputs(tuple(sources), project.assessment.rosters, project.assessment.corrections), project)


def read(text, skill_map=None):
    return read_sources(sources_of(text, skill_map), Project.of(skill_map=skill_map))


def read_file(*paths):
    return open_files(paths, Project())


def shares_of(project):
    """Each student's shares, with None where unknown."""
    results = project.results
    rows = (
        [None if np.isnan(share) else round(share, 3) for share in row] for row in results.shares.tolist()
    )
    return dict(zip(results.roster.ids, rows, strict=True))


def refusal(sources):
    with pytest.raises(AmbiguousLayout) as caught:
        read_sources(sources, Project())
    return caught.value


def answered(sources, *answers):
    """The project once the user has pressed these buttons."""
    assert answers[0] in refusal(sources).fixes
    return build(Inputs(tuple(sources), answers=answers), Project())
