"""One HTML file that a teacher can sort, filter and click through. It loads nothing from outside."""

from base64 import b64encode
from collections import defaultdict
from functools import cache
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.progress import Progress, portion
from engine.common.words import listed
from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.browsing import answers_behind
from engine.tables.handout import Handout
from engine.tables.level_marks import LEVEL_MARKS, PAPER_FILLS
from engine.tables.level_reasons import reason
from engine.tables.points import item_label, percents
from engine.tables.record_of_run import today
from engine.tables.report import ClassPage, Line, PageWording, class_page, class_title, facts, whose
from engine.tables.slips import about_reasons
from engine.teaching.order import ready_words

PARTS = Path(__file__).resolve().parents[2] / "resources" / "web_page"
MOST_STUDENTS = 5000
MOST_ITEMS_NAMED = 12
WRITING = "Writing the web page"


@cache
def template() -> Template:
    script = (PARTS / "page.js").read_text(encoding="utf-8")
    loader = FileSystemLoader(PARTS)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    # The page's policy lets this one script run, and nothing load.
    fixed = {"script": Markup(script), "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    levels = {"words": LEVEL_WORDS, "marks": LEVEL_MARKS, "fills": PAPER_FILLS}
    return environment.get_template("page.html", globals=fixed | levels)


def write_web_page(path: Path, handout: Handout, progress: Progress) -> None:
    if len(handout.students) > MOST_STUDENTS:
        raise InputError(
            f"A web page holds at most {MOST_STUDENTS:,} students, not {len(handout.students):,}. "
            "Export the folder, which has one for each school and teacher."
        )
    wording = PageWording(handout)
    pages = [class_page(each, wording, lambda: progress(0, WRITING)) for each in handout.classes]
    rows = StudentRows(wording)
    for number, page in enumerate(pages):
        rows.add_class(number, page, portion(progress, number / len(pages), (number + 1) / len(pages)))
    whole = handout.classes[0] if len(pages) == 1 else handout
    text = template().render(
        title=class_title(whole),
        facts=" · ".join([*whose(whole), facts(handout)]),
        test=wording.test,
        about_reasons=about_reasons(wording.grouping),
        all_marks=wording.all_marks,
        skills=wording.labels,
        used_levels=[level for level in Level if handout.counts.by_level[:, level].any()],
        needing=handout.counts.needing.tolist(),
        classes=pages,
        rows=rows.rows,
        order=wording.grouping.scores.teaching_order if wording.grouping.scores.prerequisites else [],
        texts=list(rows.texts),
        today=today(),
    )
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


class StudentRows:
    """Many students share a reason, so a row holds only each text's place in `texts`."""

    def __init__(self, wording: PageWording) -> None:
        self.wording, self.grouping = wording, wording.grouping
        self.items = [item_label(item) for item in wording.points.results.items]
        self.rows: list[dict[str, Any]] = []
        self.texts: dict[str, int] = defaultdict(count().__next__)

    def add_class(self, number: int, page: ClassPage, progress: Progress) -> None:
        lines, groups = {line.student: line for line in (*page.lines, *page.absent)}, defaultdict(list)
        for section in page.sections:
            for line in section.lines:
                groups[line.student].append(section.name)
        for done, (student, line) in enumerate(lines.items()):
            progress(done / len(lines), WRITING)
            self.rows.append({"class": number, "groups": groups[student], **self._row(line)})

    def _row(self, line: Line) -> dict[str, Any]:
        grouping, student = self.grouping, line.student
        is_tested = bool(grouping.scores.tested[student])
        skills = range(len(grouping.skills) * is_tested)
        levels, checks = grouping.levels[student].tolist(), grouping.check[student].tolist()
        return {
            "line": line,
            "is_tested": is_tested,
            "cells": list(
                zip(levels, checks, percents(grouping.scores.capability[student]).tolist(), strict=True)
            ),
            "reasons": [
                self.texts[self.wording.labels.reworded(reason(grouping, student, k))] for k in skills
            ],
            "ready": self.texts[self._ready(student)],
            "answers": [self.texts[self._answers(student, k)] for k in skills],
        }

    def _ready(self, student: int) -> str:
        words = ready_words(self.grouping, student, self.wording.labels.full)
        return words and f"Ready to learn next: {words}"

    def _answers(self, student: int, skill: int) -> str:
        kinds = zip(
            ("Right", "Part marks", "Wrong"), answers_behind(self.grouping, student, skill), strict=True
        )
        return " ".join(
            f"{kind}: {listed([self.items[item] for item in items.tolist()], MOST_ITEMS_NAMED)}."
            for kind, items in kinds
            if len(items)
        )
