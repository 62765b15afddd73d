"""Splits "Ada and Bo" into its items, and leaves "Trinidad and Tobago" whole."""

from typing import NamedTuple

from askback.language import lexicon
from askback.language.reading.names import is_one_name
from askback.language.reading.words import Word, Words, norms, text_of, trimmed
from askback.language.times import is_time


class Item(NamedTuple):
    words: Words
    denied: bool = False  # "Dutch but not Thai", "neither Dutch nor Thai"


def items_of(phrase: Words, *, negated: bool, maybe_title: bool) -> list[Item]:
    """A list's items, or else the phrase alone. "Or" makes a list only where it is negated."""
    if len(phrase) < 3:
        return [Item(phrase)]
    joiners = {"and", "nor", "but", "not", "or"} if negated else {"and", "nor", "but", "not"}
    cuts = [i for i in range(1, len(phrase) - 1) if _is_cut(phrase, i, joiners)]
    found = {phrase[i].norm for i in cuts}
    if not found & joiners or (not negated and "or" in norms(phrase)) or ("but" in found and "not" not in found):
        return [Item(phrase)]
    neither = phrase[0].norm == "neither"
    start = int(phrase[0].norm in ("both", "neither", "either"))
    items, denied = [], neither
    for cut in [*cuts, len(phrase)]:
        if words := trimmed(phrase[start:cut]):
            items.append(Item(words, denied))
        denied = denied or (cut < len(phrase) and phrase[cut].norm == "not")
        start = cut + 1
    parts = [item.words for item in items]
    if len(parts) < 2 or not _stand_alone(parts) or (maybe_title and _is_title(parts)):
        return [Item(phrase)]
    return items


def _is_cut(phrase: Words, i: int, joiners: set[str]) -> bool:
    word = phrase[i]
    if word.norm == "and":
        return not is_one_name(phrase[i - 1].text, phrase[i + 1].text)
    if word.norm == "not":
        return phrase[i - 1].norm in (",", "but", "and")
    return word.norm in joiners or (word.text == "," and not is_time(text_of(phrase[max(i - 2, 0) : i + 2])))


def _stand_alone(items: list[Words]) -> bool:
    """False if the items share a word, as in "red and blue cars" and "the rights and duties of citizens"."""
    if any(_is_clause(word) for item in items for word in item):
        return False
    marked = [any(word.is_preposition for word in item) for item in items]
    has_article = [item[0].norm in lexicon.DETERMINERS or item[0].tag == "CD" for item in items]
    if any(marked[:-1]) and not all(marked) or any(word.tag == "POS" for word in items[-1]) and len(items[0]) == 1:
        return False
    if all(_is_name(item) for item in items):
        return not (has_article[0] and not has_article[-1] and lexicon.is_plural(items[-1][-1].text.lower()))
    if marked[-1] and not all(marked):
        return False
    if all(len(item) == 1 for item in items) or all(has_article):
        return True
    *earlier, last = items
    inside = {word for item in items for word in item}
    modifies_last = any(
        item[-1].tag.startswith("JJ") or item[-1].dep in ("nmod", "amod", "compound") for item in earlier
    )
    return not modifies_last and last[-1].is_nominal and sum(word.head not in inside for word in inside) <= 1


def _is_clause(word: Word) -> bool:
    return (word.is_verb and word.dep not in ("amod", "conj", "dobj")) or word.tag in ("WDT", "WP") or bool(word.asks)


def _is_name(item: Words) -> bool:
    return item[-1].is_proper and all(word.is_proper or word.norm in ("the", "of", "and") for word in item)


def _is_title(items: list[Words]) -> bool:
    """ "Pride and Prejudice": two everyday words with capitals."""
    words = [word for item in items for word in item if word.norm != "the"]
    is_everyday = (word.text.istitle() and not word.is_name and lexicon.is_known(word.text.lower()) for word in words)
    return len(items) == 2 and all(is_everyday)
