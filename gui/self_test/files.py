"""The steps that read and write files."""

import csv
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.common.leftovers import NOTE, clear_if_abandoned, scratch_folder
from engine.common.paths import PROJECT_SUFFIX
from engine.common.progress import silent
from engine.export.csv_file import clipboard_text, write_table
from engine.reading.formats.delimited import BLOCK_BYTES
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out, usual_class_column
from gui.actions.recovery import Recovery
from gui.app.recovery_copies import abandoned_copies
from gui.self_test.driver import Driver, require

# Invented students. Two have each pattern of skills, and answer as it says.
NAMES = ("Núñez, José", "Müller, Zoë", "Lefèvre, Chloé", "Sørensen, Åsa", "O’Neil, Seán", "Bauer, Jürgen")
ITEMS = ("Q1", "Q2", "Q3", "Q4", "Q5", "Q6")
ANSWERS = [[1, 1, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]] * 2
NEEDS = ["", "Géométrie", "Fractions"] * 2
GRID: list[list] = [
    ["Name", *ITEMS],
    *([name, *answers] for name, answers in zip(NAMES, ANSWERS, strict=True)),
]
SKILL_MAP: list[list] = [
    ["Item", "Fractions", "Géométrie"],
    *map(list, zip(ITEMS, ANSWERS[1], ANSWERS[2], strict=True)),
]
SHORTEST_LOG_ROW = 32  # bytes


def write_text_table(path: Path, rows: list[list], encoding: str = "cp1252") -> Path:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return path


def read_text_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def require_sound(path: Path) -> None:
    if path.is_dir():
        require(any(path.iterdir()), f"{path.name} is empty.")
        for part in path.iterdir():
            require_sound(part)
        return
    require(path.is_file(), f"{path.name} was not written.")
    if path.suffix == ".csv":
        require(read_text_table(path), f"{path.name} has no rows.")
    elif path.suffix == ".html":
        require("<tbody>" in path.read_text(encoding="utf-8"), f"{path.name} has no table.")
    elif path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as workbook:
            require("xl/worksheets/sheet1.xml" in workbook.namelist(), f"{path.name} has no sheet.")
    else:
        pdf = path.read_bytes()
        require(pdf.startswith(b"%PDF") and b"/Font" in pdf, f"{path.name} is not a PDF with text.")


def every_export(driver: Driver) -> None:
    from engine.export.catalogue import CSV, EXPORTS, write_each_class
    from gui.actions.export_dialog import write_one_file
    from gui.pdf.report import write_pdf

    driver.answer_dialog(driver.window.files.export)
    analysis = driver.analysis()
    by_class = hand_out(analysis, hide_names=True, class_column=usual_class_column(analysis))
    for each in EXPORTS.values():
        if each.obstacle(analysis):
            continue
        whole = driver.folder / each.name_for(analysis, each.suffixes[0])
        write_one_file(driver.window, driver.document, each, partial(hand_out, analysis), whole)
        driver.settle()
        require_sound(whole)
        if each.for_each_class:
            class_paths = each.class_paths(driver.folder, by_class, each.suffixes[0])
            write_each_class(each, class_paths, by_class, write_pdf)
            for path in class_paths:
                require_sound(path)
    handed_out = [path.name.lower() for path in driver.folder.glob("*hand-outs/**/*")]
    for ending in ("student slips.pdf", "web page.html"):
        require(any(name.endswith(ending) for name in handed_out), f"The folder has no {ending}.")
    students = [
        row["student"] for row in read_text_table(driver.folder / EXPORTS["students"].name_for(analysis, CSV))
    ]
    require(students == list(analysis.results.roster.ids), "The table of students is incomplete.")


def copy_and_print(driver: Driver) -> None:
    from PySide6.QtPrintSupport import QPrinter

    from gui.pdf.report import draw_report

    analysis = driver.analysis()
    # The clipboard itself is the user's, and is left alone.
    copied = clipboard_text(groups_table(hand_out(analysis)), silent)
    require(analysis.results.roster.ids[-1] in copied, "The text to copy is incomplete.")

    driver.answer_dialog(driver.window.files.print_report)
    printer, printed = QPrinter(QPrinter.PrinterMode.HighResolution), driver.folder / "printed.pdf"
    printer.setOutputFileName(str(printed))
    draw_report(printer, hand_out(analysis), silent)
    require_sound(printed)


def exported_groups(driver: Driver) -> list[dict[str, str]]:
    path = driver.folder / "groups.csv"
    write_table(path, groups_table(hand_out(driver.analysis())))
    return read_text_table(path)


def save(driver: Driver, path: Path) -> None:
    # With a path, Save asks nothing.
    driver.document.path = path
    driver.window.files.save()
    driver.settle()
    require(not driver.document.has_unsaved_work, "The project was not saved.")


def save_and_reopen(driver: Driver) -> None:
    document, path = driver.document, driver.folder / f"Year 7 ü{PROJECT_SUFFIX}"
    before, settings = exported_groups(driver), document.project.settings
    save(driver, path)
    driver.open_file(path)
    require(exported_groups(driver) == before, "The groups came back different.")
    require(document.project.settings == settings, "The settings came back different.")


@contextmanager
def recovering(driver: Driver) -> Iterator[Recovery]:
    """With a folder of its own in place of the user's. It ends as in a crash, and leaves its copy."""
    recovery = Recovery(driver.window.files, driver.folder / "recovery")
    try:
        yield recovery
    finally:
        recovery.finish()
        recovery.copy.release()
        recovery.deleteLater()
        driver.settle()


def recover(driver: Driver) -> None:
    document = driver.document
    with recovering(driver) as first:
        first.timer.setInterval(0)
        document.edit("Change the pass mark", replace(document.project, pass_mark=0.6))
        before = exported_groups(driver)
        driver.wait_until(lambda: not (first.timer.isActive() or first.jobs.active), "the recovery copy")
        require(not any(abandoned_copies(first.root)), "The copy of a window that is open was offered.")
    driver.close_work()
    with recovering(driver) as second:
        driver.answer_dialog(second.offer, "Recover")
    require(exported_groups(driver) == before, "The work came back different.")


def clear_after_a_kill(driver: Driver) -> None:
    """A save's lock is taken by another call on each system."""
    with scratch_folder() as in_use:
        abandoned = driver.folder / "abandoned"
        abandoned.mkdir()
        shutil.copy(in_use / NOTE, abandoned)
        clear_if_abandoned(abandoned)
        with suppress(OSError):
            clear_if_abandoned(in_use)
        require((in_use / NOTE).exists(), "The files of a save were cleared away while it ran.")
    require(not abandoned.exists() and not in_use.exists(), "Temporary files were left behind.")


def open_and_group(driver: Driver, results: Path) -> None:
    driver.open_file(results)
    require(driver.document.project.results, f"{results.name} was not read.")
    driver.window.files.open_q(write_text_table(driver.folder / "skills.csv", SKILL_MAP))
    driver.settle()
    driver.window.find_groups()
    found = {row["student"]: row["needs"] for row in exported_groups(driver)}
    require(found == dict(zip(NAMES, NEEDS, strict=True)), f"{results.name} gave {found}.")


def read_windows_1252(driver: Driver) -> None:
    open_and_group(driver, write_text_table(driver.folder / "résultats.csv", GRID))


def read_workbook(driver: Driver) -> None:
    from xlsxwriter import Workbook

    path = driver.folder / "résultats.xlsx"
    with Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate(GRID):
            sheet.write_row(number, 0, cells)
    open_and_group(driver, path)


def read_log(driver: Driver) -> None:
    """Only first attempts count. Enough later ones come before them to fill several blocks."""
    answers = [
        (name, item, right)
        for name, row in zip(NAMES, ANSWERS, strict=True)
        for item, right in zip(ITEMS, row, strict=True)
    ]
    first = [[name, item, right, "14/03/2025 09:00"] for name, item, right in answers]
    later = [[name, item, 1 - right, "20/03/2025 09:00"] for name, item, right in answers]
    repeats = 2 * BLOCK_BYTES // (len(later) * SHORTEST_LOG_ROW)
    log: list[list] = [["Student", "Item", "Correct", "Timestamp"], *later * repeats, *first]
    open_and_group(driver, write_text_table(driver.folder / "log.csv", log, "utf-8"))
