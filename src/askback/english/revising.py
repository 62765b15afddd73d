"""Finds a sentence's values and parts, and edits them. It needs no parse."""

import re
from itertools import groupby
from typing import NamedTuple

from askback.english import lexicon, phrases
from askback.english.lexicon import FINITE_AUXILIARIES, PREPOSITIONS, SMALL_WORDS, word_set
from askback.english.times import MONTHS, WEEKDAYS

MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS.split() if month != "may") + "|(?-i:May)"
DAY = r"\d\d?(?:st|nd|rd|th)?"
_SORTS = {
    "address": r"\S+@[\w.-]*\w|https?://\S*\w",
    "phone": r"\+?\d{3,5}(?:[ -]\d{3,6})+",
    "clock": r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d|noon|midnight|half (?:past )?\w+",
    "date": (
        rf"(?:{DAY} (?:of )?(?:{MONTH})|(?:{MONTH}) (?:the )?{DAY})\b(?:,? \d{{4}})?|\d{{4}}-\d\d-\d\d"
        r"|\d\d?/\d\d?(?:/\d+)?"
    ),
    "ordinal": r"\d\d?(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth",
    "month": MONTH,
    "weekday": "(?:"
    + "|".join(f"{day[:3]}(?:{day[3:]})?" for day in WEEKDAYS.split())
    + "|tues|thurs)s?|tomorrow|today",
    "number": (
        r"[$\u00a3\u20ac]?\d+(?:[.,]\d+)*(?:[kKmM%]|[a-z]{1,3})?|two|three|four|five|six|seven|eight|nine"
        r"|ten|eleven|twelve"
    ),
    "code": r"[\w.-]*\d(?:[\w.-]*\w)?",
}
_VALUE = re.compile(
    "|".join(rf"(?<![\w.-])(?P<{sort}>{pattern})(?![\w-])" for sort, pattern in _SORTS.items()), re.IGNORECASE
)
WORDY = ("name", "words")
FILLERS = word_set("actually now really instead fact sorry anymore day")
_JOINT = re.compile(r"(?:[,;]|\s[-\u2013\u2014])\s+(?:(?:and|but) )?|\s(?:and|but)\s")
_NEGATION = re.compile(
    r"\b(?:not|never|no longer|no more)\b|n['\u2019]t\b|\b(?:do|does|did|is|was|ca)nt\b", re.IGNORECASE
)


class Slot(NamedTuple):
    text: str
    start: int
    end: int
    sort: str


def is_negative(text: str) -> bool:
    return _NEGATION.search(text) is not None


def is_a_value(slot: Slot) -> bool:
    return slot.sort not in WORDY or (slot.sort == "name" and slot.text[0].isupper())


def has_a_value(text: str) -> bool:
    return any(map(is_a_value, slots_in(f"it is {text}")))


def slots_in(text: str) -> list[Slot]:
    """What could be wrong in it: each number, date or the like, each name, and each run of other content words."""
    slots = [Slot(match[0], *match.span(), match.lastgroup or "") for match in _VALUE.finditer(text)]

    def is_free(start: int, end: int) -> bool:
        return all(end <= slot.start or slot.end <= start for slot in slots)

    slots += [
        Slot(name.text, name.start, name.end, "name")
        for name in phrases.names_in(text)
        if is_free(name.start, name.end)
    ]
    words = list(phrases.WORD.finditer(text))
    verb = next((word for word in words[1:] if is_finite(word[0])), None)
    for is_content, run in groupby(
        words, lambda w: w is not verb and bool(phrases.stems_of(w[0])) and is_free(*w.span())
    ):
        if is_content and (group := list(run)):
            slots.append(Slot(text[group[0].start() : group[-1].end()], group[0].start(), group[-1].end(), "words"))
    return sorted(slots, key=lambda slot: slot.start)


def swapped(text: str) -> str | None:
    """With its two values of one sort, or else its two people, in each other's places. None unless just two fit."""
    values = [slot for slot in slots_in(text) if is_a_value(slot)]
    placed = {name.start for name in phrases.names_in(text) if name.is_placed}
    sorts = [(slot.sort, slot.start in placed) for slot in values]
    pairs = [[slot for slot, own in zip(values, sorts, strict=True) if own == sort] for sort in dict.fromkeys(sorts)]
    pairs = [pair for pair in pairs if len(pair) == 2 and pair[0].text != pair[1].text]
    if not pairs:
        return None
    first, second = max(pairs, key=lambda pair: pair[1].start)
    return text[: first.start] + second.text + text[first.end : second.start] + first.text + text[second.end :]


def put(text: str, start: int, end: int, value: str) -> str:
    before, first = text[:start], value.split()[0].lower()
    if (
        text[start:end].islower()
        and lexicon.is_known(first)
        and value[1:].islower()
        and not phrases.is_first_name(first)
    ):
        value = value[0].lower() + value[1:]  # its capital was only the sentence's
    if article := re.search(r"\b(?:an?|the) $", before, re.IGNORECASE):
        fitting = article[0] if article[0].lower() == "the " else f"{lexicon.article_for(value)} "
        before = before[: article.start()] + ("" if first in lexicon.ARTICLES else fitting)
    return before + value + re.sub(r"^ \([^)]*\d{4}\)", "", text[end:])  # the date that "tomorrow" stood for goes too


def place_of(value: str, text: str) -> tuple[int, int] | None:
    found = value.strip() and re.search(rf"(?<!\w){re.escape(core_of(value))}(?!\w)", text, re.IGNORECASE)
    return found.span() if found else None


def subject_of(text: str) -> str:
    """The words that it opens with, up to its verb or its colon."""
    words = text.rpartition(": ")[0].split() or text.split()
    return " ".join(
        words[: next((i for i, word in enumerate(words) if i and is_finite(word)), len(words) if ": " in text else 1)]
    )


def parts_of(text: str) -> list[str]:
    """Its clauses and the items of its lists."""
    return [part for part in _JOINT.split(text.rstrip(".!")) if part.strip()]


def without(text: str, gone: list[str]) -> str:
    """The sentence without some of its parts. Empty if nothing whole is left."""
    parts = parts_of(text)
    kept = [part for part in parts if part not in gone]
    if not kept:
        return ""
    if parts[0] in gone:  # it had the subject, and perhaps the verb
        words, following = parts[0].split(), kept[0].split()
        verb = next((i for i, word in enumerate(words) if i and is_finite(word)), None)
        if verb is None or any(map(is_finite, following[1:4])):
            owner = phrases.names_in(parts[0])[:1] if following[0].lower() in ("his", "her", "he", "she") else []
            following[0] = owner[0].text + "'s" * (following[0].lower() in ("his", "her")) if owner else following[0]
            lead = [parts[0].partition(": ")[0] + ":"] if ": " in parts[0] and ": " not in kept[0] else []
        elif is_finite(following[0]):
            lead = words[:verb]
        else:
            lead = parts[0][: next((slot.start for slot in reversed(slots_in(parts[0]))), None)].split()
        has_two_articles = bool(lead) and {lead[-1], following[0]} <= lexicon.ARTICLES
        kept[0] = " ".join([*lead[: len(lead) - has_two_articles], *following])
    return " and ".join(filter(None, [", ".join(kept[:-1]), kept[-1]])) + "." * text.endswith(".")


def has_a_verb(text: str) -> bool:
    return any(map(is_finite, text.split()))


def core_of(value: str) -> str:
    """ "Friday", of "on Friday now." """
    words = value.strip(" .!*").split()
    while len(words) > 1 and words[-1].lower() in FINITE_AUXILIARIES | FILLERS | {"though", "who", "that", "which"}:
        words.pop()
    return " ".join(words[len(words) > 1 and words[0].lower() in PREPOSITIONS :]).rstrip(",")


def is_finite(word: str) -> bool:
    forms = lexicon.verb_forms(word).keys() if word not in SMALL_WORDS | lexicon.MOSTLY_NOUNS else set()
    return word in FINITE_AUXILIARIES or bool(forms & {"singular", "past"})
