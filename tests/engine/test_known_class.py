"""A known class is written out in many ways. It must come back exactly, or the reader must ask."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import xlsxwriter
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine.reading.ambiguous import AmbiguousLayout
from tests.reading_samples import read_file, shares_of

FIRST = ["Ada", "Ben", "Zoë", "Li", "Max", "Min", "Mark", "Key", "Sum", "Total", "A.O.", "Page", "Group"]
LAST = ["", " Roth", " Marks", " O'Neil", " Mean", " de la Cruz", ", Jo", " Key"]
NOTES = ["", "", "", "*", " (new)", " (25% extra time)", ' "Bo"', " - left: 3 May", " [average reader]"]
SUMMARIES = {
    "Average": lambda points: points.mean(axis=0).round(2),
    "Keskiarvo": lambda points: points.mean(axis=0).round(2),
    "Total": lambda points: points.sum(axis=0),
    "Highest": lambda points: points.max(axis=0),
    "% correct": lambda points: [f"{share:.0%}" for share in (points > 0).mean(axis=0)],
}
TOTALS = {"Total": 1, "Yhteensä": 1, "Result x10": 10}
people = st.tuples(*map(st.sampled_from, (FIRST, LAST, NOTES))).map("".join)


@dataclass
class Written:
    rows: list
    expected: dict
    has_ids: bool


@st.composite
def classes(draw):
    names = draw(
        st.lists(people, min_size=8, max_size=14, unique_by=lambda name: name.split()[0] + name[-6:])
    )
    random = np.random.default_rng(draw(st.integers(0, 999)))
    maxima = random.integers(1, draw(st.sampled_from([2, 5])), draw(st.integers(6, 9)))
    points = random.integers(0, maxima + 1, (len(names), len(maxima)))
    points[random.integers(len(names), size=len(maxima)), range(len(maxima))] = maxima
    id_heading = draw(st.sampled_from([None, "Student ID", "Cand. ref"]))
    ids = [f"{draw(st.sampled_from(['S', '70']))}{{}}"] * len(names)
    ids = [pattern.format(101 + 3 * place) for place, pattern in enumerate(ids)] if id_heading else names
    order = draw(
        st.permutations(["Name", *filter(None, [id_heading, draw(st.sampled_from([None, "Class"]))])])
    )
    total = draw(st.sampled_from([None, *TOTALS]))

    def row(cells, marks, last=""):
        return [*(cells.get(heading, "") for heading in order), *marks, *[last] * bool(total)]

    label_at = draw(st.sampled_from(["Name", order[0]]))
    item = draw(st.sampled_from(["Q{}", "{}", "Item {}", "Tehtävä {}"]))
    header = row({heading: heading for heading in order}, map(item.format, range(1, len(maxima) + 1)), total)
    body = [
        row({"Name": name, id_heading: id, "Class": "7A"}, marks, marks.sum() * TOTALS.get(total, 0))
        for name, id, marks in zip(names, ids, points, strict=True)
    ]
    for extra in draw(st.lists(st.sampled_from([[], header, ["Class 7A"]]), max_size=2)):
        body.insert(draw(st.integers(1, len(body) - 1)), extra)
    top = [*draw(st.sampled_from([[], [["Ratio test"], []], [["Teacher:", "Ms Roth"]]])), header]
    top += [
        row({label_at: label}, maxima) for label in draw(st.sampled_from([[], ["Out of"], ["Max marks"]]))
    ]
    labels = draw(st.lists(st.sampled_from(list(SUMMARIES)), max_size=2, unique=True))
    bottom = [row({label_at: label}, SUMMARIES[label](points)) for label in labels]
    bottom += draw(st.sampled_from([[], [[], ["Printed by the office on 3 May"]]]))
    expected = dict(zip(ids, (points / maxima).round(3).tolist(), strict=True))
    return Written([list(map(str, cells)) for cells in top + body + bottom], expected, id_heading is not None)


def as_text(path, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    path.write_text(text.getvalue(), encoding="utf-8", newline="")


def as_workbook(path, rows, other_sheet_first):
    sheets = [("Marks", rows), ("Notes", [["To do"], ["Order rulers", "by Friday"]])]
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets[:: -1 if other_sheet_first else 1]:
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)


@settings(max_examples=120, phases=[Phase.generate])
@given(classes(), st.sampled_from([*",;\t", None]), st.booleans())
def test_the_class_comes_back_exactly_or_the_reader_asks(tmp_path_factory, written, separator, choice):
    path = tmp_path_factory.getbasetemp() / ("class.csv" if separator else "class.xlsx")
    if separator:
        as_text(path, written.rows, separator, csv.QUOTE_ALL if choice else csv.QUOTE_MINIMAL)
    else:
        as_workbook(path, written.rows, choice)
    try:
        assert shares_of(read_file(path)) == written.expected
    except AmbiguousLayout as question:
        # Asking about everything would pass too. Where students have ids, nothing is in doubt.
        assert not written.has_ids, question
