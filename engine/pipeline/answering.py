"""What follows from the user's answer to a question, and the answers that need not be asked for again."""

import zlib
from collections.abc import Iterable
from dataclasses import replace

from engine.common.names import folded
from engine.common.progress import Progress, silent
from engine.model.assessment import Assessment
from engine.model.layout import Layout
from engine.model.project import Project
from engine.model.rulings import Rulings
from engine.model.source import Source
from engine.pipeline.inputs import Inputs, as_later_test
from engine.reading.ambiguous import AmbiguousLayout, Remedy
from engine.reading.results.doubts.forms import has_other_forms
from engine.reading.results.redetect import turned_round

ANOTHER_TEST = "You said that it is another test."


def answered(
    inputs: Inputs, question: AmbiguousLayout, answer: str, project: Project, progress: Progress = silent
) -> Inputs:
    source, fix = inputs.sources[question.source], question.fixes[answer]
    if isinstance(fix, Layout | Rulings):
        new = replace(source, layout=fix) if isinstance(fix, Layout) else replace(source, rulings=fix)
        said = {**new.rulings.answers, question.rule: answer} if question.rule else new.rulings.answers
        new = replace(new, rulings=replace(new.rulings, answers=said))
    elif fix is Remedy.TURN:
        new = turned_round(source, inputs.new_map or project.assessment.skill_map, progress)
    elif fix is Remedy.LATER_TEST:
        return _with_later_test(inputs, source, project, progress)
    elif fix is Remedy.LEAVE_OUT:
        return replace(inputs, sources=tuple(one for one in inputs.sources if one is not source) or (source,))
    else:
        kept = (one for one in inputs.sources if one is source or one.sheets != source.sheets)
        return replace(inputs, sources=tuple(kept))
    return replace(inputs, sources=tuple(new if one is source else one for one in inputs.sources))


def _with_later_test(inputs: Inputs, source: Source, project: Project, progress: Progress) -> Inputs:
    sitting = inputs.sittings.get(source.id, 0) + 1
    # Added to an open test, it has taken over that test's key and maxima.
    has_borrowed = project.results is not None and not inputs.is_later_test and sitting == 1
    later = as_later_test([source], progress).sources[0] if has_borrowed else source

    def told(one: Source) -> Source:
        if one is source:
            return replace(
                later, sheet_reasons=dict.fromkeys(others, ANOTHER_TEST) | dict(later.sheet_reasons)
            )
        if len(source.sheets) > 1 and one.sheets == source.sheets:
            return replace(one, sheet_reasons={**one.sheet_reasons, source.table.sheet: ANOTHER_TEST})
        return one

    others = [one.table.sheet for one in inputs.sources if one.sheets == source.sheets]
    sources = tuple(map(told, inputs.sources))
    return replace(inputs, sources=sources, sittings={**inputs.sittings, later.id: sitting})


def known_answer(question: AmbiguousLayout, inputs: Inputs, project: Project) -> str:
    """Empty if the user must be asked."""
    source, on_offer = inputs.sources[question.source], {folded(text): text for text in question.fixes}
    for given in map(folded, inputs.answers):
        if given in on_offer:
            return on_offer[given]
    # Once a table is a later test, it is no more a part of the second test than of the first.
    if source.id in inputs.sittings and next(iter(question.fixes.values()), None) is Remedy.LATER_TEST:
        return next(iter(question.fixes))
    if not question.lasts or source.rulings.answers.get(question.rule):
        return ""
    is_new = all(source.id != old.id for old in project.assessment.sources)
    earlier = project.assessment.reading.answers if is_new and not inputs.is_later_test else {}
    remembered = {**earlier, **lasting_answers(inputs.sources)}
    answer = remembered.get(_key(source, question.rule), "")
    return answer if answer in question.fixes and not isinstance(question.fixes[answer], Remedy) else ""


def with_precedents(source: Source, inputs: Inputs, before: Assessment) -> Source:
    """A few late students cannot show what a whole class did, so they are asked about on less evidence."""
    rules = {rule for other in inputs.sources for rule in other.rulings.answers}
    if has_other_forms(source, inputs.sources):
        rules.add("forms")
    if before.reading.answers and all(source.id != old.id for old in before.sources):
        start = _key(source, "")
        rules |= {key.removeprefix(start) for key in before.reading.answers if key.startswith(start)}
    return replace(source, precedents=frozenset(rules))


def lasting_answers(sources: Iterable[Source]) -> dict[str, str]:
    return {_key(one, rule): answer for one in sources for rule, answer in one.rulings.answers.items()}


def _key(source: Source, rule: str) -> str:
    """An answer holds only for the same headings. They are not kept, since one could be a name."""
    header = source.layout.header_row
    headings = source.table.row(header) if header is not None else [str(source.table.width)]
    return f"{zlib.crc32(repr(headings).encode(errors='replace')):08x} {rule}"
