"""Simulation studies: how well each method recovers profiles that are known."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter

import numpy as np

from engine.common.arrays import Ints
from engine.common.errors import InputError
from engine.common.progress import Progress, portion
from engine.common.words import capitalised
from engine.model.project import Project
from engine.model.settings import Settings
from engine.pipeline.analysis import score_project
from engine.study.comparison import named
from engine.study.measures import adjusted_rand, percent_correct, tally
from engine.study.oracle_baselines import TOLD_METHODS
from engine.study.simulation import Design, Simulated, simulate
from engine.study.variants import Variant, attempt

DEFAULT_SEED = 1


@dataclass(frozen=True, eq=False)
class Case:
    """One design, and the methods to try on it."""

    title: str
    design: Design
    variants: tuple[Variant, ...]
    settings: Settings = field(default_factory=Settings)
    told: bool = False  # also try the methods that are told about the true profiles
    paper: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # method -> (% correct, ARI)

    @property
    def methods(self) -> list[str]:
        return [variant.name for variant in self.variants] + list(TOLD_METHODS) * self.told

    def draw(self, seed: int, repetition: int, progress: Progress) -> tuple[Simulated, Project]:
        """Cases with the same design get the same students, so that they can be compared draw by draw."""
        simulated = simulate(self.design, (seed, repetition), progress)
        project = simulated.project(f"{self.title} (simulated)").edited(settings=self.settings)
        return simulated, replace(project, pass_mark=self.design.pass_mark)


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    blurb: str
    cases: tuple[Case, ...]
    repetitions: int
    seed: int = DEFAULT_SEED


@dataclass(frozen=True)
class Outcome:
    """One method on one draw."""

    percent_correct: float
    ari: float
    groups: int
    true_profiles: int
    skills_cut: float  # NaN for a method that makes no cuts
    seconds: float
    levels_right: float = np.nan  # percent of those with evidence, where the method gives levels


@dataclass(frozen=True)
class Spread:
    """All NaN over no draws, and the standard deviation also over one."""

    mean: float = np.nan
    sd: float = np.nan
    lowest: float = np.nan
    highest: float = np.nan


@dataclass(frozen=True, eq=False)
class StudyRow:
    """One method on one design, over the draws so far."""

    case: Case
    method: str
    outcomes: tuple[Outcome, ...] = ()
    problems: tuple[str, ...] = ()  # one for each draw on which the method could not run

    def spread(self, measure: str) -> Spread:
        """Of one field of Outcome."""
        values = np.array([getattr(outcome, measure) for outcome in self.outcomes], float)
        if not len(values):
            return Spread()
        sd = float(values.std(ddof=1)) if len(values) > 1 else np.nan
        return Spread(float(values.mean()), sd, float(values.min()), float(values.max()))

    @property
    def title(self) -> str:
        return capitalised(self.method)

    @property
    def draws(self) -> int:
        return len(self.outcomes) + len(self.problems)

    @property
    def in_paper(self) -> bool:
        return self.method in self.case.paper

    @property
    def paper(self) -> tuple[float, float]:
        return self.case.paper.get(self.method, (np.nan, np.nan))

    def adding(self, result: Outcome | str) -> "StudyRow":
        if isinstance(result, str):
            return replace(self, problems=(*self.problems, result))
        return replace(self, outcomes=(*self.outcomes, result))


def empty_rows(study: Study) -> tuple[StudyRow, ...]:
    return tuple(StudyRow(case, method) for case in study.cases for method in case.methods)


def run_study(study: Study, progress: Progress) -> Iterator[tuple[StudyRow, ...]]:
    """Yields the whole table after each draw. The cases take turns, so every row has a figure early."""
    rows = {(row.case, row.method): row for row in empty_rows(study)}
    draws = study.repetitions * len(study.cases)
    for number in range(draws):
        repetition, turn = divmod(number, len(study.cases))
        case, name = study.cases[turn], f"Draw {repetition + 1:,} of {study.repetitions:,}"
        step = named(portion(progress, number / draws, (number + 1) / draws), name)
        simulated, project = case.draw(study.seed, repetition, portion(step, 0, 0))
        for method, result in try_methods(case, simulated, project, step):
            rows[case, method] = rows[case, method].adding(result)
        yield tuple(rows.values())


def try_methods(
    case: Case, simulated: Simulated, project: Project, progress: Progress
) -> Iterator[tuple[str, Outcome | str]]:
    """Each method's outcome, or why it could not run. Students with no answers are left out."""
    scores = score_project(project, portion(progress, 0, 0))
    truth = simulated.labels[scores.tested]

    def outcome(labels: Ints, seconds: float, skills_cut: float = np.nan, levels: float = np.nan) -> Outcome:
        counts = len(np.unique(labels)), len(np.unique(truth))
        return Outcome(
            percent_correct(labels, truth), adjusted_rand(labels, truth), *counts, skills_cut, seconds, levels
        )

    for number, variant in enumerate(case.variants):
        step = portion(progress, number / len(case.variants), (number + 1) / len(case.variants))
        tried = attempt(variant, project, scores, step)
        if tried.analysis is None:
            yield variant.name, tried.problem
            continue
        found = tried.analysis.estimate
        cut = np.nan if found.cutpoints is None else sum(map(bool, found.cutpoints.values()))
        judged, right = tally(found.levels, simulated.profiles)[:2].sum(axis=1)
        yield (
            variant.name,
            outcome(found.groups.labels[scores.tested], tried.seconds, cut, 100 * right / judged),
        )
    for name, method in TOLD_METHODS.items() if case.told else ():
        start = perf_counter()
        try:
            labels = method(scores, np.unique(simulated.profiles, axis=0), portion(progress, 1, 1))
        except InputError as error:
            yield name, str(error)
        else:
            yield name, outcome(labels, perf_counter() - start)
