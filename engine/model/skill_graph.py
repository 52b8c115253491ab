"""Which skills need which first, by name and across all of a project's assessments."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from engine.common.errors import InputError

Graph = Mapping[str, Sequence[str]]  # a skill -> those that it was said to need first
Link = tuple[str, str]  # a skill, and one that it needs first


def graph_of(links: Iterable[Link]) -> dict[str, list[str]]:
    graph: dict[str, list[str]] = {}
    for skill, first in dict.fromkeys(links):
        graph.setdefault(skill, []).append(first)
    return graph


def circle_in(graph: Graph) -> list[str]:
    """Skills that each need the next, the last being the first again. Empty if there is no circle."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def refuse_circle(graph: Graph, cause: str) -> None:
    if circle := circle_in(graph):
        first, *others = (f"“{skill}”" for skill in circle)
        raise InputError(
            f"{cause} would make a circle, with no skill to start from: "
            f"{first} needs {', which needs '.join(others)}."
        )


def all_needed_first(graph: Graph) -> dict[str, set[str]]:
    """For each skill that is named, everything that it needs, however many steps away."""
    needed: dict[str, set[str]] = {}
    for skill in TopologicalSorter(graph).static_order():
        direct = graph.get(skill, ())
        needed[skill] = set(direct).union(*(needed[first] for first in direct))
    return needed


def places_on_map(graph: Graph) -> dict[str, tuple[int, int]]:
    """Each skill's column and row. It stands to the right of all that it needs, and a chain keeps one row."""
    columns: dict[str, int] = {}
    for skill in TopologicalSorter(graph).static_order():
        columns[skill] = max((columns[first] + 1 for first in graph.get(skill, ())), default=0)
    leads_to = graph_of((first, skill) for skill, needs in graph.items() for first in needs)
    places, row = {}, 0
    waiting = [skill for skill in reversed(columns) if not columns[skill]]
    while waiting:
        if (skill := waiting.pop()) not in places:
            places[skill] = columns[skill], row
            onward = [later for later in leads_to.get(skill, ()) if later not in places]
            waiting += sorted(onward, key=columns.__getitem__)[::-1]
            row += not onward
    return places
