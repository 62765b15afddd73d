"""One normal form for a relation's name and for the words that ask about it.

"directed by", "'s director" and "is the director of" all have the sense "direct", some of them backward.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, BE, DO, HAVE, PREPOSITIONS, verb_forms, word_set

Words = tuple[str, ...]

TIME_NOUNS = word_set("date year time day month")
REGIONS = word_set("city town village county state province region country nation continent")
PLACE_NOUNS = REGIONS | {"place", "location"}
ROLES = word_set(
    "artist assistant author boss brother captain ceo chair child client coach colleague contact customer daughter "
    "deputy employee father friend head husband lead member mentor mother parent partner president sibling sister son "
    "spouse student wife"
)
# With one of these, a noun or a verb means something else: a "former employer" is no employer.
QUALIFIERS = word_set(
    "former formerly previous previously prior past old last first second third next ex non step grand vice backup "
    "emergency maiden preferred desired target expected planned proposed future favourite favorite no not never min "
    "max minimum maximum before after almost nearly only"
)

GENDERS = dict.fromkeys(word_set("woman girl lady mother daughter sister grandmother granddaughter"), "female")
GENDERS |= dict.fromkeys(word_set("man boy father son brother grandfather grandson"), "male")

_GET = word_set("get gets got")
_IDLE_ADVERBS = word_set("also currently ever actually exactly presently really still now else mainly primarily")
_IDLE_ADJECTIVES = word_set("main primary current exact other different various all")
_NOT_AGENTS = word_set("beer career corner counter flower letter liver matter mayor minor number offer peer tier tower")
# What a person stops doing: for these, the past tense says something else than the present.
_PASSING = word_set("belong chair coach date employ head lead like live love manage own rent report reside use work")
_OFFICES = word_set("boss capital captain ceo chair coach head leader manager mayor owner president")
_NEVER_PASSIVE = word_set("arrive come die fall go grow live rise travel")
_VERB_OF = {
    "birth": "bear",
    "death": "die",
    "burial": "bury",
    "publication": "publish",
    "expiry": "expire",
    "marriage": "marry",
    "production": "produce",
    "sale": "sell",
    "found": "found",
    "headquarters": "headquarter",
}
_NOUN_ENDINGS = [("ation", "ate"), ("ation", "e"), ("ation", ""), ("ion", ""), ("ion", "e"), ("ment", ""), ("al", "e")]
_NOUN_ENDINGS += [("ence", "e"), ("ure", ""), ("y", "")]


class Phrase(NamedTuple):
    """A sense leads from a verb's subject to its object, or from an owner to what the noun names."""

    sense: str  # "work at", "'s email"
    backward: bool = False
    noun: str = ""  # the sort of time or place that it leads to: "year" in "release year"
    past: bool = False  # it may have ceased to hold
    said: str = ""  # the words, to quote back

    def reversed(self) -> "Phrase":
        return self._replace(backward=not self.backward)

    @property
    def is_noun(self) -> bool:
        return self.sense.startswith("'s ")

    @property
    def is_copula(self) -> bool:
        return self.sense == "be"


IS = Phrase("be")


def verb(words: Sequence[str]) -> Phrase:
    """From the lower-case words between a subject and its object."""
    words = tuple(word for word in words if word not in _IDLE_ADVERBS)
    return _verb(words)._replace(said=" ".join(_after_auxiliaries(words)))


def noun(words: Words) -> Phrase:
    """From the lower-case words that say what one thing is to another: "place of birth"."""
    return _noun(words)._replace(said=" ".join(words))


@lru_cache(maxsize=8192)
def _verb(words: Words) -> Phrase:
    rest = without_articles(_after_auxiliaries(words))
    is_copula = not (BE | _GET).isdisjoint(words[: len(words) - len(_after_auxiliaries(words))])
    if not rest or rest[0] in PREPOSITIONS - {"like"}:
        if len(rest) > 1 and rest[0] in ("in", "of", "on") and rest[-1] not in PREPOSITIONS:
            return noun(rest[1:])  # "is in the language"
        return Phrase(" ".join(["be", *map(stem, rest)]), past=words[:1] in (("was",), ("were",)))
    if rest[0] in HAVE and len(rest) > 1 and rest[-1] not in PREPOSITIONS:
        return noun(rest[1:])
    if is_copula and _names_the_subject(rest, has_article=not ARTICLES.isdisjoint(words)):
        return noun(rest[:-1]).reversed()._replace(past=words[0] in ("was", "were") and rest[-2] in _OFFICES)
    stems = [stem(word) for word in rest]
    is_passive = is_copula and _is_participle(rest[0])
    is_past = words[0] in ("was", "were", "did", "had") or (_is_participle(words[0]) and rest[-1] != "by")
    past = is_past and stems[0] in _PASSING
    if rest[-1] == "by" and (is_copula or stems[0] not in _NEVER_PASSIVE):
        return Phrase(" ".join(stems[:-1]), backward=True, past=past)
    return Phrase(" ".join([*stems, "as"] if is_passive and len(rest) == 1 else stems), past=past)


@lru_cache(maxsize=8192)
def _noun(words: Words) -> Phrase:
    words = tuple(word for word in without_articles(words) if word not in _IDLE_ADJECTIVES) or words
    if "of" in words[1:-1]:
        at = words.index("of", 1)
        words = (*words[at + 1 :], *words[:at])
    *before, head = words
    head = lexicon.singular(head)
    if before and head == "name" and before[-1] in ROLES | {"company", "department", "team", "manager", "owner"}:
        return noun(tuple(before))
    if before and head in TIME_NOUNS | PLACE_NOUNS and before != ["head"]:
        return Phrase(" ".join([*map(_as_verb, before), "in"]), noun=head)
    if action := action_of(head):
        return Phrase(" ".join([*map(stem, before), action]), backward=True)
    return Phrase(" ".join(["'s", *map(stem, words)]))


def flag(words: Sequence[str]) -> Phrase:
    """From what is simply so or not, and heads a column of yes and no: "is in stock", "has parking"."""
    return Phrase(" ".join(["?", *(stem(word) for word in words if word not in lexicon.AUXILIARIES | ARTICLES)]))


def form_of(words: Words) -> tuple[str, bool] | None:
    """A verb's tense, and whether it is passive. None if the words do not say: "located in", "spouse"."""
    first, rest = words[0], _after_auxiliaries(words)
    is_passive = not BE.isdisjoint(words) and bool(rest) and _is_participle(rest[0])
    if rest and first in BE and "gerund" in verb_forms(rest[0]):
        return f"{first} doing", False
    if first in ("was", "were", "had", "did"):
        return "past", is_passive
    if first in lexicon.FINITE_AUXILIARIES:
        return "present", is_passive
    forms = verb_forms(first)
    if "past" in forms and "base" not in forms and (len(words) == 1 or forms["past"] in lexicon.INTRANSITIVE):
        return "past", False
    return ("present", False) if "singular" in forms and first not in lexicon.MOSTLY_NOUNS else None


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    if word in lexicon.FUNCTION_WORDS:
        return lexicon.base_of(word) if word in lexicon.AUXILIARIES else word
    forms = verb_forms(word)
    if word in ("found", "headquarters"):
        word = _VERB_OF[word]
    elif forms and "base" not in forms:
        word = lexicon.base_of(word)
    elif lexicon.is_known(word):
        word = lexicon.singular(word)
    elif word.endswith(("ed", "s")) and len(word) > 3:
        word = lexicon.base_of(word)
    return re.sub(r"(?<=\w{3})(?:is(?=e$|ation$)|our$)", lambda found: "iz" if found[0] == "is" else "or", word)


@lru_cache(maxsize=8192)
def action_of(word: str) -> str | None:
    """What a "director" does: "direct"."""
    if len(word) < 5 or not word.endswith(("er", "or")) or word in _NOT_AGENTS:
        return None
    root = word[:-2]
    candidates = (root, root + "e", root[:-1] if root[-1] == root[-2] else root[:-1] + "y" * (root[-1] == "i"))
    actions = (action for action in candidates if action != root[:-1] or root[-1] == root[-2])
    return next((stem(action) for action in actions if "base" in verb_forms(action)), None)


def is_role(word: str) -> bool:
    """Whether a noun says what a person is to another, or does."""
    word = lexicon.singular(word)
    return word in ROLES or action_of(word) is not None


def without_articles(words: Words) -> Words:
    return tuple(word for word in words if word not in ARTICLES)


def _after_auxiliaries(words: Words) -> Words:
    while words:
        first, rest = words[0], words[1:]
        following = rest[0] if rest else "a"
        supports = first in DO and following not in ARTICLES | PREPOSITIONS - {"like"}
        completes = first in HAVE | _GET and (following == "been" or _is_participle(following))
        if not (first in BE or supports or completes):
            break
        words = rest
    return words


def _is_participle(word: str) -> bool:
    forms = verb_forms(word)
    return ("participle" in forms and not lexicon.is_noun(word)) or (word.endswith("ed") and "base" not in forms)


def _names_the_subject(rest: Words, has_article: bool) -> bool:
    """As "is the director of" and "is a writer on" do, but not "is made of" or "is a city in"."""
    if len(rest) < 2 or (_is_participle(rest[0]) and not has_article):
        return False
    return rest[-1] == "of" or (rest[-1] in ("for", "on", "in") and has_article and is_role(rest[-2]))


def _as_verb(word: str) -> str:
    if word in _VERB_OF:
        return _VERB_OF[word]
    if not verb_forms(word):
        for ending, replacement in _NOUN_ENDINGS:
            if word.endswith(ending) and "base" in verb_forms(root := word.removesuffix(ending) + replacement):
                return stem(root)
    return stem(word)
