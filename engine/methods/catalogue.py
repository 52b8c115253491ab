"""The one table of methods, which feeds the tabs, the comparisons and the command line."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.common.progress import Progress, portion
from engine.common.words import capitalised
from engine.methods import baselines, empty_kmeans, expected, refinement, subspace
from engine.methods.subspace import SubspaceCache
from engine.model.estimate import Estimate
from engine.model.expected import ExpectedProfile
from engine.model.fitted import BandsModel, CentresModel, FittedModel, NamedCentres
from engine.model.scores import Scores
from engine.model.settings import Settings

MAIN_METHODS = ("kmeans", "subspace")  # the others are baselines, which only comparisons offer


@dataclass(frozen=True)
class Method:
    name: str
    sentence: str
    baseline: Callable[[Scores, Progress], Estimate] | None = None

    @property
    def title(self) -> str:
        return capitalised(self.name)


METHODS = {
    "kmeans": Method(
        "empty k-means",
        "Gives each student the pattern of skills that best fits their answers. "
        "Students with the same pattern form a group.",
    ),
    "subspace": Method(
        "conditional subspace clustering",
        "Cuts each skill where the scores fall into separate heaps, then looks for groups "
        "among the students who share every band.",
    ),
    "corners": Method(
        "empty k-means from the corners",
        "Starts from scores of 0% and 100%, without allowing for items that need several skills.",
        baselines.from_corners,
    ),
    "sum-scores": Method(
        "empty k-means on sum scores",
        "Uses marks in place of percentages, so skills with more items count for more.",
        baselines.on_sum_scores,
    ),
    "linkage": Method(
        "complete linkage",
        "Joins the closest students until there is one group for every possible pattern of skills.",
        baselines.complete_linkage,
    ),
    "random-kmeans": Method(
        "k-means from random starts",
        "Ordinary k-means with one group for every possible pattern, started at random students.",
        baselines.random_kmeans,
    ),
    "rescaled-kmeans": Method(
        "k-means from rescaled starts",
        "Ordinary k-means from the centres of empty k-means. It fails if one gets no student.",
        baselines.rescaled_kmeans,
    ),
    "mixture": Method(
        "Gaussian mixtures",
        "Fits bell-shaped clusters on all skills, and chooses how many by BIC.",
        baselines.mixture,
    ),
}


def fit(
    scores: Scores,
    settings: Settings,
    pass_marks: tuple[float, ...],
    progress: Progress,
    cache: SubspaceCache | None = None,
    profiles: tuple[ExpectedProfile, ...] = (),
) -> Estimate:
    """Runs the chosen method. The result of a main method carries its model."""
    if baseline := METHODS[settings.method].baseline:
        return baseline(scores, progress)
    if settings.method == "subspace":
        cache = cache if cache and cache.scores is scores else SubspaceCache(scores)
        return subspace.cluster(cache, settings, pass_marks, progress)
    if profiles and settings.refine:
        groups = expected.cluster(scores, profiles, portion(progress, 0, 0.3))
        return in_groups_of(groups, fit(scores, settings, pass_marks, portion(progress, 0.3, 1)))
    if profiles:
        return expected.cluster(scores, profiles, progress)
    if settings.refine:
        return refinement.refine(scores, settings.model, pass_marks, progress)
    return empty_kmeans.cluster(scores, progress)


def in_groups_of(groups: Estimate, levels: Estimate) -> Estimate:
    return replace(levels, named=groups.named, nearest=groups.nearest, notes=(*levels.notes, *groups.notes))


def predict(
    model: FittedModel, scores: Scores, progress: Progress, named: NamedCentres | None = None
) -> Estimate:
    """Judges any students who sat the model's test, with nothing fitted again. `named` gives their groups."""
    if isinstance(model, NamedCentres):
        return expected.predict(model, scores, progress)
    if named:
        groups = expected.predict(named, scores, portion(progress, 0, 0.3))
        return in_groups_of(groups, predict(model, scores, portion(progress, 0.3, 1)))
    if isinstance(model, CentresModel):
        return empty_kmeans.predict(model, scores, progress)
    if isinstance(model, BandsModel):
        return replace(refinement.predict(model.uncut, scores, progress), model=model)
    return refinement.predict(model, scores, progress)


def settings_in_use(settings: Settings) -> Settings:
    """The settings with everything that the chosen method ignores at its default."""
    if settings.method == "kmeans":
        return (
            Settings("kmeans", model=settings.model) if settings.refine else Settings("kmeans", refine=False)
        )
    if settings.method == "subspace":
        return Settings("subspace", subspace=settings.subspace, model=settings.model)
    return Settings(settings.method)
