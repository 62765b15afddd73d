"""Questions about another time: "before", "in 2025", "since when". Each is asked again of the base as it then was."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime

from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english import dates, generation, phrases
from askback.graph import Ids, Period, View, periods
from askback.qa.context import Choice
from askback.search.name_index import loose
from askback.values import Answer

Ask = Callable[[Exchange], Answer | Choice]
NAME_WORDS = 5
MOST_ENDS = 4  # that one "before" looks behind

_PRESENT = re.compile(
    r" (?:still|currently|any ?more|these days|at the moment|(?:right )?now(?=\W*$))\b", re.IGNORECASE
)
_BEFORE = re.compile(
    r" (?:(?:before(?: that| this| now)?|earlier|in the past)(?=\W*$)|previously|originally|formerly"
    r"|used? to|(?:previous|former|old|last)(?= [a-z]+\W*$))\b",
    re.IGNORECASE,
)
_BEFORE_A_NAME = re.compile(r" before ([A-Z][\w ]*)(?=\W*$)")
_SINCE = re.compile(
    r"^(?:since when|(?:for )?how long) (?=has|have|is|does)|^(?=has|have)(?=.* since when)", re.IGNORECASE
)
_THEN = re.compile(
    rf",? ?\b(?:(?:back )?(?:in|on|during|as of) ((?:\w+,? ){{0,2}}\d{{4}}(?:-\d\d-\d\d)?)"
    rf"|({dates.RELATIVE.pattern}))\b,?",
    re.IGNORECASE,
)


def answer(parts: Parts, state: State, exchange: Exchange, ask: Ask) -> Answer | Choice:
    """`ask` answers an exchange as of its own time. What has no dated facts to go on is asked just as it is."""
    view, text = parts.view(state.speaker), exchange.text or ""
    is_timed = any(cue.search(text) for cue in (_PRESENT, _BEFORE, _BEFORE_A_NAME, _SINCE, _THEN))
    if not is_timed or exchange.as_of is not None or not (dated := _dated(parts, view, text)):
        return ask(exchange)

    def then(question: str, moment: float | None) -> Answer | None:
        """A known answer that rests on a dated fact."""
        found = ask(
            other := replace(
                exchange, text=question, as_of=None if moment is None else periods.text_of(moment), inquiry=None
            )
        )
        if isinstance(found, Choice) or found.status != "known" or not (cited := _periods(view, found, dated)):
            return None
        exchange.pattern, exchange.reading, exchange.sentences = other.pattern, other.reading, other.sentences
        exchange.recalled = True  # so that no objection denies for all time what held for a while
        return _with_periods(parts, found, cited)

    found = None
    if _SINCE.search(text):
        found = _since(view, then(generation.capitalise(_SINCE.sub("", text).replace(" since when", "")), None), dated)
    elif (when := _THEN.search(text)) and (span := dates.span_of(when[1] or when[2], date.today())):
        found = _during(span, lambda moment: then(generation.capitalise(text.replace(when[0], "").strip()), moment))
        if found is None and then(text.replace(when[0], "").strip(), None):
            return Answer("unknown", f"I don't know how that was in {span}.")
    elif before := _BEFORE_A_NAME.search(text) or _BEFORE.search(text):
        ends = sorted({period.end for _, period in dated if period.end <= view.moment}, reverse=True)[:MOST_ENDS]
        if before.lastindex:  # up to when that began
            named = parts.names.called(loose(before[1]))
            ends = [one.start for ids, one in dated if one.since and ids[2] in named][:1] + ends
        earlier = filter(None, (then(text.replace(before[0], "", 1), end - 1e-4) for end in ends))
        passed = before[1] if before.lastindex else "\0"
        found = next((one for one in earlier if _is_over(view, one) and passed not in str(one.value)), None)
    elif _PRESENT.search(text):
        found = then(_PRESENT.sub("", text), None)
    return found or ask(exchange)


def _dated(parts: Parts, view: View, question: str) -> list[tuple[Ids, Period]]:
    """The dated facts of whatever the question may name."""
    words = phrases.WORD.findall(question)
    spans = {
        loose(" ".join(words[start : start + length]))
        for start in range(len(words))
        for length in range(1, NAME_WORDS + 1)
    }
    spans.update(
        whole for name in phrases.names_in(question) for whole in parts.names.containing(loose(name.text), MOST_ENDS)
    )
    ids = sorted({id for span in spans for id in parts.names.called(span)})
    return list(dict.fromkeys(one for id in ids for one in view.dated(id, None, None) + view.dated(None, None, id)))


def _periods(view: View, found: Answer, dated: list[tuple[Ids, Period]]) -> list[tuple[Ids, Period]]:
    cited = {view.ids(fact) for evidence in found.evidence for fact in evidence.facts}
    return [one for one in dated if one[0] in cited]


def _is_over(view: View, found: Answer) -> bool:
    cited = (view.ids(fact) for evidence in found.evidence for fact in evidence.facts)
    return found.value is not False and any(ids and not view.holds(ids) for ids in cited)  # type: ignore[arg-type]


def _during(span: dates.Span, then: Callable[[float], Answer | None]) -> Answer | None:
    """What held at its start or at its end."""
    start, end = (periods.span(day.isoformat())[0] for day in span)
    found = list(filter(None, map(then, (min(end - 1, datetime.now(UTC).timestamp()), start))))
    if len(found) < 2 or found[0].values == found[1].values or isinstance(found[0].value, bool):
        return max(found, key=lambda one: one.value is True, default=None)
    later, earlier = found
    values = list(dict.fromkeys([*earlier.values, *later.values]))
    return replace(
        later, text=f"{earlier.text} {later.text}", values=values, evidence=earlier.evidence + later.evidence
    )


def _since(view: View, found: Answer | None, dated: list[tuple[Ids, Period]]) -> Answer | None:
    starts = [period.since for _, period in _periods(view, found, dated) if view.moment in period] if found else []
    if found is None or len(starts) != 1 or starts[0] is None:
        return None
    since = dates.spoken(starts[0])
    return replace(found, text=f"Since {since}.", value=since, values=[since], probability=1.0)


def _with_periods(parts: Parts, found: Answer, cited: list[tuple[Ids, Period]]) -> Answer:
    """Its text says when each fact held."""
    said = []
    for ids, period in cited[: generation.LISTED]:
        bounds = (
            f"{word} {dates.spoken(bound)}"
            for word, bound in [("From", period.since), ("until", period.until)]
            if bound
        )
        said.append(generation.sentence(f"{' '.join(bounds)}: {parts.spoken(parts.graph.fact(ids))}"))
    verdict = {True: "Yes. ", False: "No. "}[found.value] if isinstance(found.value, bool) else ""
    is_all = len(cited) >= len({fact for evidence in found.evidence for fact in evidence.facts})
    return replace(found, text=(verdict if is_all else f"{found.text} ") + " ".join(said))
