"""What a relation's name can mean."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from askback.english import lexicon
from askback.english.lexicon import PREPOSITIONS, verb_forms, word_set
from askback.english.relations import ANY_THING, Verbal, is_path, path_parts, wording
from askback.english.relations import words as plain_words
from askback.qa.grammar.vocabulary import senses, thesaurus
from askback.qa.grammar.vocabulary.senses import PLACE_NOUNS, QUALIFIERS, REGIONS, TIME_NOUNS, Phrase, Words

LONGEST_FLAG = 3  # words
_UNITS = word_set("usd eur gbp kg g lb lbs km km2 m cm mm min mins minutes hours days years pct")


class Closeness(IntEnum):
    SAME = 0
    LOOSE = 1  # it answers the question, but does not say the same: "is from" and "was born in"
    PARTIAL = 2  # the words are the head of the name: "rating" and "critics' rating"
    DOUBTFUL = 3  # the name says less than the words: "father" and "parent"


def phrases_of(name: str) -> Iterator[tuple[Phrase, Closeness]]:
    """Its plainest reading first."""
    yield from _of_path(name) if is_path(name) else _of_name(name)
    if len(words := plain_words(name).lower().rstrip("?").split()) <= LONGEST_FLAG:
        yield senses.flag(words), Closeness.SAME


def _of_name(name: str) -> Iterator[tuple[Phrase, Closeness]]:
    form = wording(re.sub(r"\s*[(\[].*[)\]]$|(?<=[a-z]), .* or .*", "", name) or name)
    if (
        len(parts := tuple(plain_words(name).lower().split())) > 3
        and _is_reduced(parts[:2])
        and parts[2] in PREPOSITIONS
    ):
        yield senses.noun(parts), Closeness.SAME
        yield senses.noun(parts[:1]), Closeness.PARTIAL  # "position played on team"
        return
    if isinstance(form, Verbal) and not _is_reduced(form.verb.split()):
        if (
            form.kind in TIME_NOUNS | PLACE_NOUNS and form.verb.endswith(" in") and form.verb != "is in"
        ):  # `born_in_year`
            yield senses.verb(form.verb.lower().split())._replace(noun=form.kind), Closeness.SAME
            return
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
        if words[end : end + 1] in ((), ("of",)) and not any(
            word in QUALIFIERS or senses.is_role(word) for word in (*words[: end - 1], *words[end:])
        ):
            yield senses.noun(words[end - 1 : end]), Closeness.PARTIAL


def _of_path(key: str) -> Iterator[tuple[Phrase, Closeness]]:
    owner, name, end = path_parts(key)
    region = next((noun for noun in sorted(REGIONS) if end.startswith(noun)), None)
    phrases = _of_name(f"{name}_{region}" if region else plain_words(key).replace("/", " ").replace(" ", "_"))
    # The currency of a budget is not the film's currency.
    yield from ((phrase, closeness) for phrase, closeness in phrases if not end or closeness != Closeness.PARTIAL)
    head = end.rpartition("_")[2]
    if head and f"{head}s" in name.split("_") and not name.endswith("ing"):
        yield from _of_name(head)
    if owner and lexicon.singular(name) in ANY_THING | {"people", "artist"} and end in ("", name):
        yield senses.noun(tuple(owner.split("_"))).reversed(), Closeness.SAME  # the type says more than the property


def _is_reduced(words: Sequence[str]) -> bool:
    """As "awards won" and "places lived" are."""
    return (
        len(words) == 2
        and words[0] not in lexicon.AUXILIARIES | QUALIFIERS
        and lexicon.is_noun(words[0])
        and _is_past(words[1])
    )


def _is_past(word: str) -> bool:
    forms = verb_forms(word)
    return "participle" in forms and "base" not in forms
