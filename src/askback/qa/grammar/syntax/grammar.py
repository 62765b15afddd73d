"""A small grammar of the phrases in questions. It gives every reading, and the graph picks the one that makes sense.

It needs no parser, so a cold start is quick, and lower case or a title such as "Gone with the Wind" cannot mislead it.
No word is skipped: what it cannot place, it does not read.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from itertools import islice

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, AUXILIARIES, BE, DO, PREPOSITIONS, word_set
from askback.qa.grammar.syntax import degrees
from askback.qa.grammar.syntax.comparisons import compared
from askback.qa.grammar.syntax.logical_form import (
    Both,
    Either,
    Every,
    Extreme,
    Flagged,
    Kind,
    Lacking,
    Linked,
    Name,
    Shape,
    Sharing,
)
from askback.qa.grammar.syntax.words import CLASSES, WORKS, around, is_name, is_noun, is_verb, splits
from askback.qa.grammar.vocabulary import senses, thesaurus
from askback.qa.grammar.vocabulary.senses import IS, Words

MOST_READINGS = 48  # of one phrase

_DETERMINERS = ARTICLES | word_set("all some any other famous notable well-known")
_RELATIVES = word_set("that who which")
_OWNING = word_set("of for in on at to")
_GRAND = re.compile("grand(parent|father|mother|child|son|daughter)(?:s|ren)?")
_SETTINGS = word_set("in at on for")
_ANYONE = word_set("someone anyone somebody anybody everyone something anything everything")


def _readings(rule: Callable[[Words], Iterator[Shape]]) -> Callable[[Words], tuple[Shape, ...]]:
    @lru_cache(maxsize=8192)
    @wraps(rule)
    def cached(words: Words) -> tuple[Shape, ...]:
        return tuple(islice(rule(words), MOST_READINGS)) if words else ()

    return cached


@_readings
def things(words: Words) -> Iterator[Shape]:
    """A noun phrase."""
    if words[0] in _DETERMINERS or (words[0] == "both" and "and" in words):
        yield from things(words[1:])
        return
    if len(words) == 1 and is_name(words[0]):
        yield Name.of(words[0])
    if words[0] in ("name", "names", "title", "titles", "one", "example") and words[1:2] == ("of",):
        yield from things(words[2:])
    if is_noun(words):
        yield Kind(words, Every())
    if len(words) <= 3 and is_name(words[-1]) and _is_description(words[:-1]):
        yield from things(words[-1:])  # "the film X"
    yield from _possessed(words)
    yield from _qualified(words)
    yield from _superlative(words)
    for first, second in around(words, "or"):
        yield from (Either(one, other) for one in _names(first) for other in _names(second))


def _names(words: Words) -> Iterator[Shape]:
    return (found for found in things(words) if isinstance(found, Name | Either))


def _is_description(words: Words) -> bool:
    """Whether words before a name only say what it is, as "film" and "tv show" do."""
    if not is_noun(words) or not senses.QUALIFIERS.isdisjoint(words):
        return False
    return words[-1] in CLASSES or senses.is_role(words[-1]) or words[-1].endswith(("ist", "ian", "writer", "ess"))


def _possessed(words: Words) -> Iterator[Shape]:
    for owner, noun in around(words, "'s"):
        if is_noun(noun):
            yield from _having(noun, owner)
        if noun == ("name",) and len(owner) > 1:
            yield from things(owner)
        for first, second in around(noun, "and"):  # "X's email and phone"
            if is_noun(first) and is_noun(second):
                yield from map(Either, _having(first, owner), _having(second, owner))
        for at in (1, 2):  # "X's latest film"
            for measure, side in degrees.graded(noun[:at], 2) if is_noun(noun[at:]) else ():
                yield from (Extreme(measure, side, among) for among in _having(noun[at:], owner))
    for noun, owner in around(words, *_OWNING):
        if is_noun(noun := senses.without_articles(noun)):
            yield from _having(noun, owner)
    if is_name(words[0]) and is_noun(words[1:]):
        yield from _after_a_name(words[0], words[1:])


def _after_a_name(word: str, noun: Words) -> Iterator[Shape]:
    name = Name.of(word)
    yield from _having(noun, (word,))  # "the X director"
    yield Kind(noun, Linked(IS.reversed(), name))  # "X composers"
    if len(noun) > 1:  # "X priority tickets"
        yield Kind(noun[-1:], Linked(senses.noun(noun[:-1]).reversed(), name))
    if len(noun) == 1 and noun[0] in CLASSES:  # "the X project"
        yield name
    if len(noun) == 2 and "participle" in lexicon.verb_forms(noun[0]):  # "X directed films"
        yield from (Kind(noun[1:], made) for made in predicate((noun[0], "by", word)))


def _having(noun: Words, owner: Words) -> Iterator[Shape]:
    phrase = senses.noun(noun)
    for source in things(owner):
        if noun[-1].startswith("co-") and not isinstance(source, Kind):
            yield Sharing(senses.noun((noun[-1][3:],)).reversed(), source, noun[:-1])
        linked = Linked(phrase, source)
        yield Kind((phrase.noun,), linked) if phrase.noun else linked
        if len(noun) == 2 and noun[0] in WORKS:  # "the film genre"
            yield Linked(senses.noun(noun[1:]), source)
        if len(noun) == 1 and (kin := _GRAND.fullmatch(noun[0])):
            between = "parent" if kin[1] in ("parent", "father", "mother") else "child"
            yield Linked(senses.noun((kin[1],)), Linked(senses.noun((between,)), source))
        if isinstance(source, Name) and _is_quality(phrase.sense):
            yield Kind(noun, Linked(IS, source))  # the colour of what "is red"


def _is_quality(sense: str) -> bool:
    qualities = {member.meaning for member in thesaurus.members(IS.sense) if member.by_value}
    return any(member.plain and member.meaning in qualities for member in thesaurus.members(sense))


def _qualified(words: Words) -> Iterator[Shape]:
    for length in range(1, min(6, len(words))):
        head, rest = words[:length], words[length:]
        if is_noun(head):
            yield from (Kind(head, found) for found in relative(rest))
        elif length == 1 and head[0] in _ANYONE:
            yield from relative(rest)
        elif is_name(head[0]):
            named_so = Linked(IS.reversed(), Name.of(head[0]))
            if is_noun(head[1:]):  # "X films directed by Y"
                yield from (Kind(head[1:], Both(found, named_so)) for found in relative(rest))
            elif length == 1 and rest[0] in ("of", "at", "in"):  # "the CEO of X"
                yield from (Both(named_so, found) for found in predicate(("works", "at", *rest[1:])))
            elif length == 1 and rest[0] in _RELATIVES:
                yield from (Both(named_so, found) for found in relative(rest))


def _superlative(words: Words) -> Iterator[Shape]:
    if words[0] in ("highest", "lowest") and is_noun(words[1:]):  # "the highest salary"
        for measure, side in degrees.graded(("has", *words), 2):
            yield Kind(("amount",), Linked(senses.noun(words[1:]), Extreme(measure, side, Every())))
    for at in range(1, min(2, len(words)) + 1):
        rest = words[at + 1 :] if words[at : at + 1] in (("of",), ("among",)) else words[at:]
        for measure, side in degrees.graded(words[:at], 2):
            yield from (Extreme(measure, side, among) for among in (things(rest) if rest else [Every()]))


@_readings
def relative(words: Words) -> Iterator[Shape]:
    """What follows a noun and narrows it."""
    first, rest = words[0], words[1:]
    if first in _RELATIVES:
        yield from predicate(rest)
        yield from gap(rest)
    elif first == "where":
        yield from gap((*rest, "at"))
    elif first in PREPOSITIONS and rest[:1] == ("which",):
        yield from gap((*rest[1:], first))
    elif first == "whose":
        yield from whose(rest)
    elif first not in AUXILIARIES:
        forms = lexicon.verb_forms(first)
        if first in PREPOSITIONS or "participle" in forms or "gerund" in forms or not forms:
            yield from predicate(words)
        if words[-1] not in BE:
            yield from gap(words)


@_readings
def whose(words: Words) -> Iterator[Shape]:
    for noun, rest in splits(words):
        if is_noun(noun):
            owned = (*predicate(rest), *(things(rest[1:]) if rest[0] in BE else ()))
            yield from (Linked(senses.noun(noun).reversed(), found) for found in owned)
            if rest[0] in BE:  # "whose salary is over 100"
                yield from compared(("has", *noun, *rest[1:]), things)


@_readings
def predicate(words: Words) -> Iterator[Shape]:
    """A verb phrase, as the things of which it is true."""
    if words[0] in BE:
        yield from (found for found in things(words[1:]) if not isinstance(found, Name | Either))
    for verb, rest in splits(words):
        if not is_verb(verb):
            break
        if not DO.issuperset(verb) and (verb[-1] not in ARTICLES or rest[0] not in ARTICLES):
            yield from (found for end in things(rest) for found in _linked(verb, end, backward=True))
            for first, second in around(rest, "and"):
                yield from (Both(a, b) for a in predicate(verb + first) for b in predicate(verb + second))
    yield from _the_same(words)
    yield from compared(words, things)
    yield from _with_two_settings(words)
    yield from _without_object(words)
    if words[0] in AUXILIARIES and words[1:2] == ("not",) and "not" not in words[2:]:
        yield from map(Lacking, predicate((words[0], *words[2:])))
    for first, second in around(words, "and"):
        yield from (Both(one, other) for one in predicate(first) for other in predicate(second))
    for owned, role in around(words, "as"):  # "has X as its director"
        if owned[0] in lexicon.HAVE and is_noun(noun := tuple(w for w in role if w not in lexicon.DETERMINERS)):
            yield from (Linked(senses.noun(noun).reversed(), end) for end in things(owned[1:]))
    yield from _utmost(words)


def _without_object(words: Words) -> Iterator[Shape]:
    """ "is in stock", "has a manager", "is married"."""
    if len(words) > 4 or not is_verb(words) or AUXILIARIES.issuperset(words):
        return
    yield Flagged(senses.flag(words))
    if words[0] in lexicon.HAVE or (words[0] in DO and words[1:2] == ("have",)):
        yield Linked(senses.verb([word for word in words if word != "any"]).reversed(), Every())
    elif words[0] in BE and len(words) == 2 and words[1].endswith("ed"):
        yield Linked(senses.verb([*words, "to"]).reversed(), Every())


def _utmost(words: Words) -> Iterator[Shape]:
    """ "earns the most", "has the lowest salary in X"."""
    for claim, field in [(words, ()), *((before, words[len(before) :]) for before, _ in around(words, "in", "at"))]:
        for measure, side in degrees.graded(claim, 2) if not any(map(is_name, claim)) else ():
            rivals = (*predicate(field), *predicate(("works", *field))) if field else (Every(),)
            yield from (Extreme(measure, side, among) for among in rivals)


@_readings
def gap(words: Words) -> Iterator[Shape]:
    """A clause that lacks its object, as the things that would complete it: "did X direct", "X was born in"."""
    auxiliary, clause = (words[:1], words[1:]) if words[0] in AUXILIARIES else ((), words)
    for subject, rest in [*splits(clause), (clause, ())]:
        verb = auxiliary + rest
        if is_verb(verb) and (rest or auxiliary[0] in BE) and (auxiliary or rest[0] not in PREPOSITIONS):
            for source in things(subject):
                if BE.issuperset(verb) and not isinstance(source, Name):
                    yield source
                yield from _linked(verb, source, backward=False)
        elif rest[-1:] and rest[-1] in PREPOSITIONS and "same" in rest:  # "X works in the same team as"
            yield from _the_same(verb + subject)
        if auxiliary and rest[1:2] in (("whose",), ("that",)) and words[-1] in PREPOSITIONS:
            for source in things((*subject, *rest[1:-1])):  # "when did the films appear that X directed"
                yield from _linked((*auxiliary, rest[0], rest[-1]), source, backward=False)


def _linked(verb: Words, end: Shape, *, backward: bool) -> Iterator[Shape]:
    phrase = senses.verb(verb)
    if not (backward and phrase.is_copula and not isinstance(end, Name | Either)):
        yield Linked(phrase.reversed() if backward else phrase, end)
    if verb[0] in BE and verb[1:2] in (("a",), ("an",)) and len(verb) > 4 and verb[2] in CLASSES:
        yield from _linked((verb[0], *verb[3:]), end, backward=backward)  # "is a film written by"
    if verb[0] in ("can", "could"):
        yield from _linked(verb[1:], end, backward=backward) if verb[1:] else ()
    jointly = [word.removeprefix("co-") for word in verb if word != "together"]
    if tuple(jointly) != verb and jointly[-1:] == ["with"] and len(jointly) > 1:
        action = jointly[:-1]
        kind = tuple(action[-1:]) if len(action) > 1 and lexicon.is_plural(action[-1]) else ()
        for marker in ([], ["in"], ["at"]):
            yield Sharing(senses.verb(action[: len(action) - len(kind)] + marker), end, kind)


def _with_two_settings(words: Words) -> Iterator[Shape]:
    """ "works in X in Y" is "works in X" and "works in Y"."""
    if len(words) > 4 and is_name(words[-1]) and is_name(words[-3]) and {words[-2], words[-4]} <= _SETTINGS:
        for first in predicate(words[:-2]):
            yield from (Both(first, second, together=True) for second in predicate(words[:-4] + words[-2:]))


def _the_same(words: Words) -> Iterator[Shape]:
    """ "has the same manager as X", "shares actors with X", "was born in the same city as X"."""
    for before, other in around(words, "as", "with", "of"):
        before = senses.without_articles(before)
        ends = [at for at, word in enumerate(before) if word == "same"]
        ends += [at + 1 for at, word in enumerate(before) if senses.stem(word) == "share"]
        if not ends:
            continue
        verb, noun = before[: ends[0]], tuple(word for word in before[ends[0] :] if word != "same")
        if is_verb(verb) and is_noun(noun):
            action = senses.verb(verb)
            phrase, kind = (senses.noun(noun), ()) if action.sense in ("have", "share") else (action, noun)
            yield from (Sharing(phrase, source, kind) for source in things(other))
