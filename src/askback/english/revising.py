"""Edits a sentence as a correction asks: puts one value in another's place, or takes a part out. It needs no parse."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import numpy as np

from askback.english import lexicon, phrases
from askback.english.encoder import encode
from askback.english.lexicon import FINITE_AUXILIARIES, PREPOSITIONS, SMALL_WORDS, word_set
from askback.english.times import MONTHS, WEEKDAYS

ALIKE = 0.5  # the least likeness at which plain words take the place of others
LEAD = 0.06  # in likeness, that the value to replace must have over the next

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS.split() if month != "may") + "|(?-i:May)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SORTS = {
    "address": r"\S+@[\w.-]*\w|https?://\S*\w",
    "phone": r"\+?\d{3,5}(?:[ -]\d{3,6})+",
    "clock": r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d|noon|midnight|half (?:past )?\w+",
    "date": (
        rf"(?:{_DAY} (?:of )?(?:{_MONTH})|(?:{_MONTH}) (?:the )?{_DAY})\b(?:,? \d{{4}})?|\d{{4}}-\d\d-\d\d"
        r"|\d\d?/\d\d?(?:/\d+)?"
    ),
    "ordinal": r"\d\d?(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth",
    "month": _MONTH,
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
# What a value of one sort may stand in for, when the sentence has none of its own sort.
_AKIN = {
    "number": ("clock", "code", "phone", "ordinal"),
    "clock": ("number",),
    "code": ("number", "phone", "words"),
    "phone": ("number",),
    "ordinal": ("number",),
    "date": ("weekday", "month", "ordinal"),
    "weekday": ("date",),
    "name": ("words", "code"),
    "words": ("name", "code"),
}
_WORDY = ("name", "words")
_FILLERS = word_set("actually now really instead fact sorry anymore day")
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
    return slot.sort not in _WORDY or (slot.sort == "name" and slot.text[0].isupper())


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
    verb = next((word for word in words[1:] if _is_finite(word[0])), None)
    for is_content, run in groupby(
        words, lambda w: w is not verb and bool(phrases.stems_of(w[0])) and is_free(*w.span())
    ):
        if is_content and (group := list(run)):
            slots.append(Slot(text[group[0].start() : group[-1].end()], group[0].start(), group[-1].end(), "words"))
    return sorted(slots, key=lambda slot: slot.start)


def with_value(text: str, value: str, old: str = "", keep: str = "") -> str | None:
    """The sentence with a value in place of `old` or, if that is not in it, of the one slot that it is most like.

    The words of `keep` say what the value is of, so they are not what it replaces.
    """
    value = _core(value)
    if has_a_verb(value) and not has_a_value(value):  # "it got moved" names no value
        return None
    if found := place_of(old, text):
        return _put(text, *found, value)
    new, kept = slots_in(f"it is {value}"), set(phrases.stems_of(keep))
    if len(new) > 1 and all(slot.sort not in _WORDY for slot in new):  # "Friday at 4"
        return _with_each(text, new)
    sort = next((slot.sort for slot in new if slot.sort != "words"), "words")
    slots = [slot for slot in slots_in(text) if not _stems(slot) <= kept]
    if sort in ("month", "ordinal") and (date := next((one for one in slots if one.sort == "date"), None)):
        part = re.search(_MONTH if sort == "month" else _DAY, date.text, re.IGNORECASE)
        given = next(slot.text for slot in new if slot.sort == sort)
        return part and _put(text, date.start + part.start(), date.start + part.end(), given)
    if (slot := _most_like(value, sort, slots, text)) is None:
        return None
    before = re.search(
        rf"\b{re.escape(value.split()[0])} $", text[: slot.start], re.IGNORECASE
    )  # "room 12" for "room 9"
    after = re.match(rf" {re.escape(value.split()[-1])}\b", text[slot.end :], re.IGNORECASE)
    return _put(text, before.start() if before else slot.start, slot.end + (after.end() if after else 0), value)


def best_fit(texts: list[str], value: str) -> tuple[int, str] | None:
    """Which of some sentences, the latest first, a value corrects, and that one as corrected."""
    sorts = {slot.sort for slot in slots_in(f"it is {_core(value)}")} - set(_WORDY)
    having = [number for number, text in enumerate(texts) if any(slot.sort in sorts for slot in slots_in(text))]
    if len(having) > 1:
        rows = [(number, slot) for number in having for slot in slots_in(texts[number]) if slot.sort in sorts]
        like = _most_like(value, next(iter(sorts)), [slot for _, slot in rows], "")
        having = [number for number, slot in rows if slot is like]
    revised = (
        (number, with_value(texts[number], value)) for number in (having if sorts and having else range(len(texts))[:1])
    )
    return next(((number, text) for number, text in revised if text), None)


def as_corrected(old: str, new: str, wrong: str = "", keep: str = "") -> str | None:
    """An earlier sentence as a new one corrects it, if that says the same of the same thing but for one value."""
    before, after = set(phrases.stems_of(old)), set(phrases.stems_of(new)) - set(phrases.stems_of(wrong))
    added = [slot for slot in slots_in(new) if not _stems(slot) <= before | _FILLERS]
    dropped = [slot for slot in slots_in(old) if not _stems(slot) <= after | set(phrases.stems_of(keep))]
    if not added or not dropped or re.search(r"(?i)\b(?:also|too|as well)\b", new):
        return None
    typed, shared = [slot for slot in added if slot.sort not in _WORDY], len(before & after)
    has_own_verb = not set(_verbs(new)) <= {*_verbs(old), "be", *before}
    if place_of(wrong, old):
        alike = [slot for slot in added if is_like(wrong, slot.text)]
        return (
            with_value(old, alike[0].text, wrong)
            if len(alike) == 1 and (shared or not has_own_verb) and (len(added) == 1 or not has_own_verb)
            else None
        )
    is_of_another = _stems(slots_in(old)[0]).isdisjoint(after) and not _stems(slots_in(new)[0]) <= before
    if not shared or is_of_another:
        return None
    if typed:
        is_of_its_sort = all(
            any(one.sort in (slot.sort, *_AKIN.get(slot.sort, ())[:2]) for one in dropped) for slot in typed
        )
        return _with_each(old, typed) if is_of_its_sort and (shared > 1 or not has_own_verb) else None
    if len(added) > 1 or has_own_verb or (shared < 2 and _verbs(new) != _verbs(old)):
        return None
    slot = _most_like(added[0].text, added[0].sort, dropped, old)
    return slot and _put(old, slot.start, slot.end, added[0].text)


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


def place_of(value: str, text: str) -> tuple[int, int] | None:
    found = value.strip() and re.search(rf"(?<!\w){re.escape(_core(value))}(?!\w)", text, re.IGNORECASE)
    return found.span() if found else None


def is_like(one: str, other: str) -> bool:
    """Whether two values are of sorts that may stand for each other. "Her number" and "555-0134" are not."""
    first, second = ({slot.sort for slot in slots_in(f"it is {_core(value)}")} for value in (one, other))
    first, second = first - set(_WORDY) or first, second - set(_WORDY) or second
    is_a_topic = re.match(r"(?i)(?:my|his|her|our|their) ", one) or "'s " in one
    return not is_a_topic and any(
        a == b or (a in _AKIN.get(b, ()) and b in _AKIN.get(a, ())) for a in first for b in second
    )


def subject_of(text: str) -> str:
    """The words that it opens with, up to its verb or its colon."""
    words = text.rpartition(": ")[0].split() or text.split()
    return " ".join(
        words[: next((i for i, word in enumerate(words) if i and _is_finite(word)), len(words) if ": " in text else 1)]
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
        verb = next((i for i, word in enumerate(words) if i and _is_finite(word)), None)
        if verb is None or any(map(_is_finite, following[1:4])):
            owner = phrases.names_in(parts[0])[:1] if following[0].lower() in ("his", "her", "he", "she") else []
            following[0] = owner[0].text + "'s" * (following[0].lower() in ("his", "her")) if owner else following[0]
            lead = [parts[0].partition(": ")[0] + ":"] if ": " in parts[0] and ": " not in kept[0] else []
        elif _is_finite(following[0]):
            lead = words[:verb]
        else:
            lead = parts[0][: next((slot.start for slot in reversed(slots_in(parts[0]))), None)].split()
        kept[0] = " ".join([*lead, *following])
    return " and ".join(filter(None, [", ".join(kept[:-1]), kept[-1]])) + "." * text.endswith(".")


def has_a_verb(text: str) -> bool:
    return any(map(_is_finite, text.split()))


def _core(value: str) -> str:
    """ "Friday", of "on Friday now." """
    words = value.strip(" .!*").split()
    while len(words) > 1 and words[-1].lower() in FINITE_AUXILIARIES | _FILLERS | {"though", "who", "that", "which"}:
        words.pop()
    return " ".join(words[len(words) > 1 and words[0].lower() in PREPOSITIONS :]).rstrip(",")


def _stems(slot: Slot) -> set[str]:
    return set(phrases.stems_of(slot.text) or [slot.text])


def _with_each(text: str, values: list[Slot]) -> str | None:
    revised: str | None = text
    for value in values:
        revised = revised and with_value(revised, value.text)
    return revised


def _put(text: str, start: int, end: int, value: str) -> str:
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


def _most_like(value: str, sort: str, slots: list[Slot], text: str) -> Slot | None:
    fitting = [slot for slot in slots if slot.sort == sort] or [
        slot for slot in slots if slot.sort in _AKIN.get(sort, ())
    ]
    if sort in ("name", "words"):
        fitting = [slot for slot in slots if slot.sort in ("name", "words", "code")]
    fitting = [slot for slot in fitting if slot.text.lower() != value.lower()]
    if not fitting or (len(fitting) == 1 and sort not in _WORDY):
        return next(iter(fitting), None)
    [vector], vectors = encode([value]), encode(slot.text for slot in fitting)
    spelling = np.array([SequenceMatcher(None, slot.text.lower(), value.lower()).ratio() for slot in fitting])
    # What a sentence is about comes first and is seldom what was wrong; what it says of that comes last.
    place = [
        0.1 * (slot is fitting[-1]) - 0.15 * (text[slot.end :].startswith("'s") or not slot.start) for slot in fitting
    ]
    likeness = (
        vectors @ vector + np.where(spelling > 0.6, spelling, 0) + place + [0.15 * (s.sort == sort) for s in fitting]
    )
    best, rest = int(likeness.argmax()), np.sort(likeness)[:-1]
    is_alike = sort != "words" or likeness[best] >= ALIKE
    return fitting[best] if is_alike and likeness[best] - rest.max(initial=-1) >= LEAD else None


def _verbs(text: str) -> list[str]:
    return [lexicon.base_of(word) for word in text.split()[1:] if _is_finite(word)][:1]


def _is_finite(word: str) -> bool:
    forms = lexicon.verb_forms(word).keys() if word not in SMALL_WORDS | lexicon.MOSTLY_NOUNS else set()
    return word in FINITE_AUXILIARIES or bool(forms & {"singular", "past"})
