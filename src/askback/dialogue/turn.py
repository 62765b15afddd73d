"""One turn: decide what each of its moves is, and to what it replies."""

import re
from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np

from askback import arguments, limits
from askback.dialogue import moves, notices, questioning
from askback.dialogue.correcting import Correcting
from askback.dialogue.informing import MAY_ONLY_ASK, Informing
from askback.dialogue.listening import Effects
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, joined, options
from askback.dialogue.state import Exchange, State, Waiting
from askback.dialogue.withdrawing import Withdrawing
from askback.english import choices, fragments, lexicon, phrases, revising
from askback.english.turns import FIRST_PERSON, TELLING, Act, Meaning, Situation
from askback.entries import Kind
from askback.errors import InputError
from askback.values import Reply

HELP = (
    'Ask me a question ("Where was Ada born?") or tell me something ("Ada works at Volta."). After an answer you can '
    'say "why?", "that\'s wrong" or "And Bo?". You can correct what you said, or have me forget it, and "undo" '
    'reverses the last change. If I ask you something, answer in a few words, say "I don\'t know", or just move on. '
    'Say "ask me something" to fill a gap.'
)
ALL_RIGHT = "All right."
MAY_OBJECT = 0.25  # from it, a statement is quoted beside the one before it, which it may be meant to correct
SURE_QUESTION = 0.9  # below it, a few words that find nothing are kept as a note
_OPENS_A_QUESTION = re.compile(
    rf"(?:{'|'.join(lexicon.QUESTION_WORDS | lexicon.FINITE_AUXILIARIES)})\b|.*\?$", re.IGNORECASE
)
_SMALL_TALK: dict[Act, str] = {
    "hello": "Hello. Ask me something, or tell me something.",
    "help": HELP,
    "thanks": "You're welcome.",
    "okay": ALL_RIGHT,
    "bye": "Goodbye.",
}


class Turn:
    def __init__(self, parts: Parts, state: State) -> None:
        state.follow(parts.records.head.epoch)
        self._parts = parts
        self._state = state
        self._speak = Speaking(parts, state)
        self._inform = Informing(parts, state, self._speak)
        self._withdraw = Withdrawing(parts, state, self._speak, self._inform)
        self._correct = Correcting(parts, state, self._speak, self._inform, self._withdraw)
        self._waiting, state.waiting = state.waiting, None
        self._is_settled = False  # whether this turn answers a choice or a check
        state.turns += 1
        if self._waiting is None or self._waiting.choice is None:
            state.chosen = {}  # a choice holds for the sentence that raised it

    def ask(self, question: Any, as_of: str | None = None) -> Reply:
        if not isinstance(question, str):
            return self._speak.answer(Exchange(pattern=arguments.pattern(question), as_of=as_of))
        return self._speak.question(limits.check_text(question, "question", limits.QUESTION_CHARACTERS).strip(), as_of)

    def reply(self, response: Any) -> Reply:
        if self._waiting is None:
            raise InputError("There is no question to reply to. Ask one first.")
        if isinstance(response, bool | np.bool_):
            return self._respond(self._waiting, Meaning("yes" if response else "no", ""))
        if isinstance(response, str) and response.strip():
            return self.say(response)
        is_empty = response is None or isinstance(response, str) or (isinstance(response, Sized) and not len(response))
        if is_empty or not (facts := arguments.triples(response)):
            return self._respond(self._waiting, Meaning("unsure", ""))
        return self._inform.go_on(self._waiting, self._inform.store(Effects(told=[*facts])))

    def read_as(self, reading: str) -> Reply:
        choice, last = questioning.other_readings(self._parts, self._state), self._state.exchange
        if choice is None or last is None or reading not in choice.options:
            raise InputError(f"{reading!r:.120} is not one of the last question's other readings.")
        self._state.exchange = Exchange(last.text, typed=last.typed, as_of=last.as_of)
        waiting = Waiting("choice", options(choice.text, list(choice.options)), [], choice, last.text or "")
        return self._picked(waiting, list(choice.options).index(reading))

    def say(self, text: str) -> Reply:
        held, written = self._waiting.held_back if self._waiting else "", self._state.written
        reply = self._say(limits.check_text(text, "message", limits.TEXT_CHARACTERS).strip())
        # Moving on from a question about a reply must not lose that reply in silence.
        if held and not self._is_settled and (self._state.waiting is None or self._state.waiting.held_back != held):
            reply = replace(reply, text=f'I have not stored "{held}". {reply.text}')
        news = notices.deliver(self._parts, self._state.speaker) if self._state.chatty and not reply.question else []
        can_undo = self._state.written is not written and self._state.written is not None
        return replace(reply, text="\n".join([reply.text, *map(str, news)]), can_undo=can_undo)

    def _say(self, text: str) -> Reply:
        if self._waiting and (position := choices.picked(text, self._waiting.question.options)) is not None:
            return self._picked(self._waiting, position)
        is_short = len(text) <= limits.QUESTION_CHARACTERS
        if self._state.chatty and is_short and self._parts.teacher.is_taught(text, self._state.speaker):
            return self.ask(text)  # however it is worded: "My order is late."
        reply = Reply("")
        for move in moves.moves_of(text, self._situation()):
            if reply.text:
                self._waiting, self._state.waiting = None, None
            latest = self._move(move)
            before = reply.text.removesuffix(reply.question.text).rstrip() if reply.question else reply.text
            reply = replace(
                latest,
                text=joined(before, latest.text),
                answer=latest.answer or reply.answer,
                asked=latest.asked or reply.asked,
            )
        return reply

    def _situation(self) -> Situation:
        state, waiting = self._state, self._waiting
        if waiting and waiting.purpose not in ("replace", "meaning"):
            return (
                "asked"
                if waiting.purpose in ("inquiry", "curiosity") and None in waiting.question.pattern
                else "confirm"
            )
        if state.exchange and state.exchange.answer:
            return "unknown" if state.exchange.answer.status == "unknown" else "answered"
        return "confirm" if waiting else "told" if state.written and state.written.is_fresh else "idle"

    def _move(self, move: Meaning) -> Reply:
        waiting = self._waiting
        if waiting and not self._state.chatty:  # a callback only replies
            is_a_reply = move.act in (*TELLING, "value", "correction", "yes", "no", "wrong")
            return self._respond(waiting, move if is_a_reply else Meaning("unsure", move.text))
        if move.act == "question":
            return self._question(move)
        if move.act == "why" or move.act in _SMALL_TALK:
            self._state.waiting = waiting  # the question still stands
            reply = self._speak.explain() if move.act == "why" else Reply(_SMALL_TALK[move.act])
            return replace(reply, question=waiting.question if waiting else None)
        if move.act == "ask me":
            return self._speak.be_curious()
        if move.act == "swap":
            return self._correct.swap(move)
        if move.act in moves.REMOVING:
            return self._remove(move)
        return self._respond(waiting, move) if waiting else self._unprompted(move)

    def _question(self, move: Meaning) -> Reply:
        is_doubtful = (
            move.probability < SURE_QUESTION and move.rival in TELLING and not _OPENS_A_QUESTION.match(move.text)
        )
        if len(move.text) > limits.QUESTION_CHARACTERS or (
            is_doubtful and self._state.may_write and not self._speak.can_answer(move.text)
        ):
            return self._inform.statement(move.text, self._waiting)
        frame = move.text[: move.text.find(move.content)].rstrip() if move.content else ""
        is_its_own = frame.endswith((",", ":", "!")) or FIRST_PERSON.match(frame)
        return self.ask(move.content if is_its_own and not self._speak.taught_answer(move.text) else move.text)

    def _remove(self, move: Meaning) -> Reply:
        if not self._state.may_write:
            return Reply(MAY_ONLY_ASK)
        other = self._withdraw.other_subject(move)
        is_doubtful = move.act == "forget" and move.probability < SURE_QUESTION and move.rival in TELLING
        is_an_order = "base" in lexicon.verb_forms(move.text.split()[0].lower())
        if (other or is_doubtful) and not move.target and not is_an_order and self._inform.is_sentence(move.text):
            return self._inform.statement(move.text)
        is_restated = self._inform.is_sentence(move.content) or revising.has_a_value(move.content)
        if (
            move.act == "take back"
            and is_restated
            and self._state.written
            and move.content.strip(".") != move.text.strip(".")
        ):
            return self._correct.correct(move)
        if move.act == "forget" and move.target:
            reply = self._withdraw.forget(move)
            if reply is None and is_doubtful:
                return self._inform.statement(move.text, may_object=True)
            if reply is None and phrases.stems_of(move.target):
                return Reply(f'I have nothing like "{move.target}" that you can take back, so I have changed nothing.')
            if reply is not None:
                is_told = (
                    not reply.question and self._inform.is_sentence(move.content) and phrases.names_in(move.content)
                )
                return self._inform.after(reply.text, move.content) if is_told else reply
        if other:
            return self._withdraw.forget(replace(move, target=other, probability=0)) or self._withdraw.take_back(
                replace(move, probability=0)
            )
        if move.act == "restore":
            return self._withdraw.restore()
        return self._withdraw.undo() if move.act == "undo" else self._withdraw.take_back(move)

    def _unprompted(self, move: Meaning) -> Reply:
        """Not a reply to askback's question: an objection to what was last said, or a statement."""
        exchange, written = self._state.exchange, self._state.written
        is_offered = self._waiting is not None and self._waiting.purpose == "choice"
        is_unanswered = exchange and (exchange.answer.status == "unknown" if exchange.answer else is_offered)
        if (
            exchange
            and is_unanswered
            and (given := re.match(r"(?i)the (?:right |correct )?answer is:? (.+)", move.text))
        ):
            return self._correct.supply(exchange, given[1], whole=True)
        if move.act in TELLING:
            return self._told(move)
        if exchange and exchange.answer:
            if move.act == "misread":
                return self._correct.misread(exchange)
            is_bare = move.content.strip(".") == move.text.strip(".")
            is_a_value = move.act in ("correction", "value") and is_bare and not self._inform.is_sentence(move.content)
            if exchange.answer.status != "unknown" and is_a_value:
                return self._correct.check(move.text)
            if exchange.answer.status != "unknown" and move.act in ("wrong", "correction", "value"):
                return self._correct.object_to(exchange, move)
            if move.act in ("value", "correction") and move.content and not move.target:
                return (is_bare and self._inform.as_answer(move.content)) or self._correct.supply(
                    exchange, move.content
                )
        if move.act == "correction" and move.content:
            return self._correct.correct(move)
        if move.act in ("wrong", "correction") and self._state.may_write:
            if move.target:
                return self._withdraw.forget(move) or self._inform.statement(move.text, may_object=True)
            if written and written.is_fresh and not self._withdraw.other_subject(move):
                return self._withdraw.take_back(move)
        is_told = move.act == "wrong" and self._withdraw.other_subject(move)
        if is_told or move.act == "value" or len(phrases.stems_of(move.content)) > 1:
            return self._inform.statement(move.text if move.act != "yes" else move.content)
        return Reply(f'{ALL_RIGHT} If I got something wrong, say "that\'s wrong".' if move.act == "no" else ALL_RIGHT)

    def _told(self, move: Meaning) -> Reply:
        """ "I forgot my password" is kept, and also gets the answer that was taught for it."""
        is_of_oneself = self._state.may_write and re.match(r"(?i)(?:i|my)\b", move.text)
        advice = self._speak.taught_answer(move.text) if is_of_oneself else None
        reply = self._inform.statement(move.text, may_object=move.objection >= MAY_OBJECT)
        if advice is None or reply.answer or reply.question:
            return reply
        return replace(reply, text=f"{reply.text} This may help:\n{advice.text}", answer=advice)

    def _respond(self, waiting: Waiting, move: Meaning) -> Reply:
        """A reply to askback's question, in English or as a bare act."""
        state, act, rest = self._state, move.act, move.content
        if act == "drop":
            return Reply(ALL_RIGHT)
        if waiting.purpose in ("inquiry", "curiosity"):
            blanks = waiting.question.pattern.count(None)
            is_aside = (
                act == "misread"
                or (blanks > 0 and act == "wrong" and not move.target)
                or (blanks > 1 and act == "value")
            )
            if is_aside and state.chatty:
                return self._unprompted(move)
            if act in TELLING and (
                act == "hedge" or self._inform.is_sentence(move.text) or fragments.as_predicate(move.text)
            ):
                return self._inform.statement(move.text, waiting)
            return self._inform.reply(waiting, replace(move, content=rest or move.text) if act in TELLING else move)
        if act == "value" and (position := choices.picked(rest, waiting.question.options)) is not None:
            return self._picked(waiting, position)
        if waiting.purpose == "verdict" and state.exchange and state.exchange.answer:
            if [phrases.bare(move.text).casefold()] == [
                str(value).casefold() for value in state.exchange.answer.values
            ]:
                act, rest = "yes", ""
            elif act in ("no", "wrong", "correction"):
                return self._correct.reject(state.exchange, waiting.facts, rest if act == "correction" else "")
        if act not in ("yes", "no", "unsure"):
            return self._unprompted(move)
        self._is_settled = act == "yes"
        if waiting.question.options and act == "yes":
            is_single = len(waiting.question.options) == 1
            return self._picked(waiting, 0) if is_single else self._speak.ask(waiting, "Please give its number.")
        if waiting.purpose in ("choice", "meaning"):
            return self._picked(waiting, None)
        return self._agreed(waiting, rest) if act == "yes" else self._declined(waiting)

    def _agreed(self, waiting: Waiting, rest: str) -> Reply:
        if waiting.purpose == "answer" and self._state.exchange:
            return self._correct.supply(self._state.exchange, waiting.retry, whole=True)
        if waiting.purpose == "correction" and self._state.exchange and self._state.exchange.answer:
            return self._correct.object_to(self._state.exchange, Meaning("correction", waiting.retry, waiting.retry))
        if waiting.purpose == "removal":
            if waiting.removals:
                return self._withdraw.remove(waiting.removals[0])
            return self._withdraw.take_back(Meaning("take back", ""))
        heard = self._inform.store(
            Effects(ended=waiting.facts) if waiting.purpose == "replace" else Effects(told=waiting.facts)
        )
        if waiting.interrupted:
            return self._inform.go_on(waiting.interrupted, heard)
        reply = self._speak.acknowledge(heard)
        return self._inform.after(reply.text, rest) if self._inform.is_sentence(rest) and not reply.question else reply

    def _declined(self, waiting: Waiting) -> Reply:
        if waiting.interrupted:
            return self._speak.ask(waiting.interrupted, ALL_RIGHT)
        return Reply(
            {"replace": "I have kept both.", "removal": "I have changed nothing."}.get(waiting.purpose, ALL_RIGHT)
        )

    def _picked(self, waiting: Waiting, position: int | None) -> Reply:
        state, choice = self._state, waiting.choice
        self._is_settled = position is not None or bool(waiting.retry)
        if choice is None:
            assert position is not None
            return self._picked_fact(waiting, position)
        meaning = "" if position is None else list(choice.options.values())[position]
        self._waiting = waiting.interrupted
        if not waiting.retry:  # a pronoun in a question: the meaning is the whole question
            return self._speak.question(meaning) if meaning else Reply("Then please say it again, with the name.")
        state.chosen[choice.phrase] = meaning
        if waiting.purpose == "meaning":
            state.earlier = waiting.earlier or state.earlier
            is_left = (
                not meaning and len(choice.options) > 1 and choice.phrase in lexicon.PRONOUNS | lexicon.POSSESSIVES
            )
            return (
                Reply(ALL_RIGHT)
                if is_left
                else self._inform.statement(waiting.retry, waiting.interrupted, waiting.sentences)
            )
        if meaning and choice.remember and state.may_write:
            self._parts.records.post(
                state.speaker, Kind.WORDING, choice.phrase, meaning, choice.sort, private=state.private
            )
        if state.exchange and state.exchange.text == waiting.retry:
            return self._speak.answer(state.exchange)
        if waiting.interrupted:
            return self._inform.reply(waiting.interrupted, Meaning("value", waiting.retry, waiting.retry))
        return self._say(waiting.retry)

    def _picked_fact(self, waiting: Waiting, position: int) -> Reply:
        if waiting.purpose == "removal":
            return self._withdraw.remove(waiting.removals[position])
        if waiting.purpose == "replace":
            return self._speak.acknowledge(self._inform.store(Effects(ended=[waiting.facts[position]])))
        exchange = self._state.exchange
        assert exchange is not None
        if waiting.purpose == "blame":
            return self._correct.misread(exchange) if position else self._correct.reject(exchange, waiting.facts, "")
        return self._correct.reject(exchange, [waiting.facts[position]], waiting.retry)
