"""Where a question's blank belongs, among the words from its verb on."""

from askback.english import lexicon
from askback.english.lexicon import BE, GIVING, word_set
from askback.english.syntax import inversion
from askback.english.syntax.frames import verbs_end
from askback.english.syntax.inversion import NAMING
from askback.english.syntax.phrases import SUBORDINATORS
from askback.english.syntax.words import Word, Words, norms

_THINKING = word_set("say think believe claim feel argue state suggest find hope fear conclude decide estimate predict")
# Verbs that "to" follows with no object between: "What did Ada want to buy?", unlike "What did Ada use to open it?".
_CATENATIVES = word_set(
    "want try attempt need plan hope begin start continue decide agree refuse fail seek intend have"
)
_ALSO_ADVERBS = word_set("about along around before inside off outside over since")
_PAIRS = {("from", "within"), ("from", "outside"), ("as", "to"), ("on", "to"), ("in", "to")}


def stranded(words: Words) -> int | None:
    """After a preposition with no object: "What is it made of?", "Who did Ada write to in May?"."""
    if words and words[-1].is_preposition and words[-1].norm not in ("before", "since", "inside", "outside"):
        return len(words)
    for i in range(len(words) - 1, 0, -1):
        word, following = words[i - 1], words[i]
        if not word.is_preposition or word.tag == "RP" or word.norm in _ALSO_ADVERBS - {"about"}:
            continue
        is_pair = (word.norm, following.norm) in _PAIRS or following.norm == "of" or following.dep == "quantmod"
        is_closed = following.is_preposition or following.norm in SUBORDINATORS | {",", "according", "today", "now"}
        if is_closed and not is_pair and following.norm not in ("about", "around", "over"):
            return i
    return None


def follows_a_participle(be: Word, rest: Words, blank: Word) -> bool:
    """True of "What is the mill made of?". In "What is the mill built by Oren?", the participle is the noun's."""
    verb = inversion.main_verb(be, rest)
    if verb is None:
        return False
    predicate = [be, *rest[verb:]]
    end = verbs_end(predicate)
    last, after = predicate[end - 1], predicate[end:]
    if stranded(predicate) is not None or (norms(predicate[-2:-1]) == ["to"] and predicate[-1].tag == "VB"):
        return True
    if after and not after[0].is_preposition and after[0].norm not in SUBORDINATORS:
        return False
    if rest[verb].base in NAMING | GIVING:
        return not after or (rest[verb].base in NAMING and after[0].norm not in ("after", "as"))
    takes_object = last.tag in ("VBG", "VB") and (not after or end > 2)
    is_indefinite = rest[0].norm in ("a", "an")
    return takes_object or (bool(blank.text) and not is_indefinite and (not after or _asks_for_a_place(blank)))


def _asks_for_a_place(blank: Word) -> bool:
    return blank.text.lower().rpartition(" ")[2] in lexicon.PLACE_NOUNS


def lacks_a_preposition(predicate: Words, blank: Word) -> bool:
    """ "Which city was Ada born?" leaves out its "in"."""
    end = verbs_end(predicate)
    verb = predicate[end - 1]
    if not blank.text or blank.asks not in ("what", "which") or verb.base in NAMING | GIVING:
        return False
    is_passive = end > 1 and predicate[end - 2].norm in BE and verb.can_be_participle
    has_object = end < len(predicate) and (predicate[end].is_nominal or predicate[end].tag in ("DT", "PRP$"))
    return is_passive or (_asks_for_a_place(blank) and (has_object or verb.base in lexicon.INTRANSITIVE))


def for_a_circumstance(predicate: Words, marker: Words, blank: Word) -> int:
    """A time, a place or a reason goes last, but before a clause that follows: "left in May because ..."."""
    end = verbs_end(predicate)
    if blank.asks == "why":
        return len(predicate)
    is_close = blank.asks == "where" or (bool(marker) and marker[0].norm in ("to", "of", "with", "into", "from"))
    if is_close and end < len(predicate) and predicate[end].norm in ("in", "during", "after", "before", "on"):
        return end
    clause_starts = (i for i in range(end, len(predicate)) if predicate[i].norm in SUBORDINATORS - {"where"})
    return next(clause_starts, len(predicate))


def for_an_object(predicate: Words) -> int:
    end = verbs_end(predicate)
    verbs = [word for word in predicate[1:end] if word.is_verb or word.forms] or predicate[:1]
    if end == len(predicate) or not _begins_an_object(predicate[end]):
        return end
    if "to" in norms(predicate[:end]) and verbs[-1].base not in NAMING and verbs[0].base not in _CATENATIVES:
        return norms(predicate).index("to")
    # The object is there, so the gap is further on: "What did Ada ask Bo to buy?", "What did Ada call Bo?".
    for i in range(len(predicate) - 1, end, -1):
        has_no_object = i + 1 == len(predicate) or predicate[i + 1].is_preposition
        is_open = predicate[i - 1].norm == "to" or verbs[-1].base in _THINKING
        if predicate[i].is_verb and has_no_object and is_open:
            return i + 1
    return next((i for i in range(end + 1, len(predicate)) if _ends_an_object(predicate[i], verbs[-1])), len(predicate))


def _begins_an_object(word: Word) -> bool:
    if word.is_preposition or word.is_adverb or word.is_punctuation or word.is_finite or word.dep == "npadvmod":
        return False
    return word.norm not in SUBORDINATORS and word.norm not in ("each", "every", "that", "and", "according", "due")


def _ends_an_object(word: Word, verb: Word) -> bool:
    return word.norm in SUBORDINATORS or (word.is_preposition and word.norm != "of" and word.head is verb)
