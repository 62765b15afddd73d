"""A clause's words, sorted into its subject, its verbs and its other phrases."""

from dataclasses import dataclass, field

from askback.english import lexicon
from askback.english.clause import Modality
from askback.english.lexicon import BE, DETERMINERS, DO, HAVE, MODALS, PARTICLES, word_set
from askback.english.syntax.phrases import marker_length, phrases_of
from askback.english.syntax.words import NEGATIONS, Word, Words, trimmed

_WITH_TO = word_set("assign attach belong connect contribute lead link listen marry move refer relate report switch")
_CLAUSE_ADVERBS = NEGATIONS | word_set("now also still already currently often always sometimes usually once")


@dataclass(slots=True)
class Frame:
    subject: Words
    verbs: Words  # auxiliaries, adverbs, the verb, its particle, and any "to" and verb that follow it
    phrases: list[Words] = field(default_factory=list)
    modality: Modality = "asserted"
    confidence: float = 1.0


def frame_of(subject: Words, predicate: Words, lead: Words | None = None) -> Frame:
    """From a clause in a statement's order. `lead` came before the subject: "In 1990"."""
    subject = trimmed(subject)
    while len(subject) > 1 and subject[-1].norm in _CLAUSE_ADVERBS:  # however it was parsed, a "not" is never lost
        predicate = [subject.pop(), *predicate]
    end = verbs_end(predicate)
    return Frame(subject, predicate[:end], phrases_of(predicate[end:]) + phrases_of(lead or []))


def verbs_end(words: Words) -> int:
    """How many of the words, which begin with a verb or its adverbs, are the verb group."""
    end = _skip_adverbs(words, 0) + 1
    while end < len(words):
        last, word, ahead = words[end - 1], words[end], _skip_adverbs(words, end)
        if _continues(last, words[ahead:]):
            end = ahead + 1
        elif word.tag == "CC" and end + 1 < len(words) and words[end + 1].is_verb and not last.is_auxiliary:
            end += 2  # "designed and built"
        elif word.norm == "to" and _is_infinitive(words[end + 1 :], last):
            end = _skip_adverbs(words, end + 1) + 1
        elif _is_particle(words[end:], last):
            return end + 1
        elif last.norm in BE and ahead > end:
            return _after_clause_adverbs(words, end, ahead)
        else:
            return end + (word.norm == "not")
    return end


def _skip_adverbs(words: Words, i: int) -> int:
    while i < len(words) - 1 and _is_verbs_adverb(words[i], words[i + 1]):
        i += 1
    return i


def _is_verbs_adverb(word: Word, following: Word) -> bool:
    return (
        word.is_adverb
        or word.norm in _CLAUSE_ADVERBS
        or (word.norm in ("first", "best", "last", "both", "all") and bool(following.forms))
    )


def _continues(auxiliary: Word, rest: Words) -> bool:
    """Whether the next word is the verb that an auxiliary calls for."""
    word = rest[0]
    if word.is_blank:
        return False
    if auxiliary.norm in MODALS:
        return word.is_verb or "base" in word.forms
    if auxiliary.norm in DO:
        return word.is_verb or ("base" in word.forms and auxiliary.dep == "aux")
    if len(rest) > 1 and word.dep in ("amod", "compound") and word.head is rest[1]:
        return False  # "has limited funds"
    if auxiliary.norm in HAVE:
        return word.can_be_participle and not (word.is_nominal and "base" in word.forms)
    is_participle = word.tag == "VBG" or word.norm == "being" or (word.can_be_participle and word.tag != "NN")
    return auxiliary.norm in BE and is_participle


def _is_infinitive(words: Words, verb: Word) -> bool:
    """Whether the words after a verb and "to" are another verb's: "wants to swim", but not "listens to jazz"."""
    if not words or (verb.base in _WITH_TO and len(trimmed(words)) == 1):
        return False
    word = words[_skip_adverbs(words, 0)]
    return word.tag == "VB" or ("base" in word.forms and not lexicon.is_noun(word.norm) and word.tag != "JJ")


def _is_particle(words: Words, verb: Word) -> bool:
    """ "gave up" and "took place", but not "ran out of" or "fell off the wall"."""
    word = words[0]
    if marker_length(words) > 1:
        return False
    if word.norm in ("place", "part") and verb.base == "take":
        return True
    takes_the_blank = len(words) == 1 or words[1].asks is not None
    return word.norm in PARTICLES - {"off"} or (word.tag == "RP" and word.norm != "in" and not takes_the_blank)


def _after_clause_adverbs(words: Words, start: int, end: int) -> int:
    """The adverbs after "be" are the verb's in "is not usually a problem", but "very" is not in "is very red"."""
    following = words[end]
    is_noun_or_place = following.is_preposition or following.is_nominal or following.norm in DETERMINERS
    if is_noun_or_place and words[end - 1].norm.endswith("ly"):
        return end
    return max((i + 1 for i in range(start, end) if words[i].norm in _CLAUSE_ADVERBS), default=start)
