"""Every run of a question's words that may be a name, a number or a date. They may overlap: the matcher chooses."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from askback.english import dates, lexicon, literals, numerals, phrases
from askback.english.lexicon import ARTICLES, SMALL_WORDS
from askback.formats import OBSERVATION
from askback.graph import View
from askback.qa import aliases
from askback.qa.words import Word, split
from askback.query import periods
from askback.search.name_index import Names, loose

Sort = Literal["name", "part", "slip", "alias", "unknown", "number", "date", "ordinal"]

MOST_MENTIONS, MOST_ENTITIES = 8, 6
LIKELIEST = 3  # of its entities, and of the fuller names
MOST_FULLER, MOST_WITH_A_WORD = 300, 30  # names that a part of one is looked for in; and an everyday word
LONGEST_NAME, LONGEST_PART, LONGEST_LITERAL = 12, 3, 5  # in words
A_WORD_MORE = 0.2  # how much less likely a name is to be meant by a part, for each word that is left out
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
MEASURES = lexicon.word_set(
    "cent penny pence inch foot yard mile meter metre kilometer kilometre ounce pound"
    " gram kilogram ton tonne gallon litre liter"
)
_DURATIONS = lexicon.word_set("second minute hour day week month year")
_BEFORE_A_MONTH = lexicon.word_set("after and before between during for from in of since to until")
_DAYS_IN = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_RUN_OF_DAYS = re.compile(rf"(last|past|next|coming) (\d{{1,3}}|[a-z]+) ({'|'.join(_DAYS_IN)})s", re.IGNORECASE)
_EITHER_ORDER = literals.Notation(day_first=True)  # the column that it is compared with decides
_QUANTIFIERS = lexicon.word_set("few many most several")  # "few staff" are not the staff
_QUOTED = re.compile(r"""(?<!\w)["'\u2018\u201c]([^"\u201c\u201d]{1,200}?)["'\u2019\u201d](?!\w)""")


@dataclass(frozen=True)
class Mention:
    start: int  # in words
    end: int
    text: str
    sort: Sort
    weight: float  # from 0 to 1: how unlike everyday words it is
    entities: tuple[int, ...] = ()  # the best known first
    fuller: tuple[int, ...] = ()  # others, of whose names it is a part
    literal: str = ""  # a number or a date, as a query spells it
    unit: str = ""  # the measure that follows a number, if it is an everyday word

    @property
    def is_literal(self) -> bool:
        return bool(self.literal)

    @property
    def likeliest(self) -> tuple[int, ...]:
        """Those whose relations are looked at."""
        return *self.entities[:LIKELIEST], *self.fuller[:LIKELIEST]

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Question:
    text: str
    words: list[Word]
    mentions: list[Mention]
    value_words: tuple[Mention, ...] = ()  # everyday words that are in some name, and may imply a value


def analyse(view: View, names: Names, text: str, *, has_tables: bool) -> Question:
    finder = _Finder(view, names, text)
    return Question(text, finder.words, finder.mentions(), tuple(finder.value_words()) if has_tables else ())


class _Finder:
    def __init__(self, view: View, names: Names, text: str) -> None:
        self._view, self._names, self._text = view, names, text
        self.words = split(text)
        self._lower = [word.text.lower() for word in self.words]
        small = [word.text for word in self.words[1:] if word.text.lower() in SMALL_WORDS and word.text != "I"]
        self._has_case = not small or any(word.islower() for word in small) or not any(map(str.isupper, text[:1]))
        self._quoted = {match.span(1) for match in _QUOTED.finditer(text)}

    def mentions(self) -> list[Mention]:
        spans = [(i, j) for i in range(len(self.words)) for j in self._ends(i)]
        found = [mention for span in spans if (mention := self._literal(*span) or self._named(*span))]
        found += self._unknown(found, spans)
        kept = [one for one in found if not any(_swallows(other, one) for other in found)]
        kept.sort(key=lambda mention: (-mention.weight, mention.start - mention.end))
        return sorted(kept[:MOST_MENTIONS], key=lambda mention: (mention.start, mention.end))

    def value_words(self) -> Iterator[Mention]:
        for at, word in enumerate(self._lower):
            if word[2:] and word.isalpha() and word not in SMALL_WORDS | lexicon.FUNCTION_WORDS:
                bare = re.sub(r"(?:(?<=(\w))\1)?y$", "", word) if lexicon.is_adjective(word) else word  # foggy, fog
                forms = dict.fromkeys([lexicon.singular(word), lexicon.plural(word), word, bare])
                names = (name for form in forms for name in (form, *self._names.containing(form, MOST_WITH_A_WORD)))
                if ids := tuple(id for name in names for id in self._names.called(name) if self._view.knows(id)):
                    yield Mention(at, at + 1, self.words[at].text, "part", 0.5, ids)

    def _ends(self, start: int) -> Iterator[int]:
        for end in range(start + 1, len(self.words) + 1):
            is_whole = all(
                (any(map(str.isalnum, self._lower[at])) and self._lower[at][1:] != "s") or self._lower[at].isalnum()
                for at in (start, end - 1)
            )
            if self._is_quoted(start, end) or (
                end - start <= LONGEST_NAME and (is_whole or self._is_money(start, end))
            ):
                yield end

    def _is_money(self, start: int, end: int) -> bool:
        return end - start == 2 and self._lower[start] in "$\u20ac\u00a3"

    def _span(self, start: int, end: int) -> str:
        return self._text[self.words[start].start : self.words[end - 1].end]

    def _is_quoted(self, start: int, end: int) -> bool:
        return (self.words[start].start, self.words[end - 1].end) in self._quoted

    def _is_capitalised(self, at: int) -> bool:
        word = self.words[at].text
        opens = at == 0 or self._lower[at - 1] in ".?!:"
        return self._has_case and word != word.lower() and word != "I" and (not opens or word[1:] != word[1:].lower())

    def _is_rare(self, at: int) -> bool:
        return _is_rare(self._lower[at])

    def _weight(self, start: int, end: int) -> float:
        if self._is_quoted(start, end) or any(map(self._is_capitalised, range(start, end))):
            return 1.0
        meaningful = sum(word not in SMALL_WORDS for word in self._lower[start:end])
        return (
            0.9 if any(map(self._is_rare, range(start, end))) else min(0.9, 0.35 * meaningful + 0.1 * (end - start - 1))
        )

    def _literal(self, start: int, end: int) -> Mention | None:
        text = self._span(start, end)
        if text.lower() in _ORDINALS or re.fullmatch(r"\d\d?(?:st|nd|rd|th)", text):
            place = text[:-2] if text[0].isdigit() else str(_ORDINALS.index(text.lower()) + 2)
            return Mention(start, end, text, "ordinal", 0.8, self._called(text), literal=place)
        if time := self._time(start, end):
            return Mention(start, end, text, "date", 0.5 if text.lower() == "today" else 0.95, literal=time)
        value = re.sub(r"^(?i:minus|negative) (?=\d)", "-", _in_figures(text))
        value = re.sub(r"(?<=\d)\+$", "", value)
        meaning = (
            literals.parse(value, _EITHER_ORDER) if end - start <= LONGEST_LITERAL and re.search(r"\d", value) else None
        )
        if isinstance(meaning, literals.Quantity) and meaning.unit and not self._is_unit(meaning.unit):
            return None
        if meaning is None:
            return None
        sort: Sort = "date" if isinstance(meaning, date) else "number"
        weight, unit = 0.6 if _in_figures(text) != text else 0.95, "".join(self._lower[end : end + 1])
        unit = unit if sort == "number" and lexicon.singular(unit) in MEASURES | _DURATIONS else ""
        return Mention(start, end, text, sort, weight, self._called(value), literal=value, unit=unit)

    def _time(self, start: int, end: int) -> str | None:
        """A quarter, a decade, a month with no year, or a time such as "last year", as a query spells it."""
        text, before = self._span(start, end), self._lower[start - 1] if start else ""
        if end - start > LONGEST_LITERAL or text.isdecimal():
            return None
        is_marked = before in _BEFORE_A_MONTH or not text.isalpha() or self._may_be_a_month(start)
        if periods.lacks_a_year(text) and is_marked and not self._called(text):
            rest = self._text[self.words[end - 1].end :]
            year = re.match(r" (?:and|to|until) (?:\w+ )?\w+,? (\d{4})\b", rest, re.IGNORECASE)
            said = " ".join(map(str.capitalize, text.split()))
            return f"{said} {year[1]}" if year else said
        if (run := _RUN_OF_DAYS.fullmatch(text)) and (count := _in_figures(run[2])).isdecimal():
            today, length = date.today(), timedelta(int(count) * _DAYS_IN[run[3].lower()])
            return (
                f"{today} to {today + length}"
                if run[1].lower() in ("next", "coming")
                else f"{today - length} to {today}"
            )
        if dates.RELATIVE.fullmatch(text) and before != "the" and (span := dates.span_of(text, date.today())):
            return f"the week of {span.iso}" if (span.end - span.start).days == 7 else span.iso
        return text if periods.span(text) and not self._called(text) else None

    def _may_be_a_month(self, at: int) -> bool:
        """As in "March sales". With no word such as "in" before them, "may" is a verb, and "June" may be a person."""
        return self._lower[at] != "may" and not self._names.has_word(self._lower[at])

    @staticmethod
    def _is_unit(unit: str) -> bool:
        """In "3 stars" and "10 in Sales", the word is the question's and not the number's."""
        is_word = lexicon.is_known(unit.lower()) and (len(unit) > 2 or unit in SMALL_WORDS)
        return " " not in unit and not is_word and literals.is_unit(unit)

    def _named(self, start: int, end: int) -> Mention | None:
        text, weight = self._span(start, end), self._weight(start, end)
        if weight < 0.2 or (end - start > 1 and self._lower[start] in ARTICLES and not self._is_capitalised(start)):
            return None
        name, last = loose(text), self._lower[end - 1]
        singular = lexicon.singular(last) if lexicon.is_known(last) else re.sub(r"(?<=[a-z]{3})s$", "", last)
        entities = self._called(text) or (self._called(text[: -len(last)] + singular) if singular != last else ())
        fuller = self._holding(name, weight) if self._may_be_part(start, end) else ()
        fuller = tuple(id for id in fuller if id not in entities)
        if entities:
            return Mention(start, end, text, "name", weight, entities, fuller)
        meant = aliases.of(name) or aliases.of(name.removesuffix("s"))
        if others := self._known(id for alias in meant for id in self._names.called(alias)):
            return Mention(start, end, text, "alias", max(weight, 0.5), others, fuller)
        if fuller:
            return Mention(start, end, text, "part", 0.9 * weight if weight > 0.5 else weight / 2, fuller)
        slips = self._slips(start, end) if end - start <= LONGEST_PART + 1 else ()
        return Mention(start, end, text, "slip", 0.85, slips) if slips else None

    def _may_be_part(self, start: int, end: int) -> bool:
        """Not "Albert" in "Albert Dupont", who is someone else than Albert Lind."""
        edges = [at for at in (start, end - 1) if self._lower[at] in SMALL_WORDS and not self._is_capitalised(at)]
        beside = (at for at in (start - 1, end) if 0 <= at < len(self.words))
        is_rare = any(map(self._is_rare, range(start, end)))
        goes_on = any(self._is_capitalised(at) or (is_rare and self._is_stranger(at, start)) for at in beside)
        return sum(word != "." for word in self._lower[start:end]) <= LONGEST_PART and not edges and not goes_on

    def _is_stranger(self, at: int, beside: int) -> bool:
        same_case = self.words[at].text.istitle() == self.words[beside].text.istitle()
        return same_case and self._is_rare(at) and self._lower[at].isalpha() and len(self._lower[at]) > 5

    def _holding(self, part: str, weight: float) -> tuple[int, ...]:
        names = self._names.containing(part, MOST_FULLER) if part else []
        names = [name for name in names if name.count(" ") <= part.count(" ") + 3]
        names = names or (self._shortened(*part.split()) if " " in part else [])
        if weight <= 0.5:  # an everyday word is part of too many titles
            names = [name for name in names if name.count(" ") == 1] if len(names) <= 3 else []
            names = [name for name in names if name.split()[0] not in lexicon.FUNCTION_WORDS | _QUANTIFIERS]
        # "Sony" is sooner Sony Corporation than Sony Pictures Entertainment, of which more is known.
        lengths = {id: name.count(" ") for name in names for id in self._names.called(name)}
        return self._known(lengths, lambda id: A_WORD_MORE ** lengths[id])

    def _shortened(self, *words: str) -> list[str]:
        """ "Ben Franklin", "Bill Gates" and "H. E. Edgerton": the last name is whole, and the others are cut short."""
        *given, last = words
        if not SMALL_WORDS.isdisjoint(word for word in given if word[1:]) or _is_everyday(last):
            return []
        starts = [(word, *phrases.long_forms(word.title())) for word in given]
        return [
            name
            for name in self._names.containing(last, MOST_FULLER)
            if name.endswith(f" {last}")
            and name.count(" ") >= len(given)
            and all(word.startswith(some) for word, some in zip(name.split(), starts, strict=False))
        ]

    def _slips(self, start: int, end: int) -> tuple[int, ...]:
        """Short names, and names that differ at an end, are too often other names: Odile, Odise; Albert, Alberta."""
        words = loose(self._span(start, end)).split()
        odd = [
            word for word in words if word.isalpha() and not lexicon.is_known(word) and not self._names.has_word(word)
        ]
        if len(odd) != 1 or not 4 <= len(word := odd[0]) <= 30:
            return ()
        near = (
            other
            for other in self._names.near(word)
            if (other[0], other[-1]) == (word[0], word[-1]) or sorted(other) == sorted(word)
        )
        near = (other for other in near if len("".join(words)) >= 7 or sorted(other) == sorted(word))
        meant = [" ".join(other if one == word else one for one in words) for other in near]
        whole = self._known(id for name in meant for id in self._names.called(name))
        return whole or (self._holding(meant[0], 1.0) if len(meant) == 1 and self._may_be_part(start, end) else ())

    def _unknown(self, found: list[Mention], spans: list[tuple[int, int]]) -> list[Mention]:
        """What looks like a name, and is none that is known."""
        runs: list[list[int]] = []
        for at in range(len(self.words)):
            is_joined = (
                bool(runs) and runs[-1][1] == at and self._is_capitalised(at) == self.words[at - 1].text[0].isupper()
            )
            if self._is_capitalised(at) or (self._is_rare(at) and not self._lower[at].isdigit()):
                runs += [] if is_joined else [[at, at]]
                runs[-1][1] = at + 1
        wanted = {(start, end) for start, end in runs} | {span for span in spans if self._is_quoted(*span)}
        new = (span for span in sorted(wanted) if not any(m.start <= span[0] and span[1] <= m.end for m in found))
        return [
            Mention(
                *span,
                self._span(*span),
                "unknown",
                0.9 if self._span(*span)[0].isupper() else 0.5 * self._weight(*span),
            )
            for span in new
        ]

    def _called(self, text: str) -> tuple[int, ...]:
        """Where the spelling is one entity's very name, others that differ in case are not meant: CO is not Co."""
        ids = self._known(self._names.called(loose(text)))
        if not ids and re.match(r"\w\.\w", text):  # C.S. Lewis
            ids = self._known(self._names.called(loose(text.replace(".", ". "))))
        exact = tuple(id for id in ids if text in self._names.of(id)) if ids[1:] and not text.islower() else ()
        return exact or ids

    def _known(self, ids: Iterable[int], discount: Callable[[int], float] = lambda _: 1) -> tuple[int, ...]:
        view = self._view
        known = [id for id in dict.fromkeys(ids) if view.knows(id) and not self._is_observation(id)]
        return tuple(sorted(known, key=lambda id: -view.degree(id) * discount(id))[:MOST_ENTITIES])

    def _is_observation(self, id: int) -> bool:
        relation = self._view.graph.relations.find_key(OBSERVATION)
        return relation is not None and 0 < self._view.adjacency.fan_out(id, 2 * relation + 1) == self._view.degree(id)


def _in_figures(text: str) -> str:
    return text if (number := numerals.parse(text)) is None else str(number)


@lru_cache(maxsize=65_536)
def _is_rare(word: str) -> bool:
    is_everyday = all(map(_is_everyday, re.sub(r"n?['\u2019]\w*$", "", word).split("-")))
    return (
        word[0].isalnum() and not is_everyday and _in_figures(word) == word and not word.endswith(("n't", "n\u2019t"))
    )


def _is_everyday(word: str) -> bool:
    graded = re.fullmatch(r"(\w+?)(i|(?<=(\w))\3)?e(?:r|st)", word)
    bases = [graded[1] + ending for ending in ("", "e", "y")] if graded else []
    return (
        lexicon.is_known(word)
        or word in ("least", "less", "most", "more", "best", "worst")
        or any(map(lexicon.is_adjective, bases))
    )


def _swallows(outer: Mention, inner: Mention) -> bool:
    """A number within a date is no number, and a part of a name within the whole name says nothing more."""
    if outer is inner or not outer.start <= inner.start < inner.end <= outer.end:
        return False
    if inner.is_literal:
        return outer.is_literal
    return inner.sort in ("part", "slip") and outer.sort != "unknown" and outer.weight >= inner.weight
