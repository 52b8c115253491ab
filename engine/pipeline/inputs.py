"""What an assessment is built from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.common.progress import Progress, silent
from engine.model.assessment import Correction
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.reading.results.redetect import guided, with_sheet


@dataclass(frozen=True, eq=False)
class Inputs:
    """What to build from. Every correction is a change to these."""

    sources: tuple[Source, ...]
    rosters: tuple[Source, ...] = ()
    corrections: tuple[Correction, ...] = ()
    new_map: SkillMap | None = None  # to start the Q-matrix afresh from; with none, it is kept
    matches: Mapping[str, str] | None = None  # the user's own, where the map's names do not serve
    paths: frozenset[Path] = frozenset()  # of that map
    is_later_test: bool = False  # they make a further assessment, and leave the chosen one as it is
    # A source's id -> how many tests later than the others the user says that it is. Most are not listed.
    sittings: Mapping[int, int] = field(default_factory=dict)
    answers: tuple[str, ...] = ()  # given before the questions come, as on the command line

    def with_map(
        self, skill_map: SkillMap, progress: Progress, matches: Mapping[str, str] | None = None
    ) -> "Inputs":
        """A map can say which columns are items, unless it calls them by other names."""
        sources = self.sources if matches else tuple(guided(one, skill_map, progress) for one in self.sources)
        return replace(self, sources=sources, new_map=skill_map, matches=matches)


def as_later_test(sources: Sequence[Source], progress: Progress = silent) -> Inputs:
    """Tables that were taken for more of the chosen test, read afresh without its key, maxima or map."""
    afresh = tuple(with_sheet(source.table, source, None, progress) for source in sources)
    return Inputs(afresh, is_later_test=True)
