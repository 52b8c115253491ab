"""What subspace clustering need not work out again while the user moves its thresholds and lines."""

import numpy as np

from engine.common.arrays import Ints
from engine.common.progress import Progress, silent
from engine.methods.refinement import refine
from engine.methods.subspace.histograms import Distribution, Histogram, distributions, histogram_of
from engine.model.estimate import Estimate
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
        self._refined: dict[str, Estimate] = {}

    def distributions(self, progress: Progress = silent) -> tuple[Distribution, ...]:
        self._distributions = self._distributions or distributions(self.scores, progress)
        return self._distributions

    def histograms(self, bin_width: float, progress: Progress = silent) -> tuple[Histogram, ...]:
        if bin_width not in self._histograms:
            made = tuple(histogram_of(each, bin_width) for each in self.distributions(progress))
            self._histograms.setdefault(bin_width, made)
        return self._histograms[bin_width]

    def refined(self, choice: str, pass_marks: tuple[float, ...], progress: Progress) -> Estimate:
        if choice not in self._refined:
            self._refined[choice] = refine(self.scores, choice, pass_marks, progress)
        return self._refined[choice]

    def keep_newest(self, cell_labels: dict[bytes, Ints]) -> None:
        held = np.cumsum([len(labels) for labels in reversed(cell_labels.values())])
        too_old = np.count_nonzero(held > RUNS_REMEMBERED * len(self.scores.tested))
        self.cell_labels = dict(list(cell_labels.items())[too_old:])
