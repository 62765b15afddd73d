"""A clause's words, sorted into its subject, its verbs and its other phrases."""

from dataclasses import dataclass, field
from itertools import pairwise

from askback.language import lexicon
from askback.language.clause import Modality
from askback.language.lexicon import BE, DETERMINERS, DO, HAVE, MODALS, PARTICLES, word_set
from askback.language.reading.words import Word, Words, norms, text_of, trimmed
from askback.language.times import is_time

SUBORDINATORS = word_set("although because if once though unless when whenever where whereas whether while whilst")
COMPOUND_MARKERS = frozenset(
    tuple(marker.split())
    for marker in (
        "according to, ahead of, along with, apart from, as if, as of, as long as, as part of, as well as, away from, "
        "because of, close to, due to, even if, even though, in addition to, in case of, in front of, in order to, "
        "in place of, instead of, next to, only if, other than, out of, prior to, rather than, so that, thanks to, "
        "together with"
    ).split(", ")
)
_CLAUSE_ADVERBS = word_set("not never longer now also still already currently often always sometimes usually once")
_SCENE = word_set("in at on during since after before until")
_WHOLE_PHRASES = word_set("dobj dative oprd attr acomp xcomp ccomp advcl advmod npadvmod neg")
_FREE_ADVERBS = word_set("now instead anymore too yesterday today tomorrow again")


@dataclass(slots=True)
class Frame:
    subject: Words
    verbs: Words  # auxiliaries, adverbs, the verb, its particle, and any "to" and verb that follow it
    phrases: list[Words] = field(default_factory=list)
    modality: Modality = "asserted"
    confidence: float = 1.0


def frame_of(subject: Words, predicate: Words, lead: Words | None = None) -> Frame:
    """From a clause in a statement's order. `lead` came before the subject: "In 1990"."""
    end = verbs_end(predicate)
    return Frame(trimmed(subject), predicate[:end], phrases_of(predicate[end:]) + phrases_of(lead or []))


def verbs_end(words: Words) -> int:
    """How many of the words, which begin with a verb or its adverbs, are the verb group."""
    end = _skip_adverbs(words, 0) + 1
    while end < len(words):
        last, ahead = words[end - 1], _skip_adverbs(words, end)
        if last.norm in ("not", "never") or (ahead < len(words) and _continues(last, words[ahead:])):
            end = ahead + 1
        elif words[end].tag == "CC" and end + 1 < len(words) and words[end + 1].is_verb and not last.is_auxiliary:
            end += 2  # "designed and built"
        elif words[end].norm == "to" and _is_infinitive(words[end + 1 :]):
            end = _skip_adverbs(words, end + 1) + 1
        elif (words[end].norm in PARTICLES or _is_tagged_particle(words, end)) and norms(words[end : end + 2]) not in (
            ["out", "of"],
            ["away", "from"],
        ):
            return end + (words[end].tag == "RP" or words[end].norm != "off")
        elif last.norm in BE and ahead > end:
            return _after_clause_adverbs(words, end, ahead)
        else:
            break
    return min(end, len(words))


def _is_tagged_particle(words: Words, i: int) -> bool:
    return words[i].tag == "RP" and i + 1 < len(words) and not words[i + 1].asks and words[i].norm != "in"


def _after_clause_adverbs(words: Words, start: int, end: int) -> int:
    """The adverbs after "be" are the verb's in "is not usually a problem", but "very" is not in "is very red"."""
    following = words[end]
    if following.is_preposition or following.norm in DETERMINERS or following.asks or following.is_nominal:
        return end if words[end - 1].norm.endswith("ly") or words[end - 1].norm in _CLAUSE_ADVERBS else start
    return max((i + 1 for i in range(start, end) if words[i].norm in _CLAUSE_ADVERBS), default=start)


def _skip_adverbs(words: Words, i: int) -> int:
    while i < len(words) - 1 and _is_verbs_adverb(words[i], words[i + 1]):
        i += 1
    return i


def _is_verbs_adverb(word: Word, following: Word) -> bool:
    if word.norm == "no" or word.norm == "longer":
        return word.norm == "longer" or following.norm == "longer"
    return word.is_adverb or (word.norm in ("first", "best", "last", "both", "all") and bool(following.forms))


def _continues(auxiliary: Word, rest: Words) -> bool:
    """Whether the next word is the verb that an auxiliary calls for."""
    word = rest[0]
    if word.is_blank:
        return False
    if auxiliary.norm in MODALS:
        return word.is_verb or "base" in word.forms
    if auxiliary.norm in DO:
        return word.is_verb or ("base" in word.forms and auxiliary.dep == "aux")
    modifies_noun = len(rest) > 1 and word.dep in ("amod", "compound") and word.head is rest[1]
    if auxiliary.norm in HAVE:
        return word.can_be_participle and not modifies_noun and not (word.is_nominal and "base" in word.forms)
    if auxiliary.norm in BE and not modifies_noun:
        return word.tag == "VBG" or word.norm == "being" or (word.can_be_participle and word.tag != "NN")
    return False


def _is_infinitive(words: Words) -> bool:
    word = words[_skip_adverbs(words, 0)] if words else None
    if word is None or word.is_blank:
        return False
    return word.tag == "VB" or ("base" in word.forms and not lexicon.is_noun(word.norm) and word.tag != "JJ")


def phrases_of(words: Words) -> list[Words]:
    """Cut what follows a verb into its object, its prepositional phrases and so on. No word is lost."""
    phrases: list[Words] = []
    inside = set(words)
    for i, word in enumerate(words):
        if not phrases or (not word.is_punctuation and _starts_phrase(words, i, phrases[-1], inside)):
            phrases.append([])
        phrases[-1].append(word)
    return [phrase for phrase in map(trimmed, phrases) if phrase]


def marker_length(phrase: Words) -> int:
    """How many words at its start mark a phrase: none for an object, two for "because of rain"."""
    for length in (3, 2):
        if tuple(norms(phrase[:length])) in COMPOUND_MARKERS and len(phrase) >= length:
            return length
    first = phrase[0]
    is_rough_number = first.norm in ("about", "around", "over", "under") and first.dep in ("advmod", "quantmod")
    is_marker = first.is_preposition or first.norm in SUBORDINATORS or first.norm in ("including", "and", "but")
    return int(is_marker and not is_rough_number and not first.asks)


def _starts_phrase(words: Words, i: int, current: Words, inside: set[Word]) -> bool:
    word, before = words[i], words[i - 1]
    if len(current) <= marker_length([*current, *words[i : i + 2]]) or not word.spaced:
        return False
    if before.tag in ("CC", "POS", "PRP$", "HYPH") or (
        before.norm in DETERMINERS - {"this", "that"} and not before.asks
    ):
        return False
    is_gap = word.is_blank and word.head is None
    if is_gap or (before.is_preposition and before.tag != "RP"):
        return not before.is_preposition
    top = _top(word, inside)
    is_clause = any(earlier.is_verb and earlier.dep != "amod" for earlier in current)
    is_outside = top.head not in current and top not in before.ancestors()
    if word.norm in _FREE_ADVERBS or (before.norm in _FREE_ADVERBS and len(current) == 1):
        return is_outside or not is_clause
    if word.tag == "CC":
        return is_outside and i + 1 < len(words) and words[i + 1].is_verb
    if marker_length(words[i:]) and word.norm != "of":
        is_bound = word.norm in ("than", "per") or _is_inside_a_name(words, i)
        return not is_bound and (is_outside or (not is_clause and _sets_the_scene(words[i:], current)))
    if word.norm == "of":
        return False
    if before.is_blank and before.head is None:
        return not word.is_finite  # "What does Ada think is wrong?"
    if marker_length(current) and before.text != "," and top.dep in ("dobj", "attr", "oprd") and word.is_nominal:
        return False  # no object comes after a prepositional phrase
    return is_outside and (top.dep in _WHOLE_PHRASES or before.text == ",") and not _is_one_noun(before, word, top)


def _top(word: Word, inside: set[Word]) -> Word:
    """The head of the largest phrase that a word begins."""
    while word.head in inside and word.head and word.head.position > word.position:
        word = word.head
    return word


def _is_one_noun(before: Word, word: Word, top: Word) -> bool:
    """A misread verb leaves a noun's modifiers hanging loose."""
    return before.dep in ("amod", "compound", "nummod", "nmod", "det") and top.dep not in ("advmod", "npadvmod")


def _is_inside_a_name(words: Words, i: int) -> bool:
    """ "Centre for Disease Control"."""
    is_between = i + 1 < len(words) and words[i - 1].is_proper and words[i + 1].is_proper
    return is_between and words[i].norm in ("for", "upon") and words[i].head is words[i - 1]


def _sets_the_scene(phrase: Words, current: Words) -> bool:
    """Whether a phrase that the parser hung on a noun belongs to the verb: "born in Lyon in 1990"."""
    if len(phrase) > 1 and phrase[1].is_blank:
        return True
    if any(word.tag in ("JJS", "RBS") or word.norm in ("first", "last", "only") for word in current):
        return False  # "has the best bread in Cork"
    if phrase[0].norm == "by" and len(phrase) > 1 and phrase[1].is_proper:
        return current[-1].is_proper or current[-1].tag == "CD"
    if phrase[0].norm == "to":
        return current[0].norm == "from"
    if phrase[0].norm not in _SCENE:
        return False
    ends = (i for i, (_, word) in enumerate(pairwise(phrase), 1) if word.is_preposition)
    is_date = is_time(text_of(phrase[1 : next(ends, len(phrase))]))
    return is_date or current[-1].is_proper or current[-1].tag == "CD" or not marker_length(current)
