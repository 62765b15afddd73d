"""One turn: decide whether it is a question, a statement or a reply, and to what."""

from dataclasses import replace
from typing import Any

import numpy as np

from askback import arguments, limits
from askback.dialogue import answering, inbox, listening, references
from askback.dialogue.inquiry import wording
from askback.dialogue.listening import Heard
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, options
from askback.dialogue.state import Exchange, State, Waiting
from askback.entries import Kind
from askback.errors import InputError
from askback.grounding.context import Choice
from askback.language import intents, phrasing
from askback.language.intents import Intent
from askback.values import Answer, Question, Reply, Triple

HELP = (
    'Ask me a question ("Where was Ada born?") or tell me a fact ("Ada works at Volta."). After an answer you can say '
    '"why?", "that\'s wrong" or "And Bo?". If I ask you something, answer in a few words, say "I don\'t know", or just '
    'move on. Say "ask me something" to fill a gap.'
)
_SMALL_TALK: dict[Intent | None, str] = {
    "hello": "Hello. Ask me something, or tell me something.",
    "help": HELP,
    "thanks": "You're welcome.",
    "no": 'All right. If an answer of mine is wrong, say "that\'s wrong".',
}
NOT_UNDERSTOOD = 'I did not understand that, so I stored nothing. Try a whole sentence, such as "Ada works at Volta."'


class Turn:
    def __init__(self, parts: Parts, state: State) -> None:
        self._parts = parts
        self._state = state
        self._speak = Speaking(parts, state)
        self._waiting, state.waiting = state.waiting, None
        self._written, state.written = state.written, None
        state.turns += 1
        if self._waiting is None or self._waiting.choice is None:
            state.chosen = {}  # a choice holds for the sentence that raised it

    def ask(self, question: Any) -> Reply:
        if not isinstance(question, str):
            return self._speak.answer(Exchange(pattern=arguments.pattern(question)))
        return self._question(limits.check_text(question, "question", limits.QUESTION_CHARACTERS).strip())

    def reply(self, response: Any) -> Reply:
        if self._waiting is None:
            raise InputError("There is no question to reply to. Ask one first.")
        if isinstance(response, bool | np.bool_):
            return self._respond(self._waiting, "yes" if response else "no", "")
        if isinstance(response, str) and response.strip():
            return self.say(response)
        facts = (
            [] if response is None or isinstance(response, str) or _is_empty(response) else arguments.triples(response)
        )
        if not facts:
            return self._respond(self._waiting, "unsure", "")
        return self._go_on(self._waiting, listening.store(self._parts, self._state, facts))

    def say(self, text: str) -> Reply:
        limits.check_text(text, "message", limits.TEXT_CHARACTERS)
        waiting = self._waiting
        if waiting and (position := intents.picked(text, waiting.question.options)) is not None:
            return self._picked(waiting, position)
        intent, rest = intents.split(text)
        if not self._state.chatty and waiting and (intents.is_question(rest) or intent in ("why", "help", "ask me")):
            return self._respond(waiting, "unsure", "")
        if rest and intents.is_question(rest):
            limits.check_text(text, "question", limits.QUESTION_CHARACTERS)
            return self._question(rest)
        if intent in ("why", "help", "okay", "thanks", "hello") and not rest:
            self._state.waiting = waiting  # the question still stands
            reply = self._speak.explain() if intent == "why" else Reply(_SMALL_TALK.get(intent, "All right."))
            return replace(reply, question=waiting.question if waiting else None)
        if intent == "ask me":
            return self._be_curious()
        return self._respond(waiting, intent, rest) if waiting else self._unprompted(intent, rest)

    def _question(self, text: str) -> Reply:
        state, last = self._state, self._state.exchange
        if last and (newcomer := intents.ellipsis(text)):
            text = references.completed(self._parts, state, last, newcomer) or text
        pronoun, readings = references.readings(self._parts, state, text)
        if readings and not self._parts.teacher.recall(self._parts.view(state.speaker), text, state.context()).exact:
            if len(readings) > 1:  # what the base knows may leave only one
                readings = {name: one for name, one in readings.items() if self._is_known(one)} or readings
            if len(readings) > 1:
                return self._speak.choose(_whom(pronoun, readings), "")
            [text] = readings.values()
        return self._speak.answer(Exchange(text))

    def _is_known(self, question: str) -> bool:
        found = answering.answer(self._parts, replace(self._state, max_questions=0), Exchange(question))
        return isinstance(found, Answer) and found.status == "known"

    def _unprompted(self, intent: Intent | None, rest: str) -> Reply:
        exchange = self._state.exchange
        if intent == "wrong" and self._written:
            listening.take_back(self._parts, self._state, range(*self._written))
            return self._then("I have taken that back.", rest, None)
        if exchange and exchange.answer and (intent == "wrong" or (intent == "no" and self._is_value(rest))):
            return self._reject(exchange, self._speak.claims(exchange), rest)
        if exchange and exchange.answer and exchange.answer.status == "unknown" and intents.offered_value(rest):
            return self._correct(exchange, rest, "")
        return self._statement(rest, None) if rest else Reply(_SMALL_TALK.get(intent, "All right."))

    def _respond(self, waiting: Waiting, intent: Intent | None, rest: str) -> Reply:
        """A reply to askback's question, in English or as a bare intent."""
        if intent == "drop":
            return self._then("All right.", rest, None)
        if waiting.purpose in ("inquiry", "curiosity"):
            return self._inform(waiting, intent, rest)
        if intent is None:  # a change of subject
            return self._unprompted(None, rest)
        agreed, refused = intent == "yes", intent in ("no", "wrong")
        if waiting.purpose in ("choice", "culprit") and agreed:
            is_single = len(waiting.question.options) == 1
            return self._picked(waiting, 0) if is_single else self._speak.ask(waiting, "Please give its number.")
        if waiting.purpose == "choice":
            return self._statement(rest, None) if rest else self._picked(waiting, None)
        if waiting.purpose == "verdict" and refused and self._state.exchange:
            return self._reject(self._state.exchange, waiting.facts, rest)
        if agreed:
            heard = listening.store(self._parts, self._state, waiting.facts, holds=waiting.purpose != "replace")
            if waiting.interrupted:
                return self._go_on(waiting.interrupted, heard)
            return (
                self._then(self._speak.acknowledge(heard).text, rest, None) if rest else self._speak.acknowledge(heard)
            )
        if waiting.interrupted:
            return self._speak.ask(waiting.interrupted, "All right.")
        return self._then("I have kept both." if waiting.purpose == "replace" else "All right.", rest, None)

    def _inform(self, waiting: Waiting, intent: Intent | None, rest: str) -> Reply:
        """A reply to a question about the graph."""
        asked = waiting.question.pattern
        if None not in asked and intent in ("yes", "no", "wrong"):
            heard = listening.store(self._parts, self._state, [tuple(asked)], holds=intent == "yes")  # type: ignore[list-item]
            return (
                self._then(listening.noted(self._parts, self._state, heard), rest, waiting)
                if rest
                else self._go_on(waiting, heard)
            )
        if intent == "yes" and not rest and self._state.chatty:
            return self._speak.ask(waiting, "Good.")
        if not rest or intents.is_hedged(rest) or (intent == "unsure" and self._is_value(rest)):
            return self._go_on(waiting, None)
        if not self._is_value(rest):
            return self._statement(rest, waiting)
        value = intents.offered_value(rest) or rest
        facts = listening.short_reply(self._parts, self._state, value, asked)
        if isinstance(facts, Choice):
            return self._speak.choose(facts, rest, waiting)
        if not facts:
            return self._not_understood(NOT_UNDERSTOOD, waiting)
        if self._state.chatty and not listening.is_plausible(self._parts, value, facts):
            text = f"Do you mean that {phrasing.join(listening.spoken(self._parts, facts))}?"
            return self._speak.ask(Waiting("check", Question(*facts[0], text, "confirm"), facts, interrupted=waiting))
        return self._go_on(waiting, listening.store(self._parts, self._state, facts))

    def _is_value(self, text: str) -> bool:
        return bool(text) and not listening.is_sentence(self._parts, intents.offered_value(text) or text)

    def _statement(self, text: str, waiting: Waiting | None) -> Reply:
        if not self._state.may_write:
            return Reply("You may ask me things, but your role does not let me store what you say.")
        asked = waiting.question.pattern if waiting else None
        if asked and any(asked[::2]):
            self._state.topics = [key for key in asked[::2] if key]
        pronoun, readings = references.readings(self._parts, self._state, text)
        if len(readings) > 1 and asked is None:
            return self._speak.choose(_whom(pronoun, readings), "")
        text = next(iter(readings.values()), text)
        heard = listening.statement(self._parts, self._state, text, asked)
        if isinstance(heard, Choice):
            return self._speak.choose(heard, text, waiting)
        if not heard.told and not heard.denied:
            reasons = (rejection.reason for rejection in heard.report.rejected)
            return self._not_understood(next(reasons, NOT_UNDERSTOOD), waiting)
        return self._go_on(waiting, heard) if waiting else self._speak.acknowledge(heard)

    def _not_understood(self, reason: str, waiting: Waiting | None) -> Reply:
        if waiting is None:
            return Reply(reason)
        return self._speak.ask(waiting, reason) if self._state.chatty else self._go_on(waiting, None)

    def _go_on(self, waiting: Waiting, heard: Heard | None) -> Reply:
        """After a reply, or an "I don't know", return to the user's own question if there is one."""
        state, exchange = self._state, self._state.exchange
        if heard is None and (state.speaker or state.chatty):  # an unnamed callback may be anyone next time
            listening.note(self._parts, state, Kind.PASS, *(part or "" for part in waiting.question.pattern))
        if waiting.purpose != "inquiry" or exchange is None or exchange.inquiry is None:
            return self._speak.acknowledge(heard) if heard else Reply("All right.")
        if heard and state.chatty and not _bears_on(heard.told + heard.denied, waiting.question, exchange):
            return self._speak.acknowledge(heard)
        self._parts.machine.hear(exchange.inquiry, heard.told if heard else [], state.speaker)
        answer = answering.inquire(self._parts, state, exchange)
        if heard and answer.status == "known":
            return Reply(self._speak.acknowledge(heard).text, answer, state.waiting.question if state.waiting else None)
        preface = listening.noted(self._parts, state, heard) if heard else "All right."
        if answer.status == "unknown" and answer.questions:
            exchange.answer = answer
            return self._speak.ask(Waiting("inquiry", answer.questions[0]), preface, answer)
        state.written = None  # "that's wrong" now means the answer
        is_repeated = heard is not None and any(set(heard.told) <= set(item.facts) for item in answer.evidence[:1])
        return self._speak.present(exchange, answer, "" if is_repeated else preface)

    def _picked(self, waiting: Waiting, position: int | None) -> Reply:
        state, choice = self._state, waiting.choice
        if choice is None:
            assert state.exchange is not None and position is not None
            return self._reject(state.exchange, [waiting.facts[position]], waiting.retry)
        meaning = "" if position is None else list(choice.options.values())[position]
        self._waiting = waiting.interrupted
        if not waiting.retry:  # a pronoun: the meaning is the whole sentence
            return self.say(meaning) if meaning else Reply("Then please say it again, with the name.")
        state.chosen[choice.phrase] = meaning
        if meaning and choice.remember and state.may_write:
            listening.note(self._parts, state, Kind.WORDING, choice.phrase, meaning, choice.sort)
        if state.exchange and state.exchange.text == waiting.retry:
            return self._speak.answer(state.exchange)
        return self.say(waiting.retry)

    def _reject(self, exchange: Exchange, facts: list[Triple], correction: str) -> Reply:
        """The last answer is wrong. Deny what it claimed, then take the correction or offer the next candidate."""
        state, answer, preface = self._state, exchange.answer, "Sorry."
        assert answer is not None
        if len(facts) > 1 and state.may_write:
            shown = facts[: wording.LISTED]
            labels = [wording.sentence(clause) for clause in listening.spoken(self._parts, shown)]
            return self._speak.ask(Waiting("culprit", options("Which is wrong?", labels), shown, retry=correction))
        if facts and state.may_write:
            heard = listening.store(self._parts, state, facts, holds=answer.value is False)
            preface = listening.noted(self._parts, state, heard)
        elif answer.status != "unknown":
            exchange.rejected.append(str(answer.value))
            if exchange.pair and state.is_expert:
                listening.take_back(self._parts, state, [exchange.pair])
        exchange.inquiry, exchange.filed = None, exchange.filed and answer.status == "unknown"
        if correction:
            return self._correct(exchange, correction, preface)
        if facts and state.may_write and (isinstance(answer.value, bool) or len(answer.values) > 1):
            exchange.answer = None
            return Reply(preface)
        state.written = None
        return self._speak.answer(exchange, preface)

    def _correct(self, exchange: Exchange, text: str, preface: str) -> Reply:
        """The user gives the right answer to their own question."""
        value = intents.offered_value(text)
        if not self._state.may_write or intents.is_hedged(text):
            return self._speak.answer(exchange, preface)
        if exchange.text is None or (value is None and not self._is_value(text)):
            return self._then(preface, text, None)
        heard = inbox.learn(self._parts, self._state, exchange.text, exchange.pattern, (value or text).rstrip(". "))
        exchange.answer = None
        if heard.told or heard.denied:
            return self._speak.acknowledge(heard, preface)
        return Reply(f"{preface} Noted: that is the answer from now on.".strip())

    def _then(self, preface: str, rest: str, waiting: Waiting | None) -> Reply:
        """Say one thing, and go on to the statement that followed it, if any."""
        reply = self._statement(rest, waiting) if rest else Reply("")
        return replace(reply, text=f"{preface} {reply.text}".strip())

    def _be_curious(self) -> Reply:
        question = self._parts.machine.best_question(self._state.speaker) if self._state.may_write else None
        return self._speak.ask(Waiting("curiosity", question)) if question else Reply("I have nothing to ask just now.")


def _whom(pronoun: str, readings: dict[str, str]) -> Choice:
    return Choice("entity", pronoun, f'Which do you mean by "{pronoun.lower()}"?', readings, remember=False)


def _bears_on(facts: list[Triple], question: Question, exchange: Exchange) -> bool:
    """False if the user has changed the subject."""
    at_issue = {part.casefold() for part in (*question.pattern, *(exchange.pattern or ())) if part}
    return question.kind == "example" or any(part.casefold() in at_issue for fact in facts for part in fact)


def _is_empty(response: Any) -> bool:
    return hasattr(response, "__len__") and len(response) == 0
