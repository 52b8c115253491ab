"""Puts attempts in order, from numbers or from dates as any tool spells them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from engine.common.arrays import Floats, row_blocks
from engine.common.progress import Progress
from engine.model.text_column import TEXTS_AT_ONCE, TextColumn
from engine.reading.cells import number

DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d")
# pandas reads "UTC+1" with the opposite sign, and knows no names of zones.
NAMED_ZONE = re.compile(r"\s(?:UTC|GMT)(?=[+-]\d)|\s(?![AP]M$)[A-Z]{2,4}$")
NO_YEAR = re.compile(r"\d\d?[/. -]+(\d\d?|[^\W\d]+)\.?|[^\W\d]+[. -]+\d\d?")
HALF_A_YEAR = 183 * 24 * 3600
FOREIGN_MONTHS = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
ENGLISH_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
MONTHS = {
    name: english
    for names in FOREIGN_MONTHS
    for name, english in zip(names.split(), ENGLISH_MONTHS.split(), strict=True)
}
MONTH = re.compile(rf"(?<=\d)\.? (?:de )?({'|'.join(MONTHS)}) (?:de )?", re.IGNORECASE)
DATES_AT_ONCE = 2000
EPOCH, UTC_EPOCH = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)


def possible_orders(cells: TextColumn, progress: Progress) -> list[Floats]:
    """A number for each row, NaN where there is none. Two readings where 03/04 could be either way round."""
    # The two spellings that million-row logs use are tried first, being much the quickest.
    with suppress(ValueError):
        blocks = row_blocks(len(cells.texts), 1, TEXTS_AT_ONCE)
        return [np.concatenate([cells.texts[block].astype(float) for block in blocks])[cells.codes]]
    with suppress(ValueError):
        return [cells.each(_iso_seconds, float)]
    numbers = cells.each(number, float)
    if 2 * np.isfinite(numbers).sum() > cells.filled().sum():
        return [numbers]
    texts = [MONTH.sub(_in_english, NAMED_ZONE.sub(" ", text.strip()).strip()) for text in cells.texts]
    fields = [(int(found[1]), int(found[2])) for text in texts if (found := DAY_AND_MONTH.match(text))]
    if not fields or any(second > 12 for _, second in fields):
        readings = [False]
    elif any(first > 12 for first, _ in fields):
        readings = [True]
    else:
        readings = [False, True]
    orders = [_seconds(texts, day_first, progress)[cells.codes] for day_first in readings]
    # With no year, January may come before December or after it.
    if (
        any(map(NO_YEAR.fullmatch, texts))
        and np.fmax.reduce(orders[0]) - np.fmin.reduce(orders[0]) > HALF_A_YEAR
    ):
        return [np.full(len(cells), np.nan)]
    return orders


def _in_english(month: re.Match[str]) -> str:
    return f" {MONTHS[month[1].casefold()]} "


def _iso_seconds(text: str) -> float:
    time = datetime.fromisoformat(text)
    return (time - (UTC_EPOCH if time.tzinfo else EPOCH)).total_seconds()


def _seconds(texts: list[str], day_first: bool, progress: Progress) -> Floats:
    import pandas as pd

    seconds = np.full(len(texts), np.nan)
    for block in row_blocks(len(texts), 1, DATES_AT_ONCE):
        progress(block.start / len(texts), "Putting attempts in order")
        cells, parsed = np.array(texts[block], object), seconds[block]
        # The block's own format is much the quickest, and "mixed" takes whatever is spelled otherwise.
        for spelling in ("ISO8601", None, "mixed"):
            left = np.isnan(parsed)
            with warnings.catch_warnings(action="ignore"):
                times = pd.to_datetime(
                    cells[left], format=spelling, dayfirst=day_first, errors="coerce", utc=True
                )
            parsed[left] = times.tz_localize(None).to_numpy("datetime64[ms]").astype(float)
            parsed[np.flatnonzero(left)[times.isna()]] = np.nan
    return seconds
