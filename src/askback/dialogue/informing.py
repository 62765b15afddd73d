"""Turns in which the user gives facts, and the way back from them to the user's own question."""

from dataclasses import dataclass, replace

from askback.dialogue import answering, listening, replies
from askback.dialogue.listening import Effects, Heard
from askback.dialogue.parts import Parts
from askback.dialogue.speaking import Speaking, joined, options
from askback.dialogue.state import Exchange, State, Waiting
from askback.english import generation, phrases, revising
from askback.english.turns import Meaning
from askback.entries import Kind
from askback.graph import fold
from askback.ingest.remarks import Remark
from askback.qa.context import Choice
from askback.values import Fact, Question, Reply

MAY_ONLY_ASK = "You may ask me things, but your role does not let me store what you say."
NOT_UNDERSTOOD = 'I did not understand that, so I stored nothing. Try a whole sentence, such as "Ada works at Volta."'
SEARCH_WORDS = 8


@dataclass(frozen=True)
class Informing:
    parts: Parts
    state: State
    speak: Speaking

    def statement(
        self,
        text: str,
        waiting: Waiting | None = None,
        instead_of: list[int] | None = None,
        *,
        may_object: bool = False,
    ) -> Reply:
        """Store it, and then ask whom it was about if that is in doubt. `instead_of` is how it was stored till then."""
        if not self.state.may_write:
            return self.as_question(text) or Reply(MAY_ONLY_ASK)
        earlier = replace(self.state.earlier, bound=dict(self.state.earlier.bound))
        remarks = listening.read(self.parts, self.state, text)
        remarks = [one for one in remarks if phrases.stems_of(one.typed)] or remarks  # not the "Nope." before them
        if not remarks:
            return self._not_stored(NOT_UNDERSTOOD, waiting)
        if may_object:
            remarks = [replace(one, details=replace(one.details, is_objection=True)) for one in remarks]
        has_a_verb = remarks[0].clauses or revising.has_a_verb(text) or remarks[0].details.mode != "asserted"
        is_fragment = not may_object and len(remarks) == 1 and not has_a_verb
        if is_fragment and (reply := self.as_question(text) or self.as_answer(text)):
            return reply
        heard = listening.write(self.parts, self.state, Effects(remarks, retracted=instead_of or []))
        if not self.state.chatty or not (choice := next((one.choice for one in remarks if one.choice), None)):
            return self.go_on(waiting, heard)
        question, preface = options(choice.text, list(choice.options)), self.speak.acknowledge(heard, asks=False).text
        doubt = Waiting(
            "meaning", question, [], choice, text, waiting, sentences=heard.noted.sentences, earlier=earlier
        )
        return self.speak.ask(doubt, preface)

    def after(self, preface: str, text: str, waiting: Waiting | None = None) -> Reply:
        """Say one thing, and go on to the statement that followed it, if any."""
        reply = self.statement(text, waiting) if text else Reply("")
        return replace(reply, text=joined(preface, reply.text))

    def reply(self, waiting: Waiting, move: Meaning) -> Reply:
        """To a question about the graph."""
        (subject, relation, object), rest = waiting.question.pattern, move.content
        if subject and relation and object and move.act in ("yes", "no", "wrong", "correction"):
            fact = [Fact(subject, relation, object)]
            heard = self.store(Effects(told=[*fact]) if move.act == "yes" else Effects(denied=[*fact]))
            if rest and self.is_sentence(rest):
                return self.after(listening.said_back(self.parts, self.state, heard), rest, waiting)
            return self.go_on(waiting, heard)
        if move.act == "yes" and not rest and self.state.chatty:
            return self.speak.ask(waiting, "Good.")
        if move.act == "wrong" and move.target:  # "Not Paris."
            facts = replies.facts_of(self.parts, self.state, move.target, waiting.question.pattern)
            if facts and not isinstance(facts, Choice):
                return self.go_on(waiting, self.store(Effects(denied=facts)))
        if not rest or move.act == "unsure":
            return self.go_on(waiting, None)
        return self.statement(rest, waiting) if self.is_sentence(rest) else self._short_reply(waiting, rest)

    def store(self, effects: Effects) -> Heard:
        return listening.write(self.parts, self.state, effects)

    def read(self, text: str) -> list[Remark]:
        return listening.read(self.parts, self.state, text)

    def is_sentence(self, text: str) -> bool:
        return replies.is_sentence(self.parts, self.state, text)

    def go_on(self, waiting: Waiting | None, heard: Heard | None) -> Reply:
        """After some facts, or an "I don't know", return to the user's own question if they bear on it."""
        state, exchange = self.state, self.state.exchange
        if waiting and heard is None and (state.speaker or state.chatty):  # an unnamed callback may be anyone next time
            subject, relation, object = (part or "" for part in waiting.question.pattern)
            self.parts.records.post(state.speaker, Kind.PASS, subject, relation, object, private=state.private)
        if exchange and exchange.inquiry and exchange.is_open:
            is_reply = waiting is not None and waiting.purpose == "inquiry"
            if is_reply and (heard is None or not state.chatty or _bears_on(heard, exchange)):
                self.parts.machine.hear(exchange.inquiry, heard.noted.told if heard else [], state.speaker)
                return self._answer_again(exchange, heard)
            if heard and _bears_on(heard, exchange) and (reply := self._answer_at_last(exchange, heard)):
                return reply
        return self.speak.acknowledge(heard) if heard else Reply("All right.")

    def as_question(self, text: str) -> Reply | None:
        """People type "Ben's phone" and "I forgot my password", and mean them as questions."""
        is_a_value = (
            any(map(str.isdigit, text))
            or ": " in text
            or replies.linker(self.parts, self.state).is_name(text.rstrip(". "))
        )
        if not self.state.chatty or (self.state.may_write and (is_a_value or len(text.split()) > SEARCH_WORDS)):
            return None
        wordings = text, f"What is {text.rstrip('. ')}?"
        question = next((one for one in wordings if answering.can_answer(self.parts, self.state, one)), None)
        return None if question is None else self.speak.answer(Exchange(question))

    def as_answer(self, text: str) -> Reply | None:
        """What follows "I don't know" may be the answer."""
        exchange = self.state.exchange
        if not (self.state.chatty and exchange and exchange.text and exchange.answer):
            return None
        if exchange.answer.status != "unknown" or self.state.turns > exchange.turn + 1:
            return None
        question = Question(None, None, None, f'Is that the answer to "{exchange.typed or exchange.text}"', "confirm")
        return self.speak.ask(Waiting("answer", question, retry=text, held_back=text))

    def _short_reply(self, waiting: Waiting, text: str) -> Reply:
        facts = replies.facts_of(self.parts, self.state, text, waiting.question.pattern)
        if isinstance(facts, Choice):
            question = options(facts.text, list(facts.options))
            return self.speak.ask(Waiting("choice", question, [], facts, text, waiting, held_back=text))
        if not facts:
            return self.as_question(text) or self.as_answer(text) or self._not_stored(NOT_UNDERSTOOD, waiting)
        if self.state.chatty and not replies.is_plausible(self.parts, self.state, text, facts):
            check = f"Do you mean that {generation.join(map(self.parts.spoken, facts))}?"
            question = Question(*facts[0], check, "confirm")
            return self.speak.ask(Waiting("check", question, facts, interrupted=waiting, held_back=text))
        return self.go_on(waiting, self.store(Effects(told=facts)))

    def _not_stored(self, reason: str, waiting: Waiting | None) -> Reply:
        if waiting is None:
            return Reply(reason)
        return self.speak.ask(waiting, reason) if self.state.chatty else self.go_on(waiting, None)

    def _answer_again(self, exchange: Exchange, heard: Heard | None) -> Reply:
        answer, told = answering.inquire(self.parts, self.state, exchange), heard.noted.told if heard else []
        if heard and answer.status == "known":  # the user has given the answer
            exchange.is_open = False
            return replace(self.speak.acknowledge(heard), answer=answer)
        preface = listening.said_back(self.parts, self.state, heard) if heard else "All right."
        if answer.status == "unknown" and answer.questions:
            exchange.answer = answer
            return self.speak.ask_back(exchange, answer, preface)
        is_repeated = told and answer.evidence and set(told) <= set(answer.evidence[0].facts)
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
        preface = f'{listening.said_back(self.parts, self.state, heard)} You asked: "{exchange.typed or exchange.text}"'
        return self.speak.present(afresh, answer, preface) if exchange.text else None


def _bears_on(heard: Heard, exchange: Exchange) -> bool:
    """False if the user has changed the subject."""
    inquiry = exchange.inquiry
    assert inquiry is not None
    patterns = [*(frame.pattern for frame in inquiry.stack), *inquiry.asked]
    if inquiry.pending:
        if inquiry.pending.kind == "example" and heard.noted.facts:
            return True
        patterns.append(inquiry.pending.pattern)
    at_issue = {fold(part) for pattern in patterns for part in pattern if part}
    return any(fold(part) in at_issue for fact in heard.noted.facts for part in fact)
