"""How often each skill is called correctly for simulated students who sit the same test."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress, portion
from engine.common.words import counted, listed
from engine.model.fitted import GradualModel
from engine.model.grouping import Grouping
from engine.model.project import Project
from engine.model.scores import Scores
from engine.model.settings import AUTO, OWN_SCORE, Settings
from engine.pipeline.analysis import Analysis, analyse
from engine.study.comparison import named
from engine.study.gradual_items import GradualItems
from engine.study.measures import tally
from engine.study.simulation import Design, simulate
from engine.study.studies import DEFAULT_SEED

# About this many students in all put the chance error of a rate near 1 in 100, or below.
STUDENTS_IN_ALL = 4000
LARGEST_SITTING, MOST_SITTINGS = 2000, 200
DEPENDABLE, FAIR = 90, 80  # percent called correctly


@dataclass(frozen=True, eq=False)
class Dependability:
    """Each array has a count for every skill. Students with no answer on a skill are not counted on it."""

    skills: tuple[str, ...]
    items: Ints
    items_alone: Ints  # items that need no other skill
    fitted: bool  # whether the items' behaviour came from the real answers
    gradual: bool  # whether skills come by degrees
    part_marks: bool  # whether the real answers have any
    students: int  # simulated so far
    judged: Ints
    right: Ints
    lacking: Ints
    lacking_found: Ints
    false_alarms: Ints  # have the skill, and are marked as needing it

    @property
    def percent_right(self) -> Floats:
        """Whole numbers, or NaN for a skill on which nobody has an answer."""
        return whole_percent(self.right, self.judged)

    @property
    def percent_needs_found(self) -> Floats:
        return whole_percent(self.lacking_found, self.lacking)

    @property
    def percent_false_alarms(self) -> Floats:
        return whole_percent(self.false_alarms, self.judged - self.lacking)

    @property
    def weak(self) -> Bools:
        return ~(self.percent_right >= FAIR)

    def verdict(self, skill: int) -> str:
        percent = self.percent_right[skill]
        if not self.items[skill]:
            return "Cannot be judged: it has no item."
        if np.isnan(percent):
            return "Cannot be judged: nobody answered its items."
        students = "almost every student" if percent == 100 else f"about {percent:.0f} students in 100"
        if percent >= DEPENDABLE:
            return f"Dependable: right for {students}."
        if percent >= FAIR:
            return f"Fair: right for {students}."
        return f"Weak: right for {students}. Add items that need only this skill."

    @property
    def headline(self) -> str:
        doubtful = list(compress(self.skills, ~(self.percent_right >= DEPENDABLE)))
        often = f"correctly for at least {DEPENDABLE} students in 100"
        if not doubtful:
            return f"This test would call every skill {often}."
        if len(doubtful) == len(self.skills) and not self.weak.any():
            return f"This test would call every skill correctly for {FAIR} to {DEPENDABLE} students in 100."
        if len(doubtful) == len(self.skills):
            return f"This test would call no skill {often}. Treat its groups as a first guess."
        good = f"{len(self.skills) - len(doubtful)} of its {len(self.skills)} skills"
        return f"This test would call {good} {often}. Take more care with {listed(doubtful, 3)}."

    @property
    def basis(self) -> str:
        sat = f"From {counted(self.students, 'simulated student')} who sat your test"
        if self.gradual:
            return (
                f"{sat}, as strong and as varied as your own. Their skills come by degrees, and a call is "
                "correct if it puts them on their true side of the pass mark. Those near it are the hardest."
            )
        rates = (
            "slipping and guessing as often as your students did"
            if self.fitted
            else "slipping and guessing at typical rates, which stand in where your results cannot show them"
        )
        return (
            f"{sat}, {rates}. "
            "Half of them have each skill, so this judges the test itself and not your classes."
            + " Every item is simulated as right or wrong, so a test with part marks may do better."
            * self.part_marks
        )


def whole_percent(part: Ints, whole: Ints) -> Floats:
    return np.divide(100 * part, whole, out=np.full(len(part), np.nan), where=whole > 0).round()


def check_test(project: Project, earlier: Iterable[Analysis], progress: Progress) -> Iterator[Dependability]:
    """Yields the counts after each simulated sitting, which is as large as the real one, up to a limit."""
    asked = project.settings.model
    # The school's own rule learns nothing of the items, so a model stands in to simulate them.
    refined = project.edited(
        settings=Settings(model=AUTO if asked == OWN_SCORE else asked), focus=(), teaching=None
    )
    real = analyse(refined, portion(progress, 0, 0.2), earlier).estimate
    q, settings = real.scores.q, Settings(model=asked if asked == OWN_SCORE else real.model_name or AUTO)
    blank = blank_patterns(real.scores, portion(progress, 0.2, 0.2))
    design = design_like(real, len(blank))
    sittings = min(MOST_SITTINGS, ceil(STUDENTS_IN_ALL / len(blank)))
    items, shares = (q.sum(axis=0), q[q.sum(axis=1) == 1].sum(axis=0)), real.scores.shares
    part_marks = any(((shares[rows] > 0) & (shares[rows] < 1)).any() for rows in row_blocks(*shares.shape))
    counts = np.zeros((5, q.shape[1]), int)
    for sitting in range(sittings):
        step = portion(portion(progress, 0.2, 1), sitting / sittings, (sitting + 1) / sittings)
        step = named(step, "Simulating students on your test")
        simulated = simulate(design, (DEFAULT_SEED, sitting), portion(step, 0, 0))
        simulated.shares[blank] = np.nan
        sat = simulated.project(skills=real.skills).edited(settings=settings)
        levels = analyse(
            replace(sat, pass_mark=project.pass_mark, skills=project.skills), step
        ).estimate.levels
        counts = counts + tally(levels, simulated.profiles)
        students = (sitting + 1) * len(blank)
        yield Dependability(
            real.skills,
            *items,
            real.fit is not None,
            design.model == "gradual",
            part_marks,
            students,
            *counts,
        )


def design_like(real: Grouping, students: int) -> Design:
    """The test's items, behaving as the model in use found them to."""
    design, model = Design(students, q=real.scores.q, points=real.scores.points), real.model
    if isinstance(model, GradualModel):
        return replace(
            design,
            model="gradual",
            gradual_items=GradualItems.fitted(model, len(real.scores.q)),
            correlation=1 / (1 + model.own_variance),
            own_marks=np.array(real.pass_marks),
        )
    return replace(design, slip=real.fit.slip, guess=real.fit.guess) if real.fit else design


def blank_patterns(scores: Scores, progress: Progress) -> Bools:
    """(students, items): the blanks of an even sample of the tested students, whatever their order."""
    students, items = scores.shares.shape
    # Whole-number weights sum exactly, so students with the same blanks get the same key.
    weights = np.random.default_rng(DEFAULT_SEED).integers(1, 2**36, items).astype(float)
    keys = np.empty(students)
    for rows in row_blocks(students, items):
        progress(rows.start / students, "Finding which items each student answered")
        keys[rows] = np.isnan(scores.shares[rows]) @ weights
    ordered = np.flatnonzero(scores.tested)[np.argsort(keys[scores.tested])]
    picks = np.linspace(0, len(ordered) - 1, min(len(ordered), LARGEST_SITTING)).round().astype(int)
    return np.isnan(scores.shares[ordered[picks]])
