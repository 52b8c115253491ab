"""The whole method: cut the skills, then cluster each cell on the skills that are left."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, label_rows
from engine.common.progress import Progress, portion, silent
from engine.methods.levels import calls_from_profiles
from engine.methods.nearest import nearest_profiles
from engine.methods.subspace import within
from engine.methods.subspace.bands import band_levels
from engine.methods.subspace.cuts import find_cuts
from engine.methods.subspace.histograms import band_of
from engine.methods.subspace.marks import score_spacing
from engine.methods.subspace.wording import notes_on
from engine.model.partition import Partition
from engine.model.scores import Scores
from engine.model.settings import SubspaceSettings

# The labels of this many students for each one in the results are kept, which covers a few undo steps.
RUNS_REMEMBERED = 8


def cluster(scores: Scores, settings: SubspaceSettings, progress: Progress = silent) -> Partition:
    cuts = find_cuts(scores, settings, portion(progress, 0, 0.1))
    is_cut = np.array([bool(cut.cutpoints) for cut in cuts])
    uncut = ~is_cut & scores.answered.any(axis=0)
    calls: Ints = np.zeros(scores.capability.shape, np.int8)
    if uncut.any():
        calls = calls_from_profiles(nearest_profiles(scores, portion(progress, 0.1, 0.4)))

    bands = np.zeros(calls.shape, np.int16, order="F")
    for skill in np.flatnonzero(is_cut):
        progress(0.4, "Putting students in bands")
        cutpoints = cuts[skill].cutpoints
        bands[:, skill] = band_of(scores.capability[:, skill], cutpoints)
        calls[:, skill] = np.take(band_levels(cutpoints), bands[:, skill])
    cells = label_rows(bands)

    notes = notes_on(cuts, settings)
    inner = np.zeros(len(cells), np.intp)
    if settings.within != "none" and uncut.any():
        large = cells_to_split(cells, scores.tested)
        found = remembered_labels(scores, large, uncut, settings.within, portion(progress, 0.4, 1))
        for members, labels in zip(large, found, strict=True):
            inner[members] = labels
        notes += notes_on_size(max(map(len, large), default=0), int(uncut.sum()), settings.within)
    return Partition(
        labels=cells * within.MOST_CLUSTERS + inner,
        calls=calls,
        notes=tuple(notes),
        cutpoints={cut.skill: cut.cutpoints for cut in cuts if cut.cutpoints},
        set_by_hand=is_cut & np.array([cut.by_hand for cut in cuts]),
    )


def cells_to_split(cells: Ints, tested: Bools) -> list[Ints]:
    """The members of each cell that has students enough for two clusters."""
    students = np.flatnonzero(tested)
    students = students[np.argsort(cells[students], kind="stable")]
    sizes = np.bincount(cells[students])
    ends = sizes.cumsum()
    large = np.flatnonzero(sizes >= 2 * within.STUDENTS_PER_CLUSTER)
    return [students[ends[cell] - sizes[cell] : ends[cell]] for cell in large]


def remembered_labels(
    scores: Scores, cells: list[Ints], uncut: Bools, way: str, progress: Progress
) -> list[Ints]:
    """Each cell's labels. A cell that was clustered lately is not clustered again."""
    question = way.encode() + uncut.tobytes()
    keys = [blake2b(question + members.tobytes()).digest() for members in cells]
    # A copy, since a cancelled run may still be finishing in another thread.
    known: dict[bytes, Ints] = scores.memo.get("cells", {}).copy()
    new = [cell for cell, key in enumerate(keys) if key not in known]
    points = [scores.capability[np.ix_(cells[cell], uncut)] for cell in new]
    try:
        for cell, labels in cluster_cells(points, score_spacing(scores)[uncut], way, progress):
            known[keys[new[cell]]] = labels.astype(np.int16)
        for key in keys:
            known[key] = known.pop(key)
        return [known[key] for key in keys]
    finally:
        scores.memo["cells"] = newest(known, RUNS_REMEMBERED * len(scores.tested))


def newest(known: dict[bytes, Ints], students: int) -> dict[bytes, Ints]:
    """The last entries, up to so many students in all."""
    held = np.cumsum([len(labels) for labels in reversed(known.values())])
    return dict(list(known.items())[np.count_nonzero(held > students) :])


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


def notes_on_size(largest_cell: int, uncut_skills: int, way: str) -> list[str]:
    notes = []
    if largest_cell > within.SAMPLE:
        notes.append(
            f"Where more than {within.SAMPLE:,} students share every band, their groups may be found on an "
            "even sample of that many. The others then join the group that fits them best."
        )
    wanted = min(2**uncut_skills, largest_cell // within.STUDENTS_PER_CLUSTER)
    if way != "mixture" and wanted > within.MOST_CLUSTERS:
        notes.append(f"Students who share every band were split into {within.MOST_CLUSTERS} groups at most.")
    return notes
