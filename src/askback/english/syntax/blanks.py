"""Finds a question's blank: which of its words asks, and how far its phrase runs."""

from typing import cast

from askback.english import lexicon, times
from askback.english.clause import Asks
from askback.english.lexicon import DETERMINERS, DO, FINITE_AUXILIARIES, QUESTION_WORDS, word_set
from askback.english.syntax.words import RELATIVES, Word, Words, norms, text_of

KINDS = word_set("kind kinds type types sort sorts form forms style")
_ADVERBS = word_set("when where why how")
TIME_NOUNS = word_set(times.UNITS + " years months days dates decades age")


def question_word(words: Words) -> int | None:
    """Where the word that asks is. Others only join clauses: "When it rains, what floods?"."""
    found = [i for i, word in enumerate(words) if word.norm in QUESTION_WORDS]
    scores = {i: _likelihood(words, i) for i in found}
    best = max(found, key=lambda i: scores[i], default=None)
    return best if best is not None and scores[best] > 0 else None


def _likelihood(words: Words, i: int) -> int:
    """From 0, for a word that cannot be the one that asks, to 9."""
    word = words[i]
    following = next((later for later in words[i + 1 :] if later.norm not in ("else", "exactly")), None)
    opens = all(earlier.is_preposition or earlier.is_adverb or earlier.tag == "CC" for earlier in words[:i])
    is_inverted = following is not None and following.norm in FINITE_AUXILIARIES
    if opens:
        return 9 if word.norm not in ("when", "where") or is_inverted else 1
    if following is None:
        return 7
    if words[0].norm in FINITE_AUXILIARIES:
        return 0  # "Is Ada the one who called?"
    before = words[i - 2] if i > 1 and words[i - 1].is_preposition else words[i - 1]
    after_comma = before.text in (",", ":")
    if word.norm == "what" or (word.norm == "how" and following.norm in ("many", "much", "long")):
        return 8 if after_comma else 6
    if word.norm in _ADVERBS:
        return 5 if is_inverted else 2 if word.norm == "how" or following.is_preposition else 0
    if word.norm in ("which", "whose") and not following.is_verb and following.norm not in DETERMINERS:
        return 5 if after_comma or not words[i - 1].is_nominal else 2
    return 4 if after_comma else 3 if not words[i - 1].is_nominal else 1


def first_verb(words: Words, start: int) -> int | None:
    """Where the finite verb after a leading question word is: "has" in "Which city built by Rome has walls?"."""
    if words[start].norm in ("who", "whom") and start + 1 < len(words) and words[start + 1].forms:
        return start + 1
    candidates = _outside_relative_clauses(words, start + 1)
    auxiliary = next((i for i in candidates if words[i].norm in FINITE_AUXILIARIES and words[i].is_auxiliary), None)
    verb = next((i for i in candidates if _is_main_verb(words, i)), None)
    if auxiliary is not None and (verb is None or auxiliary <= verb or _only_modifies(words, verb, auxiliary)):
        return auxiliary
    if verb is not None:
        return verb
    guesses = [i for i in range(start + 1, len(words)) if _could_be_finite(words, i)]
    return max(guesses, key=lambda i: _verb_likelihood(words, i), default=None)


def _outside_relative_clauses(words: Words, start: int) -> list[int]:
    """The positions from `start` on, less each relative word and the verbs that follow it."""
    positions, in_relative = [], False
    for i in range(start, len(words)):
        word = words[i]
        if word.norm in RELATIVES and word.tag != "DT":
            in_relative = True
        elif in_relative and word.is_verb:
            in_relative = word.is_auxiliary and i + 1 < len(words) and (words[i + 1].is_verb or words[i + 1].is_adverb)
        elif not in_relative:
            positions.append(i)
    return positions


def _is_main_verb(words: Words, i: int) -> bool:
    word = words[i]
    is_tensed = word.is_finite or (word.tag in ("VB", "VBN") and word.dep == "ROOT" and _could_be_finite(words, i))
    before_a_noun = i + 1 < len(words) and words[i + 1].tag.startswith("NN")
    if words[i - 1].norm == "which" and word.can_be_participle and before_a_noun:
        return False  # "Which elected official ..."
    return is_tensed and word.dep != "amod" and words[i - 1].norm not in ("to", "of", "the", "a", "many")


def _only_modifies(words: Words, verb: int, auxiliary: int) -> bool:
    """Whether what was tagged as a verb is the noun's: "What awards did ...", "What team based in Cork has ..."."""
    between = words[verb + 1 : auxiliary]
    is_inverted = words[auxiliary].dep == "aux" and norms(words[auxiliary + 1 : auxiliary + 2]) != ["not"]
    if not between or (words[auxiliary].norm in DO and is_inverted):
        return True
    is_joined = any(word.tag in ("CC", "WRB") or word.dep == "mark" for word in between)
    return words[verb].can_be_participle and between[0].is_preposition and not is_joined


def _could_be_finite(words: Words, i: int) -> bool:
    before = words[i - 1]
    if before.norm in DETERMINERS or before.is_preposition or before.tag == "POS" or before.norm in ("many", "much"):
        return False
    is_plural = "base" in words[i].forms and before.is_nominal and i + 1 < len(words) and words[i + 1].norm != "of"
    return is_plural or bool(words[i].forms.keys() & {"past", "singular"})


def _verb_likelihood(words: Words, i: int) -> int:
    following = words[i + 1] if i + 1 < len(words) else None
    has_object = following is not None and (following.norm in DETERMINERS or following.is_proper)
    is_owner = following is not None and following.norm == "of"
    return 2 * (not lexicon.is_noun(words[i].norm)) + 2 * has_object + words[i - 1].is_nominal - 3 * is_owner


def phrase_end(words: Words, start: int) -> int:
    """Where a question's phrase ends when it stands in place: "in what year", "what kind of skeleton"."""
    end = start + 1
    if words[start].norm in ("who", "whom", "when", "where", "why"):
        return end
    if words[start].norm == "how":
        end += end < len(words) and words[end].tag.startswith(("JJ", "RB"))
    while end < len(words):
        word = words[end]
        is_modifier = word.tag in ("VBN", "VBG", "VBD") and word.dep == "amod"
        is_misread = word is words[-1] and word.is_verb and words[start].norm != "what"
        is_of_a_kind = word.norm == "of" and words[end - 1].norm in KINDS
        if not (word.tag.startswith(("NN", "JJ", "CD", "HYPH")) or is_modifier or is_misread or is_of_a_kind):
            break
        end += 1
    return end


def asks_for_a_time(blank: Word) -> bool:
    """ "What year", with no preposition, means "when"."""
    return blank.asks in ("what", "which") and blank.text.lower().rpartition(" ")[2] in TIME_NOUNS


def blank_for(phrase: Words) -> Word:
    """One word to stand for a question's phrase. Its text is the noun asked for."""
    first, *noun = phrase
    asks = "who" if first.norm == "whom" else first.norm
    if asks == "how" and noun and noun[0].norm in ("many", "much"):
        asks = f"how {noun.pop(0).norm}"
    noun = [word for word in noun if word.norm not in ("else", "exactly")]
    return Word(text_of(noun), "", tag="RB" if asks in _ADVERBS else "NNP", asks=cast(Asks, asks))
