"""One turn: decide whether it is a question, a statement or a reply, and to what."""

from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np

from askback import arguments, limits
from askback.dialogue import answering, listening, references
from askback.dialogue.correcting import Correcting
from askback.dialogue.informing import Informing
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import intents, parsing
from askback.english.intents import Intent
from askback.entries import Kind
from askback.errors import InputError
from askback.values import Answer, Reply

HELP = (
    'Ask me a question ("Where was Ada born?") or tell me a fact ("Ada works at Volta."). After an answer you can say '
    '"why?", "that\'s wrong" or "And Bo?". If I ask you something, answer in a few words, say "I don\'t know", or just '
    'move on. Say "ask me something" to fill a gap.'
)
ALL_RIGHT = "All right."
_SMALL_TALK: dict[Intent | None, str] = {
    "hello": "Hello. Ask me something, or tell me something.",
    "help": HELP,
    "thanks": "You're welcome.",
    "okay": ALL_RIGHT,
    "bye": "Goodbye.",
}


class Turn:
    def __init__(self, parts: Parts, state: State) -> None:
        self._parts = parts
        self._state = state
        self._speak = Speaking(parts, state)
        self._inform = Informing(parts, state, self._speak)
        self._correct = Correcting(parts, state, self._speak, self._inform)
        self._waiting, state.waiting = state.waiting, None
        self._is_settled = False  # whether this turn answers a choice or a check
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
        is_empty = response is None or isinstance(response, str) or (isinstance(response, Sized) and not len(response))
        if is_empty or not (facts := arguments.triples(response)):
            return self._respond(self._waiting, "unsure", "")
        return self._inform.go_on(self._waiting, listening.store(self._parts, self._state, facts))

    def say(self, text: str) -> Reply:
        held, written = self._waiting.held_back if self._waiting else "", self._state.written
        reply = self._say(text)
        if self._state.chatty and self._state.written is not written and intents.corrects(text):
            reply = self._speak.as_correction(reply)
        # Moving on from a question about a statement must not lose that statement in silence.
        if held and not self._is_settled and (self._state.waiting is None or self._state.waiting.held_back != held):
            return replace(reply, text=f'I have not stored "{held}". {reply.text}')
        return reply

    def _say(self, text: str) -> Reply:
        waiting = self._waiting
        intent, rest = intents.split(limits.check_text(text, "message", limits.TEXT_CHARACTERS))
        if waiting and (position := intents.picked(text, waiting.question.options)) is not None:
            return self._picked(waiting, position)
        if waiting and not self._state.chatty and (intents.is_question(rest) or intent in ("why", "help", "ask me")):
            return self._respond(waiting, "unsure", "")
        if intent is None and self._state.chatty and (turns := _as_two_turns(rest)):
            return self._say_both(*turns)
        if intents.is_question(rest):
            return self.ask(rest)
        if not rest and (intent == "why" or intent in _SMALL_TALK):
            self._state.waiting = waiting  # the question still stands
            reply = self._speak.explain() if intent == "why" else Reply(_SMALL_TALK[intent])
            return replace(reply, question=waiting.question if waiting else None)
        if self._state.chatty and self._correct.is_retraction(intent, rest, waiting):
            return self._correct.take_back(rest)
        if intent == "ask me":
            return self._speak.be_curious()
        return self._respond(waiting, intent, rest) if waiting else self._unprompted(intent, rest)

    def _say_both(self, statement: str, then: str) -> Reply:
        """Unless the whole is a question that was taught: "My order is late. Where is it?"."""
        if intents.is_question(then) and self._is_taught(f"{statement} {then}"):
            return self.ask(f"{statement} {then}")
        first = self._inform.statement(statement, self._waiting)
        if self._state.waiting:
            return replace(first, text=f'{first.text}\nAfter that, please say "{then}" again.')
        self._waiting = None
        second = self._say(then)
        return replace(second, text=f"{first.text} {second.text}")

    def _is_taught(self, question: str) -> bool:
        return self._parts.teacher.recall(self._parts.view(self._state.speaker), question, self._state.context()).exact

    def _question(self, text: str) -> Reply:
        parts, state = self._parts, self._state
        if state.exchange and (newcomer := intents.ellipsis(text)):
            text = references.completed(parts, state, state.exchange, newcomer) or text
        pronoun, readings = references.readings(parts, state, text)
        if readings and not self._is_taught(text):
            if len(readings) > 1:  # what the base knows may leave only one
                readings = {name: one for name, one in readings.items() if self._is_known(one)} or readings
            if len(readings) > 1:
                return self._speak.choose(references.choice(pronoun, readings), "")
            [text] = readings.values()
        return self._speak.answer(Exchange(text))

    def _is_known(self, question: str) -> bool:
        return isinstance(answering.can_answer(self._parts, self._state, question), Answer)

    def _unprompted(self, intent: Intent | None, rest: str) -> Reply:
        """Not a reply to askback's question: an objection to what it last said, or a statement."""
        exchange = self._state.exchange
        if exchange and exchange.answer:
            if intent == "wrong" or (intent == "no" and self._inform.is_value(rest)):
                return self._correct.reject(exchange, self._speak.claims(exchange), rest)
            if exchange.answer.status == "unknown" and intents.offered_value(rest):
                return self._correct.supply(exchange, rest)
        if rest:
            return self._inform.statement(rest, None)
        return Reply(f'{ALL_RIGHT} If I got something wrong, say "that\'s wrong".' if intent == "no" else ALL_RIGHT)

    def _respond(self, waiting: Waiting, intent: Intent | None, rest: str) -> Reply:
        """A reply to askback's question, in English or as a bare intent."""
        if intent == "drop":
            return self._inform.after(ALL_RIGHT, rest)
        if waiting.purpose in ("inquiry", "curiosity"):
            blanks = waiting.question.pattern.count(None)
            is_aside = (intent == "wrong" and blanks > 0) or (blanks > 1 and intents.offered_value(rest))
            return (
                self._unprompted(intent, rest)
                if is_aside and self._state.chatty
                else self._inform.reply(waiting, intent, rest)
            )
        if waiting.purpose == "verdict" and intent is None and self._repeats_the_answer(rest):
            intent, rest = "yes", ""
        if intent is None:
            return self._unprompted(intent, rest)
        self._is_settled = intent == "yes"
        if waiting.question.options and intent == "yes":
            is_single = len(waiting.question.options) == 1
            return self._picked(waiting, 0) if is_single else self._speak.ask(waiting, "Please give its number.")
        if waiting.purpose == "choice":
            return self._inform.statement(rest, None) if rest else self._picked(waiting, None)
        if waiting.purpose == "answer" and intent == "yes" and self._state.exchange:
            return self._correct.supply(self._state.exchange, waiting.retry, whole=True)
        if waiting.purpose == "verdict" and intent in ("no", "wrong") and self._state.exchange:
            return self._correct.reject(self._state.exchange, waiting.facts, rest)
        return self._agreed(waiting, rest) if intent == "yes" else self._declined(waiting, rest)

    def _repeats_the_answer(self, text: str) -> bool:
        answer = self._state.exchange.answer if self._state.exchange else None
        return answer is not None and [intents.bare(text).casefold()] == [str(v).casefold() for v in answer.values]

    def _agreed(self, waiting: Waiting, rest: str) -> Reply:
        heard = listening.store(self._parts, self._state, waiting.facts, holds=waiting.purpose != "replace")
        if waiting.interrupted:
            return self._inform.go_on(waiting.interrupted, heard)
        reply = self._speak.acknowledge(heard)
        return self._inform.after(reply.text, rest) if rest and not reply.question else reply

    def _declined(self, waiting: Waiting, rest: str) -> Reply:
        if waiting.interrupted is None:
            return self._inform.after("I have kept both." if waiting.purpose == "replace" else ALL_RIGHT, rest)
        if rest:
            return self._inform.reply(waiting.interrupted, None, rest)
        return self._speak.ask(waiting.interrupted, ALL_RIGHT)

    def _picked(self, waiting: Waiting, position: int | None) -> Reply:
        state, choice = self._state, waiting.choice
        self._is_settled = position is not None or bool(waiting.retry)
        if choice is None:
            assert state.exchange is not None and position is not None
            return self._correct.reject(state.exchange, [waiting.facts[position]], waiting.retry)
        meaning = "" if position is None else list(choice.options.values())[position]
        self._waiting = waiting.interrupted
        if not waiting.retry:  # a pronoun: the meaning is the whole sentence
            return self._say(meaning) if meaning else Reply("Then please say it again, with the name.")
        state.chosen[choice.phrase] = meaning
        if meaning and choice.remember and state.may_write:
            listening.note(self._parts, state, Kind.WORDING, choice.phrase, meaning, choice.sort)
        if state.exchange and state.exchange.text == waiting.retry:
            return self._speak.answer(state.exchange)
        return self._say(waiting.retry)


def _as_two_turns(text: str) -> tuple[str, str] | None:
    """Statements, and then a question or a sentence whose pronoun may need asking about."""
    if len(text) > limits.QUESTION_CHARACTERS or ". " not in text:
        return None
    *before, last = [sentence.text for sentence in parsing.parse(text)] or [text]
    is_apart = intents.is_question(last) or last.lower().startswith(("he ", "she ", "his ", "her "))
    return (" ".join(before), last) if before and is_apart and not any(map(intents.is_question, before)) else None
