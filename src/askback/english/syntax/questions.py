"""Puts a question in a statement's order, with one word standing for its blank."""

import re
from dataclasses import replace

from askback.english.lexicon import BE, DO, FINITE_AUXILIARIES, HAVE, QUESTION_WORDS, word_set
from askback.english.syntax import be_questions, blanks, gaps, inversion, prose, repairs
from askback.english.syntax.phrases import marker_length
from askback.english.syntax.word_order import WordOrder, reading_of
from askback.english.syntax.words import Word, Words, norms, supplied, trimmed

_REQUESTS = word_set("name list give identify")
_POLITE = re.compile(
    r"(?:(?:can|could|would|will) you (?:please )?)?(?:tell|show) me|do you (?:happen to )?(?:know|remember)"
    r"|i (?:want|need|would like) to know|i wonder"
)
_OPENERS = word_set("and so but ok okay then please")
_ROUGHLY = word_set("about approximately around roughly")
_BEFORE_A_PREPOSITION = word_set("according prior due up out next")


def is_question(words: Words) -> bool:
    """By its mark or, if it has none, by how it begins."""
    said = [word.norm for word in words if word.text not in "\"')"]
    if not said or said[-1] == "?":
        return bool(said)
    first, second = [*said, ""][:2]
    if _embedded_question(words) is not None:
        return True
    if first in FINITE_AUXILIARIES:
        is_condition = first in ("had", "should", "were") and "," in said
        return not is_condition and (first, second) != ("do", "not")
    if first in ("when", "where"):
        return second in FINITE_AUXILIARIES
    return first in QUESTION_WORDS or (words[0].is_preposition and second in ("what", "which", "whom"))


def read_question(sentence: Words) -> WordOrder | None:
    words = trimmed(sentence)
    while words and (words[0].norm in _OPENERS or words[0].is_punctuation):
        words = words[1:]
    if len(words) < 2 or _asks_twice(words):
        return None
    if (asking := _embedded_question(words)) is not None:
        return _indirect(words[asking:])
    if words[0].norm in _REQUESTS and words[1].norm != "of":
        return _request(words[1 + (words[1].norm == "me") :])
    asking = blanks.question_word(words)
    if asking is None:
        return _yes_or_no(sentence, words)
    return _fronted(words, asking) or _in_place(sentence, words, asking)


def _embedded_question(words: Words) -> int | None:
    """Where the real question begins in "Can you tell me who built it?"."""
    start = next((i for i, word in enumerate(words[:8]) if word.norm in QUESTION_WORDS | {"if", "whether"}), 0)
    return start if len(words) > start + 2 and _POLITE.fullmatch(" ".join(norms(words[:start]))) else None


def _indirect(words: Words) -> WordOrder | None:
    """Its order is a statement's already: "where Odile lives", "whether Ada speaks Thai"."""
    if words[0].norm in ("if", "whether"):
        return _by_its_first_verb(words[1:], None)
    start = next((i for i in range(1, len(words)) if _begins_a_subject(words[i])), len(words))
    if any(word.is_finite or word.is_auxiliary for word in words[:start]) or start == len(words):
        return _fronted(words, 0)
    blank = blanks.blank_for(words[:start])
    return _by_its_first_verb([*words[start:], blank], blank)


def _begins_a_subject(word: Word) -> bool:
    return word.is_proper or word.tag in ("DT", "PRP", "PRP$")


def _asks_twice(words: Words) -> bool:
    """ "Who built it, and when did it open?" is no one statement."""
    said = norms(words)
    triples = zip(said, said[1:], said[2:], strict=False)
    return any(a == "and" and b in QUESTION_WORDS and c in DO for a, b, c in triples) and said[0] in QUESTION_WORDS


def _request(rest: Words) -> WordOrder | None:
    """ "Name a river in Spain" asks what is one."""
    if not rest:
        return None
    blank = Word("", "", tag="NNP", asks="what")
    is_plural = rest[0].norm not in ("a", "an", "one") and any(word.tag == "NNS" for word in rest[:4])
    be = supplied("are", "VBP") if is_plural else supplied("is", "VBZ")
    return reading_of([], [blank], [be, *rest], blank, whole=rest)


def _yes_or_no(sentence: Words, words: Words) -> WordOrder | None:
    starts = [0, *(i + 1 for i, word in enumerate(words[:-2]) if word.text == ",")]
    start = next((i for i in starts if words[i].norm in FINITE_AUXILIARIES), None)
    if start is None:
        return _statement_with_a_question_mark(sentence, words)
    auxiliary, *rest = words[start:]
    if rest[0].norm == "not":
        rest = rest[1:]  # "Isn't Ada a doctor?" asks whether she is
    cut = inversion.complement_start(rest) if auxiliary.norm in BE | HAVE else None
    clause = inversion.uninverted(auxiliary, rest)
    # In "Is Emma a novel written by Austen?", the participle is the noun's.
    if cut and (clause is None or (cut < len(clause[0]) and rest[cut].norm in ("a", "an", "the"))):
        clause = rest[:cut], [auxiliary, *rest[cut:]]
    return reading_of(words[:start], *clause, None) if clause else None


def _statement_with_a_question_mark(sentence: Words, words: Words) -> WordOrder:
    """ "Odile lives in Lyon?", or with its end left open: "Odile lives in?"."""
    if words[-1].is_preposition or words[-1].norm in BE | {"called", "named"}:
        blank = Word("", "", tag="NNP", asks="what")
        return _by_its_first_verb([*words, blank], blank)
    repairs.repair_statement(sentence)
    return WordOrder(words, next(iter(prose.frames_of(sentence)), None))


def _fronted(words: Words, asking: int) -> WordOrder | None:
    """A question whose phrase comes before its verb, or None if the phrase stands in place."""
    verb = blanks.first_verb(words, asking)
    if verb is None:
        return None
    auxiliary, rest = words[verb], words[verb + 1 :]
    is_no_subject = words[asking].norm in ("when", "why") and bool(rest)
    is_inverted = auxiliary.norm in FINITE_AUXILIARIES and (
        is_no_subject or not inversion.is_subject_question(auxiliary, rest)
    )
    start = _fronted_start(words, asking, auxiliary if is_inverted else None)
    if start is None:
        return None
    end = verb
    while end > asking + 1 + (words[asking].norm == "how") and words[end - 1].is_adverb:
        end -= 1
    blank = blanks.blank_for(trimmed(words[asking:end]))
    marker = [word for word in words[start:asking] if not (word.norm in _ROUGHLY and words[asking].norm == "how")]
    for word in marker[:1]:
        word.text = word.norm if word.norm.islower() else word.text
    if not auxiliary.is_finite:
        repairs.tag_as_finite(auxiliary)
    if is_inverted and (reading := _inverted(words[:start], marker, blank, auxiliary, rest)):
        return reading
    if marker or (blank.is_adverb and not (blank.asks == "where" and auxiliary.norm in BE)):
        return None
    blank.tag = "NNP"
    return reading_of(words[:start], [blank], words[end:], blank)


def _fronted_start(words: Words, asking: int, inverted: Word | None) -> int | None:
    """Where the words that moved with the question word begin: "In the reign of which king ...". None if none moved."""
    comma = max((i + 1 for i in range(asking) if words[i].text in (",", ":", ";")), default=0)
    start = asking
    while start > comma and (
        words[start - 1].is_preposition or words[start - 1].norm in _ROUGHLY | _BEFORE_A_PREPOSITION
    ):
        start -= 1
    before = words[comma:start]
    if all(word.is_adverb for word in before):
        return start
    is_phrase = bool(marker_length(before)) and not before[-1].is_verb
    if start == asking and is_phrase:
        return start  # a comma was left out: "In 1990 who won?"
    if inverted and (inverted.norm in DO or (is_phrase and not any(word.is_finite for word in before))):
        return comma if words[start].norm == "of" else start
    return None


def _inverted(lead: Words, marker: Words, blank: Word, auxiliary: Word, rest: Words) -> WordOrder | None:
    is_circumstance = bool(marker) or blank.is_adverb or blanks.asks_for_a_time(blank)
    is_copula = auxiliary.norm in BE and not is_circumstance and not gaps.follows_a_participle(auxiliary, rest, blank)
    clause = None if is_copula else inversion.uninverted(auxiliary, rest)
    if clause is None:
        return be_questions.read(lead, marker, blank, auxiliary, rest) if auxiliary.norm in BE else None
    subject, predicate = clause
    cut = inversion.anticipated_subject(subject, predicate)
    predicate, real_subject = predicate[:cut], predicate[cut:]
    gap = gaps.stranded(predicate)
    if gap is not None and (gap == len(predicate) or not (marker or blank.is_adverb) or blank.asks == "where"):
        marker = []
    elif is_circumstance or gaps.lacks_a_preposition(predicate, blank):
        blank.tag = blank.tag if marker else "RB"
        gap = gaps.for_a_circumstance(predicate, marker, blank)
    elif blank.asks == "who" and auxiliary.norm in DO and predicate[1].dep == "dobj" and subject[0].norm == "the":
        return None  # "Who did the set design?"
    else:
        gap = gaps.for_an_object(predicate)
    predicate = [*predicate[:gap], *marker, blank, *predicate[gap:]]
    reading = reading_of(lead, real_subject or subject, predicate, blank)
    return replace(reading, order=[*lead, *subject, *predicate, *real_subject])


def _in_place(sentence: Words, words: Words, asking: int) -> WordOrder | None:
    """A statement with a question's phrase in it: "The mill was built in what year?"."""
    phrase = words[asking : blanks.phrase_end(words, asking)]
    blank = blanks.blank_for(phrase)
    kept = repairs.collapse(sentence, phrase, blank)
    order = [word for word in kept if word is blank or word in words]
    if order[0] is blank and blank.is_adverb:  # never inverted: "When Ada will come?"
        return _by_its_first_verb([*order[1:], blank], blank)
    repairs.repair_statement(kept)
    frames = (
        frame for frame in prose.frames_of(kept) if any(blank in part for part in [frame.subject, *frame.phrases])
    )
    frame = next(frames, None)
    return WordOrder(order, frame, blank) if frame else _by_its_first_verb(order, blank)


def _by_its_first_verb(words: Words, blank: Word | None) -> WordOrder:
    """When the tree is no help, all before the first verb is the subject."""
    verb = blanks.first_verb(words, 0)
    if verb is None:
        return WordOrder(words, None, blank)
    repairs.tag_as_finite(words[verb])
    comma = max((i + 1 for i in range(verb - 1) if words[i].text == "," and marker_length(words)), default=0)
    cut = comma + inversion.subject_end(words[comma:], verb - comma)
    return reading_of(words[:comma], words[comma:cut], words[cut:], blank)
