"""Whole questions: what each asks to be done with the things that its phrases stand for."""

import re
from collections.abc import Iterator
from functools import lru_cache

from askback.english import lexicon
from askback.english.lexicon import BE, DO, FINITE_AUXILIARIES, PREPOSITIONS
from askback.qa.grammar.syntax import degrees
from askback.qa.grammar.syntax.grammar import gap, predicate, things, whose
from askback.qa.grammar.syntax.logical_form import (
    Both,
    Either,
    Every,
    Extreme,
    Kind,
    Linked,
    Name,
    Request,
    Shape,
    chain,
)
from askback.qa.grammar.syntax.words import WORKS, around, is_name, is_noun, splits
from askback.qa.grammar.vocabulary import senses, thesaurus
from askback.qa.grammar.vocabulary.senses import IS, PLACE_NOUNS, TIME_NOUNS, Words

LONGEST = 30  # words, a name counting as one

_COURTESY = re.compile(
    r"^(?:(?:please|so|and|ok|okay|hey|hi|also|then) )*(?:(?:can|could|would|will) you (?:please )?)?"
    r"(?:do you know |i (?:want|need|would like) to know |i wonder |(?:tell|show|give|remind|get) me (?!about)"
    r"|(?:name|list|find|show) (?!of ))?"
    r"| (?:please|again|now|today|right now)$|(?<=^who) in the world| else\b| listed as"
)
_IMPERSONAL = re.compile(r"\bdo (?:people|they|you) ([a-z]+) in\b")
_NAME = r"(?:the )?(?:[a-z]+ )?(X\d)"
_ABOUT = re.compile(
    r"(?:what (?:else )?(?:do you know|is known|can you (?:tell me|say)|have you got|do you have) (?:about|of|on)"
    r"|tell me (?:more |everything |all |something )?about|describe|(?:everything|anything|facts) about"
    r"|do you know(?: anything about)?|what you know about) (.+)"
)
_BETWEEN = re.compile(
    rf"how (?:is|are|was|were) {_NAME} (?:and|(?:related|connected|linked) (?:to|with)) {_NAME}"
    r"(?: related| connected| linked)?"
    rf"|what (?:is|was|are) the (?:relation|relationship|connection|link)s? between {_NAME} and {_NAME}"
    rf"|what (?:do|does) {_NAME} (?:and|have in common with|have to do with) {_NAME}(?: have in common)?"
    rf"|what (?:connects|links) {_NAME} (?:and|to|with) {_NAME}|(?:is|are) {_NAME} and {_NAME} (?:related|connected)"
    rf"|how does {_NAME} relate to {_NAME}"
)
_WH = ("who", "what", "which", "where", "when")


@lru_cache(maxsize=2048)
def requests(words: Words) -> tuple[Request, ...]:
    """Every reading of a template."""
    if len(words) > LONGEST:
        return ()
    text = re.sub(r"\b(who|what|where|when|how) 's\b", r"\1 is", " ".join(words))
    bare = _COURTESY.sub("", text).strip()
    bare = re.sub(r"(?<= by )this(?= [a-z]+$)", "which", bare)  # as a quiz asks
    bare = _IMPERSONAL.sub(lambda found: f"is {lexicon.inflect(found[1], 'participle')} in", bare)
    if about := _ABOUT.fullmatch(bare) or _ABOUT.fullmatch(text):
        return tuple(Request("about", found) for found in things(tuple(about[1].split())))
    if between := _BETWEEN.fullmatch(bare):
        first, second = (Name.of(name) for name in between.groups() if name)
        return (Request("between", second, first),)
    words = _with_question_word_first(tuple(bare.split()))
    return tuple(_requests(words)) if words else ()


def _with_question_word_first(words: Words) -> Words:
    """ "In which city was X born" and "X was born in which city" are both "which city ... born in"."""
    at = next((at for at, word in enumerate(words) if word in _WH or word == "how"), 0)
    if at == 1 and words[0] in PREPOSITIONS:
        return (*words[1:], words[0])
    for at in range(len(words) - 1, max(0, len(words) - 4), -1):
        rest = words[at + 2 :] if words[at : at + 2] == ("how", "many") else words[at + 1 :]
        if words[0] not in (*_WH, "how") and words[at] in (*_WH, "how") and (not rest or is_noun(rest)):
            return words[at:] + words[:at]
    return words


def _requests(words: Words) -> Iterator[Request]:
    first, rest = words[0], words[1:]
    if first in FINITE_AUXILIARIES:
        yield from _yes_or_no(first, rest)
    elif first in ("if", "whether"):
        yield from _verified((), rest)
    elif words[:2] == ("how", "many"):
        if words[2:5] == ("people", "live", "in"):
            yield from (Request("count", found) for found in things(("population", "of", *words[5:])))
        yield from (Request("count", found) for found in _counted(words[2:]))
    elif first == "count":
        yield from (Request("count", found) for found in things(rest))
    elif first in (*_WH, "how", "why", "whose"):
        if first in ("who", "what") and rest[:1] and rest[0] in BE and rest[1:2] not in (("a",), ("an",)):
            named = () if "of" in rest else things(rest[1:])
            if first == "who" and rest[1:2] == ("the",):  # "who is the CFO"
                yield from (Request("list", Linked(IS.reversed(), found)) for found in named if isinstance(found, Name))
            yield from (Request("define", found) for found in named if isinstance(found, Name))
        yield from (Request("list", found) for found in _asked(first, rest))
        if rest[1:4] == ("the", "number", "of"):
            yield from (Request("count", found) for found in things(rest[4:]))
    else:
        yield from (Request("list", found) for found in things(words) if not isinstance(found, Name))
        yield from _verified((), words)  # "X is in Y?"


def _asked(word: str, rest: Words) -> Iterator[Shape]:
    if not rest:
        return
    if word in ("where", "when"):
        marker = () if rest[-1] in PREPOSITIONS else ("at",) if word == "where" else ("in",)
        yield from (Kind(("place" if word == "where" else "time",), found) for found in gap(rest + marker))
        for found in things(rest[1:]) if rest[0] in BE else ():  # "when is X's birthday", "where is X's office"
            if not isinstance(found, Name) and (word == "when" or _is_a_place(found)):
                yield Kind(("place" if word == "where" else "time",), found)
    elif word in ("how", "why"):
        yield from _how(rest)
    elif word == "whose":
        yield from whose(rest)
    else:
        yield from _which_of(rest)
        if word == "who":
            yield from (Kind(("person",), found) for found in (*predicate(rest), *gap(rest)))
        else:
            yield from _with_noun(rest)
            yield from _existing(rest)
            yield from predicate(rest)
            yield from () if is_noun(rest[:1]) else gap(rest)


def _is_a_place(found: Shape) -> bool:
    members = (member for phrase in (chain(found) or [])[-1:] for member in thesaurus.members(phrase.sense))
    return any(member.plain and member.meaning.located for member in members)


def _with_noun(words: Words) -> Iterator[Shape]:
    """What follows "which" or "how many"."""
    for noun, clause in splits(words):
        if len(noun) > 6:
            break
        if is_noun(noun) and clause[0] == "'s":  # "which country's capital is X"
            yield from (Kind(noun, found) for found in whose(clause[1:]))
        elif is_noun(noun):
            for kind in _kinds(noun):
                yield from (Kind(kind, found) for found in _clauses(clause, kind))
        elif noun[0] == "of" or (is_name(noun[0]) and is_noun(noun[1:])):  # "which of X's films", "which X films"
            for among in things(noun[1:] if noun[0] == "of" else noun):
                for found in _clauses(clause, ()):
                    if isinstance(found, Extreme) and isinstance(found.among, Every):
                        yield Extreme(found.measure, found.side, among)
                    else:
                        yield Both(found, among)


def _kinds(noun: Words) -> list[Words]:
    """ "What kind of government" asks for the government, and "what kind of film" for the kind."""
    if noun[1:2] == ("of",) and senses.stem(noun[0]) in ("kind", "type", "sort"):
        return [noun[2:], noun[:1]]
    if len(noun) == 3 and noun[1] == "of" and noun[2] in WORKS:  # "what genre of film"
        return [noun, noun[:1]]
    return [noun, noun[1:]] if len(noun) == 2 and noun[0] in WORKS else [noun]


def _clauses(words: Words, kind: Words) -> Iterator[Shape]:
    yield from predicate(words)
    yield from gap(words)
    if kind and senses.stem(kind[-1]) in PLACE_NOUNS | TIME_NOUNS and words[-1] not in PREPOSITIONS:
        yield from gap((*words, "in"))  # "what year was X released"


def _counted(words: Words) -> Iterator[Shape]:
    if words[-1:] == ("have",):  # "has 30 employees"
        yield from (Kind(("amount", words[0]), found) for found in gap(words[1:]))
    yield from _with_noun(words)
    yield from _existing(words)


def _existing(words: Words) -> Iterator[Shape]:
    """ "films are there", "films are there in French", "films do you know"."""
    for before, after in [*around(words, "there"), *([(words[:-1], ())] if words[-1:] == ("there",) else [])]:
        if before[-1:] and before[-1] in BE:
            yield from things(before[:-1] + after)
    if words[-3:] == ("do", "you", "know"):
        yield from things(words[:-3])


def _how(words: Words) -> Iterator[Shape]:
    adjective, clause = words[0], words[1:]
    if adjective == "much" and clause:
        yield from (Kind(("amount",), found) for found in gap(clause) if clause[0] in DO or clause[-1] != "X0")
        yield from _with_noun(clause)
    if clause[:1] and clause[0] in BE:
        for scale in degrees.quality("expensive" if adjective == "much" else adjective):
            if not scale.dated and not scale.unit:
                yield from (Linked(scale.phrase, found) for found in things(clause[1:]))
        if adjective in ("much", "long", "high", "big", "large"):  # "how long is X's warranty"
            yield from (Kind(("amount",), found) for found in things(clause[1:]) if isinstance(found, Linked))
    if adjective in DO and senses.stem(words[-1]) == "die":
        yield from gap((*words, "of"))


def _which_of(words: Words) -> Iterator[Shape]:
    """ "Who is older, A or B?" and "Which of A and B came out first?"."""
    words = senses.without_articles(words)
    readings = [(words[:-3], words[-3], words[-1])] if len(words) > 3 and words[-2] == "or" else []
    if len(words) > 4 and words[0] == "of" and words[2] in ("and", "or"):
        readings.append((words[4:], words[1], words[3]))
    for clause, first, second in readings:
        if clause[1:] and is_noun(clause[:1]) and not degrees.is_degree(clause[1]):  # "which film is longer"
            clause = clause[1:]
        pairs = [Either(one, other) for one in things((first,)) for other in things((second,))]
        for measure, side in degrees.graded(clause, 1) + degrees.graded(clause, 2):
            yield from (Extreme(measure, side, pair) for pair in pairs)
        for found in predicate(clause):
            yield from (Both(found, pair) for pair in pairs if not isinstance(found, Extreme))


def _yes_or_no(auxiliary: str, words: Words) -> Iterator[Request]:
    negated = "not" in words[1:]  # "Isn't X ...?" asks the same as "Is X ...?"
    words = tuple(word for word in words if word != "not") if words.count("not") == 1 else words
    if words[:3] == ("it", "true", "that"):
        found = _verified((), words[3:])
    elif "or" in words and not negated:
        found = _alternatives(auxiliary, words)
    else:
        found = _verified((auxiliary,), words)
    return (request._replace(negated=negated) for request in found)


def _verified(auxiliary: Words, words: Words) -> Iterator[Request]:
    for subject, rest in splits(words):
        for source in things(subject):
            if isinstance(source, Kind) and isinstance(source.things, Every):
                continue
            yield from (Request("verify", found, source) for found in predicate(auxiliary + rest))
            if auxiliary and auxiliary[0] in BE and not isinstance(source, Name):  # "is the capital of X Y"
                yield from (Request("verify", source, name) for name in things(rest) if isinstance(name, Name))
    for pair, rest in splits(words) if auxiliary and words[1:2] == ("and",) else ():  # "are X and Y married"
        if len(pair) == 3 and is_name(pair[0]) and is_name(pair[2]) and (len(rest) == 1 or "same" in rest):
            for marker in ("to", "of") if len(rest) == 1 else ("as",):
                yield from _verified(auxiliary, (pair[0], *rest, marker, pair[2]))


def _alternatives(auxiliary: str, words: Words) -> Iterator[Request]:
    """ "Does X speak Y or Z?" asks which."""
    for clause, options in splits(words):
        offered: list[Shape] = [found for found in things(options) if isinstance(found, Either)]
        if len(options) == 3 and options[1] == "or" and sum(map(is_name, options)) == 1:  # the graph knows just one
            offered = [Name.of(word) for word in options if is_name(word)]
        yield from (Request("list", Both(found, either)) for either in offered for found in gap((auxiliary, *clause)))
