"""Puts a question in a statement's order, with one word standing for its blank."""

from dataclasses import dataclass, replace

from askback.language import lexicon, times
from askback.language.lexicon import BE, DO, FINITE_AUXILIARIES, HAVE, MODALS, QUESTION_WORDS, word_set
from askback.language.reading import blanks, inversion, prose, repairs
from askback.language.reading.frames import SUBORDINATORS, Frame, frame_of, marker_length, phrases_of, verbs_end
from askback.language.reading.words import Word, Words, norms, supplied, trimmed

_REQUESTS = word_set("name list give identify")
_TIME_NOUNS = word_set(times.UNITS + " years months days dates decades age")
_PLACE_NOUNS = word_set("area city continent country county district location place province region state town village")
_ROUGHLY = word_set("about approximately around roughly")


@dataclass(slots=True)
class Reading:
    """A question as a statement would word it."""

    order: Words  # still with any "do": "Odile did live in ___"
    frames: list[Frame]
    blank: Word | None = None
    verbs: Words | None = None  # the verb group, if the question had split it


def is_question(words: Words) -> bool:
    said = [word for word in words if word.text not in "\"')"] or words
    if said[-1].text.endswith("?"):
        return True
    first, second = [*said, said[0]][:2]
    if first.norm in FINITE_AUXILIARIES:
        return first.norm not in ("had", "should", "were") and second.norm != "not" or "," not in norms(words) and second.norm != "not"
    if first.is_preposition and second.norm in ("what", "which", "whom"):
        return True
    is_clause = first.norm in ("when", "where") and second.norm not in FINITE_AUXILIARIES
    return first.norm in QUESTION_WORDS and not is_clause


def read_question(sentence: Words) -> Reading | None:
    words = trimmed(sentence)
    while len(words) > 1 and (words[0].norm in ("and", "so", "but", "ok", "okay", "then", "please") or words[0].is_punctuation):
        words = words[1:]
    if len(words) < 2:
        return None
    asking = blanks.question_word(words)
    if asking is not None:
        return _fronted(words, asking) or _in_place(sentence, words, asking)
    if words[0].norm in _REQUESTS:
        blank = Word("", "", tag="NNP", asks="what")
        rest = words[1 + (words[1].norm == "me") :]
        return _assembled([], [blank], [supplied("are" if rest and rest[-1].tag == "NNS" and words[0].norm == "list" else "is", "VBZ"), *rest], blank)
    return _yes_or_no(sentence, words)


def _assembled(lead: Words, subject: Words, predicate: Words, blank: Word | None, *, whole: bool = False) -> Reading:
    """`whole` keeps all that follows the verbs as one phrase."""
    frame = frame_of(subject, predicate, lead)
    if whole:
        frame.phrases = [predicate[len(frame.verbs) :], *phrases_of(lead)]
    frame.phrases = [phrase for phrase in frame.phrases if phrase]
    return Reading([*lead, *subject, *predicate], [frame], blank, frame.verbs)


def _yes_or_no(sentence: Words, words: Words) -> Reading | None:
    starts = [0, *(i + 1 for i, word in enumerate(words[:-2]) if word.text == ",")]
    start = next((i for i in starts if words[i].norm in FINITE_AUXILIARIES), None)
    if start is None:  # a statement with a question mark
        repairs.repair_statement(sentence)
        return Reading(words, prose.frames_of(sentence)[:1])
    auxiliary, *rest = words[start:]
    if rest[0].norm == "not":
        rest = rest[1:]  # "Isn't Ada a doctor?" asks whether she is
    clause = _uninverted(auxiliary, rest)
    if clause is None and auxiliary.norm in BE | HAVE and (cut := inversion.complement_start(rest)):
        clause = rest[:cut], [auxiliary, *rest[cut:]]
    return _assembled(words[:start], *clause, None) if clause else None


def _uninverted(auxiliary: Word, rest: Words) -> tuple[Words, Words] | None:
    """The subject and the predicate, if a main verb follows the subject."""
    negation = rest[:1] if norms(rest[:1]) == ["not"] else []
    rest = rest[len(negation) :]
    verb = inversion.main_verb(auxiliary, rest)
    if verb is None:
        return None
    if not rest[verb].is_verb:
        rest[verb].tag = "VB" if auxiliary.norm in DO | MODALS else "VBG" if rest[verb].norm.endswith("ing") else "VBN"
    rest[verb].dep = "ROOT"
    cut = inversion.subject_end(rest, verb)
    for adverb in rest[cut:verb]:
        adverb.tag = "RB"
    return rest[:cut], [auxiliary, *negation, *rest[cut:]]


def _fronted(words: Words, asking: int) -> Reading | None:
    """A question whose phrase comes before its verb, or None if the phrase stands in place."""
    comma = max((i + 1 for i in range(asking) if words[i].text in (",", ":", ";")), default=0)
    start = asking
    while start > comma and (words[start - 1].is_preposition or words[start - 1].norm in _ROUGHLY | {"according", "prior", "due", "up"}):
        start -= 1
    verb = blanks.first_verb(words, asking)
    if verb is None:
        return None
    before = words[comma:start]
    is_inverted = words[verb].norm in FINITE_AUXILIARIES and not inversion.is_subject_question(words[verb], words[verb + 1 :])
    is_lead = not before or (marker_length(before) and start == asking and not before[-1].is_verb) or all(w.is_adverb for w in before)
    if before and not is_lead and not (is_inverted and words[verb].norm in DO):
        if not (is_inverted and marker_length(before) and not any(word.is_finite for word in before)):
            return None
    if before and before[-1].is_nominal and start < asking and words[start].norm == "of":
        start = comma  # "In the reign of which king ..."
    end = verb
    while end > asking + 1 and words[end - 1].is_adverb and not (words[asking].norm == "how" and end == asking + 2):
        end -= 1
    blank = blanks.blank_for(trimmed(words[asking:end]))
    lead, marker = words[:start], [word for word in words[start:asking] if word.norm not in _ROUGHLY or not (blank.asks or "").startswith("how")]
    for word in marker[:1]:
        word.text = word.norm if word.norm.islower() else word.text
    if not words[verb].is_verb or words[verb].tag in ("VB", "VBN"):
        words[verb].tag = "VBD" if "past" in words[verb].forms else "VBZ" if "singular" in words[verb].forms else "VBP"
    if is_inverted and (reading := _inverted(lead, marker, blank, words[verb], words[verb + 1 :])):
        return reading
    if marker and comma and not is_inverted and words[verb].dep != "ROOT":
        return None
    blank.tag = "NNP"
    if marker and not is_inverted and end - asking > 2:
        return None  # "In what year Ada died?"
    return _assembled(lead, [blank], words[end:], blank) if blank.asks not in ("when", "why") and (blank.text or blank.asks not in ("how", "where") or words[verb].norm in BE) else None


def _inverted(lead: Words, marker: Words, blank: Word, auxiliary: Word, rest: Words) -> Reading | None:
    noun = blank.text.lower().split()
    is_circumstance = bool(marker) or blank.is_adverb or (bool(noun) and blank.asks in ("what", "which") and noun[-1] in _TIME_NOUNS)
    if auxiliary.norm in BE and not is_circumstance and not _has_gap_after_verb(auxiliary, rest, noun):
        return _with_be(lead, marker, blank, auxiliary, rest)
    clause = _uninverted(auxiliary, rest)
    if clause is None:
        return _with_be(lead, marker, blank, auxiliary, rest) if auxiliary.norm in BE else None
    subject, predicate = clause
    gap = inversion.stranded(predicate)
    if gap is not None and (not marker or gap == len(predicate)) and (not blank.is_adverb or gap == len(predicate) or blank.asks == "where"):
        return _assembled(lead, subject, [*predicate[:gap], blank, *predicate[gap:]], blank)
    if not is_circumstance and noun and noun[-1] in _PLACE_NOUNS and _takes_no_object(predicate):
        is_circumstance = True
    if is_circumstance:
        blank.tag = blank.tag if marker else "RB"
        gap = _circumstance_gap(predicate, marker, blank)
    else:
        gap = inversion.object_gap(predicate)
    return _assembled(lead, subject, [*predicate[:gap], *marker, blank, *predicate[gap:]], blank)


def _takes_no_object(predicate: Words) -> bool:
    end = verbs_end(predicate)
    verb = predicate[end - 1]
    is_passive = predicate[0].norm in BE and verb.can_be_participle and verb.base not in inversion.NAMING
    has_object = end < len(predicate) and (predicate[end].is_nominal or predicate[end].tag in ("DT", "PRP$"))
    return is_passive or verb.base in lexicon.INTRANSITIVE or (has_object and verb.base not in inversion.NAMING)


def _circumstance_gap(predicate: Words, marker: Words, blank: Word) -> int:
    """A time, a place or a reason goes last, but before a clause that follows: "left in May because ..."."""
    end = verbs_end(predicate)
    if blank.asks == "why":
        return len(predicate)
    is_close = norms(marker[:1]) in (["to"], ["of"], ["with"], ["into"], ["from"]) or blank.asks == "where"
    if is_close and end < len(predicate) and predicate[end].norm in ("in", "during", "after", "before", "on"):
        return end
    return next((i for i in range(end, len(predicate)) if predicate[i].norm in SUBORDINATORS - {"where"}), len(predicate))


def _has_gap_after_verb(auxiliary: Word, rest: Words, noun: list[str]) -> bool:
    """ "What is the mill made of?" has one. In "What is the mill built by Oren?", the participle is the noun's."""
    verb = inversion.main_verb(auxiliary, rest)
    if verb is None:
        return False
    predicate = [auxiliary, *rest[verb:]]
    end = verbs_end(predicate)
    is_named = rest[verb].base in inversion.NAMING and (end == len(predicate) or predicate[end].is_preposition)
    is_place = bool(noun) and noun[-1] in _PLACE_NOUNS and rest[0].norm not in ("a", "an")
    takes_object = predicate[end - 1].tag in ("VBG", "VB") and (end == len(predicate) or (end > 2 and predicate[end].is_preposition))
    is_last = end == len(predicate) and (bool(noun) or rest[verb].norm not in ("used", "mentioned", "involved"))
    return is_named or is_place or takes_object or is_last or inversion.stranded(predicate) is not None


def _with_be(lead: Words, marker: Words, blank: Word, be: Word, rest: Words) -> Reading:
    """A question in which "be" is the only verb."""
    gap = inversion.stranded(rest)
    if rest[0].norm == "there":
        is_counted = not marker and not blank.is_adverb and gap is None
        filled = [blank, *rest[1:]] if is_counted else [*rest[1:], *marker, blank]
        return _assembled(lead, rest[:1], [be, *filled], blank)
    if gap is not None and gap > 1 and not marker and not any(word.is_finite for word in rest[:gap]):
        cut = inversion.complement_start(rest[:gap]) or gap - 1
        return _assembled(lead, rest[:cut], [be, *rest[cut:gap], blank, *rest[gap:]], blank)
    if blank.asks == "how" and blank.text:
        blank.tag = "JJ"  # "How tall is it?"
    if marker or blank.is_adverb or blank.text.lower() in _TIME_NOUNS:
        blank.tag = blank.tag if marker else "RB"
        cut = inversion.complement_start(rest) or len(rest)
        is_bare = cut < len(rest) and not (rest[cut].norm in lexicon.DETERMINERS or rest[cut].tag.startswith(("JJ", "RB")) or cut == 1 and rest[0].tag == "PRP")
        if is_bare and blank.asks != "why":
            cut = len(rest)
        return _assembled(lead, rest[:cut], [be, *rest[cut:], *marker, blank], blank)
    if _is_said_of_the_blank(blank, rest):
        is_definite = rest[0].norm == "the" or any(word.tag == "POS" for word in rest)
        return _assembled(lead, [blank], [be, *rest], blank, whole=is_definite)
    return _assembled(lead, rest, [be, blank], blank)


def _is_said_of_the_blank(blank: Word, rest: Words) -> bool:
    """ "Who is a doctor?" and "Who is the CEO?" ask for a subject. "Who is Ada?" and "What is a quark?" do not."""
    first = rest[0]
    noun = blank.text.lower().split()
    if first.is_preposition or first.is_adverb or (first.tag.startswith("JJ") and not rest[-1].is_nominal) or first.norm in ("one", "some", "part"):
        return True
    if first.tag.startswith("JJ") and len(rest) > 1 and rest[1].is_preposition:
        return True
    if blank.asks in ("how", "how much") or (noun and noun[0] in blanks.KINDS):
        return False
    is_described = any(word.is_preposition or word.is_verb or word.tag in ("JJS", "POS") for word in rest)
    if first.norm in ("a", "an"):
        return blank.asks != "what" or bool(noun) or is_described or len(rest) > 3
    if blank.asks == "what" and not noun:
        return False
    return (first.norm == "the" and (is_described or blank.asks == "who") and not rest[1].is_name) or any(w.tag == "POS" for w in rest) or blank.asks in ("how many", "whose")


def _in_place(sentence: Words, words: Words, asking: int) -> Reading | None:
    """A statement with a question's phrase in it: "The mill was built in what year?"."""
    end = blanks.phrase_end(words, asking)
    phrase = words[asking:end]
    blank = blanks.blank_for(phrase)
    top = min(phrase, key=lambda word: sum(1 for _ in word.ancestors()))
    blank.position, blank.spaced = top.position, phrase[0].spaced
    blank.attach(top.head, top.dep if top.head else "ROOT")
    for word in phrase:
        for child in [child for child in word.children if child not in phrase]:
            child.attach(blank, child.dep)
    for word in phrase:
        word.attach(None, "")
    kept = [blank if word is top else word for word in sentence if word is top or word not in phrase]
    for position, word in enumerate(kept):
        word.position = position
    repairs.repair_statement(kept)
    order = [word for word in kept if word is blank or word in words]
    frames = [frame for frame in prose.frames_of(kept) if any(blank in part for part in [frame.subject, *frame.phrases])]
    return Reading(order, frames[:1], blank)
