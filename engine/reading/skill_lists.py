"""Reads what teachers know of the subject: lists of prerequisites, and of expected profiles."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from engine.common.errors import InputError
from engine.common.limits import MAX_ITEMS
from engine.common.names import folded, tidy
from engine.common.progress import Progress, silent
from engine.model.expected import ExpectedProfile
from engine.model.skill_graph import Link
from engine.model.source_table import SourceTable
from engine.reading.cells import number
from engine.reading.formats.open_tables import read_tables

Entry = TypeVar("Entry")

SKILL = r"(skill|standard|attribute|objective|outcome|topic|concept|kc)s?( (name|code|id))?"
EARLIER = re.compile(
    rf"((required|prior|earlier|previous) {SKILL}|pre ?req(uisite)?s?( {SKILL})?|needs?( first)?|requires?"
    r"|depends on|builds on|comes after|(teach |learn )?first)( s)?( \d+)?"
)
LATER = re.compile(
    rf"((next|later|dependent) {SKILL}|(is )?(a )?(pre ?req(uisite)?|needed|required) (for|of|by)"
    r"|leads to|comes before|unlocks|then|next)( \d+)?"
)
ONE_SKILL = re.compile(rf"{SKILL}|code|name")
PROFILE = re.compile(r"(expected )?(profile|group|stage|level)s?( name)?|name")
SKILLS_HELD = re.compile(rf"((has|mastered) )?{SKILL}( (mastered|held|\d+))?|has|knows|mastered")
NOTHING = frozenset({"", "-", "–", "—", "none", "n/a", "na", "nothing", "no skill", "no skills"})
TICKED = frozenset({"1", "x", "y", "yes", "true", "mastered", *"×✓✔"})
UNTICKED = NOTHING | {"0", "n", "no", "false", "not yet"}
HEADING_DEPTH = 20


class NoHeadings(InputError):
    """Not a list of the kind wanted, as against such a list with a fault in it."""


def read_prerequisites(path: Path, skills: Sequence[str], progress: Progress = silent) -> list[Link]:
    """`skills` are those that the project knows. The list may name others too."""
    links = from_sheets(path, progress, lambda table: links_in(table, skills))
    if not links:
        raise InputError(f"{path.name} states no prerequisite.")
    if skills and not {folded(name) for link in links for name in link} & set(map(folded, skills)):
        raise InputError(
            f"{path.name} names none of the test's skills. It has “{links[0][0]}”, "
            f"where the test has names such as “{skills[0]}”."
        )
    return links


def read_profiles(path: Path, skills: Sequence[str], progress: Progress = silent) -> list[ExpectedProfile]:
    profiles = from_sheets(path, progress, lambda table: profiles_in(table, skills))
    if not profiles:
        raise InputError(f"{path.name} lists no profile.")
    return profiles


def from_sheets(path: Path, progress: Progress, read: Callable[[SourceTable], list[Entry]]) -> list[Entry]:
    """From every sheet that has the headings."""
    tables, entries, refusals = read_tables(path, progress), [], []
    for table in tables:
        try:
            entries += read(table)
        except NoHeadings as refusal:
            refusals.append(refusal)
    if len(refusals) == len(tables):
        raise refusals[0]
    return entries


def links_in(table: SourceTable, skills: Sequence[str]) -> list[Link]:
    """Only the headings can say which skill of a pair comes first, so they are required."""
    known = set(map(folded, skills))
    for top in range(min(table.height, HEADING_DEPTH)):
        earlier, later, own = (columns_headed(table.row(top), words) for words in (EARLIER, LATER, ONE_SKILL))
        own = sorted(own, key=lambda column: -len(known & set(map(folded, table.columns[column].texts))))[:1]
        if len([side for side in (earlier, later, own) if side]) > 1:
            break
    else:
        raise NoHeadings(f"{table.title} needs columns headed “Skill” and “Needs first”.")

    links: list[Link] = []
    for _, cells in rows_below(table, top, (own or later)[0]):
        first, middle, last = (
            [name for column in side for name in names_in(cells[column], known)]
            for side in (earlier, own, later)
        )
        pairs = [(middle, first), (last, middle)] if own else [(last, first)]
        links += [(skill, need) for these, needs in pairs for skill in these for need in needs]
    return links


def profiles_in(table: SourceTable, skills: Sequence[str]) -> list[ExpectedProfile]:
    """A profile's skills are listed, in one row or several, or ticked in a column for each."""
    spellings = {folded(skill): skill for skill in skills}
    for top in range(min(table.height, HEADING_DEPTH)):
        headings = table.row(top)
        ticked = [column for column, cell in enumerate(headings) if folded(cell) in spellings]
        named = [column for column in columns_headed(headings, PROFILE) if column not in ticked]
        lists = [] if ticked else columns_headed(headings, SKILLS_HELD)
        if named and (ticked or lists):
            break
    else:
        raise NoHeadings(
            f"{table.title} needs a column headed “Profile”, and either one headed “Skills” "
            "or a column of ticks for each of the test's skills."
        )
    if ticked:
        refuse_stray_ticks(table, top, [*named, *ticked])

    held: dict[str, list[str]] = {}
    for row, cells in rows_below(table, top, named[0]):
        found = [(column, headings[column]) for column in ticked if is_ticked(table, row, column)]
        found += [(column, name) for column in lists for name in names_in(cells[column], spellings)]
        for column, name in found:
            if folded(name) not in spellings:
                raise InputError(f"{table.place(row, column)}: “{name}” is not one of the test's skills.")
        name = tidy(cells[named[0]])
        if ticked and name in held:
            raise InputError(f"{table.place(row, named[0])}: “{name}” has a row already.")
        held.setdefault(name, []).extend(spellings[folded(skill)] for _, skill in found)
    return [ExpectedProfile(name, tuple(s for s in skills if s in own)) for name, own in held.items()]


def refuse_stray_ticks(table: SourceTable, top: int, understood: list[int]) -> None:
    """Ticks under a misspelt skill must not be passed over."""
    for column, name in enumerate(table.row(top)):
        marks = set(map(plain_mark, table.columns[column].cells(slice(top + 1, None))))
        if column not in understood and marks & TICKED and marks <= TICKED | UNTICKED:
            raise InputError(f"{table.place(top, column)}: “{name}” is not one of the test's skills.")


def is_ticked(table: SourceTable, row: int, column: int) -> bool:
    cell = table.columns[column][row]
    if plain_mark(cell) not in TICKED | UNTICKED:
        raise InputError(f"{table.place(row, column)}: “{cell}” is not a tick. Use 1 or x, and 0 or nothing.")
    return plain_mark(cell) in TICKED


def plain_mark(cell: str) -> str:
    return folded(cell) if (value := number(cell)) is None else f"{value:g}"


def rows_below(table: SourceTable, top: int, naming: int) -> Iterator[tuple[int, list[str]]]:
    """An empty cell in the `naming` column means the same as the one above, as merged cells are saved."""
    if table.height > MAX_ITEMS:
        raise InputError(f"{table.title} has {table.height:,} rows; the limit is {MAX_ITEMS:,}.")
    above, headings = "", table.row(top)
    for row in range(top + 1, table.height):
        cells = table.row(row)
        if any(map(str.isalnum, "".join(cells))) and cells != headings:
            above = cells[naming] = cells[naming] or above
            if not above:
                raise InputError(f"{table.place(row, naming)} needs a name.")
            yield row, cells


def columns_headed(headings: Sequence[str], words: re.Pattern[str]) -> list[int]:
    spelt = (" ".join(re.findall(r"[^\W\d_]+|\d+", folded(cell[:200]))) for cell in headings)
    return [column for column, heading in enumerate(spelt) if words.fullmatch(heading)]


def names_in(cell: str, known: Collection[str]) -> list[str]:
    """The skills in a cell. A name that is `known`, in its folded form, keeps its commas."""
    pieces, names = re.split(r"([;,|\n])", cell), []
    while pieces:
        ends = range(min(len(pieces), 21), 0, -2)
        end = next((end for end in ends if folded("".join(pieces[:end])) in known), 1)
        names.append(tidy("".join(pieces[:end])))
        pieces = pieces[end + 1 :]
    return [name for name in names if folded(name) in known or folded(name) not in NOTHING]
