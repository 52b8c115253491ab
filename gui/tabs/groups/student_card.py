"""One student's levels, and the answers behind each."""

from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import QTextBrowser

from engine.model.grouping import Grouping
from engine.model.roster import Roster
from engine.qmatrix.descriptions import in_short
from engine.tables.browsing import answers_behind
from engine.tables.level_marks import LEVEL_MARKS
from engine.tables.level_reasons import reason
from engine.tables.year_tables import Moment
from engine.teaching.order import ready_words
from gui.grids.legend import level_chip
from gui.grids.students import check_words, level_in_full, needs_words
from gui.widgets import theme

CARD_WIDTH = 300
MOST_ITEMS = 30
LONGEST_ITEM = 24


class StudentCard(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The selected student")
        self.setFixedWidth(CARD_WIDTH)
        self.document().setDocumentMargin(10)
        self._shown: tuple[object, ...] = ()

    def show_student(
        self,
        grouping: Grouping,
        roster: Roster,
        items: tuple[str, ...],
        student: int,
        descriptions: dict[str, str],
        reworded: Callable[[str], str],
        over_time: dict[str, list[Moment]],
    ) -> None:
        muted = f"color: {theme.muted().name()}"
        if self._shown == (grouping, roster, student, muted, descriptions, over_time):
            return
        self._shown = grouping, roster, student, muted, descriptions, over_time
        facts = [roster.ids[student]] * bool(roster.name_columns)
        facts += [
            f"{h}: {cells[student]}" for h, cells in roster.columns.items() if h not in roster.name_columns
        ]
        facts.append(grouping.groups.name(int(grouping.groups.labels[student])))
        parts = [
            f"<h3 style='margin-bottom: 2px'>{escape(roster.name(student))}</h3>",
            f"<div style='{muted}'>{escape(' · '.join(facts))}</div>",
        ]
        if grouping.scores.tested[student]:
            for title, words in (
                ("Needs", needs_words),
                ("Ready to learn next", ready_words),
                ("Check", check_words),
            ):
                if skills := reworded(words(grouping, student)):
                    parts.append(f"<div style='margin-top: 6px'><b>{title}:</b> {escape(skills)}</div>")
            parts.append("<hr>")
            parts += [
                skill_block(
                    grouping, items, student, skill, in_short(name, descriptions), over_time.get(name, [])
                )
                for skill, name in enumerate(grouping.skills)
            ]
        else:
            parts.append("<p>This student has no answers to judge by.</p>")
        judged = grouping.skills if grouping.scores.tested[student] else ()
        if elsewhere := [name for name in over_time if name not in judged]:
            parts.append(f"<hr><div style='{muted}'>In other tests</div>")
            parts += [
                f"<div style='margin-top: 6px'><b>{escape(in_short(name, descriptions))}</b><br>"
                f"{timeline(over_time[name])}</div>"
                for name in elsewhere
            ]
        self.setHtml("".join(parts))


def skill_block(
    grouping: Grouping, items: tuple[str, ...], student: int, skill: int, title: str, moments: list[Moment]
) -> str:
    def named(item: int) -> str:
        return escape(items[item][:LONGEST_ITEM] + "…" * (len(items[item]) > LONGEST_ITEM))

    lines = [
        f"{level_chip(grouping.levels[student, skill])} <b>{escape(title)}</b>",
        f"<span style='color: {theme.muted().name()}'>{level_in_full(grouping, student, skill)}</span>",
        escape(reason(grouping, student, skill)),
    ]
    # A single result is the one above, which needs a date only in the current standing.
    if len(moments) > 1 or (
        moments and (grouping.is_standing or not grouping.scores.answered[student, skill])
    ):
        lines.append(timeline(moments))
    for outcome, answered in zip(
        ("Right", "Part marks", "Wrong"), answers_behind(grouping, student, skill), strict=True
    ):
        if len(answered):
            more = f" and {len(answered) - MOST_ITEMS:,} more" * (len(answered) > MOST_ITEMS)
            lines.append(f"{outcome}: {', '.join(map(named, answered[:MOST_ITEMS]))}{more}")
    return f"<div style='margin-bottom: 10px'>{'<br>'.join(lines)}</div>"


def timeline(moments: list[Moment]) -> str:
    return " → ".join(
        f"{escape(each.when).replace(' ', '&nbsp;')}&nbsp;"
        + level_chip(each.level, f"{LEVEL_MARKS[each.level]}&nbsp;{each.score:.0%}")
        for each in moments
    )
