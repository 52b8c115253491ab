"""Where a histogram's bars, ticks and cutpoint lines lie along the axis of scores."""

from collections.abc import Sequence

from engine.methods.subspace.bands import Cutpoints, steps_to_reach
from engine.methods.subspace.histograms import Histogram
from engine.methods.subspace.wording import marks_words, percent

GAP = 0.14  # between bars, as a share of the distance from one possible score to the next
WIDEST_BAR = 0.2
EDGE, LABEL_ROOM = 0.012, 0.05
ROUND_NUMBERS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)

Ticks = list[tuple[float, str]]


def bar_spans(histogram: Histogram) -> list[tuple[float, float]]:
    """Each bar's left and right. It covers the possible scores that it holds, or else its bin."""
    if histogram.steps is None:
        width, inset = histogram.bin_width, histogram.bin_width * GAP / 4
        return [(at * width + inset, min((at + 1) * width, 1) - inset) for at in histogram.bins]
    steps = histogram.distribution.marks.steps
    reach = min((1 - GAP) / steps, WIDEST_BAR) / 2
    return [(first / steps - reach, last / steps + reach) for first, last in histogram.steps.tolist()]


def score_range(histogram: Histogram) -> tuple[float, float]:
    spans = bar_spans(histogram)
    # The labels 0% and 100% need room on both sides of their ticks.
    return min(spans[0][0] - EDGE, -LABEL_ROOM), max(spans[-1][1] + EDGE, 1 + LABEL_ROOM)


def line_places(histogram: Histogram, cutpoints: Cutpoints) -> list[float]:
    """In marks, a line stands between the two scores that it parts, beside any other that parts them."""
    distribution = histogram.distribution
    if not distribution.in_marks:
        return [beside_its_bar(histogram, cutpoint) for cutpoint in cutpoints]
    reached = [steps_to_reach(distribution, cutpoint) for cutpoint in cutpoints]
    places = []
    for index, mark in enumerate(reached):
        aside = index - reached.index(mark) - (reached.count(mark) - 1) / 2
        places.append((mark - 0.5 + aside * GAP / reached.count(mark)) / distribution.marks.steps)
    return places


def beside_its_bar(histogram: Histogram, cutpoint: float) -> float:
    """A bar that stands for one score is wide, but lies wholly on one side of any cutpoint."""
    if histogram.steps is not None:
        for (first, last), (left, right) in zip(histogram.steps.tolist(), bar_spans(histogram), strict=True):
            if first == last and left < cutpoint < right:
                return left if steps_to_reach(histogram.distribution, cutpoint) <= first else right
    return cutpoint


def round_step(largest: float, most: int) -> int:
    """The smallest round step that reaches `largest` in `most` steps."""
    return next((step for step in ROUND_NUMBERS if largest / step <= most), ROUND_NUMBERS[-1])


def score_ticks(histogram: Histogram, most: int) -> Ticks:
    distribution = histogram.distribution
    marks = distribution.marks
    if distribution.in_marks:
        whole_marks = range(0, marks.steps + 1, round_step(marks.items, most) * marks.parts)
        return [(steps / marks.steps, marks_words(distribution, steps)) for steps in whole_marks]
    parts = 10 if most >= 12 else 2
    if histogram.steps is not None and marks.steps <= most / 2:
        parts = marks.steps
    return [(part / parts, percent(round(part / parts, 2))) for part in range(parts + 1)]


def count_ticks(tallest: int) -> Ticks:
    return [(count, f"{count:,}") for count in range(0, tallest + 1, round_step(tallest, 5))]


def spread_out(places: Sequence[float], left: float, right: float, least: float) -> list[float]:
    """The rising `places`, moved only as far as it takes to be `least` from each other and the ends."""
    least = min(least, (right - left) / (len(places) + 1))
    moved = [left, *places, right]
    for index in range(1, len(moved) - 1):
        moved[index] = max(moved[index], moved[index - 1] + least)
    for index in range(len(moved) - 2, 0, -1):
        moved[index] = min(moved[index], moved[index + 1] - least)
    return moved[1:-1]
