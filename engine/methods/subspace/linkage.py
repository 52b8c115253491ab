"""Complete linkage by nearest-neighbour chains.

SciPy's gives the same clusters, but cannot be cancelled, and holds the interpreter's lock throughout,
which freezes the window.
"""

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.methods.subspace.points import mean_square_gaps

STEP = "Joining the closest students"
MERGES_PER_REPORT = 200


def link(points: Floats, clusters: int, progress: Progress) -> Ints:
    """Labels from 0. Although many merges tie, there are exactly `clusters`, or one for each point."""
    count = len(points)
    if count <= clusters:
        return np.arange(count)
    gaps = np.empty((count, count), np.float32)
    for rows in row_blocks(count, count):
        progress(0, STEP)
        block = mean_square_gaps(points[rows], points[rows.start :]).astype(np.float32)
        # Rounding must not make a gap differ by direction, or a chain could run in a circle.
        square = block[:, : len(block)]
        np.minimum(square, square.T, out=square)
        gaps[rows, rows.start :], gaps[rows.start :, rows] = block, block.T
    np.fill_diagonal(gaps, np.inf)

    joined_to = np.arange(count)
    for _, kept, gone in sorted(merges(gaps, progress), key=lambda merge: merge[0])[: count - clusters]:
        joined_to[gone] = kept
    for _ in range(count.bit_length()):
        joined_to = joined_to[joined_to]
    return np.unique(joined_to, return_inverse=True)[1]


def merges(gaps: Floats, progress: Progress) -> list[tuple[float, int, int]]:
    """Every merge as (height, the cluster kept, the one that joined it). Overwrites `gaps`."""
    found: list[tuple[float, int, int]] = []
    chain: list[int] = []
    while len(found) < len(gaps) - 1:
        chain = chain or [0]
        last = gaps[chain[-1]]
        nearest = int(last.argmin())
        if len(chain) == 1 or last[nearest] < last[chain[-2]]:
            chain.append(nearest)
            continue
        if len(found) % MERGES_PER_REPORT == 0:
            progress(len(found) / len(gaps), STEP)
        kept, gone = sorted((chain.pop(), chain.pop()))
        found.append((float(gaps[kept, gone]), kept, gone))
        gaps[kept] = gaps[:, kept] = np.maximum(gaps[kept], gaps[gone])
        gaps[:, gone] = np.inf
    return found
