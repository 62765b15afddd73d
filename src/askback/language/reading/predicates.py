"""What a frame's verbs and adverbs say: the predicate, whether it holds, and how firmly."""

from dataclasses import dataclass

from askback.language import lexicon
from askback.language.clause import Change, Modality
from askback.language.lexicon import AUXILIARIES, BE, DO, word_set
from askback.language.reading.words import NEGATIONS, Word, Words, norms

HEDGES: dict[str, Modality] = {
    **dict.fromkeys(word_set("perhaps maybe possibly probably presumably likely unlikely conceivably"), "possible"),
    **dict.fromkeys(word_set("allegedly apparently reportedly supposedly purportedly seemingly"), "reported"),
    "hopefully": "wished",
}
# Adverbs that add nothing to a fact.
FILLERS = word_set(
    "actually additionally again already also anyway both all certainly consequently currently definitely else "
    "eventually ever exactly finally furthermore however indeed just later meanwhile moreover nevertheless please "
    "presently really respectively so still subsequently then therefore thus too ultimately well yet"
)
_MODALS: dict[str, Modality] = {"may": "possible", "might": "possible", "could": "possible", "would": "conditional"}
_HEARSAY = word_set("allege appear believe claim presume report repute rumor rumour say seem suppose suspect think")
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does"}


@dataclass(slots=True)
class Predicate:
    words: list[str]
    lemma: str
    holds: bool = True
    passive: bool = False
    modality: Modality = "asserted"
    change: Change | None = None

    def take_adverb(self, phrase: Words) -> bool:
        """Absorb a phrase that is about the whole clause, such as "no longer". False if it is not one."""
        adverb = " ".join(norms(phrase))
        if adverb in ("no longer", "no more"):
            self.holds, self.change = False, "no longer"
        elif adverb in ("anymore", "any more", "any longer"):
            self.change = "no longer"
        elif adverb in ("now", "instead", "nowadays", "from now on"):
            self.change = "instead" if adverb == "instead" else self.change or "now"
        elif adverb in NEGATIONS or adverb == "neither":
            self.holds = not self.holds
        else:
            return adverb in FILLERS or adverb in ("as well", "at all", "either", "of course", "in fact", "no", "yes")
        return True


def predicate_of(verbs: Words) -> Predicate:
    predicate = Predicate([], "")
    kept: Words = []
    i = 0
    while i < len(verbs):
        pair = norms(verbs[i : i + 2])
        # After "to", a "not" is the infinitive's own: "decided to not go".
        is_own = "to" in norms(kept) or (pair == ["not", "to"] and kept[-1].norm not in AUXILIARIES)
        if pair == ["not", "only"] or (pair[0] == "no" and predicate.take_adverb(verbs[i : i + 2])):
            i += 1
        elif is_own or not predicate.take_adverb(verbs[i : i + 1]):
            kept.append(verbs[i])
        i += 1
    chain = [word for word in kept if _is_verb(word)] or kept[-1:]
    if not chain:
        return predicate
    predicate.words = _worded(kept, chain)
    main = [word for word in chain[:-1] if word.norm not in AUXILIARIES] + chain[-1:]
    particle = [kept[-1].norm] if kept[-1] is not chain[-1] and not kept[-1].norm.endswith("ly") else []
    predicate.lemma = " ".join([*(_base(word, chain) for word in main), *particle])
    last = chain[-1]
    predicate.passive = len(chain) > 1 and chain[-2].norm in BE and not last.norm.endswith("ing")
    is_hearsay = len(main) > 1 and main[0].base in _HEARSAY
    predicate.modality = "reported" if is_hearsay else _MODALS.get(chain[0].norm, "asserted")
    if chain[0].norm == "could" and not predicate.holds:
        predicate.modality = "asserted"  # "could not" tells what happened
    return predicate


def _is_verb(word: Word) -> bool:
    if word.is_verb or word.norm in AUXILIARIES:
        return True
    return bool(word.forms) and not word.is_adverb and word.tag != "RP" and word.norm not in ("best", "last", "up")


def _base(word: Word, chain: Words) -> str:
    position = chain.index(word)
    before = chain[position - 1].norm if position else ""
    if before in BE | lexicon.HAVE and "participle" in word.forms:
        return word.forms["participle"]
    return word.forms["base"] if before and "base" in word.forms else word.base


def _worded(kept: Words, chain: Words) -> list[str]:
    """As a statement about one thing words it: "did ... build" is "built", and "speak" is "speaks"."""
    spellings = {word: word.norm for word in kept}
    first = chain[0]
    if first.norm in DO and len(chain) > 1:
        del spellings[first]
        spellings[chain[1]] = lexicon.inflect(_base(chain[1], chain), "past" if first.norm == "did" else "singular")
    elif first.norm in _SINGULAR:
        spellings[first] = _SINGULAR[first.norm]
    elif "base" in first.forms and ("past" not in first.forms or first.tag in ("VB", "VBP")):
        spellings[first] = lexicon.inflect(first.norm, "singular")
    return list(spellings.values())
