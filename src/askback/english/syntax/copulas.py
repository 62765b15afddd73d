"""Clauses with "be", whose real predicate is a noun or an adjective: "is the capital of", "is famous for"."""

from askback.english import lexicon
from askback.english.lexicon import word_set
from askback.english.syntax.phrases import marker_length
from askback.english.syntax.words import Word, Words, supplied

# Nouns whose value is an adjective: "Ada's favourite colour is blue", unlike "Ada's car is blue".
QUALITIES = word_set(
    "category color colour condition difficulty gender genre job language level mood nationality occupation priority "
    "profession rating religion role severity sex shape size state status type"
)
_QUANTITIES = word_set("one two three some all many most none each any half both lot couple")
_OWNERS = {"my": "I", "your": "you", "his": "he", "her": "she", "its": "it", "their": "they"}


def recast(subject: Words, phrases: list[Words]) -> tuple[Words, Words, list[Words]]:
    """The subject, the words that join the predicate, and the other phrases."""
    if not phrases or marker_length(phrases[0]):
        return subject, [], phrases
    complement, *rest = phrases
    if _is_blank(complement) and complement[0].asks in ("where", "when", "why", "how") and not complement[0].text:
        return subject, [], phrases
    if related := _relational(complement):
        return subject, related[0], [related[1], *rest]
    if (related := _relational(subject)) and related[0][0].norm == "the" and _is_value(complement, related[0]):
        return complement, related[0], [related[1], *rest]
    cut = next((i for i, word in enumerate(complement) if i and word.is_preposition), len(complement))
    head, others = complement[:cut], [complement[cut:], *rest] if complement[cut:] else rest
    if others and others[0][0].is_preposition and _is_predicate(head, others[0][0]):
        return subject, head, others
    return subject, [], phrases


def _is_blank(phrase: Words) -> bool:
    return len(phrase) == 1 and phrase[0].is_blank


def _is_predicate(words: Words, preposition: Word) -> bool:
    """An adjective, or a noun that is true only with what follows it: "is the largest city in France"."""
    if any(word.is_blank or word.is_finite or word.tag in ("CC", "WDT", "WP") for word in words):
        return False
    if words[0].norm == "the":
        return not words[-1].is_proper and words[-1].is_nominal and preposition.norm != "of"
    if words[0].norm in _QUANTITIES:
        return False
    return all(word.tag.startswith(("JJ", "RB")) and not word.is_proper for word in words) and not words[-1].is_adverb


def _is_value(complement: Words, noun: Words) -> bool:
    """Whether a complement says which thing the noun is, and does not just describe it."""
    if _is_blank(complement) or any(word.norm in QUALITIES for word in noun):
        return True
    is_adjective = not any(word.is_nominal or word.is_proper for word in complement)
    return not is_adjective and complement[0].norm not in ("a", "an")


def _relational(phrase: Words) -> tuple[Words, Words] | None:
    """ "the capital of France" and "France's capital" are both "the capital" and "of France"."""
    first_preposition = next((i for i, word in enumerate(phrase) if word.is_preposition), len(phrase))
    owner_end = max((i for i in range(1, first_preposition) if phrase[i].tag == "POS"), default=None)
    if owner_end is not None:
        owner, noun = phrase[:owner_end], phrase[owner_end + 1 :]
    elif phrase[0].norm in _OWNERS:
        owner, noun = [supplied(_OWNERS[phrase[0].norm], "PRP")], phrase[1:]
    elif phrase[0].asks == "whose" and phrase[0].text and len(phrase) == 1:
        owner, noun = [Word("", "", asks="whose")], [supplied(word, "NN") for word in phrase[0].text.split()]
    else:
        return _with_of(phrase, first_preposition)
    is_compound = len(noun) > 2 and noun[-2].norm == "of" and _is_noun(noun[-1:])  # "Odile's place of birth"
    is_plain = _is_noun(noun[:-2] if is_compound else noun)
    return ([supplied("the", "DT"), *noun], [supplied("of", "IN"), *owner]) if is_plain else None


def _with_of(phrase: Words, cut: int) -> tuple[Words, Words] | None:
    if cut >= len(phrase) - 1 or phrase[cut].norm != "of" or not _is_noun(phrase[:cut]):
        return None
    if cut + 3 < len(phrase) and phrase[cut + 2].norm == "of" and phrase[cut + 1].tag == "NN":
        cut += 2  # "the place of birth of Odile"
    noun = phrase[:cut]
    if noun[0].norm not in lexicon.ARTICLES and noun[-1].norm in lexicon.PERSON_NOUNS - {"member"}:
        noun = [supplied("the", "DT"), *noun]  # "is president of"
    return noun, phrase[cut:]


def _is_noun(words: Words) -> bool:
    """A common noun with its modifiers, or a post that is written with capitals ("the CEO")."""
    if not words or words[-1].norm in _QUANTITIES or words[-1].is_name or words[-1].tag == "CD":
        return False
    if any(word.is_blank or word.is_finite or word.tag in ("CC", ",", "WDT", "WP", "IN") for word in words):
        return False
    last = words[-1]
    is_common = not last.norm[0].isupper() and (last.is_nominal or (lexicon.is_noun(last.norm) and len(words) > 1))
    return (
        is_common or last.norm in lexicon.DIRECTIONS or last.text.isupper() or last.text.lower() in lexicon.PERSON_NOUNS
    )
