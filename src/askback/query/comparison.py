"""Comparing a stored value with a given one. Numbers are converted to one unit; a year or a month is a span of time."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from askback.english import literals
from askback.english.literals import Meaning, Notation, Quantity
from askback.graph import fold
from askback.query import periods
from askback.query.logical_form import Operator

# Words that have an order of their own. Those joined by a slash rank alike.
_SCALES = [
    {word: float(level) for level, alike in enumerate(scale.split()) for word in alike.replace("_", " ").split("/")}
    for scale in (
        "none lowest/very_low/trivial low/minor medium/med/moderate/normal high/major very_high/severe "
        "highest/urgent critical blocker",
        "xxs xs s/small m/medium l/large xl/extra_large xxl xxxl",
    )
]


class Operand(NamedTuple):
    """A condition's value. `entities` are those that it names, if any."""

    text: str
    meaning: Meaning
    entities: frozenset[int] = frozenset()


def operand(text: str, entities: Sequence[int] = ()) -> Operand:
    meaning = date.today() if text == periods.TODAY else literals.parse(text, Notation(day_first=None))
    return Operand(text, meaning, frozenset(entities))


def compare(text: str, meaning: Meaning, op: Operator, given: Operand) -> bool | None:
    """Whether a stored value stands so to the given one, or None if the two cannot be compared."""
    if op in ("contains", "starts with", "ends with"):
        whole, part = fold(text), fold(given.text)
        return part in whole if op == "contains" else whole.startswith(part) if op[0] == "s" else whole.endswith(part)
    sign = _sign(meaning, given)
    if op == "=":
        # Where the spelling names an entity, another that differs only in case is something else: Co and CO.
        return sign == 0 or (text == given.text if given.entities else fold(text) == fold(given.text))
    if sign is None and (both := levels([text, given.text])):
        sign = (both[0] > both[1]) - (both[0] < both[1])
    return None if sign is None else {"<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0}[op]


def levels(texts: Sequence[str]) -> list[float]:
    """Of words such as low, medium and high. Empty unless all are on one scale."""
    scale = next((scale for scale in _SCALES if all(fold(text) in scale for text in texts)), {})
    return [scale[fold(text)] for text in texts] if scale else []


def on_one_scale(meanings: Sequence[Meaning]) -> tuple[list[float | None], str | None]:
    """Each as a number, in the unit that most of them have. None for one that is not of the same sort as most."""
    dates = sum(isinstance(meaning, date) for meaning in meanings)
    units = Counter(meaning.unit for meaning in meanings if isinstance(meaning, Quantity))
    if dates > units.total():
        return [periods.seconds(meaning) if isinstance(meaning, date) else None for meaning in meanings], None
    unit = next((unit for unit, _ in units.most_common() if unit), None)
    return [literals.convert(one, unit) if isinstance(one, Quantity) else None for one in meanings], unit


def _sign(meaning: Meaning, given: Operand) -> int | None:
    other = given.meaning
    if isinstance(meaning, bool) or isinstance(other, bool):
        return 0 if meaning is other else None
    is_a_year = isinstance(meaning, Quantity) and meaning.unit is None and meaning.number in range(1000, 3000)
    if isinstance(meaning, Quantity) and is_a_year and given.text.endswith("s") and periods.span(given.text):
        meaning = date(int(meaning.number), 1, 1)  # to compare with a decade
    if isinstance(meaning, date) and (
        span := periods.span(given.text, other) or periods.in_year(given.text, meaning.year)
    ):
        return -1 if periods.seconds(meaning) < span[0] else int(periods.seconds(meaning) >= span[1])
    if isinstance(meaning, Quantity) and isinstance(other, Quantity):
        number = literals.convert(meaning, other.unit)
        return None if number is None else (number > other.number) - (number < other.number)
    return None
