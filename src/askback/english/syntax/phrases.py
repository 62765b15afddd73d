"""Cuts what follows a verb into its object, its prepositional phrases and so on."""

from askback.english import lexicon
from askback.english.lexicon import DETERMINERS, word_set
from askback.english.syntax.words import Word, Words, norms, text_of, trimmed
from askback.english.times import is_time

SUBORDINATORS = word_set("although because if once though unless when whenever where whereas whether while whilst")
_COMPOUND_MARKERS = frozenset(
    tuple(marker.split())
    for marker in [
        "according to",
        "ahead of",
        "along with",
        "apart from",
        "as if",
        "as of",
        "as long as",
        "as part of",
        "as well as",
        "away from",
        "because of",
        "close to",
        "due to",
        "even if",
        "even though",
        "in addition to",
        "in case of",
        "in contrast to",
        "in front of",
        "in order to",
        "in place of",
        "in regard to",
        "in response to",
        "in terms of",
        "inside of",
        "instead of",
        "next to",
        "only if",
        "other than",
        "out of",
        "outside of",
        "prior to",
        "rather than",
        "so that",
        "thanks to",
        "together with",
    ]
)
_SCENE = word_set("in at on during since after before until")
_WHOLE_PHRASES = word_set("dobj dative oprd attr acomp xcomp ccomp advcl advmod npadvmod neg")
_FREE_ADVERBS = word_set("now instead anymore too yesterday today tomorrow again")


def phrases_of(words: Words) -> list[Words]:
    """No word is lost, however wrong the tree."""
    phrases: list[Words] = []
    for i, word in enumerate(words):
        if not phrases or (not _must_go_on(words, i, phrases[-1]) and _starts_a_phrase(words, i, phrases[-1])):
            phrases.append([])
        phrases[-1].append(word)
    return [phrase for phrase in map(trimmed, phrases) if phrase]


def marker_length(phrase: Words) -> int:
    """How many words at its start mark a phrase: none for an object, two for "because of rain"."""
    first, opening = phrase[0], tuple(norms(phrase[:3]))
    for length in (3, 2):
        if len(opening) >= length and opening[:length] in _COMPOUND_MARKERS:
            return length
    is_rough = first.norm in ("about", "around", "over", "under") and first.dep in ("advmod", "quantmod")
    is_marker = first.is_preposition or first.norm in SUBORDINATORS or first.norm in ("including", "and", "but")
    return int(is_marker and not is_rough and opening[:2] not in (("at", "least"), ("at", "most")))


def _must_go_on(words: Words, i: int, current: Words) -> bool:
    word, before = words[i], words[i - 1]
    if word.is_punctuation or not word.spaced or word.norm in ("of", "than", "per"):
        return True
    if len(current) <= marker_length([*current[:3], *words[i : i + 2]]):
        return True
    is_open = before.tag in ("CC", "POS", "PRP$", "HYPH") or before.norm in DETERMINERS - {"this", "that"}
    is_contrast = before.norm == "not" or (word.norm == "not" and before.text == ",")  # "in Cork, not in Oslo"
    return is_open or is_contrast or (before.is_preposition and before.tag != "RP")


def _starts_a_phrase(words: Words, i: int, current: Words) -> bool:
    word, before = words[i], words[i - 1]
    if _is_a_gap(word):
        return True
    top = _top(word, words)
    is_outside = top.head not in current and top not in before.ancestors()
    is_in_a_clause = any(earlier.is_verb and earlier.dep != "amod" for earlier in current)
    if word.norm in _FREE_ADVERBS or (before.norm in _FREE_ADVERBS and len(current) == 1):
        return is_outside or not is_in_a_clause
    if word.tag == "CC":
        return is_outside and i + 1 < len(words) and words[i + 1].is_verb
    if marker_length(words[i : i + 3]):
        is_the_verbs = is_outside or (not is_in_a_clause and _sets_the_scene(words[i:], current))
        return is_the_verbs and not _is_inside_a_name(words, i)
    if _is_a_gap(before):
        return not word.is_finite  # "What does Ada think is wrong?"
    if before.text == ",":
        return is_outside
    return is_outside and top.dep in _WHOLE_PHRASES and not _is_one_noun(current, word, top)


def _is_a_gap(word: Word) -> bool:
    """A blank that was moved here, and so is no part of the tree."""
    return word.is_blank and word.head is None


def _top(word: Word, words: Words) -> Word:
    """The head of the largest phrase that a word begins."""
    while word.head and word.head.position > word.position and word.head in words:
        word = word.head
    return word


def _is_one_noun(current: Words, word: Word, top: Word) -> bool:
    """A misread verb leaves a noun's modifiers hanging loose, and no object comes after a prepositional phrase."""
    if current[-1].is_proper and word.is_proper and not current[-1].is_name and top.dep not in ("npadvmod", "oprd"):
        return True  # "Jean-Luc Moreau"
    if marker_length(current) and top.dep in ("dobj", "attr", "oprd") and word.is_nominal:
        return True
    return current[-1].dep in ("amod", "compound", "nummod", "nmod", "det") and top.dep not in ("advmod", "npadvmod")


def _is_inside_a_name(words: Words, i: int) -> bool:
    """ "Centre for Disease Control", "the War on Drugs"."""
    before, after = words[i - 1], [word for word in words[i + 1 : i + 3] if word.norm != "the"][:1]
    if not (before.is_proper and after and after[0].is_proper and words[i].norm in ("for", "on", "upon", "against")):
        return False
    is_noun = lexicon.is_noun(before.text.lower()) and "the" in norms(words[max(i - 4, 0) : i])
    return not is_time(after[0].text) and (is_noun or (words[i].head is before and words[i].norm != "on"))


def _sets_the_scene(phrase: Words, current: Words) -> bool:
    """Whether a phrase that the parser hung on a noun belongs to the verb: "born in Lyon in 1990"."""
    marker, *rest = phrase
    follows_a_name = current[-1].is_proper or current[-1].tag == "CD"
    if rest and rest[0].is_blank:
        return True
    if any(word.tag in ("JJS", "RBS") or word.norm in ("first", "last", "only") for word in current):
        return False  # "has the best bread in Cork"
    if marker.norm == "by":
        return follows_a_name and bool(rest) and rest[0].is_proper
    if marker.norm == "to":
        return current[0].norm == "from"
    end = next((i for i, word in enumerate(rest) if word.is_preposition), len(rest))
    return marker.norm in _SCENE and (follows_a_name or not marker_length(current) or is_time(text_of(rest[:end])))
