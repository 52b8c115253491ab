"""Text that a spreadsheet would turn into a number or a date when it opens a CSV file."""

import re
from collections.abc import Iterable

from engine.pipeline.analysis import Analysis

MONTH = (
    "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(?:t|ch|il|e|y|uary|ust|ober|t?ember)?"
)
CHANGED = re.compile(
    rf"""\n(
        0\d+ | \d{{12,}}                    # 007, and ids that are shown as 2.02601E+15
        | \d+[.,]\d+(?:[.,]\d+)?            # 5.10 loses its 0, and 5.1 is a date in German
        | \d+% | \(\d+\) | [$£€]\d+ | [=+@-].+  # the last gets an apostrophe
        | \d+e[+-]?\d+                      # 7E1
        | \d{{1,4}}(?:[-/:]\d{{1,4}}){{1,2}}  # 3-4, 1/2, 9:30
        | \d{{1,2}}\ [ap]m?                 # 7 A, taken for a time
        | \d{{1,2}}[-\ ]?{MONTH} | {MONTH}[-\ ]?\d{{1,4}}
    )(?=\n)""",
    re.IGNORECASE | re.VERBOSE,
)
SAMPLED = 3000


def first_changed(cells: Iterable[str]) -> str:
    found = CHANGED.search("\n".join(["", *cells, ""]))
    return found[1] if found else ""


def changed_by_spreadsheets(analysis: Analysis) -> str:
    """One such cell of the tables, or "". It is quick enough to ask while a dialog opens."""
    roster = analysis.results.roster
    typed = analysis.project.assessment.hand_edits.names.values()
    step = len(roster) // SAMPLED + 1
    columns = (roster.ids[::step], *(cells[::step] for cells in roster.columns.values()))
    # The lowest id is the one that starts with a zero, if any does.
    every = (
        analysis.grouping.skills,
        [min(roster.ids)],
        *map(dict.fromkeys, columns),
        analysis.results.items,
        typed,
    )
    return next(filter(None, map(first_changed, every)), "")
