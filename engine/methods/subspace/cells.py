"""The whole method: cut the skills, then cluster each cell on the skills that are left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, label_rows
from engine.common.progress import Progress, portion, silent
from engine.methods.subspace import within
from engine.methods.subspace.cache import SubspaceCache
from engine.methods.subspace.cuts import find_cuts
from engine.methods.subspace.histograms import band_of
from engine.methods.subspace.marks import score_spacing
from engine.methods.subspace.wording import notes_on
from engine.model.estimate import Estimate
from engine.model.fitted import BandsModel, RefinedModel
from engine.model.settings import OWN_SCORE, Settings


def cluster(
    cache: SubspaceCache, settings: Settings, pass_marks: tuple[float, ...], progress: Progress = silent
) -> Estimate:
    scores, way = cache.scores, settings.subspace.within
    cuts = find_cuts(cache, settings.subspace, portion(progress, 0, 0.1))
    # Nothing is fitted where the user's own lines decide every level.
    choice = OWN_SCORE if all(cut.by_hand and cut.cutpoints for cut in cuts) else settings.model
    refined = cache.refined(choice, pass_marks, portion(progress, 0.1, 0.5))
    shares = scores.capability if refined.expected is None else refined.expected
    bands, standings = np.zeros(shares.shape, np.int16, order="F"), []
    for skill, cut in enumerate(cuts):
        progress(0.5, "Putting students in bands")
        if cut.cutpoints:
            bands[:, skill] = band_of(scores.capability[:, skill], cut.cutpoints)
        standings.append(standings_of(bands[:, skill], shares[:, skill], cut.cutpoints))
    by_hand = np.array([cut.by_hand and bool(cut.cutpoints) for cut in cuts])
    assert isinstance(refined.model, RefinedModel)
    model = BandsModel(tuple(cut.cutpoints for cut in cuts), by_hand, tuple(standings), refined.model)
    notes = [*notes_on(cuts, settings.subspace), *refined.notes]
    if way == "profiles":
        return replace(refined, model=model, notes=tuple(notes))

    cells = label_rows(bands)
    uncut = np.array([not cut.cutpoints for cut in cuts]) & scores.answered.any(axis=0)
    inner = np.zeros(len(cells), np.intp)
    if way != "none" and uncut.any():
        large = cells_to_split(cells, scores.tested)
        found = remembered_labels(cache, large, uncut, way, portion(progress, 0.5, 1))
        for members, labels in zip(large, found, strict=True):
            inner[members] = labels
        notes += notes_on_size(max(map(len, large), default=0), int(uncut.sum()), way)
    return replace(refined, model=model, labels=cells * within.MOST_CLUSTERS + inner, notes=tuple(notes))


def standings_of(bands: Ints, shares: Floats, cutpoints: tuple[float, ...]) -> tuple[float, ...]:
    """The mean share in each band, or the band's lowest score if it is empty."""
    if not cutpoints:
        return ()
    known, count = bands >= 0, len(cutpoints) + 1
    students = np.bincount(bands[known], minlength=count)
    means = np.bincount(bands[known], shares[known], count) / np.maximum(students, 1)
    return tuple(np.where(students > 0, means, (0, *cutpoints)).round(6).tolist())


def cells_to_split(cells: Ints, tested: Bools) -> list[Ints]:
    """The members of each cell that has students enough for two clusters."""
    students = np.flatnonzero(tested)
    students = students[np.argsort(cells[students], kind="stable")]
    sizes = np.bincount(cells[students])
    ends = sizes.cumsum()
    large = np.flatnonzero(sizes >= 2 * within.STUDENTS_PER_CLUSTER)
    return [students[ends[cell] - sizes[cell] : ends[cell]] for cell in large]


def remembered_labels(
    cache: SubspaceCache, cells: list[Ints], uncut: Bools, way: str, progress: Progress
) -> list[Ints]:
    """Each cell's labels. A cell that was clustered lately is not clustered again."""
    question = way.encode() + uncut.tobytes()
    keys = [blake2b(question + members.tobytes()).digest() for members in cells]
    # A copy, since a cancelled run may still be finishing in another thread.
    known = cache.cell_labels.copy()
    new = [cell for cell, key in enumerate(keys) if key not in known]
    spacing = score_spacing(each.marks for each in cache.distributions())[uncut]
    points = [cache.scores.capability[np.ix_(cells[cell], uncut)] for cell in new]
    try:
        for cell, labels in cluster_cells(points, spacing, way, progress):
            known[keys[new[cell]]] = labels.astype(np.int16)
        for key in keys:
            known[key] = known.pop(key)
        return [known[key] for key in keys]
    finally:
        cache.keep_newest(known)


def cluster_cells(
    cells: Sequence[Floats], spacing: Floats, way: str, progress: Progress
) -> Iterator[tuple[int, Ints]]:
    if way == "mixture":
        yield from within.mixture_labels_by_cell(cells, spacing, progress)
        return
    label = {"hierarchical": within.sampled_linkage_labels, "kmeans": within.kmeans_labels}[way]
    for cell, points in enumerate(cells):
        progress(cell / len(cells), within.STEP)
        share = portion(progress, cell / len(cells), (cell + 1) / len(cells))
        yield cell, label(points, within.supported_clusters(*points.shape), share)


def notes_on_size(largest_cell: int, skills: int, way: str) -> list[str]:
    notes = []
    if largest_cell > within.SAMPLE:
        notes.append(
            f"Where more than {within.SAMPLE:,} students share every band, their groups may be found on an "
            "even sample of that many. The others then join the group that fits them best."
        )
    wanted = min(2**skills, largest_cell // within.STUDENTS_PER_CLUSTER)
    if way != "mixture" and wanted > within.MOST_CLUSTERS:
        notes.append(f"Students who share every band were split into {within.MOST_CLUSTERS} groups at most.")
    return notes
