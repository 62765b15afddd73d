"""Facts and patterns as English. It needs no model, and keeps every name as it is given."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from askback.english import lexicon, times, verbs
from askback.english.lexicon import AUXILIARIES, MODALS, PERSON_NOUNS, verb_forms, word_set
from askback.english.relations import Nominal, Verbal, wording, words

__all__ = ["LISTED", "ask", "capitalise", "ended", "join", "listing", "sentence", "state", "state_all", "words"]

LISTED = 10  # things that one sentence names

# Nouns that people say as verbs, and how each is asked.
_IDIOMS = {
    noun: (verb, question_word)
    for nouns, verb, question_word in [
        (("place of birth", "birth place", "birthplace"), "was born in", "Where"),
        (("date of birth", "birth date", "birthdate", "year of birth", "birth year"), "was born in", "When"),
        (("place of death", "death place"), "died in", "Where"),
        (("date of death", "death date", "year of death", "death year"), "died in", "When"),
        (("country of citizenship", "citizenship"), "is a citizen of", "Which country"),
    ]
    for noun in nouns
}
_VERBS_OF_PEOPLE = word_set("admire coach date hire know marry meet mentor report succeed supervise")
_VERBS_OF_THINGS = word_set(
    "base belong border cause connect consist contain cost cure depend derive flow happen headquarter include "
    "locate mean occur orbit release require situate treat"
)
_VERBS_OF_PLACE = word_set(
    "base be bear build bury die educate film form found grow happen headquarter hold lie live locate make occur raise "
    "reside set settle situate speak stay study teach work"
)
_TAKES_THE = re.compile(
    r"United (?:States|Kingdom|Nations|Arab Emirates)|(?:Kingdom|Republic|University) of |(?:Netherlands|Philippines)$"
    r"|(?:Czech|Dominican|People's) Republic|(?:European|Soviet) Union$"
)
_A_NAME = re.compile(r"[^\W\d_a-z][^\W\d_A-Z]+(?: |$)|[^\W\d_A-Z]+ \w")  # "Ada Lind" or "order 17", and no code
_PERSONAL = PERSON_NOUNS | word_set("citizen employee from resident responsible")


def state(subject: str, relation: str, object: str, holds: bool = True) -> str:
    """A clause with no full stop, and no capital of its own: `capitalise` it to begin a sentence."""
    form, subject, object = _form(relation, object), _with_article(subject), _with_article(object)
    if isinstance(form, Verbal):
        verb = form.verb if holds else verbs.negate(form.verb)
        return f"{subject} {verbs.agree(verb, subject)} {_object(form, object)}"
    if verbs.is_plural(form.noun):
        return f"the {_owned(form.noun, subject)} {'include' if holds else 'do not include'} {object}"
    return f"the {_owned(form.noun, subject)} {'is' if holds else 'is not'} {object}"


def state_all(subject: str, relation: str, objects: Sequence[str]) -> str:
    """One clause for several objects: "the occupations of Ada are doctor and writer"."""
    form, listed = _form(relation, objects[0]), listing([_with_article(name) for name in objects])
    if isinstance(form, Verbal) or len(objects) == 1 or verbs.is_plural(form.noun):
        return state(subject, relation, listed)
    head = verbs.head_of(form.noun)
    return f"the {_owned(form.noun.replace(head, lexicon.plural(head), 1), _with_article(subject))} are {listed}"


def ask(subject: str | None, relation: str | None, object: str | None, *, like: str | None = None) -> str:
    """The question that a pattern asks. `like` is a sample answer, which tells "when" from "where"."""
    subject, object = subject and _with_article(subject), object and _with_article(object)
    if relation is None:
        if subject is not None and object is not None:
            return f"How are {subject} and {object} related?"
        return f"What can you tell me about {subject or object}?" if subject or object else "What can you tell me?"
    if subject is None and object is None:
        return f'Can you give me an example of "{words(relation)}", as in "{capitalise(state("X", relation, "Y"))}"?'
    form = _form(relation, object or like)
    if isinstance(form, Nominal):
        return _ask_by_noun(subject, form.noun, object)
    if subject is None:
        is_thing = _is_about_things(form.verb) or form.verb.endswith(" by")
        return f"{'What' if is_thing else 'Who'} {form.verb} {_object(form, object or '')}?"
    auxiliary, rest = verbs.split(form.verb)
    auxiliary = verbs.agree(auxiliary, subject)
    if object is not None:
        return " ".join([auxiliary.capitalize(), subject, *rest, _object(form, object)]) + "?"
    question_word = _IDIOMS[words(relation)][1] if words(relation) in _IDIOMS else _question_word(form, like)
    if rest[-1:] == ["by"] and len(rest) == 2 and (active := verbs.active(form.verb.removesuffix(" by"))):
        return f"{question_word} {active} {subject}?"
    if question_word in ("Where", "When") and rest[-1] != "from":
        rest = rest[:-1]
    return " ".join([question_word, auxiliary, subject, *(rest[:-1] if rest[-1:] == ["a"] else rest)]) + "?"


def join(items: Iterable[str], conjunction: str = "and") -> str:
    """ "A", "A and B", "A, B and C"."""
    *most, last = list(items) or [""]
    if not most:
        return last
    if any("," in item for item in (*most, last)) and len(most) > 1:
        return f"{'; '.join(most)}; {conjunction} {last}"
    comma = "," if len(most) > 1 and any(f" {conjunction} " in item for item in (*most, last)) else ""
    return f"{', '.join(most)}{comma} {conjunction} {last}"


def listing(items: Sequence[str]) -> str:
    """As `join`, but a long list ends in "and 25 more"."""
    return join(items if len(items) <= LISTED + 1 else [*items[:LISTED], f"{len(items) - LISTED:,} more"])


def sentence(text: str) -> str:
    return ended(capitalise(text))


def ended(text: str) -> str:
    return text if text.endswith((".", "!", "?", '."')) else f"{text}."


def capitalise(text: str) -> str:
    """Begin with a capital, unless the first word has a spelling of its own ("iPod", "ada@example.org")."""
    first = text.partition(" ")[0].removesuffix("'s").rstrip(",:").replace("-", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def _form(relation: str, value: str | None) -> Verbal | Nominal:
    form = wording(relation)
    if isinstance(form, Verbal):
        return form
    if value and form.noun.lower().endswith(" id") and _A_NAME.match(value):  # a link, shown as the row that it picks
        return _form(form.noun[:-3], value)
    dated = times.preposition_for(value) if value and times.is_time(value) else None
    if form.noun in _IDIOMS:
        verb = _IDIOMS[form.noun][0]
        return Verbal(f"{verb.rpartition(' ')[0]} {dated}" if dated else verb)
    if dated and "participle" in verb_forms(words(relation)):
        return wording(f"{words(relation)} {dated}")  # a column of dates headed "Founded"
    return form


def _with_article(name: str) -> str:
    return f"the {name}" if _TAKES_THE.match(name) else name


def _object(form: Verbal, name: str) -> str:
    return f"the {form.kind} {name}" if form.kind else name


def _owned(noun: str, owner: str) -> str:
    """ "spouse of Ada", but "languages spoken by Ada"."""
    return f"{noun} {_owning(noun)} {owner}"


@lru_cache(maxsize=4096)
def _owning(noun: str) -> str:
    first, _, rest = noun.partition(" ")
    forms = verb_forms(noun.rpartition(" ")[2])
    is_done = bool(rest) and lexicon.is_noun(first) and "participle" in forms and "base" not in forms
    is_dated = first in times.UNITS.split()  # "date founded"
    return "for" if is_done and is_dated else "by" if is_done else "of"


def _ask_by_noun(subject: str | None, noun: str, value: str | None) -> str:
    plural = verbs.is_plural(noun)
    if subject is None:
        return f"Whose {noun} {'include' if plural else 'is'} {value}?"
    if value is not None:
        return f"Is {value} {'one of the' if plural else 'the'} {_owned(noun, subject)}?"
    is_person = lexicon.singular(verbs.head_of(noun).lower()) in PERSON_NOUNS
    return f"{'Who' if is_person else 'What'} {'are' if plural else 'is'} the {_owned(noun, subject)}?"


def _question_word(form: Verbal, like: str | None) -> str:
    """How to ask for a verb's object."""
    parts, main = form.verb.split(), _main_verb(form.verb)
    if form.kind:
        return f"Which {form.kind}"
    if parts[-1] in ("in", "on", "at") and like and times.is_time(like):
        return "When"
    is_place = main in _VERBS_OF_PLACE and (main != "be" or len(parts) == 2)
    if (parts[-1] in ("in", "at") and is_place) or form.verb == "is from":
        return "Where"
    is_agent = parts[-1] == "by" and main not in _VERBS_OF_THINGS
    return "Who" if is_agent or main in _VERBS_OF_PEOPLE or not lexicon.KIN.isdisjoint(parts) else "What"


def _is_about_things(verb: str) -> bool:
    main = _main_verb(verb)
    return main in _VERBS_OF_THINGS or (main == "be" and _PERSONAL.isdisjoint(verb.split()))


def _main_verb(verb: str) -> str:
    auxiliary, rest = verbs.split(verb)
    word = next((word for word in rest if word not in AUXILIARIES and not word.endswith("ly")), "")
    if auxiliary in MODALS | lexicon.DO:
        return word
    return lexicon.base_of(word, "participle") if verb_forms(word).keys() & {"participle", "gerund"} else "be"
