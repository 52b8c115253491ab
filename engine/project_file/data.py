"""The results, the Q-matrix and the skill map in a project file. Each writer stands beside its reader."""

import math

from engine.common.limits import check_size
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.model.roster import Roster
from engine.project_file.archive import Reader, Writer
from engine.project_file.record import Record, as_texts, require


def write_results(writer: Writer, results: Results) -> dict[str, object]:
    writer.json("students/ids", results.roster.ids)
    for number, cells in enumerate(results.roster.columns.values()):
        writer.json(f"students/column-{number}", cells)
    writer.floats("results/shares", results.shares)
    writer.floats("results/maxima", results.maxima)
    writer.array("results/maxima-stated", results.maxima_stated, "u1")
    return {
        "source": results.source,
        "roster_columns": list(results.roster.columns),
        "items": results.items,
        "notes": results.notes,
    }


def read_results(reader: Reader, record: Record, file_name: str) -> Results:
    ids, items = as_texts(reader.json("students/ids"), "the students' ids"), record.texts("items")
    require(ids, "it has no students")
    check_size(file_name, students=len(ids), items=len(items))
    columns = {}
    for number, header in enumerate(record.texts("roster_columns")):
        name = f"students/column-{number}"
        columns[header] = as_texts(reader.json(name), name)
        require(len(columns[header]) == len(ids), f"{name} does not have a cell for each student")
    return Results(
        source=record.text("source"),
        roster=Roster(ids, columns),
        items=items,
        shares=reader.floats("results/shares", len(ids), len(items)),
        maxima=reader.floats("results/maxima", len(items), high=math.inf),
        maxima_stated=reader.flags("results/maxima-stated", len(items)),
        notes=record.texts("notes"),
    )


def write_q(writer: Writer, q: QMatrix) -> dict[str, object]:
    writer.array("q-matrix/ticks", q.ticks, "u1")
    return {"skills": q.skills, "left_out": sorted(q.left_out), "matches": dict(q.matches), "notes": q.notes}


def read_q(reader: Reader, record: Record, items: tuple[str, ...], file_name: str) -> QMatrix:
    skills = record.texts("skills")
    check_size(file_name, skills=len(skills))
    return QMatrix(
        items=items,
        skills=skills,
        ticks=reader.flags("q-matrix/ticks", len(items), len(skills)),
        left_out=frozenset(record.texts("left_out")),
        matches=record.text_by_name("matches"),
        notes=record.texts("notes"),
    )


def write_skill_map(writer: Writer, skill_map: SkillMap) -> dict[str, object]:
    writer.array("skill-map/ticks", skill_map.ticks, "u1")
    return {
        "source": skill_map.source,
        "items": skill_map.items,
        "skills": skill_map.skills,
        "items_named": bool(skill_map.items_named),
        "maxima": {item: float(points) for item, points in skill_map.maxima.items()},
        "keys": dict(skill_map.keys),
        "notes": skill_map.notes,
    }


def read_skill_map(reader: Reader, record: Record) -> SkillMap:
    items, skills, maxima = record.texts("items"), record.texts("skills"), record.record("maxima")
    return SkillMap(
        source=record.text("source"),
        items=items,
        skills=skills,
        ticks=reader.flags("skill-map/ticks", len(items), len(skills)),
        items_named=record.flag("items_named"),
        maxima={item: maxima.number(item) for item in maxima.fields},
        keys=record.text_by_name("keys"),
        notes=record.texts("notes"),
    )
