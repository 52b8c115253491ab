"""The current standing, as one more assessment: each student's latest answers on each skill."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, label_rows
from engine.common.limits import check_size
from engine.common.progress import Progress
from engine.common.words import TABLE_SUFFIX
from engine.history.people import UNKNOWN, People, latest_details, respellings, roster_of
from engine.history.track import Track, Year
from engine.methods.levels import needs_checking
from engine.methods.profile_groups import rank_groups
from engine.methods.refinement.logistic import logistic
from engine.model.assessment import Assessment
from engine.model.estimate import Estimate
from engine.model.grouping import Grouping
from engine.model.project import STANDING, Project
from engine.model.qmatrix import QMatrix
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.scores import Scores

TITLE, GATHERING = "Current standing", "Gathering the latest answers"
NOTE = (
    "Each score is from the latest test of the skill. Where the method gives probabilities, "
    "a level weighs the earlier tests too."
)


@dataclass(frozen=True, eq=False)
class LatestItem:
    """An item, for those of its skills on which it is the latest evidence of the same students."""

    place: int
    item: int
    ticks: Bools  # (skills of the year,)
    rows: Bools  # of its own assessment
    is_part: bool  # it counts for other skills in another column, or no longer does


def label_of(people: People, place: int) -> str:
    """Never made of several files' names, which can be those of pupils."""
    assessment = people.assessments[place]
    return assessment.name or (assessment.title if len(assessment.sources) == 1 else f"Test {place + 1}")


def short_labels(people: People) -> list[str]:
    """The days, or else the names without ".csv", if those tell the assessments apart."""
    days = [f"{each.date.day} {each.date:%b}" for each in people.assessments if each.date]
    count = len(people.assessments)
    labels = [label_of(people, place) for place in range(count)]
    bare = [TABLE_SUFFIX.sub("", label) for label in labels]
    return next((each for each in (days, bare) if len(set(each)) == count), labels)


def standing_assessment(project: Project, year: Year, track: Track, progress: Progress) -> Assessment:
    """Its rows are the year's people. It keeps the teaching plan and hand edits that it had."""
    people, latest = year.people, list(latest_items(year, track, progress))
    check_size("The current standing", students=people.count, items=len(latest), skills=len(year.skills))
    shares = np.full((people.count, len(latest)), np.nan)
    items, maxima, tests = [], [], short_labels(people)
    for column, each in enumerate(latest):
        progress(column / len(latest), GATHERING)
        results, who = people.assessments[each.place].results, people.of_rows[each.place][each.rows]
        assert results is not None
        parts = [tests[each.place], *compress(year.skills, each.ticks & each.is_part)]
        items.append(f"{results.items[each.item]} ({', '.join(parts)})")
        maxima.append(results.maxima[each.item])
        shares[who, column] = results.shares[each.rows, each.item]
    everyone = roster_of_everyone(people)
    if project.standing and project.standing.results:  # its groups and moves know students by those ids
        as_before = respellings(everyone.ids, project.standing.results.roster.ids)
        everyone = replace(everyone, ids=tuple(as_before.get(who, who) for who in everyone.ids))
    stated = np.ones(len(items), bool)
    assessment = replace(
        project.standing or Assessment(STANDING, TITLE),
        date=max(filter(None, (each.date for each in people.assessments)), default=None),
        results=Results(TITLE, everyone, tuple(items), shares, np.array(maxima), stated),
        settings=people.assessments[-1].settings,
        taken_from=tuple(people.assessments[each.place].id for each in latest),
    )
    return assessment.with_q(QMatrix(tuple(items), year.skills, np.array([e.ticks for e in latest])), {})


def latest_items(year: Year, track: Track, progress: Progress) -> Iterator[LatestItem]:
    for place, grouping in enumerate(year.groupings):
        if grouping is None:
            continue
        columns = year.columns_of(grouping)
        is_latest = track.now["place"][np.ix_(year.people.of_rows[place], columns)] == place
        superseded = ~is_latest & (grouping.scores.answered > 0)
        _, kinds = np.unique([cells.tobytes().hex() for cells in np.packbits(superseded.T, 1)], False, True)
        for item, needs in enumerate(grouping.scores.q):
            progress(0, GATHERING)
            known = ~np.isnan(grouping.scores.shares[:, item])
            for kind in dict.fromkeys(kinds[needs].tolist()):
                together = needs & (kinds == kind)
                if (rows := known & is_latest[:, together.argmax()]).any():
                    ticks = np.isin(np.arange(len(year.skills)), columns[together])
                    yield LatestItem(place, item, ticks, rows, bool((together != needs).any()))


def roster_of_everyone(people: People) -> Roster:
    """Under their latest ids. Different students who had one id are told apart by their assessments."""
    places, rows = people.last_seen(len(people.assessments))
    rosters = [roster_of(each).ids for each in people.assessments]
    ids = [rosters[place][row] for place, row in zip(places.tolist(), rows.tolist(), strict=True)]
    counts = Counter(ids)
    for person in (person for person, who in enumerate(ids) if counts[who] > 1):
        ids[person] += f" ({label_of(people, places[person])})"
    details = latest_details(people, len(people.assessments))
    return Roster(tuple(ids), {header: tuple(cells) for header, cells in details.items()})


def standing_grouping(
    year: Year, track: Track, scores: Scores, pass_marks: tuple[float, ...], progress: Progress
) -> Grouping:
    """`scores` are those of the standing assessment."""
    levels = np.ascontiguousarray(track.now["level"])
    chances = completed(track.now["probability"], track, scores)
    progress(0.2, GATHERING)
    expected = completed(latest_estimates(year, track), track, scores)
    progress(0.5, GATHERING)
    labels = label_rows(levels)
    progress(0.7, GATHERING)
    return Grouping(
        scores=scores,
        groups=rank_groups(labels, levels, scores, np.ones(len(scores.skills), bool)),
        levels=levels,
        check=needs_checking(levels, track.now["probability"]),
        notes=(NOTE,),
        probabilities=chances,
        start_centres=None,
        cutpoints=None,
        fit=None,
        basis=Estimate(None, expected=expected),
        pass_marks=pass_marks,
        calls=levels,
        is_standing=True,
    )


def latest_estimates(year: Year, track: Track) -> Floats:
    """Where strengths were followed, they weigh the earlier tests as the probabilities do."""
    estimates = np.full(track.now["place"].shape, np.nan, np.float32)
    for place, grouping in enumerate(year.groupings):
        if grouping and grouping.basis and grouping.basis.expected is not None:
            cells = np.ix_(year.people.of_rows[place], year.columns_of(grouping))
            estimates[cells] = np.where(
                track.now["place"][cells] == place, grouping.basis.expected, estimates[cells]
            )
    means = track.now["mean"]
    return np.where(np.isnan(means), estimates, logistic(means + track.now["mark"]))


def completed(values: Floats, track: Track, scores: Scores) -> Floats | None:
    """None unless all of the evidence has a value. As in one test, a gap in a student's takes the mean."""
    has_evidence = track.now["place"] != UNKNOWN
    if np.isnan(values[has_evidence]).any():
        return None
    means = np.nansum(values, axis=0) / np.maximum(has_evidence.sum(axis=0), 1)
    return np.where(has_evidence | ~scores.tested[:, None], np.ascontiguousarray(values), means)


def tested_when(project: Project, scores: Scores, skill: int, students: Ints) -> list[str]:
    """In the standing: the date of each student's evidence, or its assessment's name if it has no date."""
    words = {
        each.id: each.date.isoformat() if each.date else each.name or f"Test {number}"
        for number, each in enumerate(project.assessments, 1)
    }
    items = np.flatnonzero(scores.q[:, skill])
    known = ~np.isnan(scores.shares[np.ix_(students, items)])
    when = ["", *(words.get(project.assessment.taken_from[item], "") for item in items.tolist())]
    firsts = np.column_stack([~known.any(axis=1), known]).argmax(axis=1)
    return [when[first] for first in firsts.tolist()]
