"""The user's settings, cutpoints, focus skills, teaching plan and hand edits in a project file."""

from collections.abc import Mapping

from engine.methods.catalogue import METHODS
from engine.methods.subspace import WITHIN
from engine.model.layout import Meaning
from engine.model.project import Project
from engine.model.settings import (
    GroupKey,
    HandEdits,
    ReadingChoices,
    Settings,
    SubspaceSettings,
    TeachingPlan,
)
from engine.project_file.record import Record

PLAN_KINDS = ("count", "size", "skill")


def write_cutpoints(cutpoints: Mapping[str, tuple[float, ...]]) -> dict[str, list[float]]:
    return {skill: [float(cut) for cut in cuts] for skill, cuts in cutpoints.items()}


def write_choices(project: Project) -> dict[str, object]:
    settings, plan = project.settings, project.assessment.teaching
    return {
        "method": settings.method,
        "refine": bool(settings.refine),
        "depth": float(settings.subspace.depth),
        "width": float(settings.subspace.width),
        "bin_width": float(settings.subspace.bin_width),
        "within": settings.subspace.within,
        "cutpoints_by_hand": write_cutpoints(settings.subspace.by_hand),
        "focus": project.assessment.focus,
        "teaching": plan
        and {"kind": plan.kind, "number": int(plan.number), "by": plan.by, "skills": plan.skills},
        "moves": {
            who: [f"{k.class_name}/{k.label}" for k in keys]
            for who, keys in project.assessment.hand_edits.moves.items()
        },
        "group_names": {
            f"{k.class_name}/{k.label}": name for k, name in project.assessment.hand_edits.names.items()
        },
        "reading": {
            "blanks_wrong": project.assessment.reading.blanks_wrong,
            "codes": dict(project.assessment.reading.codes),
            "maxima": {item: float(points) for item, points in project.assessment.reading.maxima.items()},
        },
    }


def read_choices(record: Record, data: Project) -> Project:
    """`data` with the record's choices. It keeps the same arrays, which is what makes a result current."""
    subspace = SubspaceSettings(
        depth=record.number("depth", high=1),
        width=record.number("width", high=1),
        bin_width=record.number("bin_width", low=1e-4, high=1),
        within=record.choice("within", WITHIN),
        by_hand=record.cutpoints("cutpoints_by_hand"),
    )

    def group_key(text: str) -> GroupKey:
        """Both a class and a skill may have a slash in its name."""
        skills = [skill for skill in (data.q.skills if data.q else ()) if text.endswith(f"/{skill}")]
        label = max(skills, key=len, default=text.rpartition("/")[2])
        return GroupKey(text.removesuffix(f"/{label}"), label)

    moves = record.record("moves")
    project = data.edited(
        settings=Settings(record.choice("method", METHODS), record.flag("refine"), subspace),
        focus=record.texts("focus"),
        teaching=read_plan(record.record("teaching")) if record.has("teaching") else None,
        hand_edits=HandEdits(
            {student: tuple(map(group_key, moves.texts(student))) for student in moves.fields},
            {group_key(key): name for key, name in record.text_by_name("group_names").items()},
        ),
        reading=read_reading(record.record("reading")) if record.has("reading") else ReadingChoices(),
    )
    return project.with_q(data.q) if data.q else project


def read_reading(record: Record) -> ReadingChoices:
    codes, maxima = record.record("codes"), record.record("maxima")
    return ReadingChoices(
        blanks_wrong=record.flag("blanks_wrong") if record.has("blanks_wrong") else None,
        codes={text: codes.choice(text, [meaning.value for meaning in Meaning]) for text in codes.fields},
        maxima={item: maxima.number(item) for item in maxima.fields},
    )


def read_plan(record: Record) -> TeachingPlan:
    return TeachingPlan(
        kind=record.choice("kind", PLAN_KINDS),
        number=record.count("number", least=1),
        by=record.text("by") if record.has("by") else None,
        skills=record.texts("skills"),
    )
