"""Every export, for the window and the command line alike. A new table is one more row of EXPORTS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.common.errors import InputError
from engine.common.progress import Progress, portion, silent
from engine.export.csv_file import write_table
from engine.export.file_names import class_file_names, file_stem
from engine.pipeline.analysis import Analysis
from engine.pipeline.year import has_earlier_test
from engine.tables.groups_table import groups_table
from engine.tables.handout import Handout
from engine.tables.hidden_names import (
    shown_title,
)
from engine.tables.item_tables import answers_table, breakdown_table, items_table
from engine.tables.items import has_items
from engine.tables.record_of_run import with_pass_mark
from engine.tables.summaries import profile_groups_table, skills_table, teaching_groups_table
from engine.tables.table import Table
from engine.tables.year_tables import change_table, make_up_table, standing_table

CSV, XLSX, PDF, HTML, FOLDER = ".csv", ".xlsx", ".pdf", ".html", ""
# Draws the export with this key as a PDF. That takes Qt, so the caller supplies it.
PdfWriter = Callable[[str, Path, Handout, Progress], None]


@dataclass(frozen=True)
class Export:
    key: str  # for --what
    title: str  # also its sheet's name
    purpose: str
    file_name: str  # what follows the test's name
    table: Callable[[Handout], Table] | None = None
    suffixes: tuple[str, ...] = (CSV, XLSX)  # the usual one first
    # Why this analysis cannot give it, or "" if it can.
    obstacle: Callable[[Analysis], str] = lambda analysis: ""
    in_workbook: bool = True  # for a table: whether the whole workbook has a sheet of it
    uses_by: bool = False  # whether it is split by the roster columns in `Handout.by`
    names_students: bool = True
    for_each_class: bool = True  # whether it can be written as one file for each class

    @property
    def has_pages(self) -> bool:
        """Pages are split by class. Tables and the workbook are not."""
        return XLSX not in self.suffixes

    def name_for(self, analysis: Analysis, suffix: str, names_hidden: bool = False) -> str:
        return f"{file_stem(shown_title(analysis.project, names_hidden))} {self.file_name}{suffix}"

    def class_paths(self, folder: Path, handout: Handout, suffix: str) -> list[Path]:
        """One for each of `handout.classes`."""
        classes = [each.class_name for each in handout.classes]
        stem = self.name_for(handout.analysis, "", handout.names_hidden)
        return [folder / name for name in class_file_names(stem, classes, suffix)]


def without_teaching(analysis: Analysis) -> str:
    return "" if analysis.teaching else "No teaching groups have been made."


def without_items(analysis: Analysis) -> str:
    return "" if has_items(analysis.project) else "These results have no items of their own."


def without_answers(analysis: Analysis) -> str:
    return "" if analysis.results.answers else "The results hold only scores, and not the answers given."


def without_earlier_test(analysis: Analysis) -> str:
    return "" if has_earlier_test(analysis.project) else "No skill here was tested before."


EXPORTS = {
    export.key: export
    for export in (
        Export("students", "Students", "A row for each: group, needs and levels", "groups", groups_table),
        Export(
            "teaching",
            "Teaching groups",
            "A row for each, with its members",
            "teaching groups",
            teaching_groups_table,
            obstacle=without_teaching,
        ),
        Export("groups", "Profile groups", "A row for each", "group summary", profile_groups_table),
        Export("skills", "Skills", "A row for each, the most needed first", "skills", skills_table),
        Export(
            "items",
            "Items",
            "A row for each: score, discrimination and blanks",
            "items",
            items_table,
            obstacle=without_items,
            names_students=False,
        ),
        Export(
            "answers",
            "Answers",
            "How many gave each answer to each item",
            "answers",
            answers_table,
            obstacle=without_answers,
            in_workbook=False,
            names_students=False,
        ),
        Export(
            "breakdown",
            "Breakdown",
            "Schools, classes or subgroups on each skill",
            "breakdown",
            breakdown_table,
            in_workbook=False,
            uses_by=True,
            names_students=False,
        ),
        Export(
            "make-up",
            "Make-up list",
            "Who has not sat the test, by teacher",
            "make-up list",
            make_up_table,
            for_each_class=False,
            in_workbook=False,
        ),
        Export(
            "change",
            "Change",
            "Each skill that was tested again, before and after",
            "change",
            change_table,
            obstacle=without_earlier_test,
            uses_by=True,
            names_students=False,
        ),
        Export(
            "standing",
            "Current standing",
            "Each student on every skill so far, with dates",
            "current standing",
            standing_table,
            in_workbook=False,
        ),
        Export(
            "folder",
            "Everything to hand out",
            "A folder: the summary, and files for each school and teacher",
            "hand-outs",
            suffixes=(FOLDER,),
            for_each_class=False,
        ),
        Export(
            "summary",
            "Summary for leaders",
            "Skills, schools and subgroups, with no child’s name (PDF)",
            "summary for leaders",
            suffixes=(PDF,),
            names_students=False,
            for_each_class=False,
        ),
        Export(
            "pages", "Class pages", "An overview, then each class’s groups (PDF)", "report", suffixes=(PDF,)
        ),
        Export("slips", "Student slips", "To cut out and send home (PDF)", "slips", suffixes=(PDF,)),
        Export(
            "web", "Web page", "For teachers to sort and click through, offline", "web page", suffixes=(HTML,)
        ),
        Export(
            "workbook",
            "Workbook",
            "The tables in colour, with the settings (Excel)",
            "groups",
            suffixes=(XLSX,),
        ),
    )
}
USUAL = {CSV: EXPORTS["students"], XLSX: EXPORTS["workbook"], PDF: EXPORTS["pages"], HTML: EXPORTS["web"]}


def worth_offering(analysis: Analysis) -> list[Export]:
    """The standing of a single test only repeats its students, at great cost where they are many."""
    has_several = len(analysis.project.assessments) > 1
    possible = (each for each in EXPORTS.values() if not each.obstacle(analysis))
    return [each for each in possible if has_several or each.table is not standing_table]


def write_export(
    export: Export, path: Path, handout: Handout, write_pdf: PdfWriter, progress: Progress = silent
) -> None:
    """The suffix of `path` is one of `export.suffixes`, and chooses the format."""
    if obstacle := export.obstacle(handout.analysis):
        raise InputError(obstacle)
    suffix, handout = path.suffix.lower(), replace(handout, progress=portion(progress, 0, 0))
    if FOLDER in export.suffixes:
        from engine.export.folder import write_folder

        write_folder(path, handout, write_pdf, progress)
    elif suffix == HTML:
        from engine.export.web_page import write_web_page

        write_web_page(path, handout, progress)
    elif suffix == XLSX:
        from engine.export.workbook import write_workbook

        write_workbook(path, handout, sheets_of(export, handout), progress)
    elif export.table:
        table = with_pass_mark(export.table(handout), handout.analysis.grouping)
        write_table(path, table, progress, handout.numbers)
    else:
        write_pdf(export.key, path, handout, progress)


def sheets_of(export: Export, handout: Handout) -> dict[str, Callable[[Handout], Table]]:
    every = (each for each in EXPORTS.values() if each.in_workbook and not each.obstacle(handout.analysis))
    return {each.title: each.table for each in ([export] if export.table else every) if each.table}


def write_each_class(
    export: Export, paths: Sequence[Path], handout: Handout, write_pdf: PdfWriter, progress: Progress = silent
) -> None:
    def report(share: float, _step: str) -> None:
        progress(share, f"Writing file {number + 1:,} of {len(paths):,}")

    for number, (path, one_class) in enumerate(zip(paths, handout.classes, strict=True)):
        part = portion(report, number / len(paths), (number + 1) / len(paths))
        write_export(export, path, one_class, write_pdf, part)
