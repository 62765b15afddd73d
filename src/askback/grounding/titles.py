"""What a relation's name can mean."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from askback.grounding import senses, thesaurus
from askback.grounding.senses import PLACE_NOUNS, QUALIFIERS, REGIONS, TIME_NOUNS, Phrase, Words
from askback.language import lexicon
from askback.language.lexicon import PREPOSITIONS, verb_forms, word_set
from askback.language.relations import Verbal, wording

_UNITS = word_set("usd eur gbp kg g lb lbs km km2 m cm mm min mins minutes hours days years pct")
_ANY_THING = word_set("participant person people company location film title program entity item thing")


class Closeness(IntEnum):
    SAME = 0
    LOOSE = 1  # it answers the question, but does not say the same: "is from" and "was born in"
    PARTIAL = 2  # the words are the head of the name: "rating" and "critics' rating"
    DOUBTFUL = 3  # the name says less than the words: "father" and "parent"


def is_path(key: str) -> bool:
    """Whether a key is like /film/director/film: a domain, the subject's type and a property, perhaps twice."""
    return key.startswith("/") and key.count("/") >= 3 and " " not in key


def phrases_of(name: str) -> Iterator[tuple[Phrase, Closeness]]:
    if is_path(name):
        yield from _of_path(name)
        return
    form = wording(re.sub(r"\s*[(\[].*[)\]]$|(?<=[a-z]), .* or .*", "", name) or name)
    if isinstance(form, Verbal) and not _is_reduced(form.verb.split()):
        action = senses.verb(f"{form.verb} {form.kind or ''}".lower().split())
        yield action, Closeness.SAME
        if form.kind and not action.is_noun:  # `speaks_language`
            yield senses.verb(form.verb.lower().split()), Closeness.LOOSE
            yield senses.noun(tuple(form.kind.split())), Closeness.PARTIAL
        return
    words = tuple((form.verb if isinstance(form, Verbal) else form.noun).strip('"').lower().split()) or (name,)
    while len(words) > 1 and (words[-1] in _UNITS or words[-1] == "in"):
        words = words[:-1]
    yield from _of_noun(words)


def _of_noun(words: Words) -> Iterator[tuple[Phrase, Closeness]]:
    whole = senses.noun(words)
    yield whole, Closeness.SAME
    if _is_reduced(words):
        is_where = lexicon.singular(words[0]) in PLACE_NOUNS | TIME_NOUNS
        action = senses.verb([words[1], "in"] if is_where else [words[1]])._replace(past=False)
        yield action._replace(noun=lexicon.singular(words[0]) if is_where else ""), Closeness.SAME
        if not is_where:
            yield senses.noun(words[:1]), Closeness.PARTIAL
    elif len(words) == 1 and _is_past(words[0]):  # a column headed "Born", or "Directed"
        yield Phrase(f"{senses.stem(words[0])} in"), Closeness.LOOSE
        yield Phrase(senses.stem(words[0])), Closeness.LOOSE
    elif len(words) > 1 and not whole.noun and not thesaurus.knows(whole):
        if len(words) == 2 and _is_past(words[0]) and words[0] not in QUALIFIERS:  # "spoken languages"
            yield Phrase(senses.stem(words[0])), Closeness.SAME
        end = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))
        if not any(word in QUALIFIERS or senses.is_role(word) for word in (*words[: end - 1], *words[end:])):
            yield senses.noun(words[end - 1 : end]), Closeness.PARTIAL


def of_path(key: str) -> str:
    """The words that name a path key's relation."""
    _, name, end = _path_parts(key)
    end = next((noun for noun in sorted(REGIONS) if end.startswith(noun)), end)
    adds_nothing = end in _ANY_THING or all(senses.stem(word) in name for word in end.split("_"))
    return (name if adds_nothing else f"{name} {end}").replace("_", " ")


def _path_parts(key: str) -> tuple[str, str, str]:
    first, _, second = key.partition("./")
    *_, owner, name = (part.removesuffix("_s") for part in f"/{first}".split("/"))
    return owner, name, second.rpartition("/")[2]


def _of_path(key: str) -> Iterator[tuple[Phrase, Closeness]]:
    owner, name, end = _path_parts(key)
    phrases = phrases_of(of_path(key).strip() or "?")
    # The currency of a budget is not the film's currency.
    yield from ((phrase, closeness) for phrase, closeness in phrases if not end or closeness != Closeness.PARTIAL)
    head = end.rpartition("_")[2]
    if head and f"{head}s" in name.split("_") and not name.endswith("ing"):
        yield from phrases_of(head)
    if owner and lexicon.singular(name) in _ANY_THING | {"people", "artist"} and end in ("", name):
        yield senses.noun(tuple(owner.split("_"))).reversed(), Closeness.SAME  # the type says more than the property


def _is_reduced(words: Sequence[str]) -> bool:
    """As "awards won" and "places lived" are."""
    return len(words) == 2 and words[0] not in lexicon.AUXILIARIES and lexicon.is_noun(words[0]) and _is_past(words[1])


def _is_past(word: str) -> bool:
    forms = verb_forms(word)
    return "participle" in forms and "base" not in forms
