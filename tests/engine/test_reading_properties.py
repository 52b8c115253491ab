"""Whatever the table or the layout, the readers give sound results or our own error."""

import csv
import io
from contextlib import suppress
from dataclasses import replace

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from engine.common.errors import InputError
from engine.common.progress import silent
from engine.model.layout import Attempt, Role, RowRole, Shape
from engine.model.project import Project
from engine.pipeline.answering import answered
from engine.pipeline.inputs import Inputs
from engine.pipeline.open_results import pasted_results
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.cells import phrases
from engine.reading.privacy import may_show
from engine.reading.results import redetect
from engine.reading.results.item_summary import item_summaries
from tests.reading_samples import read_file, read_sources, shares_of

HEADINGS = phrases(
    "Name, student, ID, Email, First name, Surname, Class, Q1, Q2, Q3, 1, 2, 3, Q1 [Score], Q1 Max, Q2 "
    "/2, Total, Date, Attempt, Status, Item, Question, Score, Correct, Answer, Key, Max, Skill, Points, "
    "Manual Score, Quiz, Essay, "
)
VALUES = phrases(
    "0, 1, 0, 1, 0, 1, , , 2, 9, 99, -1, 0.5, 1/2, -- / 0, 3/0, 50%, 1e999, abs, -, A, B, x, ✓, yes, Ann, "
    "Bob, a@x, 007, Q1, Q2, Key, Max, Average, Skill, 2030-01-01, 03/04/2030, In progress, nan, ² "
)
cells = st.one_of(*[st.sampled_from(VALUES)] * 6, st.text(max_size=4))
headings = st.one_of(*[st.sampled_from(HEADINGS)] * 6, cells)
tables = st.integers(1, 6).flatmap(
    lambda width: st.builds(
        lambda header, rows: [header, *rows],
        st.lists(headings, min_size=width, max_size=width),
        st.lists(st.lists(cells, min_size=width, max_size=width), max_size=6),
    )
)
EXAMPLES = 80


def sources_from(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return pasted_results(text.getvalue(), Project()).sources


def check_reading(sources, answers=3):
    """Follows each offered answer too, as a user might."""
    source = sources[0]
    item_summaries(redetect.items_in(source), None, source, ())
    for row in range(source.table.height):
        for column in range(source.table.width):
            may_show(source, row, column)
    try:
        results = read_sources(sources, Project()).results
    except AmbiguousLayout as trouble:
        for answer in trouble.fixes if answers else ():
            check_reading(answered(Inputs(tuple(sources)), trouble, answer, Project()).sources, answers - 1)
        return
    assert results.shares.shape == (len(set(results.roster.ids)), len(set(results.items)))
    assert results.shares.size and all(results.roster.ids) and all(results.items)
    assert not ((results.shares < 0) | (results.shares > 1)).any()
    assert np.isfinite(results.maxima).all() and (results.maxima > 0).all()


@settings(max_examples=EXAMPLES)
@given(tables, st.integers(1, 2))
def test_any_table(rows, copies):
    with suppress(InputError):
        check_reading(sources_from(rows) * copies, answers=2)


@settings(max_examples=EXAMPLES)
@given(tables, st.data())
def test_any_layout_that_the_user_can_set(rows, data):
    with suppress(InputError):
        (source,) = sources_from(rows)
        if data.draw(st.booleans()):
            source = redetect.turned_round(source, None, silent)
        header = data.draw(st.sampled_from([None, 0, 0, source.table.height - 1]))
        source = redetect.with_header_row(header, source, None, silent)
        source = redetect.with_shape(data.draw(st.sampled_from(Shape)), source, None, silent)
        layout = replace(source.layout, questions=(), attempt=data.draw(st.sampled_from(Attempt)))
        likely = [Role.ID, Role.ITEM, Role.SCORE]
        for column in range(source.table.width):
            role = data.draw(st.sampled_from([*likely[column : column + 1] * 30, *Role]))
            layout = layout.with_role([column], role)
        row = data.draw(st.integers(0, source.table.height - 1))
        layout = layout.with_chosen_rows([row], data.draw(st.sampled_from([None, *RowRole])))
        check_reading([replace(source, layout=layout)])


@given(st.binary(max_size=12), st.integers(0, 80))
@example(b"", 0)
@example(b"\xe9", 15)
def test_any_bytes(tmp_path_factory, data, place):
    """Bytes alone are hardly ever a table, so they are put into one."""
    sound = b"Name,Q1,Q2,Q3\nAnn,1,0,1\nBob,0,1,1\nCy,1,1,0\nDi,0,0,1\n"
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(sound[:place] + data + sound[place:])
    try:
        results = read_file(path).results
    except InputError:
        assert data not in (b"", b"\xe9") or place not in (0, 15)
    else:
        assert len(results.roster.ids) >= 3 and not (results.shares > 1).any()


@given(
    st.integers(1, 5).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from([0, 0.5, 1, None]), min_size=width, max_size=width),
            min_size=1,
            max_size=6,
        )
    ),
    st.sampled_from(",;\t"),
    st.randoms(use_true_random=False),
)
def test_a_grid_and_its_shuffled_log_read_back_the_same(scores, separator, random):
    # A table in which nothing is wrong raises a question of its own.
    assume(any(score in (0, 0.5) for row in scores for score in row))
    expected = {f"{number:03}": row for number, row in enumerate(scores)}
    items = [f"Q{item + 1}" for item in range(len(scores[0]))]
    grid = [[student, *row] for student, row in expected.items()]
    log = [[student, *answer] for student, row in expected.items() for answer in zip(items, row, strict=True)]
    for header, rows in ((["student", *items], grid), (["student", "item", "score"], log)):
        random.shuffle(rows)
        sources = sources_from([["Unit 3"], [], header, *rows], separator)
        assert shares_of(read_sources(sources, Project())) == expected
