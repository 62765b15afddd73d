"""Whether the reading of a document's sentence is sure enough to store.

It must pass two tests. It spells the sentence out again, word for word and in good grammar, which orders, titles and
fragments do not. And each of its parts means the same when it is taken out of the document.
"""

import re
from collections.abc import Sequence

from askback.english import lexicon
from askback.english.clause import Clause, Role
from askback.english.facts import spoken
from askback.english.lexicon import word_set
from askback.english.times import is_time
from askback.ingest.remarks import Remark

KIND_WORDS = 5

_WITHIN_A_NAME = word_set("the of and de da van von")
_VERBS = lexicon.INTRANSITIVE | lexicon.MOSTLY_VERBS
_SETTINGS = word_set("in at on since until")
_LEFT_OUT = word_set("also now still")  # a fact says as much without them
_RELATIVE = word_set(
    "additional bit different few further less little many more most much new next old previous several similar"
)
_OF_SOMETHING = word_set(  # these say little without the "of what" that the document gave before
    "addition alternative case component enhancement example exception factor improvement instance member option part "
    "possibility problem replacement subset successor variant variation version"
)
_CODE = re.compile(r"\S+@\S+|\d[\d -]{2,}")  # an address, or a number to ring
_YEAR = re.compile(r"\b\d{4}\b")
_PART_OF_THE_DOCUMENT = re.compile(r"(\w+) (?:[A-Z]|[A-Z]?[\d.-]+)")  # "Appendix B", "Table F.4"


def is_sure(remark: Remark) -> bool:
    if remark.choice or remark.pronoun:
        return False
    if remark.details.aliases:
        wording = remark.wording.removesuffix(".")
        ends = (wording.startswith(name) and wording.endswith(alias) for name, alias in remark.details.aliases)
        return all(ends) and all(_is_a_name(alias) for _, alias in remark.details.aliases)
    clauses, words = remark.clauses, [word for word in _words(remark.wording) if word not in _LEFT_OUT]
    if not clauses or (len(clauses) > 1 and not _is_a_list(clauses)):
        return False
    if not remark.typed.endswith(".") and not all(map(_is_a_note, clauses)):
        return False
    return all(_spells(clause, words, among=len(clauses)) and _stands_alone(clause) for clause in clauses)


def may_be_a_noun(verb: str) -> bool:
    """As in "Sales figures after tax"."""
    return verb not in lexicon.AUXILIARIES and lexicon.is_noun(verb) and lexicon.base_of(verb) not in _VERBS


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text.removesuffix("."))


def _is_a_list(clauses: Sequence[Clause]) -> bool:
    """Only bare names are surely one: not "a cache and branch profiler", nor "the Fish and Wildlife Service"."""
    names = [role.text for clause in clauses for role in clause.roles]
    is_one_statement = len({clause.predicate for clause in clauses}) == 1 and len(names) == 2 * len(clauses)
    return is_one_statement and all(_is_a_name(name) and name.split()[0].lower() != "the" for name in names)


def _is_a_note(clause: Clause) -> bool:
    """A line with no full stop is more often a title or a headline. So it needs names, and a verb that is no noun."""
    verb, *particulars = clause.predicate.split()
    is_a_verb = bool(clause.attribute) or clause.passive or ("singular" in lexicon.verb_forms(verb) and not particulars)
    values = [role.text for role in clause.roles[1:]]
    are_names = all(_is_a_name(text) and "," not in text and not is_time(text.split()[0]) for text in values)
    return is_a_verb and not may_be_a_noun(verb) and are_names


def _spells(clause: Clause, words: list[str], *, among: int) -> bool:
    """Whether the sentence has the clause's subject, then its verb in a form that agrees, then the rest."""
    if _is_an_ending(clause):
        return words[: len(subject := _words(clause.roles[0].text))] == subject and not clause.passive
    if clause.attribute:  # "Paris is the capital of France" may be put in any of three orders
        return clause.holds and "is" in words
    said, rest = _words(" ".join([clause.roles[0].text, clause.predicate, *map(spoken, clause.roles[1:])])), iter(words)
    return clause.holds and (said == words or (among > 1 and all(word in rest for word in said)))


def _stands_alone(clause: Clause) -> bool:
    """It relates names and dates, or says what kind of thing something is, or is as plain as "Ada likes tea"."""
    subject, *values = clause.roles
    if not 0 < len(values) <= 2 or not _has_a_plain_verb(clause) or _is_a_title_or_a_pair(subject.text):
        return False
    value, *settings = values
    if clause.attribute:
        return (
            (_is_a_name(subject.text) or bool(_CODE.fullmatch(subject.text))) and not settings and _is_definite(value)
        )
    if not _is_a_name(subject.text) or any(role.marker not in _SETTINGS or not _is_definite(role) for role in settings):
        return False
    # Any word has a capital at the start of a sentence, so "Care" may be no name, and "Mark" is shown one by its verb.
    opening, *more = subject.text.split()
    if opening != "The" and lexicon.is_known(word := opening.lower()) and not opening.isupper():
        is_shown = bool(more) or not (clause.passive or clause.lemma.startswith("be"))
        return is_shown and _may_open_a_name(word) and _relates_names(clause)
    return _relates_names(clause) or (not settings and _is_a_kind(value) and _takes_a_kind(clause, value))


def _relates_names(clause: Clause) -> bool:
    """Not by a bare "is", which heads a title as often, nor by what may be no verb at all.

    That is the adjective of "Volta extended Basic", or the noun of "Update Volta tables to Basic".
    """
    subject, value, *settings = clause.roles
    verbs = clause.predicate.split()
    may_be_a_plural = (
        "singular" in lexicon.verb_forms(verbs[0]) and may_be_a_noun(verbs[0]) and value.marker != "object"
    )
    may_be_an_adjective = "participle" in lexicon.verb_forms(clause.predicate) and value.marker == "object"
    is_unclear = verbs[-1] in lexicon.BE or may_be_a_plural or (may_be_an_adjective and not settings)
    return _is_definite(value) and not is_unclear and "," not in subject.text and not _is_of_a_story(clause)


def _is_of_a_story(clause: Clause) -> bool:
    """A deed with no date, as in "Ada waved at Bo", or a span of nothing that is named, as in "Bo served until 1975".

    A move, as in "Ada moved to Cork", needs no date, since it says how things stand.
    """
    verb, (_, *values) = clause.predicate.split()[0], clause.roles
    if any(is_time(value.text) for value in values):
        return len(values) == 1 and values[0].marker in ("since", "until")
    is_a_deed = verb not in lexicon.AUXILIARIES and "past" in lexicon.verb_forms(verb)
    return is_a_deed and values[0].marker not in ("to", "from")


def _is_a_title_or_a_pair(subject: str) -> bool:
    """ "The Prime Minister" and "the API" are those in hand, and "Ada and Bo" are no one thing."""
    first, *rest = subject.split()
    if first.lower() != "the":
        return "and" in rest
    is_an_acronym = len(rest) == 1 and rest[0].isupper() and rest[0].isalpha()
    return is_an_acronym or (len(rest) > 1 and all(lexicon.is_known(word.lower()) for word in rest))


def _takes_a_kind(clause: Clause, value: Role) -> bool:
    """The other nouns of an event are those of its story, and so are most of those that a manual says a thing has."""
    verb, *rest = f"{clause.predicate} {value.text}".split()
    if verb in ("is", "was"):
        return rest[0] in ("a", "an") and rest[-1] not in _OF_SOMETHING
    is_a_habit = "singular" in lexicon.verb_forms(verb) and len(rest) == 1 and value.marker == "object"
    may_be_a_compound = may_be_a_noun(verb) and bool(lexicon.verb_forms(rest[-1]))  # "Huffman tables segment"
    return (is_a_habit and not may_be_a_compound) or _is_an_ending(clause)


def _is_an_ending(clause: Clause) -> bool:
    return clause.change == "no longer" or (clause.lemma == "stop" and clause.holds)


def _has_a_plain_verb(clause: Clause) -> bool:
    """It has a tense, and no "usually", "meant to" or "is doing"."""
    verb, *rest = clause.predicate.split()
    forms = lexicon.verb_forms(verb)
    is_past = "past" in forms and forms.get("base") != forms["past"]  # "set" and "output" show no tense
    is_finite = verb in lexicon.FINITE_AUXILIARIES or "singular" in forms or is_past
    is_qualified = any(
        word == "to" or word in _RELATIVE or (word.endswith("ly") and lexicon.is_adverb(word)) for word in rest
    )
    return is_finite and not is_qualified and not (rest and "gerund" in lexicon.verb_forms(rest[0]))


def _may_open_a_name(word: str) -> bool:
    is_an_adverb_or_verb = word.endswith(("ly", "ing")) or not (lexicon.is_noun(word) or lexicon.is_adjective(word))
    return word not in _RELATIVE and not is_an_adverb_or_verb


def _is_definite(value: Role) -> bool:
    """One name, or a date with its year."""
    if is_time(value.text):
        return bool(_YEAR.search(value.text))
    is_a_list = value.text.count(",") > 1 or (" and " in value.text and value.text.count(" ") > 2)
    return _is_a_name(value.text) and bool(value.marker) and not is_a_list


def _is_a_name(text: str) -> bool:
    """ "The Rhine" is one, but "the Army" is whichever was last spoken of."""
    words = [word for word in text.split() if word.lower() not in _WITHIN_A_NAME]
    if len(text) < 2 or not words or not words[0][0].isupper() or any(word[0].islower() for word in words):
        return False
    if words[0].lower() in lexicon.DETERMINERS:  # "NO WARRANTY" is only shouted
        return False
    label = _PART_OF_THE_DOCUMENT.fullmatch(text)
    common = label[1] if label else words[0] if len(words) == 1 and text.lower().startswith("the ") else ""
    return not lexicon.is_noun(common.lower())


def _is_a_kind(value: Role) -> bool:
    """ "a heap profiler" and "cider" are, but not "the default tool", "a more general system" or "a 61% stake"."""
    words = value.text.split()
    words = words[words[0] in ("a", "an") :]
    if not value.marker or not 0 < len(words) <= KIND_WORDS or is_time(words[-1]) or words[0][0].isdigit():
        return False
    is_a_noun = lexicon.is_noun(words[-1]) or not lexicon.is_known(words[-1].lower())
    return is_a_noun and (lexicon.SMALL_WORDS | _RELATIVE).isdisjoint(words)
