"""What English words can be, and their inflections.

The table is lemminflect's. It is read as data, since importing that package imports spaCy.
"""

import gzip
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

Form = Literal["base", "past", "participle", "gerund", "singular"]
_FORMS: tuple[Form, ...] = ("past", "participle", "gerund", "singular")  # in the table's order


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = word_set("be is are am was were been being")
DO = word_set("do does did")
HAVE = word_set("have has had having")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | DO | HAVE | MODALS
FINITE_AUXILIARIES = AUXILIARIES - word_set("be been being having")
ARTICLES = word_set("a an the")
POSSESSIVES = word_set("my your his her its our their")
DETERMINERS = ARTICLES | POSSESSIVES | word_set("this that these those each every some any no all both another")
PRONOUNS = word_set("i me you he him she her it we us they them this that these those")
QUESTION_WORDS = word_set("who whom whose what which where when why how")
PREPOSITIONS = word_set(
    "aboard about above across after against along alongside amid among amongst around as at atop before behind below "
    "beneath beside besides between beyond by despite during except for from in inside into like near of off on onto "
    "outside over per since than through throughout to toward towards under underneath unlike until upon via with "
    "within without"
)
INTERJECTIONS = word_set("ah hey hi hm hmm lol nah nope oh ok okay oops please um ugh yeah yep")
DIRECTIONS = word_set("north south east west northeast northwest southeast southwest")
PARTICLES = word_set("up down out off away back forward")
CONJUNCTIONS = word_set("and or but nor if because while although though unless whether")
FUNCTION_WORDS = AUXILIARIES | DETERMINERS | PRONOUNS | QUESTION_WORDS | PREPOSITIONS | CONJUNCTIONS | {"not", "there"}
_UNLISTED = word_set(
    "according anyone anything anybody billion eight eleven everybody everyone everything five four hundred including "
    "many million much neither either nine nobody none nothing one seven several six somebody someone something such "
    "ten thousand three twelve twenty two whenever whereas wherever whoever yes"
)
SMALL_WORDS = FUNCTION_WORDS | INTERJECTIONS | _UNLISTED  # the table has only words that inflect

# Verbs that seldom have an object.
INTRANSITIVE = word_set(
    "act agree appear apply arrive begin belong collaborate come compete consist contribute debut depend die disappear "
    "emerge emigrate end exist fall fight flow go graduate grow happen immigrate last lie listen live look migrate "
    "move occur originate participate perform play refer rely remain report reside result retire return rise run serve "
    "settle sit speak specialise specialize stand star start stay study suffer talk teach travel vote wait work"
)
# Verbs whose past form, before a preposition, is active: "died in" and "left in", unlike "founded in".
SELDOM_PASSIVE = INTRANSITIVE | word_set("change join leave quit switch")
# Participles that name a state, and so take "is", where the rest take "was".
STATES = word_set(
    "affiliated aligned allied assigned associated attached based bordered called caused classified composed connected "
    "contained controlled derived employed engaged followed governed headed headquartered included interested involved "
    "known led licensed linked listed located maintained managed married mentored operated owned preceded regulated "
    "related represented required situated spoken sponsored stationed stored supervised supported treated used"
)
# Plurals that are seldom the verb that is spelt alike.
MOSTLY_NOUNS = word_set(
    "addresses awards comments contacts credits details emails goals groups headquarters interests labels "
    "languages links names notes parents partners phones points prices projects records results rights sports "
    "tags terms titles types beds clubs guests rooms seats skills tasks"
)
# Verbs that are seldom the noun that is spelt alike, when they follow a name.
MOSTLY_VERBS = word_set(
    "block cause eat hate know like love need own play read say see sing study teach treat use visit want"
)
GIVING = word_set("allow ask award deny give grant hand lend offer owe pay promise sell send show teach tell")
KIN = word_set("brother child colleague daughter father friend husband mother parent sibling sister son spouse wife")
PLACE_NOUNS = word_set("area city continent country county district location place province region state town village")
PERSON_NOUNS = word_set(
    "actor actress advisor architect artist assistant author boss boy brother captain ceo chair chairperson child "
    "colleague coach composer creator daughter director doctor editor engineer father founder friend girl head husband "
    "inventor king lead leader man manager mayor member mentor mother owner parent partner performer person president "
    "producer queen relative screenwriter sibling singer sister son spouse student supervisor teacher wife woman "
    "writer"
)


class _Table:
    def __init__(self) -> None:
        package = find_spec("lemminflect")
        assert package and package.origin
        rows = gzip.decompress((Path(package.origin).parent / "resources" / "infl_lu.csv.gz").read_bytes()).decode()
        self.verbs: dict[str, list[str]] = {}
        self.singulars: dict[str, str] = {}  # of each plural that differs from it
        self.plurals: dict[str, str] = {}
        self.uncountable: set[str] = set()
        self.classes: dict[str, set[str]] = {"noun": set(), "adj": set(), "adv": set(), "verb": set()}
        for row in rows.splitlines():
            word, word_class, forms = row.split(",", 2)
            if not word.islower() or (word in MODALS and word_class == "verb"):
                continue  # names, whose plurals ("Moores") are names too, and verbs that do not inflect
            self.classes[word_class].add(word)
            if word_class == "verb":
                past, participle, gerund, singular = forms.split(",")
                self.verbs[word] = [past, participle or past, gerund, singular]
            elif word_class == "noun":
                self.singulars.update((plural, word) for plural in forms.split("/") if plural not in (word, ""))
                self.plurals[word] = forms.partition("/")[0] or word
                if word in forms.split("/"):
                    self.uncountable.add(word)
        self.verbs["be"] = ["was/were", "been", "being", "is"]
        self.readings: dict[str, dict[Form, str]] = {}
        for verb, inflections in self.verbs.items():
            self.readings.setdefault(verb, {})["base"] = verb
            for form, spellings in zip(_FORMS, inflections, strict=False):
                for spelling in filter(None, spellings.split("/")):
                    self.readings.setdefault(spelling, {}).setdefault(form, verb)


_table = cache(_Table)


def verb_forms(word: str) -> dict[Form, str]:
    """Each form of a verb that a lower-case word can be, with the verb: "found" is a base, a past and a participle."""
    return _table().readings.get(word, {})


def is_noun(word: str) -> bool:
    return word in _table().classes["noun"] or is_plural(word)


def is_plural(word: str) -> bool:
    return word in _table().singulars or word == "people"


def is_countable(word: str) -> bool:
    """Whether a word is a singular noun that cannot do without an article."""
    return word in _table().classes["noun"] and word not in _table().uncountable and not is_plural(word)


def is_adjective(word: str) -> bool:
    return word in _table().classes["adj"]


def is_adverb(word: str) -> bool:
    return word in _table().classes["adv"]


def is_known(word: str) -> bool:
    return word in SMALL_WORDS or is_noun(word) or bool(verb_forms(word)) or is_adjective(word) or is_adverb(word)


def plural(noun: str) -> str:
    """The noun itself, if it has no plural that is known."""
    return _table().plurals.get(noun, noun)


def singular(noun: str) -> str:
    return _table().singulars.get(noun, noun)


@lru_cache(maxsize=8192)
def base_of(verb: str, form: Form | None = None) -> str:
    """The dictionary form of a lower-case verb. `form` says which it is, where a spelling serves two verbs."""
    if verb in AUXILIARIES:
        return "be" if verb in BE else "have" if verb in HAVE else "do" if verb in DO else verb
    if forms := verb_forms(verb):
        return (form and forms.get(form)) or forms.get("past") or next(iter(forms.values()))
    prefix, hyphen, last = verb.rpartition("-")
    if hyphen:
        return prefix + hyphen + base_of(last, form)
    for ending, base_ending in (("ies", "y"), ("ied", "y"), ("ed", ""), ("ing", ""), ("ss", "ss"), ("s", "")):
        if form != "base" and verb.endswith(ending):
            stem = verb.removesuffix(ending) + base_ending
            return stem + "e" if stem.endswith(("iz", "is", "at", "c", "v")) and ending in ("ed", "ing") else stem
    return verb


@lru_cache(maxsize=8192)
def inflect(base: str, form: Form) -> str:
    """A verb's form; by the regular rules if the verb is not in the table."""
    if form == "base" or base in MODALS:
        return base
    position = _FORMS.index(form)
    if inflections := _table().verbs.get(base):
        return inflections[position].partition("/")[0] or base
    prefix, hyphen, last = base.rpartition("-")
    if hyphen:
        return prefix + hyphen + inflect(last, form)
    if form == "gerund":
        return base.removesuffix("e") + "ing"
    if base.endswith("y") and not base.endswith(("ay", "ey", "oy", "uy")):
        return base[:-1] + ("ies" if form == "singular" else "ied")
    if form == "singular":
        return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return base.removesuffix("e") + "ed"


def article_for(word: str) -> str:
    """ "a" or "an", by the word's first sound."""
    if word[:2].isupper():
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    word = word.lower()
    if word.startswith(("hour", "heir", "honor", "honour", "honest")):
        return "an"
    return "an" if word[:1] in tuple("aeiou") and not word.startswith(("uni", "us", "ut", "eu", "one")) else "a"
