"""Checks each answer against what people have said. What a newer sentence may bear on is not given alone as known."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from askback.dialogue.bearing import FEW, Bearing, Ground, Update, as_sentence, ground_in
from askback.dialogue.inquiry import wording
from askback.dialogue.lookup import UNKNOWN
from askback.dialogue.parts import Parts
from askback.dialogue.recalling import Recalling, Recollection
from askback.dialogue.state import Exchange, State
from askback.dialogue.table_news import TableNews
from askback.english import agreement, dates, generation, phrases, revising
from askback.english.declaratives import declarative
from askback.graph import codes, periods
from askback.ingest import readings
from askback.ingest.sentences import ToldSentence
from askback.qa.context import Choice
from askback.qa.quoting.answers import LONGEST, QUOTED, RELATED
from askback.values import Answer, Evidence

MOST_SHOWN = 3  # newer sentences
STILL_SO = 0.15  # the probability that is given with a "probably not"
CONTRARY = 0.5  # that a sentence rules out what a question says, for a yes to be withheld
BETTER = 2.5  # logits by which a sentence must answer better than the one behind a known answer, to be quoted instead


class Review:
    def __init__(self, parts: Parts, state: State, exchange: Exchange, question: str) -> None:
        self._parts = parts
        self._speaker = state.speaker
        self._exchange = exchange
        self._question = question
        self._sentences = parts.prose.sentences
        self._view = parts.view(state.speaker)
        self._bearing = Bearing(parts, state.speaker)
        self._recalling = Recalling(parts, state.speaker, question, periods.last_moment(exchange.as_of, "as_of"))

    def of(self, found: Answer | Choice) -> Answer | Choice:
        self._exchange.sentences = []
        if not self._sentences.has_any():
            return found
        if isinstance(found, Choice):
            is_needed = found.sort == "question" or (found.sort == "entity" and len(found.options) > 1)
            recalled = None if is_needed else self._recalled()
            return recalled if recalled and recalled.status != "unknown" else found
        if found.status == "known":
            return self._unless_rows_changed(self._checked(found))
        if found.status == "quoted" and (cited := found.evidence[0]).kind == "passage":
            return self._unless_newer(self._in([as_sentence(cited.id or 0, cited.text)]), found)
        told = list(filter(None, (self._sentences.behind(one.id or 0, self._speaker) for one in found.evidence)))
        if found.status != "inferred" and any(map(self._is_denied, told)):
            found = replace(UNKNOWN, questions=found.questions)
        elif found.status == "quoted" and told and not self._recalling.holds(told[0]):
            found = self._beside_unknown(told)
        recalled = self._recalled()
        if recalled is None or (recalled.status == "unknown" and found.status == "inferred"):
            return found
        is_mere_likeness = recalled.status == "unknown" and not self._exchange.sentences
        if is_mere_likeness and found.status == "unknown" and found.questions:  # there is still something to ask
            return replace(found, text=recalled.text, evidence=recalled.evidence)
        return recalled

    def _checked(self, found: Answer) -> Answer:
        """The words are the truth and the facts only an index, so a known answer must agree with the words."""
        if self._exchange.pair:
            grounds = self._in([as_sentence(self._exchange.pair, one.text) for one in found.evidence[:1]])
        else:
            grounds = self._bearing.grounds_of(found)
        told = list({one.sentence.id: one.sentence for one in grounds if one.sentence.typed}.values())
        self._exchange.sentences = [one.id for one in told]
        if self._exchange.as_of is not None or not grounds:
            return found
        is_long = len(grounds) > FEW or any(one.words for one in grounds)
        if is_long or self._exchange.text is None or not all(one.sentence.typed for one in grounds):
            return self._unless_newer(grounds, found)
        tests = agreement.is_of_its_time, agreement.is_unqualified
        if found.value and not all(test(self._question, one.fact) for one in grounds if one.fact for test in tests):
            found = self._quoted(told, QUOTED)
        if isinstance(found.value, bool) and " or " in self._question:  # "Window or aisle?" takes no yes
            found = self._quoted(told, QUOTED)
        if isinstance(found.value, bool):
            return self._unless_newer(grounds, self._unless_contrary(told, found))
        best = self._recollection
        if others := self._other_sources(told):
            own = max(best.logits.get(id, -99.0) for id in self._exchange.sentences)
            grounds = [*self._in(others), *(grounds if best.logits.get(others[0].id, own) < own + BETTER else [])]
            sentences = _distinct(one.sentence for one in grounds)
            self._exchange.sentences = [one.id for one in sentences]
            found = self._quoted(sentences, best.probability)
        elif found.status == "known" and not all(self._is_plain_in(one, found) for one in told):
            found = self._quoted(told, max(QUOTED, best.probability))
        return self._unless_newer(grounds, found)

    def _unless_rows_changed(self, found: Answer) -> Answer:
        exchange = self._exchange
        if found.status != "known" or exchange.type is None or exchange.recalled or exchange.as_of is not None:
            return found
        if not (newer := TableNews(self._parts, self._speaker, exchange).sentences()[:MOST_SHOWN]):
            return found
        text, value = f"That may have changed. {self._cited(newer)} Until then: {found.text}", _joined(newer)
        value += f" (Earlier: {found.text})"
        return Answer("quoted", text, value, [value], QUOTED, self._evidence(self._rest_on(newer), QUOTED))

    def _unless_contrary(self, told: list[ToldSentence], found: Answer) -> Answer:
        """ "Lena hates dill" is close to "Does Lena like dill?", and no yes to it."""
        if not found.value or len(told) > 1 or agreement.verdict(self._question, told[0].text):
            return found
        claim = ground_in(told[0], self._question).claim
        is_contrary = readings.change_of(declarative(self._question, "yes"), claim).overturns >= CONTRARY
        return self._quoted(told, QUOTED) if is_contrary else found

    def _other_sources(self, told: list[ToldSentence]) -> list[ToldSentence]:
        """Sentences that answer far better than these or, having given no fact, about as well."""
        best, ids = self._recollection, {one.id for one in told}
        own = max(best.logits.get(id, -99.0) for id in ids)
        others = (one for one in best.sentences if one.id not in ids and best.probability >= QUOTED)
        return [
            one
            for one in others
            if ids.isdisjoint(self._sentences.overturned_by(self._view, one))
            if best.logits.get(one.id, own) > own + (BETTER if self._sentences.rows_of(one) else -BETTER)
            or (
                one is best.sentences[0]
                and _shared(self._question, one) > max(_shared(self._question, g) for g in told)
            )
        ]

    def _is_plain_in(self, sentence: ToldSentence, found: Answer) -> bool:
        """Whether the values are surely the part of their sentence that was asked for."""
        values, text = " ".join(map(str, found.values)), re.sub(dates.WRITTEN_OUT, "", sentence.text)
        if not agreement.gives_all(self._question, values, text):
            return False
        facts = self._sentences.facts_of(sentence)
        is_one_thing = len({fact.relation for fact in facts}) <= 1
        return is_one_thing or agreement.is_worded_alike(
            self._question, values, [self._parts.spoken(fact) for fact in facts]
        )

    def _in(self, sentences: list[ToldSentence]) -> list[Ground]:
        return [ground_in(one, self._question) for one in sentences]

    @cached_property
    def _recollection(self) -> Recollection:
        found = self._recalling.recollection()
        rejected = " ".join(self._exchange.rejected)
        kept = [one for one in found.sentences if one.text not in rejected and not self._is_denied(one)]
        found = found if kept == found.sentences else Recollection(kept, found.probability * bool(kept), found.logits)
        # The words and the facts each point to it weakly, and together that is enough to quote it.
        values = (one for one in self._exchange.offered if not revising.place_of(one, self._question))
        is_seconded = bool(kept) and any(revising.place_of(one, kept[0].text) for one in values)
        return replace(found, probability=max(QUOTED, found.probability)) if is_seconded else found

    def _is_denied(self, sentence: ToldSentence) -> bool:
        """What it answers with was called wrong or ended, and by no sentence that could be shown beside it."""
        ending = self._sentences.overturned_by(self._view, sentence) if self._exchange.as_of is None else []
        if not ending or any(self._sentences.get(id, self._speaker) for id in ending):
            return False
        graph, claim = self._parts.graph, ground_in(sentence, self._question).claim
        lapsed = graph.assertions["code"][self._sentences.overturning_rows(self._view, sentence)]
        values = (wording.entity_name(graph, fact.object) for fact in graph.facts(codes.decode(lapsed)))
        return not agreement.is_of_the_past(self._question) and any(revising.place_of(one, claim) for one in values)

    def _recalled(self) -> Answer | None:
        best = self._recollection
        if best.probability < RELATED or not best.sentences:
            return None
        if best.probability < QUOTED:
            return self._beside_unknown(best.sentences[:1])
        self._exchange.sentences = [one.id for one in best.sentences]
        quoted = self._quoted(best.sentences, best.probability)
        if self._exchange.as_of is not None:
            return quoted
        first = best.sentences[0]
        if first.details.mode == "asserted" and (verdict := agreement.verdict(self._question, first.text)) is not None:
            text = f"{'Yes' if verdict else 'No'}. {self._cited([first])}"
            quoted = Answer("known", text, verdict, [verdict], float(verdict), self._evidence([first], 1.0))
        elif agreement.only_denies(self._question, first.text):
            quoted = self._beside_unknown([first])
        return self._unless_newer(self._in(best.sentences), quoted)

    def _unless_newer(self, grounds: list[Ground], found: Answer) -> Answer:
        updates, own = self._bearing.updates(grounds), {one.sentence.id for one in grounds}
        if found.value is False:  # only a word on the very thing that was asked about can make it a yes
            updates = [one for one in updates if agreement.affirms(self._question, one.newer.text)]
        if overturning := [one for one in updates if one.chances.overturns >= one.chances.adds]:
            return self._overturned(overturning, grounds, found)
        added = _distinct(one.newer for one in updates if one.newer.id not in own)[:MOST_SHOWN]
        if not added or len(own) > MOST_SHOWN or agreement.is_yes_or_no(self._question):
            return found
        return self._quoted(self._rest_on([*_distinct(one.sentence for one in grounds), *added]), _chance(found))

    def _overturned(self, updates: list[Update], grounds: list[Ground], found: Answer) -> Answer:
        question, latest = self._question, updates[0]
        newer = _distinct(one.newer for one in updates)[:MOST_SHOWN]
        older = [one for one in _distinct(one.ground.sentence for one in updates) if one not in newer][:MOST_SHOWN]
        if not older:
            return found
        rest = [one for one in _distinct(one.sentence for one in grounds) if one not in newer + older]
        is_long = len(rest) > MOST_SHOWN or any(one.words for one in grounds)
        shown = f"{self._cited(newer)} Earlier: {self._cited(older if is_long else older + rest)}"
        cited = self._rest_on(newer + older + ([] if is_long else rest))
        is_over = latest.is_sure and not agreement.is_of_the_past(question)
        claim = latest.ground.claim
        is_only_proof = found.value is True and len(found.evidence) == 1
        is_yes = (is_only_proof or agreement.affirms(question, claim)) and not revising.is_negative(claim)
        is_renewed = agreement.verdict(question, latest.newer.text) or _is_about(question, latest)
        if is_over and is_yes and not is_renewed:
            return Answer("inferred", f"Probably not. {shown}", False, [False], STILL_SO, self._evidence(cited, 1.0))
        is_ended = is_over and latest.chances.ends > 2 * latest.chances.replaces and len(newer) == 1 and not rest
        has_news = _values(newer[0].text) - _values(older[0].text) or len(revising.parts_of(newer[0].text)) > 1
        if is_ended and not (has_news or is_renewed or agreement.is_yes_or_no(question)):
            return Answer("unknown", f"I don't know. {shown}", evidence=self._evidence(cited, 1.0))
        value = _joined(newer) + f" (Earlier: {found.text if is_long else _joined(rest + older)})" * (not is_ended)
        text = f"That may have changed. {shown}" + f" Until then: {found.text}" * is_long
        return Answer("quoted", text, value, [value], _chance(found), self._evidence(cited, _chance(found)))

    def _rest_on(self, sentences: list[ToldSentence]) -> list[ToldSentence]:
        """The answer is now these words, so an objection to it is about them."""
        self._exchange.pair, self._exchange.recalled = None, True
        self._exchange.sentences = [one.id for one in sentences if one.typed]
        return sentences

    def _quoted(self, sentences: list[ToldSentence], chance: float) -> Answer:
        heading = sentences[0].details.heading
        if len(sentences) > 1 and heading and all(one.text.startswith(f"{heading}: ") for one in sentences):
            value = f"{heading}: " + "; ".join(one.text.removeprefix(f"{heading}: ") for one in sentences)
            return Answer("quoted", f'"{value}"', value, [value], chance, self._evidence(sentences, chance))
        while len(sentences) > 1 and len(_joined(sentences)) > LONGEST:
            sentences = sentences[:-1]
        value = _joined(sentences)
        return Answer("quoted", self._cited(sentences), value, [value], chance, self._evidence(sentences, chance))

    def _beside_unknown(self, sentences: list[ToldSentence]) -> Answer:
        text = f"I don't know. The nearest I have is: {self._cited(sentences)}"
        return Answer("unknown", text, evidence=self._evidence(sentences, self._recollection.probability))

    def _cited(self, sentences: list[ToldSentence]) -> str:
        """A file goes by its name, since its path is the server's business."""
        cited = ((one.text, re.split(r"[/\\]", self._source(one) or "")[-1]) for one in sentences)
        return " ".join(f'"{text}"' + f" ({source})" * bool(source) for text, source in dict.fromkeys(cited))

    def _evidence(self, sentences: list[ToldSentence], weight: float) -> list[Evidence]:
        return [Evidence("text", one.text, (), weight, self._source(one), id=one.id) for one in sentences]

    def _source(self, sentence: ToldSentence) -> str | None:
        origin = self._parts.graph.origins.of(sentence.id)
        return origin.source or origin.speaker


def _shared(question: str, sentence: ToldSentence) -> int:
    return len(set(phrases.stems_of(question)) & set(phrases.stems_of(sentence.text)))


def _is_about(question: str, update: Update) -> bool:
    """Whether the question has a word that the newer sentence has and the older lacks: "Why did Bo leave?"."""
    asked, newer, older = map(phrases.stems_of, (question, update.newer.text, update.ground.sentence.text))
    return bool(set(asked) & set(newer) - set(older) - {"now", "still", "anymore"})


def _values(text: str) -> set[str]:
    slots = revising.slots_in(re.sub(dates.WRITTEN_OUT, "", text))
    return {slot.text for slot in slots if slot.sort != "words"}


def _chance(found: Answer) -> float:
    return found.probability if found.status == "quoted" and found.probability else QUOTED


def _distinct(sentences: Iterable[ToldSentence]) -> list[ToldSentence]:
    return list({one.id: one for one in sentences}.values())


def _joined(sentences: list[ToldSentence]) -> str:
    texts = list(dict.fromkeys(one.text for one in sentences))
    return " ".join([*map(generation.ended, texts[:-1]), texts[-1]])
