"""Several methods on the same students, and how far they agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.common.progress import Progress, portion
from engine.methods.catalogue import settings_in_use
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.model.project import Project
from engine.pipeline.analysis import Analysis, same_scores, score_project
from engine.study.measures import adjusted_rand
from engine.study.variants import VARIANTS, Attempt, Variant, attempt

AGREEMENT_WORDS = (
    (1, "the same"),
    (0.8, "much the same"),
    (0.5, "partly the same"),
    (-1, "mostly different"),
)


@dataclass(frozen=True)
class Agreement:
    ari: float
    # Of the levels that rest on evidence. With many skills one changed level changes a student's group.
    share_of_levels: float

    @property
    def words(self) -> str:
        return next(words for least, words in AGREEMENT_WORDS if self.ari >= least)


@dataclass(frozen=True, eq=False)
class Comparison:
    attempts: Mapping[Variant, Attempt] = field(default_factory=dict)
    agreement: Mapping[frozenset[Variant], Agreement] = field(default_factory=dict)  # of each pair

    def holding_for(self, project: Project) -> "Comparison":
        """Without the attempts whose answers, Q-matrix, pass marks or settings have since changed."""
        kept = {
            variant: tried
            for variant, tried in self.attempts.items()
            if same_scores(tried.project, project)
            and tried.project.pass_marks == project.pass_marks
            and settings_in_use(tried.project.settings)
            == settings_in_use(variant.applied_to(project.settings))
        }
        return replace(self, attempts=kept)

    @property
    def analyses(self) -> dict[Variant, Analysis]:
        """The results of the methods that could run."""
        return {variant: tried.analysis for variant, tried in self.attempts.items() if tried.analysis}

    def to_adopt(self, variant: Variant, project: Project) -> Analysis:
        """The variant's result, with every setting that it does not use as `project` has it now."""
        analysis = self.analyses[variant]
        settings = variant.applied_to(project.settings)
        return replace(analysis, project=analysis.project.edited(settings=settings))


def current_variant(project: Project) -> Variant:
    settings = project.settings
    return next(variant for variant in VARIANTS.values() if variant.applied_to(settings) == settings)


def compare(project: Project, variants: Sequence[Variant], progress: Progress) -> Iterator[Comparison]:
    """Yields the comparison so far after each method. The current method always runs, and runs first."""
    chosen = list(dict.fromkeys([current_variant(project), *variants]))
    scores = score_project(project, portion(progress, 0, 0))
    comparison = Comparison()
    for number, variant in enumerate(chosen):
        step = named(portion(progress, number / len(chosen), (number + 1) / len(chosen)), variant.title)
        step(0, "")
        tried, agreement = attempt(variant, project, scores, step), dict(comparison.agreement)
        if tried.analysis:
            for other, analysis in comparison.analyses.items():
                step(1, "")
                agreement[frozenset({variant, other})] = agreement_of(
                    tried.analysis.estimate, analysis.estimate
                )
        comparison = Comparison({**comparison.attempts, variant: tried}, agreement)
        yield comparison


def agreement_of(one: Grouping, other: Grouping) -> Agreement:
    tested, judged = one.scores.tested, one.levels != Level.NO_EVIDENCE
    same = np.count_nonzero((one.levels == other.levels) & judged) / np.count_nonzero(judged)
    return Agreement(adjusted_rand(one.groups.labels[tested], other.groups.labels[tested]), float(same))


def named(progress: Progress, name: str) -> Progress:
    """Progress that gives one name to every step."""
    return lambda share, _step: progress(share, name)
