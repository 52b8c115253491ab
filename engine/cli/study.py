"""The `study` command: a preset or a design of the user's own, from simulation to a table."""

import argparse
from collections import deque
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from engine.cli.run import count
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.overwriting import refuse_overwriting, refuse_project
from engine.common.progress import silent
from engine.common.words import counted
from engine.export.study_table import write_study_csv
from engine.project_file import save_project
from engine.reading.skill_maps.open_map import read_skill_maps
from engine.study.presets import KMEANS_PAPER, MODELS_SIDE_BY_SIDE, PRESETS, chosen
from engine.study.simulation import GRADUAL_CORRELATION, MODELS, PAPERS_CORRELATION, Design
from engine.study.studies import DEFAULT_SEED, Case, Study, run_study
from engine.study.variants import VARIANTS

CUSTOM, CUSTOM_REPETITIONS = "custom", 20
CORRELATIONS = f"{PAPERS_CORRELATION}, or {GRADUAL_CORRELATION} if gradual"
MADE_BY_Q = {"items", "skills", "single_share", "balanced"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual, names = parser.add_argument, Design(), [*PRESETS, CUSTOM]
    add("preset", choices=names, metavar="PRESET", help=", ".join(names))
    add("--out", type=Path, required=True, metavar="TABLE.csv", help="the table to write")
    add("--seed", type=int, default=DEFAULT_SEED, help="default: %(default)s")
    add("--repetitions", type=count, metavar="N", help="draws of each design (default: the preset's own)")
    add("--methods", nargs="+", choices=VARIANTS, metavar="METHOD", help=", ".join(VARIANTS))
    add("--sample", type=Path, metavar="FILE.skillprofile", help="also save the first draw as a project")

    # An option that is not given stays out of the namespace, so Design's own default applies.
    add = parser.add_argument_group(
        f"the design, for {CUSTOM}", argument_default=argparse.SUPPRESS
    ).add_argument
    add("--model", choices=MODELS, help=f"default: {usual.model}")
    add("--students", type=int, metavar="N", help=f"default: {usual.students}")
    add("--items", type=int, metavar="N", help=f"default: {usual.items}")
    add("--skills", type=int, metavar="N", help=f"default: {usual.skills}")
    add("--single-share", type=float, metavar="SHARE", help=f"of one-skill items ({usual.single_share})")
    add("--unbalanced", dest="balanced", action="store_false", help="give some skills far more items")
    add("--q", type=Path, metavar="MAP", help="a Q-matrix file, in place of the four options above")
    add("--correlation", type=float, metavar="R", help=f"between skills ({CORRELATIONS})")
    add("--ease", type=float, metavar="LOG_ODDS", help=f"of a typical gradual item ({usual.ease})")
    add("--pass-mark", type=float, metavar="SHARE", help=f"default: {usual.pass_mark}")
    add("--remove", dest="removed", nargs="+", metavar="PROFILE", help="drop students with these, e.g. 011")
    add("--remove-at-random", action="store_true", help="drop up to half of the profiles")
    add("--blanks", type=float, metavar="SHARE", help=f"of answers made unknown ({usual.blanks})")


def execute(options: argparse.Namespace) -> None:
    inputs = [options.q] if "q" in options else []
    refuse_overwriting(options.out, inputs)
    refuse_project(options.out)
    if options.sample:
        refuse_overwriting(options.sample, [*inputs, options.out])
    study = chosen_study(options)
    rows = deque(run_study(study, silent), maxlen=1).pop()
    if options.sample:
        # Nested, so that neither file changes unless both can be written.
        with replacing(options.out) as scratch:
            write_study_csv(scratch, rows)
            save_project(options.sample, study.cases[0].draw(study.seed, 0, silent)[1], ())
    else:
        write_study_csv(options.out, rows)
    draws = counted(study.repetitions, "draw")
    print(f"Wrote {counted(len(rows), 'row')}, each from {draws}, to {options.out}.")


def chosen_study(options: argparse.Namespace) -> Study:
    given = {field.name: getattr(options, field.name) for field in fields(Design) if field.name in options}
    if options.preset == CUSTOM:
        study = custom_study(given)
    elif given:
        raise InputError(f"The preset {options.preset} fixes its design. To set your own, use {CUSTOM}.")
    else:
        study = PRESETS[options.preset]
    if options.seed < 0:
        raise InputError(f"The seed is {options.seed}; it must be 0 or more.")
    if options.methods:
        variants = chosen(*dict.fromkeys(options.methods))
        study = replace(
            study, cases=tuple(replace(case, variants=variants, told=False) for case in study.cases)
        )
    return replace(study, seed=options.seed, repetitions=options.repetitions or study.repetitions)


def custom_study(given: dict[str, Any]) -> Study:
    if "q" in given:
        if given.keys() & MADE_BY_Q:
            raise InputError("--q takes the place of --items, --skills, --single-share and --unbalanced.")
        given["q"] = read_skill_maps(given["q"])[0].ticks
    given["removed"] = tuple(given.get("removed", ()))
    design = Design(**given)
    if "ease" in given and design.model != "gradual":
        raise InputError("--ease is only for --model gradual.")
    items, skills = design.shape
    sizes = counted(design.students, "student"), counted(items, "item"), counted(skills, "skill")
    title = f"{MODELS[design.model]}, {', '.join(sizes)}"
    methods = MODELS_SIDE_BY_SIDE if design.model == "gradual" else KMEANS_PAPER
    return Study(title, "", (Case(title, design, methods),), CUSTOM_REPETITIONS)
