"""Rewrites a sentence as a correction asks. Its slots are listed by their sort, and the matcher chooses one."""

import re
from dataclasses import dataclass

from askback.english import lexicon, phrases, revising
from askback.english.revising import DAY, FILLERS, MONTH, WORDY, Slot, core_of, place_of, put, slots_in
from askback.ingest import readings

FITS = 0.5  # the least chance at which a value is replaced
FITS_IF_PLAIN = 0.05  # the same, if the turn names it or no other is of its sort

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


@dataclass(frozen=True)
class Amending:
    turn: str  # with names for the pronouns in what it corrects

    def with_value(self, text: str, value: str, old: str = "", keep: str = "") -> str | None:
        """The sentence with a value in place of `old` or, if that is not in it, of the slot that it fits.

        The words of `keep` say what the value is of, so they are not what it replaces.
        """
        return self._weighed(text, value, old, keep)[1]

    def best_fit(self, texts: list[str], value: str) -> tuple[int, str] | None:
        """Which of some sentences a value corrects, and that one as corrected."""
        found = [(*self._weighed(text, value), number) for number, text in enumerate(texts)]
        _, revised, number = max(found, key=lambda one: one[0], default=(0, None, 0))
        return (number, revised) if revised else None

    def as_corrected(self, old: str, new: str, wrong: str = "", keep: str = "") -> str | None:
        """An earlier sentence as a new one corrects it, if that says the same of the same thing but for one value."""
        before, after = set(phrases.stems_of(old)), set(phrases.stems_of(new)) - set(phrases.stems_of(wrong))
        added = [slot for slot in slots_in(new) if not _stems(slot) <= before | FILLERS]
        dropped = [slot for slot in slots_in(old) if not _stems(slot) <= after | set(phrases.stems_of(keep))]
        if not added or not dropped or re.search(r"(?i)\b(?:also|too|as well)\b", new):
            return None
        typed, shared = [slot for slot in added if slot.sort not in WORDY], len(before & after)
        has_own_verb = not set(_verbs(new)) <= {*_verbs(old), "be", *before}
        if place_of(wrong, old):
            alike = [slot for slot in added if is_like(wrong, slot.text)]
            is_plain = len(alike) == 1 and (not has_own_verb or (shared and len(added) == 1))
            return self.with_value(old, alike[0].text, wrong) if is_plain else None
        is_of_another = _stems(slots_in(old)[0]).isdisjoint(after) and not _stems(slots_in(new)[0]) <= before
        if not shared or is_of_another:
            return None
        if typed:
            is_of_its_sort = all(
                any(one.sort in (slot.sort, *_AKIN.get(slot.sort, ())[:2]) for one in dropped) for slot in typed
            )
            return self._with_each(old, typed)[1] if is_of_its_sort and (shared > 1 or not has_own_verb) else None
        if len(added) > 1 or has_own_verb or (shared < 2 and _verbs(new) != _verbs(old)):
            return None
        _, slot = self._likeliest(old, added[0].text, added[0].sort, dropped)
        return slot and put(old, slot.start, slot.end, added[0].text)

    def _weighed(self, text: str, value: str, old: str = "", keep: str = "") -> tuple[float, str | None]:
        value = core_of(value)
        if revising.has_a_verb(value) and not revising.has_a_value(value):  # "it got moved" names no value
            return 0, None
        if (found := place_of(old, text)) and is_like(old, value) and self._chance(text, *found) >= FITS_IF_PLAIN:
            return 1, put(text, *found, value)
        new, kept = slots_in(f"it is {value}"), set(phrases.stems_of(keep))
        if len(new) > 1 and all(slot.sort not in WORDY for slot in new):  # "Friday at 4"
            return self._with_each(text, new)
        sort = next((slot.sort for slot in new if slot.sort != "words"), "words")
        slots = [slot for slot in slots_in(text) if not _stems(slot) <= kept]
        dates = [one for one in slots if one.sort == "date" and sort in ("month", "ordinal")]
        chance, slot = self._likeliest(text, value, "date" if dates else sort, slots)
        if slot is None:
            return 0, None
        if dates:  # only its day or its month changes
            part = re.search(MONTH if sort == "month" else DAY, slot.text, re.IGNORECASE)
            given = next(one.text for one in new if one.sort == sort)
            return chance, part and put(text, slot.start + part.start(), slot.start + part.end(), given)
        first, last = (re.escape(value.split()[end]) for end in (0, -1))  # "room 12" takes the place of "room 9"
        before = re.search(rf"\b{first} $", text[: slot.start], re.IGNORECASE)
        after = re.match(rf" {last}\b", text[slot.end :], re.IGNORECASE)
        return chance, put(
            text, before.start() if before else slot.start, slot.end + (after.end() if after else 0), value
        )

    def _with_each(self, text: str, values: list[Slot]) -> tuple[float, str | None]:
        best = 0.0
        for value in values:
            chance, revised = self._weighed(text, value.text)
            if revised is None and not place_of(value.text, text):
                return 0, None
            best, text = max(best, chance), revised or text
        return best, text if best else None

    def _likeliest(self, text: str, value: str, sort: str, slots: list[Slot]) -> tuple[float, Slot | None]:
        slots = [slot for slot in slots if slot.text.lower() != value.lower()]
        own = [slot for slot in slots if slot.sort == sort and sort not in WORDY]
        fitting = own or [slot for slot in slots if slot.sort in (sort, *_AKIN.get(sort, ()))]
        weighed = ((self._chance(text, slot.start, slot.end), slot) for slot in fitting[: readings.MOST_CHECKED])
        chance, slot = max(weighed, default=(0, None))
        return chance, slot if chance >= (FITS_IF_PLAIN if len(own) == 1 else FITS) else None

    def _chance(self, text: str, start: int, end: int) -> float:
        before = " ".join(text[:start].split(" ")[-readings.WORDS_BEFORE :])
        return readings.chance(self.turn, readings.CORRECT.format(before, text[start:end], text[end:]))


def is_like(one: str, other: str) -> bool:
    """Whether two values are of sorts that may stand for each other. "Her number" and "555-0134" are not."""
    first, second = ({slot.sort for slot in slots_in(f"it is {core_of(value)}")} for value in (one, other))
    first, second = first - set(WORDY) or first, second - set(WORDY) or second
    is_a_topic = re.match(r"(?i)(?:my|his|her|our|their) ", one) or "'s " in one
    return not is_a_topic and any(
        a == b or (a in _AKIN.get(b, ()) and b in _AKIN.get(a, ())) for a in first for b in second
    )


def _stems(slot: Slot) -> set[str]:
    return set(phrases.stems_of(slot.text) or [slot.text])


def _verbs(text: str) -> list[str]:
    return [lexicon.base_of(word) for word in text.split()[1:] if revising.is_finite(word)][:1]
