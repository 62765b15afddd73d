"""Checks each answer against what people have said. What a newer sentence may bear on is not given alone as known."""

import re
from dataclasses import replace
from functools import cached_property

from askback.dialogue.parts import Parts
from askback.dialogue.recalling import Recalling, Recollection
from askback.dialogue.state import Exchange, State
from askback.english import agreement, dates, generation, phrases
from askback.graph import periods
from askback.ingest.bearing import Bearing
from askback.ingest.sentences import Details, ToldSentence
from askback.qa.context import Choice
from askback.qa.quoting.answers import LONGEST, QUOTED, RELATED
from askback.values import Answer, Evidence

MOST_GROUNDS = 12  # an answer of more facts is a list or a count, and is left as it is
BETTER = 2.5  # logits by which a sentence must answer better than the one behind a known answer, to be quoted instead


class Review:
    def __init__(self, parts: Parts, state: State, exchange: Exchange, question: str) -> None:
        self._parts = parts
        self._speaker = state.speaker
        self._exchange = exchange
        self._question = question
        self._sentences = parts.prose.sentences
        self._view = parts.view(state.speaker)

    def of(self, found: Answer | Choice) -> Answer | Choice:
        self._exchange.sentences = []
        if not self._sentences.has_any():
            return found
        if isinstance(found, Choice):
            is_needed = found.sort == "question" or (found.sort == "entity" and len(found.options) > 1)
            recalled = None if is_needed else self._recalled()
            return recalled if recalled and recalled.status != "unknown" else found
        if found.status == "known":
            return self._checked(found)
        if found.status == "quoted" and (cited := found.evidence[0]).kind == "passage":
            return self._unless_newer([_as_sentence(cited.id or 0, cited.text)], found)
        recalled = self._recalled()
        if recalled is None or (recalled.status == "unknown" and found.status == "inferred"):
            return found
        is_mere_likeness = recalled.status == "unknown" and not self._exchange.sentences
        if is_mere_likeness and found.status == "unknown" and found.questions:  # there is still something to ask
            return replace(found, text=recalled.text, evidence=recalled.evidence)
        return recalled

    def _checked(self, found: Answer) -> Answer:
        """The words are the truth and the facts only an index, so a known answer must agree with the words."""
        grounds = self._grounds(found)
        told = [one for one in grounds if one.typed]
        self._exchange.sentences = [one.id for one in told]
        if self._exchange.as_of is not None or not grounds or len(grounds) > MOST_GROUNDS:
            return found
        if told != grounds or self._exchange.text is None or isinstance(found.value, bool):
            return self._unless_newer(grounds, found)
        best = self._recollection
        if others := self._other_sources(told):
            own = max(best.logits.get(id, -99.0) for id in self._ids(told))
            grounds = [*others, *(told if best.logits.get(others[0].id, own) < own + BETTER else [])]
            self._exchange.sentences = [one.id for one in grounds]
            found = self._quoted(grounds, best.probability)
        elif not all(self._is_plain_in(one, found) for one in told):
            found = self._quoted(told, max(QUOTED, best.probability))
        return self._unless_newer(grounds, found)

    def _other_sources(self, told: list[ToldSentence]) -> list[ToldSentence]:
        """Sentences that answer far better than these or, having given no fact, about as well."""
        best, ids = self._recollection, self._ids(told)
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

    def _ids(self, told: list[ToldSentence]) -> set[int]:
        """An observation is recalled under its own entry, and not that of the sentence that was read from it."""
        observed = {f"{one.details.observation}: {one.typed}" for one in told if one.details.observation}
        return {one.id for one in told} | {one.id for one in self._recollection.sentences if one.text in observed}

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

    def _grounds(self, found: Answer) -> list[ToldSentence]:
        """The sentence behind each of its facts or, where there is none, the fact or the pair in words."""
        if self._exchange.pair:
            return [_as_sentence(self._exchange.pair, found.evidence[0].text)] if found.evidence else []
        table, grounds = self._parts.graph.assertions, {}
        facts = list(dict.fromkeys(fact for evidence in found.evidence for fact in evidence.facts))
        for fact in facts if len(facts) <= MOST_GROUNDS else []:
            ids = self._view.ids(fact)
            for row in sorted(self._view.assertions(ids).tolist())[-1:] if ids else []:  # type: ignore[arg-type]
                told = self._sentences.get(self._sentences.whole_of(int(table["about"][row])), self._speaker)
                spoken = generation.sentence(self._parts.spoken(fact, holds=bool(table["holds"][row])))
                one = told or _as_sentence(int(table["sequence"][row]), spoken)
                grounds[one.id] = one
        return list(grounds.values())

    @cached_property
    def _recollection(self) -> Recollection:
        until = periods.last_moment(self._exchange.as_of, "as_of")
        found = Recalling(self._parts, self._speaker, self._question, until).recollection()
        rejected = " ".join(self._exchange.rejected)
        kept = [one for one in found.sentences if one.text not in rejected]
        return found if kept == found.sentences else Recollection(kept, found.probability * bool(kept), found.logits)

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
        return self._unless_newer(best.sentences, quoted)

    def _unless_newer(self, grounds: list[ToldSentence], found: Answer) -> Answer:
        facts_hold = found.status == "known" and any(one.facts or one.kind == "pair" for one in found.evidence)
        bearing = Bearing(self._sentences, self._view, self._speaker, self._question, facts_hold=facts_hold)
        newer, older = bearing.disagreeing(grounds)
        if found.value is False:  # only a word on the very thing that was asked about can make it a yes
            asked = phrases.stems_of(re.sub(r"(?i)\b(?:still|now|any ?more)\b", "", self._question))[-1:]
            newer = [one for one in newer if set(asked) <= set(phrases.stems_of(one.text))]
        if not older:  # each overtakes another, as where one was said to have been said earlier
            newer, older = newer[:1], newer[1:]
        if not newer or not older:
            return found
        self._exchange.pair, self._exchange.recalled = None, True
        self._exchange.sentences = [one.id for one in [*newer, *older] if one.typed]
        everything, latest = [*newer, *older], newer[0]
        shown = f"{self._cited(newer)} Earlier: {self._cited(older)}"
        if any(agreement.ends(self._question, one.text, latest.text) for one in older):
            return Answer(
                "inferred",
                f"Probably not. {shown}",
                False,
                [False],
                1 - agreement.SURE,
                self._evidence(everything, 1.0),
            )
        is_over = not agreement.adds_a_value(older[0].text, latest.text)
        if is_over and agreement.repeats_the_answer(self._question, older[0].text, latest.text):
            return Answer("unknown", f"I don't know. {shown}", evidence=self._evidence(everything, 1.0))
        value = latest.text if is_over else f"{_joined(newer)} (Earlier: {_joined(older)})"
        chance = found.probability if found.status == "quoted" and found.probability else QUOTED
        return Answer(
            "quoted", f"That may have changed. {shown}", value, [value], chance, self._evidence(everything, chance)
        )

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


def _as_sentence(id: int, text: str) -> ToldSentence:
    return ToldSentence(id, text, "", Details())


def _joined(sentences: list[ToldSentence]) -> str:
    texts = list(dict.fromkeys(one.text for one in sentences))
    return " ".join([*map(generation.ended, texts[:-1]), texts[-1]])
