"""A study's results as a CSV file."""

from collections.abc import Sequence
from pathlib import Path

from engine.export.csv_file import write_csv
from engine.study.studies import StudyRow
from engine.tables.number_format import COMMAND_LINE, NumberFormat


def write_study_csv(path: Path, rows: Sequence[StudyRow], numbers: NumberFormat = COMMAND_LINE) -> None:
    table = [cells_of(row) for row in rows]
    write_csv(path, list(table[0]), (cells.values() for cells in table), numbers)


def cells_of(row: StudyRow) -> dict[str, object]:
    percent, ari = row.spread("percent_correct"), row.spread("ari")
    return {
        "design": row.case.title,
        "method": row.method,
        "percent correct": round(percent.mean, 1),
        "ari": round(ari.mean, 3),
        "percent correct sd": round(percent.sd, 1),
        "percent correct lowest": round(percent.lowest, 1),
        "percent correct highest": round(percent.highest, 1),
        "ari sd": round(ari.sd, 3),
        "ari lowest": round(ari.lowest, 3),
        "ari highest": round(ari.highest, 3),
        "paper percent correct": row.paper[0],
        "paper ari": row.paper[1],
        "levels right": round(row.spread("levels_right").mean, 1),
        "groups": round(row.spread("groups").mean, 1),
        "true profiles": round(row.spread("true_profiles").mean, 1),
        "skills cut": round(row.spread("skills_cut").mean, 1),
        "seconds": round(row.spread("seconds").mean, 4),
        "draws": row.draws,
        "failed": len(row.problems),
        "first failure": next(iter(row.problems), ""),
    }
