"""Takes an item's maximum from the skill map, where the results do not state one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.common.words import listed
from engine.model.results import Results

TOLERANCE = 1e-6


def with_points(
    results: Results, points: Mapping[str, float], earlier: Mapping[str, float], source: str
) -> tuple[Results, list[str]]:
    """The results rescaled to `points`, and notes. Items that only an `earlier` map covered go back."""
    maxima = results.maxima.astype(float)
    taken, exceeded, notes = [], [], []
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
