"""Reads a relation's name, in whatever style, as a piece of English grammar."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from askback.english import lexicon
from askback.english.lexicon import (
    ARTICLES,
    FINITE_AUXILIARIES,
    FUNCTION_WORDS,
    INTRANSITIVE,
    MOSTLY_VERBS,
    PARTICLES,
    PREPOSITIONS,
    SELDOM_PASSIVE,
    STATES,
    verb_forms,
    word_set,
)
from askback.english.verbs import head_of, split

# Nouns of which a thing has just one: "is the capital of", but "is a citizen of".
_UNIQUE = word_set(
    "author birthplace boss capital ceo chair composer creator currency director employer father founder head husband "
    "inventor leader manager mayor mother opposite owner president publisher spouse wife"
)
ANY_THING = word_set("company entity film item location participant people person program thing title")
_BEFORE_AN_INFINITIVE = word_set(  # "failed to join" is not like "assigned to team"
    "agree attempt begin choose continue decide decline fail forget learn manage offer pretend promise refuse start try"
)
_BELONGING = word_set("capital citizen employee instance member resident student subclass")
_WITHOUT_ARTICLE = lexicon.DIRECTIONS | {"part", "next"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@dataclass(frozen=True, slots=True)
class Verbal:
    """A relation that stands between its subject and object: "was born in", "works at"."""

    verb: str
    kind: str | None = None  # what its object is: "language" in `speaks_language`


@dataclass(frozen=True, slots=True)
class Nominal:
    """A relation that names what its object is to its subject: "spouse", "place of birth"."""

    noun: str


@lru_cache(maxsize=4096)
def words(relation: str) -> str:
    """A relation's name as plain words: `isLocatedIn` is "is located in"."""
    name = relation.strip()
    if " " in name and name[0].islower():
        return " ".join(name.split())  # prose already, and any capitals are a name's
    if is_path(name):
        name = _of_path(name)
    elif " " not in name and re.match(r"<?[A-Za-z][\w+.-]*:|/", name):
        name = unquote(re.split(r"[/#:]", name.strip("<>/#:"))[-1])
    if " " not in name:
        name = _CAMEL_HUMP.sub(" ", name)
    parts = re.sub(r"_|(?<=[a-z])\.(?=[a-z]{2})", " ", name).split()
    if len(parts) == 1 and not FUNCTION_WORDS.isdisjoint(parts[0].split("-")[1:]):
        parts = parts[0].split("-")  # "born-in", but not "e-mail"
    return " ".join(part if _is_acronym(part) else part.lower() for part in parts) or relation


def is_path(key: str) -> bool:
    """Whether a key is like /film/director/film: a domain, the subject's type and a property, perhaps twice."""
    return key.startswith("/") and key.count("/") >= 3 and " " not in key


def path_parts(key: str) -> tuple[str, str, str]:
    """The subject's type, its property, and the property of that property, if there is one."""
    first, _, second = key.partition("./")
    *_, owner, name = (part.removesuffix("_s") for part in f"/{first}".split("/"))
    return owner, name, second.rpartition("/")[2]


def _of_path(key: str) -> str:
    """Both properties, unless the second adds nothing: "estimated budget currency", but "places lived"."""
    _, name, end = path_parts(key)
    adds_nothing = end in ANY_THING or all(lexicon.singular(word) in name for word in end.split("_"))
    return name if adds_nothing else f"{name}_{end}"


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper() and (word == "ID" or not lexicon.is_known(word.lower()))


@lru_cache(maxsize=4096)
def wording(relation: str) -> Verbal | Nominal:
    parts = words(relation).split() or [relation]
    if parts[1:2] == ["to"] and verb_forms(parts[0]).get("past") in _BEFORE_AN_INFINITIVE:
        return Verbal(" ".join(parts))
    cut = max((i + 1 for i, word in enumerate(parts[:-1]) if i and word in PREPOSITIONS), default=0)
    kind = parts[cut + (parts[cut] == "the") :]
    if cut and _is_bare_noun(kind) and _leads_to_its_object(parts[:cut]):
        form = _wording(parts[:cut], is_column_head=False)
        if isinstance(form, Verbal):
            return Verbal(form.verb, " ".join(kind))
    is_column_head = relation[:1].isupper() and relation[1:].islower() and parts[-1] not in PREPOSITIONS
    return _wording(parts, is_column_head=is_column_head)


def is_past(relation: str) -> bool:
    """True of "joined", "was born in" and "has sold"."""
    return auxiliary_of(relation) in ("did", "was", "had", "has")


def auxiliary_of(relation: str) -> str:
    """The word that gives its tense in a question: "does" for "works at", and "is" for a noun."""
    form = wording(relation)
    return split(form.verb)[0] if isinstance(form, Verbal) else "is"


def _leads_to_its_object(parts: list[str]) -> bool:
    """True of "born in" and "member of", before "city" and "party". Not of "place of", before "birth"."""
    has_verb = parts[0] != "has" and bool(verb_forms(parts[0])) and not lexicon.is_noun(parts[0])
    is_short = len(parts) == 2 or (has_verb and len(parts) == 3)
    return is_short and (has_verb or parts[0] in _BELONGING or (parts[0] in lexicon.PLACE_NOUNS and parts[1] == "in"))


def _wording(parts: list[str], *, is_column_head: bool) -> Verbal | Nominal:
    start = next((i for i, word in enumerate(parts) if not _is_only_adverb(word)), 0)
    first, rest = parts[start], parts[start + 1 :]
    if first == "has" and rest[-1:] != ["of"] and _is_bare_noun([word for word in rest if word != "of"]):
        return Nominal(" ".join(rest))
    if first == "is" and rest[-1:] == ["of"] and _is_bare_noun(rest[:-1]):
        return _with_copula(rest)
    if first == "has" and len(rest) == 2 and "participle" in verb_forms(rest[0]) and _is_bare_noun(rest[1:]):
        return Verbal(f"has {rest[0]}", kind=rest[1])
    if first in FINITE_AUXILIARIES:
        return Verbal(" ".join(parts))
    if first not in PREPOSITIONS - {"like"} and (verb := _as_verb(first, rest, is_column_head)):
        if verb[0] in ("is", "was"):
            return Verbal(" ".join([verb[0], *parts[:start], *verb[1:], *rest]))
        if _is_bare_noun(rest):
            return Verbal(" ".join([*parts[:start], *verb]), kind=" ".join(rest))
        return Verbal(" ".join([*parts[:start], *verb, *rest]))
    if parts[-1] in PREPOSITIONS:
        return _with_copula(parts)
    if first in PREPOSITIONS and _is_bare_noun(rest):
        return Verbal(f"is {first}", kind=" ".join(rest))
    noun = " ".join(rest if first in ARTICLES and rest else parts)
    is_noun = any(lexicon.is_noun(word) or not lexicon.is_known(word) for word in parts if word not in FUNCTION_WORDS)
    return Nominal(noun if is_noun else f'"{noun}"')


def _as_verb(word: str, rest: list[str], is_column_head: bool) -> list[str] | None:
    """The finite verb that a relation's first word stands for, if it is a verb."""
    forms = verb_forms(word) or ({"past": word, "participle": word} if re.fullmatch(r"[a-z-]{3,}ed", word) else {})
    marked = bool(rest) and (rest[-1] in PREPOSITIONS or rest[-1] in PARTICLES)
    could_be_noun = lexicon.is_noun(word)
    if "singular" in forms:
        looks_like_one = rest[:1] == ["of"] or (not marked and (is_column_head or word in lexicon.MOSTLY_NOUNS))
        return None if could_be_noun and looks_like_one else [word]
    if "past" in forms or "participle" in forms:
        if is_column_head or (_is_bare_noun(rest) and "participle" in forms):
            return None  # "Founded", "spoken language"
        before_preposition = bool(rest) and rest[0] in PREPOSITIONS
        is_active = rest[:1] != ["by"] and (not before_preposition or forms.get("past") in SELDOM_PASSIVE)
        if "past" in forms and (is_active or "participle" not in forms):
            return [word]
        return ["is" if word in STATES else "was", word] if rest else None
    if "gerund" in forms:
        return ["is", word] if marked and rest[-1] != "of" else None
    if "base" in forms and (word in MOSTLY_VERBS | INTRANSITIVE or not lexicon.is_adjective(word)):
        takes_object = not rest and (word in MOSTLY_VERBS or not could_be_noun)
        if takes_object or (marked and rest[-1] != "of" and (word in INTRANSITIVE or not could_be_noun)):
            return [lexicon.inflect(word, "singular")]
    return None


def _with_copula(parts: list[str]) -> Verbal:
    """ "citizen of" is "is a citizen of"; "similar to" is "is similar to"."""
    phrase = " ".join(parts)
    head = head_of(phrase)
    is_adjective = lexicon.is_adjective(head) and (parts[-1] != "of" or not lexicon.is_noun(head))
    bare = parts[0] in FUNCTION_WORDS or parts[-1] == "than" or head in _WITHOUT_ARTICLE
    if bare or is_adjective or "participle" in verb_forms(head):
        return Verbal(f"is {phrase}")
    if lexicon.is_plural(head):
        return Verbal(f"is one of the {phrase}")
    return Verbal(f"is {'the' if head.lower() in _UNIQUE else lexicon.article_for(phrase)} {phrase}")


def _is_only_adverb(word: str) -> bool:
    if word in ("also", "first", "still", "often", "once", "never", "only", "now", "almost", "last", "later", "best"):
        return True
    return word.endswith("ly") and lexicon.is_adverb(word) and not lexicon.is_adjective(word)


def _is_bare_noun(parts: list[str]) -> bool:
    """Whether the words are a common noun with no article: "part", "official language"."""
    if not parts or not FUNCTION_WORDS.isdisjoint(parts) or not PARTICLES.isdisjoint(parts):
        return False
    is_participle = "participle" in verb_forms(parts[0]) and "base" not in verb_forms(parts[0])
    return all(word.islower() for word in parts) and lexicon.is_noun(parts[-1]) and not is_participle
