"""The words that compare: "older", "most expensive", "after", "at least"."""

from askback.qa.grammar.syntax.logical_form import Measure, Scale
from askback.qa.grammar.vocabulary import senses
from askback.qa.grammar.vocabulary.senses import Words

_MADE = ("release date", "publication date", "year", "date")
_BEGUN = ("birth date", "founding date", *_MADE, "building date", "start date")
# Each adjective's comparative and superlative, its opposite's, and the nouns that measure it. A date counts backward.
_QUALITIES = [
    ("old older oldest", "young younger youngest", ("age", *_BEGUN)),
    ("early earlier earliest", "late later latest", (*_MADE, "start date")),
    ("early earlier first", "recent - last", _MADE),
    ("old older oldest", "new newer newest", _BEGUN[1:]),
    ("tall taller tallest", "short shorter shortest", ("height",)),
    ("long longer longest", "short shorter shortest", ("length", "duration")),
    ("high higher highest", "low lower lowest", ("elevation", "height")),
    ("big bigger biggest", "small smaller smallest", ("size", "area", "population", "headcount")),
    ("large larger largest", "- - -", ("size", "area", "population", "headcount")),
    ("heavy heavier heaviest", "light lighter lightest", ("weight",)),
    ("expensive pricier priciest", "cheap cheaper cheapest", ("price",)),
    ("deep deeper deepest", "shallow shallower shallowest", ("depth",)),
    ("wide wider widest", "narrow narrower narrowest", ("width",)),
    ("fast faster fastest", "slow slower slowest", ("speed",)),
    ("rich richer richest", "poor poorer poorest", ("net worth", "wealth")),
    ("good better best", "bad worse worst", ("rating",)),
    ("popular - -", "- - -", ("popularity", "votes")),
    ("populous - -", "- - -", ("population",)),
    ("far farther farthest", "- - -", ("distance",)),
]
_MORE = dict.fromkeys(["more", "higher", "greater", "larger", "bigger", "longer", "better", "later"], 1)
_MORE |= dict.fromkeys(["less", "fewer", "lower", "smaller", "shorter", "worse", "earlier"], -1)
_MOST = dict.fromkeys(
    ["most", "highest", "greatest", "largest", "biggest", "longest", "best", "top", "latest", "last"], 1
)
_MOST |= dict.fromkeys(["least", "fewest", "lowest", "smallest", "shortest", "worst", "earliest", "first"], -1)
_OF_TIME = ("earlier", "later", "earliest", "latest", "first", "last")

# The sides of a limit on which a value may lie.
TIME_LIMITS: dict[Words, tuple[int, ...]] = {
    ("after",): (1,),
    ("before",): (-1,),
    ("since",): (0, 1),
    ("in",): (0,),
    ("during",): (0,),
}
LIMITS: dict[Words, tuple[int, ...]] = {("over",): (1,), ("above",): (1,), ("under",): (-1,), ("below",): (-1,)}
LIMITS |= {("at", "least"): (0, 1), ("at", "most"): (-1, 0), ("up", "to"): (-1, 0), ("exactly",): (0,)}


def quality(adjective: str, degree: int = 0) -> Measure:
    """What an adjective measures, in its plain (0), comparative (1) or superlative (2) form."""
    scales = []
    for forms, opposites, nouns in _QUALITIES:
        if sign := (forms.split()[degree] == adjective) - (opposites.split()[degree] == adjective):
            for noun in nouns:
                dated = noun.endswith(("date", "year"))
                scales.append(Scale(senses.noun(tuple(noun.split())), -sign if dated else sign, dated))
                scales += [Scale(senses.verb(["is"]), sign, unit="year")] if noun == "age" else []
    return tuple(dict.fromkeys(scales))


def of_verb(words: Words, *, dated: bool = False) -> Measure:
    """The measure in "earns", "has a salary of" and "was born"."""
    if dated:
        return (Scale(senses.verb([*words, "in"]), dated=True), Scale(senses.verb(words), dated=True))
    phrase = senses.verb(words[:-1] if words[-1:] == ("of",) else words)
    if phrase.is_copula:
        return quality("old")[:1] + quality("expensive")
    return (Scale(phrase),)


def of_object(verb: Words, noun: Words) -> Measure:
    """The measure in "has ... employees" and "directed ... films"."""
    action = senses.verb(verb)
    if action.sense in ("have", "be with"):
        return Scale(senses.verb(["has"]), unit=noun[-1].removesuffix("s")), Scale(senses.noun(noun), counted=True)
    return (Scale(action, counted=True),) if len(noun) == 1 else ()


def graded(words: Words, degree: int) -> list[tuple[Measure, int]]:
    """A whole predicate with a comparative (1) or a superlative (2) in it, as a measure and a side."""
    found = []
    sides = _MORE if degree == 1 else _MOST
    words = senses.without_articles(words)
    for at, word in enumerate(words):
        verb, after = words[:at], words[at + 1 :]
        is_copula = not verb or senses.verb(verb).sense == "be"
        if is_copula and not after:
            found.append((quality(word, degree), 1))
        elif word in sides and is_copula and len(after) == 1:  # "more expensive", "highest paid", "best rated"
            found.append((quality(after[0]) or (Scale(senses.verb(["is", *after])),), sides[word]))
        elif word in sides and verb and not is_copula:
            found.append((of_object(verb, after) if after else of_verb(verb, dated=word in _OF_TIME), sides[word]))
    return [(measure, side) for measure, side in found if measure]


def is_degree(word: str) -> bool:
    return (
        word in _MORE
        or word in _MOST
        or any(word in f"{forms} {opposites}".split() for forms, opposites, _ in _QUALITIES)
    )


def side_of(comparative: str) -> int:
    return _MORE.get(comparative, 0)
