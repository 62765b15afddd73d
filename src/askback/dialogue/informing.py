"""Turns in which the user gives facts, and the way back from them to the user's own question."""

from dataclasses import dataclass, replace

from askback.dialogue import answering, listening, references
from askback.dialogue.listening import Heard
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import generation, intents
from askback.english.intents import Intent
from askback.entries import Kind
from askback.graph import fold
from askback.qa.context import Choice
from askback.values import Fact, Question, Reply

NOT_UNDERSTOOD = 'I did not understand that, so I stored nothing. Try a whole sentence, such as "Ada works at Volta."'
HOW_TO_FORGET = 'To take a fact back, ask for it and then say "that\'s wrong", or use `askback forget`.'


@dataclass(frozen=True)
class Informing:
    parts: Parts
    state: State
    speak: Speaking

    def statement(self, text: str, waiting: Waiting | None) -> Reply:
        if not self.state.may_write:
            return self._as_question(text) or Reply(
                "You may ask me things, but your role does not let me store what you say."
            )
        if text.lower().startswith(("forget ", "delete ", "erase ")):
            return Reply(HOW_TO_FORGET)
        asked = waiting.question.pattern if waiting else None
        if asked and any(asked[::2]):
            self.state.topics = [key for key in asked[::2] if key]
        pronoun, readings = references.readings(self.parts, self.state, text)
        if len(readings) > 1 and self.state.chatty:
            return self._holding(text, self.speak.choose(references.choice(pronoun, readings), "", waiting))
        if len(readings) == 1:
            [text] = readings.values()
        heard = listening.statement(self.parts, self.state, text, asked)
        if isinstance(heard, Choice):
            return self._holding(text, self.speak.choose(heard, text, waiting))
        if not heard.told and not heard.denied:
            reason = next((item.reason for item in heard.report.rejected), NOT_UNDERSTOOD)
            return self._as_question(text) or self._as_answer(text) or self._not_stored(reason, waiting)
        return self.go_on(waiting, heard)

    def after(self, preface: str, text: str, waiting: Waiting | None = None) -> Reply:
        """Say one thing, and go on to the statement that followed it, if any."""
        reply = self.statement(text, waiting) if text else Reply("")
        return replace(reply, text=f"{preface} {reply.text}".strip())

    def reply(self, waiting: Waiting, intent: Intent | None, rest: str) -> Reply:
        """To a question about the graph."""
        subject, relation, object = waiting.question.pattern
        if subject and relation and object and intent in ("yes", "no", "wrong"):
            heard = listening.store(self.parts, self.state, [Fact(subject, relation, object)], holds=intent == "yes")
            if rest and not self.is_value(rest):
                return self.after(listening.noted(self.parts, self.state, heard), rest, waiting)
            return self.go_on(waiting, heard)
        if intent == "yes" and not rest and self.state.chatty:
            return self.speak.ask(waiting, "Good.")
        if not rest or intents.is_hedged(rest) or (intent == "unsure" and self.is_value(rest)):
            return self.go_on(waiting, None)
        return self._short_reply(waiting, rest) if self.is_value(rest) else self.statement(rest, waiting)

    def is_value(self, text: str) -> bool:
        """A few words, or "It's ...", and not a sentence of its own."""
        return bool(text) and not listening.is_sentence(self.parts, intents.offered_value(text) or text)

    def go_on(self, waiting: Waiting | None, heard: Heard | None) -> Reply:
        """After some facts, or an "I don't know", return to the user's own question if they bear on it."""
        state, exchange = self.state, self.state.exchange
        if waiting and heard is None and (state.speaker or state.chatty):  # an unnamed callback may be anyone next time
            listening.note(self.parts, state, Kind.PASS, *(part or "" for part in waiting.question.pattern))
        if exchange and exchange.inquiry and exchange.is_open:
            is_reply = waiting is not None and waiting.purpose == "inquiry"
            if is_reply and (heard is None or not state.chatty or _bears_on(heard, exchange)):
                self.parts.machine.hear(exchange.inquiry, heard.told if heard else [], state.speaker)
                return self._answer_again(exchange, heard)
            if heard and _bears_on(heard, exchange) and (reply := self._answer_at_last(exchange, heard)):
                return reply
        return self.speak.acknowledge(heard) if heard else Reply("All right.")

    def _short_reply(self, waiting: Waiting, text: str) -> Reply:
        value = intents.offered_value(text) or text
        facts = listening.short_reply(self.parts, self.state, value, waiting.question.pattern)
        if isinstance(facts, Choice):
            return self._holding(text, self.speak.choose(facts, text, waiting))
        if not facts:
            return self._as_question(text) or self._as_answer(text) or self._not_stored(NOT_UNDERSTOOD, waiting)
        if self.state.chatty and not listening.is_plausible(self.parts, self.state, value, facts):
            check = f"Do you mean that {generation.join(listening.spoken(self.parts, facts))}?"
            question = Question(*facts[0], check, "confirm")
            return self.speak.ask(Waiting("check", question, facts, interrupted=waiting, held_back=text))
        return self.go_on(waiting, listening.store(self.parts, self.state, facts))

    def _holding(self, text: str, reply: Reply) -> Reply:
        assert self.state.waiting is not None
        self.state.waiting.held_back = text
        return reply

    def _as_question(self, text: str) -> Reply | None:
        """People type "Ben's phone" and "I forgot my password", and mean them as questions."""
        if not self.state.chatty or intents.is_hedged(text) or self.parts.grounder.is_name(text.rstrip(". ")):
            return None
        wordings = text, f"What is {text.rstrip('. ')}?"
        question = next((one for one in wordings if answering.can_answer(self.parts, self.state, one)), None)
        return None if question is None else self.speak.answer(Exchange(question))

    def _as_answer(self, text: str) -> Reply | None:
        """What follows "I don't know" may be the answer."""
        exchange = self.state.exchange
        if not (self.state.chatty and exchange and exchange.text and exchange.answer) or intents.is_hedged(text):
            return None
        if exchange.answer.status != "unknown" or self.state.turns > exchange.turn + 1:
            return None
        question = Question(None, None, None, f'Is that the answer to "{exchange.text}"', "confirm")
        return self.speak.ask(Waiting("answer", question, retry=text, held_back=text))

    def _not_stored(self, reason: str, waiting: Waiting | None) -> Reply:
        if waiting is None:
            return Reply(reason)
        return self.speak.ask(waiting, reason) if self.state.chatty else self.go_on(waiting, None)

    def _answer_again(self, exchange: Exchange, heard: Heard | None) -> Reply:
        answer = answering.inquire(self.parts, self.state, exchange)
        if heard and answer.status == "known":  # the user has given the answer
            exchange.is_open = False
            return replace(self.speak.acknowledge(heard), answer=answer)
        preface = listening.noted(self.parts, self.state, heard) if heard else "All right."
        if answer.status == "unknown" and answer.questions:
            exchange.answer = answer
            return self.speak.ask_back(exchange, answer, preface)
        is_repeated = heard and heard.told and answer.evidence and set(heard.told) <= set(answer.evidence[0].facts)
        return self.speak.present(exchange, answer, "" if is_repeated else preface)

    def _answer_at_last(self, exchange: Exchange, heard: Heard) -> Reply | None:
        """A fact that was not asked for may still settle a question that was left open."""
        if any(conflict.others for conflict in heard.report.conflicts):
            return None
        afresh = replace(exchange, inquiry=None)
        answer = answering.inquire(self.parts, replace(self.state, max_questions=0), afresh)
        if answer.status != "inferred" or not answer.value:
            return None
        self.state.exchange = afresh
        preface = f'{listening.noted(self.parts, self.state, heard)} You asked: "{exchange.text}"'
        return self.speak.present(afresh, answer, preface) if exchange.text else None


def _bears_on(heard: Heard, exchange: Exchange) -> bool:
    """False if the user has changed the subject."""
    inquiry = exchange.inquiry
    assert inquiry is not None
    patterns = [*(frame.pattern for frame in inquiry.stack), *inquiry.asked]
    if inquiry.pending:
        if inquiry.pending.kind == "example":
            return True
        patterns.append(inquiry.pending.pattern)
    at_issue = {fold(part) for pattern in patterns for part in pattern if part}
    return any(fold(part) in at_issue for fact in heard.told + heard.denied for part in fact)
