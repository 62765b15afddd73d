"""Reads what someone typed into remarks: each a sentence, line or bullet, with its wording resolved."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from askback.english import aliases, assertions, dates, deixis, fragments, generation, parsing, phrases, turns, verbs
from askback.english.clause import Clause, Modality, Sentence
from askback.english.deixis import Antecedents
from askback.english.segments import Segment, segments_of
from askback.ingest.linking import Met, Named
from askback.ingest.sentences import Details
from askback.qa.context import Choice
from askback.search.name_index import plain

DOUBTFUL, HEDGED = (
    0.5,
    0.85,
)  # probabilities of a hedge: from which no fact is drawn, and from which it is taken for one

_OF_A_PERSON = {"note", "info", "detail", "fact", "thing", "stuff", "name", "contact", "new", "hire"}


@dataclass(frozen=True)
class Remark:
    line: int
    typed: str
    wording: str
    details: Details
    clauses: tuple[Clause, ...]  # none unless the reading is sure
    choice: Choice | None = None  # who or what it is about, if that is worth asking
    pronoun: str = ""  # one whose meaning is not known


@dataclass
class Reader:
    """Reads one person's words in order, since each sentence may lean on the one before."""

    speaker: str
    now: datetime
    is_name: Callable[[str], bool]
    with_full_names: Callable[[str, Met], Named]
    earlier: Antecedents
    chosen: dict[str, str]
    is_chat: bool  # people's own talk, which has its "by the way" and its many ways to hedge

    def __post_init__(self) -> None:
        self._met = Met([], [], [])
        self._last = Segment(-1, "")
        self.earlier.catch_up(self.speaker)

    def remarks(self, line: int, text: str) -> Iterator[Remark]:
        for segment in segments_of(text):
            yield self._remark(segment._replace(line=line + segment.line))

    def observation(self, text: str, key: str, name: str, *, for_facts: bool) -> Remark:
        """An agent's note about an entity is one remark, however many sentences it has."""
        self.earlier, segments = Antecedents([name], [name], [], name), segments_of(text)
        parses = for_facts or len(segments) > 1  # a later sentence's pronouns need the parse of the earlier
        parts = [self._remark(segment._replace(heading=name), name, parses=parses) for segment in segments]
        names = list(dict.fromkeys([name, *(one for part in parts for one in part.details.names)]))
        modes = [part.details.mode for part in parts]
        details = Details("asserted" if "asserted" in modes or not modes else modes[0], names, observation=key)
        clauses = tuple(clause for part in parts for clause in part.clauses if for_facts)
        return Remark(0, text, " ".join(part.wording for part in parts), details, clauses)

    def _remark(self, segment: Segment, owner: str = "", *, parses: bool = True) -> Remark:
        heading = deixis.in_third_person(segment.heading, self.speaker)
        owner = owner or _owner_of(heading)
        if owner and segment.heading != self._last.heading:
            self.earlier.people, self.earlier.things, self.earlier.subject = [owner], [owner], owner
            self.earlier.are_recent = True
        text = segment.wording or (turns.without_preamble(segment.text) if self.is_chat else segment.text)
        text = deixis.with_verbs_in_full(deixis.in_third_person(text, self.speaker))
        text = re.sub(rf"^({re.escape(self.speaker)}) is \1(?:,? and|,) (?=\1\b)", "", text)  # "I'm Dana, I teach"
        text, is_guessed = self._with_subject(text, owner, heading)
        resolved = deixis.with_antecedents(text, self.earlier, self.speaker, self.chosen)
        named, given = self._with_names(aliases.marked(resolved.text))
        sentences = self._parsed(named.text) if parses else []
        mode, is_fragment = _mode(segment), not any(sentence.clauses for sentence in sentences)
        doubt = (
            turns.chance(segment.text, "hedge")
            if self.is_chat and mode == "asserted" and len(text.split()) > 3
            else 0.0
        )
        mode = "possible" if doubt >= HEDGED and not assertions.hedge_of(segment.text) else mode
        wording = dates.RELATIVE.sub(self._with_date, dates.with_days_in_full(named.shown))
        if heading and not (owner and owner in wording):
            wording = f"{owner or heading}: {wording}"
        elif is_fragment and self._leans(segment, named):
            wording = f"{self.earlier.subject}: {wording}"
        elif sentences:
            self.earlier.follow(sentences[-1], self.speaker)
        self._last = segment
        choice = None if given else named.choice
        if len(resolved.candidates) > 1 and resolved.pronoun not in ("it", "its", "they", "them", "their"):
            options = {name: name for name in resolved.candidates}
            choice = Choice("entity", resolved.pronoun, f'Which do you mean by "{resolved.pronoun}"?', options, False)
        is_unsure = (
            doubt >= DOUBTFUL
            or is_guessed
            or named.is_ambiguous
            or segment.is_heading
            or assertions.hedge_of(segment.text)
        )
        sure = [assertions.sure_clauses(one) for one in sentences] if mode == "asserted" and not is_unsure else []
        naming = {plain(name) for pair in given for name in pair}
        clauses = (
            clause for some in sure for clause in some if sum(plain(role.text) in naming for role in clause.roles) < 2
        )
        details = Details(mode, named.names, given if mode == "asserted" else [], heading, segment.is_heading)
        return Remark(
            segment.line, segment.text, wording, details, tuple(clauses if all(sure) else ()), choice, resolved.pronoun
        )

    def _with_subject(self, text: str, owner: str, heading: str) -> tuple[str, bool]:
        """And whether the subject is only a guess. People leave out "I" before a past tense: "Moved to Leeds"."""
        text, subject = fragments.labelled(text), self.earlier.subject
        if owner:
            return fragments.completed(text, owner) or text, False
        if heading or not (
            predicate := fragments.as_predicate(text.partition(": ")[0]) and fragments.as_predicate(text)
        ):
            return text, False
        is_past = verbs.split(predicate)[0] in ("did", "had")
        if self._last.line < 0 and (
            is_past or subject not in self.earlier.people
        ):  # a thing is the subject of one turn
            subject = ""
        subject = subject or self.speaker * is_past
        return (
            (f"{generation.capitalise(subject)} {predicate}", is_past or len(self.earlier.people) > 1)
            if subject
            else (text, False)
        )

    def _with_names(self, text: str) -> tuple[Named, list[list[str]]]:
        """The text with its names in full, and the other names that it gives."""
        met = self._met._replace(recent=self.earlier.people * self.earlier.are_recent)
        given = [[self.with_full_names(name, met).text, alias] for name, alias in aliases.aliases_in(text)]
        if text.lower().startswith(f"{deixis.OWNER}'s name is "):
            given += [[deixis.OWNER, name.text] for name in phrases.names_in(text)[:1]]
        named = self.with_full_names(text, met._replace(names=[*met.names, *(alias for _, alias in given)]))
        met.names.extend(named.names)
        met.aliases.extend(given)
        return named, given

    def _leans(self, segment: Segment, named: Named) -> bool:
        """A fragment goes on from the sentence before it in its line: "Met Tom today. Two kids."."""
        is_its_own = any(phrases.may_be_a_persons(name) for name in named.names) or segment.is_heading
        is_said = self.earlier.subject.lower() in named.text.lower() or self.speaker in named.text
        return self._last.line == segment.line and not is_its_own and not is_said

    def _parsed(self, text: str) -> list[Sentence]:
        """The parser would take the second Dana of "Dana likes tea and Dana rows" for something that she likes."""
        selves = rf"(?:{re.escape(self.speaker)}|{deixis.TEAM})\b"
        if re.search(selves, text[:24], re.IGNORECASE):
            text = re.sub(rf"(?<=\w)(?:,? and|,? but|,) (?=(?:now )?{selves}.)", ". ", text)
        return parsing.parse(text, lambda span: span == self.speaker != deixis.OWNER or self.is_name(span))

    def _with_date(self, match: re.Match[str]) -> str:
        span = dates.span_of(match[0], self.now.date())
        return f"{match[0]} ({span})" if span and not match.string.startswith(" (", match.end()) else match[0]


def _owner_of(heading: str) -> str:
    """Whom a heading's list is about, if it names one person and little else: "Priya", "Notes on Priya"."""
    names = phrases.names_in(heading)
    if len(names) != 1 or not phrases.may_be_a_persons(names[0].text):
        return ""
    return (
        names[0].text if set(phrases.stems_of(heading)) - set(phrases.stems_of(names[0].text)) <= _OF_A_PERSON else ""
    )


def _mode(segment: Segment) -> Modality:
    if segment.text.rstrip("!) ").endswith("?"):
        return "asked"
    return assertions.hedge_of(f"{segment.heading} ") or assertions.mode_of(segment.text)
