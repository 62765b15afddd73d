"""Undoes a question's inversion: finds where the subject ends, and where the blank belongs.

It goes by the grammar of questions and by what each word can be. The parser only breaks ties, since it often takes
the verb after "did", or a last participle, for a noun.
"""

from askback.language import lexicon
from askback.language.lexicon import BE, DETERMINERS, DO, HAVE, MODALS, word_set
from askback.language.reading.frames import SUBORDINATORS, verbs_end
from askback.language.reading.words import Word, Words

NAMING = word_set("call name consider deem dub term title nickname label rename elect appoint declare entitle crown")
_THINKING = word_set("say think believe claim feel argue state suggest find hope fear conclude decide estimate predict")
_RELATIVES = word_set("that who whom which whose where when")
_NO_OBJECT = word_set("want try attempt need plan hope begin start continue decide agree refuse fail seek intend have")


def main_verb(auxiliary: Word, rest: Words) -> int | None:
    """Where, in the words after an inverted auxiliary, the verb that it belongs to is."""
    scores = {i: _likelihood(auxiliary, rest, i) for i in range(1, len(rest)) if _fits(auxiliary, rest[i])}
    best = max(scores, key=lambda i: scores[i], default=None)
    least = -3 if auxiliary.norm in DO | MODALS else 0
    return best if best is not None and scores[best] > least else None


def _fits(auxiliary: Word, word: Word) -> bool:
    if auxiliary.norm in DO | MODALS:
        return "base" in word.forms or word.is_verb
    return word.can_be_participle or (auxiliary.norm in BE and word.norm.endswith("ing") and "gerund" in word.forms)


def _likelihood(auxiliary: Word, rest: Words, i: int) -> float:
    word, before = rest[i], rest[i - 1]
    following = rest[i + 1] if i + 1 < len(rest) else None
    score = 2.0 * word.is_verb + 1.5 * (auxiliary.head is word) + (not lexicon.is_noun(word.norm)) - 0.15 * i
    is_determiner = before.norm in DETERMINERS - {"this", "that", "these", "those", "all", "both", "her"}
    if is_determiner or before.tag == "POS" or before.is_preposition or before.is_auxiliary or before.tag == "CC":
        score -= 7
    elif before.tag.startswith("JJ") and before.norm not in ("first", "last", "best", "most") and not before.is_proper:
        score -= 1.5
    if _is_in_a_clause(rest, i):
        score -= 2 if auxiliary.norm in DO | MODALS else 6
    if auxiliary.norm in DO | MODALS:
        score -= 3 * ("base" not in word.forms and bool(word.forms))
        score -= 1.5 * (following is not None and following.norm == "of")
        score -= 3 * (following is not None and "base" in following.forms and following.is_verb and word.base != "help" and not word.is_auxiliary)
    else:
        score -= 4 * (word.dep == "amod" and following is not None and following.is_nominal and not following.is_proper)
        score -= 2.5 * (not word.is_verb and ("base" in word.forms or "gerund" in word.forms) and following is not None)
        score -= 1.5 * ("gerund" in word.forms)
    return score + (following is None or following.norm in DETERMINERS) + 0.5 * (before.is_nominal or before.is_adverb) + 1


def _is_in_a_clause(rest: Words, i: int) -> bool:
    """Whether a word comes after a "that" or a "when" whose own verb has not been seen."""
    for word in reversed(rest[:i]):
        if word.norm in _RELATIVES | SUBORDINATORS and word.tag != "DT":
            return True
        if word.is_verb and not word.is_auxiliary:
            return False
    return False


def subject_end(rest: Words, verb: int) -> int:
    """The adverbs before a verb are not the subject's."""
    while verb > 1 and (rest[verb - 1].is_adverb or rest[verb - 1].norm in ("first", "no", "longer", "best")):
        verb -= 1
    return verb


def complement_start(rest: Words) -> int | None:
    """Where the subject of "be" ends: after "Odile" in "Is Odile a citizen of France?"."""
    if len(rest) < 2:
        return None
    if rest[0].norm in lexicon.PRONOUNS - {"this", "that", "these", "those", "her"} or rest[0].norm == "there":
        return 1
    open_ends = [i for i in range(1, len(rest)) if _can_end_a_noun(rest[i - 1])]
    tests = (
        lambda i: rest[i].norm in DETERMINERS - {"that"} or rest[i].is_adverb or rest[i].norm in ("part", "one"),
        lambda i: _is_adjective(rest, i),
        lambda i: rest[i].is_preposition and rest[i].norm != "of",
        lambda i: rest[i - 1].is_proper and (not rest[i].is_proper or rest[i - 1].is_name) and rest[i].is_nominal,
        lambda i: i + 1 < len(rest) and rest[i + 1].tag == "POS",
        lambda i: rest[i].is_proper != rest[i - 1].is_proper and rest[i].norm != "of" and rest[i].tag != "POS",
    )
    return next((i for test in tests for i in open_ends if test(i)), len(rest) - 1)


def _can_end_a_noun(word: Word) -> bool:
    is_open = word.norm in DETERMINERS - {"this", "that"} or word.is_preposition or word.tag in ("CC", "POS", ",")
    return not is_open and not word.is_verb or word.tag == "VBG"


def _is_adjective(rest: Words, i: int) -> bool:
    """An adjective with no noun after it."""
    word = rest[i]
    ends = i + 1 == len(rest) or rest[i + 1].is_preposition
    return ends and not word.is_proper and (word.tag.startswith("JJ") or (lexicon.is_adjective(word.norm) and rest[i - 1].is_proper))


def stranded(words: Words) -> int | None:
    """Where the object of a preposition is missing: "What is it made of?", "Who did Ada write to in May?"."""
    for i in range(len(words) - 1, -1, -1):
        word = words[i]
        if not word.is_preposition or word.tag == "RP" or (i and word.norm in ("before", "since", "inside", "outside")):
            continue
        if i + 1 == len(words):
            return i + 1
        following = words[i + 1]
        is_pair = (word.norm, following.norm) in _PAIRED or following.norm == "of" or following.dep in ("advmod", "quantmod")
        is_closed = following.is_preposition or following.text == "," or following.norm in SUBORDINATORS | {"according"}
        if is_closed and not is_pair and word.norm not in ("off", "around", "along", "about", "over") or following.norm in ("today", "now"):
            return i + 1
    return None


_PAIRED = {("from", "within"), ("as", "to"), ("on", "to"), ("in", "to"), ("from", "outside")}


def object_gap(predicate: Words) -> int:
    """Where a missing object belongs, in words that begin with the verb group."""
    end = verbs_end(predicate)
    verb = next((word for word in reversed(predicate[:end]) if word.is_verb or word.forms), predicate[end - 1])
    rest = predicate[end:]
    if not rest:
        return end
    has_object = not (rest[0].is_preposition or rest[0].is_adverb or rest[0].is_punctuation or rest[0].norm in SUBORDINATORS)
    if "to" in (word.norm for word in predicate[:end]) and has_object and verb.base not in NAMING:
        first = next(word for word in predicate if word.forms and not word.is_auxiliary or word.norm == "to")
        if first.base not in _NO_OBJECT:  # "What did Ada use to open it?"
            return next(i for i, word in enumerate(predicate) if word.norm == "to")
    if not has_object or rest[0].is_finite or rest[0].dep == "npadvmod" or rest[0].norm in ("each", "every", "that"):
        return end
    # The object is there, so the gap is further on: "What did Ada ask Bo to buy?", "What did Ada call Bo?".
    for i in range(len(predicate) - 1, end, -1):
        is_last = i + 1 == len(predicate) or predicate[i + 1].is_preposition
        if predicate[i].is_verb and is_last and (predicate[i - 1].norm == "to" or verb.base in _THINKING):
            return i + 1
    return next((i for i in range(end + 1, len(predicate)) if _ends_object(predicate[i], verb)), len(predicate))


def _ends_object(word: Word, verb: Word) -> bool:
    return word.norm in SUBORDINATORS or (word.is_preposition and word.norm != "of" and word.head is verb)


def is_subject_question(auxiliary: Word, rest: Words) -> bool:
    """Whether a verb follows the auxiliary at once, so that nothing was inverted: "What was built in 1900?"."""
    ahead = next((i for i, word in enumerate(rest) if not word.is_adverb), None)
    if ahead is None:
        return True
    word = rest[ahead]
    if auxiliary.norm in DO:
        return ahead > 0 and word.tag == "VB"
    if auxiliary.norm in MODALS:
        is_noun = not word.is_verb and main_verb(auxiliary, rest) is not None
        return "base" in word.forms and not is_noun
    following = rest[ahead + 1] if ahead + 1 < len(rest) else None
    modifies = following is not None and following.tag in ("NN", "NNS") and word.base not in NAMING
    if auxiliary.norm in HAVE:
        return word.can_be_participle and not (modifies and word.dep == "amod")
    return (word.can_be_participle and word.tag != "NN" or word.tag == "VBG") and not (modifies and word.dep in ("amod", "compound"))
