"""Every method that can be compared, and one timed run of it."""

from dataclasses import dataclass, replace
from time import perf_counter

from engine.common.errors import InputError
from engine.common.progress import Progress
from engine.common.words import capitalised
from engine.methods.catalogue import METHODS
from engine.model.project import Project
from engine.model.scores import Scores
from engine.model.settings import ALL_OR_NOTHING, AUTO, GRADUAL, OWN_SCORE, Settings
from engine.pipeline.analysis import Analysis, analyse


@dataclass(frozen=True)
class Variant:
    """A method, with the one choice within it that makes it count as a method of its own."""

    key: str  # for the command line
    name: str
    explanation: str
    method: str
    refine: bool | None = None
    within: str | None = None
    model: str | None = None

    @property
    def title(self) -> str:
        return capitalised(self.name)

    def applied_to(self, settings: Settings) -> Settings:
        """Thresholds and hand-set cutpoints carry over."""
        return replace(
            settings,
            method=self.method,
            refine=settings.refine if self.refine is None else self.refine,
            model=self.model or settings.model,
            subspace=replace(settings.subspace, within=self.within or settings.subspace.within),
        )


def subspace_variant(within: str, name: str, then: str) -> Variant:
    explanation = f"Cuts the skills at the valleys of their histograms, {then}."
    return Variant(f"subspace-{within}", f"subspace, {name}", explanation, "subspace", within=within)


def model_variant(model: str, name: str, explanation: str) -> Variant:
    return Variant(model, name, explanation, "kmeans", refine=True, model=model)


VARIANTS = {
    variant.key: variant
    for variant in (
        Variant(
            "refined",
            "empty k-means, refined",
            "Learns how each item behaves, by whichever of two models better predicts the answers.",
            "kmeans",
            refine=True,
            model=AUTO,
        ),
        Variant(
            "published",
            "empty k-means",
            "As published: a centre for every pattern of skills, of which any may stay empty.",
            "kmeans",
            refine=False,
        ),
        model_variant(OWN_SCORE, "the school's own rule", "Each student's own score against the pass mark."),
        model_variant(GRADUAL, "refined, gradual", "Refined on the view that skills come by degrees."),
        model_variant(ALL_OR_NOTHING, "refined, all or nothing", "Refined by slips and guesses (DINA)."),
        subspace_variant("profiles", "then levels", "then groups by the levels on the other skills"),
        subspace_variant("none", "cells alone", "and groups the students who share every band"),
        subspace_variant("mixture", "then mixtures", "then fits Gaussian mixtures on the other skills"),
        subspace_variant("hierarchical", "then linkage", "then uses complete linkage on the other skills"),
        subspace_variant("kmeans", "then k-means", "then uses ordinary k-means on the other skills"),
        *(
            Variant(key, method.name, method.sentence, key)
            for key, method in METHODS.items()
            if method.baseline
        ),
    )
}


@dataclass(frozen=True, eq=False)
class Attempt:
    variant: Variant
    project: Project  # with the variant's settings
    analysis: Analysis | None  # None if the method cannot run
    seconds: float
    problem: str = ""  # why it cannot


def attempt(variant: Variant, project: Project, scores: Scores, progress: Progress) -> Attempt:
    """Runs the method alone: no teaching groups or focus skills, and no work left by other methods."""
    project = project.edited(settings=variant.applied_to(project.settings), focus=(), teaching=None)
    start = perf_counter()
    try:
        analysis = analyse(project, progress, scores=scores)
    except InputError as error:
        return Attempt(variant, project, None, perf_counter() - start, str(error))
    return Attempt(variant, project, analysis, perf_counter() - start)
