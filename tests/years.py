"""Simulated students who sit a test, learn, and sit another."""

from dataclasses import replace

import numpy as np

from engine.model.project import Project
from engine.model.settings import Settings
from engine.pipeline.analysis import analyse_each, year_of
from engine.pipeline.year import changes_in
from tests.samples import project_of


def one_skill_items(skills, each):
    return np.tile(np.eye(skills, dtype=bool), (each, 1))


def all_or_nothing(rng, has, q):
    able = has @ q.T.astype(int) == q.sum(axis=1)
    return (rng.random(able.shape) < np.where(able, 0.85, 0.2)).astype(float)


def gradual_chances(strengths, q, ease):
    return 0.2 + 0.8 / (1 + np.exp(-(1.3 * strengths @ q.T + ease)))


def project_of_tests(*tests, model="auto"):
    """Each test is a project of one assessment. The last is chosen."""
    assessments = (
        replace(test.assessment, id=number, name=f"T{number + 1}", settings=Settings(model=model))
        for number, test in enumerate(tests)
    )
    return Project(tuple(assessments), chosen=len(tests) - 1)


def re_test(rng, students, learning, model="all-or-nothing"):
    """A long test of four skills, then a short one of as many as `learning` has. Also who had each skill."""
    before = rng.normal(size=(students, 4)) + 0.5 * rng.normal(size=(students, 1)) > 0
    after = before[:, : len(learning)] | (rng.random((students, len(learning))) < learning)
    papers = (before, one_skill_items(4, 6)), (after, one_skill_items(len(learning), 3))
    tests = (project_of(all_or_nothing(rng, has, q), q) for has, q in papers)
    return project_of_tests(*tests, model=model), before[:, : len(learning)], after


def changes_of(project):
    return changes_in(project, year_of(project, analyse_each(project, [])))


def write_test(path, shares, ids, **columns):
    header = ["Student ID", *columns, *(f"Q{j + 1}" for j in range(shares.shape[1]))]
    rows = zip(ids, *columns.values(), *shares.astype(int).astype(str).T.tolist(), strict=True)
    path.write_text("\n".join(map(",".join, [header, *rows])) + "\n", encoding="utf-8")
    return path


def write_map(path, q, skills):
    rows = (f"Q{j + 1},{skills[int(ticks.argmax())]}" for j, ticks in enumerate(q))
    path.write_text("\n".join(["Item,Skill", *rows]) + "\n", encoding="utf-8")
    return path
