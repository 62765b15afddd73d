"""Of a clause that agrees with a question, the phrase that fills the question's blank."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import NamedTuple

from askback.english.clause import Clause, Role, Sentence
from askback.english.facts import spoken
from askback.english.lexicon import ARTICLES, PREPOSITIONS, word_set
from askback.english.times import UNITS, is_time
from askback.qa.pairs.selection import agreement, phrases, roles
from askback.qa.pairs.selection.agreement import Agreement
from askback.qa.pairs.selection.likeness import LIGHT, may_be
from askback.qa.pairs.selection.phrases import Constituent
from askback.qa.pairs.selection.roles import PLACES, are_like, is_copular
from askback.qa.pairs.selection.terms import Term, terms_of
from askback.qa.pairs.stems import NOT, stems_in

MOST_CLAUSES = 4

_MARKERS = {
    "when": word_set("during before after since until when while") | {"prior to"},
    "where": PLACES | word_set("near to into outside under behind beside above below along over"),
    "why": {"because", "because of", "due to", "since", "so that"},
    "how": word_set("by with through via"),
}
_TELLING_MARKERS = word_set("before after near outside under behind beside above below") | {"prior to"}
_SURE, _LIKELY = 2, 1


@dataclass(frozen=True)
class Ask:
    """One clause of a question."""

    clause: Clause
    terms: list[Term]  # what an answering clause must say
    kind: list[Term]  # "city" in "which city", which it need not

    @property
    def has_wildcard(self) -> bool:
        return any(role.pronoun and role.text.lower() not in ("i", "you", "we") for role in self.clause.roles[:1])


class Selected(NamedTuple):
    value: str | bool
    fit: int  # to the blank
    left_out: int  # words of the clause that are in neither the question nor the answer
    is_the_answer: bool  # the one that its pair was taught with

    @classmethod
    def of(cls, value: str | bool, fit: int, found: Agreement, run: list[Constituent]) -> "Selected":
        is_the_answer = bool(run) and run[0].role.answer and run[0].previous is None
        return cls(value, fit, found.words_left_out(run), is_the_answer)

    @property
    def rank(self) -> tuple[int, int]:
        return self.fit, -self.left_out


def asks_of(sentence: Sentence) -> list[Ask]:
    """Words that the parser has lost still count, in every clause."""
    if not sentence.is_question or len(sentence.clauses) > MOST_CLAUSES:
        return []
    said = [stems_in(_as_said(clause)) for clause in sentence.clauses]
    asks = []
    for clause, own in zip(map(_with_stranded_marker, sentence.clauses), said, strict=True):
        others = set().union(*said) - own
        terms = [term for term in terms_of(sentence.text) if term.stem not in others]
        kind = []
        if clause.blank and clause.blank.asks in ("what", "which"):
            for stem in stems_in(clause.blank.text):
                kind += [term for term in terms if term.stem == stem and term.sort == "word"][:1]
        asks.append(Ask(clause, [term for term in terms if term not in kind], sorted(kind, key=lambda t: t.start)))
    return asks


def _with_stranded_marker(clause: Clause) -> Clause:
    """ "What does it have the largest number of?" mentions the largest number, and asks for what follows "of"."""
    blank = clause.blank
    if blank is None or not blank.text.endswith(" of") or blank.asks not in ("what", "who"):
        return clause
    parts = Role(blank.marker, blank.text.removesuffix(" of")), Role("of", "", blank.asks)
    return replace(clause, roles=(*(role for role in clause.roles if role is not blank), *parts))


def select(ask: Ask, stated: Clause, sentence: str, asked_before: str) -> Selected | None:
    """`sentence` is the clause's own. `asked_before` is the question of its pair, if it has one."""
    implied = stems_in(asked_before) - stems_in(sentence) - {NOT}  # the noun of "Which idealist ...?"
    selected = _select(ask, _recast(stated, ask.clause), implied)
    if selected and selected.is_the_answer and not {term.stem for term in ask.kind} <= stems_in(asked_before):
        return None  # "What colour is the mill?" was taught, and "What size is the mill?" is asked
    return selected


def _as_said(clause: Clause) -> str:
    return " ".join([clause.predicate, *map(spoken, clause.roles)])


def _recast(stated: Clause, asked: Clause) -> Clause:
    """ "5,000 is the population of Cork" as "Cork has ...", and "Kiln is the name of a ship" as "Kiln is a ship"."""
    if len(stated.roles) < 2 or stated.roles[1].marker != "of" or not is_copular(stated):
        return stated
    value, owner, *rest = stated.roles
    verb, _, noun = stated.predicate.partition(" ")
    if stated.lemma == "be name" and asked.lemma == "be":
        return replace(stated, predicate=verb, lemma="be", roles=(value, replace(owner, marker="object"), *rest))
    if asked.lemma != "have" or stated.lemma == "be":
        return stated
    turned = replace(owner, marker="subject"), Role("object", noun), replace(value, marker="of"), *rest
    return replace(stated, predicate="had" if verb == "was" else "has", lemma="have", roles=turned)


def _select(ask: Ask, stated: Clause, implied: set[str]) -> Selected | None:
    blank = ask.clause.blank
    if blank and ask.clause.holds != stated.holds:
        return None
    found = agreement.agreement(ask.clause, ask.terms, stated, implied)
    if found is None or not found.mentioned:
        return None
    if not found.has_predicate:
        return _description(ask, found)
    if blank is None:
        verdict = Selected.of(stated.holds, _SURE, found, [])
        return verdict if agreement.is_whole(found, []) else None
    options = [option for option in _options(ask, blank, found) if option.value]
    return max(options, key=lambda option: option.rank, default=None)


def _options(ask: Ask, blank: Role, found: Agreement) -> Iterator[Selected]:
    if blank.asks in ("how many", "how much") or (blank.asks == "how" and blank.text):
        yield from _amounts(blank, found)
        return
    if blank.asks == "when" or _asks_for_time(ask):
        yield from _years(found)
    for run in _runs(found):
        fit, part = _fit(ask, blank, found, run)
        part = [part[0], *takewhile(lambda phrase: phrase.marker != "when", part[1:])]
        first, value = part[0], phrases.text_of(part)
        is_new = not {term.stem for phrase in part for term in phrase.terms} <= {term.stem for term in ask.terms}
        if fit and is_new and agreement.is_whole(found, run) and _is_of_kind(ask, value):
            needs_marker = first.marker in _TELLING_MARKERS and blank.marker != first.marker
            yield Selected.of(f"{first.marker} {value}" if needs_marker else value, fit, found, run)


def _runs(found: Agreement) -> Iterator[list[Constituent]]:
    """Each stretch of one role that the question does not mention. A pronoun is no answer."""
    for (_, is_mentioned), group in groupby(found.phrases, lambda one: (id(one.role), one in found.mentioned)):
        run = list(group)
        if not is_mentioned and any(phrase.terms for phrase in run) and run[0].marker not in ("and", "or"):
            yield run


def _fit(ask: Ask, blank: Role, found: Agreement, run: list[Constituent]) -> tuple[int, list[Constituent]]:
    """How well a run fills the blank, and the part of it that does."""
    first = run[0]
    if blank.asks == "when" or _asks_for_time(ask):
        return _time_in(run, blank)
    if blank.asks == "whose":
        owner = next((place for place, phrase in enumerate(run) if phrase.owns), None)
        return (_SURE, run[: owner + 1]) if owner == len(run) - 1 else (_SURE * (first.marker == "of"), run)
    if is_time(phrases.text_of(run)) and not is_copular(found.clause) and first.marker not in ("subject", "object"):
        return 0, run
    if blank.asks in _MARKERS and blank.marker in ("", "object"):
        return _adverbial_in(run, blank, found)
    if first.previous:
        marker = ask.clause.slot(blank).rpartition(" ")[2]
        is_agent = marker == "subject" and first.marker == "by" and found.clause.passive
        is_named = marker != "subject" and any(term.stem == kind.stem for term in first.terms for kind in ask.kind[-1:])
        return _LIKELY * (is_agent or is_named or (marker != "" and are_like(marker, first.marker))), run
    ours, theirs = roles.slots(ask.clause, blank, found.clause, first.role)
    if ours == theirs:
        return _SURE, run
    if {ours, theirs} & PREPOSITIONS:
        is_owner = ours in PLACES and theirs == "of" and found.clause.attribute not in (None, "name")
        return _LIKELY * (is_owner or are_like(ours, theirs)), run
    return _LIKELY * (not roles.clash(ours, theirs, ask.clause, found.clause) and "" not in (ours, theirs)), run


def _asks_for_time(ask: Ask) -> bool:
    return bool(ask.kind) and ask.kind[-1].stem in set(UNITS.split()) - {"season", "period", "era"}


def _time_in(run: list[Constituent], blank: Role) -> tuple[int, list[Constituent]]:
    first = run[0]
    if blank.marker in _MARKERS["when"] | {"from", "by"} and blank.marker != first.marker:
        return 0, run
    if first.marker in _MARKERS["when"] and blank.marker != first.marker:
        return _LIKELY * (first.marker not in ("until", "since")), run
    if is_time(phrases.text_of(run)):
        return _LIKELY if first.previous else _SURE, run
    if first.marker == "at" and first.text.isdigit() and int(first.text) <= 24:  # o'clock
        return _LIKELY, run[:1]
    times = [phrase for phrase in run if is_time(phrase.text.rstrip(",")) and phrase.marker in PLACES]
    return (_LIKELY, times[:1]) if times else (0, run)


def _adverbial_in(run: list[Constituent], blank: Role, found: Agreement) -> tuple[int, list[Constituent]]:
    first = run[0]
    if first.marker in _MARKERS[blank.asks or ""]:
        is_agent = found.clause.passive and first.marker == "by" and first.previous is None
        is_recipient = first.marker == "to" and any(other.marker in PLACES for other in found.left_out)
        return 0 if is_agent or is_recipient else _LIKELY if first.previous else _SURE, run
    is_owner = blank.asks == "where" and first.marker == "of" and first.previous is None and found.clause.attribute
    return _LIKELY * bool(is_owner and first.terms[:1] and first.terms[0].sort == "name"), run


def _amounts(blank: Role, found: Agreement) -> Iterator[Selected]:
    """ "Seven" of "seven trucks" for "how many trucks"; a whole phrase with a number in it for "how much"."""
    counted = stems_in(blank.text)
    for phrase in found.phrases:
        used = found.mentioned.get(phrase, [])
        numbers = [term for term in phrase.terms if term.sort == "number" and term not in used and not term.is_ordinal]
        noun = next((term for term in used if term.stem in counted), None)
        if not numbers or (phrase.role.is_time and not noun) or not agreement.is_whole(found, [phrase]):
            continue
        if noun and noun.start > numbers[-1].start:
            yield Selected.of(phrase.role.text[phrase.start : numbers[-1].end], _SURE, found, [phrase])
        elif not used and (blank.asks == "how much" or (blank.asks == "how" and numbers != phrase.terms)):
            yield Selected.of(phrase.text, _SURE, found, [phrase])


def _years(found: Agreement) -> Iterator[Selected]:
    """ "2018" of "the 2018 World Cup", unless the clause gives a time of its own."""
    if any(role.is_time for role in found.clause.roles) or not agreement.is_whole(found, []):
        return
    for phrase, used in found.mentioned.items():
        for term in phrase.terms:
            if phrase.marker == "object" and term not in used and term.sort == "number" and is_time(term.text):
                yield Selected.of(term.text, _LIKELY, found, [])


def _description(ask: Ask, found: Agreement) -> Selected | None:
    """ "What is Paris?" asks for the predicate itself: "the capital of France"."""
    stated, blank = found.clause, ask.clause.blank
    has_noun = is_copular(stated) and not ARTICLES.isdisjoint(stated.predicate.split())
    if ask.clause.lemma != "be" or not has_noun or ask.kind or len(ask.clause.roles) != 2:
        return None
    is_subject = all(phrase.role is stated.roles[0] for phrase in found.mentioned)
    if not (blank and blank.asks in ("who", "what") and is_subject and agreement.is_whole(found, [])):
        return None
    words = [stated.predicate.partition(" ")[2], *map(spoken, stated.roles[1:])]
    return Selected(" ".join(words), _LIKELY, left_out=0, is_the_answer=False)


def _is_of_kind(ask: Ask, text: str) -> bool:
    """A name could be of any kind. A common noun shows its own."""
    kind = [term for term in ask.kind if term.stem not in LIGHT]
    if not kind or _asks_for_time(ask):
        return True
    terms = terms_of(text, opens=False)
    if any(term.stem == kind[-1].stem for term in terms):
        return True
    if ask.clause.lemma == "be" and ask.clause.blank is not ask.clause.roles[0] and not text.istitle():
        return may_be(text.lower(), kind[-1].text)  # "What breed is Laika?" is not answered by whatever Laika is
    return any(term.sort == "name" for term in terms) or may_be(text, kind[-1].text)
