"""The read-q command: writes a skill map as it is read."""

import argparse
from pathlib import Path

from engine.common.overwriting import refuse_overwriting
from engine.common.words import counted
from engine.export.q_matrix import write_ticks
from engine.reading.skill_maps.open_map import read_skill_maps


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a skill map, or results that carry tags")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="Q.csv", help="where to write the Q-matrix"
    )


def execute(options: argparse.Namespace) -> None:
    refuse_overwriting(options.out, [options.file])
    skill_map = read_skill_maps(options.file)[0]
    write_ticks(options.out, skill_map.items, skill_map.skills, skill_map.ticks)
    size = f"{counted(len(skill_map.items), 'item')} and {counted(len(skill_map.skills), 'skill')}"
    print(f"Read {size} from {skill_map.source}.", *skill_map.notes, sep="\n")
