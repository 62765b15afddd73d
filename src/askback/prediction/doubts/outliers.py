"""Numbers and dates that lie far outside the rest of their column, and values that are not of its kind."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

import numpy as np

from askback.english import generation
from askback.english.literals import Meaning, Quantity
from askback.graph import View
from askback.prediction.current_model import CurrentModel
from askback.prediction.doubts.doubt import Doubt
from askback.prediction.regularities import Regularities
from askback.values import Evidence

MEASURED = "number", "amount", "date"  # kinds of column
FEWEST = 8  # values that show a range
MISFITS = 0.1  # the share of values that may be of another kind, before the column is taken to be mixed
FAR = 3.0, 0.6  # beyond the rest, in units of their range: on a linear scale, and on a logarithmic one
TINY = 2.0  # below the rest on the logarithmic scale alone, since no size is far below them on the other

Measure = tuple[str | None, float]  # a unit, or "date"; and the number


def doubts(model: CurrentModel, view: View, found: Regularities) -> Iterator[Doubt]:
    schema = model.tables.schema
    if len(found.pairs) >= FEWEST and schema.kind(view, found.relation) in MEASURED:
        for rows in model.tables.split(found.pairs[:, 0]):
            yield from _of_column(view, found.relation, found.pairs[rows], partial(schema.meaning, found.relation))


def _of_column(view: View, relation: int, pairs: np.ndarray, meaning: Callable[[str], Meaning]) -> Iterator[Doubt]:
    name = view.graph.entities.name
    values, places = np.unique(pairs[:, 1], return_inverse=True)
    texts = [name(value) for value in values.tolist()]
    is_plain = all(text.isascii() and text.isdecimal() for text in texts) and isinstance(meaning(texts[0]), Quantity)
    measures: list[Measure | None] = [(None, float(text)) if is_plain else _measure(meaning(text)) for text in texts]
    lettered = np.array([any(map(str.isalpha, text)) for text in texts])
    if lettered[places].mean() <= MISFITS:  # among bare numbers, room 324B is not 324 billion
        measures = [None if odd and _is_bare(own) else own for own, odd in zip(measures, lettered, strict=True)]
    if len(pairs) < FEWEST or not any(measures):
        return
    [(unit, _)] = Counter(measure[0] for measure in measures if measure).most_common(1)
    numbers = np.array([measure[1] if measure and measure[0] == unit else np.nan for measure in measures])[places]
    misfits = np.flatnonzero(np.array([measure is None for measure in measures])[places])
    heading = generation.words(view.graph.relations.name(relation))

    def doubt(row: int, odds: float, text: str) -> Doubt:
        subject, value = pairs[row].tolist()
        evidence = Evidence("against", f'"{name(value)}" {text}.', (), 1 / (1 + odds))
        return Doubt((subject, relation, value), odds, [evidence])

    if len(misfits) <= max(1, MISFITS * len(pairs)):
        kind = "date" if unit == "date" else "number"
        text = f'is not a {kind}, as {len(pairs) - len(misfits):,} values of "{heading}" are'
        yield from (doubt(row, (len(misfits) ** 2 + 1) / len(pairs), text) for row in misfits.tolist())
    rows = np.flatnonzero(~np.isnan(numbers))
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    if len(rows) >= FEWEST:
        distances = _distances(numbers[rows], is_dated=unit == "date")
        rest = rows[distances < 1]
        low, high = (name(int(pairs[row, 1])) for row in rest[[0, -1]].tolist())
        text = f'lies far outside the other {len(rest):,} values of "{heading}", which run from {low} to {high}'
        for place in np.flatnonzero(distances >= 1).tolist():
            yield doubt(int(rows[place]), float(0.04 * (len(rows) - len(rest)) / distances[place] ** 2), text)


def _distances(ordered: np.ndarray, *, is_dated: bool) -> np.ndarray:
    """From 1 up for an outlier. One must be far on both scales, since sizes and prices often have a long tail."""
    trim, distances = 1 + len(ordered) // 25, []
    scales = [ordered] if is_dated else [ordered, np.arcsinh(ordered / (np.abs(ordered[ordered != 0]).min(initial=1)))]
    for numbers, far in zip(scales, FAR, strict=False):
        above, below = numbers[-trim - 1], numbers[trim]
        if above == below:  # nearly all are the same, so there is no range to be outside
            return np.zeros(len(ordered))
        widest = 2 * (above - below)  # or an outlier at one end would hide one at the other
        over = (numbers - above) / min(widest, above - numbers[0])
        under = (below - numbers) / min(widest, numbers[-1] - below)
        distances.append(np.maximum(over, under) / far)
    tiny = under / TINY * (ordered > 0) if not is_dated else 0
    return np.maximum(np.min(distances, axis=0), tiny)


def _is_bare(measure: Measure | None) -> bool:
    return measure is not None and measure[0] is None


def _measure(meaning: Meaning) -> Measure | None:
    if isinstance(meaning, Quantity):
        return meaning.unit, meaning.number
    return ("date", meaning.toordinal()) if isinstance(meaning, date) else None
