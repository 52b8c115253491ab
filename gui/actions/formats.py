"""Every kind of export. None of these opens a dialog or touches a widget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.common.progress import Progress, silent
from engine.export.csv_file import write_table
from engine.export.file_names import class_file_names, source_stem
from engine.export.workbook import write_workbook
from engine.pipeline.analysis import Analysis
from engine.tables.groups_table import groups_table
from engine.tables.handout import Handout
from engine.tables.summaries import profile_groups_table, teaching_groups_table
from engine.tables.table import Table
from gui.pdf.report import write_pdf

FILE_KINDS = {".csv": "CSV files (*.csv)", ".xlsx": "Excel workbooks (*.xlsx)", ".pdf": "PDF files (*.pdf)"}


@dataclass(frozen=True)
class Format:
    title: str
    purpose: str
    name: str  # the end of the file's name, with its suffix
    write: Callable[[Path, Handout, Progress], None]
    table: Callable[[Handout], Table] | None = None  # for the formats that can be copied
    needs_teaching: bool = False

    def file_name(self, analysis: Analysis) -> str:
        return f"{source_stem(analysis.results)} {self.name}"

    def class_paths(self, folder: Path, handout: Handout) -> list[Path]:
        """One for each of `handout.classes`."""
        whole, classes = Path(self.file_name(handout.analysis)), [each.class_name for each in handout.classes]
        return [folder / name for name in class_file_names(whole.stem, classes, whole.suffix)]

    def write_each_class(self, paths: Sequence[Path], handout: Handout, progress: Progress = silent) -> None:
        for number, (path, one_class) in enumerate(zip(paths, handout.classes, strict=True)):
            self.write(path, one_class, partial(report_file, progress, number, len(paths)))


def report_file(progress: Progress, number: int, files: int, share: float, _step: str) -> None:
    progress((number + share) / files, f"Writing file {number + 1:,} of {files:,}")


def csv_format(
    title: str, purpose: str, name: str, table: Callable[[Handout], Table], needs_teaching: bool = False
) -> Format:
    def write(path: Path, handout: Handout, progress: Progress) -> None:
        write_table(path, table(handout), progress)

    return Format(f"{title} (CSV)", purpose, f"{name}.csv", write, table, needs_teaching)


STUDENTS = csv_format("&Students", "A row for each student: group, needs and levels", "groups", groups_table)
PROFILE_GROUPS = csv_format(
    "&Group summary", "A row for each profile group", "group summary", profile_groups_table
)
TEACHING_GROUPS = csv_format(
    "&Teaching groups", "A row for each, with its members", "teaching groups", teaching_groups_table, True
)
WORKBOOK = Format(
    "&Workbook (Excel)", "All of these in colour, with the settings", "groups.xlsx", write_workbook
)
REPORT = Format("Class &pages (PDF)", "An overview, then a page for each teacher", "report.pdf", write_pdf)
FORMATS = (STUDENTS, PROFILE_GROUPS, TEACHING_GROUPS, WORKBOOK, REPORT)
