"""Splits "Ada and Bo" into its items, and leaves "Trinidad and Tobago" whole."""

from typing import NamedTuple

from askback.english import lexicon
from askback.english.syntax.names import is_one_name
from askback.english.syntax.words import Word, Words, norms, text_of, trimmed
from askback.english.times import is_time

_JOINERS = {"and", "or", "nor", "but", "not"}


class Item(NamedTuple):
    words: Words
    opposed: bool = False  # the clause's opposite is said of it: "Thai" in "speaks Dutch but not Thai"


def items_of(phrase: Words, marker: str, *, negated: bool, maybe_title: bool) -> list[Item]:
    """A list's items, or else the phrase alone. "Or" makes a list only where it is negated."""
    cuts = [i for i in range(1, len(phrase) - 1) if _is_cut(phrase, i)]
    joiners = {phrase[i].norm for i in cuts} & _JOINERS
    is_choice = "or" in joiners or ("but" in joiners and "not" not in joiners)
    if not joiners or (is_choice and not negated) or ":" in norms(phrase):
        return [Item(phrase)]
    items = _split(phrase, cuts, marker, opposing="but" if negated else "not")
    parts = [item.words for item in items]
    is_list = len(parts) > 1 and _stand_alone(parts) and not (maybe_title and _is_title(parts))
    return items if is_list else [Item(phrase)]


def _is_cut(phrase: Words, i: int) -> bool:
    word = phrase[i]
    if word.norm == "and":
        return not is_one_name(phrase[i - 1].text, phrase[i + 1].text)
    if word.norm == "not":
        return phrase[i - 1].norm in (",", "but", "and")
    return word.norm in _JOINERS or (word.text == "," and not is_time(text_of(phrase[max(i - 2, 0) : i + 2])))


def _split(phrase: Words, cuts: list[int], marker: str, opposing: str) -> list[Item]:
    opposed = phrase[0].norm == "neither"
    start = int(phrase[0].norm in ("both", "neither", "either"))
    items = []
    for cut in [*cuts, len(phrase)]:
        words = trimmed(phrase[start:cut])
        if words := words[1:] if norms(words[:1]) == [marker] else words:  # "in Cork and in Oslo"
            items.append(Item(words, opposed))
        opposed |= norms(phrase[cut : cut + 1]) == [opposing]
        start = cut + 1
    return items


def _stand_alone(items: list[Words]) -> bool:
    """False if the items share a word, as in "red and blue cars" and "the rights and duties of citizens"."""
    *earlier, last = items
    has_preposition = [any(word.is_preposition for word in item) for item in items]
    has_article = [item[0].norm in lexicon.DETERMINERS or item[0].tag == "CD" for item in items]
    shares_an_owner = len(earlier[0]) == 1 and any(word.tag == "POS" for word in last)  # "Ada and Bo's car"
    is_uneven = any(has_preposition) and not all(has_preposition)
    if shares_an_owner or (is_uneven and any(has_preposition[:-1])) or any(map(_has_a_clause, items)):
        return False
    if all(map(_is_name, items)):
        return not (has_article[0] and not has_article[-1] and lexicon.is_plural(last[-1].text.lower()))
    if is_uneven:
        return False
    if all(len(item) == 1 for item in items) or all(has_article):
        return True
    return last[-1].is_nominal and not any(_is_modifier(item[-1]) for item in earlier) and _have_one_head(items)


def _has_a_clause(item: Words) -> bool:
    has_verb = any(word.is_verb and word.dep not in ("amod", "conj", "dobj") for word in item)
    return has_verb or any(word.tag in ("WDT", "WP") or word.asks for word in item)


def _is_name(item: Words) -> bool:
    return item[-1].is_proper and all(word.is_proper or word.norm in ("the", "of", "and") for word in item)


def _is_modifier(word: Word) -> bool:
    return word.tag.startswith("JJ") or word.dep in ("nmod", "amod", "compound")


def _have_one_head(items: list[Words]) -> bool:
    inside = {word for item in items for word in item}
    return sum(word.head not in inside for word in inside) <= 1


def _is_title(items: list[Words]) -> bool:
    """ "Pride and Prejudice": two everyday words with capitals."""
    words = [word for item in items for word in item if word.norm != "the"]
    is_everyday = (word.text.istitle() and not word.is_name and lexicon.is_known(word.text.lower()) for word in words)
    return len(items) == 2 and all(is_everyday)
