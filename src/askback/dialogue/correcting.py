"""Turns in which the user says that an answer is wrong, or gives the right one."""

from dataclasses import dataclass, replace

from askback.dialogue import inbox, listening
from askback.dialogue.informing import Informing
from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, options
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import generation, intents
from askback.english.intents import Intent
from askback.entries import Kind
from askback.ledger import Notes
from askback.values import Pattern, Reply, Triple


@dataclass(frozen=True)
class Correcting:
    parts: Parts
    state: State
    speak: Speaking
    inform: Informing

    def is_retraction(self, intent: Intent | None, rest: str, waiting: Waiting | None) -> bool:
        """Whether the user is taking back what they have just said: "That's wrong.", "I meant York."."""
        if intent == "undo":
            return True
        is_objection = intent == "wrong" or ("meant" in rest and intents.offered_value(rest) is not None)
        is_a_reply = waiting is not None and None not in waiting.question.pattern  # to "Is Bo in Oslo?"
        return is_objection and not is_a_reply and self.state.written is not None and self.state.written.is_fresh

    def take_back(self, correction: str) -> Reply:
        written, self.state.written = self.state.written, None
        if written is None:
            return Reply("There is nothing to take back.")
        listening.take_back(self.parts, self.state, range(written.start, written.end))
        if len(written.told) != 1 or not self.inform.is_value(correction):
            return self.inform.after("I have taken that back.", correction)
        subject, relation, _ = written.told[0]
        slot = Waiting("curiosity", wording.question(self.parts.graph, Pattern(subject, relation), "value"))
        reply = self.inform.reply(slot, None, correction)
        return replace(reply, text=f"I have taken that back. {reply.text}")

    def reject(self, exchange: Exchange, claims: list[Triple], correction: str) -> Reply:
        """Deny what the answer claimed, then take the correction or offer the next candidate."""
        state, answer, preface = self.state, exchange.answer, "Sorry."
        assert answer is not None
        claims = claims[: generation.LISTED] if state.may_write else []
        if len(claims) > 1:
            labels = list(map(generation.sentence, listening.spoken(self.parts, claims)))
            return self.speak.ask(Waiting("culprit", options("Which is wrong?", labels), claims, retry=correction))
        if claims:
            was_a_no = answer.value is False and exchange.pattern == claims[0]
            preface = listening.noted(self.parts, state, listening.store(self.parts, state, claims, holds=was_a_no))
        elif answer.status != "unknown":
            exchange.rejected.append(str(answer.value))
            if exchange.pair and state.is_expert:
                listening.take_back(self.parts, state, self._taught_by(exchange.pair, exchange.text or ""))
        exchange.inquiry, exchange.answer = None, None
        exchange.filed &= answer.status == "unknown"
        if correction:
            return self.supply(exchange, correction, preface)
        if claims and (isinstance(answer.value, bool) or len(answer.values) > 1):
            return Reply(preface)
        return self.speak.answer(exchange, preface)

    def supply(self, exchange: Exchange, text: str, preface: str = "", *, whole: bool = False) -> Reply:
        """The user gives the answer to their own question: a few words or, if `whole`, any text."""
        if not self.state.may_write or intents.is_hedged(text):
            return self.speak.answer(exchange, preface)
        if exchange.text is None or not (whole or self.inform.is_value(text)):
            return self.inform.after(preface, text)
        value = (intents.offered_value(text) or text).rstrip(". ")
        heard = inbox.learn(self.parts, self.state, exchange.text, exchange.pattern, value)
        exchange.answer, exchange.is_open = None, False
        if heard.told or heard.denied:
            return self.speak.acknowledge(heard, preface)
        return Reply(f'{preface} Noted: the answer is "{value}".'.strip())

    def _taught_by(self, pair: int, question: str) -> list[int]:
        """If the question was only remembered to mean the pair's, that is what was wrong, and the pair stays."""
        wordings, _ = Notes(self.parts.records, Kind.WORDING).catch_up()
        remembered = (entry for entry in wordings if entry.third == "question")
        return [entry.sequence for entry in remembered if inbox.words(entry.first) == inbox.words(question)] or [pair]
