"""What the user has corrected, in words, each with the change that takes it back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from engine.common.errors import InputError
from engine.common.progress import Progress, silent
from engine.model.assessment import Assessment, Correction
from engine.model.layout import ColumnSpec, Layout
from engine.model.project import Project
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.source import Source
from engine.pipeline.build import Inputs, build, inputs_of
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.grid import item_columns, key_in_rows
from engine.tables.hidden_names import HiddenRoster


@dataclass(frozen=True)
class ListedCorrection:
    what: str
    as_read: str
    now: str
    take_back: Callable[..., Inputs]  # takes the inputs first


def list_corrections(assessment: Assessment, shown: Roster) -> list[ListedCorrection]:
    """`shown` is the results' roster, with or without its names."""
    assert assessment.results is not None
    listed = [
        *typed_cells(assessment.corrections, assessment.results, shown),
        *typed_for_items(assessment.sources),
    ]
    for number, source in enumerate(assessment.sources, start=1):
        title = f"File {number}" if isinstance(shown, HiddenRoster) else source.table.title
        listed += changed_roles(source, f"{title}, " * (len(assessment.sources) > 1))
    return listed


def typed_cells(
    corrections: tuple[Correction, ...], results: Results, shown: Roster
) -> Iterator[ListedCorrection]:
    def without(gone: Correction, inputs: Inputs, *_: object) -> Inputs:
        return replace(inputs, corrections=tuple(other for other in inputs.corrections if other != gone))

    cells = {(results.roster.ids[row], results.items[item]): (row, item) for row, item in results.corrected}
    for one in corrections:
        cell = cells.get((one.student, one.item))
        who = shown.name(cell[0]) if cell else "Not in the results now"
        as_read = results.corrected[cell] if cell else ""
        yield ListedCorrection(
            f"{who}: {one.item}", as_read or "empty", one.typed or "unknown", partial(without, one)
        )


def typed_for_items(sources: tuple[Source, ...]) -> Iterator[ListedCorrection]:
    """A key or maximum is typed for every file at once."""
    keys = {item: (key, source) for source in reversed(sources) for item, key in source.layout.keys.items()}
    for item, (key, source) in keys.items():
        column = item_columns(source.layout).get(item)
        own = "" if column is None else key_in_rows(source.table, source.layout, column)
        if own != key:
            without_key = partial(Layout.with_keys, keys={item: ""})
            yield ListedCorrection(f"Right answer to {item}", own, key, partial(relaid, None, without_key))
    for item, points in {item: n for source in sources for item, n in source.layout.maxima.items()}.items():
        without_maximum = partial(Layout.with_maxima, items=[item], points=None)
        yield ListedCorrection(
            f"Maximum of {item}", "", f"{points:g}", partial(relaid, None, without_maximum)
        )


def changed_roles(source: Source, prefix: str) -> Iterator[ListedCorrection]:
    table, layout, detected = source.table, source.layout, source.detected or source.layout

    def entry(what: str, as_read: str, now: str, change: Callable[[Layout], Layout]) -> ListedCorrection:
        what = prefix + what if prefix else what[0].upper() + what[1:]
        return ListedCorrection(what, as_read, now, partial(relaid, source.id, change))

    for column, (was, now) in enumerate(zip(detected.uses, layout.uses, strict=True)):
        if was != now:
            roles = (use.role.value if was.name == now.name else use.name for use in (was, now))
            yield entry(table.column_name(column), next(roles), next(roles), partial(with_use, column, was))
    for row in sorted({*detected.row_roles, *layout.row_roles}):
        role, own = detected.row_roles.get(row), layout.row_roles.get(row)
        if role != own:
            words = (each.value if each else "A student's row" for each in (role, own))
            restored = partial(Layout.with_row_role, rows=[row], role=role)
            yield entry(table.row_name(row), next(words), next(words), restored)


def with_use(column: int, use: ColumnSpec, layout: Layout) -> Layout:
    return layout.with_name(column, use.name).with_role([column], use.role)


def relaid(source_id: int | None, change: Callable[[Layout], Layout], inputs: Inputs, *_: object) -> Inputs:
    """With one source's layout changed, or with no id, that of each."""
    sources = (
        replace(source, layout=change(source.layout)) if source_id in (None, source.id) else source
        for source in inputs.sources
    )
    return replace(inputs, sources=tuple(sources))


def with_key(item: str, key: str, project: Project, progress: Progress = silent) -> Inputs:
    """Raises InputError if the key would not reach the item, as where each form has items of its own."""
    inputs = relaid(None, partial(Layout.with_keys, keys={item: key}), inputs_of(project, progress))
    with suppress(AmbiguousLayout):  # the user is asked when it is built
        results = build(inputs, project, progress).results
        if results and project.results and results.shares is project.results.shares:
            raise InputError(
                f"{item} cannot be re-marked from here. Correct its key in the file, or leave it out."
            )
    return inputs
