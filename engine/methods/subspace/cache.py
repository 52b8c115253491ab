"""What subspace clustering need not work out again while the user moves its thresholds and lines."""

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.common.progress import Progress, silent
from engine.methods.nearest import nearest_profiles
from engine.methods.subspace.histograms import Distribution, Histogram, distributions, histogram_of
from engine.model.scores import Scores

# The labels of this many students for each one in the results are kept, which covers a few undo steps.
RUNS_REMEMBERED = 8


class SubspaceCache:
    """For one set of scores. A cancelled run may still be using it, so each change is one assignment."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.cell_labels: dict[bytes, Ints] = {}  # by a digest of the members and of how they were clustered
        self._distributions: tuple[Distribution, ...] = ()
        self._histograms: dict[float, tuple[Histogram, ...]] = {}
        self._profiles: Bools | None = None

    def distributions(self, progress: Progress = silent) -> tuple[Distribution, ...]:
        self._distributions = self._distributions or distributions(self.scores, progress)
        return self._distributions

    def histograms(self, bin_width: float, progress: Progress = silent) -> tuple[Histogram, ...]:
        if bin_width not in self._histograms:
            made = tuple(histogram_of(each, bin_width) for each in self.distributions(progress))
            self._histograms.setdefault(bin_width, made)
        return self._histograms[bin_width]

    def profiles(self, progress: Progress) -> Bools:
        if self._profiles is None:
            self._profiles = nearest_profiles(self.scores, progress)
        return self._profiles

    def keep_newest(self, cell_labels: dict[bytes, Ints]) -> None:
        held = np.cumsum([len(labels) for labels in reversed(cell_labels.values())])
        too_old = np.count_nonzero(held > RUNS_REMEMBERED * len(self.scores.tested))
        self.cell_labels = dict(list(cell_labels.items())[too_old:])
