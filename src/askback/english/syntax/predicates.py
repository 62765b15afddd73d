"""What a frame's verbs and adverbs say: the predicate, whether it holds, and how firmly."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from askback.english import lexicon
from askback.english.clause import Change, Modality
from askback.english.lexicon import AUXILIARIES, BE, DO, FUNCTION_WORDS, PARTICLES, word_set
from askback.english.syntax.words import NEGATIONS, Word, Words, norms

HEDGES: dict[str, Modality] = {
    **dict.fromkeys(word_set("perhaps maybe possibly probably presumably likely unlikely conceivably"), "possible"),
    **dict.fromkeys(word_set("allegedly apparently reportedly supposedly purportedly seemingly"), "reported"),
    "hopefully": "wished",
}
# Adverbs that add nothing to a fact.
FILLERS = word_set(
    "actually additionally again already also anyway both all certainly consequently currently definitely else "
    "eventually ever exactly finally furthermore however indeed just later meanwhile moreover nevertheless please "
    "presently really so still subsequently then therefore though thus too ultimately well yet"
)
WISHING = word_set("wish hope want dream long yearn pray")
_MODALS: dict[str, Modality] = {"may": "possible", "might": "possible", "could": "possible", "would": "conditional"}
_LIMITING = word_set("almost barely hardly nearly rarely scarcely seldom")  # these change what is said
_LIKE_PARTICLES = PARTICLES | {"place", "part"}  # as in "takes place"
_HEARSAY = word_set("allege appear believe claim presume report repute rumor rumour say seem suppose suspect think")
_FORM_AFTER: dict[str, lexicon.Form] = {"do": "base", "does": "singular", "did": "past"}
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does"}


@dataclass(slots=True)
class Predicate:
    words: list[str]
    lemma: str
    holds: bool = True
    passive: bool = False
    modality: Modality = "asserted"
    change: Change | None = None
    number: Literal["singular", "plural"] | None = None  # as typed
    respectively: bool = False

    def take_noun(self, noun: Words) -> None:
        """Absorb the noun or adjective after "be". Like every predicate, "are citizens" is worded for one thing."""
        words = [word.norm if word.norm in FUNCTION_WORDS else word.text for word in noun]
        head = next((i - 1 for i, word in enumerate(words) if i and word == "of"), -1)
        is_counted = any(word.tag == "CD" or word.norm == "some" for word in noun)
        if words and self.number == "plural" and lexicon.is_plural(words[head]) and not is_counted:
            words[head] = lexicon.singular(words[head])
            if words[0] not in lexicon.DETERMINERS:
                words.insert(0, lexicon.article_for(words[0]))
        self.words += words
        self.lemma = " ".join([self.lemma, *(word.lower() for word in words if word not in lexicon.ARTICLES)])

    def take_adverb(self, phrase: Words) -> bool:
        """Absorb a phrase that is about the whole clause, such as "no longer". False if it is not one."""
        adverb = " ".join(norms(phrase))
        if adverb in ("no longer", "no more"):
            self.holds, self.change = False, "no longer"
        elif adverb in ("anymore", "any more", "any longer"):
            self.change = "no longer"
        elif adverb in ("now", "instead", "nowadays", "from now on", "right now", "these days"):
            self.change = "instead" if adverb == "instead" else self.change or "now"
        elif adverb == "respectively":
            self.respectively = True
        elif adverb in NEGATIONS or adverb == "neither":
            self.holds = not self.holds
        else:
            return adverb in FILLERS or adverb in ("as well", "at all", "either", "of course", "in fact", "no", "yes")
        return True


def predicate_of(verbs: Words) -> Predicate:
    predicate = Predicate([], "")
    kept: Words = []
    for word, following in pairwise([*verbs, verbs[-1]]):
        # An infinitive keeps its own "not": "decided not to go".
        is_own = "to" in norms(kept) or (following.norm == "to" and bool(kept) and kept[-1].norm not in AUXILIARIES)
        if is_own or not predicate.take_adverb([word]):
            kept.append(word)
    chain = [word for word in kept if _is_verb(word)] or kept[-1:]
    if not chain:
        return predicate
    predicate.words = _worded(kept, chain[0])
    main = [word for word in chain[:-1] if word.norm not in AUXILIARIES] + chain[-1:]
    is_particle = kept[-1] is not chain[-1] and (kept[-1].tag == "RP" or kept[-1].norm in _LIKE_PARTICLES)
    particle = [kept[-1].norm] if is_particle else []
    limits = [word.norm for word in kept if word.norm in _LIMITING]
    predicate.lemma = " ".join([*limits, *(_base(word, chain) for word in main), *particle])
    last = chain[-1]
    predicate.passive = len(chain) > 1 and chain[-2].norm in BE and not last.norm.endswith("ing")
    predicate.modality = _modality(chain[0], main, predicate.holds)
    if "singular" in chain[0].forms or chain[0].norm in _SINGULAR.values():
        predicate.number = "singular"
    elif chain[0].tag == "VBP" or chain[0].norm in _SINGULAR:
        predicate.number = "plural"
    return predicate


def _modality(first: Word, main: Words, holds: bool) -> Modality:
    if len(main) > 1 and main[0].base in _HEARSAY | WISHING:
        return "wished" if main[0].base in WISHING else "reported"
    if first.norm == "could" and not holds:
        return "asserted"  # "could not" tells what happened
    return _MODALS.get(first.norm, "asserted")


def _is_verb(word: Word) -> bool:
    if word.is_verb or word.norm in AUXILIARIES:
        return True
    is_particle = word.tag == "RP" or word.norm in _LIKE_PARTICLES
    return bool(word.forms) and not (word.is_adverb or is_particle or word.norm in ("best", "last"))


def _base(word: Word, chain: Words) -> str:
    position = chain.index(word)
    before = chain[position - 1].norm if position else ""
    if before in BE | lexicon.HAVE and "participle" in word.forms:
        return word.forms["participle"]
    return word.forms["base"] if before and "base" in word.forms else word.base


def without_do(verbs: Words, *, singular: bool) -> dict[Word, str]:
    """The new spellings when a "do" is folded into its verbs: "did ... build" is "" and "built"."""
    chain = [word for word in verbs if _is_verb(word)]
    if len(chain) < 2 or chain[0].norm not in DO or "not" in norms(verbs[: verbs.index(chain[1])]):
        return {}
    form = _FORM_AFTER["does" if singular and chain[0].norm == "do" else chain[0].norm]
    joined = [word for before, word in pairwise(verbs) if before.tag == "CC" and "to" not in norms(verbs)]
    return {chain[0]: ""} | {
        word: lexicon.inflect(word.forms.get("base", word.base), form) for word in [chain[1], *joined]
    }


def _worded(kept: Words, first: Word) -> list[str]:
    """As a statement about one thing words it: "did ... build" is "built", and "speak" is "speaks"."""
    spellings = without_do(kept, singular=True)
    is_plural = "base" in first.forms and ("past" not in first.forms or first.tag in ("VB", "VBP"))
    if first.norm in _SINGULAR:
        spellings.setdefault(first, _SINGULAR[first.norm])
    elif is_plural:
        spellings.setdefault(first, lexicon.inflect(first.norm, "singular"))
    return [spelling for word in kept if (spelling := spellings.get(word, word.norm))]
