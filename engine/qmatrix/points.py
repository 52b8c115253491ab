"""Takes an item's maximum from the skill map, where the results do not state one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.common.words import listed
from engine.model.results import Results

TOLERANCE = 1e-6
ENOUGH_ANSWERS = 60


def with_points(
    results: Results, points: Mapping[str, float], earlier: Mapping[str, float], source: str
) -> tuple[Results, list[str]]:
    """The results rescaled to `points`, and notes. Items that only an `earlier` map covered go back."""
    maxima = results.maxima.astype(float)
    taken, exceeded, notes = [], [], []
    if are_shares(results, points):
        points = dict.fromkeys(points, 1)
        notes.append(f"No score passes 1, so 1 is full marks, whatever the points in {source}.")
    for column, item in enumerate(results.items):
        if results.maxima_stated[column] or (item not in points and item not in earlier):
            continue
        highest = round(float(np.fmax.reduce(results.shares[:, column], initial=0) * maxima[column]), 5)
        maxima[column] = max(highest, 1)
        if item in points and highest > points[item] + TOLERANCE:
            exceeded.append(f"{item} ({highest:g} scored, {points[item]:g} on offer)")
        elif item in points:
            if points[item] != maxima[column]:
                taken.append(f"{item} ({points[item]:g})")
            maxima[column] = points[item]

    if taken:
        notes.append(f"Maximum points taken from {source}, not from the highest score: {listed(taken)}.")
    if exceeded:
        notes.append(f"Scores pass the points in {source}, so the highest score stands: {listed(exceeded)}.")
    if np.allclose(maxima, results.maxima):
        return results, notes
    shares = np.minimum(results.shares * (results.maxima / maxima).astype(results.shares.dtype), 1)
    return replace(results, shares=shares, maxima=maxima), notes


def are_shares(results: Results, points: Mapping[str, float]) -> bool:
    """Whether, on several items that are worth more, nobody in a whole class scored above 1."""
    answers = items = 0
    for column, item in enumerate(results.items):
        if points.get(item, 1) > 1 and not results.maxima_stated[column]:
            scores = (results.shares[:, column] * results.maxima[column]).round(5)
            scores = scores[~np.isnan(scores)]
            if (scores > 1).any():
                return False
            answers, items = answers + len(scores), items + 1
    return items > 1 and answers >= ENOUGH_ANSWERS
