"""Questions with a blank in which "be" is the only verb: "Who is Ada?", "Where is it?", "What is it made of?"."""

from askback.english import lexicon
from askback.english.syntax import blanks, gaps, inversion
from askback.english.syntax.copulas import QUALITIES
from askback.english.syntax.phrases import SUBORDINATORS
from askback.english.syntax.word_order import WordOrder, reading_of
from askback.english.syntax.words import Word, Words


def read(lead: Words, marker: Words, blank: Word, be: Word, words: Words) -> WordOrder:
    """`words` are those after "be"."""
    rest, tail = _before_any_clause(words)
    gap = gaps.stranded(rest)
    if rest[0].norm == "there":
        is_counted = not marker and not blank.is_adverb and gap is None
        filled = [blank, *rest[1:]] if is_counted else [*rest[1:], *marker, blank]
        return reading_of(lead, rest[:1], [be, *filled, *tail], blank)
    if gap is not None and gap > 1 and not any(word.is_finite for word in rest[:gap]):
        cut = inversion.complement_start(rest[:gap]) or gap - 1
        return reading_of(lead, rest[:cut], [be, *rest[cut:gap], blank, *rest[gap:], *tail], blank)
    if blank.asks == "how" and blank.text:
        blank.tag = "JJ"  # "How tall is it?"
    if marker or blank.is_adverb or blank.text.lower() in blanks.TIME_NOUNS:
        blank.tag = blank.tag if marker else "RB"
        cut = _subject_length(rest, blank)
        return reading_of(lead, rest[:cut], [be, *rest[cut:], *marker, blank, *tail], blank)
    if cut := _open_adjective(rest):
        return reading_of(lead, rest[:cut], [be, *rest[cut:], blank, *tail], blank)
    if _is_said_of_the_blank(blank, rest):
        is_definite = rest[0].norm == "the" or any(word.tag == "POS" for word in rest)
        return reading_of(lead, [blank], [be, *rest, *tail], blank, whole=rest if is_definite else None)
    return reading_of(lead, rest, [be, blank, *tail], blank)


def _before_any_clause(words: Words) -> tuple[Words, Words]:
    """ "How old was Ada when she left?" is not about "Ada when she left"."""
    for i in range(1, len(words)):
        is_relative = (
            words[i].norm in ("when", "where") and words[i - 1].tag in ("NN", "NNS") and words[0].norm == "the"
        )
        if words[i].norm == "according" or (words[i].norm in SUBORDINATORS and not is_relative):
            return words[:i], words[i:]
    return words, []


def _open_adjective(rest: Words) -> int:
    """Where an adjective that lacks its object begins, if one does: "worth", "able to play"."""
    if rest[-1].norm == "worth":
        return len(rest) - 1
    is_open = len(rest) > 3 and rest[-1].tag == "VB" and rest[-2].norm == "to" and rest[-3].tag == "JJ"
    return len(rest) - 3 if is_open else 0


def _subject_length(rest: Words, blank: Word) -> int:
    """All of "the mill in Cork" after "Where is", but only "Ada" of "When was Ada a student?"."""
    cut = inversion.complement_start(rest)
    if cut is None:
        return len(rest)
    word = rest[cut]
    is_complement = word.norm in lexicon.DETERMINERS or word.tag.startswith(("JJ", "RB")) or rest[0].tag == "PRP"
    is_post = word.text.lower() in lexicon.PERSON_NOUNS and rest[cut - 1].is_proper
    return cut if is_complement or is_post or blank.asks == "why" else len(rest)


def _is_said_of_the_blank(blank: Word, rest: Words) -> bool:
    """ "Who is a doctor?" and "Who is the CEO?" ask for a subject. "Who is Ada?" and "What is a quark?" do not."""
    first, noun = rest[0], blank.text.lower().split()
    if _is_no_noun(rest):
        return True
    if blank.asks in ("how", "how much") or (noun and (noun[0] in blanks.KINDS or noun[-1] in QUALITIES)):
        return False
    is_owned = any(word.tag == "POS" for word in rest)
    is_described = is_owned or any(word.is_preposition or word.is_verb or word.tag == "JJS" for word in rest)
    if first.norm in ("a", "an"):
        return blank.asks != "what" or bool(noun) or is_described or len(rest) > 3
    if blank.asks == "what" and not noun:
        is_related = is_owned or (first.norm == "the" and any(word.norm == "of" for word in rest))
        return is_related and not any(word.norm in QUALITIES | {"name"} for word in rest)  # "Ada's job is ..."
    if first.norm == "the" and len(rest) > 1:
        return (is_described or blank.asks == "who") and not rest[1].is_name
    return is_owned or blank.asks in ("how many", "whose") or first.tag == "NNS"


def _is_no_noun(rest: Words) -> bool:
    """ "in France", "famous for cheese", "part of Spain"."""
    first = rest[0]
    if first.is_preposition or first.is_adverb or first.norm in ("one", "part"):
        return True
    is_adjective = first.tag.startswith("JJ") and not first.is_proper
    return is_adjective and (not rest[-1].is_nominal or rest[1].is_preposition)
