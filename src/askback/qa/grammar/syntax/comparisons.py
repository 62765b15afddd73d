"""The grammar of predicates that compare: "is older than X", "came out after X", "costs between X and Y"."""

from collections.abc import Callable, Iterator

from askback.english.lexicon import BE, DO, FUNCTION_WORDS
from askback.qa.grammar.syntax import degrees
from askback.qa.grammar.syntax.logical_form import Both, Bounded, Name, Shape
from askback.qa.grammar.syntax.words import around, is_name, is_verb, splits
from askback.qa.grammar.vocabulary.senses import Words

Things = Callable[[Words], tuple[Shape, ...]]


def compared(words: Words, things: Things) -> Iterator[Shape]:
    """`things` reads the noun phrase that is compared with."""
    for before, after in around(words, "than"):
        for limit, unit in _limits(after, things) if not any(map(is_name, before)) else ():
            yield from _than(before, limit, unit)
    for verb, rest in splits(words):
        if not is_verb(verb):
            break
        for marker, after in ((rest[:1], rest[1:]), (rest[:2], rest[2:])):
            if sides := degrees.TIME_LIMITS.get(marker):
                yield from (Bounded(degrees.of_verb(verb, dated=True), sides, limit) for limit in things(after))
            elif sides := degrees.LIMITS.get(marker):
                yield from (found for limit in _limits(after, things) for found in _beyond(verb, sides, *limit))
        if len(rest) == 4 and rest[::2] == ("between", "and") and is_name(rest[1]) and is_name(rest[3]):
            low, high = Name.of(rest[1]), Name.of(rest[3])
            for measure in (degrees.of_verb(verb, dated=True), degrees.of_verb(verb)):
                yield Both(Bounded(measure, (0, 1), low), Bounded(measure, (-1, 0), high))


def _than(comparative: Words, limit: Shape, unit: Words) -> Iterator[Shape]:
    if not unit or unit == ("years",):
        yield from (Bounded(measure, (side,), limit) for measure, side in degrees.graded(comparative, 1))
    if len(comparative) > 1 and (side := degrees.side_of(comparative[-1])):
        yield from _beyond(comparative[:-1], (side,), limit, unit)


def _beyond(verb: Words, sides: tuple[int, ...], limit: Shape, unit: Words) -> Iterator[Shape]:
    if len(unit) == 2 and (measure := degrees.quality(unit[1])[:1]):  # "30 years old"
        yield Bounded(measure, sides, limit, unit[0])
    elif len(unit) < 2:
        yield Bounded(degrees.of_verb(verb), sides, limit, "".join(unit))
    if unit and (measure := degrees.of_object(verb, unit)):
        yield Bounded(measure, sides, limit)


def _limits(words: Words, things: Things) -> Iterator[tuple[Shape, Words]]:
    """A number and its unit, or a thing to compare with."""
    unit = words[1:]
    if 0 < len(unit) <= 2 and is_name(words[0]) and not any(is_name(word) or word in FUNCTION_WORDS for word in unit):
        yield Name.of(words[0]), unit
    yield from ((found, ()) for found in things(words[:-1] if words[-1:] and words[-1] in BE | DO else words))
