"""The table of methods that feeds the tabs and the command line."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.common.progress import Progress, portion
from engine.methods import baselines, empty_kmeans, refinement, subspace
from engine.model.partition import Partition
from engine.model.scores import Scores
from engine.model.settings import Settings


@dataclass(frozen=True)
class Method:
    title: str
    run: Callable[[Scores, Settings, Progress], Partition]
    sentence: str = ""  # only the methods on offer outside the Compare tab have one


def run_kmeans(scores: Scores, settings: Settings, progress: Progress) -> Partition:
    if not settings.refine:
        return empty_kmeans.cluster(scores, progress)
    published = empty_kmeans.cluster(scores, portion(progress, 0, 0.5))
    return refinement.refine(scores, published, portion(progress, 0.5, 1))


def run_subspace(scores: Scores, settings: Settings, progress: Progress) -> Partition:
    return subspace.cluster(scores, settings.subspace, progress)


def without_settings(run: Callable[[Scores, Progress], Partition]) -> Callable[..., Partition]:
    return lambda scores, _settings, progress: run(scores, progress)


METHODS = {
    "kmeans": Method(
        "Empty k-means",
        run_kmeans,
        "Gives each student the pattern of skills that best fits their answers. "
        "Students with the same pattern form a group.",
    ),
    "subspace": Method(
        "Conditional subspace clustering",
        run_subspace,
        "Cuts each skill where the scores fall into separate heaps, then looks for groups "
        "among the students who share every band.",
    ),
    "corners": Method("Empty k-means from the corners", without_settings(baselines.from_corners)),
    "sum-scores": Method("Empty k-means on sum scores", without_settings(baselines.on_sum_scores)),
    "linkage": Method("Complete linkage", without_settings(baselines.complete_linkage)),
    "random-kmeans": Method("K-means from random starts", without_settings(baselines.random_kmeans)),
    "rescaled-kmeans": Method("K-means from rescaled starts", without_settings(baselines.rescaled_kmeans)),
    "mixture": Method("Gaussian mixtures", without_settings(baselines.mixture)),
}
MAIN_METHODS = tuple(key for key, method in METHODS.items() if method.sentence)


def settings_in_use(settings: Settings) -> Settings:
    """The settings with everything that the chosen method ignores at its default."""
    if settings.method == "kmeans":
        return Settings("kmeans", refine=settings.refine)
    if settings.method == "subspace":
        return Settings("subspace", subspace=settings.subspace)
    return Settings(settings.method)
